// Copies the participants' values, the modules' state, the events and the clock into a capture.
#include "capture/take.h"

#include "capture/chunks.h"
#include "capture/frozen.h"
#include "capture/participants.h"
#include "capture/queued.h"
#include "capture/snapshots.h"
#include "modules/guard.h"
#include "services/clock.h"
#include "types/values.h"

#include <graft/jobs.h>

typedef struct state_copy {
    capture *into;
    const module *of;
    bool ok;
} state_copy;

gft_capture_context capture_context;
static capture *taking;
static bool is_busy;

void capture_set_busy(bool busy) {
    is_busy = busy;
}

bool capture_is_possible(gft_capture_kind kind, const char *action, gft_error *error) {
    if (gft_jobs->worker() != 0 || gft_jobs->in_loop()) {
        return gft_fail(error, "%s is for the main thread, outside systems and observers", action);
    }
    if (is_busy) {
        return gft_fail(error, "%s cannot be called while a capture is taken or restored", action);
    }
    capture_context = (gft_capture_context){.kind = kind};
    gft_error cause;
    return participants_ready(kind, &cause) || gft_fail(error, "%s %s", action, cause.message);
}

static void note_pointers(capture *c, const module *m, const gft_type *type) {
    if (!c->pointer_module.text && module_is_game(m) && !m->participant.type) {
        c->pointer_module = m->name;
        c->pointer_struct = type->name;
    }
}

// A component's pointers are the business of the modules that declare it.
static void note_pointers_of_chunk(capture *c, const chunk *held) {
    const module *suspect = NULL;
    for (uint32_t i = 0; held->has_pointers && i < modules.count; i++) {
        const module *m = modules.items[i];
        if (type_list_find(&m->code->types, held->type->name)) {
            if (m->participant.type) {
                return;
            }
            suspect = suspect && module_is_game(suspect) ? suspect : m;
        }
    }
    if (suspect) {
        note_pointers(c, suspect, held->type);
    }
}

bool capture_share_chunk(gft_chunk handle) {
    GFT_ASSERT(taking);
    chunk *held = chunk_of(handle);
    if (!held) {
        return false;
    }
    held->references++;
    note_pointers_of_chunk(taking, held);
    return capture_adopt_chunk(taking, handle);
}

bool capture_adopt_filled_chunk(gft_chunk handle) {
    const chunk *made = chunk_of(handle);
    note_pointers_of_chunk(taking, made);
    taking->copied_bytes += made->bytes;
    return capture_adopt_chunk(taking, handle);
}

gft_chunk capture_add_chunk(const gft_type *type, const void *values, uint32_t count,
                            gft_chunk like) {
    GFT_ASSERT(taking);
    const chunk *earlier = chunk_of(like);
    if (earlier && earlier->type == type && earlier->count == count && !type->has_containers &&
        (!count || memcmp(earlier->values, values, (size_t)count * type->size) == 0)) {
        return capture_share_chunk(like) ? like : (gft_chunk){0};
    }
    const gft_chunk handle = chunk_create(type, count);
    chunk *made = chunk_of(handle);
    if (!made) {
        return handle;
    }
    size_t bytes = 0;
    if (!frozen_copy(type, made->values, values, count, &bytes)) {
        memset(made->values, 0, (size_t)count * type->size);
        chunk_release(handle);
        return (gft_chunk){0};
    }
    chunk_add_bytes(handle, bytes);
    made->has_pointers = value_has_pointers(type, values, count);
    return capture_adopt_filled_chunk(handle) ? handle : (gft_chunk){0};
}

void capture_add_cost(size_t bytes) {
    GFT_ASSERT(taking);
    capture_add_bytes(taking, bytes);
}

static bool take_participant(capture *c, module *m, gft_error *error) {
    const gft_type *type = m->participant.type;
    void *value = value_new(type);
    if (!value) {
        return gft_fail(error, "out of memory");
    }
    const capture_part part = {PART_PARTICIPANT,         m->name, m->handle, type, value, 1,
                               !m->participant.unchecked};
    const bool captured = participant_capture(m, value, error);
    const bool added = captured && (capture_add_part(c, part) || gft_fail(error, "out of memory"));
    if (captured && !added) {
        participant_release(m, type, value);
    }
    value_delete(type, value);
    return added;
}

static void copy_state(void *context) {
    state_copy *copy = context;
    const module *m = copy->of;
    const gft_type *type = m->code->state_type;
    copy->ok = capture_add_part(
        copy->into, (capture_part){PART_STATE, m->name, m->handle, type, m->state, 1, true});
    if (value_has_pointers(type, m->state, 1)) {
        note_pointers(copy->into, m, type);
    }
}

// Under the module's guard, since it may have written over one of its containers.
static bool take_state(capture *c, module *m, gft_error *error) {
    state_copy copy = {c, m, false};
    const guard_call call = {
        .owner = m, .what = "a copy of its state", .timeout = TIMEOUT_LONG, .kind = "capture"};
    if (!guard_run(&call, copy_state, &copy)) {
        return gft_fail(error, "the state of the module \"%s\" is damaged", m->name.text);
    }
    return copy.ok || gft_fail(error, "out of memory");
}

static bool has_captured_state(const module *m, gft_capture_kind kind) {
    return m->initialized && m->state && !m->code->desc.not_saved &&
           (kind != GFT_CAPTURE_KEYFRAME || module_is_game(m));
}

static bool take_all(capture *c, gft_error *error) {
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        if ((participant_takes_part(m, c->kind) && !take_participant(c, m, error)) ||
            (has_captured_state(m, c->kind) && !take_state(c, m, error))) {
            return false;
        }
    }
    clock_state clock = clock_capture();
    const capture_part time = {
        .kind = PART_CLOCK, .type = gft_type_of(clock_state), .values = (char *)&clock, .count = 1};
    return (capture_add_part(c, time) && queued_capture(c) &&
            (c->kind != GFT_CAPTURE_KEYFRAME || snapshots_capture(c))) ||
           gft_fail(error, "out of memory");
}

capture *capture_take(gft_capture_kind kind, gft_error *error) {
    capture *c = capture_create(kind);
    if (!c) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    capture_context = (gft_capture_context){.kind = kind};
    taking = c;
    is_busy = true;
    const bool ok = take_all(c, error);
    is_busy = false;
    taking = NULL;
    if (!ok) {
        capture_release(c);
        return NULL;
    }
    if (kind != GFT_CAPTURE_SAVE) {
        chunks_set_spare_limit(c->chunk_bytes);
    }
    return c;
}
