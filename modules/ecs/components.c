// Which component a type description stands for.
#include "runs.h"

static uint64_t name_key(const gft_type *type) {
    return gft_name_key((gft_name){type->name});
}

uint32_t ecs_component_named(const gft_type *type) {
    const uint32_t *found = gft_map_get(&world->component_by_name, name_key(type));
    return found ? *found : ECS_NONE;
}

static bool has_layout(uint32_t component, const gft_type *type) {
    return world->components.items[component].type->layout == type->layout;
}

uint32_t ecs_component_find(const gft_type *type) {
    const uint32_t component = ecs_component_named(type);
    if (component != ECS_NONE && !has_layout(component, type)) {
        gft_log_error("%s declares the component %s with other fields than the world holds; "
                      "rebuild it with the same declaration, or rename one of the two",
                      ecs_caller(), type->name);
        return ECS_NONE;
    }
    return component;
}

// The cache only saves time, so an entry that there is no memory for is no failure.
static void cache(const gft_type *type, uint32_t component) {
    if (type->index < world->component_by_type.count ||
        gft_array_resize(&world->component_by_type, (size_t)type->index + 1)) {
        world->component_by_type.items[type->index] = component + 1;
    }
}

void ecs_component_set_type(uint32_t component, const gft_type *type) {
    for (uint32_t i = 0; i < world->component_by_type.count; i++) {
        if (world->component_by_type.items[i] == component + 1) {
            world->component_by_type.items[i] = 0;
        }
    }
    cache(type, component);
    ecs_component *entry = ecs_component_at(component);
    entry->type = type;
    entry->size = gft_is_tag(type) ? 0 : type->size;
    entry->holds_resources = ecs_type_holds_resources(type);
    entry->last_removal = world->clock;
    world->version++;
}

bool ecs_component_watch(uint32_t component) {
    ecs_component *entry = ecs_component_at(component);
    if (entry->watched) {
        return true;
    }
    bool watched = true;
    for (uint32_t i = 0; watched && i < world->tables.count; i++) {
        const ecs_table *table = &world->tables.items[i];
        watched = !ecs_table_has(table, component) ||
                  ecs_column_watch(ecs_table_column(table, component));
    }
    for (uint32_t i = 0; i < entry->pages.count; i++) {
        if (entry->pages.items[i].data) {
            ecs_stamp_now(ecs_sparse_stamp(entry, i * ECS_GROUP));
        }
    }
    entry->watched = watched;
    entry->last_removal = world->clock;
    ecs_tables_review();
    ecs_queries_review();
    return watched;
}

bool ecs_component_sorts_before(uint32_t component, uint32_t other) {
    return strcmp(ecs_component_at(component)->type->name, ecs_component_at(other)->type->name) < 0;
}

static uint32_t make_component(const gft_type *type, gft_error *error) {
    uint32_t *named = gft_array_reserve(&world->components, (size_t)world->components.count + 1)
                          ? gft_map_put(&world->component_by_name, name_key(type))
                          : NULL;
    if (!named) {
        gft_fail(error, "out of memory");
        return ECS_NONE;
    }
    *named = world->components.count++;
    *ecs_component_at(*named) =
        (ecs_component){.pages.allocator = world->allocator, .held.allocator = world->allocator};
    ecs_component_set_type(*named, type);
    return *named;
}

// The values can be in a layout that no module declares any more, when a module left the run and
// came back edited. The runtime has agreed to share the new one, so they follow it.
static bool adopt_layout(uint32_t component, const gft_type *type, gft_error *error) {
    const bool in_reload = world->backups.count > 0;
    const bool migrated = ecs_migrate(world->components.items[component].type, type, error);
    if (!in_reload) {
        ecs_settle(migrated);
    }
    return migrated;
}

// A type that no module declares, such as one from a save, must not stand in the way of the module
// that it came from.
static bool is_declared(const gft_type *type) {
    const gft_type *declared = gft_types->find(type->name, NULL);
    return declared && declared->name == type->name;
}

static uint32_t admit(const gft_type *type, gft_error *error) {
    if (type->kind != GFT_KIND_STRUCT) {
        gft_fail(error, "it is not a struct; wrap it in a GFT_STRUCT");
        return ECS_NONE;
    }
    if (is_declared(type) && !gft_types->share(type, error)) {
        return ECS_NONE;
    }
    const uint32_t component = ecs_component_named(type);
    if (component == ECS_NONE) {
        return make_component(type, error);
    }
    return has_layout(component, type) || adopt_layout(component, type, error) ? component
                                                                               : ECS_NONE;
}

uint32_t ecs_component_claim(const gft_type *type) {
    uint32_t component = ecs_component_cached(type);
    if (component != ECS_NONE) {
        return component;
    }
    gft_error error;
    component = admit(type, &error);
    if (component == ECS_NONE) {
        gft_log_error("%s cannot use %s as a component: %s", ecs_caller(), type->name,
                      error.message);
    } else {
        cache(type, component);
    }
    return component;
}

void ecs_components_reclaim(void) {
    world->component_by_type.count = 0;
    for (uint32_t i = 0; i < world->components.count; i++) {
        const char *name = world->components.items[i].type->name;
        const gft_type *declared = gft_types->find(name, NULL);
        if (declared && declared->name == name) {
            ecs_component_claim(declared);
        }
    }
}
