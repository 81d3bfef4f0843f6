// Carries components across an edit of their struct. The old columns are kept until the reload
// has settled, and rows may not come or go meanwhile, so going back is an exchange of pointers.
#include "world.h"

static bool migrate_column(uint32_t index, ecs_column *column, const gft_type *from,
                           const gft_type *to) {
    const ecs_table *table = &world->tables.items[index];
    ecs_column fresh = {
        .size = to->size, .component = column->component, .has_containers = to->has_containers};
    if (!gft_array_reserve(&world->backups, (size_t)world->backups.count + 1) ||
        !ecs_column_reserve(&fresh, 0, table->capacity)) {
        return false;
    }
    if (table->count && !gft_types->convert(to, fresh.data, from, column->data, table->count)) {
        ecs_column_free(&fresh, to, 0);
        return false;
    }
    world->backups.items[world->backups.count++] = (ecs_backup){index, *column, from};
    *column = fresh;
    return true;
}

bool ecs_migrate(const gft_type *from, const gft_type *to, gft_error *error) {
    const uint32_t component = ecs_component_named(from);
    if (component == ECS_NONE || world->components.items[component].type->layout != from->layout) {
        return true;
    }
    const ecs_backup backup = {
        ECS_NONE, {.component = component}, world->components.items[component].type};
    bool migrated = gft_array_push(&world->backups, backup);
    if (migrated) {
        ecs_component_set_type(component, to);
    }
    for (uint32_t i = 0; migrated && i < world->tables.count; i++) {
        ecs_column *column = ecs_table_column(&world->tables.items[i], component);
        migrated = !column || migrate_column(i, column, from, to);
    }
    return migrated || gft_fail(error, "out of memory for migrating the component %s", to->name);
}

static void restore(const ecs_backup *backup) {
    const uint32_t component = backup->column.component;
    if (backup->table == ECS_NONE) {
        ecs_component_set_type(component, backup->type);
        return;
    }
    const ecs_table *table = &world->tables.items[backup->table];
    ecs_column *column = ecs_table_column(table, component);
    GFT_ASSERT(column);
    ecs_column_free(column, world->components.items[component].type, table->count);
    *column = backup->column;
}

void ecs_settle(bool succeeded) {
    while (world->backups.count) {
        ecs_backup backup = gft_array_pop(&world->backups);
        if (!succeeded) {
            restore(&backup);
        } else if (backup.table != ECS_NONE) {
            ecs_column_free(&backup.column, backup.type, world->tables.items[backup.table].count);
        }
    }
}

void ecs_each_value(const gft_type *type, gft_values_fn visit, void *context) {
    const uint32_t component = ecs_component_named(type);
    if (component == ECS_NONE || world->components.items[component].type->layout != type->layout) {
        return;
    }
    for (uint32_t i = 0; i < world->tables.count; i++) {
        const ecs_column *column = ecs_table_column(&world->tables.items[i], component);
        if (column) {
            visit(type, column->data, world->tables.items[i].count, context);
        }
    }
}
