// Observers: other modules' callbacks for each addition, setting or removal of a component.
#include "changes.h"

typedef void (*observer_fn)(const gft_entity *entities, void *values, uint32_t count);

typedef struct observer_call {
    const gft_entity *entities;
    void *values;
    uint32_t count;
} observer_call;

static void call_observer(const gft_function *functions, void *context) {
    const observer_call *notification = context;
    ((observer_fn)functions[0])(notification->entities, notification->values, notification->count);
}

static gft_registration_list observers(void) {
    return gft_registry->list(gft_self, gft_type_of(ecs_observer));
}

void ecs_notify(uint32_t component, gft_observer_kind change, const gft_entity *entities,
                void *values, uint32_t count) {
    observer_call notification = {entities, values, count};
    bool observed = false;
    const uint32_t deferrals = world->deferrals;
    ecs_defer_begin();
    for (uint32_t i = 0; i < observers().count; i++) {
        const gft_registration registration = observers().items[i];
        const ecs_observer *observer = gft_registry->data(registration);
        if (observer->component == component && observer->change == change) {
            observed = true;
            world->last_observer = observer->name;
            gft_registry->invoke(registration, call_observer, &notification);
            world->deferrals = deferrals + 1; // in case it faulted after a `defer`
        }
    }
    ecs_defer_end();
    if (!observed) {
        ecs_component_at(component)->observed &= (uint8_t) ~(1u << change);
        ecs_tables_refresh();
    }
}

void ecs_observer_add(const gft_observer *desc) {
    gft_observer observer;
    gft_desc_copy(gft_observer, &observer, desc);
    if (!ecs_may_define("gft_ecs->observe")) {
        return;
    }
    if (!observer.type || !observer.notice || (unsigned)observer.kind > GFT_ON_REMOVE) {
        gft_log_error("%s registered an observer without a `type`, a `kind` or a `notice` function",
                      ecs_caller());
        return;
    }
    const uint32_t component = ecs_component_ensure(*observer.type);
    const gft_registration_desc registration = {.struct_size = sizeof registration,
                                                .provider = gft_self,
                                                .kind = gft_type_of(ecs_observer),
                                                .name = observer.name,
                                                .functions = {(gft_function)observer.notice}};
    const gft_registration added =
        component == ECS_NONE ? (gft_registration){0} : gft_registry->add(&registration);
    ecs_observer *kept = gft_registry->data(added);
    if (kept) {
        *kept = (ecs_observer){component, observer.kind, {gft_registry->name(added)}};
        ecs_component_at(component)->observed |= (uint8_t)(1u << observer.kind);
        ecs_tables_refresh();
    }
}
