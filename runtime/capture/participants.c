// Keeps each module's participant, and calls it under the guard.
#include "capture/participants.h"

#include "capture/frozen.h"
#include "modules/guard.h"
#include "types/convert.h"
#include "types/values.h"

#include <stdlib.h>

// The arguments and results of any one call.
typedef struct call {
    const gft_participant *participant;
    void *value;
    gft_handle handle;
    uint32_t index;
    gft_capture_place *place;
    gft_error *error;
    uint64_t identity;
    bool ok;
} call;

void participant_add(const gft_participant *given) {
    module *m = guard_current().owner;
    gft_participant participant;
    gft_desc_copy(gft_participant, &participant, given);
    GFT_ASSERT(m && participant.type && participant.type->fields && participant.capture &&
               participant.restore);
    m->participant = participant;
}

static bool is_callable(const module *m) {
    return m->participant.type && m->attached && m->runnable && !m->faulted;
}

bool participant_takes_part(const module *m, gft_capture_kind kind) {
    return is_callable(m) && m->participant.from <= kind;
}

module *participant_of_family(const char *family) {
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        const gft_type *handle_type = is_callable(m) ? m->participant.handle_type : NULL;
        if (handle_type && handle_type->family == family) {
            return m;
        }
    }
    return NULL;
}

static bool invoke(module *m, const char *what, void (*run)(void *context), call *arguments,
                   gft_error *error) {
    gft_error failure = {""};
    arguments->participant = &m->participant;
    const bool returned = guard_run(&(guard_call){.owner = m,
                                                  .what = what,
                                                  .timeout = TIMEOUT_LONG,
                                                  .failure = &failure,
                                                  .kind = "capture"},
                                    run, arguments);
    if (!returned) {
        return gft_fail(error, "the module \"%s\" faulted in `%s`", m->name.text, what);
    }
    return !failure.message[0] || gft_fail(error, "%s", failure.message);
}

static bool invoke_with(module *m, const char *what, void (*run)(void *context), call *arguments,
                        const gft_type *type, gft_error *error) {
    const gft_type *wanted = m->participant.type;
    void *given = arguments->value;
    if (type == wanted) {
        return invoke(m, what, run, arguments, error);
    }
    frozen_forget_lost_allocators(type, given, 1);
    void *converted = malloc(wanted->size);
    if (!converted || !value_convert(wanted, converted, type, given, 1)) {
        free(converted);
        return gft_fail(error, "out of memory");
    }
    arguments->value = converted;
    const bool ok = invoke(m, what, run, arguments, error);
    value_delete(wanted, converted);
    return ok;
}

static void call_ready(void *context) {
    call *c = context;
    c->ok = c->participant->ready(c->error);
}

bool participants_ready(gft_capture_kind kind, gft_error *error) {
    for (uint32_t i = 0; i < modules.count; i++) {
        module *m = modules.items[i];
        gft_error cause = {""};
        call c = {.error = &cause};
        if (participant_takes_part(m, kind) && m->participant.ready &&
            !(invoke(m, "ready", call_ready, &c, &cause) && c.ok)) {
            return gft_fail(error, "%s", cause.message);
        }
    }
    return true;
}

static void call_capture(void *context) {
    call *c = context;
    c->ok = c->participant->capture(c->value);
}

bool participant_capture(module *m, void *value, gft_error *error) {
    call c = {.value = value};
    return invoke(m, "capture", call_capture, &c, error) &&
           (c.ok || gft_fail(error, "out of memory"));
}

static void call_restore(void *context) {
    const call *c = context;
    c->participant->restore(c->value);
}

bool participant_restore(module *m, const gft_type *type, void *value, gft_error *error) {
    return invoke_with(m, "restore", call_restore, &(call){.value = value}, type, error);
}

static void call_finish(void *context) {
    const call *c = context;
    c->participant->finish();
}

bool participant_finish(module *m, gft_error *error) {
    return !m->participant.finish || invoke(m, "finish", call_finish, &(call){0}, error);
}

static void call_release(void *context) {
    const call *c = context;
    c->participant->release(c->value);
}

void participant_release(module *m, const gft_type *type, void *value) {
    if (m->attached && m->participant.release) {
        invoke_with(m, "release", call_release, &(call){.value = value}, type, NULL);
    }
}

static void call_identify(void *context) {
    call *c = context;
    c->identity = c->participant->identify(c->handle);
}

uint64_t participant_identify(module *m, gft_handle handle) {
    call c = {.handle = handle};
    invoke(m, "identify", call_identify, &c, NULL);
    return c.identity;
}

static void call_translate(void *context) {
    call *c = context;
    c->handle = c->participant->translate(c->value, c->handle);
}

gft_handle participant_translate(module *m, const gft_type *type, void *value, gft_handle handle) {
    call c = {.value = value, .handle = handle};
    return invoke_with(m, "translate", call_translate, &c, type, NULL) ? c.handle : (gft_handle){0};
}

static void call_locate(void *context) {
    const call *c = context;
    c->participant->locate(c->value, gft_handle_as(gft_chunk, c->handle), c->index, c->place);
}

void participant_locate(module *m, const gft_type *type, void *value, gft_chunk chunk,
                        uint32_t index, gft_capture_place *place) {
    if (is_callable(m) && m->participant.locate) {
        call c = {.value = value, .handle = gft_handle_of(chunk), .index = index, .place = place};
        invoke_with(m, "locate", call_locate, &c, type, NULL);
    }
}

static void call_orphaned(void *context) {
    const call *c = context;
    c->participant->orphaned(c->handle);
}

void participant_orphaned(module *m, gft_handle handle) {
    if (is_callable(m)) {
        invoke(m, "orphaned", call_orphaned, &(call){.handle = handle}, NULL);
    }
}
