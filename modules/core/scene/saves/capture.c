// Copies the world, the modules' state, the events and the time into a snapshot.
#include "saves.h"

bool scene_may_save(const char *action, gft_error *error) {
    return gft_ecs->may_change(action) ||
           gft_fail(error, "%s is for the main thread, outside systems and observers", action);
}

bool scene_saves_values_of(const gft_type *component) {
    return !gft_is_tag(component) && component->name != gft_type_of(gft_world_transform)->name;
}

static bool belongs_in(const scene_group *group, gft_entity entity) {
    for (uint32_t i = 0; i < group->columns.count; i++) {
        if (gft_ecs->component(entity, i) != group->columns.items[i].type) {
            return false;
        }
    }
    return !gft_ecs->component(entity, group->columns.count);
}

// Appends a group for the first entity and those after it that have the same components. Its
// columns have no data yet. NULL if memory ran out.
static scene_group *add_group(scene_snapshot *snapshot, gft_entity_list entities) {
    const gft_entity first = entities.items[0];
    const scene_group blank = {{gft_host->module_name(gft_ecs->owner(first))},
                               .count = 1,
                               .columns.allocator = snapshot->allocator};
    if (!gft_array_push(&snapshot->groups, blank)) {
        return NULL;
    }
    scene_group *group = &gft_array_last(&snapshot->groups);
    for (const gft_type *type; (type = gft_ecs->component(first, group->columns.count)) != NULL;) {
        const scene_values column = {.type = type, .allocator = snapshot->allocator};
        if (!gft_array_push(&group->columns, column)) {
            return NULL;
        }
    }
    while (group->count < entities.count && belongs_in(group, entities.items[group->count])) {
        group->count++;
    }
    for (uint32_t i = 0; i < group->columns.count; i++) {
        group->columns.items[i].count = group->count;
    }
    return group;
}

static bool copy_column(scene_values *column, const gft_entity *entities) {
    const gft_type *type = column->type;
    column->data = gft_allocate_zeroed(column->allocator, column->count, type->size);
    bool copied = column->data != NULL;
    for (size_t row = 0; copied && row < column->count; row++) {
        copied = gft_types->convert(type, column->data + row * type->size, type,
                                    gft_ecs->read(entities[row], type), 1);
    }
    return copied;
}

static bool take_block(scene_snapshot *snapshot, gft_entity_list rest, scene_copying copying) {
    while (rest.count) {
        const scene_group *group = add_group(snapshot, rest);
        if (!group) {
            return false;
        }
        for (uint32_t i = 0; copying != SCENE_COPY_NONE && i < group->columns.count; i++) {
            scene_values *column = &group->columns.items[i];
            if ((copying == SCENE_COPY_ALL || scene_saves_values_of(column->type)) &&
                !copy_column(column, rest.items)) {
                return false;
            }
        }
        rest = (gft_entity_list){rest.items + group->count, rest.count - group->count};
    }
    return true;
}

// In the order of tables and rows, which a restoration keeps, so that systems carry on as they
// would have.
static bool take_entities(scene_snapshot *snapshot, scene_copying copying) {
    const gft_query everything = gft_ecs->query(NULL, 0);
    bool taken = !gft_is_null(everything) &&
                 gft_array_reserve(&snapshot->header.ids, gft_ecs->index_limit());
    for (gft_block block = {0}; taken && gft_ecs->next(everything, &block);) {
        taken = take_block(snapshot, (gft_entity_list){block.entities, block.count}, copying);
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
