// Counts delivered events by type, and keeps the latest.
#include "services/event_tally.h"

#include "base/progress.h"

#include <graft/array.h>
#include <graft/map.h>
#include <graft/name.h>

#include <stdlib.h>

typedef struct record {
    const gft_type *type;
    uint64_t count;
    uint64_t count_before; // of events with an earlier declaration of the type
    char *ring;            // event number N is at N % GFT_EVENTS_KEPT
    uint64_t frames[GFT_EVENTS_KEPT];
} record;

static GFT_ARRAY(record) records;
static GFT_MAP(uint32_t) by_name; // a record's index plus one

static record *record_of(const gft_type *type) {
    uint32_t *number = gft_map_put(&by_name, gft_name_key((gft_name){type->name}));
    if (number && !*number && gft_array_push(&records, (record){0})) {
        *number = records.count;
    }
    record *found = number && *number ? &records.items[*number - 1] : NULL;
    if (found && found->type != type) {
        free(found->ring);
        found->ring = calloc(GFT_EVENTS_KEPT, type->size);
        found->type = type;
        found->count_before = found->count;
    }
    return found;
}

void event_tally_add(const gft_type *type, uint32_t count, const void *const *latest,
                     uint32_t kept) {
    record *r = record_of(type);
    if (!r) {
        return;
    }
    r->count += count;
    for (uint32_t i = 0; r->ring && i < kept; i++) {
        const size_t slot = (r->count - 1 - i) % GFT_EVENTS_KEPT;
        memcpy(r->ring + slot * type->size, latest[i], type->size);
        r->frames[slot] = progress_frames();
    }
}

bool event_tally_at(uint32_t index, gft_event_tally *tally) {
    if (index >= records.count) {
        return false;
    }
    const record *r = &records.items[index];
    *tally = (gft_event_tally){.type = r->type, .count = r->count};
    for (; r->ring && tally->kept < GFT_EVENTS_KEPT && tally->kept < r->count - r->count_before;
         tally->kept++) {
        const size_t slot = (r->count - 1 - tally->kept) % GFT_EVENTS_KEPT;
        tally->latest[tally->kept] = r->ring + slot * r->type->size;
        tally->frames[tally->kept] = r->frames[slot];
    }
    return true;
}

void event_tally_close(void) {
    for (uint32_t i = 0; i < records.count; i++) {
        free(records.items[i].ring);
    }
    gft_array_free(&records);
    gft_map_free(&by_name);
}
