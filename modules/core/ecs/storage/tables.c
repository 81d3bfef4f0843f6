// Finds or makes the table for a set of components, and caches the edges between tables.
#include "storage.h"

// An entity's record could name more tables than this, but each new table is inserted into sorted
// lists, and for a million tables that takes 40 s.
enum { MAX_TABLES = 100000 };

enum { FIRST_CAPACITY = 8 };
// The capacity from which a table's growth counts for the spawn limit, and from which it is
// trimmed.
enum { MEASURED_CAPACITY = 1024, TRIMMED_CAPACITY = 1 << 16 };

static ecs_table blank_table(gft_module owner, uint64_t owner_name) {
    return (ecs_table){.entities = {.size = sizeof(gft_entity), .component = ECS_NONE},
                       .columns.allocator = world->allocator,
                       .links.allocator = world->allocator,
                       .owner = owner,
                       .owner_name = owner_name};
}

static void discard(ecs_table *draft) {
    gft_types->release(gft_type_of(ecs_table), draft, 1);
}

// NULL when memory runs out.
static ecs_link *make_link(ecs_table *table, uint32_t component) {
    return component < table->links.count || gft_array_resize(&table->links, (size_t)component + 1)
               ? &table->links.items[component]
               : NULL;
}

static bool append_column(ecs_table *draft, uint32_t component) {
    ecs_link *link = make_link(draft, component);
    if (!link || !gft_array_push(&draft->columns, ecs_column_for(component))) {
        return false;
    }
    link->column = draft->columns.count;
    return true;
}

static uint64_t hash_table(const ecs_table *table) {
    uint64_t hash = table->owner_name;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        hash = gft_hash_add(hash, table->columns.items[i].component);
    }
    return hash;
}

static bool same_shape(const ecs_table *a, const ecs_table *b) {
    bool same = gft_same(a->owner, b->owner) && a->columns.count == b->columns.count;
    for (uint32_t i = 0; same && i < a->columns.count; i++) {
        same = a->columns.items[i].component == b->columns.items[i].component;
    }
    return same;
}

// Works out the flags and the views for one table.
static void refresh_table(ecs_table *table) {
    const uint32_t index = (uint32_t)(table - world->tables.items);
    table->observed = table->stamped = false;
    table->plain = world->leaving.count == 0;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const ecs_column *column = &table->columns.items[i];
        const ecs_component *component = ecs_component_at(column->component);
        table->stamped |= column->stamps != NULL;
        table->observed |= ecs_is_observed(column->component, GFT_ON_REMOVE);
        table->plain &= !table->observed && !column->has_containers && !component->logs_removals;
        ecs_view_show_column(index, column);
    }
}

void ecs_tables_refresh(void) {
    ecs_forget_shortcuts();
    for (uint32_t i = 0; i < world->tables.count; i++) {
        refresh_table(&world->tables.items[i]);
    }
}

bool ecs_table_grow(ecs_table *table, uint32_t more) {
    const uint32_t needed = table->count + more;
    if (needed <= table->capacity) {
        return true;
    }
    uint32_t capacity = table->capacity ? table->capacity * 2 : FIRST_CAPACITY;
    capacity = capacity < needed ? needed : capacity;
    // If only some columns grow, those keep their room for the next attempt. The rows are stamped
    // either way, for those who keep pointers to them.
    bool grown = ecs_column_reserve(&table->entities, table->count, capacity);
    for (uint32_t i = 0; i < table->columns.count; i++) {
        grown = grown && ecs_column_reserve(&table->columns.items[i], table->count, capacity);
        ecs_stamp_rows(table->columns.items[i].stamps, 0, table->count);
    }
    table->capacity = grown ? capacity : table->capacity;
    if (capacity >= MEASURED_CAPACITY) {
        world->growth.is_due = true;
        world->last_empty_table = ECS_NONE; // so that the next creation takes the slow path
    }
    ecs_forget_shortcuts();
    refresh_table(table);
    return grown;
}

// True if it has moved.
static bool fit_column(ecs_column *column, uint32_t count, uint32_t capacity) {
    const bool is_wasteful =
        column->capacity >= TRIMMED_CAPACITY && capacity < column->capacity / 4;
    return (capacity > column->capacity || is_wasteful) &&
           ecs_column_resize(column, count, capacity < FIRST_CAPACITY ? FIRST_CAPACITY : capacity);
}

void ecs_table_set_capacity(ecs_table *table, uint32_t capacity) {
    bool has_moved = fit_column(&table->entities, table->count, capacity);
    uint32_t room = table->entities.capacity;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        ecs_column *column = &table->columns.items[i];
        has_moved |= fit_column(column, table->count, capacity);
        room = column->capacity < room ? column->capacity : room;
    }
    table->capacity = capacity < room ? capacity : room;
    if (has_moved) {
        ecs_forget_shortcuts();
        refresh_table(table);
    }
}

