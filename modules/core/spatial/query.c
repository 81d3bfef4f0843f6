// Two walks, one for everything and one for the closest. Each is compiled with each of its tests
// inlined, in a portable form and for AVX2.
#include "query.h"

#include "lanes.h"

#include <graft/bits.h>

#include <float.h>

typedef struct shape {
    gft_box box;
    slabs ray;
    const gft_vec4 *planes;
    uint32_t plane_count;
    uint32_t mask;
    float limit;
} shape;

typedef uint32_t (*test_fn)(const spatial_node *node, const shape *s, float limit,
                            float *distances);
// Takes an item's index. Returning false ends the walk.
typedef bool (*item_fn)(uint32_t item, void *context);

// A link, with the bits of its distance above it. No distance is negative, so these sort by it.
typedef uint64_t pending;

typedef struct refiner {
    gft_refine_fn refine;
    void *context;
} refiner;

// A large tree is mostly out of cache. A node's siblings can be fetched while it is visited, and an
// item's tag while the rest of the walk goes on.
GFT_INLINE void prefetch(const spatial_tree *tree, uint32_t link) {
#ifdef __GNUC__
    if (!link_is_node(link)) {
        __builtin_prefetch(&tree->items.items[link & ~ITEM_BIT]);
        return;
    }
    for (size_t offset = 0; offset < sizeof(spatial_node); offset += 64) {
        __builtin_prefetch((const char *)&tree->nodes.items[link] + offset);
    }
#endif
}

GFT_INLINE bool walk_all(const spatial_tree *tree, const shape *s, test_fn test, item_fn visit,
                         void *context) {
    uint32_t stack[STACK_SIZE];
    stack[0] = 0;
    for (uint32_t count = tree && tree->nodes.count ? 1 : 0; count;) {
        const spatial_node *node = &tree->nodes.items[stack[--count]];
        float distances[LANES];
        for (uint32_t met = test(node, s, s->limit, distances); met; met &= met - 1) {
            const uint32_t link = node->links[gft_lowest_bit(met)];
            if (link_is_node(link)) {
                stack[count++] = link;
            } else if (!visit(link & ~ITEM_BIT, context)) {
                return false;
            }
        }
    }
    return true;
}

GFT_INLINE pending take_lane(const spatial_tree *tree, const spatial_node *node,
                             const float *distances, uint32_t *met) {
    const uint32_t lane = gft_lowest_bit(*met);
    uint32_t bits;
    memcpy(&bits, &distances[lane], sizeof bits);
    *met &= *met - 1;
    prefetch(tree, node->links[lane]);
    return (pending)bits << 32 | node->links[lane];
}

GFT_INLINE float distance_of(pending p) {
    const uint32_t bits = (uint32_t)(p >> 32);
    float distance;
    memcpy(&distance, &bits, sizeof distance);
    return distance;
}

// Leaves the further in `a`, with no branch.
GFT_INLINE void order(pending *a, pending *b) {
    const pending first = *a, second = *b;
    *a = first > second ? first : second;
    *b = first ^ second ^ *a;
}

// Returns the nearest of the lanes that were met. The others go on the stack with the nearest on
// top, so that an early hit rules out most of the rest.
GFT_INLINE pending sort_lanes(const spatial_tree *tree, const spatial_node *node,
                              const float *distances, uint32_t met, pending **top) {
    pending nearest = take_lane(tree, node, distances, &met);
    for (pending *const base = *top; met; ++*top) {
        pending next = take_lane(tree, node, distances, &met);
        order(&next, &nearest);
        for (pending *further = base; further < *top; further++) {
            order(further, &next);
        }
        **top = next;
    }
    return nearest;
}

GFT_INLINE gft_space_hit walk_closest(const spatial_tree *tree, const shape *s, test_fn test,
                                      refiner r) {
    pending stack[STACK_SIZE];
    stack[0] = 0;
    float limit = s->limit;
    uint32_t best = NOWHERE;
    for (pending *top = stack + (tree && tree->nodes.count); top > stack;) {
        pending next = *--top;
        bool reached = distance_of(next) <= limit;
        while (reached && link_is_node((uint32_t)next)) {
            const spatial_node *node = &tree->nodes.items[(uint32_t)next];
            float distances[LANES];
            const uint32_t met = test(node, s, limit, distances);
            reached = met != 0;
            next = reached ? sort_lanes(tree, node, distances, met, &top) : next;
        }
        if (reached) {
            const uint32_t item = (uint32_t)next & ~ITEM_BIT;
            const float distance = r.refine
                                       ? r.refine(tree->items.items[item].tag, limit, r.context)
                                       : distance_of(next);
            best = distance <= limit ? item : best;
            limit = gft_min(distance, limit);
        }
    }
    return best == NOWHERE ? (gft_space_hit){0}
                           : (gft_space_hit){true, limit, tree->items.items[best].tag};
}

