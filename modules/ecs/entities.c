// Entities: their records, and the moves between tables that adding and removing components make.
#include "world.h"

// An unpacked record. A free one has FREE as its table, the generation that it will be given out
// with, and the next free index plus one as its row.
typedef struct place {
    uint32_t generation;
    uint32_t table;
    uint32_t row;
} place;

enum { FREE = ECS_MAX_TABLES };

static place read_record(uint32_t index) {
    const uint64_t bits = world->records.items[index];
    return (place){(uint32_t)bits & ECS_MAX_GENERATION,
                   (uint32_t)(bits >> ECS_GENERATION_BITS) & ECS_MAX_TABLES,
                   (uint32_t)(bits >> (ECS_GENERATION_BITS + ECS_TABLE_BITS))};
}

static void write_record(uint32_t index, place at) {
    world->records.items[index] = at.generation | (uint64_t)at.table << ECS_GENERATION_BITS |
                                  (uint64_t)at.row << (ECS_GENERATION_BITS + ECS_TABLE_BITS);
}

static bool locate(gft_entity entity, place *at) {
    if (entity.index >= world->records.count) {
        return false;
    }
    *at = read_record(entity.index);
    return at->generation == entity.generation && at->table != FREE;
}

// As `locate`, for a change that the caller expects to succeed.
static bool locate_for(const char *action, gft_entity entity, place *at) {
    if (!ecs_may_change(action)) {
        return false;
    }
    if (!locate(entity, at)) {
        gft_log_error(
            "%s called %s with %s; test it with gft_ecs->alive first", ecs_caller(), action,
            gft_is_null(entity) ? "a null entity" : "a stale entity, which has been destroyed");
        return false;
    }
    return true;
}

// An index whose generations have run out is retired, so that no handle is ever given twice.
static void free_record(gft_entity entity) {
    if (entity.generation == ECS_MAX_GENERATION) {
        write_record(entity.index, (place){0, FREE, 0});
    } else {
        write_record(entity.index, (place){entity.generation + 1, FREE, world->first_free});
        world->first_free = entity.index + 1;
    }
    world->count--;
}

static bool reserve_record(void) {
    if (world->first_free) {
        return true;
    }
    if (world->records.count == ECS_MAX_ENTITIES) {
        gft_log_error("a world holds at most %d entities", ECS_MAX_ENTITIES);
        return false;
    }
    if (!gft_array_push(&world->records, 0)) {
        return false;
    }
    world->first_free = world->records.count;
    write_record(world->first_free - 1, (place){1, FREE, 0});
    return true;
}

// The common sizes become single moves instead of calls.
static inline void copy_value(void *to, const void *from, uint32_t size) {
    switch (size) {
    case 4:
        memcpy(to, from, 4);
        break;
    case 8:
        memcpy(to, from, 8);
        break;
    case 12:
        memcpy(to, from, 12);
        break;
    case 16:
        memcpy(to, from, 16);
        break;
    default:
        memcpy(to, from, size);
    }
}

// The table has room for it.
static uint32_t append_row(uint32_t index, gft_entity entity) {
    ecs_table *table = &world->tables.items[index];
    const uint32_t row = table->count++;
    ecs_table_entities(table)[row] = entity;
    write_record(entity.index, (place){entity.generation, index, row});
    world->version++;
    return row;
}

// Fills a row, whose values have been moved or released, with the table's last.
static void close_row(place at) {
    ecs_table *table = &world->tables.items[at.table];
    const uint32_t last = --table->count;
    world->version++;
    if (at.row == last) {
        return;
    }
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const ecs_column *column = &table->columns.items[i];
        copy_value(ecs_value(column, at.row), ecs_value(column, last), column->size);
    }
    const gft_entity moved = ecs_table_entities(table)[last];
    ecs_table_entities(table)[at.row] = moved;
    write_record(moved.index, (place){moved.generation, at.table, at.row});
}

