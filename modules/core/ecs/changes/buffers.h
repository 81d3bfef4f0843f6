// A command buffer's memory, and the search of it for what has been deferred of one entity.
//
// An entity's commands are chained from the last backwards, without those that a later setting or
// removal overrides. Most calls are about the entity of the call before, and so need no search for
// the chain. The hash table that finds the other chains is filled only when one is asked for.
#ifndef ECS_BUFFERS_H
#define ECS_BUFFERS_H

#include "changes.h"

void ecs_buffer_init(ecs_command_buffer *buffer);
// Forgets all commands, and keeps the memory.
void ecs_buffer_reset(ecs_command_buffer *buffer);
void ecs_buffer_free_chunks(ecs_command_buffer *buffer);
// Drops the commands after the first `kept`. None of them may have had an id taken, unless the
// records are about to be replaced.
void ecs_buffer_drop_from(ecs_command_buffer *buffer, uint32_t kept);
// Drops all commands, and frees the memory that a loop with no end has filled.
void ecs_buffer_discard(ecs_command_buffer *buffer);
// Makes room for one more command, with a value of that size. False when memory runs out.
bool ecs_buffer_grow(ecs_command_buffer *buffer, size_t size);
// Gives the command a value of its own. NULL, with an error in the log, when memory runs out.
uint8_t *ecs_copy_defaults(ecs_command_buffer *buffer, uint32_t number);
// As ecs_last_command, by the hash table.
uint32_t ecs_buffer_search(ecs_command_buffer *buffer, gft_entity entity);

static inline ecs_command *ecs_command_at(const ecs_command_buffer *buffer, uint32_t number) {
    return &buffer->commands.items[number - 1];
}

// The entity's last command that has not been applied; 0 if there is none.
GFT_INLINE uint32_t ecs_last_command(ecs_command_buffer *buffer, gft_entity entity) {
    const uint32_t count = buffer->commands.count;
    if (count == buffer->applied) {
        return 0;
    }
    return gft_handle_key(ecs_command_at(buffer, count)->entity) == gft_handle_key(entity)
               ? count
               : ecs_buffer_search(buffer, entity);
}

// Whether the entity exists once its commands up to `last` have been applied. One that was alive
// when a command was recorded stays so for as long as changes are deferred.
GFT_INLINE bool ecs_will_live(const ecs_command_buffer *buffer, uint32_t last, gft_entity entity) {
    ecs_location at;
    return !(last && ecs_command_at(buffer, last)->action >= ECS_DESTROY) &&
           (last > buffer->settled || ecs_locate(entity, &at));
}

// In the chain from `last`, the command that adds, sets or removes the component, or else the one
// that creates the entity. 0 if there is neither, so that the world knows best.
GFT_INLINE uint32_t ecs_command_about(const ecs_command_buffer *buffer, uint32_t last,
                                      const gft_type *type) {
    for (uint32_t number = last; number > buffer->applied;) {
        const ecs_command *command = ecs_command_at(buffer, number);
        if ((command->type == type && command->action != ECS_MODIFIED) ||
            command->action == ECS_CREATE) {
            return number;
        }
        number = command->previous;
    }
    return 0;
}

// The component's value by the command that ecs_command_about has found; NULL if the entity is to
// lack it.
GFT_INLINE uint8_t *ecs_deferred_value(ecs_command_buffer *buffer, uint32_t number) {
    const ecs_command *command = ecs_command_at(buffer, number);
    if (command->action > ECS_SET) {
        return NULL;
    }
    return command->value == command->type->defaults ? ecs_copy_defaults(buffer, number)
                                                     : command->value;
}

// Frees what a command that will not be carried out owns.
static inline void ecs_command_drop(ecs_command command) {
    if (command.action <= ECS_SET && command.type->has_containers) {
        gft_types->release(command.type, command.value, 1);
    }
}

static inline gft_module ecs_creator(const ecs_command *creation) {
    return *(const gft_module *)(const void *)creation->value;
}

static inline bool ecs_buffer_is_empty(const ecs_command_buffer *buffer) {
    return (buffer->commands.count | buffer->changes.count) == 0;
}

// Makes room for one more command, and returns memory for its value. NULL when memory runs out.
GFT_INLINE uint8_t *ecs_buffer_reserve(ecs_command_buffer *buffer, size_t size, size_t alignment) {
    size_t at = (buffer->used + alignment - 1) & ~(alignment - 1);
    if (!GFT_LIKELY(at + size < buffer->room.size &&
                    buffer->commands.count < buffer->commands.capacity)) {
        if (!ecs_buffer_grow(buffer, size + alignment)) {
            return NULL;
        }
        at = (buffer->used + alignment - 1) & ~(alignment - 1);
    }
    buffer->used = at + size;
    return buffer->room.data + at;
}

#endif
