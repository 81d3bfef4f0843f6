// The manifolds of two colliders: where they are near now, or where a fast one is going to hit.
#include "manifolds.h"

// Triangles whose normals have at least this cosine share a manifold.
#define SAME_NORMAL 0.997f

// A shape is cast this many times its motion, since it may gain speed on the way.
#define LOOK_AHEAD 1.15f

enum { PATCH_POINTS = 24 };

// The points of a manifold that is being put together from several triangles.
typedef struct patch {
    gft_vec3 normal; // of its deepest point
    float gap;
    gft_vec3 lead;
    bool is_face; // that normal is its triangle's own
    uint32_t count;
    manifold_point points[PATCH_POINTS];
} patch;

typedef struct collider_pair {
    const gft_placed_collider *a;
    const gft_placed_collider *b;
    encounter start;
    uint32_t patch_count;
    patch patches[GFT_PAIR_MANIFOLDS];
} collider_pair;

// What has come in from the open side is let through, until it is almost out.
static bool is_stopped(const collider_pair *pair, gft_vec3 one_way, gft_vec3 normal, float gap) {
    if (gft_vec3_length_squared(one_way) == 0) {
        return true;
    }
    const bool is_leaving = gft_vec3_dot(pair->start.motion, normal) > pair->start.slop;
    return one_way_faces(one_way, normal) && gap > (is_leaving ? 0 : -12 * pair->start.slop);
}

// A fast shape gets the manifold of the place where it will hit, with the way there as the gaps. A
// plane between the two as they are now would also stop what is going to miss.
static bool collide_convex(const collider_pair *pair, encounter e, gft_manifold *manifold) {
    const axis plane = manifold_find(&e, manifold);
    hit first;
    manifold->lead = gft_vec3_make(0, 0, 0);
    if (!manifold->count && plane.gap > 0 &&
        plane.gap + LOOK_AHEAD * gft_vec3_dot(plane.normal, e.motion) < 0 &&
        convex_cast(e.a, e.b, e.is_flat && e.motion.z == 0, e.motion, LOOK_AHEAD, &first)) {
        const gft_vec3 lead = gft_vec3_scale(e.motion, first.time);
        e.origin = gft_vec3_add(e.origin, lead);
        e.motion = gft_vec3_scale(e.motion, gft_max(1 - first.time, 0));
        manifold_find(&e, manifold);
        manifold->lead = lead;
        for (uint32_t i = 0; i < manifold->count; i++) {
            manifold->gaps[i] -= gft_vec3_dot(manifold->normal, lead);
        }
    }
    return manifold->count &&
           is_stopped(pair, pair->b->surface.one_way, manifold->normal, manifold->gaps[0]) &&
           is_stopped(pair, gft_vec3_negate(pair->a->surface.one_way), manifold->normal,
                      manifold->gaps[0]);
}

// NULL if there is no room, and every patch is deeper.
static patch *patch_for(collider_pair *pair, const gft_manifold *manifold) {
    patch *shallowest = pair->patches;
    for (patch *p = pair->patches; p < pair->patches + pair->patch_count; p++) {
        if (gft_vec3_dot(p->normal, manifold->normal) > SAME_NORMAL) {
            return p;
        }
        shallowest = p->gap > shallowest->gap ? p : shallowest;
    }
    if (pair->patch_count == GFT_PAIR_MANIFOLDS && shallowest->gap <= manifold->gaps[0]) {
        return NULL;
    }
    patch *fresh =
        pair->patch_count < GFT_PAIR_MANIFOLDS ? &pair->patches[pair->patch_count++] : shallowest;
    fresh->count = 0;
    fresh->gap = INFINITY;
    return fresh;
}

static void add_points(patch *p, const gft_manifold *manifold) {
    for (uint32_t i = 0; i < manifold->count; i++) {
        p->points[p->count++] = (manifold_point){manifold->points[i], manifold->gaps[i]};
    }
}

static void merge(collider_pair *pair, const gft_manifold *manifold, const triangle *t) {
    patch *p = patch_for(pair, manifold);
    if (!p) {
        return;
    }
    const bool is_deepest = manifold->gaps[0] < p->gap;
    if (is_deepest) {
        p->normal = manifold->normal;
        p->gap = manifold->gaps[0];
        p->lead = manifold->lead;
        p->is_face = gft_abs(gft_vec3_dot(manifold->normal, t->normal)) > 0.9999f;
    }
    if (pair->start.a->count == 1) { // a second point would keep a ball from rolling
        p->count = 1;
        p->points[0] = is_deepest ? (manifold_point){manifold->points[0], p->gap} : p->points[0];
        return;
    }
    if (p->count + manifold->count > PATCH_POINTS) {
        gft_manifold fewer = {.normal = p->normal};
        manifold_reduce(&fewer, p->points, p->count);
        p->count = 0;
        add_points(p, &fewer);
    }
    add_points(p, manifold);
}

static bool collide_triangle(const triangle *t, void *context) {
    collider_pair *pair = context;
    encounter e = pair->start;
    e.triangle = t;
    convex_of_triangle(e.b, t, e.origin);
    gft_manifold manifold;
    if (collide_convex(pair, e, &manifold)) {
        merge(pair, &manifold, t);
    }
    return true;
}

// Of the triangles that meet at a corner of a floor, some do not know that they lie below it.
static bool is_hidden(const collider_pair *pair, const patch *p) {
    for (const patch *other = pair->patches;
         other < pair->patches + pair->patch_count && !p->is_face; other++) {
        if (other->is_face && other->gap <= p->gap &&
            gft_vec3_dot(other->normal, p->normal) > 0.93f) {
            return !pair->start.a->hull;
        }
    }
    return false;
}

uint32_t colliders_collide(const gft_placed_collider *a, const gft_placed_collider *b, float margin,
                           gft_vec3 motion, gft_manifold manifolds[GFT_PAIR_MANIFOLDS]) {
    convex own, other;
    collider_pair pair;
    const bool is_mesh = b->volume.shape == GFT_SHAPE_MESH,
               is_scenery = b->mobility != GFT_MOBILITY_DYNAMIC;
    const bool is_flat = !is_mesh && volumes_share_plane(&a->volume, &b->volume);
    const gft_placed_collider *smaller = is_scenery || a->size < b->size ? a : b;
    pair.a = a;
    pair.b = b;
    pair.patch_count = 0;
    pair.start = (encounter){
        .a = &own,
        .b = &other,
        .origin = a->volume.center,
        .motion = motion,
        .margin = margin,
        .slop = gft_min(0.02f * smaller->size, is_flat ? INFINITY : 0.25f * smaller->thickness),
        .is_flat = is_flat,
        .has_seams = is_scenery};
    convex_of_volume(&own, &a->volume, a->volume.center);
    if (!is_mesh) {
        convex_of_volume(&other, &b->volume, a->volume.center);
        return collide_convex(&pair, pair.start, manifolds);
    }
    mesh_near(&b->volume, gft_box_pad(gft_box_sweep(a->bounds, motion), margin), collide_triangle,
              &pair);
    uint32_t count = 0;
    for (const patch *p = pair.patches; p < pair.patches + pair.patch_count; p++) {
        if (!is_hidden(&pair, p)) {
            manifolds[count] = (gft_manifold){.normal = p->normal, .lead = p->lead};
            manifold_reduce(&manifolds[count++], p->points, p->count);
        }
    }
    return count;
}
