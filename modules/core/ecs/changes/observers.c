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

// Chains the observers of each change of each component, in the order of their registration. The
// list has room for them all.
static void list_observers(void) {
    const gft_registration_list all = observers();
    for (uint32_t i = 0; i < world->components.count; i++) {
        ecs_component *component = ecs_component_at(i);
        memset(component->first_observer, 0, sizeof component->first_observer);
        component->observed = 0;
    }
    world->observers.count = all.count;
    for (uint32_t i = all.count; i-- > 0;) {
        const ecs_observer *observer = gft_registry->data(all.items[i]);
        ecs_component *component = ecs_component_at(observer->component);
        uint32_t *first = &component->first_observer[observer->change];
        world->observers.items[i] = (ecs_listed_observer){all.items[i], observer->name, *first};
        *first = i + 1;
        component->observed |= (uint8_t)(1u << observer->change);
    }
    world->observers_changed = false;
    ecs_tables_refresh();
}

void ecs_notify(uint32_t component, gft_observer_kind change, const gft_entity *entities,
                void *values, uint32_t count) {
    if (world->observers_changed) {
        list_observers();
    }
    if (world->unplaced) {
        ecs_place_created();
    }
    observer_call notification = {entities, values, count};
    const uint32_t deferrals = world->deferrals;
    ecs_defer_begin();
    for (uint32_t next = ecs_component_at(component)->first_observer[change]; next;) {
        const ecs_listed_observer observer = world->observers.items[next - 1];
        world->last_observer = observer.name;
        if (!gft_registry->invoke(observer.registration, call_observer, &notification)) {
            world->observers_changed |= !gft_registry->data(observer.registration);
        }
        world->deferrals = deferrals + 1; // in case it ended after a `defer`
        next = observer.next;
    }
    ecs_defer_end();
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
    if (component == ECS_NONE) {
        return;
    }
    if (!gft_array_reserve(&world->observers, (size_t)observers().count + 1)) {
        gft_log_error("out of memory for an observer of %s", ecs_caller());
        return;
    }
    const gft_registration added = gft_registry->add(&registration);
    ecs_observer *kept = gft_registry->data(added);
    if (kept) {
        *kept = (ecs_observer){component, observer.kind, {gft_registry->name(added)}};
        ecs_component_at(component)->observed |= (uint8_t)(1u << observer.kind);
        world->observers_changed = true;
        world->schema_version++;
        ecs_tables_refresh();
    }
}
