// Culls and sorts the instances for one view. The workers first give each instance a bucket, by
// depth or as culled, and then sort each batch by bucket.
#include "view_list.h"

#include <graft/jobs.h>
#include <graft/sort.h>

enum { DEPTHS = 64, MIRRORED = DEPTHS, CULLED = 2 * DEPTHS };
enum { BITS_OF_ONE = 0x3f800000 };
enum { PLANES = 6, INSTANCES_PER_JOB = 2048, SORT_JOBS = 16, MIN_SORTED = 16, STRIP = 64 };

typedef struct build_job {
    view_list *list;
    const gft_vec4 *planes;
    uint32_t plane_count;
    gft_vec4 depth_plane; // the plane that depth is measured from
    bool for_shadows;
    uint8_t *buckets; // by instance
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

// Bounds as a structure of arrays, so that the compiler vectorises the tests.
typedef struct strip {
    float x[STRIP], y[STRIP], z[STRIP];
    float half_x[STRIP], half_y[STRIP], half_z[STRIP];
} strip;

static void cull_strip(const build_job *work, const renderer_bounds *bounds, size_t count,
                       uint8_t *out) {
    strip s;
    int32_t buckets[STRIP];
    const gft_vec4 depth_plane = work->depth_plane;
    for (size_t i = 0; i < count; i++) {
        s.x[i] = bounds[i].center.x;
        s.y[i] = bounds[i].center.y;
        s.z[i] = bounds[i].center.z;
        s.half_x[i] = bounds[i].half_size.x;
        s.half_y[i] = bounds[i].half_size.y;
        s.half_z[i] = bounds[i].half_size.z;
        buckets[i] = MIRRORED * (bounds[i].determinant < 0);
    }
    if (!work->for_shadows) {
        for (size_t i = 0; i < count; i++) {
            buckets[i] += bucket_of(depth_of(depth_plane, (gft_vec3){s.x[i], s.y[i], s.z[i]}));
        }
    }
    for (uint32_t p = 0; p < work->plane_count; p++) {
        const gft_vec4 plane = work->planes[p];
        const gft_vec3 abs_normal = {gft_abs(plane.x), gft_abs(plane.y), gft_abs(plane.z)};
        for (size_t i = 0; i < count; i++) {
            const float reach = abs_normal.x * s.half_x[i] + abs_normal.y * s.half_y[i] +
                                abs_normal.z * s.half_z[i];
            const float height = depth_of(plane, (gft_vec3){s.x[i], s.y[i], s.z[i]});
            buckets[i] |= height + reach >= 0 ? 0 : CULLED;
        }
    }
    for (size_t i = 0; i < count; i++) {
        out[i] = (uint8_t)(buckets[i] < CULLED ? buckets[i] : CULLED);
    }
}

static void cull_instances(gft_range range, void *context) {
    const build_job *work = context;
    for (uint32_t first = range.begin; first < range.end; first += STRIP) {
        cull_strip(work, renderer->proxies.bounds.items + first,
                   range.end - first < STRIP ? range.end - first : STRIP, work->buckets + first);
    }
}

// Fills `out` with the visible instances, the mirrored ones last, and counts both kinds in `runs`.
static void split_by_winding(const uint8_t *buckets, const uint32_t *order, uint32_t count,
                             uint32_t *out, draw_run *runs) {
    uint32_t written = 0, bucket_bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t number = order[i], bucket = buckets[number];
        out[written] = number;
        written += bucket < MIRRORED;
        bucket_bits |= bucket;
    }
    runs[0].count = written;
    for (uint32_t i = 0; bucket_bits & MIRRORED && i < count; i++) {
        if (buckets[order[i]] & MIRRORED) {
            out[written++] = order[i];
        }
    }
    runs[1].count = written - runs[0].count;
}

// As split_by_winding, but also sorts each kind from near to far, by counting sort.
static void sort_by_depth(const uint8_t *buckets, const uint32_t *order, uint32_t count,
                          uint32_t *out, draw_run *runs) {
    uint32_t starts[CULLED + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        starts[buckets[order[i]]]++;
    }
    for (uint32_t bucket = 0, total = 0; bucket <= CULLED; bucket++) {
        const uint32_t size = starts[bucket];
        starts[bucket] = total;
        total += size;
    }
    runs[0].count = starts[MIRRORED];
    runs[1].count = starts[CULLED] - starts[MIRRORED];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t number = order[i];
        out[starts[buckets[number]]++] = number;
    }
}

