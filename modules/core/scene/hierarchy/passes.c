// When world transforms are worked out: in frames, while the timeline holds the game, and after a
// restoration. A game may read them, so it must find the same bits each time that a frame is run.
#include "hierarchy.h"
#include "kernels.h"

// A query that there is no memory for may have any.
static bool has_rows(const gft_term *terms, uint32_t count, uint64_t since) {
    const gft_query query = gft_ecs->query(terms, count);
    return gft_is_null(query) || gft_ecs->next(query, &(gft_block){.since = since});
}

static bool has_moved_since(uint64_t checkpoint) {
    return has_rows(&(gft_term)GFT_TERM(CHANGED, gft_transform), 1, checkpoint);
}

static void forget_preview(void) {
    gft_array_free(&scene->hierarchy.preview.matrices);
    scene->hierarchy.preview.is_shown = false;
}

static bool keep_matrices(scene_preview *preview) {
    const gft_query placed = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_world_transform), 1);
    bool ok = !gft_is_null(placed);
    for (gft_block block = {0}; ok && gft_ecs->next(placed, &block);) {
        const gft_world_transform *worlds = gft_column(&block, gft_world_transform, 0);
        for (uint32_t row = 0; ok && row < block.count; row++) {
            ok = gft_array_push(&preview->matrices,
                                (scene_kept_matrix){block.entities[row], worlds[row]});
        }
    }
    return ok;
}

// A seek has stopped between two steps. The picture shows that place, but the rest of the frame is
// to find the world transforms of the frame before.
static void show_preview(void) {
    scene_hierarchy *hierarchy = &scene->hierarchy;
    hierarchy->preview = (scene_preview){.is_shown = true,
                                         .had_reparented = hierarchy->reparented.count != 0,
                                         .propagated = hierarchy->propagated,
                                         .settled = hierarchy->settled,
                                         .propagated_step = hierarchy->propagated_step};
    if (keep_matrices(&hierarchy->preview)) {
        scene_propagate(gft_frame->time(), false);
    } else {
        forget_preview();
    }
}

static void undo_preview(void) {
    scene_hierarchy *hierarchy = &scene->hierarchy;
    const scene_preview *preview = &hierarchy->preview;
    for (uint32_t i = 0; i < preview->matrices.count; i++) {
        const scene_kept_matrix *kept = &preview->matrices.items[i];
        const gft_world_transform *shown = gft_read(kept->entity, gft_world_transform);
        if (shown && scene_matrices_differ(&shown->matrix, &kept->world.matrix)) {
            *gft_get(kept->entity, gft_world_transform) = kept->world;
        }
    }
    hierarchy->needs_rebuild |= preview->had_reparented;
    hierarchy->propagated = preview->propagated;
    hierarchy->settled = preview->settled;
    hierarchy->propagated_step = preview->propagated_step;
    forget_preview();
}

static void before_step(void) {
    if (scene->hierarchy.preview.is_shown) {
        undo_preview();
    }
    scene->hierarchy.is_mid_frame = true;
}

void scene_mark_frame_end(void) {
    scene->hierarchy.frame_end = gft_ecs->moment();
    scene->hierarchy.frame_end_version = gft_ecs->version();
    scene->hierarchy.is_mid_frame = false;
}

// A pass in a held frame would catch up with what the game did late in its last frame, and the game
// would then go on otherwise than it did. So there is none, until a tool has changed something.
static void on_transforms(void) {
    scene_hierarchy *hierarchy = &scene->hierarchy;
    const bool is_held = gft_frame->time()->held;
    if (is_held && hierarchy->is_mid_frame) {
        show_preview();
        scene_mark_frame_end();
    }
    if (is_held && hierarchy->frame_end_version == gft_ecs->version() &&
        !has_moved_since(hierarchy->frame_end)) {
        return;
    }
    forget_preview();
    if (hierarchy->paired_version != gft_ecs->version()) {
        scene_pair_transforms();
        hierarchy->paired_version = gft_ecs->version();
    }
    scene_propagate(gft_frame->time(), false);
}

static void after_frame(void) {
    if (gft_frame->time()->held) {
        return;
    }
    if (scene_interpolates()) {
        scene_settle_motions();
    }
    scene_mark_frame_end();
}

// A keyframe has world transforms unless a pass would give the same bits.
bool scene_can_derive_transforms(void) {
    const scene_hierarchy *hierarchy = &scene->hierarchy;
    const gft_term surplus[] = {GFT_TERM(WITHOUT, gft_transform),
                                GFT_TERM(WITH, gft_world_transform)};
    return scene->saves.opening_save ||
           (gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME && !hierarchy->needs_rebuild &&
            !hierarchy->reparented.count && !has_moved_since(hierarchy->propagated) &&
            !has_rows(surplus, GFT_COUNT(surplus), 0));
}

bool scene_capture_pass(scene_captured_pass *captured) {
    captured->is_left_out = scene_can_derive_transforms();
    captured->step = scene->hierarchy.propagated_step;
    captured->blend = scene->hierarchy.propagated_blend;
    return gft_capture->context()->kind != GFT_CAPTURE_KEYFRAME || !scene_interpolates() ||
           scene_capture_motions(&captured->motions);
}

bool scene_restore_pass(const scene_captured_pass *captured) {
    forget_preview();
    const bool restored = scene_restore_motions(&captured->motions, captured->step);
    if (gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME) {
        scene->hierarchy.propagated_step = captured->step;
    }
    if (captured->is_left_out) {
        scene_propagate(&(gft_time){.step = captured->step, .blend = captured->blend}, true);
    }
    return restored;
}

void scene_attach_transforms(void) {
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "transforms", on_transforms);
    gft_frame->bracket(GFT_PHASE_RELEASE, "frame end", NULL, after_frame);
    gft_frame->bracket(GFT_PHASE_STEP, "preview", before_step, NULL);
}
