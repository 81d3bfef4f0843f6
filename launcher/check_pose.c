// Measures a model in a pose, as a game's own animator would have it.
#include "check_pose.h"

#include "commands.h"

#include <graft/graft.h>

static bool find_clip(const gft_rig *rig, const char *clip, uint32_t *index, gft_error *error) {
    uint64_t number;
    if (parse_number(clip, '\0', 0, rig->clip_count - 1, &number)) {
        *index = (uint32_t)number;
        return true;
    }
    gft_spelling spelling = {.wanted = clip};
    for (*index = 0; *index < rig->clip_count; ++*index) {
        if (strcmp(rig->clips[*index].name.text, clip) == 0) {
            return true;
        }
        gft_names->consider(&spelling, rig->clips[*index].name.text);
    }
    return gft_fail(error, "none of its %u clips is \"%s\"%s", rig->clip_count, clip,
                    gft_names->hint(&spelling));
}

bool check_pose(gft_model model, const char *clip, float time, gft_box *bounds, gft_error *error) {
    const gft_rig *rig = gft_is_null(model) ? NULL : gft_model_get(model)->rig;
    uint32_t index = 0;
    if (!rig || !rig->clip_count) {
        return gft_fail(error, "it has no clips");
    }
    if (!find_clip(rig, clip, &index, error)) {
        return false;
    }
    char numbered[16];
    (void)snprintf(numbered, sizeof numbered, "#%u", index);
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_drawable *drawable = gft_add(entity, gft_drawable);
    if (drawable) {
        drawable->model = model;
    }
    gft_animator *animator = gft_add(entity, gft_animator);
    if (animator) {
        gft_animator_play_once(animator, numbered);
        animator->time = time;
    }
    const bool posed = gft_animation && gft_animation->bounds(entity, bounds);
    gft_ecs->destroy(entity);
    return posed || gft_fail(error, "it cannot be posed: out of memory");
}
