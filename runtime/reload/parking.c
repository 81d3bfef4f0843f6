// The parking interface, and the parked state of modules.
#include "reload/parking.h"

#include "services/registry.h"
#include "types/convert.h"
#include "types/fields.h"
#include "types/matching.h"
#include "types/migration.h"
#include "types/patch.h"
#include "types/values.h"

#include <graft/parking.h>

GFT_STRUCT(parking_hook, (gft_name, family));

enum { LEAVE, ARRIVE, START, DISCARD };

typedef struct parked_module {
    gft_name name;
    const gft_type *state_type; // NULL if it had no state
    void *state;
    // The hooks that saw it leave. Those that are still registered have kept its handles valid.
    GFT_ARRAY(gft_registration) hooks;
} parked_module;

typedef struct hook_call {
    int which;
    gft_module_info module;
} hook_call;

static GFT_ARRAY(parked_module) parked;
static const parked_module *returning;

static gft_registration_list all_hooks(void) {
    return gft_registry->list(gft_self, gft_type_of(parking_hook));
}

static void add_hooks(const gft_parking_hooks *given) {
    gft_parking_hooks hooks;
    gft_desc_copy(gft_parking_hooks, &hooks, given);
    GFT_ASSERT(hooks.leave && hooks.start && hooks.discard);
    parking_hook *data = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .kind = gft_type_of(parking_hook),
        .name = hooks.name,
        .functions = {[LEAVE] = (gft_function)hooks.leave,
                      [ARRIVE] = (gft_function)hooks.arrive,
                      [START] = (gft_function)hooks.start,
                      [DISCARD] = (gft_function)hooks.discard},
        .patient = true,
    }));
    if (data) {
        data->family = gft_names->intern(hooks.family);
    }
}

static void call_hook(const gft_function *functions, void *context) {
    const hook_call *call = context;
    if (call->which == DISCARD) {
        ((void (*)(gft_name))functions[DISCARD])((gft_name){call->module.name});
    } else if (functions[call->which]) {
        ((void (*)(const gft_module_info *))functions[call->which])(&call->module);
    }
}

static hook_call call_for(int which, const module *m) {
    return (hook_call){which,
                       {.module = m->handle,
                        .name = m->name.text,
                        .state_type = m->code->state_type,
                        .state = m->state}};
}

static bool can_be_parked(const module *m) {
    return m->path.text && !m->code->desc.not_saved && !gft_host->options()->no_watch;
}

static parked_module *parked_named(gft_name name) {
    for (uint32_t i = 0; i < parked.count; i++) {
        if (parked.items[i].name.text == name.text) {
            return &parked.items[i];
        }
    }
    return NULL;
}

bool parking_holds(gft_name name) {
    return parked_named(name) != NULL;
}

static void free_parked(parked_module *p) {
    value_delete(p->state_type, p->state);
    gft_array_free(&p->hooks);
    gft_array_remove(&parked, (uint32_t)(p - parked.items));
    if (!parked.count) {
        gft_array_free(&parked);
    }
}

void parking_leave(const module *m) {
    if (!can_be_parked(m) || !m->initialized) {
        return;
    }
    const gft_type *type = m->code->state_type;
    parked_module p = {m->name, type, type ? value_new(type) : NULL, {0}};
    if ((type && (!p.state || !value_copy_to_heap(type, p.state, m->state, 1))) ||
        !gft_array_reserve(&p.hooks, all_hooks().count) || !gft_array_push(&parked, p)) {
        gft_log_error("out of memory: the module \"%s\" will start afresh if it is put back",
                      m->name.text);
        value_delete(type, p.state);
        gft_array_free(&p.hooks);
        return;
    }
    hook_call call = call_for(LEAVE, m);
    for (uint32_t i = all_hooks().count; i-- > 0;) {
        const gft_registration hook = all_hooks().items[i];
        if (gft_registry->invoke(hook, call_hook, &call)) {
            (void)gft_array_push(&gft_array_last(&parked).hooks, hook);
        }
    }
}

static bool has_stayed_valid(const gft_type *handle_type) {
    for (uint32_t i = 0; returning && i < returning->hooks.count; i++) {
        const parking_hook *hook = gft_registry->data(returning->hooks.items[i]);
        if (hook && hook->family.text == handle_type->family) {
            return true;
        }
    }
    return false;
}

static void refresh(const gft_type *type, void *value, const void *fresh) {
    value_refresh(type, value, fresh, has_stayed_valid);
}

// A field that the parked struct lacked keeps what `init` gave it. The others take the parked
// values, and their containers the allocators that `init` chose.
static bool overlay_state(const gft_type *type, char *state, const char *kept,
                          const gft_type *was) {
    bool ok = true;
    for (const gft_field *field = type->fields; field < type->fields + type->count; field++) {
        const gft_field *source = field_source(type, field, was);
        char *value = state + field->offset;
        if (source && field_converts(field, source) && field->form == GFT_FORM_PLAIN &&
            field->type->fields) {
            ok &= overlay_state(field->type, value, kept + field->offset, source->type);
        } else if ((source && field_converts(field, source)) ||
                   !field_equal(field, kept + field->offset,
                                (const char *)type->defaults + field->offset)) {
            ok &= field_patch(field, value, value, kept + field->offset);
        }
    }
    return ok;
}

static bool restore_state(const module *m, const parked_module *p) {
    const gft_type *type = m->code->state_type;
    void *kept = type ? value_new(type) : NULL;
    migration_begin();
    bool ok = (kept || !type) && migration_of_state(m->name, type, kept, p->state_type, p->state);
    if (ok && type && p->state_type) {
        refresh(type, kept, m->state);
        ok = overlay_state(type, m->state, kept, p->state_type);
    }
    value_delete(type, kept);
    return ok;
}

static void call_hooks(int which, const module *m) {
    hook_call call = call_for(which, m);
    for (uint32_t i = 0; i < all_hooks().count; i++) {
        gft_registry->invoke(all_hooks().items[i], call_hook, &call);
    }
}

void parking_arrive(const module *m) {
    if (can_be_parked(m) && parking_holds(m->name)) {
        call_hooks(ARRIVE, m);
    }
}

void parking_start(const module *m) {
    parked_module *p = parked_named(m->name);
    if (!can_be_parked(m)) {
        parking_discard(m->name);
        return;
    }
    returning = p;
    if (p && restore_state(m, p)) {
        gft_log_info(
            "%s is back with the data that it left with; `graft reset %s` starts it afresh",
            m->name.text, m->name.text);
    } else if (p) {
        gft_log_error("out of memory: the module \"%s\" is back with only part of its state",
                      m->name.text);
    }
    call_hooks(START, m);
    returning = NULL;
    if (p) {
        free_parked(p);
    }
}

void parking_discard(gft_name name) {
    for (uint32_t i = parked.count; i-- > 0;) {
        parked_module *p = &parked.items[i];
        if (name.text && p->name.text != name.text) {
            continue;
        }
        for (uint32_t h = 0; h < p->hooks.count; h++) {
            registry_invoke_even_if_suspended(p->hooks.items[h], call_hook,
                                              &(hook_call){DISCARD, {.name = p->name.text}});
        }
        migration_forget(p->name);
        free_parked(p);
    }
}

const gft_parking_api *gft_parking = &(const gft_parking_api){add_hooks, refresh};
