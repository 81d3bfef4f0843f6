// The world's part in captures. Each of its files calls only those that stand above it here.
//
// These structs are a stored format, which later releases read by their fields' names.
#ifndef ECS_CAPTURE_H
#define ECS_CAPTURE_H

#include "../changes/changes.h"

GFT_STRUCT(ecs_captured_column,
    (gft_chunk, type),               // of no values
    (gft_chunk_list, values),        // none for a tag, or for the derived component
    (gft_chunk_list, gft_unchecked)); // the derived component's values, unless they are left out

// A table that has rows. For a sparse component: its one column, in the order of entities' indices.
GFT_STRUCT(ecs_captured_table,
    (gft_name, owner),
    (gft_chunk_list, entities),
    (array(ecs_captured_column), columns));

// The entity that was last found to have a component, which decides among several that do.
GFT_STRUCT(ecs_captured_singleton,
    (gft_name, component),
    (gft_entity, entity));

// When a table grows next, which has all its rows count as changed.
GFT_STRUCT(ecs_captured_capacity,
    (uint64_t, sort_key),
    (uint32_t, capacity));

// What decides the future, and yet may differ between equal worlds.
GFT_STRUCT(ecs_captured_details,
    (array(ecs_captured_singleton), singletons),
    (array(ecs_captured_capacity), capacities), // by sort key, of the tables that have any
    (ecs_unseen_changes, unseen));

GFT_STRUCT(ecs_capture,
    (array(ecs_captured_table), tables), // by sort key
    (array(ecs_captured_table), sparse), // by name
    (gft_chunk_list, free_ids),          // the next to be reused is last
    (uint32_t, index_limit),             // an index below it that is in neither list is retired
    (ecs_captured_details, gft_unchecked));

static inline const gft_chunk_list *ecs_captured_values(const ecs_captured_column *column) {
    return column->values.chunks.count ? &column->values : &column->gft_unchecked;
}

static inline uint32_t ecs_count_entities(const gft_chunk_list *list) {
    return gft_capture->count_values(list, gft_type_of(gft_entity));
}

// unseen.c

// Notes the changes that the game's systems have yet to see. False when memory runs out.
bool ecs_unseen_take(ecs_unseen_changes *unseen);
// Has the game's systems see those changes and no others. Those that it does not list see all rows.
void ecs_unseen_restore(const ecs_unseen_changes *unseen);

// watches.c

// Counts how many of a large column's chunks are not those of the capture before.
void ecs_tally_chunks(ecs_component *component, const gft_chunk_list *before,
                      const gft_chunk_list *after);
// Counts how many of a watched column's groups have been stamped since that moment.
void ecs_tally_stamps(ecs_component *component, const ecs_stamp *stamps, uint32_t rows,
                      uint64_t moment);
// Starts and ends watches by the tallies of the capture that is being taken.
void ecs_review_watches(void);

// take.c

// False when memory runs out.
bool ecs_capture_take(ecs_capture *captured);

// validate.c

// Whether a capture from a file describes a world that can exist.
bool ecs_capture_validate(const ecs_capture *captured, gft_error *error);

// prepare.c

// Values that go into consecutive rows of one column.
typedef struct ecs_piece {
    const uint8_t *values; // NULL for derived ones that the capture has left out
    uint32_t table;
    uint32_t component; // ECS_NONE for the entities
    uint32_t row;
    uint32_t count;
    bool differs; // from what the rows held
} ecs_piece;

// Values that cannot be restored straight from their chunks. The world takes over their containers.
typedef struct ecs_staged_values {
    const gft_type *type;
    uint8_t *values;
    uint32_t count;
} ecs_staged_values;

// What a sparse component is to hold.
typedef struct ecs_sparse_plan {
    uint32_t component;
    uint32_t count;
    const gft_entity *entities;
    const uint8_t *values; // NULL for a tag
    gft_bits stays;        // by index: the living entity is one of these
} ecs_sparse_plan;

// An entity whose row is overwritten, and the table that had it.
typedef struct ecs_displaced {
    gft_entity entity;
    uint32_t table;
} ecs_displaced;

// All that a restoration needs, so that it cannot fail once it has begun to change the world.
typedef struct ecs_restoration {
    const ecs_capture *captured;
    GFT_ARRAY(uint32_t) tables; // for each of the capture's, the one that gets its rows
    GFT_ARRAY(uint32_t) counts; // by table: the rows that it is to have
    GFT_ARRAY(ecs_piece) pieces;
    GFT_ARRAY(ecs_staged_values) staged;
    GFT_ARRAY(ecs_sparse_plan) sparse;
    GFT_ARRAY(ecs_displaced) displaced;
    gft_bits made_sparse; // by component: it is sparse, and the capture has it in tables
} ecs_restoration;

// Takes the memory for restoring `work->captured`, and changes no value. False if memory ran out.
// Either way the restoration is to be freed.
bool ecs_restoration_prepare(ecs_restoration *work);
void ecs_restoration_free(ecs_restoration *work, bool is_applied);

// apply.c

void ecs_restoration_apply(ecs_restoration *work);

// locate.c

// As gft_participant's `locate`.
void ecs_capture_locate(const ecs_capture *captured, gft_chunk chunk, uint32_t index,
                        gft_capture_place *place);

// participant.c

void ecs_attach_participant(void);

#endif
