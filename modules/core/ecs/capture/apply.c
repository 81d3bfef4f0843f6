// Writes a prepared restoration into the world. Only the pieces that differ are copied and stamped,
// and the entities that lose components are logged, so other modules catch up as after any change.
#include "capture.h"

// Fewer pieces than this are not worth waking the workers for.
enum { PIECES_PER_JOB = 4, FEWEST_SHARED_OUT = 16 };

enum { SPARE_ROWS = 1024 };

static void erase_sparse(const ecs_restoration *work, uint32_t number) {
    ecs_component *component = ecs_component_at(number);
    const gft_bits none = {0}, *stays = &none;
    for (uint32_t i = 0; i < work->sparse.count; i++) {
        stays = work->sparse.items[i].component == number ? &work->sparse.items[i].stays : stays;
    }
    for (uint32_t page = 0; page < component->pages.count; page++) {
        for (uint64_t left = component->pages.items[page].present; left; left &= left - 1) {
            const uint32_t index = page * ECS_GROUP + gft_lowest_bit(left);
            if (!gft_bits_has(stays, index)) {
                ecs_sparse_erase(component, (gft_entity){index, ecs_record(index).generation});
            }
        }
    }
}

static void write_sparse(const ecs_sparse_plan *plan) {
    ecs_component *component = ecs_component_at(plan->component);
    const size_t size = component->size;
    for (uint32_t i = 0; i < plan->count; i++) {
        const uint32_t index = plan->entities[i].index;
        uint8_t *value = ecs_sparse_value(component, index);
        const uint8_t *captured = size ? plan->values + i * size : value;
        const bool is_there = ecs_sparse_has(component, index);
        if (is_there && component->type->has_containers) {
            gft_types->release(component->type, value, 1);
        }
        if (!is_there || memcmp(value, captured, size) != 0) {
            ecs_copy(value, captured, size);
            ecs_sparse_mark(component, index);
        }
    }
}

static void release_containers(const ecs_table *table) {
    for (uint32_t i = 0; table->count && i < table->columns.count; i++) {
        const ecs_column *column = &table->columns.items[i];
        if (column->has_containers) {
            gft_types->release(ecs_component_at(column->component)->type, column->data,
                               table->count);
        }
    }
}

// Entities are only compared here, since their records need the old ones.
static void copy_piece(ecs_piece *piece) {
    const ecs_table *table = &world->tables.items[piece->table];
    const bool has_entities = piece->component == ECS_NONE;
    const ecs_column *column =
        has_entities ? &table->entities : ecs_table_column(table, piece->component);
    const uint32_t end = piece->row + piece->count;
    if (!piece->values) {
        for (uint32_t row = piece->row > table->count ? piece->row : table->count; row < end;
             row++) {
            ecs_copy(ecs_value(column, row), ecs_component_at(piece->component)->type->defaults,
                     column->size);
        }
        return;
    }
    const size_t size = (size_t)piece->count * column->size;
    piece->differs =
        end > table->count || memcmp(ecs_value(column, piece->row), piece->values, size) != 0;
    if (piece->differs && !has_entities) {
        memcpy(ecs_value(column, piece->row), piece->values, size);
    }
    piece->differs |= column->has_containers;
}

static void copy_pieces(gft_range range, void *context) {
    const ecs_restoration *work = context;
    for (uint32_t i = range.begin; i < range.end; i++) {
        copy_piece(&work->pieces.items[i]);
    }
}

// Logs for each of the table's components that the entity has lost it, unless it has it again.
static void log_losses(ecs_displaced displaced) {
    const ecs_table *table = &world->tables.items[displaced.table];
    ecs_location at = {0};
    const bool lives = ecs_locate(displaced.entity, &at);
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const uint32_t component = table->columns.items[i].component;
        if (!lives || !ecs_value_at(displaced.entity, at, component)) {
            ecs_note_removal(ecs_component_at(component), displaced.entity);
        }
    }
}

