// The distance between two convex cores, by the method of Gilbert, Johnson and Keerthi. It works in
// doubles, since a small shape's distance from a large one is a difference of large numbers.
#include "convex.h"

enum { MAX_ROUNDS = 32 };

typedef struct exact {
    double x, y, z;
} exact;

// A point of `a` less a point of `b`.
typedef struct vertex {
    exact at;
    uint32_t of_a;
    uint32_t of_b;
    double weight;
} vertex;

typedef struct simplex {
    vertex vertices[4];
    uint32_t count;
    exact nearest; // to the origin
} simplex;

static exact minus(exact a, exact b) {
    return (exact){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(exact a, exact b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static exact cross(exact a, exact b) {
    return (exact){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static exact exact_of(gft_vec3 v) {
    return (exact){v.x, v.y, v.z};
}

// Finds the weights of the point of the vertices' span that is nearest to the origin. False if that
// is not within them.
static bool project(simplex *s) {
    vertex *v = s->vertices;
    const exact a = v[0].at, b = v[1].at;
    double weights[4] = {1};
    if (s->count == 2) {
        weights[0] = dot(b, minus(b, a));
        weights[1] = dot(a, minus(a, b));
    } else if (s->count == 3) {
        const exact c = v[2].at, normal = cross(minus(b, a), minus(c, a));
        weights[0] = dot(cross(b, c), normal);
        weights[1] = dot(cross(c, a), normal);
        weights[2] = dot(cross(a, b), normal);
    } else if (s->count == 4) {
        const exact c = v[2].at, d = v[3].at, ab = cross(a, b), cd = cross(c, d);
        weights[0] = dot(b, cd);
        weights[1] = -dot(a, cd);
        weights[2] = dot(d, ab);
        weights[3] = -dot(c, ab);
    }
    const double total = weights[0] + weights[1] + weights[2] + weights[3];
    const double share = total != 0 ? 1 / total : 0;
    s->nearest = (exact){0};
    for (uint32_t i = 0; i < s->count; i++) {
        const double weight = v[i].weight = weights[i] * share;
        if (!(weight > 0)) {
            return false;
        }
        s->nearest = (exact){s->nearest.x + weight * v[i].at.x, s->nearest.y + weight * v[i].at.y,
                             s->nearest.z + weight * v[i].at.z};
    }
    return true;
}

// The nearest part of the simplex with one more vertex has that vertex in it. False if it is no
// nearer than before.
static bool extend(simplex *s, vertex added) {
    const simplex before = *s;
    double least = dot(s->nearest, s->nearest);
    bool is_nearer = false;
    for (uint32_t subset = 1u << before.count; subset-- > 0;) {
        simplex part = {.vertices[0] = added, .count = 1};
        for (uint32_t i = 0; i < before.count; i++) {
            if (subset >> i & 1) {
                part.vertices[part.count++] = before.vertices[i];
            }
        }
        if (project(&part) && dot(part.nearest, part.nearest) < least) {
            *s = part;
            least = dot(part.nearest, part.nearest);
            is_nearer = true;
            if (part.count > before.count) {
                break; // no part of it is nearer than the whole
            }
        }
    }
    return is_nearer;
}

static vertex vertex_towards(const convex *a, const convex *b, gft_vec3 direction) {
    const uint32_t of_a = convex_support(a, direction),
                   of_b = convex_support(b, gft_vec3_negate(direction));
    return (vertex){minus(exact_of(a->points[of_a]), exact_of(b->points[of_b])), of_a, of_b, 1};
}

bool gjk_separation(const convex *a, const convex *b, separation *apart) {
    simplex s = {.vertices[0] = vertex_towards(a, b, gft_vec3_sub(b->center, a->center)),
                 .count = 1};
    s.nearest = s.vertices[0].at;
    const double touching = 1e-14 * dot(s.nearest, s.nearest) + 1e-24;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        const double squared = dot(s.nearest, s.nearest);
        if (s.count == 4 || !(squared > touching)) {
            return false;
        }
        const vertex next = vertex_towards(
            a, b, (gft_vec3){(float)-s.nearest.x, (float)-s.nearest.y, (float)-s.nearest.z});
        if (squared - dot(s.nearest, next.at) <= 1e-7 * squared || !extend(&s, next)) {
            break;
        }
    }
    const double distance = sqrt(dot(s.nearest, s.nearest));
    *apart =
        (separation){.normal = {(float)(s.nearest.x / distance), (float)(s.nearest.y / distance),
                                (float)(s.nearest.z / distance)},
                     .gap = (float)distance};
    for (uint32_t i = 0; i < s.count; i++) {
        apart->point = gft_vec3_add_scaled(apart->point, a->points[s.vertices[i].of_a],
                                           (float)s.vertices[i].weight);
    }
    apart->point = gft_vec3_add_scaled(apart->point, apart->normal, -apart->gap);
    return s.count < 4 && distance > 0;
}
