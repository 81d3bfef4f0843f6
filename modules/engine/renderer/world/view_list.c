// Culls and sorts the instances for one view. The workers give each candidate a key: the slot of
// its batch, and a bucket by depth. Two counting sorts then put those in sight in the order of the
// keys.
#include "view_list.h"

#include "resting.h"

#include <graft/jobs.h>
#include <graft/platform.h>
#include <graft/sort.h>

#define CULLED UINT32_MAX

enum { DEPTH_BITS = 6, DEPTHS = 1 << DEPTH_BITS };
enum { BITS_OF_ONE = 0x3f800000 };
enum { PLANES = 6, INSTANCES_PER_JOB = 2048, MIN_SORTED = 16, STRIP = 64 };

// The slots are in the order of drawing: one for each opaque batch, another for the mirrored
// instances of each, and one for each blended batch.
typedef struct build_job {
    const gft_vec4 *planes;
    uint32_t plane_count;
    gft_vec4 depth_plane; // the plane that depth is measured from
    bool for_shadows;
    const uint32_t *batch_keys; // each with all the bits of the bucket, if those are to count
    uint32_t *candidates;
    uint32_t *keys; // by candidate
    uint32_t count;
} build_job;

static float depth_of(gft_vec4 depth_plane, gft_vec3 at) {
    return depth_plane.x * at.x + depth_plane.y * at.y + depth_plane.z * at.z + depth_plane.w;
}

// Six or so buckets to each doubling of the depth, from 1 metre to 1,000.
static int32_t bucket_of(float depth) {
    const float from_one = depth + 1;
    int32_t bits;
    memcpy(&bits, &from_one, sizeof bits);
    const int32_t bucket = ((bits >> 16) - (BITS_OF_ONE >> 16)) * 13 >> 8;
    return bucket < 0 ? 0 : bucket < DEPTHS ? bucket : DEPTHS - 1;
}

// What each batch gives the keys of its instances. NULL if memory ran out.
static const uint32_t *make_batch_keys(bool for_shadows) {
    const uint32_t count = renderer->templates.batches.count;
    uint32_t *keys = frame_items(uint32_t, count);
    for (uint32_t i = 0; keys && i < count; i++) {
        const renderer_batch *batch = &renderer->templates.batches.items[i];
        if (for_shadows) {
            keys[i] = batch->casts_shadow ? batch->shadow_place << DEPTH_BITS : CULLED;
        } else if (batch->blended) {
            keys[i] = (renderer->proxies.opaque_batches + batch->place) << DEPTH_BITS;
        } else {
            keys[i] = batch->place << DEPTH_BITS | (batch->count > MIN_SORTED ? DEPTHS - 1 : 0);
        }
    }
    return keys;
}

// Bounds as a structure of arrays, so that the compiler vectorises the tests.
typedef struct strip {
    float x[STRIP], y[STRIP], z[STRIP];
    float half_x[STRIP], half_y[STRIP], half_z[STRIP];
    float determinant[STRIP];
    uint32_t keys[STRIP];
} strip;

GFT_INLINE void load_strip(strip *s, const build_job *work, uint32_t first, size_t count) {
    const renderer_bounds *all = renderer->proxies.bounds.items;
    for (size_t i = 0; i < count; i++) {
        const renderer_bounds *bounds = &all[work->candidates[first + i]];
        s->x[i] = bounds->center.x;
        s->y[i] = bounds->center.y;
        s->z[i] = bounds->center.z;
        s->half_x[i] = bounds->half_size.x;
        s->half_y[i] = bounds->half_size.y;
        s->half_z[i] = bounds->half_size.z;
        s->determinant[i] = bounds->determinant;
        s->keys[i] = work->batch_keys[bounds->batch];
    }
}

GFT_INLINE void cull_strip(const build_job *work, uint32_t first, size_t count) {
    strip s;
    load_strip(&s, work, first, count);
    const gft_vec4 depth_plane = work->depth_plane;
    const uint32_t first_mirrored = renderer->proxies.opaque_batches << DEPTH_BITS;
    for (size_t i = 0; i < count; i++) {
        const float depth = depth_of(depth_plane, (gft_vec3){s.x[i], s.y[i], s.z[i]});
        const uint32_t key = s.keys[i];
        const bool mirrored = (s.determinant[i] < 0) & (key < first_mirrored);
        const uint32_t own = key & ((uint32_t)bucket_of(depth) | ~(uint32_t)(DEPTHS - 1));
        s.keys[i] = (own + (mirrored ? first_mirrored : 0)) | (key == CULLED ? CULLED : 0);
    }
    for (uint32_t p = 0; p < work->plane_count; p++) {
        const gft_vec4 plane = work->planes[p];
        const gft_vec3 abs_normal = {gft_abs(plane.x), gft_abs(plane.y), gft_abs(plane.z)};
        for (size_t i = 0; i < count; i++) {
            const float reach = abs_normal.x * s.half_x[i] + abs_normal.y * s.half_y[i] +
                                abs_normal.z * s.half_z[i];
            const float height = depth_of(plane, (gft_vec3){s.x[i], s.y[i], s.z[i]});
            s.keys[i] |= height + reach >= 0 ? 0 : CULLED;
        }
    }
    memcpy(work->keys + first, s.keys, count * sizeof *s.keys);
}

GFT_INLINE void cull_strips(gft_range range, const build_job *work) {
    for (uint32_t first = range.begin; first < range.end; first += STRIP) {
        cull_strip(work, first, range.end - first < STRIP ? range.end - first : STRIP);
    }
}

static void cull_range(gft_range range, void *context) {
    cull_strips(range, context);
}

