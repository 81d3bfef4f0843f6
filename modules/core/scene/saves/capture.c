// Copies the world, the modules' state, the events and the time into a snapshot.
#include "saves.h"

bool scene_may_save(const char *action, gft_error *error) {
    return gft_ecs->may_change(action) ||
           gft_fail(error, "%s is for the main thread, outside systems and observers", action);
}

static bool have_same_components(gft_entity a, gft_entity b) {
    for (uint32_t i = 0;; i++) {
        const gft_type *type = gft_ecs->component(a, i);
        if (type != gft_ecs->component(b, i)) {
            return false;
        }
        if (!type) {
            return true;
        }
    }
}

static gft_name name_of(gft_module module) {
    return (gft_name){gft_host->module_name(module)};
}

static bool take_group(scene_snapshot *snapshot, const gft_entity *entities, uint32_t count) {
    const scene_group blank = {name_of(gft_ecs->owner(entities[0])), count,
                               .columns.allocator = snapshot->allocator};
    bool taken = gft_array_push(&snapshot->groups, blank);
    const gft_type *type;
    for (uint32_t i = 0; taken && (type = gft_ecs->component(entities[0], i)) != NULL; i++) {
        scene_group *group = &gft_array_last(&snapshot->groups);
        taken =
            gft_array_push(&group->columns, scene_values_make(snapshot->allocator, type, count)) &&
            gft_array_last(&group->columns).data;
        for (size_t row = 0; taken && row < count; row++) {
            uint8_t *value = gft_array_last(&group->columns).data + row * type->size;
            taken = gft_types->convert(type, value, type, gft_ecs->read(entities[row], type), 1);
        }
    }
    for (uint32_t row = 0; taken && row < count; row++) {
        taken = gft_array_push(&snapshot->header.ids, entities[row]);
    }
    return taken;
}

// In the order of tables and rows, which a restoration keeps, so that systems carry on as they
// would have.
static bool take_entities(scene_snapshot *snapshot) {
    const gft_query everything = gft_ecs->query(NULL, 0);
    bool taken = !gft_is_null(everything);
    for (gft_block block = {0}; taken && gft_ecs->next(everything, &block);) {
        for (uint32_t first = 0, end; taken && first < block.count; first = end) {
            end = first + 1;
            while (end < block.count &&
                   have_same_components(block.entities[first], block.entities[end])) {
                end++;
            }
            taken = take_group(snapshot, block.entities + first, end - first);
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

bool scene_snapshot_take(scene_snapshot *snapshot) {
    snapshot->header.step = gft_frame->time()->step;
    bool taken = take_entities(snapshot) && take_hierarchy(&snapshot->header) &&
                 scene_take_files(snapshot) && scene_take_events(snapshot) &&
                 scene_take_captures(snapshot);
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