// Takes the entities of those rows out of the records, as far as the table has such rows.
static void displace(ecs_restoration *work, uint32_t index, uint32_t row, uint32_t end) {
    const ecs_table *table = &world->tables.items[index];
    for (end = end < table->count ? end : table->count; row < end; row++) {
        const ecs_displaced displaced = {ecs_table_entities(table)[row], index};
        world->records.items[displaced.entity.index] = ECS_RETIRED;
        if (!table->plain && !gft_array_push(&work->displaced, displaced)) {
            log_losses(displaced); // a log may list an entity that has the component again
        }
    }
}

static void place(const ecs_piece *piece) {
    const ecs_table *table = &world->tables.items[piece->table];
    gft_entity *entities = ecs_table_entities(table);
    memcpy(entities + piece->row, piece->values, piece->count * sizeof *entities);
    for (uint32_t row = piece->row; row < piece->row + piece->count; row++) {
        world->records.items[entities[row].index] =
            ecs_pack((ecs_location){entities[row].generation, piece->table, row});
    }
}

// The list is taken from its end: first the capture's ids, then the indices between parked ones.
static void restore_free_ids(const ecs_capture *captured) {
    uint64_t *records = world->records.items;
    const uint32_t limit = ecs_reserve_parked(captured->index_limit, NULL);
    for (uint32_t i = captured->index_limit; i < limit; i++) {
        records[i] = ecs_pack((ecs_location){1, ECS_FREE, 0});
    }
    ecs_reserve_parked(captured->index_limit, records);
    world->records.count = limit;
    world->free_list.count = 0;
    for (uint32_t i = limit; i-- > captured->index_limit;) {
        if (records[i] != ECS_RETIRED) {
            world->free_list.items[world->free_list.count++] = i;
        }
    }
    for (uint32_t i = 0; i < captured->free_ids.chunks.count; i++) {
        const gft_chunk_view view = gft_capture->read_chunk(captured->free_ids.chunks.items[i]);
        for (uint32_t n = 0; n < view.count; n++) {
            const gft_entity id = ((const gft_entity *)view.values)[n];
            records[id.index] = ecs_pack((ecs_location){id.generation, ECS_FREE, 0});
            world->free_list.items[world->free_list.count++] = id.index;
        }
    }
}

static void restore_ids(ecs_restoration *work) {
    for (uint32_t i = 0; i < world->free_list.count; i++) {
        world->records.items[world->free_list.items[i]] = ECS_RETIRED;
    }
    for (uint32_t i = world->records.count; i < work->captured->index_limit; i++) {
        world->records.items[i] = ECS_RETIRED;
    }
    for (uint32_t i = 0; i < work->pieces.count; i++) {
        const ecs_piece *piece = &work->pieces.items[i];
        if (piece->differs && piece->component == ECS_NONE) {
            displace(work, piece->table, piece->row, piece->row + piece->count);
        }
    }
    world->count = 0;
    for (uint32_t i = 0; i < world->tables.count; i++) {
        displace(work, i, work->counts.items[i], UINT32_MAX);
        world->count += world->tables.items[i].count = work->counts.items[i];
    }
    for (uint32_t i = 0; i < work->pieces.count; i++) {
        if (work->pieces.items[i].differs && work->pieces.items[i].component == ECS_NONE) {
            place(&work->pieces.items[i]);
        }
    }
    restore_free_ids(work->captured);
}

// All columns are stamped, since what is derived from one may be read with another.
static void stamp(const ecs_piece *piece) {
    const ecs_table *table = &world->tables.items[piece->table];
    for (uint32_t i = 0; i < table->columns.count; i++) {
        ecs_stamp_rows(table->columns.items[i].stamps, piece->row, piece->row + piece->count);
    }
}

// Has the next capture compare with these chunks. Without memory for that, it has the older ones.
static void remember(ecs_column_history *history, const gft_chunk_list *list) {
    if (list->chunks.count) {
        gft_chunk_list_copy(&history->chunks, list);
    }
    history->moment = 0;
}

