// Captures and restores queued events.
#include "capture/queued.h"

#include "news/news.h"
#include "services/events.h"
#include "types/values.h"

#include <graft/resource.h>
#include <graft/watch.h>

typedef struct gathering {
    capture *into;
    bool ok;
} gathering;

static bool is_plain(const gft_type *type) {
    return !type->has_containers && !type_has_pointers(type);
}

static bool is_type(const gft_type *type, const gft_type *other) {
    return type->name == other->name;
}

// What the runtime says of files and modules, which no rerun of a frame says again.
static bool comes_from_outside(const gft_queued_events *queued) {
    const gft_type *type = queued->type;
    return is_type(type, gft_type_of(gft_module_change)) ||
           is_type(type, gft_type_of(gft_file_change)) || news_is_of_run(type, queued->events);
}

bool queued_is_world_event(const gft_type *type) {
    const gft_type *const of_the_run[] = {
        gft_type_of(gft_news), gft_type_of(gft_coded_news), gft_type_of(gft_module_change),
        gft_type_of(gft_file_change), gft_type_of(gft_resource_change)};
    for (size_t i = 0; i < GFT_COUNT(of_the_run); i++) {
        if (is_type(type, of_the_run[i])) {
            return false;
        }
    }
    return is_plain(type);
}

static bool belongs_to(gft_capture_kind kind, const gft_queued_events *queued) {
    const module *poster = module_of(queued->poster);
    if (kind == GFT_CAPTURE_KEYFRAME) {
        return is_plain(queued->type) && !comes_from_outside(queued) &&
               (!poster || !poster->path.text || module_decides_world(poster));
    }
    return queued_is_world_event(queued->type) && (!poster || !poster->code->desc.not_saved);
}

static bool gather(const gft_queued_events *queued, void *context) {
    gathering *work = context;
    if (work->ok && belongs_to(work->into->kind, queued)) {
        const capture_part part = {.kind = PART_EVENTS,
                                   .module = {module_name_of(queued->poster)},
                                   .type = queued->type,
                                   .values = (char *)queued->events,
                                   .count = (uint32_t)queued->count,
                                   .is_checked = belongs_to(GFT_CAPTURE_SNAPSHOT, queued)};
        work->ok = capture_add_part(work->into, part);
    }
    return true;
}

bool queued_capture(capture *c) {
    gathering work = {c, true};
    gft_events->filter_queued(gather, &work);
    return work.ok;
}

static bool stays(const gft_queued_events *queued, void *context) {
    return !belongs_to(*(const gft_capture_kind *)context, queued);
}

bool queued_restore(const capture *c) {
    gft_capture_kind kind = c->kind;
    gft_events->filter_queued(stays, &kind);
    bool ok = true;
    for (uint32_t i = 0; ok && i < c->parts.count; i++) {
        const capture_part *part = &c->parts.items[i];
        if (part->kind == PART_EVENTS) {
            const module *poster = module_named(&modules, part->module);
            ok = events_post_as(poster ? poster->handle : (gft_module){0}, part->type, part->values,
                                part->count);
        }
    }
    return ok;
}
