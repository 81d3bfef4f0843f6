// Rays, shape casts, overlaps and nearest points.
#include "state.h"

// Keeps the hits of least distance, and among equals those of the lowest entity index.
typedef struct search {
    gft_filter filter;
    const gft_ray *ray;       // or the motion of the volume
    const gft_volume *volume; // NULL for a ray
    float reach;              // the largest gap that an overlap may have
    gft_contact after;        // unless its entity is null, only what comes after it counts

    gft_contact *hits;
    gft_entity *entities; // in place of `hits`: those of the lowest indices
    uint32_t capacity;
    uint32_t count;
} search;

static uint32_t last_group(const search *s) {
    return s->filter.triggers ? COLLISION_TRIGGERS : COLLISION_SOLIDS;
}

// NULL if the search does not see it.
static const gft_placed_collider *candidate(const search *s, uint64_t tag) {
    const gft_placed_collider *placed = collision_live_collider(tag);
    return placed && !(!gft_is_null(s->filter.ignore) &&
                       collision_is_within(placed->entity, s->filter.ignore))
               ? placed
               : NULL;
}

static void keep(search *s, const gft_placed_collider *placed, gft_contact contact,
                 uint32_t index) {
    contact.entity = placed->entity;
    if (!gft_is_null(s->after.entity) && !collision_is_better(-s->after.distance, s->after.entity,
                                                              -contact.distance, contact.entity)) {
        return;
    }
    if (placed->volume.shape == GFT_SHAPE_MESH) {
        contact.part = placed->volume.geometry->triangles[index].part;
        contact.triangle = placed->volume.geometry->triangles[index].number;
    }
    uint32_t at = s->count;
    while (at > 0 && collision_is_better(-contact.distance, contact.entity,
                                         -s->hits[at - 1].distance, s->hits[at - 1].entity)) {
        at--;
    }
    if (at < s->capacity) {
        s->count += s->count < s->capacity;
        memmove(s->hits + at + 1, s->hits + at, (s->count - at - 1) * sizeof *s->hits);
        s->hits[at] = contact;
    }
}

static float keep_hit(uint64_t tag, GFT_UNUSED float limit, void *context) {
    search *s = context;
    const gft_placed_collider *placed = candidate(s, tag);
    hit found;
    if (placed &&
        (s->volume ? volumes_cast(s->volume, s->ray->direction, s->ray->reach, &placed->volume,
                                  placed->surface.one_way, &found)
                   : volume_ray(&placed->volume, s->ray, placed->surface.one_way, &found))) {
        keep(s, placed,
             (gft_contact){.distance = found.time, .point = found.point, .normal = found.normal},
             found.triangle);
    }
    return s->count == s->capacity ? just_beyond(s->hits[s->count - 1].distance) : INFINITY;
}

// `half` is that of the box which moves along the ray.
static uint32_t trace(search *s, gft_vec3 half) {
    const float margin = 1e-3f + 1e-5f * gft_vec3_length(s->ray->origin);
    const gft_vec3 beam = gft_vec3_add(half, gft_vec3_make(margin, margin, margin));
    for (uint32_t group = COLLISION_SOLIDS;
         group <= last_group(s) && s->capacity && gft_vec3_length_squared(s->ray->direction) > 0;
         group++) {
        gft_spatial->trace(collision->index->spaces[group], s->ray, beam, s->filter.mask, keep_hit,
                           s);
    }
    return s->count;
}

static gft_filter with_mask(gft_filter filter) {
    filter.mask = filter.mask ? filter.mask : GFT_ALL_LAYERS;
    return filter;
}

static gft_ray flatten_ray(gft_ray ray) {
    ray.origin = collision_flatten(ray.origin);
    ray.direction = collision_flatten(ray.direction);
    return ray;
}

uint32_t collision_cast_ray(const gft_ray *ray, gft_filter filter, gft_contact *hits,
                            uint32_t capacity) {
    const gft_ray flat = flatten_ray(*ray);
    search s = {.filter = with_mask(filter), .ray = &flat, .capacity = capacity};
    s.hits = hits;
    return trace(&s, gft_vec3_make(0, 0, 0));
}

gft_contact collision_ray(const gft_ray *ray, uint32_t mask) {
    gft_contact first = {0};
    collision_cast_ray(ray, (gft_filter){.mask = mask}, &first, mask != 0);
    return first;
}

