// Finds who hears the world, and how a sound at some place reaches each ear.
#include "state.h"

#include <graft/view.h>

// Within this fraction of its range, a sound comes more and more from both sides.
#define NEAR_EARS 0.1f

static const gft_vec3 rightwards = {1, 0, 0};

static bool find_entity(audio_listener *found) {
    const gft_term terms[] = {GFT_TERM(READ, gft_audio_listener),
                              GFT_TERM(MAYBE_READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    const gft_audio_listener *best = NULL;
    gft_affine place = gft_affine_identity();
    for (gft_block rows = {0}; gft_ecs->next(query, &rows);) {
        const gft_audio_listener *listeners = gft_column(&rows, gft_audio_listener, 0);
        const gft_world_transform *worlds = gft_column(&rows, gft_world_transform, 1);
        for (uint32_t i = 0; i < rows.count; i++) {
            if (!best || listeners[i].priority > best->priority) {
                best = &listeners[i];
                place = worlds ? worlds[i].matrix : gft_affine_identity();
            }
        }
    }
    *found = (audio_listener){gft_affine_position(&place),
                              gft_vec3_normalize(gft_affine_direction(&place, rightwards))};
    return best != NULL;
}

audio_listener listener_find(bool camera_hears) {
    audio_listener found;
    if (gft_ecs && find_entity(&found)) {
        return found;
    }
    if (gft_ecs && camera_hears && !audio->is_listener_set && gft_how_many(gft_camera) > 0) {
        const gft_view view = gft_view_of_world((gft_vec2){1, 1});
        return (audio_listener){view.eye, view.right};
    }
    return (audio_listener){audio->ears, gft_quat_rotate(audio->facing, rightwards)};
}

gft_vec2 listener_hear(const audio_listener *listener, gft_vec3 position, float range, float pan) {
    float gain = 1;
    if (range > 0) {
        const gft_vec3 offset = gft_vec3_sub(position, listener->position);
        const float distance = gft_vec3_length(offset);
        const float nearness = audio_fraction(1 - distance / range);
        gain = nearness * nearness;
        pan += gft_vec3_dot(offset, listener->right) / gft_max(distance, range * NEAR_EARS);
    }
    return (gft_vec2){gain * audio_fraction(1 - pan), gain * audio_fraction(1 + pan)};
}
