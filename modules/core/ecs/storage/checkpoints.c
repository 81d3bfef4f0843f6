// The checkpoints of the game's modules. A game keeps them in its state, so they must come out the
// same when frames are run again. The world's clock would not, since it never goes back and drawing
// advances it. So the game gets numbers, which go back with a keyframe.
#include "storage.h"

// Tells a number from a value of the clock.
#define NUMBERED ((uint64_t)1 << 48)

uint64_t ecs_checkpoint(void) {
    ecs_checkpoints *made = &world->checkpoints;
    gft_module_info caller;
    if (!ecs_module_named(ecs_caller(), &caller) || !caller.is_game ||
        !gft_array_resize(&made->moments, ECS_KEPT_CHECKPOINTS)) {
        return world->clock++;
    }
    *ecs_checkpoint_at(++made->count) = world->clock++;
    return NUMBERED + made->count;
}

uint64_t ecs_moment_of(uint64_t since) {
    if (since < NUMBERED) {
        return since;
    }
    const ecs_checkpoints *made = &world->checkpoints;
    const uint64_t number = since - NUMBERED;
    return number <= made->count && made->count - number < made->moments.count
               ? *ecs_checkpoint_at(number)
               : 0;
}

bool ecs_is_restored_checkpoint(uint64_t since) {
    return since >= NUMBERED && since - NUMBERED <= world->checkpoints.restored;
}
