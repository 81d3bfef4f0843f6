// Checks a capture that has been read from a file, before any memory is taken for it.
#include "capture.h"

enum { MAX_VALUES_GIB = 4 };

typedef struct validation {
    const ecs_capture *captured;
    GFT_ARRAY(uint16_t) generations; // by index: of the living entity, or 0
    gft_bits listed;                 // the indices of the lists in hand
    GFT_MAP(uint32_t) last_table;    // by component's name: the number of the last that had it
    uint32_t tables;                 // so far
    uint64_t bytes;                  // of the values so far
    gft_error *error;
} validation;

typedef enum id_kind { ID_LIVING, ID_FREE, ID_SPARSE } id_kind;

static bool check_id(validation *work, gft_entity id, id_kind kind) {
    if (id.generation - 1 >= ECS_MAX_GENERATION || id.index >= work->captured->index_limit ||
        (kind == ID_SPARSE && work->generations.items[id.index] != id.generation)) {
        return gft_fail(work->error, "no entity can have the id %u:%u", id.index, id.generation);
    }
    if (gft_bits_has(&work->listed, id.index)) {
        return gft_fail(work->error, "two entities have the index %u", id.index);
    }
    if (kind == ID_LIVING) {
        work->generations.items[id.index] = (uint16_t)id.generation;
    }
    return gft_bits_add(&work->listed, id.index) || gft_fail(work->error, "out of memory");
}

static bool check_ids(validation *work, const gft_chunk_list *list, id_kind kind) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < list->chunks.count; i++) {
        const gft_chunk_view view = gft_capture->read_chunk(list->chunks.items[i]);
        ok = (view.type && view.type->layout == gft_type_of(gft_entity)->layout) ||
             gft_fail(work->error, "a list of entities holds something else");
        for (uint32_t n = 0; ok && n < view.count; n++) {
            ok = check_id(work, ((const gft_entity *)view.values)[n], kind);
        }
    }
    return ok;
}

static bool check_column(validation *work, const ecs_captured_column *column, uint32_t rows,
                         bool is_sparse) {
    const gft_type *type = gft_capture->read_chunk(column->type).type;
    if (!type || type->kind != GFT_KIND_STRUCT) {
        return gft_fail(work->error, "a component is not a struct");
    }
    uint32_t *last = gft_map_put(&work->last_table, gft_name_key((gft_name){type->name}));
    if (!last) {
        return gft_fail(work->error, "out of memory");
    }
    if (is_sparse ? *last != 0 : *last == work->tables) {
        return gft_fail(work->error, "the component %s is there twice", type->name);
    }
    *last = work->tables;
    const gft_chunk_list *values = ecs_captured_values(column);
    if (values->chunks.count && gft_capture->count_values(values, type) != rows) {
        return gft_fail(work->error, "there must be one %s for each entity", type->name);
    }
    work->bytes += gft_is_tag(type) ? 0 : (uint64_t)rows * type->size;
    return work->bytes <= (uint64_t)MAX_VALUES_GIB << 30 ||
           gft_fail(work->error, "a capture holds at most %d GiB of components", MAX_VALUES_GIB);
}

static bool check_table(validation *work, const ecs_captured_table *table, bool is_sparse) {
    const uint32_t rows = ecs_count_entities(&table->entities);
    if (rows == 0 || rows == UINT32_MAX || (is_sparse && table->columns.count != 1)) {
        return gft_fail(work->error, "a table has no entities, or the wrong columns");
    }
    work->tables++;
    bool ok = check_ids(work, &table->entities, is_sparse ? ID_SPARSE : ID_LIVING);
    for (uint32_t i = 0; ok && i < table->columns.count; i++) {
        ok = check_column(work, &table->columns.items[i], rows, is_sparse);
    }
    return ok;
}

static bool check_limit(const validation *work) {
    const ecs_capture *captured = work->captured;
    uint64_t ids = ecs_count_entities(&captured->free_ids);
    for (uint32_t i = 0; i < captured->tables.count; i++) {
        ids += ecs_count_entities(&captured->tables.items[i].entities);
    }
    return (ids <= captured->index_limit && ecs_is_plausible_limit(captured->index_limit, ids)) ||
           gft_fail(work->error, "its entities do not fit their limit of %u indices",
                    captured->index_limit);
}

bool ecs_capture_validate(const ecs_capture *captured, gft_error *error) {
    validation work = {.captured = captured, .error = error};
    bool ok = check_limit(&work) && (gft_array_resize(&work.generations, captured->index_limit) ||
                                     gft_fail(error, "out of memory"));
    for (uint32_t i = 0; ok && i < captured->tables.count; i++) {
        ok = check_table(&work, &captured->tables.items[i], false);
    }
    ok = ok && check_ids(&work, &captured->free_ids, ID_FREE);
    for (uint32_t i = 0; ok && i < captured->sparse.count; i++) {
        gft_bits_clear(&work.listed);
        ok = check_table(&work, &captured->sparse.items[i], true);
    }
    gft_array_free(&work.generations);
    gft_bits_free(&work.listed);
    gft_map_free(&work.last_table);
    return ok;
}
