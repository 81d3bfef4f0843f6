// What there is to draw this frame, and the order in which one view draws it.
#include "draw_list.h"

#include <graft/scene.h>

enum { BATCH_BITS = 23, FLOAT_FRACTION_BITS = 23 };

// A drawable's resources, which are looked up once for each run of entities that share them.
typedef struct appearance {
    gft_drawable drawable;
    const gft_model_data *model;
    const gft_material_data *material; // NULL for the model's own
} appearance;

// Non-negative floats are in the same order as their bits.
static uint32_t ordered_bits(float value) {
    const float positive = gft_max(value, 0);
    uint32_t bits;
    memcpy(&bits, &positive, sizeof bits);
    return bits;
}

static bool casts_shadow(const gft_material_data *material) {
    return material->casts_shadow && material->alpha_mode != GFT_ALPHA_BLEND;
}

static bool find_batch(draw_list *list, batch wanted, draw_item *item) {
    uint64_t hash = gft_hash_add(gft_handle_key(wanted.model), wanted.mesh);
    hash = gft_hash_add(hash, (uintptr_t)wanted.material | wanted.mirrored);
    hash = gft_hash_add(hash, gft_handle_key(wanted.image));
    uint32_t *number = gft_map_put(&list->batch_numbers, hash);
    if (!number) {
        return false;
    }
    if (!*number) {
        const float size = gft_vec3_length(gft_box_size(item->bounds));
        wanted.size_class = (uint8_t)(ordered_bits(size) >> FLOAT_FRACTION_BITS);
        if (list->batches.count == 1u << BATCH_BITS || !gft_array_push(&list->batches, wanted)) {
            return false;
        }
        *number = list->batches.count;
    }
    item->batch = *number - 1;
    return true;
}

static bool add_part(draw_list *list, const appearance *look, const gft_model_part *part,
                     const gft_affine *place) {
    const gft_mesh *mesh = &look->model->meshes[part->mesh];
    draw_item item = {.data = {gft_affine_mul(place, &part->transform), look->drawable.tint}};
    item.bounds = gft_affine_box(&item.data.placement, mesh->bounds);
    const gft_vec3 size = gft_box_size(item.bounds);
    if (!isfinite(size.x + size.y + size.z)) {
        return true;
    }
    const gft_material_data *material =
        look->material ? look->material : &look->model->materials[mesh->material];
    const gft_image image = look->drawable.image;
    const batch wanted = {.model = look->drawable.model,
                          .mesh = part->mesh,
                          .material = material,
                          .image = gft_is_null(image) ? material->base_color_texture.image : image,
                          .mirrored = gft_affine_determinant(&item.data.placement) < 0};
    if (casts_shadow(material)) {
        list->casters = gft_box_union(list->casters, item.bounds);
    }
    return find_batch(list, wanted, &item) && gft_array_push(&list->items, item);
}

static void look_up(appearance *look, const gft_drawable *drawable) {
    if (!look->model || !gft_same(drawable->model, look->drawable.model)) {
        look->model = gft_model_get(drawable->model);
    }
    if (!gft_same(drawable->material, look->drawable.material)) {
        look->material =
            gft_is_null(drawable->material) ? NULL : gft_material_get(drawable->material);
    }
    look->drawable = *drawable;
}

bool draw_list_gather(draw_list *list) {
    const gft_allocator frame = gft_memory->frame();
    *list = (draw_list){.items.allocator = frame,
                        .batches.allocator = frame,
                        .batch_numbers.allocator = frame,
                        .casters = gft_box_empty()};
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    appearance look = {0};
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_drawable *drawables = gft_column(&block, gft_drawable, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            look_up(&look, &drawables[i]);
            for (uint32_t part = 0; look.model && part < look.model->part_count; part++) {
                if (!add_part(list, &look, &look.model->parts[part], &places[i].matrix)) {
                    return false;
                }
            }
        }
    }
    return true;
}

// Small things go before large ones, which they tend to hide: the ground comes last.
static uint64_t key_of(const draw_item *item, const batch *group, const view *from) {
    const gft_vec3 offset = gft_vec3_sub(gft_box_center(item->bounds), from->eye);
    const uint32_t depth =
        ordered_bits(gft_vec3_dot(offset, from->forward) - from->camera.near_clip);
    if (group->material->alpha_mode == GFT_ALPHA_BLEND) {
        return (uint64_t)1 << 63 | (uint32_t)~depth;
    }
    return ((uint64_t)group->size_class << BATCH_BITS | item->batch) << 32 | depth;
}

// A radix sort, which keeps equal keys in order and, unlike qsort, takes only frame memory.
static bool sort_entries(draw_order *order) {
    const uint32_t count = order->entries.count;
    draw_entry *from = order->entries.items;
    draw_entry *to = gft_allocate(order->entries.allocator, count * sizeof *to, 0);
    if (!to) {
        return count == 0;
    }
    for (uint32_t shift = 0; shift < 64; shift += 8) {
        uint32_t starts[UINT8_MAX + 2] = {0};
        for (uint32_t i = 0; i < count; i++) {
            starts[(from[i].key >> shift & UINT8_MAX) + 1]++;
        }
        for (uint32_t digit = 0; digit < UINT8_MAX; digit++) {
            starts[digit + 1] += starts[digit];
        }
        for (uint32_t i = 0; i < count; i++) {
            to[starts[from[i].key >> shift & UINT8_MAX]++] = from[i];
        }
        draw_entry *const sorted = to; // eight passes end where they began
        to = from;
        from = sorted;
    }
    return true;
}

bool draw_list_order(const draw_list *list, const view *from, bool casters_only,
                     draw_order *order) {
    *order = (draw_order){.entries.allocator = gft_memory->frame()};
    if (!gft_array_reserve(&order->entries, list->items.count)) {
        return false;
    }
    for (uint32_t i = 0; i < list->items.count; i++) {
        const draw_item *item = &list->items.items[i];
        const batch *group = &list->batches.items[item->batch];
        if ((!casters_only || casts_shadow(group->material)) && view_sees(from, item->bounds)) {
            order->entries.items[order->entries.count++] =
                (draw_entry){key_of(item, group, from), i};
            order->opaque_count += group->material->alpha_mode != GFT_ALPHA_BLEND;
        }
    }
    return sort_entries(order);
}
