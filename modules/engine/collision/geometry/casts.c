// Shape casts, by conservative advancement: a shape moves on by its distance from the other, along
// the normal between them, until that is next to nothing.
#include "convex.h"

enum { MAX_ADVANCES = 24 };

// Gives the separation at a time.
typedef separation (*measure_fn)(float time, void *context);

// `size` is that of the shapes' coordinates, whose rounding limits how near they can be brought.
GFT_INLINE bool advance(measure_fn measure, void *context, gft_vec3 motion, float limit, float size,
                        hit *found) {
    const float speed = gft_vec3_length(motion);
    float time = 0;
    for (int round = 0;; round++) {
        const separation s = measure(time, context);
        const float tolerance = 2e-5f * size + 2e-6f * speed * time + 1e-9f;
        const float closing = -gft_vec3_dot(motion, s.normal);
        if (!(closing > 1e-4f * speed) || !(time + (s.gap - tolerance) / closing <= limit)) {
            return false;
        }
        if (s.gap <= tolerance || round == MAX_ADVANCES) {
            *found = (hit){gft_min(time + gft_max(s.gap, 0) / closing, limit), s.normal, s.point,
                           s.triangle};
            return true;
        }
        time += (s.gap - tolerance / 2) / closing;
    }
}

typedef struct convex_pair {
    const convex *a;
    convex *b;
    bool is_flat;
    gft_vec3 motion;
    float time; // that `b` has been moved back by
} convex_pair;

static separation measure_convex(float time, void *context) {
    convex_pair *pair = context;
    convex_move(pair->b, gft_vec3_scale(pair->motion, pair->time - time));
    pair->time = time;
    separation s = convex_separation(pair->a, pair->b, pair->is_flat);
    s.point = gft_vec3_add_scaled(s.point, pair->motion, time);
    return s;
}

static float size_of(const convex *c) {
    return gft_vec3_length(gft_vec3_sub(c->points[0], c->center)) + c->radius;
}

bool convex_cast(const convex *a, convex *b, bool is_flat, gft_vec3 motion, float limit,
                 hit *found) {
    convex_pair pair = {a, b, is_flat, motion, 0};
    if (!advance(measure_convex, &pair, motion, limit, size_of(a) + 0.05f * size_of(b), found)) {
        return false;
    }
    convex_move(b, gft_vec3_scale(motion, pair.time - found->time));
    return true;
}

typedef struct round_pair {
    gft_vec3 end; // of the core, from its centre
    float radius;
    gft_vec3 motion;
    gft_vec3 corners[3];
    gft_vec3 normal;
} round_pair;

static separation measure_round(float time, void *context) {
    const round_pair *pair = context;
    const gft_vec3 center = gft_vec3_scale(pair->motion, time);
    separation s = segment_separation(gft_vec3_sub(center, pair->end),
                                      gft_vec3_add(center, pair->end), pair->corners, pair->normal);
    s.gap -= pair->radius;
    return s;
}

static bool cast_near_origin(const gft_volume *a, gft_vec3 motion, float limit, const triangle *t,
                             hit *found) {
    if (volume_is_round(a)) {
        round_pair pair = {gft_vec3_scale(a->axes[1], a->half[1]),
                           a->radius,
                           motion,
                           {gft_vec3_sub(t->corners[0], a->center),
                            gft_vec3_sub(t->corners[1], a->center),
                            gft_vec3_sub(t->corners[2], a->center)},
                           t->normal};
        return advance(measure_round, &pair, motion, limit,
                       a->radius + a->half[1] + 0.05f * gft_vec3_length(pair.corners[0]), found);
    }
    convex own, other;
    convex_of_volume(&own, a, a->center);
    convex_of_triangle(&other, t, a->center);
    return convex_cast(&own, &other, false, motion, limit, found);
}

bool triangle_cast(const gft_volume *a, gft_vec3 motion, float limit, const triangle *t,
                   hit *found) {
    if (!cast_near_origin(a, motion, limit, t, found)) {
        return false;
    }
    found->point = gft_vec3_add(found->point, a->center);
    found->triangle = t->index;
    return true;
}

typedef struct mesh_cast {
    const gft_volume *volume;
    const gft_volume *mesh;
    gft_vec3 motion;
    gft_vec3 one_way;
    float limit;
    hit first;
} mesh_cast;

static float cast_at_triangle(uint64_t tag, GFT_UNUSED float limit, void *context) {
    mesh_cast *cast = context;
    const triangle t = mesh_triangle_at(cast->mesh, (uint32_t)tag);
    hit found;
    if (gft_vec3_length_squared(t.normal) > 0 &&
        triangle_cast(cast->volume, cast->motion, cast->limit, &t, &found) &&
        hit_is_earlier(&found, &cast->first) && one_way_faces(cast->one_way, found.normal) &&
        triangle_is_exposed(&t, found.normal)) {
        cast->first = found;
    }
    return just_beyond(cast->first.time);
}

static bool cast_at_mesh(const gft_volume *a, gft_vec3 motion, float limit, const gft_volume *mesh,
                         gft_vec3 one_way, hit *found) {
    const gft_affine inverse = volume_inverse(mesh);
    const gft_box box = gft_affine_box(&inverse, volume_bounds(a));
    mesh_cast cast = {a, mesh, motion, one_way, limit, {.time = INFINITY}};
    gft_spatial->trace(
        mesh->geometry->space,
        &(gft_ray){gft_box_center(box), gft_affine_direction(&inverse, motion), limit},
        gft_vec3_scale(gft_box_size(box), 0.501f), GFT_ALL_LAYERS, cast_at_triangle, &cast);
    *found = cast.first;
    return cast.first.time < INFINITY;
}

bool volumes_cast(const gft_volume *a, gft_vec3 motion, float limit, const gft_volume *b,
                  gft_vec3 one_way, hit *found) {
    if (b->shape == GFT_SHAPE_MESH) {
        return cast_at_mesh(a, motion, limit, b, one_way, found);
    }
    convex own, other;
    convex_of_volume(&own, a, a->center);
    convex_of_volume(&other, b, a->center);
    if (!convex_cast(&own, &other, volumes_share_plane(a, b) && motion.z == 0, motion, limit,
                     found)) {
        return false;
    }
    found->point = gft_vec3_add(found->point, a->center);
    return one_way_faces(one_way, found->normal);
}
