// Copies the world's columns into chunks. A chunk is shared with the capture before if its rows
// cannot have been written since, or else if it proves to hold the same bytes.
#include "capture.h"

// A smaller column is always compared. That is quick, and also finds a write through a pointer that
// has been kept for longer than it is valid.
enum { LARGE_BYTES = 4 * GFT_CHUNK_BYTES };

typedef struct stamped_column {
    const ecs_stamp *stamps;
    ecs_column_history before;
    bool is_derived; // so its one writer stamps all that it writes
} stamped_column;

static bool has_same_rows(GFT_UNUSED uint32_t first, GFT_UNUSED uint32_t count,
                          const void *context) {
    const ecs_table *table = context;
    return !table->has_lost_rows;
}

// Whether no row has been stamped, and no pointer to one was valid, since the capture before.
static bool is_unwritten(uint32_t first, uint32_t count, const void *context) {
    const stamped_column *column = context;
    // gft_add returns a pointer to the last row, and notes nothing of it.
    bool unwritten = column->stamps && (column->is_derived || first + count < column->before.count);
    for (uint32_t row = first - first % ECS_GROUP; unwritten && row < first + count;
         row += ECS_GROUP) {
        unwritten = ecs_stamp_read(&column->stamps[1 + row / ECS_GROUP]) < column->before.moment &&
                    (column->is_derived || ecs_stamp_read(&column->stamps[ecs_exposure_of(row)]) <
                                               column->before.version);
    }
    return unwritten;
}

// NULL when memory runs out.
static ecs_captured_column *add_column(ecs_captured_table *captured, ecs_component *component) {
    component->type_chunk = gft_capture->add_chunk(component->type, NULL, 0, component->type_chunk);
    return !gft_is_null(component->type_chunk) &&
                   gft_array_push(&captured->columns,
                                  (ecs_captured_column){.type = component->type_chunk})
               ? &gft_array_last(&captured->columns)
               : NULL;
}

static bool take_values(const ecs_table *table, const ecs_column *column,
                        ecs_column_history *history, gft_chunk_list *list) {
    ecs_component *component = ecs_component_at(column->component);
    const bool is_large = (size_t)table->count * column->size >= LARGE_BYTES;
    const stamped_column stamped = {is_large ? column->stamps : NULL, *history,
                                    component->type->name == world->derived.text};
    gft_chunk_list before = {0};
    const bool is_tallied = is_large && !component->tracked && history->moment &&
                            gft_chunk_list_copy(&before, &history->chunks);
    const bool ok = gft_capture->add_chunks(&(gft_chunk_source){.count = table->count,
                                                                .type = component->type,
                                                                .values = column->data,
                                                                .earlier = &history->chunks,
                                                                .is_unchanged = is_unwritten,
                                                                .context = &stamped},
                                            list);
    if (is_tallied) {
        ecs_tally_chunks(component, &before, list);
    } else if (component->is_watched && history->moment) {
        ecs_tally_stamps(component, column->stamps, table->count, history->moment);
    }
    gft_array_free(&before.chunks);
    history->moment = world->clock;
    history->version = world->version;
    history->count = table->count;
    return ok;
}

static bool take_column(ecs_captured_table *captured, ecs_table *table, uint32_t number,
                        bool with_derived) {
    const ecs_column *column = &table->columns.items[number];
    ecs_component *component = ecs_component_at(column->component);
    const bool is_derived = component->type->name == world->derived.text;
    ecs_captured_column *out = add_column(captured, component);
    return out && (!column->size || (is_derived && !with_derived) ||
                   take_values(table, column, &table->history.items[1 + number],
                               is_derived ? &out->gft_unchecked : &out->values));
}

static bool take_table(ecs_captured_table *captured, ecs_table *table, bool with_derived) {
    captured->owner.text = gft_host->module_name(table->owner);
    bool ok = gft_array_resize(&table->history, 1 + (size_t)table->columns.count) &&
              gft_capture->add_chunks(&(gft_chunk_source){.count = table->count,
                                                          .type = gft_type_of(gft_entity),
                                                          .values = table->entities.data,
                                                          .earlier = &table->history.items->chunks,
                                                          .is_unchanged = has_same_rows,
                                                          .context = table},
                                      &captured->entities);
    for (uint32_t i = 0; ok && i < table->columns.count; i++) {
        ok = take_column(captured, table, i, with_derived);
    }
    table->has_lost_rows &= !ok;
    return ok;
}

