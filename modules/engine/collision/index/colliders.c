// Places one collider: works out its shape in the world, and keeps its box in its space.
#include "../state.h"

#include <graft/hash.h>

// The room that a collider which has moved is given on each side, as a share of its size.
#define SPARE_ROOM 0.15f

static gft_placed_collider *placed_at(uint32_t slot) {
    return &collision->index->placed.items[slot];
}

// Call this and the next before the slot's collider changes.
static void note_for_touches(uint32_t slot) {
    collision_index *index = collision->index;
    collision_entry *entry = collision_entry_at(slot);
    const gft_placed_collider *placed = placed_at(slot);
    if (index->has_all_changes && entry->changed_in != index->search) {
        entry->changed_in = index->search;
        const collision_change change = {slot, placed->entity, placed->bounds, placed->layers,
                                         collision_is_solved(placed)};
        index->has_all_changes = gft_array_push(&index->changes, change);
    }
}

static void note_for_solver(uint32_t slot) {
    collision_index *index = collision->index;
    collision_entry *entry = collision_entry_at(slot);
    const gft_placed_collider *placed = placed_at(slot);
    if (index->is_log_complete && entry->logged_in != index->log_number) {
        entry->logged_in = index->log_number;
        const bool was_scenery =
            collision_group_of(placed) == COLLISION_SOLIDS && !collision_is_solved(placed);
        const gft_collider_change change = {slot, placed->body,
                                            was_scenery ? placed->bounds : gft_box_empty()};
        index->is_log_complete = gft_array_push(&index->log, change);
    }
}

// There must be room for one more in the list, on whose order no result depends.
static void set_noticing(uint32_t slot, bool was_noticing, bool is_noticing) {
    collision_index *index = collision->index;
    collision_entry *entry = collision_entry_at(slot);
    if (is_noticing && !was_noticing) {
        entry->noticer = index->noticing.count++;
        index->noticing.items[entry->noticer] = entry->entity;
    } else if (was_noticing && !is_noticing) {
        collision_entry_at(gft_array_last(&index->noticing).index)->noticer = entry->noticer;
        gft_array_swap_remove(&index->noticing, entry->noticer);
    }
}

static void leave_space(uint32_t slot) {
    const collision_group group = collision_group_of(placed_at(slot));
    gft_spatial->remove(collision->index->spaces[group], collision_entry_at(slot)->proxy);
    collision->index->sizes[group]--;
}

void collision_unplace(uint32_t slot) {
    gft_placed_collider *placed = placed_at(slot);
    if (!gft_is_null(placed->entity)) {
        note_for_touches(slot);
        note_for_solver(slot);
        leave_space(slot);
        set_noticing(slot, placed->notices != 0, false);
        *placed = (gft_placed_collider){0};
    }
}

void collision_remove(gft_entity entity) {
    collision_entry *entry = collision_entry_at(entity.index);
    if (gft_same(entry->entity, entity)) {
        collision_unplace(entity.index);
        *entry = (collision_entry){.changed_in = entry->changed_in, .logged_in = entry->logged_in};
    }
}

static gft_space_item item_of(const gft_placed_collider *placed, gft_box room) {
    return (gft_space_item){room, placed->layers ? placed->layers : GFT_ALL_LAYERS,
                            placed->entity.index};
}

static void set_room(const gft_placed_collider *placed, gft_box room) {
    collision_entry *entry = collision_entry_at(placed->entity.index);
    const gft_space_item item = item_of(placed, room);
    entry->room = room;
    gft_spatial->update(collision->index->spaces[collision_group_of(placed)], entry->proxy, &item);
}

void collision_announce(const gft_collider_path *paths, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = paths[i].index;
        GFT_ASSERT(slot < collision->index->entries.count);
        if (!box_holds(collision_entry_at(slot)->room, paths[i].bounds) &&
            !gft_is_null(placed_at(slot)->entity)) {
            const gft_placed_collider *placed = placed_at(slot);
            set_room(placed, gft_box_pad(gft_box_union(paths[i].bounds, placed->bounds),
                                         SPARE_ROOM * placed->size));
        }
    }
}

// The room lies ahead of a steady mover, and shrinks when that slows down.
static void follow_motion(const gft_placed_collider *placed, gft_vec3 motion) {
    collision_index *index = collision->index;
    collision_entry *entry = collision_entry_at(placed->entity.index);
    const float spare = SPARE_ROOM * placed->size, distance = gft_vec3_length(motion);
    const bool is_steady = distance < 2 * placed->size;
    if (!box_holds(entry->room, placed->bounds) ||
        !box_holds(gft_box_pad(placed->bounds, 4 * spare + (is_steady ? 4 * distance : 0)),
                   entry->room)) {
        set_room(placed, gft_box_pad(gft_box_sweep(placed->bounds,
                                                   gft_vec3_scale(motion, is_steady ? 3 : 0)),
                                     spare));
    }
    if (index->notes_flights && distance > placed->thickness) {
        entry->flight = motion;
        index->flying.items[index->flying.count++] = placed->entity.index;
    }
}

