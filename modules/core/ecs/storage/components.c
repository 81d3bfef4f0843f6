// The components that the world knows, and which one a type description stands for.
#include "storage.h"

enum { MAX_DEPTH = 8 };

void ecs_forget_shortcuts(void) {
    world->layout_version++;
    world->last_archetype = world->archetype_cache;
    for (uint32_t i = 0; i < ECS_CACHED_ARCHETYPES; i++) {
        world->archetype_cache[i].count = ECS_NONE;
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        ecs_view *view = ecs_component_at(world->sparse.items[i])->view;
        if (view) {
            view->plain_sparse = NULL;
        }
    }
    for (uint32_t i = 0; i < ECS_CACHED_MOVES; i++) {
        world->move_cache[i].key = ECS_NO_KEY;
    }
}

bool ecs_is_resource(const gft_type *type) {
    return type->family && strcmp(type->family, "resource") == 0;
}

// A struct may hold arrays of itself. One that is nested too deeply to tell is taken to hold some.
static bool contains_resource(const gft_type *type, const gft_type **above, uint32_t depth) {
    for (uint32_t i = 0; i < depth; i++) {
        if (above[i] == type) {
            return false;
        }
    }
    if (depth == MAX_DEPTH || ecs_is_resource(type)) {
        return true;
    }
    above[depth] = type;
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        if (type->fields[i].type && contains_resource(type->fields[i].type, above, depth + 1)) {
            return true;
        }
    }
    return false;
}

static bool type_holds_resources(const gft_type *type) {
    const gft_type *above[MAX_DEPTH] = {0};
    return contains_resource(type, above, 0);
}

void ecs_pin_resource(const gft_type *type, gft_handle *handle, void *context) {
    ecs_component *component = context;
    ecs_held_resource *held =
        ecs_is_resource(type) ? gft_map_get(&component->held, gft_handle_key(*handle)) : NULL;
    if (held) {
        held->seen = ECS_FOR_EVER;
    }
}

static uint64_t name_key(const gft_type *type) {
    return gft_name_key((gft_name){type->name});
}

uint32_t ecs_component_of_name(gft_name name) {
    const uint32_t *found = gft_map_get(&world->component_by_name, gft_name_key(name));
    return found ? *found : ECS_NONE;
}

uint32_t ecs_component_named(const gft_type *type) {
    return ecs_component_of_name((gft_name){type->name});
}

bool ecs_component_has_layout(uint32_t component, const gft_type *type) {
    const gft_type *held = world->components.items[component].type;
    return held->layout == type->layout || gft_types->extends(held, type) ||
           gft_types->extends(type, held);
}

uint32_t ecs_component_find(const gft_type *type) {
    const uint32_t component = ecs_component_named(type);
    if (component != ECS_NONE && !ecs_component_has_layout(component, type)) {
        gft_log_error("%s declares the component %s with other fields than the world holds; "
                      "rebuild it with the same declaration, or rename one of the two",
                      ecs_caller(), type->name);
        return ECS_NONE;
    }
    return component;
}

// The cache only saves time, so an entry that there is no memory for is no failure.
void ecs_component_cache(const gft_type *type, uint32_t component) {
    if (type->index < world->component_by_type.count ||
        gft_array_resize(&world->component_by_type, (size_t)type->index + 1)) {
        world->component_by_type.items[type->index] = component + 1;
    }
    ecs_view_bind(type, ecs_component_at(component)->view);
}

void ecs_component_set_type(uint32_t component, const gft_type *type) {
    for (uint32_t i = 0; i < world->component_by_type.count; i++) {
        if (world->component_by_type.items[i] == component + 1) {
            world->component_by_type.items[i] = 0;
        }
    }
    ecs_view_unbind(ecs_component_at(component)->view);
    ecs_component_cache(type, component);
    ecs_component *entry = ecs_component_at(component);
    entry->type = entry->block_type = type;
    entry->size = gft_is_tag(type) ? 0 : type->size;
    entry->holds_resources = type_holds_resources(type);
    ecs_forget_shortcuts();
    world->schema_version++;
    world->version++;
}

void ecs_component_choose_block_type(uint32_t component) {
    ecs_component_at(component)->block_type =
        gft_types->shortest(ecs_component_at(component)->type);
}

bool ecs_component_sorts_before(uint32_t component, uint32_t other) {
    return strcmp(ecs_component_at(component)->type->name, ecs_component_at(other)->type->name) < 0;
}

uint32_t ecs_component_make(const gft_type *type, gft_error *error) {
    ecs_forget_shortcuts();
    uint32_t *named = gft_array_reserve(&world->components, (size_t)world->components.count + 1)
                          ? gft_map_put(&world->component_by_name, name_key(type))
                          : NULL;
    if (!named) {
        gft_fail(error, "out of memory");
        return ECS_NONE;
    }
    *named = world->components.count++;
    *ecs_component_at(*named) = (ecs_component){.pages.allocator = world->allocator,
                                                .view = ecs_view_make(),
                                                .held.allocator = world->allocator};
    ecs_component_set_type(*named, type);
    return *named;
}
