// Carries out the command buffers in order, and then what observers have added.
#include "rows.h"

// Observers that keep each other going are stopped after so many rounds, or when the changes that
// wait outnumber MAX_CHANGES and FAN_OUT times the world and the first two rounds together.
enum { MAX_ROUNDS = 1000, MAX_CHANGES = 1 << 20, FAN_OUT = 4 };

// Two jobs may both destroy an entity, or change one that the other has destroyed.
static void apply_command(ecs_command command, bool wanted) {
    ecs_location at;
    if (!wanted || !ecs_locate(command.entity, &at)) {
        if (command.value) {
            gft_types->release(command.type, command.value, 1);
        }
    } else if (command.value) {
        ecs_put(command.entity, command.type, command.value, command.action == ECS_SET);
    } else if (command.action == ECS_DESTROY && !ecs_destroy_simple(command.entity, at)) {
        ecs_destroy_at(command.entity, at);
    } else if (command.action == ECS_REMOVE) {
        ecs_remove_at(command.entity, at, command.type);
    } else if (command.action == ECS_MODIFIED && ecs_get(command.entity, command.type)) {
        ecs_notify_one(command.entity, ecs_component_named(command.type), GFT_ON_SET);
    }
    if (world->main_buffer.commands.count) {
        ecs_drain();
    }
}

// Carries out commands, and those that their observers add, until none is left or a limit is
// passed. Returns where the second round began if the limit was that of the work, and else 0.
static uint32_t apply_within_limits(ecs_command_buffer *buffer) {
    const uint32_t first_round_end = buffer->commands.count;
    uint64_t limit = UINT64_MAX;
    for (uint32_t rounds = 0, round_end = 0; buffer->applied < buffer->commands.count;) {
        if (buffer->applied == round_end) {
            round_end = buffer->commands.count;
            limit = ++rounds == 2 ? MAX_CHANGES + FAN_OUT * ((uint64_t)round_end + world->count)
                                  : limit;
        }
        if (rounds > MAX_ROUNDS) {
            gft_log_error("observers set each other off %d times in a row, the last being %s; the "
                          "rest of their changes are dropped",
                          MAX_ROUNDS, gft_name_text(world->last_observer));
            return 0;
        }
        if (buffer->commands.count > limit) {
            gft_log_error(
                "observers set each other off until they had made %u changes, the last "
                "being %s; the rest are dropped, and the entities that they made destroyed",
                buffer->commands.count, gft_name_text(world->last_observer));
            return first_round_end;
        }
        apply_command(buffer->commands.items[buffer->applied++], true);
    }
    return 0;
}

// Destroys what runaway observers made. The loop ends, because an entity that an observer makes
// meanwhile never gets a component to observe.
static void destroy_created(ecs_command_buffer *buffer, uint32_t first) {
    for (uint32_t i = first; i < buffer->commands.count; i++) {
        const ecs_command command = buffer->commands.items[i];
        ecs_location at;
        if (command.action == ECS_CREATE && ecs_locate(command.entity, &at)) {
            ecs_destroy_at(command.entity, at);
        }
    }
}

// Only the main buffer grows meanwhile.
static void apply_buffer(ecs_command_buffer *buffer) {
    const uint32_t runaway = apply_within_limits(buffer);
    if (runaway) {
        destroy_created(buffer, runaway);
    }
    while (buffer->applied < buffer->commands.count) {
        apply_command(buffer->commands.items[buffer->applied++], false);
    }
    for (uint32_t i = 0; i < buffer->commands.count; i++) {
        const ecs_command *command = &buffer->commands.items[i];
        gft_map_remove(&buffer->latest, ecs_command_key(command->entity, command->type));
    }
    buffer->commands.count = buffer->placed = buffer->applied = 0;
}

void ecs_apply_buffers(uint32_t count) {
    ecs_place_created(world->buffers, count);
    for (uint32_t i = 0; i < count; i++) {
        apply_buffer(&world->buffers[i]);
    }
}

void ecs_drain(void) {
    if (world->main_buffer.commands.count && !world->draining && !world->deferrals) {
        world->draining = true;
        apply_buffer(&world->main_buffer);
        world->draining = false;
    }
}

void ecs_defer_force_end(void) {
    if (world->deferrals) {
        gft_log_error("gft_ecs->defer was called without its gft_ecs->apply");
        world->deferrals = 1;
        ecs_defer_end();
        ecs_drain();
    }
}