// Fills in what follows from the collider's place. False if that is no place.
static bool pose(gft_placed_collider *placed, const collision_node *node,
                 const gft_geometry *geometry) {
    const collision_entry *entry = collision_entry_at(node->entity.index);
    const gft_shape shape = placed->volume.shape;
    placed->volume = collision_volume_in(node->parent, &node->transform, &entry->collider, geometry,
                                         COLLISION_LAST_REFRESH, &placed->rotation);
    placed->volume.shape = geometry ? shape : placed->volume.shape;
    placed->bounds = volume_bounds(&placed->volume);
    if (gft_vec3_length_squared(entry->one_way) > 0) {
        placed->surface.one_way =
            gft_vec3_normalize(gft_quat_rotate(placed->rotation, entry->one_way));
    }
    return !volume_is_broken(&placed->volume);
}

// Fills in what follows from the shape, wherever that is.
static void measure(gft_placed_collider *placed) {
    const gft_volume *volume = &placed->volume;
    const gft_vec3 half = volume_half_size(volume);
    const float least = gft_min(half.x, gft_min(half.y, half.z)),
                most = gft_max(half.x, gft_max(half.y, half.z));
    placed->size = gft_max(
        gft_max(gft_min(half.x, half.y), gft_min(gft_max(half.x, half.y), half.z)), most / 16);
    placed->thickness = volume->geometry ? least / 2 : least;
    placed->reach = volume_is_round(volume)
                        ? volume->half[1]
                        : gft_vec3_length(half) * (volume->geometry ? 1.25f : 1);
    const bool is_mirrored =
        gft_vec3_dot(volume->axes[0], gft_vec3_cross(volume->axes[1], volume->axes[2])) < 0;
    const float numbers[] = {volume->half[0], volume->half[1],      volume->half[2],
                             volume->radius,  (float)volume->shape, is_mirrored};
    placed->form = (uint32_t)gft_hash_bytes(numbers, sizeof numbers) ^
                   (volume->geometry ? volume->geometry->hash : 0);
}

static bool is_valid(const gft_surface *surface) {
    return surface->friction >= 0 && surface->restitution >= 0 && surface->density >= 0 &&
           isfinite(surface->friction + surface->restitution + surface->density) &&
           gft_vec3_is_finite(surface->one_way);
}

// It is left out until it changes.
static void refuse(uint32_t slot, const char *model, const char *problem) {
    collision_entry *entry = collision_entry_at(slot);
    collision_unplace(slot);
    if (problem && !entry->is_reported) {
        gft_log_error("the collider of %s is left out: %s%s%s",
                      gft_entity_title(entry->entity).text, model ? model : "", model ? ": " : "",
                      problem);
        entry->is_reported = true;
    }
}

// Takes the nearest body and the nearest surface from the node upwards.
static void inherit(gft_placed_collider *placed, const collision_node *node) {
    const gft_surface *surface = NULL;
    for (; node; node = collision_node_of(node->parent)) {
        surface = surface || !node->has_surface ? surface : gft_read(node->entity, gft_surface);
        if (gft_is_null(placed->body) && node->mobility != GFT_MOBILITY_STATIC) {
            placed->body = node->entity;
            placed->mobility = node->mobility;
        }
    }
    placed->surface = surface ? *surface : gft_defaults(gft_surface);
}

gft_model collision_model_of(gft_entity entity) {
    const gft_collider_model *chosen = gft_read(entity, gft_collider_model);
    const gft_drawable *drawn = gft_read(entity, gft_drawable);
    return chosen && !gft_is_null(chosen->model) ? chosen->model
           : drawn                               ? drawn->model
                                                 : (gft_model){0};
}

bool collision_volume_now(gft_entity entity, const gft_collider *collider,
                          const gft_transform *transform, collision_moment moment,
                          gft_volume *volume) {
    const gft_placed_collider *placed = collision_placed_of(entity);
    const gft_geometry *geometry =
        placed && collision_needs_model(collider) ? placed->volume.geometry : NULL;
    *volume =
        collision_volume_in(gft_scene->parent(entity), transform, collider, geometry, moment, NULL);
    volume->shape = geometry ? placed->volume.shape : volume->shape;
    return geometry ? !volume_is_broken(volume) : !collision_needs_model(collider);
}