// Moves the entity to the table with or without the component, and updates `at`. A value that it
// gains is left unwritten.
static bool toggle(gft_entity entity, place *at, uint32_t component) {
    const uint32_t to = ecs_table_toggle(at->table, component);
    if (to == ECS_NONE || !ecs_table_reserve(&world->tables.items[to])) {
        gft_log_error("no room to move an entity of %s for the component %s", ecs_caller(),
                      world->components.items[component].type->name);
        return false;
    }
    const uint32_t row = append_row(to, entity);
    const ecs_table *source = &world->tables.items[at->table];
    for (uint32_t i = 0; i < source->columns.count; i++) {
        const ecs_column *column = &source->columns.items[i];
        const ecs_column *target = ecs_table_column(&world->tables.items[to], column->component);
        if (target) {
            copy_value(ecs_value(target, row), ecs_value(column, at->row), column->size);
        } else {
            ecs_value_release(column, at->row);
        }
    }
    close_row(*at);
    *at = (place){entity.generation, to, row};
    return true;
}

static void *value_at(place at, uint32_t component) {
    const ecs_column *column = ecs_table_column(&world->tables.items[at.table], component);
    return column ? ecs_value(column, at.row) : NULL;
}

static uint32_t find_component(const gft_type *type) {
    const uint32_t component = ecs_component_cached(type);
    return component != ECS_NONE ? component : ecs_component_find(type);
}

gft_entity ecs_create(void) {
    if (!ecs_may_change("gft_ecs->create")) {
        return (gft_entity){0};
    }
    const uint32_t table = ecs_table_empty(gft_host->caller());
    if (table == ECS_NONE || !ecs_table_reserve(&world->tables.items[table]) || !reserve_record()) {
        gft_log_error("no room for another entity of %s", ecs_caller());
        return (gft_entity){0};
    }
    const place unused = read_record(world->first_free - 1);
    const gft_entity entity = {world->first_free - 1, unused.generation};
    world->first_free = unused.row;
    world->count++;
    append_row(table, entity);
    return entity;
}

void ecs_destroy(gft_entity entity) {
    place at;
    if (gft_is_null(entity) || !locate_for("gft_ecs->destroy", entity, &at)) {
        return;
    }
    const ecs_table *table = &world->tables.items[at.table];
    for (uint32_t i = 0; i < table->columns.count; i++) {
        ecs_value_release(&table->columns.items[i], at.row);
    }
    close_row(at);
    free_record(entity);
}

void ecs_destroy_ownerless(void) {
    for (uint32_t i = 0; i < world->tables.count; i++) {
        ecs_table *table = &world->tables.items[i];
        if (gft_is_null(table->owner) || gft_host->module_name(table->owner)) {
            continue;
        }
        for (uint32_t row = table->count; row-- > 0;) {
            free_record(ecs_table_entities(table)[row]);
        }
        ecs_table_clear(table);
    }
}

bool ecs_alive(gft_entity entity) {
    place at;
    return locate(entity, &at);
}

void *ecs_add(gft_entity entity, const gft_type *type) {
    place at;
    if (!locate_for("gft_add", entity, &at)) {
        return NULL;
    }
    const uint32_t component = ecs_component_claim(type);
    void *value = value_at(at, component);
    if (value || component == ECS_NONE || !toggle(entity, &at, component)) {
        return value;
    }
    value = value_at(at, component);
    GFT_ASSERT(value);
    copy_value(value, type->defaults, type->size);
    return value;
}

void ecs_remove(gft_entity entity, const gft_type *type) {
    place at;
    if (locate_for("gft_remove", entity, &at)) {
        const uint32_t component = find_component(type);
        if (value_at(at, component)) {
            toggle(entity, &at, component);
        }
    }
}

void *ecs_get(gft_entity entity, const gft_type *type) {
    place at;
    return locate(entity, &at) ? value_at(at, find_component(type)) : NULL;
}

const gft_type *ecs_component_at(gft_entity entity, uint32_t index) {
    place at;
    if (!locate(entity, &at) || index >= world->tables.items[at.table].columns.count) {
        return NULL;
    }
    const ecs_column *column = &world->tables.items[at.table].columns.items[index];
    return world->components.items[column->component].type;
}
