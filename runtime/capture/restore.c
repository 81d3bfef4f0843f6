// Puts a capture back: the early participants, the modules' state, the clock, the events, and then
// the other participants.
#include "capture/restore.h"

#include "capture/chunks.h"
#include "capture/frozen.h"
#include "capture/participants.h"
#include "capture/queued.h"
#include "capture/snapshots.h"
#include "capture/take.h"
#include "news/news.h"
#include "services/clock.h"
#include "services/events.h"
#include "types/convert.h"
#include "types/values.h"

#include <graft/jobs.h>
#include <graft/scene.h>

#include <stdlib.h>

static const capture *restoring;

bool capture_copy_chunk(gft_chunk handle, const gft_type *type, void *out) {
    const chunk *held = chunk_of(handle);
    if (!held) {
        return false;
    }
    frozen_forget_lost_allocators(held->type, held->values, held->count);
    return value_convert(type, out, held->type, held->values, held->count);
}

// Any other handle names something that the restoration leaves as it is.
static bool is_restored_handle(const gft_type *type) {
    if (type->family == gft_type_of(gft_snapshot)->family ||
        type->family == gft_type_of(gft_job)->family) {
        return restoring->kind == GFT_CAPTURE_KEYFRAME;
    }
    if (restoring->kind == GFT_CAPTURE_SAVE && // which has its own way to hold these
        (type->family == gft_type_of(gft_entity)->family ||
         type->family == gft_type_of(gft_scene_file)->family)) {
        return true;
    }
    const module *owner = participant_of_family(type->family);
    return owner && type->family != gft_type_of(gft_allocator)->family &&
           capture_find(restoring, PART_PARTICIPANT, owner->name);
}

static void copy_pointers(const gft_type *type, char *value, const char *live) {
    for (uint32_t f = 0; type->fields && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        if (field->target) {
            memcpy(value + field->offset, live + field->offset, field->size);
        } else if (form_is_by_value(field->form) && field->type->fields) {
            for (size_t at = field->offset; at < field->offset + field->size;
                 at += field->type->size) {
                copy_pointers(field->type, value + at, live + at);
            }
        }
    }
}

void capture_keep_pointers(const gft_type *type, void *value, const void *live) {
    GFT_ASSERT(restoring);
    if (restoring->is_foreign) {
        value_refresh(type, value, live, is_restored_handle);
    } else if (live) {
        copy_pointers(type, value, live);
    }
}

const capture *capture_being_restored(void) {
    return restoring;
}

// Where it can, it writes over the items that the container has, so that pointers to them hold. One
// that had no memory has none again, since the game may be about to choose its allocator. Where the
// capture names no allocator, as a save never does, the live one serves.
static bool overwrite_container(const gft_field *field, char *live, const char *captured) {
    field_items now = field_items_of(field, live);
    field_items then = field_items_of(field, captured);
    if (gft_is_null(then.raw.array.allocator)) {
        then.raw.array.allocator = now.raw.array.allocator;
    }
    const uint32_t capacity = then.raw.array.capacity;
    const bool fits =
        gft_same(now.raw.array.allocator, then.raw.array.allocator) &&
        (field->form == GFT_FORM_ARRAY && capacity ? now.raw.array.capacity >= capacity
                                                   : now.raw.array.capacity == capacity);
    if (fits && !field->type->has_containers) {
        if (then.slots) {
            memcpy(now.first, then.first, (size_t)then.slots * field->type->size);
        }
        if (then.slots && field->form == GFT_FORM_MAP) {
            memcpy(now.raw.map.keys, then.raw.map.keys, (size_t)then.slots * GFT_MAP_SLOT_BYTES);
        } else if (then.slots && field->form == GFT_FORM_TABLE) {
            memcpy(now.raw.table.slots, then.raw.table.slots, then.slots * sizeof(gft_table_slot));
            now.raw.table.first_free = then.raw.table.first_free;
        }
        now.raw.array.count = then.raw.array.count;
        memcpy(live, &now.raw, field->size);
        return true;
    }
    raw_container copy = {0};
    if (!container_convert(field, &copy, field, &then.raw, CONVERT_STORED)) {
        field_release(field, &copy);
        return false;
    }
    field_release(field, live);
    memcpy(live, &copy, field->size);
    return true;
}

// Pointers, and the handles that are not restored, keep their live values. In a container they are
// part of their item, and come back with it.
static bool overwrite(const gft_type *type, char *live, const char *captured) {
    if (type->kind != GFT_KIND_STRUCT) {
        if (type->kind != GFT_KIND_HANDLE || is_restored_handle(type)) {
            memcpy(live, captured, type->size);
        }
        return true;
    }
    bool ok = true;
    for (const gft_field *field = type->fields; field < type->fields + type->count; field++) {
        char *to = live + field->offset;
        const char *from = captured + field->offset;
        if (form_is_container(field->form)) {
            ok &= overwrite_container(field, to, from);
        } else if (field->type && (field->type->fields || field->type->kind == GFT_KIND_HANDLE)) {
            for (size_t at = 0; at < field->size; at += field->type->size) {
                ok &= overwrite(field->type, to + at, from + at);
            }
        } else if (!field->target) {
            memcpy(to, from, field->size);
        }
    }
    return ok;
}