static bool take_tables(ecs_capture *captured) {
    const bool with_derived = !ecs_hierarchy_can_derive();
    bool ok = true;
    for (uint32_t i = 0; ok && i < world->sorted_tables.count; i++) {
        ecs_table *table = &world->tables.items[world->sorted_tables.items[i]];
        ok = !table->count || (gft_array_push(&captured->tables, (ecs_captured_table){0}) &&
                               take_table(&gft_array_last(&captured->tables), table, with_derived));
    }
    ecs_review_watches();
    return ok;
}

// Takes values that have been gathered from several places.
static bool take_gathered(const gft_type *type, const void *values, uint32_t count,
                          ecs_column_history *history, gft_chunk_list *list) {
    return gft_capture->add_chunks(
        &(gft_chunk_source){
            .count = count, .type = type, .values = values, .earlier = &history->chunks},
        list);
}

static bool take_sparse(ecs_capture *captured, ecs_component *component) {
    GFT_ARRAY(gft_entity) entities = {0};
    GFT_ARRAY(uint8_t) values = {0};
    bool ok = true;
    for (uint32_t page = 0; page < component->pages.count; page++) {
        for (uint64_t left = component->pages.items[page].present; ok && left; left &= left - 1) {
            const uint32_t index = page * ECS_GROUP + gft_lowest_bit(left), end = values.count;
            ok = gft_array_push(&entities, (gft_entity){index, ecs_record(index).generation}) &&
                 gft_array_resize(&values, (size_t)end + component->size);
            if (ok && component->size) {
                ecs_copy(values.items + end, ecs_sparse_value(component, index), component->size);
            }
        }
    }
    if (ok && entities.count) {
        ecs_captured_table *table = gft_array_push(&captured->sparse, (ecs_captured_table){0})
                                        ? &gft_array_last(&captured->sparse)
                                        : NULL;
        ecs_captured_column *column = table ? add_column(table, component) : NULL;
        ok = column &&
             take_gathered(gft_type_of(gft_entity), entities.items, entities.count,
                           &component->history[0], &table->entities) &&
             take_gathered(component->type, values.items, values.count ? entities.count : 0,
                           &component->history[1], &column->values);
    }
    gft_array_free(&entities);
    gft_array_free(&values);
    return ok;
}

static bool take_free_ids(ecs_capture *captured) {
    if (world->free_version == world->version && world->free_count == world->free_list.count &&
        gft_capture->share_chunks(&world->free_history.chunks, &captured->free_ids)) {
        return true;
    }
    GFT_ARRAY(gft_entity) ids = {0};
    bool ok = gft_array_reserve(&ids, world->free_list.count);
    for (; ok && ids.count < world->free_list.count; ids.count++) {
        const uint32_t index = world->free_list.items[ids.count];
        ids.items[ids.count] = (gft_entity){index, ecs_record(index).generation};
    }
    ok = ok && take_gathered(gft_type_of(gft_entity), ids.items, ids.count, &world->free_history,
                             &captured->free_ids);
    world->free_version = ok ? world->version : 0;
    world->free_count = ids.count;
    gft_array_free(&ids);
    return ok;
}

bool ecs_capture_take(ecs_capture *captured) {
    captured->index_limit = world->records.count;
    bool ok = take_tables(captured) && take_free_ids(captured);
    for (uint32_t i = 0; ok && i < world->sparse.count; i++) {
        ok = take_sparse(captured, ecs_component_at(world->sparse.items[i]));
    }
    ecs_captured_details *details = &captured->gft_unchecked;
    for (uint32_t i = 0; ok && i < world->components.count; i++) {
        const ecs_component *component = ecs_component_at(i);
        ok = gft_is_null(component->singleton) ||
             gft_array_push(&details->singletons, (ecs_captured_singleton){{component->type->name},
                                                                           component->singleton});
    }
    for (uint32_t i = 0; ok && i < world->sorted_tables.count; i++) {
        const ecs_table *table = &world->tables.items[world->sorted_tables.items[i]];
        ok = !table->capacity ||
             gft_array_push(&details->capacities,
                            (ecs_captured_capacity){table->sort_key, table->capacity});
    }
    return ok && (gft_capture->context()->kind != GFT_CAPTURE_KEYFRAME ||
                  ecs_unseen_take(&details->unseen));
}