#define DEFINE_WALKS(attribute, suffix) \
    attribute static inline uint32_t on_ray##suffix(const spatial_node *node, const shape *s, \
                                                    float limit, float *distances) { \
        return lanes_on_ray##suffix(node, &s->ray, s->mask, limit, distances); \
    } \
    attribute static inline uint32_t near_box##suffix(const spatial_node *node, const shape *s, \
                                                      float limit, float *distances) { \
        return lanes_near_box##suffix(node, &s->box, s->mask, limit, distances); \
    } \
    attribute static inline uint32_t in_volume##suffix(const spatial_node *node, const shape *s, \
                                                       float limit, float *distances) { \
        uint32_t met = near_box##suffix(node, s, limit, distances); \
        for (uint32_t i = 0; met && i < s->plane_count; i++) { \
            met &= lanes_before_plane##suffix(node, s->planes[i], s->mask); \
        } \
        return met; \
    } \
    attribute static bool all_in_volume##suffix(const spatial_tree *tree, const shape *s, \
                                                item_fn visit, void *context) { \
        return walk_all(tree, s, in_volume##suffix, visit, context); \
    } \
    attribute static gft_space_hit first_on_ray##suffix(const spatial_tree *tree, const shape *s, \
                                                        refiner r) { \
        return walk_closest(tree, s, on_ray##suffix, r); \
    } \
    attribute static gft_space_hit nearest##suffix(const spatial_tree *tree, const shape *s) { \
        return walk_closest(tree, s, near_box##suffix, (refiner){0}); \
    }
DEFINE_WALKS(, )
DEFINE_WALKS(AVX2, _avx2)

static bool find_all(query q, shape s, item_fn visit, void *context) {
    s.mask = q.mask;
    return (q.avx2 ? all_in_volume_avx2 : all_in_volume)(q.tree, &s, visit, context);
}

typedef struct finder {
    const spatial_tree *tree;
    gft_found_fn found;
    void *context;
} finder;

static bool report(uint32_t item, void *context) {
    const finder *f = context;
    return f->found(f->tree->items.items[item].tag, f->context);
}

void query_near(query q, gft_box box, float reach, gft_found_fn found, void *context) {
    if (reach >= 0 && gft_boxes_meet(box, box)) {
        find_all(q, (shape){.box = box, .limit = reach * reach}, report,
                 &(finder){q.tree, found, context});
    }
}

void query_planes(query q, const gft_vec4 *planes, uint32_t count, gft_found_fn found,
                  void *context) {
    const gft_box everywhere = {gft_box_empty().max, gft_box_empty().min};
    find_all(q, (shape){.box = everywhere, .planes = planes, .plane_count = count}, report,
             &(finder){q.tree, found, context});
}

typedef struct pairing {
    query first;
    uint32_t second_mask;
    uint32_t item;
    gft_pair_fn found;
    void *context;
} pairing;

// Two items that are each in both masks would be found from either side.
static bool report_pair(uint32_t other, void *context) {
    const pairing *p = context;
    const spatial_item *a = &p->first.tree->items.items[p->item];
    const spatial_item *b = &p->first.tree->items.items[other];
    const bool mirrored = (entry_at(p->first.tree, b->place).layers & p->first.mask) &&
                          (entry_at(p->first.tree, a->place).layers & p->second_mask);
    return (mirrored && other <= p->item) || p->found(a->tag, b->tag, p->context);
}

static bool find_partners(uint32_t item, void *context) {
    pairing *p = context;
    p->item = item;
    const query second = {p->first.tree, p->second_mask, p->first.avx2};
    const gft_box box = entry_box(entry_at(second.tree, second.tree->items.items[item].place));
    return find_all(second, (shape){.box = box}, report_pair, p);
}

// The items are taken in the tree's order, so that each search finds the last one's nodes in cache.
void query_pairs(query q, uint32_t other_mask, gft_pair_fn found, void *context) {
    const gft_box everywhere = {gft_box_empty().max, gft_box_empty().min};
    find_all(q, (shape){.box = everywhere}, find_partners,
             &(pairing){q, other_mask, 0, found, context});
}

gft_space_hit query_ray(query q, const gft_ray *ray, gft_vec3 half_size, gft_refine_fn refine,
                        void *context) {
    if (!gft_vec3_is_finite(ray->origin) || !gft_vec3_is_finite(ray->direction) ||
        !gft_vec3_is_finite(half_size) || !(ray->reach >= 0)) {
        return (gft_space_hit){0};
    }
    const float origin[] = {ray->origin.x, ray->origin.y, ray->origin.z};
    const float direction[] = {ray->direction.x, ray->direction.y, ray->direction.z};
    const float half[] = {gft_abs(half_size.x), gft_abs(half_size.y), gft_abs(half_size.z)};
    shape s = {.mask = q.mask, .limit = gft_min(ray->reach, FLT_MAX)};
    for (int axis = 0; axis < 3; axis++) {
        s.ray.inverse[axis] = direction[axis] == 0 ? INFINITY : 1 / direction[axis];
        const bool backwards = direction[axis] < 0;
        s.ray.near[axis] = backwards ? axis + 3 : axis;
        s.ray.far[axis] = backwards ? axis : axis + 3;
        s.ray.near_origin[axis] = origin[axis] + (backwards ? -half[axis] : half[axis]);
        s.ray.far_origin[axis] = origin[axis] - (backwards ? -half[axis] : half[axis]);
    }
    return (q.avx2 ? first_on_ray_avx2 : first_on_ray)(q.tree, &s, (refiner){refine, context});
}

gft_space_hit query_nearest(query q, gft_vec3 point, float reach) {
    if (!gft_vec3_is_finite(point) || !(reach >= 0)) {
        return (gft_space_hit){0};
    }
    const shape s = {.box = {point, point}, .mask = q.mask, .limit = reach * reach};
    gft_space_hit hit = (q.avx2 ? nearest_avx2 : nearest)(q.tree, &s);
    hit.distance = gft_sqrt(hit.distance);
    return hit;
}
