// Registers components on first use, and follows how modules declare them and track their changes.
#include "storage.h"

bool ecs_component_track(uint32_t component) {
    ecs_component *entry = ecs_component_at(component);
    entry->is_watched = false;
    if (entry->tracked) {
        return true;
    }
    bool tracked = true;
    for (uint32_t i = 0; tracked && i < world->tables.count; i++) {
        const ecs_table *table = &world->tables.items[i];
        tracked = !ecs_table_has(table, component) ||
                  ecs_column_track(ecs_table_column(table, component));
    }
    for (uint32_t i = 0; i < entry->pages.count; i++) {
        if (entry->pages.items[i].data) {
            ecs_stamp_now(ecs_sparse_stamp(entry, i * ECS_GROUP));
        }
    }
    entry->tracked = tracked;
    ecs_tables_refresh();
    ecs_queries_refresh();
    return tracked;
}

void ecs_component_untrack(uint32_t component) {
    for (uint32_t i = 0; i < world->tables.count; i++) {
        if (ecs_table_has(&world->tables.items[i], component)) {
            ecs_column_untrack(ecs_table_column(&world->tables.items[i], component));
        }
    }
    ecs_component_at(component)->tracked = ecs_component_at(component)->is_watched = false;
    ecs_tables_refresh();
    ecs_queries_refresh();
}

// The values can be in a layout that no module declares any more, when a module left the run and
// came back edited. The runtime has agreed to share the new one, so they follow it.
static bool adopt_layout(uint32_t component, const gft_type *type, gft_error *error) {
    const bool in_reload = world->backups.count > 0;
    const bool migrated = ecs_migrate(world->components.items[component].type, type, error);
    if (!in_reload) {
        ecs_finish_migration(migrated);
    }
    return migrated;
}

// NULL if no module declares a struct of that name.
static const gft_type *declaration_of(const gft_type *type) {
    const gft_type *declared = gft_types->find(type->name, NULL);
    return declared && declared->name == type->name ? declared : NULL;
}

static uint32_t register_type(const gft_type *type, gft_error *error) {
    if (type->kind != GFT_KIND_STRUCT) {
        gft_fail(error, "it is not a struct; wrap it in a GFT_STRUCT");
        return ECS_NONE;
    }
    // The world holds the declaration whose enums are longest, whichever module comes first.
    const gft_type *declared = declaration_of(type);
    if (declared && declared->layout != type->layout && gft_types->extends(declared, type)) {
        type = declared;
    }
    // A type that no module declares, such as one from a save, must not stand in the way of the
    // module that it came from.
    if (declared && !gft_types->share(type, error)) {
        return ECS_NONE;
    }
    const uint32_t component = ecs_component_named(type);
    if (component == ECS_NONE) {
        return ecs_component_make(type, error);
    }
    return ecs_component_at(component)->type->layout == type->layout ||
                   adopt_layout(component, type, error)
               ? component
               : ECS_NONE;
}

uint32_t ecs_component_ensure(const gft_type *type) {
    uint32_t component = ecs_component_cached(type);
    if (component != ECS_NONE) {
        return component;
    }
    gft_error error;
    component = register_type(type, &error);
    if (component == ECS_NONE) {
        gft_log_error("%s cannot use %s as a component: %s", ecs_caller(), type->name,
                      error.message);
    } else {
        ecs_component_cache(type, component);
        ecs_component_choose_block_type(component);
    }
    return component;
}

void ecs_components_revalidate(void) {
    world->component_by_type.count = 0;
    world->schema_version++; // a module may have come back with other defaults in the same layout
    ecs_forget_shortcuts();
    for (uint32_t i = 0; i < world->components.count; i++) {
        const gft_type *declared = declaration_of(world->components.items[i].type);
        if (declared) {
            ecs_component_ensure(declared);
        }
    }
}
