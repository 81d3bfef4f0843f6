// Carries components across an edit of their struct. The old values are kept until the reload
// has settled, and rows may not come or go meanwhile, so going back is an exchange of pointers.
#include "storage.h"

bool ecs_convert(const gft_type *to, void *out, const gft_type *from, const void *in,
                 const gft_entity *entities, uint32_t count) {
    if (count == 0 || (gft_is_tag(to) && gft_is_tag(from))) {
        return true;
    }
    // A tag has no column, so zeros stand in for it.
    const size_t tag_size = gft_is_tag(to) ? to->size : gft_is_tag(from) ? from->size : 0;
    uint8_t *tags = gft_allocate_zeroed(world->allocator, count, tag_size);
    const gft_migration migration = {.owner = gft_self,
                                     .to = to,
                                     .out = gft_is_tag(to) ? tags : out,
                                     .from = from,
                                     .in = gft_is_tag(from) ? tags : in,
                                     .ids = (const gft_handle *)entities,
                                     .count = count,
                                     .kept_handle = ecs_pin_resource,
                                     .context = ecs_component_at(ecs_component_named(to))};
    const bool converted = (tags || !tag_size) && gft_types->migrate(&migration);
    gft_free(world->allocator, tags, count * tag_size);
    return converted;
}

static bool migrate_column(uint32_t index, ecs_column *column, const gft_type *from,
                           const gft_type *to) {
    const ecs_table *table = &world->tables.items[index];
    ecs_column fresh = ecs_column_for(column->component);
    if (!gft_array_reserve(&world->backups, (size_t)world->backups.count + 1) ||
        !ecs_column_reserve(&fresh, 0, table->capacity)) {
        return false;
    }
    if (!ecs_convert(to, fresh.data, from, column->data, ecs_table_entities(table), table->count)) {
        ecs_column_free(&fresh, to, 0);
        return false;
    }
    world->backups.items[world->backups.count++] =
        (ecs_backup){.table = index, .column = *column, .type = from};
    *column = fresh;
    return true;
}

static bool migrate_pages(ecs_component *component, const ecs_backup *old) {
    bool migrated = gft_array_resize(&component->pages, old->pages.count);
    for (uint32_t i = 0; migrated && i < old->pages.count; i++) {
        const ecs_page page = old->pages.items[i];
        ecs_page *fresh = &component->pages.items[i];
        fresh->data = page.present ? ecs_page_make(component->size) : NULL;
        for (uint32_t slot = 0; migrated && slot < ECS_GROUP; slot++) {
            if (ecs_page_has(&page, slot)) {
                const uint32_t index = i * ECS_GROUP + slot;
                const gft_entity entity = {index, ecs_record(index).generation};
                migrated = fresh->data &&
                           ecs_convert(component->type,
                                       ecs_page_value(*fresh, slot, component->size), old->type,
                                       ecs_page_value(page, slot, old->column.size), &entity, 1);
                fresh->present |= (uint64_t)migrated << slot;
            }
        }
    }
    return migrated;
}

static void exchange_pages(ecs_component *component, ecs_backup *backup) {
    gft_raw_array pages;
    memcpy(&pages, &component->pages, sizeof pages);
    memcpy(&component->pages, &backup->pages, sizeof pages);
    memcpy(&backup->pages, &pages, sizeof pages);
}

bool ecs_migrate(const gft_type *from, const gft_type *to, gft_error *error) {
    const uint32_t component = ecs_component_named(from);
    if (component == ECS_NONE || !ecs_component_has_layout(component, from)) {
        return true;
    }
    if (ecs_component_at(component)->type->layout != from->layout) {
        from = ecs_component_at(component)->type; // whose constants the values have
    }
    const ecs_backup backup = {.table = ECS_NONE,
                               .column = ecs_column_for(component),
                               .pages.allocator = world->allocator,
                               .type = ecs_component_at(component)->type};
    bool migrated = gft_array_push(&world->backups, backup);
    if (migrated) {
        ecs_views_close();
        ecs_component_set_type(component, to);
        exchange_pages(ecs_component_at(component), &gft_array_last(&world->backups));
        migrated = migrate_pages(ecs_component_at(component), &gft_array_last(&world->backups));
    }
    for (uint32_t i = 0; migrated && i < world->tables.count; i++) {
        const ecs_table *table = &world->tables.items[i];
        migrated = !ecs_table_has(table, component) ||
                   migrate_column(i, ecs_table_column(table, component), from, to);
    }
    ecs_tables_refresh();
    return migrated || gft_fail(error, "out of memory for migrating the component %s", to->name);
}

// Exchanges the backup with what replaced it, which is then the one to free.
static void restore(ecs_backup *backup) {
    const uint32_t component = backup->column.component;
    const gft_type *newer = ecs_component_at(component)->type;
    if (backup->table == ECS_NONE) {
        exchange_pages(ecs_component_at(component), backup);
        ecs_component_set_type(component, backup->type);
    } else {
        ecs_column *column = ecs_table_column(&world->tables.items[backup->table], component);
        const ecs_column replaced = *column;
        *column = backup->column;
        backup->column = replaced;
        ecs_stamp_rows(column->stamps, 0, column->capacity);
        if (ecs_component_at(component)->tracked && !ecs_column_track(column)) {
            gft_log_error("out of memory: changes of %s may go unnoticed", newer->name);
        }
    }
    backup->type = newer;
}

void ecs_finish_migration(bool succeeded) {
    while (world->backups.count) {
        ecs_backup backup = gft_array_pop(&world->backups);
        if (!succeeded) {
            restore(&backup);
        }
        if (backup.table == ECS_NONE) {
            ecs_component_choose_block_type(backup.column.component);
            ecs_pages_free(backup.pages.items, backup.pages.count, backup.type);
            gft_array_free(&backup.pages);
        } else {
            ecs_column_free(&backup.column, backup.type, world->tables.items[backup.table].count);
        }
    }
    ecs_tables_refresh();
}

void ecs_each_value(const gft_type *type, gft_values_fn visit, void *context) {
    const uint32_t component = ecs_component_named(type);
    const ecs_component *entry = component == ECS_NONE ? NULL : ecs_component_at(component);
    if (!entry || !ecs_component_has_layout(component, type) || !entry->size) {
        return;
    }
    for (uint32_t i = 0; i < world->tables.count; i++) {
        const ecs_table *table = &world->tables.items[i];
        if (table->count && ecs_table_has(table, component)) {
            ecs_stamp_rows(ecs_table_column(table, component)->stamps, 0, table->count);
            visit(type, ecs_table_column(table, component)->data, table->count, context);
        }
    }
    for (uint32_t index = 0; index / ECS_GROUP < entry->pages.count; index++) {
        if (ecs_sparse_has(entry, index)) {
            visit(type, ecs_sparse_value(entry, index), 1, context);
        }
    }
}