AVX2 static void cull_range_avx2(gft_range range, void *context) {
    cull_strips(range, context);
}

// Gives each candidate its key, and drops those out of sight. Sets `differing` to the bits in which
// the keys that are left differ.
static bool cull(build_job *work, uint32_t *differing) {
    const gft_range_fn run = gft_platform->has_avx2() ? cull_range_avx2 : cull_range;
    // Waking the workers costs more than a small loop does.
    if (work->count <= INSTANCES_PER_JOB) {
        run((gft_range){.end = work->count}, work);
    } else if (!gft_jobs->parallel_for(work->count, INSTANCES_PER_JOB, run, work)) {
        return false;
    }
    uint32_t *keys = work->keys, *candidates = work->candidates;
    uint32_t kept = 0, in_any = 0, in_all = UINT32_MAX;
    for (uint32_t i = 0, count = work->count; i < count; i++) {
        const uint32_t key = keys[i];
        keys[kept] = key;
        candidates[kept] = candidates[i];
        kept += key != CULLED;
        in_any |= key != CULLED ? key : 0;
        in_all &= key;
    }
    work->count = kept;
    *differing = in_any & ~in_all;
    return true;
}

// A stable counting sort by the digit `key >> shift & mask`, which is below `digits`. False if
// memory ran out.
static bool sort_by(build_job *work, uint32_t shift, uint32_t mask, uint32_t digits) {
    const uint32_t *keys = work->keys, *candidates = work->candidates, count = work->count;
    uint32_t *starts = gft_new(gft_memory->frame(), uint32_t, (size_t)digits + 1);
    uint32_t *sorted_keys = work->keys = frame_items(uint32_t, count);
    uint32_t *sorted = work->candidates = frame_items(uint32_t, count);
    if (!starts || !sorted_keys || !sorted) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        starts[(keys[i] >> shift & mask) + 1]++;
    }
    for (uint32_t digit = 1; digit < digits; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = starts[keys[i] >> shift & mask]++;
        sorted_keys[place] = keys[i];
        sorted[place] = candidates[i];
    }
    return true;
}

// Adds the instances that come next in the list. It joins them to the last run if that is alike.
static bool add_run(view_list *list, uint32_t batch, uint32_t count, bool mirrored) {
    const draw_run run = {batch, list->count, count, mirrored, 0};
    list->count += count;
    if (list->runs.count && gft_array_last(&list->runs).batch == batch &&
        gft_array_last(&list->runs).mirrored == mirrored) {
        gft_array_last(&list->runs).count += count;
        return true;
    }
    return gft_array_push(&list->runs, run);
}

// The first of the sorted keys, from `low` on, whose slot comes after this one.
static uint32_t end_of_slot(const build_job *work, uint32_t slot, uint32_t low) {
    for (uint32_t high = work->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (work->keys[middle] >> DEPTH_BITS <= slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool add_opaque(view_list *list, const build_job *work) {
    const renderer_proxies *proxies = &renderer->proxies;
    while (list->count < work->count) {
        const uint32_t slot = work->keys[list->count] >> DEPTH_BITS;
        if (slot >= 2 * proxies->opaque_batches) {
            break;
        }
        const uint32_t own = proxies->bounds.items[list->instances[list->count]].batch;
        const uint32_t batch =
            work->for_shadows ? renderer->templates.batches.items[own].shadow_batch : own;
        if (!add_run(list, batch, end_of_slot(work, slot, list->count) - list->count,
                     slot >= proxies->opaque_batches)) {
            return false;
        }
    }
    list->opaque_runs = list->runs.count;
    return true;
}

// The instances that are left are blended. This sorts them from far to near.
static bool add_blended(view_list *list, const build_job *work) {
    const renderer_bounds *bounds = renderer->proxies.bounds.items;
    const uint32_t count = work->count - list->count;
    uint32_t *instances = list->instances + list->count;
    gft_sort_item *items = frame_items(gft_sort_item, 2 * (size_t)count);
    if (!items) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const float depth = depth_of(work->depth_plane, bounds[instances[i]].center);
        items[i] = (gft_sort_item){gft_sort_key_of(-depth), instances[i]};
    }
    items = gft_sort(items, items + count, count);
    for (uint32_t i = 0; i < count; i++) {
        instances[i] = items[i].value;
        if (!add_run(list, bounds[instances[i]].batch, 1, bounds[instances[i]].determinant < 0)) {
            return false;
        }
    }
    return true;
}

bool view_list_build(view_list *list, const gft_view *from, bool for_shadows) {
    // The near plane is the last, and what is before it still casts a shadow.
    build_job work = {.planes = from->planes,
                      .plane_count = PLANES - (uint32_t)for_shadows,
                      .depth_plane = from->planes[PLANES - 1],
                      .for_shadows = for_shadows,
                      .batch_keys = make_batch_keys(for_shadows)};
    work.count = resting_candidates(work.planes, work.plane_count, &work.candidates);
    work.keys = frame_items(uint32_t, work.count);
    const uint32_t slots = renderer->proxies.opaque_batches + renderer->proxies.batch_order.count;
    uint32_t differing = 0;
    const bool sorted = work.batch_keys && work.candidates && work.keys &&
                        cull(&work, &differing) &&
                        (differing % DEPTHS == 0 || sort_by(&work, 0, DEPTHS - 1, DEPTHS)) &&
                        (differing < DEPTHS || sort_by(&work, DEPTH_BITS, UINT32_MAX, slots));
    *list = (view_list){.instances = work.candidates, .runs.allocator = gft_memory->frame()};
    if (!sorted || !add_opaque(list, &work) || !add_blended(list, &work)) {
        *list = (view_list){0};
        return false;
    }
    return true;
}
