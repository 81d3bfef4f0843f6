// Finds the place of each captured value, and takes all the memory that a restoration needs. What
// it takes for itself is on the runtime's heap, outside the world's budget.
#include "capture.h"

#define HEAP ((gft_allocator){0})

// A struct that no module declares stays as the capture has it.
static uint32_t component_for(const ecs_captured_column *column) {
    const gft_type *type = gft_capture->read_chunk(column->type).type;
    const gft_type *declared = gft_types->find(type->name, NULL);
    return ecs_component_ensure(declared && declared->name == type->name ? declared : type);
}

// The entities of a module that is not in the run are kept by the one that keeps the hierarchy.
static gft_module owner_named(gft_name name) {
    gft_module_info info;
    return !name.text                           ? (gft_module){0}
           : ecs_module_named(name.text, &info) ? info.module
                                                : gft_registry->owner(world->hierarchy);
}

// ECS_NONE on failure.
static uint32_t find_table(ecs_restoration *work, const ecs_captured_table *captured) {
    uint32_t table = ecs_table_empty(owner_named(captured->owner));
    for (uint32_t i = 0; table != ECS_NONE && i < captured->columns.count; i++) {
        const uint32_t component = component_for(&captured->columns.items[i]);
        if (component == ECS_NONE ||
            (ecs_component_at(component)->sparse && !gft_bits_add(&work->made_sparse, component))) {
            return ECS_NONE;
        }
        table = ecs_table_toggle(table, component);
    }
    return table;
}

static bool has_pointers(const gft_type *type) {
    bool found = false;
    for (uint32_t i = 0; !found && type->fields && i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        found =
            field->target || ((field->form == GFT_FORM_PLAIN || field->form == GFT_FORM_FIXED) &&
                              has_pointers(field->type));
    }
    return found;
}

static bool needs_live_values(const gft_type *type) {
    return has_pointers(type) || gft_capture->context()->is_foreign;
}

static void keep_pointers(const gft_type *type, uint8_t *values, const gft_chunk_list *entities) {
    for (uint32_t i = 0; i < entities->chunks.count; i++) {
        const gft_chunk_view view = gft_capture->read_chunk(entities->chunks.items[i]);
        for (uint32_t n = 0; n < view.count; n++, values += type->size) {
            gft_capture->keep_pointers(
                type, values, ecs_stored_value(((const gft_entity *)view.values)[n], type, false));
        }
    }
}

// A copy of the chunks' values in that type, or its defaults if there are no chunks. NULL when
// memory runs out.
static uint8_t *stage(ecs_restoration *work, const gft_chunk_list *list, const gft_type *type,
                      uint32_t count) {
    uint8_t *values = gft_array_reserve(&work->staged, (size_t)work->staged.count + 1)
                          ? gft_allocate_zeroed(HEAP, count, type->size)
                          : NULL;
    if (!values || !gft_capture->copy_chunks(list, type, values)) {
        gft_free(HEAP, values, (size_t)count * type->size);
        return NULL;
    }
    for (size_t i = 0; !list->chunks.count && i < count; i++) {
        memcpy(values + i * type->size, type->defaults, type->size);
    }
    work->staged.items[work->staged.count++] = (ecs_staged_values){type, values, count};
    return values;
}

static uint8_t *stage_column(ecs_restoration *work, const ecs_captured_table *table,
                             const ecs_captured_column *column, const gft_type *type) {
    uint8_t *values =
        stage(work, ecs_captured_values(column), type, ecs_count_entities(&table->entities));
    if (values && needs_live_values(type)) {
        keep_pointers(type, values, &table->entities);
    }
    return values;
}

// `piece` says where the first value goes.
static bool add_chunks(ecs_restoration *work, const gft_chunk_list *list, ecs_piece piece) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < list->chunks.count; i++, piece.row += piece.count) {
        const gft_chunk_view view = gft_capture->read_chunk(list->chunks.items[i]);
        piece.values = view.values;
        piece.count = view.count;
        ok = gft_array_push(&work->pieces, piece);
    }
    return ok;
}

// Cuts `whole` into pieces of a chunk's size.
static bool add_pieces(ecs_restoration *work, ecs_piece whole, uint32_t size) {
    const uint32_t most = size < GFT_CHUNK_BYTES ? GFT_CHUNK_BYTES / size : 1;
    bool ok = true;
    for (uint32_t done = 0; ok && done < whole.count; done += most) {
        ecs_piece piece = whole;
        piece.values = whole.values ? whole.values + (size_t)done * size : NULL;
        piece.row += done;
        piece.count = whole.count - done < most ? whole.count - done : most;
        ok = gft_array_push(&work->pieces, piece);
    }
    return ok;
}

