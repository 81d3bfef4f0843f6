// The selected entities: which they are, where they are, and what lies around them.
#include "state.h"

// Beyond these, a selection is outlined in part, and a ray stops at what it cannot see past.
enum { MOST_OUTLINES = 1000, MOST_SKIPPED = 32 };

gft_entity selection_last(void) {
    return editor->selection.count ? gft_array_last(&editor->selection).entity : (gft_entity){0};
}

bool selection_has(gft_entity entity) {
    return gft_map_get(&editor->selected, gft_handle_key(entity)) != NULL;
}

bool selection_covers(gft_entity entity) {
    while (!gft_is_null(entity) && !selection_has(entity)) {
        entity = gft_scene->parent(entity);
    }
    return !gft_is_null(entity);
}

void selection_clear(void) {
    editor->selection.count = 0;
    gft_map_free(&editor->selected);
}

void selection_add(gft_entity entity) {
    gft_scene_origin origin = {0};
    gft_scene_entry entry = {0};
    if (!gft_ecs->alive(entity) || selection_has(entity) ||
        !gft_map_put(&editor->selected, gft_handle_key(entity))) {
        return;
    }
    if (gft_scene_files->origin(entity, &origin) && !origin.is_instance) {
        gft_scene_files->entry(origin.file, origin.number, &entry);
    } else {
        origin.number = 0;
    }
    if (!gft_array_push(&editor->selection,
                        (editor_selected){entity, origin.file, origin.number, entry.name})) {
        gft_map_remove(&editor->selected, gft_handle_key(entity));
    }
}

void selection_remove(gft_entity entity) {
    for (uint32_t i = 0; selection_has(entity) && i < editor->selection.count; i++) {
        if (gft_same(editor->selection.items[i].entity, entity)) {
            gft_array_remove(&editor->selection, i);
            gft_map_remove(&editor->selected, gft_handle_key(entity));
        }
    }
}

static gft_entity find_again(const editor_selected *former) {
    gft_scene_origin level;
    gft_scene_entry entry;
    for (uint32_t i = 0; former->number && gft_scene_files->level_at(i, &level); i++) {
        if (gft_same(level.file, former->file) &&
            gft_scene_files->entry(level.file, former->number, &entry) &&
            entry.name.text == former->name.text) {
            return gft_scene_files->entity(&level, former->number);
        }
    }
    return (gft_entity){0};
}

void selection_follow(bool is_restored) {
    const uint64_t version = gft_resource->revision();
    bool is_stale = is_restored || version != editor->selection_version;
    for (uint32_t i = 0; !is_stale && i < editor->selection.count; i++) {
        is_stale = !gft_ecs->alive(editor->selection.items[i].entity);
    }
    editor->selection_version = version;
    const uint32_t count = is_stale ? editor->selection.count : 0;
    if (count) {
        selection_clear();
    }
    for (uint32_t i = 0; i < count; i++) { // each is put back at or before its own place
        const editor_selected former = editor->selection.items[i];
        selection_add(is_restored ? find_again(&former) : former.entity);
    }
}

typedef void (*visit_fn)(gft_entity entity, void *context);

static void each_within(gft_entity top, visit_fn visit, void *context) {
    for (gft_entity at = top; !gft_is_null(at);) {
        visit(at, context);
        gft_entity next = gft_scene->next_child(at, (gft_entity){0});
        for (; gft_is_null(next) && !gft_same(at, top); at = gft_scene->parent(at)) {
            next = gft_scene->next_child(gft_scene->parent(at), at);
        }
        at = next;
    }
}

static void grow_bounds(gft_entity entity, void *context) {
    gft_box *bounds = context, own;
    if (gft_overlay->bounds(entity, &own)) {
        const gft_affine place = gft_world_matrix(entity);
        *bounds = gft_box_union(*bounds, gft_affine_box(&place, own));
    }
}

gft_box selection_bounds_of(gft_entity entity) {
    gft_box bounds = gft_box_empty();
    each_within(entity, grow_bounds, &bounds);
    return gft_box_is_empty(bounds) ? gft_box_grow(bounds, gft_world_pose(entity).position)
                                    : bounds;
}

gft_box selection_bounds(void) {
    gft_box bounds = gft_box_empty();
    for (uint32_t i = 0; i < editor->selection.count; i++) {
        bounds = gft_box_union(bounds, selection_bounds_of(editor->selection.items[i].entity));
    }
    return bounds;
}

static void outline_one(gft_entity entity, void *context) {
    uint32_t *count = context;
    gft_box bounds;
    if (*count < MOST_OUTLINES && gft_overlay->bounds(entity, &bounds)) {
        gft_color color = EDITOR_SELECTION;
        color.a = selection_has(entity) ? 1 : 0.5f;
        gft_overlay->outline(entity, color);
        ++*count;
    }
}

void selection_outline(void) {
    uint32_t count = 0;
    for (uint32_t i = editor->selection.count; i-- > 0 && count < MOST_OUTLINES;) {
        each_within(editor->selection.items[i].entity, outline_one, &count);
    }
}

gft_vec3 selection_find_surface(const projection *seen, gft_ray ray, bool skips_selection,
                                gft_entity *hit) {
    gft_vec3 ground;
    *hit = (gft_entity){0};
    if (seen->is_flat) {
        return gft_vec3_make(ray.origin.x, ray.origin.y, 0);
    }
    if (!ray_meets_plane(&ray, (gft_vec3){0}, GFT_UP, &ground) ||
        gft_vec3_length(gft_vec3_sub(ground, ray.origin)) > 20 * editor->camera.distance) {
        ground = gft_vec3_add_scaled(ray.origin, ray.direction, editor->camera.distance);
    }
    for (uint32_t i = 0; gft_spatial && i < MOST_SKIPPED; i++) {
        const gft_pick pick = gft_spatial->pick(&ray, GFT_ALL_LAYERS);
        if (gft_is_null(pick.entity)) {
            break;
        }
        if (!gft_read(pick.entity, editor_guide) &&
            !(skips_selection && selection_covers(pick.entity))) {
            *hit = pick.entity;
            return pick.point;
        }
        ray.origin = gft_vec3_add_scaled(pick.point, ray.direction,
                                         1e-4f * (1 + gft_vec3_length(pick.point)));
    }
    return ground;
}
