// Gives flecs the components that Graft describes.
#ifndef BENCH_FLECS_TYPES_H
#define BENCH_FLECS_TYPES_H

#include <graft/type.h>

#include <flecs.h>

static inline ecs_entity_t flecs_component_like(ecs_world_t *world, const gft_type *type) {
    return ecs_component(world, {.type = {.size = (ecs_size_t)type->size,
                                          .alignment = (ecs_size_t)type->alignment}});
}

#endif