// `whole` has the rows of the captured table.
static bool add_column(ecs_restoration *work, const ecs_captured_table *table,
                       const ecs_captured_column *column, ecs_piece whole) {
    const gft_type *captured = gft_capture->read_chunk(column->type).type;
    const gft_chunk_list *list = ecs_captured_values(column);
    whole.component = ecs_component_named(captured);
    const gft_type *type = ecs_component_at(whole.component)->type;
    if (gft_is_tag(type)) {
        return true;
    }
    if (!list->chunks.count && type->name == world->derived.text) {
        return add_pieces(work, whole, type->size);
    }
    if (list->chunks.count && type == captured && !type->has_containers &&
        !needs_live_values(type)) {
        return add_chunks(work, list, whole);
    }
    whole.values = stage_column(work, table, column, type);
    return whole.values && add_pieces(work, whole, type->size);
}

// Several captured tables go into one if their owners have left the run.
static bool add_table(ecs_restoration *work, const ecs_captured_table *captured, uint32_t index) {
    const ecs_piece whole = {.table = index,
                             .component = ECS_NONE,
                             .row = work->counts.items[index],
                             .count = ecs_count_entities(&captured->entities)};
    const uint32_t rows = work->counts.items[index] += whole.count;
    ecs_table *table = &world->tables.items[index];
    bool ok = (rows <= table->count || ecs_table_grow(table, rows - table->count)) &&
              add_chunks(work, &captured->entities, whole);
    for (uint32_t i = 0; ok && i < captured->columns.count; i++) {
        ok = add_column(work, captured, &captured->columns.items[i], whole);
    }
    return ok;
}

static bool add_sparse(ecs_restoration *work, const ecs_captured_table *captured) {
    const ecs_captured_column *column = captured->columns.items;
    const uint32_t number = component_for(column);
    if (number == ECS_NONE || !gft_array_push(&work->sparse, (ecs_sparse_plan){0})) {
        return false;
    }
    const gft_type *type = ecs_component_at(number)->type;
    ecs_make_sparse(type);
    ecs_sparse_plan *plan = &gft_array_last(&work->sparse);
    plan->component = number;
    plan->count = ecs_count_entities(&captured->entities);
    plan->entities =
        (const void *)stage(work, &captured->entities, gft_type_of(gft_entity), plan->count);
    plan->values = gft_is_tag(type) ? NULL : stage_column(work, captured, column, type);
    bool ok =
        ecs_component_at(number)->sparse && plan->entities && (plan->values || gft_is_tag(type));
    for (uint32_t i = 0; ok && i < plan->count; i++) {
        const gft_entity entity = plan->entities[i];
        ecs_location at;
        ok = ecs_sparse_reserve(ecs_component_at(number), entity.index) &&
             (!ecs_locate(entity, &at) || gft_bits_add(&plan->stays, entity.index));
    }
    return ok;
}

static bool reserve_ids(ecs_restoration *work) {
    const ecs_capture *captured = work->captured;
    const uint32_t limit = ecs_reserve_parked(captured->index_limit, NULL);
    const bool ok =
        gft_array_reserve(&world->records, limit) &&
        gft_array_reserve(&world->free_list, (size_t)ecs_count_entities(&captured->free_ids) +
                                                 (limit - captured->index_limit));
    ecs_views_follow_records();
    return ok;
}

bool ecs_restoration_prepare(ecs_restoration *work) {
    const ecs_capture *captured = work->captured;
    bool ok = true;
    for (uint32_t i = 0; ok && i < captured->sparse.count; i++) {
        ok = add_sparse(work, &captured->sparse.items[i]);
    }
    for (uint32_t i = 0; ok && i < captured->tables.count; i++) {
        const uint32_t table = find_table(work, &captured->tables.items[i]);
        ok = table != ECS_NONE && gft_array_push(&work->tables, table);
    }
    ok = ok && gft_array_resize(&work->counts, world->tables.count);
    for (uint32_t i = 0; ok && i < captured->tables.count; i++) {
        ok = add_table(work, &captured->tables.items[i], work->tables.items[i]);
    }
    for (size_t number = gft_bits_next(&work->made_sparse, 0); ok && number != GFT_NO_BIT;
         number = gft_bits_next(&work->made_sparse, number + 1)) {
        ok = ecs_queries_reserve((uint32_t)number);
    }
    return ok && reserve_ids(work);
}

void ecs_restoration_free(ecs_restoration *work, bool is_applied) {
    for (uint32_t i = 0; i < work->staged.count; i++) {
        const ecs_staged_values staged = work->staged.items[i];
        gft_types->release(staged.type, staged.values, is_applied ? 0 : staged.count);
        gft_free(HEAP, staged.values, (size_t)staged.count * staged.type->size);
    }
    for (uint32_t i = 0; i < work->sparse.count; i++) {
        gft_bits_free(&work->sparse.items[i].stays);
    }
    gft_array_free(&work->tables);
    gft_array_free(&work->counts);
    gft_array_free(&work->pieces);
    gft_array_free(&work->staged);
    gft_array_free(&work->sparse);
    gft_array_free(&work->displaced);
    gft_bits_free(&work->made_sparse);
}
