// Copies the world, the modules' state, the events and the time, and keeps the copies that modules
// ask for.
#include "saves.h"

scene_values scene_values_make(gft_allocator allocator, const gft_type *type, uint32_t count) {
    const scene_values values = {type, gft_allocate_zeroed(allocator, count, type->size), count,
                                 allocator};
    for (size_t i = 0; values.data && i < count; i++) {
        memcpy(values.data + i * type->size, type->defaults, type->size);
    }
    return values;
}

scene_values scene_values_copy(gft_allocator allocator, scene_values values, const gft_type *type) {
    scene_values copy = {type, gft_allocate_zeroed(allocator, values.count, type->size),
                         values.count, allocator};
    if (copy.data && !gft_types->convert(type, copy.data, values.type, values.data, values.count)) {
        gft_free(allocator, copy.data, (size_t)copy.count * type->size);
        copy.data = NULL;
    }
    return copy;
}

void scene_values_free(scene_values values) {
    if (values.data) {
        gft_types->release(values.type, values.data, values.count);
        gft_free(values.allocator, values.data, (size_t)values.count * values.type->size);
    }
}

bool scene_module_named(gft_name name, gft_module_info *info) {
    for (uint32_t i = 0; gft_host->module_at(i, info); i++) {
        if (info->name == name.text) {
            return true;
        }
    }
    return false;
}

bool scene_may_save(const char *action, gft_error *error) {
    return gft_ecs->may_change(action) ||
           gft_fail(error, "%s is for the main thread, outside systems and observers", action);
}

scene_snapshot scene_snapshot_blank(gft_allocator allocator) {
    return (scene_snapshot){.allocator = allocator,
                            .roster = {.ids.allocator = allocator,
                                       .hierarchy.allocator = allocator,
                                       .files.allocator = allocator},
                            .groups.allocator = allocator,
                            .states.allocator = allocator,
                            .events.allocator = allocator,
                            .sources.allocator = allocator,
                            .held.resources.allocator = allocator};
}

gft_module scene_owner_named(gft_name name) {
    gft_module_info info;
    return scene_module_named(name.text ? name : gft_names->find("ecs"), &info) ? info.module
                                                                                : gft_self;
}

void scene_snapshot_each(const scene_snapshot *snapshot, bool with_captures, scene_values_fn visit,
                         void *context) {
    for (uint32_t i = 0; i < snapshot->groups.count; i++) {
        const scene_group *group = &snapshot->groups.items[i];
        for (uint32_t column = 0; column < group->columns.count; column++) {
            visit(group->columns.items[column], context);
        }
    }
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        if (with_captures || !snapshot->states.items[i].is_capture) {
            visit(snapshot->states.items[i].value, context);
        }
    }
    for (uint32_t i = 0; i < snapshot->events.count; i++) {
        visit(snapshot->events.items[i], context);
    }
}

static void free_values(scene_values values, GFT_UNUSED void *context) {
    scene_values_free(values);
}

void scene_snapshot_free(scene_snapshot *snapshot) {
    scene_snapshot_each(snapshot, true, free_values, NULL);
    for (uint32_t i = 0; i < snapshot->sources.count; i++) {
        scene_outline_free(&snapshot->sources.items[i].outline);
    }
    gft_types->release(gft_type_of(scene_snapshot), snapshot, 1);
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
        taken = gft_array_push(&snapshot->roster.ids, entities[row]);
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
        taken = gft_array_push(&snapshot->roster.ids, vacant);
    }
    return taken;
}

static bool take_hierarchy(scene_roster *roster) {
    bool taken = true;
    for (uint32_t number = SCENE_TOP;
         taken && stage->nodes.count && (number = scene_node_after(number, SCENE_TOP));) {
        const scene_node *node = scene_node_at(number);
        const scene_kin kin = {node->entity, scene_node_at(node->parent)->entity, node->name};
        taken = gft_array_push(&roster->hierarchy, kin);
    }
    return taken;
}

static bool take_state(scene_snapshot *snapshot, scene_state state) {
    state.value = scene_values_copy(snapshot->allocator, state.value, state.value.type);
    if (state.value.data && gft_array_push(&snapshot->states, state)) {
        return true;
    }
    scene_values_free(state.value);
    return false;
}

bool scene_is_absent(const scene_state *state) {
    gft_module_info info;
    return state->is_capture ? !scene_capture_type(state->module)
                             : !scene_module_named(state->module, &info);
}

