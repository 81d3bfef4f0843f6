// Characters, and blocks for them to meet.
#ifndef TEST_WALKERS_H
#define TEST_WALKERS_H

#include "scenery.h"

#define SET "{'content': ['.'], 'modules': [" COLLISION_MODULES "]}"

static inline gft_character *character_of(gft_entity entity) {
    gft_character *character = gft_get(entity, gft_character);
    REQUIRE(character);
    return character;
}

static inline gft_entity add_walker(gft_vec3 at, float radius, float height) {
    const gft_entity entity = add_capsule(at, radius, height);
    gft_add(entity, gft_character);
    return entity;
}

static inline void clear(void) {
    gft_destroy_all(gft_collider);
}

// A box, or the same as a hull or a mesh.
static inline gft_entity add_block(gft_shape shape, gft_vec3 at, gft_vec3 size) {
    if (shape == GFT_SHAPE_BOX) {
        return add_box(at, size);
    }
    const gft_entity block = add_model(shape, gft_model_load("models/cube.obj"), at);
    transform_of(block)->scale = size;
    return block;
}

#endif
