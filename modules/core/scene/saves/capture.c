// Copies the world, the modules' state, the events and the time into a snapshot.
#include "saves.h"

bool scene_may_save(const char *action, gft_error *error) {
    return gft_ecs->may_change(action) ||
           gft_fail(error, "%s is for the main thread, outside systems and observers", action);
}

bool scene_saves_values_of(const gft_type *component) {
    return !gft_is_tag(component) && component->name != gft_type_of(gft_world_transform)->name;
}

// Adds the column if it is new; NULL if memory ran out. It is most likely at `expected`.
static scene_column *column_of(scene_group *group, const gft_type *type, uint32_t expected) {
    scene_column *columns = group->columns.items;
    if (expected < group->columns.count && columns[expected].values.type == type) {
        return &columns[expected];
    }
    for (uint32_t i = 0; i < group->columns.count; i++) {
        if (columns[i].values.type == type) {
            return &columns[i];
        }
    }
    const gft_allocator allocator = group->columns.allocator;
    const scene_column blank = {{.type = type, .allocator = allocator},
                                .rows.allocator = allocator};
    return gft_array_push(&group->columns, blank) ? &gft_array_last(&group->columns) : NULL;
}

// For a column that lists no rows, since it has had a value in each so far.
static bool list_first_rows(scene_column *column) {
    bool listed = true;
    for (uint32_t row = column->rows.count; listed && row < column->values.count; row++) {
        listed = gft_array_push(&column->rows, row);
    }
    return listed;
}

static bool add_row(scene_column *column, uint32_t row) {
    const bool added = column->values.count == row ||
                       (list_first_rows(column) && gft_array_push(&column->rows, row));
    column->values.count += added;
    return added;
}

// Gives the group a column, with no data yet, for each component that any of its entities has.
static bool list_columns(scene_group *group, const gft_entity *entities) {
    for (uint32_t row = 0; row < group->count; row++) {
        const gft_type *type;
        for (uint32_t i = 0; (type = gft_ecs->component(entities[row], i)) != NULL; i++) {
            scene_column *column = column_of(group, type, i);
            if (!column || !add_row(column, row)) {
                return false;
            }
        }
    }
    bool listed = true;
    for (uint32_t i = 0; listed && i < group->columns.count; i++) {
        scene_column *column = &group->columns.items[i];
        listed = column->values.count == group->count || list_first_rows(column);
    }
    return listed;
}

static bool copy_column(scene_column *column, const gft_entity *entities) {
    scene_values *values = &column->values;
    const gft_type *type = values->type;
    values->data = gft_allocate_zeroed(values->allocator, values->count, type->size);
    bool copied = values->data != NULL;
    for (size_t i = 0; copied && i < values->count; i++) {
        copied = gft_types->convert(type, values->data + i * type->size, type,
                                    gft_ecs->read(entities[scene_column_row(column, i)], type), 1);
    }
    return copied;
}

static bool take_group(scene_snapshot *snapshot, const gft_block *block, scene_copying copying) {
    const scene_group blank = {{gft_host->module_name(gft_ecs->owner(block->entities[0]))},
                               block->count,
                               .columns.allocator = snapshot->allocator};
    if (!gft_array_push(&snapshot->groups, blank)) {
        return false;
    }
    scene_group *group = &gft_array_last(&snapshot->groups);
    bool taken = list_columns(group, block->entities);
    for (uint32_t i = 0; taken && copying != SCENE_COPY_NONE && i < group->columns.count; i++) {
        scene_column *column = &group->columns.items[i];
        if (copying == SCENE_COPY_ALL || scene_saves_values_of(column->values.type)) {
            taken = copy_column(column, block->entities);
        }
    }
    return taken;
}

// In the order of tables and rows, which a restoration keeps, so that systems carry on as they
// would have.
static bool take_entities(scene_snapshot *snapshot, scene_copying copying) {
    const gft_query everything = gft_ecs->query(NULL, 0);
    bool taken = !gft_is_null(everything) &&
                 gft_array_reserve(&snapshot->header.ids, gft_ecs->index_limit());
    for (gft_block block = {0}; taken && gft_ecs->next(everything, &block);) {
        taken = !block.count || take_group(snapshot, &block, copying);
        for (uint32_t row = 0; taken && row < block.count; row++) {
            taken = gft_array_push(&snapshot->header.ids, block.entities[row]);
        }
    }
    gft_entity vacant;
    for (uint32_t i = 0; taken && (vacant = gft_ecs->vacancy(i), !gft_is_null(vacant)); i++) {
        taken = gft_array_push(&snapshot->header.ids, vacant);
    }
    return taken;
}

static bool take_hierarchy(scene_snapshot_header *header) {
    bool taken = true;
    for (uint32_t number = SCENE_TOP;
         taken && scene->hierarchy.nodes.count && (number = scene_node_after(number, SCENE_TOP));) {
        const scene_node *node = scene_node_at(number);
        const scene_parent_link link = {node->entity, scene_node_at(node->parent)->entity,
                                        node->name};
        taken = gft_array_push(&header->hierarchy, link);
    }
    return taken;
}

static bool take_state(scene_snapshot *snapshot, scene_module_state state) {
    state.value = scene_values_copy(snapshot->allocator, state.value, state.value.type);
    if (state.value.data && gft_array_push(&snapshot->states, state)) {
        return true;
    }
    scene_values_free(state.value);
    return false;
}

// The participants come first, since nothing may change the world once its entities are listed.
bool scene_snapshot_take(scene_snapshot *snapshot, scene_copying copying) {
    snapshot->header.step = gft_frame->time()->step;
    bool taken = scene_take_captures(snapshot) && take_entities(snapshot, copying) &&
                 take_hierarchy(&snapshot->header) && scene_take_files(snapshot) &&
                 scene_take_events(snapshot);
    gft_module_info info;
    for (uint32_t i = 0; taken && gft_host->module_at(i, &info); i++) {
        const scene_module_state state = {
            .module = {info.name},
            .value = {.type = info.state_type, .data = info.state, .count = 1}};
        taken = !info.state_type || info.not_saved || take_state(snapshot, state);
    }
    for (uint32_t i = 0; taken && i < scene->saves.absent_states.count; i++) {
        const scene_module_state *state = &scene->saves.absent_states.items[i];
        taken = !scene_is_absent(state) || take_state(snapshot, *state);
    }
    return taken;
}
