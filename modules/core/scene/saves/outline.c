// Outlines the running game for a save: all but the components' values, which stay in the world.
#include "saves.h"

bool scene_may_save(const char *action, gft_error *error) {
    return gft_ecs->may_change(action) ||
           gft_fail(error, "%s is for the main thread, outside systems and observers", action);
}

bool scene_is_repeated_write(const char *path) {
    gft_module_info caller;
    if (!gft_frame->time()->resimulating ||
        !scene_module_named((gft_name){gft_host->module_name(gft_host->caller())}, &caller) ||
        !caller.is_game) {
        return false;
    }
    const char *own_folder = gft_host->run_folder();
    return !own_folder || strncmp(path, own_folder, strlen(own_folder)) != 0;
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

static bool take_group(scene_snapshot *snapshot, const gft_block *block) {
    const scene_group blank = {{gft_host->module_name(gft_ecs->owner(block->entities[0]))},
                               block->count,
                               .columns.allocator = snapshot->allocator};
    if (!gft_array_push(&snapshot->groups, blank)) {
        return false;
    }
    scene_group *group = &gft_array_last(&snapshot->groups);
    return list_columns(group, block->entities);
}

// In the order of tables and rows, which a restoration keeps, so that systems carry on as they
// would have.
static bool take_entities(scene_snapshot *snapshot) {
    const gft_query everything = gft_ecs->query(NULL, 0);
    bool taken = !gft_is_null(everything) &&
                 gft_array_reserve(&snapshot->header.ids, gft_ecs->index_limit());
    for (gft_block block = {0}; taken && gft_ecs->next(everything, &block);) {
        taken = !block.count || take_group(snapshot, &block);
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

// The participants come first, since nothing may change the world once its entities are listed.
bool scene_snapshot_outline(scene_snapshot *snapshot, gft_error *error) {
    snapshot->header.step = gft_frame->time()->step;
    gft_error cause = {"out of memory"};
    return (scene_take_parts(snapshot, &cause) && take_entities(snapshot) &&
            take_hierarchy(&snapshot->header) && scene_take_files(snapshot)) ||
           gft_fail(error, "cannot save: %s", cause.message);
}
