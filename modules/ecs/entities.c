// Making and destroying entities.
#include "rows.h"

ECS_RARE void ecs_report_stale(const char *action, gft_entity entity) {
    gft_log_error("%s called %s with %s; test it with gft_ecs->alive first", ecs_caller(), action,
                  gft_is_null(entity) ? "a null entity"
                                      : "a stale entity, which has been destroyed");
}

ECS_RARE void *ecs_defer_simply(ecs_action action, gft_entity entity, const gft_type *type) {
    ecs_command command = {.action = action, .entity = entity, .type = type};
    return ecs_defer(&command, NULL) ? command.value : NULL;
}

GFT_INLINE bool admit(gft_entity entity, gft_module owner) {
    uint32_t table = world->last_empty_table;
    if (table == ECS_NONE || !gft_same(world->tables.items[table].owner, owner)) {
        table = ecs_table_empty(owner);
    }
    if (table == ECS_NONE || !ecs_has_room(&world->tables.items[table])) {
        gft_log_error("no room for another entity of %s", ecs_caller());
        ecs_record_free(entity);
        return false;
    }
    ecs_append_row(&world->tables.items[table], table, entity);
    world->count++;
    return true;
}

bool ecs_admit(gft_entity entity, gft_module owner) {
    return admit(entity, owner);
}

gft_entity ecs_create_for(gft_module owner) {
    if (!ecs_is_direct()) {
        ecs_command command = {.action = ECS_CREATE, .owner = owner};
        return ecs_defer(&command, NULL) ? command.entity : (gft_entity){0};
    }
    if (!ecs_has_spare_record() && !ecs_records_reserve(1)) {
        gft_log_error("no room for another entity of %s", ecs_caller());
        return (gft_entity){0};
    }
    const gft_entity entity = ecs_record_take();
    return admit(entity, owner) ? entity : (gft_entity){0};
}

gft_entity ecs_create(void) {
    return ecs_create_for(gft_host->caller());
}

// Every observer sees the entity whole, before anything in it is released.
ECS_RARE static void release_components(gft_entity entity, ecs_place at) {
    for (uint32_t i = 0; i < world->tables.items[at.table].columns.count; i++) {
        ecs_notify_one(entity, world->tables.items[at.table].columns.items[i].component,
                       GFT_ON_REMOVE);
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        if (ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index)) {
            ecs_notify_one(entity, world->sparse.items[i], GFT_ON_REMOVE);
        }
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        if (ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index)) {
            ecs_sparse_erase(ecs_component_at(world->sparse.items[i]), entity.index);
        }
    }
    const ecs_table *table = &world->tables.items[at.table];
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const ecs_column *column = &table->columns.items[i];
        ecs_component *component = ecs_component_at(column->component);
        component->last_removal = world->clock;
        if (column->has_containers) {
            gft_types->release(component->type, ecs_value(column, at.row), 1);
        }
    }
}

GFT_INLINE bool has_sparse(gft_entity entity) {
    bool has = false;
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        has |= ecs_sparse_has(ecs_component_at(world->sparse.items[i]), entity.index);
    }
    return has;
}

ECS_RARE static void destroy_with_care(gft_entity entity) {
    ecs_place at;
    if (gft_is_null(entity)) {
        return;
    }
    if (!ecs_is_direct()) {
        ecs_defer_simply(ECS_DESTROY, entity, NULL);
    } else if (ecs_locate_for("gft_ecs->destroy", entity, &at)) {
        const bool plain = world->tables.items[at.table].plain && !has_sparse(entity);
        if (!plain) {
            release_components(entity, at);
        }
        ecs_close_row(&world->tables.items[at.table], at, false);
        ecs_record_free(entity);
        world->count--;
        world->version++;
        if (!plain) {
            ecs_drain();
        }
    }
}

void ecs_destroy(gft_entity entity) {
    ecs_place at;
    if (!GFT_LIKELY(ecs_is_surely_direct() && ecs_locate(entity, &at) &&
                    world->tables.items[at.table].simple && !has_sparse(entity) &&
                    entity.generation < ECS_MAX_GENERATION &&
                    world->vacant.count < world->vacant.capacity)) {
        destroy_with_care(entity);
        return;
    }
    world->vacant.items[world->vacant.count++] = entity.index;
    world->records.items[entity.index] =
        ecs_pack((ecs_place){entity.generation + 1, ECS_VACANT, 0});
    world->count--;
    world->version++;
    ecs_close_row(&world->tables.items[at.table], at, true);
}

// An observer may move an entity to a table that has been passed, so this goes on until none is
// left.
void ecs_destroy_ownerless(void) {
    for (uint64_t version = 0; version != world->version && ecs_is_direct();) {
        version = world->version;
        for (uint32_t i = 0; i < world->tables.count; i++) {
            const gft_module owner = world->tables.items[i].owner;
            if (!world->tables.items[i].capacity || gft_is_null(owner) ||
                gft_host->module_name(owner)) {
                continue;
            }
            while (world->tables.items[i].count) {
                const ecs_table *table = &world->tables.items[i];
                ecs_destroy(ecs_table_entities(table)[table->count - 1]);
            }
            ecs_table_clear(&world->tables.items[i]);
        }
    }
}