// The hits are found in batches, so that they come in order and no search is under way in `accept`.
gft_contact collision_ray_where(const gft_ray *ray, gft_filter filter, gft_accept_fn accept,
                                void *context) {
    gft_contact hits[32];
    const gft_ray flat = flatten_ray(*ray);
    search s = {
        .filter = with_mask(filter), .ray = &flat, .hits = hits, .capacity = GFT_COUNT(hits)};
    do {
        s.count = 0;
        trace(&s, gft_vec3_make(0, 0, 0));
        for (uint32_t i = 0; i < s.count; i++) {
            s.after = hits[i];
            if (accept(&hits[i], context)) {
                return hits[i];
            }
        }
    } while (s.count == s.capacity);
    return (gft_contact){0};
}

static bool is_usable(const gft_volume *volume) {
    if (volume->shape == GFT_SHAPE_MESH) {
        gft_log_error("a mesh cannot be cast or tested for overlaps; use a hull");
    }
    return volume->shape != GFT_SHAPE_MESH && !volume_is_broken(volume);
}

uint32_t collision_cast(const gft_volume *volume, gft_vec3 motion, gft_filter filter,
                        gft_contact *hits, uint32_t capacity) {
    if (!is_usable(volume)) {
        return 0;
    }
    const gft_volume flat = collision_flatten_volume(*volume);
    const gft_box bounds = volume_bounds(&flat);
    search s = {.filter = with_mask(filter),
                .ray = &(gft_ray){gft_box_center(bounds), collision_flatten(motion), 1},
                .volume = &flat,
                .capacity = capacity};
    s.hits = hits;
    return trace(&s, gft_vec3_scale(gft_box_size(bounds), 0.5f));
}

static void keep_entity(search *s, gft_entity entity) {
    uint32_t at = s->count;
    while (at > 0 && s->entities[at - 1].index > entity.index) {
        at--;
    }
    if (at < s->capacity) {
        s->count += s->count < s->capacity;
        memmove(s->entities + at + 1, s->entities + at, (s->count - at - 1) * sizeof entity);
        s->entities[at] = entity;
    }
}

static bool keep_overlap(uint64_t tag, void *context) {
    search *s = context;
    const gft_placed_collider *placed = candidate(s, tag);
    if (!placed) {
        return true;
    }
    const separation apart = volumes_separation(s->volume, &placed->volume, s->reach);
    if (apart.gap <= s->reach && s->entities) {
        keep_entity(s, placed->entity);
    } else if (apart.gap <= s->reach) {
        keep(s, placed,
             (gft_contact){.distance = apart.gap, .point = apart.point, .normal = apart.normal},
             apart.triangle);
    }
    return true;
}

static uint32_t find_overlaps(search *s) {
    if (s->capacity && s->reach >= 0 && is_usable(s->volume)) {
        const gft_box box = gft_box_pad(volume_bounds(s->volume), s->reach);
        for (uint32_t group = COLLISION_SOLIDS; group <= last_group(s); group++) {
            collision_in_box((collision_group)group, box, s->filter.mask, keep_overlap, s);
        }
    }
    return s->count;
}

uint32_t collision_overlap(const gft_volume *volume, gft_filter filter, gft_contact *hits,
                           uint32_t capacity) {
    const gft_volume flat = collision_flatten_volume(*volume);
    search s = {.filter = with_mask(filter), .volume = &flat, .capacity = capacity};
    s.hits = hits;
    return find_overlaps(&s);
}

gft_contact collision_nearest(gft_vec3 point, float reach, uint32_t mask) {
    const gft_volume probe = gft_sphere_volume(collision_flatten(point), 0);
    gft_contact nearest = {0};
    find_overlaps(&(search){.filter = {.mask = mask, .triggers = true},
                            .volume = &probe,
                            .reach = reach,
                            .hits = &nearest,
                            .capacity = 1});
    nearest.distance = gft_max(nearest.distance, 0);
    nearest.point = gft_vec3_sub(point, gft_vec3_scale(nearest.normal, nearest.distance));
    return nearest;
}

uint32_t collision_within(gft_vec3 center, float radius, uint32_t mask, gft_entity *entities,
                          uint32_t capacity) {
    const gft_volume probe = gft_sphere_volume(collision_flatten(center), gft_min(1e18f, radius));
    search s = {.filter = {.mask = mask, .triggers = true},
                .volume = &probe,
                .capacity = radius >= 0 ? capacity : 0};
    s.entities = entities;
    return find_overlaps(&s);
}

bool collision_volume_of(gft_entity entity, gft_volume *volume) {
    const gft_placed_collider *placed = collision_placed_of(entity);
    if (placed) {
        *volume = placed->volume;
    }
    return placed != NULL;
}
