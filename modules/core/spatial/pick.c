// Picks among entities. Other modules register the components that give an entity a shape, and
// each such component has a tree here. The first pick of a frame brings that up to date with what
// has changed, so a game that does not pick pays nothing.
#include "query.h"
#include "state.h"

#include <graft/map.h>
#include <graft/registry.h>
#include <graft/scene.h>
#include <graft/types.h>

#include <float.h>

enum { BOUNDS, CAST_RAY, REVISION, ENTITY_BOUNDS };

// An entity's box in a tree.
GFT_STRUCT(spatial_pick_proxy, (gft_proxy, proxy));

// What the registry keeps beside each gft_pickable.
GFT_STRUCT(spatial_pick_index,
    (gft_name, component),
    (gft_name, replaces), // another component, or empty
    (spatial_tree, tree),
    (map(spatial_pick_proxy), proxies), // by entity
    (uint64_t, since),                  // the ECS's checkpoint at the last update; 0 for none
    (uint64_t, revision),
    (uint64_t, render_count)); // at the last update

// One pick's search of one index.
typedef struct search {
    spatial_pick_index *index;
    gft_pickable shape;
    const gft_ray *ray;
    uint32_t mask;
    gft_pick *best;
    gft_registration_list indices; // all of them
} search;

static void clear(spatial_pick_index *index) {
    const gft_name component = index->component, replaces = index->replaces;
    gft_types->release(gft_type_of(spatial_pick_index), index, 1);
    *index = (spatial_pick_index){
        .component = component, .replaces = replaces, .proxies.allocator = spatial->allocator};
    tree_open(&index->tree, spatial->allocator);
}

void spatial_add_pickable(const gft_pickable *given) {
    gft_pickable shape;
    gft_desc_copy(gft_pickable, &shape, given);
    GFT_ASSERT(shape.type && (shape.bounds || shape.entity_bounds) && shape.cast_ray);
    spatial_pick_index *index = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .provider = gft_self,
        .kind = gft_type_of(spatial_pick_index),
        .name = shape.type->name,
        .functions = {[BOUNDS] = (gft_function)shape.bounds,
                      [CAST_RAY] = (gft_function)shape.cast_ray,
                      [REVISION] = (gft_function)shape.revision,
                      [ENTITY_BOUNDS] = (gft_function)shape.entity_bounds},
        .patient = true, // the first update reads the whole world
    }));
    if (index) {
        index->component = gft_names->intern(shape.type->name);
        index->replaces = gft_names->intern(shape.replaces ? shape.replaces->name : NULL);
        clear(index);
    }
}

static gft_entity entity_of(uint64_t tag) {
    return (gft_entity){(uint32_t)tag, (uint32_t)(tag >> 32)};
}

static bool is_unchanged(const spatial_tree *tree, gft_proxy proxy, const gft_space_item *item) {
    const spatial_item *held = gft_table_get(&tree->items, proxy);
    if (!held || held->place == NOWHERE) {
        return false;
    }
    const spatial_entry entry = entry_at(tree, held->place);
    return entry.layers == item->layers && boxes_equal(entry_box(entry), item->box);
}

// Adds, moves or removes the entity's box. Either pointer may be NULL. False if memory ran out.
static bool update_entity(const search *s, gft_entity entity, const void *value,
                          const gft_world_transform *world) {
    spatial_tree *tree = &s->index->tree;
    const uint64_t key = gft_handle_key(entity);
    gft_box bounds;
    if (!value || !world ||
        !(s->shape.entity_bounds ? s->shape.entity_bounds(entity, &bounds)
                                 : s->shape.bounds(value, &bounds))) {
        const spatial_pick_proxy *known = gft_map_get(&s->index->proxies, key);
        if (known) {
            tree_remove(tree, known->proxy);
            gft_map_remove(&s->index->proxies, key);
        }
        return true;
    }
    const gft_layers *layers = gft_read(entity, gft_layers);
    const gft_space_item item = {gft_affine_box(&world->matrix, bounds), layers ? layers->mask : 1,
                                 key};
    spatial_pick_proxy *known = gft_map_put(&s->index->proxies, key);
    return known &&
           (is_unchanged(tree, known->proxy, &item) || tree_update(tree, known->proxy, &item) ||
            tree_add(tree, &item, 1, &known->proxy));
}

static bool read_again(const search *s, gft_entity entity) {
    return update_entity(s, entity, gft_ecs->read(entity, s->shape.type),
                         gft_read(entity, gft_world_transform));
}

// False if the ECS cannot tell what was removed, or memory ran out.
static bool update_removed(const search *s) {
    const gft_type *const types[] = {s->shape.type, gft_type_of(gft_world_transform),
                                     gft_type_of(gft_layers)};
    bool known = true;
    for (size_t i = 0; i < GFT_COUNT(types); i++) {
        gft_entity_list removed = {0};
        known &= gft_ecs->removed(types[i], s->index->since, &removed);
        for (uint32_t k = 0; known && k < removed.count; k++) {
            known = read_again(s, removed.items[k]);
        }
    }
    return known;
}

// Takes out every entity that has lost its shape. Picks may be too rare for the ECS's log, and this
// is much quicker than making the tree again.
static void sweep_removed(const search *s) {
    const spatial_tree *tree = &s->index->tree;
    for (uint32_t slot = 0; slot < tree->items.capacity; slot++) {
        const gft_entity entity = entity_of(tree->items.items[slot].tag);
        if (gft_table_used(&tree->items, slot) &&
            (!gft_ecs->read(entity, s->shape.type) || !gft_read(entity, gft_world_transform))) {
            update_entity(s, entity, NULL, NULL);
        }
    }
}