static void remember_table(ecs_table *table, const ecs_captured_table *captured) {
    if (gft_array_resize(&table->history, 1 + (size_t)table->columns.count)) {
        remember(table->history.items, &captured->entities);
        for (uint32_t i = 0; i < captured->columns.count; i++) {
            remember(&table->history.items[1 + i],
                     ecs_captured_values(&captured->columns.items[i]));
        }
    }
}

static void restore_tables(ecs_restoration *work) {
    for (uint32_t i = 0; i < world->tables.count; i++) {
        release_containers(&world->tables.items[i]);
        world->tables.items[i].has_lost_rows = true;
    }
    if (work->pieces.count < FEWEST_SHARED_OUT) {
        copy_pieces((gft_range){.end = work->pieces.count}, work);
    } else {
        gft_jobs->parallel_for(work->pieces.count, PIECES_PER_JOB, copy_pieces, work);
    }
    restore_ids(work);
    for (uint32_t i = 0; i < work->pieces.count; i++) {
        if (work->pieces.items[i].differs) {
            stamp(&work->pieces.items[i]);
        }
    }
    for (uint32_t i = 0; i < work->tables.count; i++) {
        remember_table(&world->tables.items[work->tables.items[i]],
                       &work->captured->tables.items[i]);
    }
}

// A file must not be able to claim much memory for rows that it lacks. Nor is an empty table given
// new memory, which it may never use, on a file's word.
static uint32_t trusted_capacity(const ecs_table *table, uint32_t capacity) {
    const uint32_t most = table->count ? 2 * table->count + SPARE_ROWS : table->capacity;
    return gft_capture->context()->is_foreign && capacity > most ? most : capacity;
}

static void restore_capacities(const ecs_captured_details *details) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < world->sorted_tables.count; i++) {
        ecs_table *table = &world->tables.items[world->sorted_tables.items[i]];
        uint32_t capacity = 0;
        for (; next < details->capacities.count &&
               details->capacities.items[next].sort_key <= table->sort_key;
             next++) {
            const ecs_captured_capacity *captured = &details->capacities.items[next];
            capacity = captured->sort_key == table->sort_key ? captured->capacity : 0;
        }
        capacity = trusted_capacity(table, capacity);
        ecs_table_set_capacity(table, capacity > table->count ? capacity : table->count);
    }
}

static void restore_singletons(const ecs_captured_details *details) {
    for (uint32_t i = 0; i < world->components.count; i++) {
        ecs_component_at(i)->singleton = (gft_entity){0};
    }
    for (uint32_t i = 0; i < details->singletons.count; i++) {
        const uint32_t number = ecs_component_of_name(details->singletons.items[i].component);
        if (number != ECS_NONE) {
            ecs_component_at(number)->singleton = details->singletons.items[i].entity;
        }
    }
}

// A seek goes back to before the component was made sparse, and the build that did so will again.
static void restore_storage(uint32_t component) {
    ecs_make_dense(component);
    if (!gft_capture->context()->rewinds_content || gft_capture->context()->is_foreign) {
        ecs_make_sparse(ecs_component_at(component)->type);
    }
}

void ecs_restoration_apply(ecs_restoration *work) {
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        erase_sparse(work, world->sparse.items[i]);
    }
    restore_tables(work);
    for (uint32_t i = 0; i < work->sparse.count; i++) {
        write_sparse(&work->sparse.items[i]);
    }
    for (uint32_t i = 0; i < work->displaced.count; i++) {
        log_losses(work->displaced.items[i]);
    }
    restore_capacities(&work->captured->gft_unchecked);
    restore_singletons(&work->captured->gft_unchecked);
    for (size_t number = gft_bits_next(&work->made_sparse, 0); number != GFT_NO_BIT;
         number = gft_bits_next(&work->made_sparse, number + 1)) {
        restore_storage((uint32_t)number);
    }
    world->growth = (ecs_growth){0};
    world->version++;
    ecs_views_follow_records();
    ecs_views_open();
}
