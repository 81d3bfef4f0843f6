// Cuts sequences of values into chunks. The workers compare and copy, and between the two the main
// thread takes memory for the chunks that differ.
#include "capture/chunk_lists.h"

#include "capture/chunks.h"
#include "capture/restore.h"
#include "capture/take.h"
#include "types/values.h"

#include <graft/jobs.h>

// Fewer chunks than this are not worth waking the workers for.
enum { CHUNKS_PER_JOB = 4, FEWEST_SHARED_OUT = 16 };

typedef struct cutting {
    gft_chunk_source source;
    uint32_t per_chunk; // values
    uint32_t total;     // chunks
    gft_chunk *kept;    // for each, the earlier one if that may serve, and else null
    gft_chunk *made;    // for each, the one that the capture gets
} cutting;

static uint32_t count_in(const cutting *work, uint32_t number) {
    const uint32_t left = work->source.count - number * work->per_chunk;
    return left < work->per_chunk ? left : work->per_chunk;
}

static const char *values_in(const cutting *work, uint32_t number) {
    return (const char *)work->source.values +
           (size_t)number * work->per_chunk * work->source.type->size;
}

// Drops the earlier chunks that are sure not to serve, and returns how many are yet to be compared.
// `made` gets those that are sure to.
static uint32_t sort_out(const cutting *work) {
    const gft_chunk_source *source = &work->source;
    uint32_t doubtful = 0;
    for (uint32_t i = 0; i < work->total; i++) {
        const chunk *earlier = chunk_of(work->kept[i]);
        const uint32_t count = count_in(work, i);
        work->made[i] = (gft_chunk){0};
        if (!earlier || earlier->type != source->type || earlier->count != count ||
            !source->values) {
            work->kept[i] = (gft_chunk){0};
        } else if (source->is_unchanged &&
                   source->is_unchanged(i * work->per_chunk, count, source->context)) {
            work->made[i] = work->kept[i];
        } else {
            doubtful++;
        }
    }
    return doubtful;
}

static void compare_range(gft_range range, void *context) {
    const cutting *work = context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        const chunk *earlier = gft_is_null(work->made[i]) ? chunk_of(work->kept[i]) : NULL;
        if (earlier && memcmp(earlier->values, values_in(work, i),
                              (size_t)earlier->count * earlier->type->size) != 0) {
            work->kept[i] = (gft_chunk){0};
        }
    }
}

static void copy_range(gft_range range, void *context) {
    const cutting *work = context;
    const gft_chunk_source *source = &work->source;
    for (uint32_t i = range.begin; i < range.end; i++) {
        chunk *fresh = gft_is_null(work->kept[i]) ? chunk_of(work->made[i]) : NULL;
        if (!fresh) {
            continue;
        }
        if (source->values) {
            memcpy(fresh->values, values_in(work, i), (size_t)fresh->count * source->type->size);
        } else {
            source->fill(fresh->values, i * work->per_chunk, fresh->count, source->context);
        }
        fresh->has_pointers = value_has_pointers(source->type, fresh->values, fresh->count);
    }
}

// `busy` is how many of the chunks it has work for.
static bool run_over(cutting *work, gft_range_fn run, uint32_t busy) {
    if (busy >= FEWEST_SHARED_OUT) {
        return gft_jobs->parallel_for(work->total, CHUNKS_PER_JOB, run, work);
    }
    run((gft_range){.end = busy ? work->total : 0}, work);
    return true;
}

static bool cut_plain(cutting *work) {
    bool ok = run_over(work, compare_range, sort_out(work));
    uint32_t fresh = 0;
    for (uint32_t i = 0; ok && i < work->total; i++) {
        const bool is_new = gft_is_null(work->kept[i]);
        work->made[i] = is_new ? chunk_create(work->source.type, count_in(work, i)) : work->kept[i];
        ok = !gft_is_null(work->made[i]);
        fresh += is_new;
    }
    ok = ok && run_over(work, copy_range, fresh);

    for (uint32_t i = 0; i < work->total; i++) {
        if (!gft_is_null(work->kept[i])) {
            ok = ok && capture_share_chunk(work->kept[i]);
        } else if (ok) {
            ok = capture_adopt_filled_chunk(work->kept[i] = work->made[i]);
        } else if (!gft_is_null(work->made[i])) {
            chunk_release(work->made[i]);
        }
    }
    return ok;
}

// A container's items can change with no sign in the value, so these are never shared.
static bool cut_deeply(const cutting *work) {
    for (uint32_t i = 0; i < work->total; i++) {
        work->made[i] = work->kept[i] = capture_add_chunk(work->source.type, values_in(work, i),
                                                          count_in(work, i), (gft_chunk){0});
        if (gft_is_null(work->made[i])) {
            return false;
        }
    }
    return true;
}

bool chunk_list_add(const gft_chunk_source *source, gft_chunk_list *list) {
    cutting work = {0};
    gft_desc_copy(gft_chunk_source, &work.source, source);
    const gft_type *type = work.source.type;
    GFT_ASSERT(type);
    GFT_ASSERT(!work.source.count || work.source.values ||
               (work.source.fill && !type->has_containers));
    work.per_chunk = type->size < GFT_CHUNK_BYTES ? GFT_CHUNK_BYTES / type->size : 1;
    work.total = work.source.count / work.per_chunk + (work.source.count % work.per_chunk != 0);

    gft_chunk_list none = {0}, *earlier = work.source.earlier ? work.source.earlier : &none;
    bool ok = gft_array_resize(&earlier->chunks, work.total) &&
              gft_array_reserve(&list->chunks, (size_t)list->chunks.count + work.total);
    if (ok && work.total) {
        work.kept = earlier->chunks.items;
        work.made = list->chunks.items + list->chunks.count;
        ok = type->has_containers ? cut_deeply(&work) : cut_plain(&work);
    }
    list->chunks.count += ok ? work.total : 0;
    earlier->chunks.count = ok ? work.total : 0;
    gft_array_free(&none.chunks);
    return ok;
}

bool chunk_list_share(const gft_chunk_list *earlier, gft_chunk_list *list) {
    const uint32_t count = earlier->chunks.count;
    bool ok = gft_array_reserve(&list->chunks, (size_t)list->chunks.count + count);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = chunk_of(earlier->chunks.items[i]) != NULL;
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        list->chunks.items[list->chunks.count + i] = earlier->chunks.items[i];
        ok = capture_share_chunk(earlier->chunks.items[i]);
    }
    list->chunks.count += ok ? count : 0;
    return ok;
}

uint32_t chunk_list_count(const gft_chunk_list *list, const gft_type *type) {
    uint64_t total = 0;
    for (uint32_t i = 0; total < UINT32_MAX && i < list->chunks.count; i++) {
        const chunk *held = chunk_of(list->chunks.items[i]);
        total += held && held->type->name == type->name && held->type->kind == type->kind
                     ? held->count
                     : UINT32_MAX;
    }
    return total < UINT32_MAX ? (uint32_t)total : UINT32_MAX;
}

bool chunk_list_copy(const gft_chunk_list *list, const gft_type *type, void *out) {
    size_t done = 0;
    for (uint32_t i = 0; i < list->chunks.count; i++) {
        if (!capture_copy_chunk(list->chunks.items[i], type, (char *)out + done * type->size)) {
            value_release(type, out, done);
            return false;
        }
        done += chunk_of(list->chunks.items[i])->count;
    }
    return true;
}
