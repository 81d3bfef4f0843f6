// Records deferred changes. Each job of a run has a command buffer of its own.
//
// A buffer's new entities get real ids at once. With N buffers, buffer i takes every Nth of the ids
// that are next in line, from the ith, so no id depends on which thread came first.
#include "rows.h"

static const char *const action_names[] = {[ECS_CREATE] = "gft_ecs->create",
                                           [ECS_DESTROY] = "gft_ecs->destroy",
                                           [ECS_ADD] = "gft_add",
                                           [ECS_SET] = "gft_set",
                                           [ECS_REMOVE] = "gft_remove",
                                           [ECS_MODIFIED] = "gft_ecs->modified"};

static bool assign_id(const ecs_command_buffer *buffer, ecs_command *command) {
    const ecs_worker *worker_state = ecs_own_worker();
    const uint64_t skipped =
        worker_state ? (uint64_t)buffer->created * world->run->job_count + worker_state->buffer
                     : buffer->created;
    if (skipped + ECS_MAX_JOBS + world->records.count >=
        (uint64_t)ECS_MAX_ENTITIES + world->free_list.count) {
        return false;
    }
    command->entity = ecs_peek_id((uint32_t)skipped);
    return true;
}

static bool copy_value(ecs_command *command, const void *value) {
    const gft_type *type = command->type;
    command->value = gft_allocate(gft_memory->frame(), type->size, 0);
    return command->value &&
           gft_types->convert(type, command->value, type, value ? value : type->defaults, 1);
}

static bool record_command(ecs_command_buffer *buffer, ecs_command *command, const void *value) {
    const bool has_value = command->action == ECS_ADD || command->action == ECS_SET;
    if (!gft_array_reserve(&buffer->commands, (size_t)buffer->commands.count + 1) ||
        (command->action == ECS_CREATE && !assign_id(buffer, command)) ||
        (has_value && !copy_value(command, value))) {
        return false;
    }
    if (command->action != ECS_MODIFIED) {
        uint32_t *latest =
            gft_map_put(&buffer->latest, ecs_command_key(command->entity, command->type));
        if (!latest) {
            if (has_value) {
                gft_types->release(command->type, command->value, 1);
            }
            return false;
        }
        *latest = buffer->commands.count;
    }
    buffer->created += command->action == ECS_CREATE;
    buffer->commands.items[buffer->commands.count++] = *command;
    return true;
}

bool ecs_defer(ecs_command *command, const void *value) {
    const char *action = action_names[command->action];
    ecs_command_buffer *buffer = ecs_own_buffer();
    if (!buffer) {
        return ecs_may_define(action);
    }
    if (ecs_refuse_in_reload(action)) {
        return false;
    }
    if (command->action != ECS_CREATE && !ecs_alive(command->entity)) {
        ecs_report_stale(action, command->entity);
        return false;
    }
    command->value = command->action == ECS_ADD ? ecs_get(command->entity, command->type) : NULL;
    if (command->value || record_command(buffer, command, value)) {
        return true;
    }
    gft_log_error("no room to note a call of %s by %s", action, ecs_caller());
    return false;
}

ECS_NOINLINE void *ecs_defer_action(ecs_action action, gft_entity entity, const gft_type *type) {
    ecs_command command = {.action = action, .entity = entity, .type = type};
    return ecs_defer(&command, NULL) ? command.value : NULL;
}

// Takes all the ids up to the last that was given out, and puts back those that were passed over.
static bool take_ids(const ecs_command_buffer *buffers, uint32_t count) {
    uint32_t rounds = 0;
    for (uint32_t i = 0; i < count; i++) {
        rounds = buffers[i].created > rounds ? buffers[i].created : rounds;
    }
    const uint32_t total = rounds * count, old_count = world->free_list.count;
    if (!ecs_records_reserve(total) ||
        (count > 1 && !gft_array_reserve(&world->free_list, (size_t)old_count + total))) {
        return false;
    }
    uint32_t *free_list = world->free_list.items;
    uint32_t unused = 0; // gathered beyond the old end of the list
    for (uint32_t i = 0; i < total; i++) {
        const gft_entity id = ecs_record_take();
        world->records.items[id.index] = ecs_pack((ecs_location){id.generation, ECS_FREE, 0});
        if (i / count >= buffers[i % count].created) {
            free_list[old_count + total - ++unused] = id.index;
        }
    }
    if (unused) {
        memmove(free_list + world->free_list.count, free_list + old_count + total - unused,
                unused * sizeof *free_list);
        world->free_list.count += unused;
    }
    return true;
}

void ecs_place_created(ecs_command_buffer *buffers, uint32_t count) {
    const bool taken = take_ids(buffers, count);
    if (!taken) {
        gft_log_error("no room for the entities whose creation was deferred");
    }
    for (ecs_command_buffer *buffer = buffers; buffer < buffers + count; buffer++) {
        for (uint32_t i = buffer->placed; taken && buffer->created; i++) {
            const ecs_command *command = &buffer->commands.items[i];
            if (command->action == ECS_CREATE) {
                ecs_place_entity(command->entity, command->owner);
                buffer->created--;
            }
        }
        buffer->created = 0;
        buffer->placed = buffer->commands.count;
    }
}

void ecs_defer_begin(void) {
    world->deferrals++;
}

void ecs_defer_end(void) {
    if (--world->deferrals == 0 && world->main_buffer.created) {
        ecs_place_created(&world->main_buffer, 1);
    }
}