static bool restore_state(const module *m, const capture_part *part) {
    const gft_type *type = m->code->state_type;
    frozen_forget_lost_allocators(part->type, part->values, 1);
    if (type == part->type && !restoring->is_foreign) {
        return overwrite(type, m->state, part->values);
    }
    char *converted = malloc(type->size);
    if (!converted || !value_convert(type, converted, part->type, part->values, 1)) {
        free(converted);
        return false;
    }
    if (restoring->is_foreign) { // what `init` has just made is all that this process has
        value_refresh(type, converted, m->state, is_restored_handle);
    }
    const bool ok = overwrite(type, m->state, converted);
    value_delete(type, converted);
    return ok;
}

static bool restore_states(const capture *c) {
    bool ok = true;
    for (uint32_t i = 0; i < modules.count; i++) {
        const module *m = modules.items[i];
        const capture_part *part = capture_find(c, PART_STATE, m->name);
        if (part && m->initialized && m->state && !m->code->desc.not_saved) {
            ok &= restore_state(m, part);
        }
    }
    return ok;
}

// The first failure is the one that is reported.
static bool restore_participants(const capture *c, bool early, bool ok, gft_error *error) {
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        const capture_part *part = capture_find(c, PART_PARTICIPANT, m->name);
        if (part && participant_takes_part(m, c->kind) && m->participant.early == early) {
            ok &= participant_restore(m, part->type, part->values, ok ? error : NULL);
        }
    }
    return ok;
}

static bool finish_participants(const capture *c, bool only_early, bool ok, gft_error *error) {
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        if (participant_takes_part(m, c->kind) && (m->participant.early || !only_early)) {
            ok &= participant_finish(m, ok ? error : NULL);
        }
    }
    return ok;
}

static bool restore_clock(const capture *c) {
    const capture_part *part = capture_find(c, PART_CLOCK, (gft_name){0});
    clock_state clock;
    if (!part || !value_convert(gft_type_of(clock_state), &clock, part->type, part->values, 1)) {
        return false;
    }
    if (c->kind == GFT_CAPTURE_KEYFRAME) {
        clock_restore(&clock);
    } else {
        clock_set_step(clock.step);
    }
    return true;
}

// The game did not hear of a keyframe when it first ran these frames, so it does not now, unless it
// has memory that no capture holds.
static void announce_keyframe(const capture *c) {
    const gft_news news = {gft_names->intern("world.restored"), gft_names->intern("scene"), ""};
    const gft_coded_news coded = {GFT_NEWS_WORLD_RESTORED, news.name};
    const listener_audience audience = c->pointer_module.text ? AUDIENCE_ALL : AUDIENCE_MACHINERY;
    events_tell_now(audience, gft_type_of(gft_news), &news);
    events_tell_now(audience, gft_type_of(gft_coded_news), &coded);
}

static void begin(const capture *c, bool rewinds_content) {
    capture_context = (gft_capture_context){c->kind, rewinds_content, c->is_foreign};
    restoring = c;
    capture_set_busy(true);
}

static void end(void) {
    capture_set_busy(false);
    restoring = NULL;
}

// The world, the modules' state and the clock.
static bool restore_first_half(const capture *c, gft_error *cause) {
    bool ok = restore_participants(c, true, true, cause);
    ok &= restore_states(c);
    return restore_clock(c) && ok;
}

static bool restore_second_half(const capture *c, bool ok, gft_error *cause) {
    // The announcement comes first, so that modules have caught up when the restored events reach
    // them.
    if (c->kind == GFT_CAPTURE_KEYFRAME) {
        ok &= snapshots_restore(c);
    } else {
        news_report(GFT_NEWS_WORLD_RESTORED, "scene", NULL);
    }
    ok &= queued_restore(c);
    ok = restore_participants(c, false, ok, cause);
    return finish_participants(c, false, ok, cause);
}

static bool fail_in_part(gft_error *error, const gft_error *cause) {
    return gft_fail(error, "%s; only part of it has been restored", cause->message);
}

bool capture_restore(const capture *c, bool rewinds_content, gft_error *error) {
    gft_error cause = {"out of memory"};
    begin(c, rewinds_content);
    const bool ok = restore_second_half(c, restore_first_half(c, &cause), &cause);
    end();
    if (c->kind == GFT_CAPTURE_KEYFRAME) {
        announce_keyframe(c);
    }
    return ok || fail_in_part(error, &cause);
}

// Nothing of the second half has been touched, and nobody has been told.
static bool go_back(const capture *before) {
    begin(before, false);
    const bool ok = finish_participants(before, true, restore_first_half(before, NULL), NULL);
    end();
    return ok;
}

bool capture_restore_save(const capture *c, const gft_saved_game *save, const capture *before,
                          bool *is_replaced, gft_error *error) {
    gft_error cause = {"out of memory"};
    bool ok = save->fill(save->context, &cause);
    if (ok) {
        begin(c, false);
        ok = restore_first_half(c, &cause);
        end();
    }
    if (!ok) {
        save->clear(save->context);
    }
    *is_replaced = ok || !go_back(before);
    if (!*is_replaced) {
        return gft_fail(error, "%s; the game is as it was", cause.message);
    }
    begin(c, false);
    ok = restore_second_half(c, ok, &cause);
    end();
    return ok || fail_in_part(error, &cause);
}
