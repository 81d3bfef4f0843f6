// Fills in the defaults that an initialiser left out.
//
// Each initialiser is parsed once, into the list of ranges to copy from the defaults. The lists are
// found by the text's address, with no lock: a library that has run is never unloaded.
#include "types/completion.h"

#include "types/initializer.h"

#include <graft/array.h>
#include <graft/hash.h>
#include <graft/math.h>

#include <stdatomic.h>
#include <stdlib.h>

enum { BUCKETS = 1024, MOST_PARSES = 256 };

typedef struct range {
    uint32_t offset;
    uint32_t size;
} range;

typedef GFT_ARRAY(range) range_list;

typedef struct plan {
    struct plan *next;
    const gft_type *type;
    const char *text;
    range_list omitted; // where the default is not zero
    bool is_ambiguous;  // the text has another parse, so only zeros may be overwritten
    // No rotation is all zero. If the one at this offset is, the second parse was the right one.
    int64_t quaternion;
    range_list otherwise;
} plan;

typedef struct listing {
    const gft_type *type;
    const bool *given;
    range_list *ranges;
    bool may_merge;
    bool failed;
} listing;

static plan *_Atomic buckets[BUCKETS];

static bool is_zero(const char *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void list_if_omitted(uint32_t offset, uint32_t size, void *context) {
    listing *list = context;
    if (list->given[offset] || is_zero((const char *)list->type->defaults + offset, size)) {
        return;
    }
    range *last = list->ranges->count ? &gft_array_last(list->ranges) : NULL;
    if (list->may_merge && last && last->offset + last->size == offset) {
        last->size += size;
    } else {
        list->failed |= !gft_array_push(list->ranges, (range){offset, size});
    }
}

static bool list_omitted(const plan *p, const initializer_parse *parse, range_list *ranges) {
    listing list = {p->type, parse->given, ranges, !p->is_ambiguous, false};
    initializer_each_part(p->type, list_if_omitted, &list);
    return !list.failed;
}

// Leaves the first of the parses from `first` on that fit best. Fewer names are taken for
// numbers in an earlier one, as they are in code that compilers do not warn of.
static void read_best(const plan *p, uint32_t first, initializer_parse *parse) {
    uint32_t best = first;
    initializer_fit best_fit = FIT_OVERFLOW;
    for (uint32_t tried = first; tried < MOST_PARSES && best_fit != FIT_EXACT; tried++) {
        parse->as_numbers = tried;
        initializer_read(p->type, p->text, parse);
        const bool is_distinct = parse->ambiguities >= 32 || tried >> parse->ambiguities == 0;
        if (is_distinct && parse->fit < best_fit) {
            best = tried;
            best_fit = parse->fit;
        }
    }
    parse->as_numbers = best;
    initializer_read(p->type, p->text, parse);
    parse->fit = best_fit;
}

static bool fill_plan(plan *p, initializer_parse *parse) {
    read_best(p, 0, parse);
    p->is_ambiguous = parse->ambiguities > 0;
    p->quaternion = parse->quaternion;
    if (!list_omitted(p, parse, &p->omitted)) {
        return false;
    }
    if (p->quaternion >= 0) {
        read_best(p, parse->as_numbers + 1, parse);
        p->quaternion = parse->fit == FIT_EXACT ? p->quaternion : -1;
    }
    return p->quaternion < 0 || list_omitted(p, parse, &p->otherwise);
}

static void free_plan(plan *p) {
    gft_array_free(&p->omitted);
    gft_array_free(&p->otherwise);
    free(p);
}

// Two threads may each add a plan for one text, which does no harm.
static const plan *add_plan(plan *_Atomic *bucket, const gft_type *type, const char *text) {
    plan *p = malloc(sizeof *p);
    if (!p) {
        return NULL;
    }
    *p = (plan){.next = atomic_load(bucket), .type = type, .text = text};
    initializer_parse parse = {.given = malloc(type->size)};
    const bool filled = parse.given && fill_plan(p, &parse);
    free(parse.given);
    if (!filled) {
        free_plan(p);
        return NULL;
    }
    while (!atomic_compare_exchange_weak(bucket, &p->next, p)) {
    }
    return p;
}

bool value_complete(const gft_type *type, void *value, const char *initializer) {
    plan *_Atomic *bucket = &buckets[gft_hash_mix((uintptr_t)initializer + type->index) % BUCKETS];
    const plan *p = atomic_load_explicit(bucket, memory_order_acquire);
    while (p && (p->text != initializer || p->type != type)) {
        p = p->next;
    }
    p = p ? p : add_plan(bucket, type, initializer);
    if (!p) {
        return false;
    }
    char *bytes = value;
    const range_list *omitted =
        p->quaternion >= 0 && is_zero(bytes + p->quaternion, sizeof(gft_quat)) ? &p->otherwise
                                                                               : &p->omitted;
    for (uint32_t i = 0; i < omitted->count; i++) {
        const range part = omitted->items[i];
        if (!p->is_ambiguous || is_zero(bytes + part.offset, part.size)) {
            memcpy(bytes + part.offset, (const char *)type->defaults + part.offset, part.size);
        }
    }
    return true;
}

void completions_close(void) {
    for (uint32_t i = 0; i < BUCKETS; i++) {
        for (plan *p = atomic_exchange(&buckets[i], NULL), *next; p; p = next) {
            next = p->next;
            free_plan(p);
        }
    }
}