// The mirrored runs follow all the plain ones.
static void sort_batches(gft_range range, void *context) {
    const build_job *work = context;
    const renderer_proxies *proxies = &renderer->proxies;
    const uint32_t *order =
        work->for_shadows ? proxies->shadow_order.items : proxies->batch_order.items;
    for (uint32_t i = range.begin; i < range.end; i++) {
        const renderer_batch *batch = &renderer->templates.batches.items[order[i]];
        const uint32_t drawn_as = work->for_shadows ? batch->shadow_batch : order[i];
        draw_run runs[] = {{.batch = drawn_as, .first = batch->first},
                           {.batch = drawn_as, .mirrored = true}};
        if (!work->for_shadows || batch->casts_shadow) {
            (work->for_shadows || batch->count <= MIN_SORTED ? split_by_winding : sort_by_depth)(
                work->buckets, proxies->order.items + batch->first, batch->count,
                work->list->instances + batch->first, runs);
        }
        runs[1].first = batch->first + runs[0].count;
        work->list->runs.items[i] = runs[0];
        work->list->runs.items[work->list->opaque_runs / 2 + i] = runs[1];
    }
}

// Appends the visible blended instances, from far to near, after the slots of all the batches.
static bool add_blended(const build_job *work, uint32_t opaque_batches, uint32_t total) {
    const renderer_proxies *proxies = &renderer->proxies;
    gft_sort_item *items = frame_items(gft_sort_item, 2 * (size_t)total);
    uint32_t count = 0;
    for (uint32_t i = opaque_batches; items && i < proxies->batch_order.count; i++) {
        const renderer_batch *batch =
            &renderer->templates.batches.items[proxies->batch_order.items[i]];
        for (uint32_t place = batch->first; place < batch->first + batch->count; place++) {
            const uint32_t number = proxies->order.items[place];
            const float depth = depth_of(work->depth_plane, proxies->bounds.items[number].center);
            items[count] = (gft_sort_item){gft_sort_key_of(-depth), number};
            count += work->buckets[number] != CULLED;
        }
    }
    view_list *list = work->list;
    if (!items || !gft_array_reserve(&list->runs, (size_t)list->runs.count + count)) {
        return false;
    }
    items = gft_sort(items, items + total, count);
    for (uint32_t i = 0; i < count; i++) {
        const renderer_bounds *bounds = &proxies->bounds.items[items[i].value];
        const draw_run run = {bounds->batch, list->length, 1, bounds->determinant < 0};
        draw_run *last = i ? &gft_array_last(&list->runs) : NULL;
        if (last && last->batch == run.batch && last->mirrored == run.mirrored) {
            last->count++;
        } else {
            list->runs.items[list->runs.count++] = run;
        }
        list->instances[list->length++] = items[i].value;
    }
    return true;
}

// Waking the workers costs more than a small loop does.
static bool run_range(uint32_t count, uint32_t block_size, gft_range_fn run, build_job *work) {
    if (renderer->proxies.order.count > INSTANCES_PER_JOB) {
        return gft_jobs->parallel_for(count, block_size, run, work);
    }
    run((gft_range){.end = count}, work);
    return true;
}

bool view_list_build(view_list *list, const gft_view *from, bool for_shadows) {
    const renderer_proxies *proxies = &renderer->proxies;
    uint32_t opaque_batches = proxies->batch_order.count, blended = 0;
    for (; opaque_batches > 0; opaque_batches--) {
        const renderer_batch *batch =
            &renderer->templates.batches.items[proxies->batch_order.items[opaque_batches - 1]];
        if (!batch->blended) {
            break;
        }
        blended += batch->count;
    }
    *list = (view_list){.instances = frame_items(uint32_t, (size_t)proxies->order.count + blended),
                        .length = proxies->order.count,
                        .runs.allocator = gft_memory->frame(),
                        .opaque_runs = 2 * opaque_batches};
    // The near plane is the last, and what is before it still casts a shadow.
    build_job work = {list,
                      from->planes,
                      PLANES - (uint32_t)for_shadows,
                      from->planes[PLANES - 1],
                      for_shadows,
                      frame_items(uint8_t, proxies->bounds.count)};
    const bool built =
        list->instances && work.buckets && gft_array_resize(&list->runs, list->opaque_runs) &&
        run_range(proxies->bounds.count, INSTANCES_PER_JOB, cull_instances, &work) &&
        run_range(opaque_batches, opaque_batches / SORT_JOBS + 1, sort_batches, &work) &&
        (for_shadows || !blended || add_blended(&work, opaque_batches, blended));
    if (!built) {
        *list = (view_list){0};
    }
    for (uint32_t i = 0; i < list->runs.count; i++) {
        list->visible += list->runs.items[i].count;
    }
    return built;
}
