// Plays the clips of the model that is shown, lists them, and draws its skeleton.
#include "state.h"

enum { BONE_COLOR = 0xffc400 };

// That of the model which the clips come from. NULL if there are no clips.
static const gft_rig *rig_with_clips(gft_model model) {
    const gft_model from = gft_is_null(viewer->source) ? model : viewer->source;
    const gft_rig *rig =
        gft_resource_has_loaded(gft_handle_of(from)) ? gft_model_get(from)->rig : NULL;
    return rig && rig->clip_count ? rig : NULL;
}

void clips_log(const char *const *names, uint32_t count) {
    char list[4096] = "";
    for (uint32_t i = 0; i < count; i++) {
        const size_t end = strlen(list);
        (void)snprintf(list + end, sizeof list - end, "%s%s", i ? ", " : "", names[i]);
    }
    const uint64_t hash = gft_hash_text(list);
    if (viewer->logged_clips != hash) {
        viewer->logged_clips = hash;
        gft_log_info("its clips are: %s", list);
    }
}

bool clips_begin_panel(void) {
    return gft_ui && (settings->list || !gft_host->options()->headless) &&
           gft_ui->begin("clips", &(gft_ui_panel){.title = "Clips",
                                                  .offset = {8, 8},
                                                  .width = PANEL_WIDTH,
                                                  .text_size = 15,
                                                  .menu = true});
}

// The first is the rest pose. NULL if the frame's memory ran out.
static const char *const *list_names(const gft_rig *rig) {
    const char **names = gft_new(gft_memory->frame(), const char *, (size_t)rig->clip_count + 1);
    for (uint32_t i = 0; names && i <= rig->clip_count; i++) {
        names[i] = i ? rig->clips[i - 1].name.text : "(at rest)";
    }
    return names;
}

static void show_panel(const gft_rig *rig, const char *const *names, gft_animator *animator) {
    if (!clips_begin_panel()) {
        return;
    }
    int selected = animator->clip.text ? -1 : 0;
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        selected = selected < 0 && names[i + 1] == animator->clip.text ? (int)i + 1 : selected;
    }
    const uint32_t rows = rig->clip_count + 1;
    if (gft_ui->list("clips", names, rows, &selected, rows < LISTED_ROWS ? rows : LISTED_ROWS)) {
        animator->clip = selected > 0 ? rig->clips[selected - 1].name : (gft_name){0};
        animator->source = selected > 0 ? viewer->source : (gft_model){0};
    }
    gft_ui->slider("Speed", &animator->speed, 0, 2);
    if (selected > 0) {
        gft_ui->slider("Time", &animator->time, 0, rig->clips[selected - 1].duration);
    }
    gft_ui->checkbox("Skeleton", &viewer->skeleton);
    gft_ui->end();
}

static void load_source(void) {
    if (viewer->source_path.text == settings->source.text) {
        return;
    }
    if (!gft_is_null(viewer->source)) {
        gft_resource->release(gft_handle_of(viewer->source));
    }
    gft_path path;
    viewer->source_path = settings->source;
    viewer->source =
        settings->source.text && gft_platform->absolute_path(&path, settings->source.text)
            ? gft_model_load(path.text)
            : (gft_model){0};
}

void clips_update(gft_model model) {
    load_source();
    const gft_rig *rig = rig_with_clips(model);
    const gft_rig *own =
        gft_resource_has_loaded(gft_handle_of(model)) ? gft_model_get(model)->rig : NULL;
    if (!gft_animation || !(rig || settings->clip.text || (own && settings->skeleton))) {
        gft_remove(viewer->subject, gft_animator);
        return;
    }
    gft_animator *animator = gft_get(viewer->subject, gft_animator);
    const uint64_t asked =
        gft_hash_add(gft_name_key(settings->clip),
                     gft_hash_add(gft_handle_key(viewer->source), settings->skeleton));
    if ((!animator || viewer->asked != asked) &&
        (animator = gft_add(viewer->subject, gft_animator))) {
        animator->clip = settings->clip.text || !rig ? settings->clip : rig->clips[0].name;
        animator->source = viewer->source;
        viewer->skeleton = settings->skeleton || gft_model_get(model)->part_count == 0;
        viewer->asked = asked;
    }
    const char *const *names = rig && animator ? list_names(rig) : NULL;
    if (names) {
        clips_log(names + 1, rig->clip_count);
        show_panel(rig, names, animator);
    }
}

// By node, in the frame's memory; NULL if that ran out. In a model with no skin, those that its
// clips move stand for the joints.
static const bool *find_joints(const gft_rig *rig) {
    bool *is_joint = gft_new(gft_memory->frame(), bool, (size_t)rig->node_count + 1);
    for (uint32_t i = 0; is_joint && i < rig->skin_count; i++) {
        for (uint32_t j = 0; j < rig->skins[i].joint_count; j++) {
            is_joint[rig->skins[i].joints[j].node] = true;
        }
    }
    for (uint32_t i = 0; is_joint && !rig->skin_count && i < rig->clip_count; i++) {
        for (uint32_t j = 0; j < rig->clips[i].track_count; j++) {
            is_joint[rig->clips[i].tracks[j].node] = true;
        }
    }
    return is_joint;
}

static void draw_skeleton(const gft_pose *pose) {
    const gft_rig *rig = pose->model->rig;
    const bool *is_joint = find_joints(rig);
    for (uint32_t i = 0; is_joint && i < rig->node_count; i++) {
        uint32_t above = is_joint[i] ? rig->nodes[i].parent : GFT_NO_INDEX;
        while (above != GFT_NO_INDEX && !is_joint[above]) {
            above = rig->nodes[above].parent;
        }
        if (above != GFT_NO_INDEX) {
            gft_draw->debug_line(gft_affine_position(&pose->nodes[above]),
                                 gft_affine_position(&pose->nodes[i]), gft_color_hex(BONE_COLOR));
        }
    }
}

// What a clip takes in is known once it has played through.
static void measure_clip(const gft_animator *animator) {
    if (viewer->measured.text != animator->clip.text) {
        viewer->measured = animator->clip;
        viewer->swept = gft_box_empty();
    }
    if (animator->playing.count && gft_array_last(&animator->playing).played > 1) {
        return;
    }
    const gft_pose *pose = gft_animation->pose(viewer->subject);
    gft_box bounds;
    if (pose && pose->model->part_count == 0) {
        const bool *is_joint = find_joints(pose->model->rig);
        for (uint32_t i = 0; is_joint && i < pose->model->rig->node_count; i++) {
            const uint32_t parent = pose->model->rig->nodes[i].parent;
            if (is_joint[i] && parent != GFT_NO_INDEX && is_joint[parent]) {
                viewer->swept = gft_box_grow(viewer->swept, gft_affine_position(&pose->nodes[i]));
            }
        }
    } else if (gft_animation->bounds(viewer->subject, &bounds)) {
        viewer->swept = gft_box_union(viewer->swept, bounds);
    }
}

gft_box clips_follow(void) {
    const gft_animator *animator = gft_animation ? gft_read(viewer->subject, gft_animator) : NULL;
    const gft_pose *pose = animator && viewer->skeleton && gft_draw
                               ? gft_animation->drawn_pose(viewer->subject)
                               : NULL;
    if (pose) {
        draw_skeleton(pose);
    }
    if (!animator || !animator->clip.text) {
        return gft_box_empty();
    }
    measure_clip(animator);
    return viewer->swept;
}