static bool update_changed(const search *s, const gft_term *terms, uint32_t term_count,
                           uint64_t since) {
    const gft_query changed = gft_ecs->query(terms, term_count);
    bool updated = true;
    for (gft_block block = {.since = since}; gft_ecs->next(changed, &block);) {
        const uint8_t *values = block.columns[0];
        const gft_world_transform *world = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            updated &= update_entity(s, block.entities[i], values + (size_t)i * s->shape.type->size,
                                     &world[i]);
        }
    }
    return updated;
}

static void update_index(const search *s) {
    spatial_pick_index *index = s->index;
    if (!update_removed(s)) {
        sweep_removed(s);
        index->since = 0;
    }
    const uint64_t revision = s->shape.revision ? s->shape.revision() : 0;
    const uint64_t since = revision == index->revision ? index->since : 0;
    const gft_term own = {&s->shape.type, GFT_ACCESS_READ},
                   world = GFT_TERM(READ, gft_world_transform);
    const gft_term moved[] = {
        own, world, {&s->shape.type, GFT_ACCESS_CHANGED}, GFT_TERM(CHANGED, gft_world_transform)};
    const gft_term layered[] = {own, world, GFT_TERM(CHANGED, gft_layers)};
    if (!update_changed(s, moved, GFT_COUNT(moved), since) ||
        !update_changed(s, layered, GFT_COUNT(layered), since)) {
        gft_log_error("some entities cannot be picked: out of memory");
        index->since = 0;
    } else {
        index->since = gft_ecs->moment();
    }
    index->revision = revision;
    index->render_count = spatial->render_count;
}

// How far the search must go on to meet every hit that is as near as the best, whatever the
// rounding.
static float reach_of(const search *s) {
    const float beyond = s->best->distance * (1 + 1e-5f) + FLT_MIN;
    return !gft_is_null(s->best->entity) && beyond < s->ray->reach ? beyond : s->ray->reach;
}

static bool is_replaced(const search *s, gft_entity entity) {
    for (uint32_t i = 0; i < s->indices.count; i++) {
        const spatial_pick_index *other = gft_registry->data(s->indices.items[i]);
        const gft_type *type = other && other->replaces.text == s->index->component.text
                                   ? gft_types->find(other->component.text, NULL)
                                   : NULL;
        if (type && gft_ecs->read(entity, type)) {
            return true;
        }
    }
    return false;
}

// The tree's order depends on its history, so among equals the lowest entity index wins.
static float cast_at_entity(uint64_t tag, float limit, void *context) {
    const search *s = context;
    const gft_entity entity = entity_of(tag);
    const void *value = gft_ecs->read(entity, s->shape.type);
    const gft_world_transform *world = gft_read(entity, gft_world_transform);
    gft_pick hit = {.entity = entity, .distance = limit};
    if (!value || !world || is_replaced(s, entity) || (gft_scene && gft_is_hidden(entity)) ||
        !s->shape.cast_ray(value, &world->matrix, s->ray, &hit)) {
        return INFINITY;
    }
    if (gft_is_null(s->best->entity) || hit.distance < s->best->distance ||
        (hit.distance == s->best->distance && entity.index < s->best->entity.index)) {
        *s->best = hit;
        s->best->entity = entity;
    }
    return reach_of(s);
}

static void search_index(const gft_function *functions, void *context) {
    search *s = context;
    s->shape.bounds = (GFT_TYPEOF(s->shape.bounds))functions[BOUNDS];
    s->shape.cast_ray = (GFT_TYPEOF(s->shape.cast_ray))functions[CAST_RAY];
    s->shape.revision = (GFT_TYPEOF(s->shape.revision))functions[REVISION];
    s->shape.entity_bounds = (GFT_TYPEOF(s->shape.entity_bounds))functions[ENTITY_BOUNDS];
    if (!s->index->since || s->index->render_count != spatial->render_count) {
        update_index(s);
    }
    gft_ray remaining = *s->ray;
    remaining.reach = reach_of(s);
    query_ray((query){&s->index->tree, s->mask, spatial->avx2}, &remaining, gft_vec3_make(0, 0, 0),
              cast_at_entity, s);
}

gft_pick spatial_pick(const gft_ray *ray, uint32_t mask) {
    const gft_registration_list indices =
        gft_registry->list(gft_self, gft_type_of(spatial_pick_index));
    gft_pick best = {0};
    if (!gft_ecs || !indices.count) {
        gft_log_error("`pick` needs the ecs and model modules");
        return best;
    }
    for (uint32_t i = 0; i < indices.count; i++) {
        search s = {.index = gft_registry->data(indices.items[i]),
                    .ray = ray,
                    .mask = mask,
                    .best = &best,
                    .indices = indices};
        s.shape.type = gft_types->find(s.index->component.text, NULL);
        if (s.shape.type) {
            gft_registry->invoke(indices.items[i], search_index, &s);
        }
    }
    best.point = gft_vec3_add(ray->origin, gft_vec3_scale(ray->direction, best.distance));
    best.normal = gft_vec3_normalize(best.normal);
    return best;
}