bool scene_snapshot_take(scene_snapshot *snapshot) {
    snapshot->roster.step = gft_frame->time()->step;
    bool taken = take_entities(snapshot) && take_hierarchy(&snapshot->roster) &&
                 scene_take_files(snapshot) && scene_take_events(snapshot) &&
                 scene_take_captures(snapshot);
    gft_module_info info;
    for (uint32_t i = 0; taken && gft_host->module_at(i, &info); i++) {
        const scene_state state = {
            .module = {info.name},
            .value = {.type = info.state_type, .data = info.state, .count = 1}};
        taken = !info.state_type || info.not_saved || take_state(snapshot, state);
    }
    for (uint32_t i = 0; taken && i < stage->absent_states.count; i++) {
        const scene_state *state = &stage->absent_states.items[i];
        taken = !scene_is_absent(state) || take_state(snapshot, *state);
    }
    return taken;
}

typedef struct holding {
    scene_snapshot *snapshot;
    bool held;
} holding;

static void hold_values(scene_values values, void *context) {
    holding *work = context;
    work->held &= scene_hold_all_in(&work->snapshot->held, values);
}

// Those in the sources are held too, or one that was freed and loaded again would seem an edit.
static void hold_resources(void *context) {
    holding *work = context;
    scene_snapshot *snapshot = work->snapshot;
    work->held = true;
    scene_snapshot_each(snapshot, true, hold_values, work);
    for (uint32_t i = 0; i < snapshot->roster.files.count; i++) {
        work->held &=
            scene_hold(&snapshot->held, gft_handle_of(snapshot->roster.files.items[i].file));
    }
    for (uint32_t i = 0; i < snapshot->sources.count; i++) {
        const scene_outline *outline = &snapshot->sources.items[i].outline;
        for (uint32_t n = 0; n < outline->parts.count; n++) {
            const scene_part part = outline->parts.items[n];
            hold_values((scene_values){.type = part.type, .data = part.value, .count = 1}, work);
        }
    }
}

static void let_go(void *context) {
    scene_let_go(context);
}

void scene_snapshot_discard(gft_snapshot handle) {
    scene_snapshot *snapshot = gft_table_get(&stage->snapshots, handle);
    if (snapshot) {
        gft_host->run_as(gft_self, let_go, &snapshot->held);
        scene_snapshot_free(snapshot);
        gft_table_remove(&stage->snapshots, handle);
    }
}

gft_snapshot scene_snapshot_make(gft_error *error) {
    if (!scene_may_save("gft_scene->snapshot", error)) {
        return (gft_snapshot){0};
    }
    const gft_handle added = gft_table_add(&stage->snapshots);
    const gft_snapshot handle = gft_handle_as(gft_snapshot, added);
    holding work = {.snapshot = gft_table_get(&stage->snapshots, handle)};
    if (work.snapshot) {
        *work.snapshot = scene_snapshot_blank(stage->allocator);
        work.snapshot->owner = gft_host->caller();
        if (scene_snapshot_take(work.snapshot) &&
            gft_host->run_as(gft_self, hold_resources, &work) && work.held) {
            return handle;
        }
    }
    scene_snapshot_discard(handle);
    gft_fail(error, "out of memory for a snapshot");
    return (gft_snapshot){0};
}

bool scene_snapshot_restore(gft_snapshot handle, gft_error *error) {
    const scene_snapshot *snapshot = gft_table_get(&stage->snapshots, handle);
    if (!snapshot) {
        return gft_fail(error, "the snapshot is null, or has been discarded");
    }
    return scene_may_save("gft_scene->restore", error) && scene_restore(snapshot, false, error);
}

void scene_discard_ownerless(void) {
    for (uint32_t slot = 0; slot < stage->snapshots.capacity; slot++) {
        if (gft_table_used(&stage->snapshots, slot) &&
            !gft_host->module_name(stage->snapshots.items[slot].owner)) {
            scene_snapshot_discard(
                gft_handle_as(gft_snapshot, gft_table_handle(&stage->snapshots, slot)));
        }
    }
}

void scene_free_snapshots(void) {
    for (uint32_t slot = 0; slot < stage->snapshots.capacity; slot++) {
        if (gft_table_used(&stage->snapshots, slot)) {
            scene_snapshot_free(&stage->snapshots.items[slot]);
        }
    }
    while (stage->absent_states.count) {
        scene_values_free(gft_array_pop(&stage->absent_states).value);
    }
}