void ecs_table_clear(ecs_table *table) {
    for (uint32_t i = 0; i < table->columns.count; i++) {
        ecs_column *column = &table->columns.items[i];
        ecs_column_free(column, ecs_component_at(column->component)->type, table->count);
    }
    ecs_column_free(&table->entities, gft_type_of(gft_entity), table->count);
    table->count = 0;
    table->capacity = 0;
    table->has_lost_rows = true;
    ecs_forget_shortcuts();
    world->version++;
}

static uint64_t sort_key_of(const ecs_table *table) {
    uint64_t sort_key = table->owner_name;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const gft_type *type = ecs_component_at(table->columns.items[i].component)->type;
        sort_key = gft_hash_add(sort_key, gft_hash_text(type->name));
    }
    return sort_key;
}

static bool add_table(ecs_table *draft, uint64_t key) {
    if (world->tables.count == MAX_TABLES) {
        gft_log_error("a world holds at most %d combinations of components", MAX_TABLES);
        return false;
    }
    draft->sort_key = sort_key_of(draft);
    ecs_forget_shortcuts();
    if (!gft_array_reserve(&world->sorted_tables, (size_t)world->sorted_tables.count + 1) ||
        !gft_array_push(&world->tables, *draft)) {
        return false;
    }
    uint32_t *entry = gft_map_put(&world->table_by_hash, key);
    if (!entry || !ecs_queries_add_table()) {
        gft_map_remove(&world->table_by_hash, key);
        world->tables.count--;
        return false;
    }
    *entry = world->tables.count - 1;
    ecs_table_insert(world->sorted_tables.items, &world->sorted_tables.count, *entry);
    return true;
}

// A module that joins the run again has a new handle. With its first entity it takes over the
// tables that it left, once they are empty, so that coming and going adds none.
static bool inherit(const ecs_table *left, const ecs_table *draft) {
    const gft_module departed = left->owner;
    if (left->columns.count || draft->columns.count || left->owner_name != draft->owner_name ||
        gft_is_null(departed) || !gft_host->module_name(draft->owner)) {
        return false;
    }
    ecs_table *const end = world->tables.items + world->tables.count;
    for (const ecs_table *table = world->tables.items; table < end; table++) {
        if (gft_same(table->owner, departed) && table->count) {
            return false;
        }
    }
    for (ecs_table *table = world->tables.items; table < end; table++) {
        table->owner = gft_same(table->owner, departed) ? draft->owner : table->owner;
    }
    ecs_forget_shortcuts();
    return true;
}

// The table of the draft's shape. The draft becomes that table, or is discarded.
static uint32_t find_or_make(ecs_table *draft) {
    uint64_t key = hash_table(draft);
    for (const uint32_t *found; (found = gft_map_get(&world->table_by_hash, key)); key++) {
        const ecs_table *table = &world->tables.items[*found];
        if (same_shape(table, draft) || inherit(table, draft)) {
            discard(draft);
            return *found;
        }
    }
    if (!add_table(draft, key)) {
        discard(draft);
        return ECS_NONE;
    }
    return world->tables.count - 1;
}

uint32_t ecs_table_empty(gft_module owner) {
    const uint32_t last = world->last_empty_table;
    if (last >= world->tables.count || !gft_same(world->tables.items[last].owner, owner)) {
        const char *name = gft_host->module_name(owner);
        ecs_table draft = blank_table(owner, gft_hash_text(name ? name : ""));
        world->last_empty_table = find_or_make(&draft);
    }
    return world->last_empty_table;
}

static bool draft_toggled(ecs_table *draft, const ecs_table *from, uint32_t component) {
    bool to_insert = !ecs_table_has(from, component);
    for (uint32_t i = 0; i < from->columns.count; i++) {
        const uint32_t kept = from->columns.items[i].component;
        if (to_insert && ecs_component_sorts_before(component, kept)) {
            to_insert = false;
            if (!append_column(draft, component)) {
                return false;
            }
        }
        if (kept != component && !append_column(draft, kept)) {
            return false;
        }
    }
    return !to_insert || append_column(draft, component);
}

// An edge only saves time, so one that there is no memory for is no failure.
static void remember_edge(uint32_t from, uint32_t component, uint32_t to) {
    ecs_link *link = make_link(&world->tables.items[from], component);
    if (link) {
        link->neighbor = to + 1;
    }
}

uint32_t ecs_table_toggle(uint32_t from, uint32_t component) {
    const ecs_table *table = &world->tables.items[from];
    if (ecs_table_link(table, component).neighbor) {
        return ecs_table_link(table, component).neighbor - 1;
    }
    ecs_table draft = blank_table(table->owner, table->owner_name);
    if (!draft_toggled(&draft, table, component)) {
        discard(&draft);
        return ECS_NONE;
    }
    const uint32_t to = find_or_make(&draft);
    if (to != ECS_NONE) {
        remember_edge(from, component, to);
        remember_edge(to, component, from);
    }
    return to;
}
