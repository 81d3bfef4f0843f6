// Carries out the command buffers in order, and then what observers have added.
#include "buffers.h"
#include "rows.h"

// Observers that keep each other going are stopped after so many rounds, or when the changes that
// wait outnumber MAX_CHANGES and FAN_OUT times the world and the first two rounds together.
enum { MAX_ROUNDS = 1000, MAX_CHANGES = 1 << 20, FAN_OUT = 4 };

// How many commands ahead an entity's record is fetched.
enum { PREFETCHED_COMMANDS = 24 };
enum { HIERARCHY_BATCH = 256 };

GFT_INLINE void drain_if_needed(void) {
    if (!ecs_buffer_is_empty(&world->main_buffer)) {
        ecs_drain();
    }
}

GFT_INLINE bool has_hierarchy_changes_due(const ecs_command_buffer *buffer) {
    return buffer->changes_applied < buffer->changes.count &&
           buffer->changes.items[buffer->changes_applied].place <= buffer->applied;
}

// Has the hierarchy carry out the changes that came before the next command.
GFT_NOINLINE static void apply_hierarchy_changes(ecs_command_buffer *buffer) {
    while (has_hierarchy_changes_due(buffer)) {
        gft_hierarchy_change batch[HIERARCHY_BATCH];
        uint32_t count = 0;
        while (count < HIERARCHY_BATCH && has_hierarchy_changes_due(buffer)) {
            const ecs_hierarchy_change *next = &buffer->changes.items[buffer->changes_applied++];
            batch[count++] =
                (gft_hierarchy_change){next->entity, next->parent, next->name.text, next->kind};
        }
        ecs_hierarchy_apply(batch, count);
        drain_if_needed();
    }
}

// Two jobs may both destroy an entity, or change one that the other has destroyed.
GFT_NOINLINE static void apply_alone(ecs_command command) {
    ecs_location at;
    if (command.action == ECS_DESTROY_TREE && ecs_is_linked(command.entity) &&
        ecs_locate(command.entity, &at)) {
        ecs_hierarchy_destroy_below(command.entity);
        drain_if_needed();
    }
    if (!ecs_locate(command.entity, &at)) {
        ecs_command_drop(command);
    } else if (command.action >= ECS_DESTROY) {
        ecs_destroy_at(command.entity, at);
    } else if (command.value) {
        ecs_put(command.entity, command.type, command.value, command.action == ECS_SET);
    } else if (command.action == ECS_REMOVE) {
        ecs_remove_at(command.entity, at, command.type);
    } else if (ecs_get(command.entity, command.type)) {
        ecs_notify_one(command.entity, ecs_component_named(command.type), GFT_ON_SET);
    }
    drain_if_needed();
}

// Carries out the next command, with those up to `end` that can be merged with it.
GFT_INLINE void apply_next(ecs_command_buffer *buffer, uint32_t end) {
    const ecs_command *next = &buffer->commands.items[buffer->applied];
    if (buffer->applied + PREFETCHED_COMMANDS < end &&
        next[PREFETCHED_COMMANDS].entity.index < world->records.count) {
        GFT_PREFETCH(&world->records.items[next[PREFETCHED_COMMANDS].entity.index]);
    }
    const bool destroys = next->action >= ECS_DESTROY;
    const uint32_t merged = destroys ? 0 : ecs_merge_commands(buffer, end);
    if (merged) {
        buffer->applied += merged;
        return;
    }
    if (has_hierarchy_changes_due(buffer)) {
        apply_hierarchy_changes(buffer);
    }
    const ecs_command command = buffer->commands.items[buffer->applied++];
    ecs_location at;
    if (!(destroys && ecs_locate(command.entity, &at) && ecs_destroy_simple(command.entity, at))) {
        apply_alone(command);
    }
}

// Carries out commands, and those that their observers add, until none is left or a limit is
// passed. Returns where the second round began if the limit was that of the work, and else 0.
static uint32_t apply_within_limits(ecs_command_buffer *buffer) {
    const uint32_t first_round_end = buffer->commands.count;
    for (uint64_t round = 1, limit = UINT64_MAX;
         buffer->applied < buffer->commands.count || has_hierarchy_changes_due(buffer); round++) {
        const uint32_t end = buffer->commands.count;
        limit = round == 2 ? MAX_CHANGES + FAN_OUT * ((uint64_t)end + world->count) : limit;
        if (round > MAX_ROUNDS) {
            gft_log_error("observers set each other off %d times in a row, the last being %s; the "
                          "rest of their changes are dropped",
                          MAX_ROUNDS, gft_name_text(world->last_observer));
            return 0;
        }
        while (buffer->applied < end && buffer->commands.count <= limit) {
            apply_next(buffer, end);
        }
        if (buffer->commands.count > limit) {
            gft_log_error(
                "observers set each other off until they had made %u changes, the last "
                "being %s; the rest are dropped, and the entities that they made destroyed",
                buffer->commands.count, gft_name_text(world->last_observer));
            return first_round_end;
        }
        if (has_hierarchy_changes_due(buffer)) {
            apply_hierarchy_changes(buffer);
        }
    }
    return 0;
}

// Destroys what runaway observers made. The loop ends, because an entity that an observer makes
// meanwhile never gets a component to observe.
static void destroy_created(ecs_command_buffer *buffer, uint32_t first) {
    for (uint32_t i = first; i < buffer->commands.count; i++) {
        const ecs_command command = buffer->commands.items[i];
        ecs_location at;
        if (world->unplaced) {
            ecs_place_created();
        }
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
    if (buffer->applied < buffer->commands.count) {
        ecs_place_created();
    }
    while (buffer->applied < buffer->commands.count) {
        ecs_command_drop(buffer->commands.items[buffer->applied++]);
    }
    ecs_buffer_reset(buffer);
}

void ecs_apply_buffers(uint32_t count) {
    ecs_take_dealt_ids(world->buffers, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!ecs_buffer_is_empty(&world->buffers[i])) {
            apply_buffer(&world->buffers[i]);
        }
    }
}

void ecs_drain(void) {
    if (!ecs_buffer_is_empty(&world->main_buffer) && !world->draining && !world->deferrals) {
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

void ecs_abandon_changes(void) {
    ecs_buffer_discard(&world->main_buffer);
    for (uint32_t i = 0; i < ECS_MAX_JOBS; i++) {
        if (!ecs_buffer_is_empty(&world->buffers[i])) {
            ecs_buffer_discard(&world->buffers[i]);
        }
    }
    for (uint32_t i = 0; world->run && i < world->components.count; i++) {
        ecs_view *view = ecs_component_at(i)->view;
        if (view) {
            view->shown.count = view->capacity;
        }
    }
    world->run = NULL;
    world->deferrals = world->unplaced = 0;
    world->draining = false;
}
