// Decides which components are tracked for the sake of captures. Stamps save comparing a column,
// but make gft_get a call. So a large component is watched only while nearly all of it is left
// alone.
#include "capture.h"

// A watch begins if at most one part in QUIET has changed, and ends if one in BUSY has been
// touched.
enum { QUIET = 8, BUSY = 4, PAUSE_CAPTURES = 256 };

void ecs_tally_chunks(ecs_component *component, const gft_chunk_list *before,
                      const gft_chunk_list *after) {
    for (uint32_t i = 0; i < after->chunks.count; i++) {
        component->tallied++;
        component->touched +=
            i >= before->chunks.count || !gft_same(before->chunks.items[i], after->chunks.items[i]);
    }
}

void ecs_tally_stamps(ecs_component *component, const ecs_stamp *stamps, uint32_t rows,
                      uint64_t moment) {
    for (uint32_t group = 0; stamps && group * ECS_GROUP < rows; group++) {
        component->tallied++;
        component->touched += ecs_stamp_read(&stamps[1 + group]) > moment;
    }
}

void ecs_review_watches(void) {
    for (uint32_t i = 0; i < world->components.count; i++) {
        ecs_component *component = ecs_component_at(i);
        if (component->watch_pause) {
            component->watch_pause--;
        } else if (component->is_watched && component->touched > component->tallied / BUSY) {
            ecs_component_untrack(i);
            component->watch_pause = PAUSE_CAPTURES;
        } else if (!component->tracked && component->tallied &&
                   component->touched <= component->tallied / QUIET) {
            component->is_watched = ecs_component_track(i);
        }
        component->tallied = component->touched = 0;
    }
}
