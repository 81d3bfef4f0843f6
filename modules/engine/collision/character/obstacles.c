// Gathers the colliders and triangles around a character, and measures its distance from each.
#include "../geometry/convex.h"
#include "walker.h"

typedef struct search {
    walker *walker;
    gft_box box;
    obstacle shared; // what all the triangles of one mesh have in common
} search;

static gft_box shifted(gft_box box, gft_vec3 by) {
    return (gft_box){gft_vec3_add(box.min, by), gft_vec3_add(box.max, by)};
}

static gft_volume local_volume(const walker *w, const gft_placed_collider *collider) {
    gft_volume volume = collider->volume;
    volume.center = gft_vec3_sub(volume.center, w->origin);
    return volume;
}

// What goes along with the carrier is in its new place already, and other riders are not yet.
static bool travels_along(const walker *w, const gft_placed_collider *other) {
    return collision_is_within(other->entity, w->carrier->entity) ||
           (!gft_is_null(other->body) && gft_same(other->body, w->carrier->body)) ||
           gft_read(other->entity, gft_character);
}

static bool keep_collider(uint64_t tag, void *context) {
    const search *s = context;
    walker *w = s->walker;
    const gft_placed_collider *other = &collision->index->placed.items[tag];
    if (!gft_boxes_meet(s->box, other->bounds) ||
        collision_is_within(other->entity, w->pawn->entity) ||
        (w->carrier && travels_along(w, other))) {
        return true;
    }
    if (!gft_array_push(&w->slots, 0)) {
        w->pawn->is_out_of_memory = true;
        return false;
    }
    uint32_t at = w->slots.count - 1;
    for (; at > 0 && w->slots.items[at - 1] > tag; at--) {
        w->slots.items[at] = w->slots.items[at - 1];
    }
    w->slots.items[at] = (uint32_t)tag;
    return true;
}

void walker_find_colliders(walker *w, gft_box box) {
    search s = {.walker = w, .box = shifted(box, w->origin)};
    w->slots.count = 0;
    collision_in_box(COLLISION_SOLIDS, s.box, w->character->mask, keep_collider, &s);
}

// False unless the nearer end of the capsule's core is straight over a face, as it mostly is.
static bool box_face_separation(const walker *w, const gft_volume *box, gft_vec3 at,
                                separation *found) {
    const gft_vec3 between = gft_vec3_sub(at, box->center);
    for (int i = 0; i < 3; i++) {
        const float along = gft_vec3_dot(between, box->axes[i]);
        const gft_vec3 normal = gft_vec3_scale(box->axes[i], along < 0 ? -1 : 1);
        const float lean = height_of(w, normal),
                    distance = gft_abs(along) - box->half[i] - w->half * gft_abs(lean);
        const gft_vec3 to_end = gft_vec3_scale(w->up, lean < 0 ? w->half : -w->half),
                       end = gft_vec3_add(between, to_end);
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        if (distance > 0 && gft_abs(gft_vec3_dot(end, box->axes[j])) <= box->half[j] &&
            gft_abs(gft_vec3_dot(end, box->axes[k])) <= box->half[k]) {
            *found =
                (separation){normal, distance - w->radius,
                             gft_vec3_add_scaled(gft_vec3_add(at, to_end), normal, -distance), 0};
            return true;
        }
    }
    return false;
}

static contact measure_convex(const walker *w, const obstacle *o, gft_vec3 at) {
    const gft_volume volume = local_volume(w, o->collider);
    separation s;
    if (volume.shape == GFT_SHAPE_BOX && box_face_separation(w, &volume, at, &s)) {
        return (contact){o->collider, s.normal, s.point, s.normal, s.gap - o->swell};
    }
    const gft_volume capsule = {
        .shape = GFT_SHAPE_CAPSULE, .axes[1] = w->up, .half[1] = w->half, .radius = w->radius};
    convex own, other;
    convex_of_volume(&own, &capsule, capsule.center);
    convex_of_volume(&other, &volume, at);
    s = convex_separation(&own, &other, w->is_flat && volume.center.z == 0);
    const bool is_round = volume_is_round(&volume);
    if (is_round && s.gap + w->radius + volume.radius <= w->slop) {
        // The cores meet, and two characters must not both choose the same way out.
        const gft_vec3 side = is_along_z(w->up) ? GFT_RIGHT : gft_vec3_cross(w->up, GFT_FORWARD);
        s.normal = gft_vec3_scale(gft_vec3_normalize(side),
                                  w->pawn->entity.index < o->collider->entity.index ? 1 : -1);
    }
    return (contact){o->collider, s.normal, gft_vec3_add(s.point, at),
                     is_round ? s.normal : (gft_vec3){0}, s.gap - o->swell};
}

// From the triangle's nearest point to `point`. That is on an edge which has the point outside it,
// or else on the face.
static gft_vec3 way_from_triangle(const obstacle *o, gft_vec3 point, float height) {
    gft_vec3 shortest = gft_vec3_scale(o->normal, height);
    float least = INFINITY;
    for (uint32_t k = 0; k < 3; k++) {
        const gft_vec3 spoke = gft_vec3_sub(point, o->corners[k]),
                       edge = gft_vec3_sub(o->corners[(k + 1) % 3], o->corners[k]);
        if (gft_vec3_dot(gft_vec3_cross(edge, spoke), o->normal) < 0) {
            const float along =
                gft_clamp(gft_vec3_dot(spoke, edge) / gft_vec3_length_squared(edge), 0, 1);
            const gft_vec3 way = gft_vec3_add_scaled(spoke, edge, -along);
            const float squared = gft_vec3_length_squared(way);
            shortest = squared < least ? way : shortest;
            least = gft_min(squared, least);
        }
    }
    return shortest;
}

