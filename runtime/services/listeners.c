// Hands batches of events to listeners.
#include "services/listeners.h"

#include "services/registry.h"
#include "types/catalog.h"
#include "types/convert.h"
#include "types/growth.h"

#include <graft/map.h>

#include <stdlib.h>

GFT_STRUCT(event_listener, (foreign(const gft_type), type));

typedef GFT_ARRAY(gft_registration) listener_list;

typedef struct batch {
    const void *events;
    uint32_t count;
} batch;

// By the event's name, as of one version of the registry's list.
static GFT_MAP(listener_list) listeners_by_type;
static uint32_t indexed_version;
static listener_audience audience;

listener_audience listeners_set_audience(listener_audience chosen) {
    const listener_audience before = audience;
    audience = chosen;
    return before;
}

static bool is_in_audience(gft_registration listener) {
    const module *owner =
        audience == AUDIENCE_ALL ? NULL : module_of(gft_registry->owner(listener));
    return !owner || module_is_game(owner) == (audience == AUDIENCE_GAME);
}

void listeners_add(const gft_listener *given) {
    gft_listener listener;
    gft_desc_copy(gft_listener, &listener, given);
    GFT_ASSERT(listener.type && listener.receive);
    gft_error error;
    if (!type_share(*listener.type, &error)) {
        gft_log_warning("the listener \"%s\" will get converted events: %s", listener.name,
                        error.message);
    }
    event_listener *data = gft_registry->data(
        gft_registry->add(&(gft_registration_desc){.kind = gft_type_of(event_listener),
                                                   .name = listener.name,
                                                   .functions = {(gft_function)listener.receive}}));
    if (data) {
        data->type = *listener.type;
    }
}

bool listeners_list_types(gft_module owner, type_list *types) {
    const gft_registration_list list = gft_registry->list(gft_self, gft_type_of(event_listener));
    bool ok = true;
    for (uint32_t i = 0; ok && i < list.count; i++) {
        const event_listener *listener = gft_registry->data(list.items[i]);
        const gft_module its_owner = gft_registry->owner(list.items[i]);
        ok = !gft_same(its_owner, owner) || type_list_add(types, listener->type);
    }
    return ok;
}

void listeners_close(void) {
    for (uint32_t slot = 0; slot < listeners_by_type.capacity; slot++) {
        if (gft_map_used(&listeners_by_type, slot)) {
            gft_array_free(&listeners_by_type.items[slot]);
        }
    }
    gft_map_free(&listeners_by_type);
    indexed_version = 0;
}

static void index_listeners(gft_registration_list list) {
    listeners_close();
    indexed_version = list.version;
    for (uint32_t i = 0; i < list.count; i++) {
        const event_listener *listener = gft_registry->data(list.items[i]);
        listener_list *members =
            gft_map_put(&listeners_by_type, gft_name_key((gft_name){listener->type->name}));
        if (!members || !gft_array_push(members, list.items[i])) {
            gft_log_error("the listener \"%s\" misses events: out of memory",
                          gft_registry->name(list.items[i]));
            indexed_version = 0;
        }
    }
}

static void call_receive(const gft_function *functions, void *context) {
    const batch *b = context;
    ((void (*)(const void *, uint32_t))functions[0])(b->events, b->count);
}

// A listener that lacks an enum's last constants gets their numbers, as it does in a component,
// unless an edit has removed them since the event was posted.
static bool takes_as_posted(const event_listener *listener, const gft_type *type) {
    return listener->type->layout == type->layout || type_extends(listener->type, type) ||
           type_extends(modules_longest_type(listener->type), type);
}

// Events that were queued before a reload edited their struct are migrated here, on delivery.
void listeners_receive_one(gft_registration registration, const gft_type *type, const void *events,
                           uint32_t count) {
    if (!is_in_audience(registration)) {
        return;
    }
    batch b = {events, count};
    const event_listener *listener = gft_registry->data(registration);
    if (!listener || takes_as_posted(listener, type)) {
        gft_registry->invoke(registration, call_receive, &b);
        return;
    }
    const gft_type *wanted = listener->type;
    void *converted = calloc(b.count, wanted->size);
    if (converted && value_convert(wanted, converted, type, b.events, b.count)) {
        gft_registry->invoke(registration, call_receive, &(batch){converted, b.count});
    } else {
        gft_log_error("events of type %s were lost: out of memory", type->name);
    }
    free(converted);
}

static listener_list listeners_of(const gft_type *type) {
    const gft_registration_list list = gft_registry->list(gft_self, gft_type_of(event_listener));
    if (list.version != indexed_version) {
        index_listeners(list);
    }
    const listener_list *members =
        gft_map_get(&listeners_by_type, gft_name_key((gft_name){type->name}));
    return members ? *members : (listener_list){0};
}

bool listeners_include_game(const gft_type *type) {
    const listener_list members = listeners_of(type);
    bool found = false;
    for (uint32_t i = 0; !found && i < members.count; i++) {
        const module *owner = module_of(gft_registry->owner(members.items[i]));
        found = owner && module_is_game(owner);
    }
    return found;
}

static void ignore(GFT_UNUSED const void *events, GFT_UNUSED uint32_t count) {
}

bool listeners_list_calls(const gft_type *type, listener_calls *calls) {
    const listener_list members = listeners_of(type);
    calls->count = 0;
    if (!gft_array_reserve(calls, (size_t)members.count + 1)) {
        return false;
    }
    for (uint32_t i = 0; i < members.count; i++) {
        const event_listener *listener = gft_registry->data(members.items[i]);
        if (!takes_as_posted(listener, type)) {
            return false;
        }
        listener_call *call = &calls->items[calls->count];
        *call = (listener_call){.registration = members.items[i]};
        call->receive =
            (GFT_TYPEOF(call->receive))registry_prepare_call(call->registration, &call->guarded);
        calls->count += call->receive && is_in_audience(call->registration);
    }
    if (calls->count == 0) {
        static module nobody;
        calls->items[calls->count++] = (listener_call){.guarded.owner = &nobody, .receive = ignore};
    }
    gft_array_last(calls).is_last = true;
    return true;
}

void listeners_receive(const gft_type *type, const void *events, uint32_t count) {
    const listener_list members = listeners_of(type);
    for (uint32_t i = 0; i < members.count; i++) {
        listeners_receive_one(members.items[i], type, events, count);
    }
}
