// Graft's side of animation.crowd, as a game's module.
#include "parade.h"

#include <graft/graft.h>

GFT_STATE(knights_state, knights, (uint64_t, began));

static void init(void) {
    const knight_source knight = knight_find();
    const gft_model model = gft_model_load(knight.path.text);
    for (uint32_t i = 0; i < PARADE_KNIGHTS; i++) {
        const gft_entity entity = gft_scene->spawn(NULL);
        gft_set(entity, gft_transform, .position = parade_place(i));
        gft_set(entity, gft_drawable, .model = model, .tint = {1, 0, 0, 1});
        gft_set(entity, gft_animator, .clip = gft_names->intern(knight.run),
                .time = knight_phase(i) / 2);
    }
    const gft_entity eye = gft_scene->spawn(NULL);
    gft_set(eye, gft_transform, .position = {0, 0, PARADE_DISTANCE});
    gft_set(eye, gft_camera, .field_of_view = FIELD_DEGREES, .background = {0, 0, 0, 1});
}

// From one frame's update to a later one's, so that whole frames are timed.
static void update(void) {
    const uint64_t frame = gft_frame->time()->frame;
    if (frame == FIELD_WARM_FRAMES) {
        knights->began = gft_platform->now();
    } else if (frame > FIELD_WARM_FRAMES && frame + 1 == gft_host->options()->frames) {
        const gft_render_counts counts = gft_renderer->counts();
        GFT_ASSERT(counts.posed == PARADE_KNIGHTS && counts.culled == 0);
        gft_log_info(FIELD_RESULT "%f", (double)(gft_platform->now() - knights->began) / 1e6 /
                                            (double)(frame - FIELD_WARM_FRAMES));
    }
}

GFT_MODULE(knights, uses(resource), uses(ecs), uses(scene), uses(frame), uses(platform),
           uses(renderer), state(knights), init, update);