// Gives the slot its new collider. False, with nothing changed, if memory ran out.
static bool install(const gft_placed_collider *fresh) {
    collision_index *index = collision->index;
    const uint32_t slot = fresh->entity.index;
    collision_entry *entry = collision_entry_at(slot);
    gft_placed_collider *placed = placed_at(slot);
    const bool was_placed = !gft_is_null(placed->entity);
    const bool stays =
        was_placed && placed->layers == fresh->layers && placed->trigger == fresh->trigger;
    const gft_space_item item = item_of(fresh, fresh->bounds);
    const bool had_changed = entry->changed_in == index->search;
    gft_proxy proxy = entry->proxy;
    if ((fresh->notices && !placed->notices &&
         !gft_array_reserve(&index->noticing, (size_t)index->noticing.count + 1)) ||
        (!stays && !gft_spatial->add(index->spaces[collision_group_of(fresh)], &item, 1, &proxy))) {
        return false;
    }
    note_for_touches(slot);
    note_for_solver(slot);
    if (was_placed && !stays) {
        leave_space(slot);
    }
    set_noticing(slot, placed->notices != 0, fresh->notices != 0);
    index->has_new_roles |=
        was_placed ? !stays || placed->mobility != fresh->mobility : had_changed;
    const gft_vec3 motion = gft_vec3_sub(fresh->volume.center, placed->volume.center);
    *placed = *fresh;
    entry->proxy = proxy;
    entry->is_reported = false;
    if (stays) {
        follow_motion(placed, motion);
    } else {
        entry->room = fresh->bounds;
        index->sizes[collision_group_of(fresh)]++;
    }
    return true;
}

#define NO_PLACE "its transform or its size is not finite, or has flattened its model"

bool collision_place(const collision_node *node) {
    const gft_collider *collider = node->bare ? NULL : gft_read(node->entity, gft_collider);
    if (!collider) {
        collision_remove(node->entity);
        return true;
    }
    const uint32_t slot = node->entity.index;
    collision_entry *entry = collision_entry_at(slot);
    gft_placed_collider fresh = {.entity = node->entity,
                                 .layers = collider->layers,
                                 .notices = collider->notices,
                                 .trigger = collider->trigger};
    inherit(&fresh, node);
    const bool has_model = collision_needs_model(collider);
    entry->entity = node->entity;
    const gft_one_way *platform = gft_read(node->entity, gft_one_way);
    entry->is_platform = platform && platform->enabled;
    entry->one_way = entry->is_platform ? collision_up() : fresh.surface.one_way;
    const gft_collider_outline *outline =
        has_model ? gft_read(node->entity, gft_collider_outline) : NULL;
    entry->outline = collision_outline_key(outline);
    entry->model = has_model && !outline ? collision_model_of(node->entity) : (gft_model){0};
    memcpy(&entry->collider, collider, sizeof *collider); // with its padding, which is compared
    collision->index->follows_models |= has_model;
    // Triangles have no inside, and so no mass.
    fresh.volume.shape = fresh.mobility == GFT_MOBILITY_DYNAMIC ? GFT_SHAPE_HULL : collider->shape;
    const collision_cooked *cooked = outline ? collision_cook_outline(outline, fresh.volume.shape)
                                     : gft_is_null(entry->model)
                                         ? NULL
                                         : collision_cook(entry->model, fresh.volume.shape);
    if (has_model && !outline && gft_is_null(entry->model)) {
        refuse(slot, NULL,
               "a hull or a mesh needs a model; give it a drawable or a collider_model");
    } else if (has_model && !cooked) {
        return false;
    } else if (cooked && !cooked->geometry) {
        refuse(slot, gft_resource->info(gft_handle_of(entry->model)).path, cooked->problem.text);
    } else if (!is_valid(&fresh.surface)) {
        refuse(slot, NULL, "its surface has a number that is negative or not finite");
    } else if (!pose(&fresh, node, cooked ? cooked->geometry : NULL)) {
        refuse(slot, NULL, NO_PLACE);
    } else {
        measure(&fresh);
        return install(&fresh);
    }
    return true;
}

void collision_move_root(const collision_node *node) {
    const uint32_t slot = node->entity.index;
    gft_placed_collider *placed = placed_at(slot);
    note_for_touches(slot);
    if (placed->mobility != GFT_MOBILITY_DYNAMIC) {
        note_for_solver(slot);
    }
    const gft_vec3 before = placed->volume.center;
    if (pose(placed, node, placed->volume.geometry)) {
        follow_motion(placed, gft_vec3_sub(placed->volume.center, before));
    } else {
        refuse(slot, NULL, NO_PLACE);
    }
}