// Most triangles are below the capsule, and then the lower end of its core decides alone.
static separation core_separation(const walker *w, const obstacle *o, gft_vec3 at) {
    const gft_vec3 foot = gft_vec3_add_scaled(at, w->up, -w->half);
    const gft_vec3 way = way_from_triangle(o, foot, gft_vec3_dot(o->normal, foot) - o->offset);
    if (height_of(w, way) > w->slop) {
        const float distance = gft_vec3_length(way);
        return (separation){gft_vec3_scale(way, 1 / distance), distance, gft_vec3_sub(foot, way),
                            0};
    }
    return segment_separation(foot, gft_vec3_add_scaled(at, w->up, w->half), o->corners, o->normal);
}

static contact measure_triangle(const walker *w, const obstacle *o, gft_vec3 at) {
    const separation s = core_separation(w, o, at);
    // The gentle folds of a terrain count as its faces.
    const float facing = gft_vec3_dot(s.normal, o->normal);
    const float side = facing > 0.98f ? 1.0f : facing < -0.98f ? -1.0f : 0.0f;
    return (contact){o->collider, s.normal, s.point, gft_vec3_scale(o->normal, side),
                     s.gap - w->radius};
}

contact walker_measure(const walker *w, const obstacle *o, gft_vec3 at) {
    contact c = o->is_triangle ? measure_triangle(w, o, at) : measure_convex(w, o, at);
    // Rounding must not take it out of its plane.
    if (w->is_flat && c.normal.z != 0 &&
        (o->is_flat ? !is_along_z(c.normal) : gft_abs(c.normal.z) < 1e-4f)) {
        c.normal = gft_vec3_normalize(gft_vec3_make(c.normal.x, c.normal.y, 0));
        c.face.z = 0;
    }
    return c;
}

bool walker_is_stopped(const walker *w, const obstacle *o, const contact *c) {
    if (!o->is_one_way) {
        return true;
    }
    // The rim of a platform lets it by, where it could not stand.
    const gft_vec3 one_way = o->collider->surface.one_way;
    if (!one_way_faces(one_way, c->normal) ||
        (is_walkable(w, one_way) && !is_walkable(w, c->normal))) {
        return false;
    }
    if (!o->is_triangle || c->gap > -2 * w->slop) {
        return true;
    }
    const gft_volume mesh = local_volume(w, o->collider);
    const triangle t = mesh_triangle_at(&mesh, o->triangle);
    return triangle_is_exposed(&t, c->normal);
}

// Two characters move at once, and each sees the other where it was. So each takes half of a gap
// that both are closing, and undoes half of an overlap.
static float swell_of(const walker *w, const obstacle *o) {
    const gft_character *other = gft_read(o->collider->entity, gft_character);
    if (!other || !(other->mask & w->pawn->layers) || other->memory.is_refused) {
        return 0;
    }
    const contact c = walker_measure(w, o, (gft_vec3){0});
    const bool is_stacked =
        !is_zero(w->character->gravity) && gft_abs(height_of(w, c.normal)) > CEILING_COSINE;
    return !is_stacked && (c.gap < 0 || gft_vec3_dot(other->move, c.normal) > 0) ? c.gap / 2 : 0;
}

static bool add_obstacle(walker *w, const obstacle *o) {
    // What has moved into a walker that is being carried may be travelling along with it.
    if (w->carrier && walker_measure(w, o, (gft_vec3){0}).gap < -4 * w->slop) {
        return true;
    }
    w->pawn->is_out_of_memory |= !gft_array_push(&w->obstacles, *o);
    return !w->pawn->is_out_of_memory;
}

static bool add_triangle(const triangle *t, void *context) {
    search *s = context;
    const walker *w = s->walker;
    obstacle *o = &s->shared;
    memcpy(o->corners, t->corners, sizeof o->corners);
    o->bounds = gft_box_grow(gft_box_grow((gft_box){t->corners[0], t->corners[0]}, t->corners[1]),
                             t->corners[2]);
    o->normal = t->normal;
    o->offset = gft_vec3_dot(t->normal, t->corners[0]);
    o->clearance = w->radius + w->half * gft_abs(height_of(w, t->normal));
    o->triangle = t->index;
    return add_obstacle(s->walker, o);
}

static void add_collider(walker *w, const gft_placed_collider *collider) {
    const gft_box bounds = shifted(collider->bounds, gft_vec3_negate(w->origin));
    search s = {.walker = w,
                .shared = {.collider = collider,
                           .bounds = bounds,
                           .is_triangle = collider->volume.shape == GFT_SHAPE_MESH,
                           .is_one_way = !is_zero(collider->surface.one_way),
                           .is_flat = is_along_z(collider->volume.axes[2]) &&
                                      gft_abs(bounds.min.z + bounds.max.z) <= w->slop &&
                                      (collision->index->is_2d || bounds.max.z < w->radius)}};
    if (s.shared.is_triangle) {
        const gft_volume mesh = local_volume(w, collider);
        mesh_near(&mesh, w->covered, add_triangle, &s);
        return;
    }
    s.shared.swell = swell_of(w, &s.shared);
    s.shared.bounds = gft_box_pad(bounds, gft_max(s.shared.swell, 0));
    add_obstacle(w, &s.shared);
}

void walker_cover(walker *w, gft_box box, float spare) {
    if (box_holds(w->covered, box)) {
        return;
    }
    w->covered = gft_box_pad(box, spare);
    w->obstacles.count = 0;
    walker_find_colliders(w, w->covered);
    for (uint32_t i = 0; i < w->slots.count; i++) {
        add_collider(w, &collision->index->placed.items[w->slots.items[i]]);
    }
}
