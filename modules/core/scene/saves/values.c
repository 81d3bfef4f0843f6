// Makes, visits and frees a snapshot and the typed values in it.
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

scene_snapshot scene_snapshot_blank(gft_allocator allocator) {
    return (scene_snapshot){.allocator = allocator,
                            .header = {.ids.allocator = allocator,
                                       .hierarchy.allocator = allocator,
                                       .files.allocator = allocator},
                            .groups.allocator = allocator,
                            .states.allocator = allocator,
                            .events.allocator = allocator,
                            .sources.allocator = allocator};
}

void scene_snapshot_each(const scene_snapshot *snapshot, scene_values_fn visit, void *context) {
    for (uint32_t i = 0; i < snapshot->groups.count; i++) {
        const scene_group *group = &snapshot->groups.items[i];
        for (uint32_t column = 0; column < group->columns.count; column++) {
            visit(group->columns.items[column].values, context);
        }
    }
    for (uint32_t i = 0; i < snapshot->states.count; i++) {
        visit(snapshot->states.items[i].value, context);
    }
    for (uint32_t i = 0; i < snapshot->events.count; i++) {
        visit(snapshot->events.items[i], context);
    }
}

static void free_values(scene_values values, GFT_UNUSED void *context) {
    scene_values_free(values);
}

void scene_snapshot_free(scene_snapshot *snapshot) {
    scene_snapshot_each(snapshot, free_values, NULL);
    for (uint32_t i = 0; i < snapshot->sources.count; i++) {
        scene_definition_free(&snapshot->sources.items[i].definition);
    }
    gft_types->release(gft_type_of(scene_snapshot), snapshot, 1);
    *snapshot = scene_snapshot_blank(snapshot->allocator);
}
