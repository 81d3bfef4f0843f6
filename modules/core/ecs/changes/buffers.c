// Grows a command buffer, and keeps the hash table that finds an entity's last command in it.
#include "buffers.h"

enum { FIRST_CHUNK_BYTES = 1024, LARGEST_CHUNK_BYTES = 256 * 1024, MAX_COMMANDS = 1 << 29 };
enum { SLOTS_PER_COMMAND = 4, FIRST_SLOTS = 256 };

void ecs_buffer_init(ecs_command_buffer *buffer) {
    buffer->commands.allocator = world->allocator;
    buffer->changes.allocator = world->allocator;
    buffer->chunks.allocator = buffer->index.allocator = world->allocator;
}

void ecs_buffer_reset(ecs_command_buffer *buffer) {
    buffer->index.count = 0;
    buffer->commands.count = buffer->applied = buffer->settled = buffer->indexed = 0;
    buffer->unchecked = buffer->taken = buffer->placed = buffer->measured = 0;
    buffer->changes.count = buffer->changes_applied = 0;
    buffer->chunks_used = buffer->chunks.count != 0;
    buffer->room = buffer->chunks.count ? buffer->chunks.items[0] : (ecs_chunk){0};
    buffer->used = 0;
}

static void free_chunks_from(ecs_command_buffer *buffer, uint32_t first) {
    while (buffer->chunks.count > first) {
        const ecs_chunk chunk = gft_array_pop(&buffer->chunks);
        gft_memory->release(world->allocator, chunk.data, chunk.size, ECS_COLUMN_ALIGNMENT);
    }
}

void ecs_buffer_free_chunks(ecs_command_buffer *buffer) {
    free_chunks_from(buffer, 0);
    ecs_buffer_reset(buffer);
}

void ecs_buffer_drop_from(ecs_command_buffer *buffer, uint32_t kept) {
    while (buffer->commands.count > kept) {
        const ecs_command command = gft_array_pop(&buffer->commands);
        if (buffer->commands.count >= buffer->applied) {
            ecs_command_drop(command);
        }
    }
    while (buffer->changes.count > buffer->changes_applied &&
           gft_array_last(&buffer->changes).place > kept) {
        buffer->changes.count--;
    }
    buffer->index.count = buffer->indexed = buffer->created = buffer->measured = 0;
    buffer->is_runaway = false;
}

void ecs_buffer_discard(ecs_command_buffer *buffer) {
    if (buffer->is_runaway) {
        ecs_buffer_drop_from(buffer, 0);
        gft_array_free(&buffer->commands);
        gft_array_free(&buffer->changes);
        gft_array_free(&buffer->index);
        free_chunks_from(buffer, 0);
    }
    ecs_buffer_drop_from(buffer, 0);
    ecs_buffer_reset(buffer);
}

static bool take_chunk(ecs_command_buffer *buffer, size_t size) {
    const uint32_t next = buffer->chunks_used;
    if (next == buffer->chunks.count || buffer->chunks.items[next].size <= size) {
        free_chunks_from(buffer, next);
        const uint64_t doubled = buffer->room.size ? 2 * buffer->room.size : FIRST_CHUNK_BYTES;
        ecs_chunk chunk = {.size = doubled < LARGEST_CHUNK_BYTES ? doubled : LARGEST_CHUNK_BYTES};
        chunk.size += chunk.size <= size ? size : 0;
        if (gft_array_reserve(&buffer->chunks, (size_t)next + 1)) {
            chunk.data = gft_allocate(world->allocator, chunk.size, ECS_COLUMN_ALIGNMENT);
        }
        if (!chunk.data) {
            return false;
        }
        buffer->chunks.items[buffer->chunks.count++] = chunk;
    }
    buffer->room = buffer->chunks.items[buffer->chunks_used++];
    buffer->used = 0;
    return true;
}

// The hash table gets its room first, so that a search needs no memory.
static bool grow_commands(ecs_command_buffer *buffer) {
    const size_t count = buffer->commands.count ? 2 * (size_t)buffer->commands.count : 16;
    return count <= MAX_COMMANDS && gft_array_reserve(&buffer->index, SLOTS_PER_COMMAND * count) &&
           gft_array_reserve(&buffer->commands, count);
}

bool ecs_buffer_grow(ecs_command_buffer *buffer, size_t size) {
    return (buffer->commands.count < buffer->commands.capacity || grow_commands(buffer)) &&
           (buffer->used + size < buffer->room.size || take_chunk(buffer, size));
}

uint8_t *ecs_copy_defaults(ecs_command_buffer *buffer, uint32_t number) {
    const gft_type *type = ecs_command_at(buffer, number)->type;
    uint8_t *copy = ecs_buffer_reserve(buffer, type->size, type->alignment);
    if (!copy) {
        gft_log_error("out of memory for a %s of %s", type->name, ecs_caller());
        return NULL;
    }
    ecs_copy(copy, type->defaults, type->size);
    return ecs_command_at(buffer, number)->value = copy;
}

// The entity's slot, or the free one where it belongs.
GFT_INLINE uint32_t *find_slot(const ecs_command_buffer *buffer, gft_entity entity) {
    const uint32_t size = buffer->index.count;
    uint32_t *slots = buffer->index.items;
    uint32_t at = (uint32_t)((uint64_t)(entity.index * 0x9e3779b1u) * size >> 32);
    while (slots[at] && !gft_same(ecs_command_at(buffer, slots[at])->entity, entity)) {
        at = at + 1 < size ? at + 1 : 0;
    }
    return &slots[at];
}

// Only as much of its room is used as these commands need, so that it stays in the cache.
GFT_NOINLINE static void start_larger_index(ecs_command_buffer *buffer) {
    const uint64_t wanted = FIRST_SLOTS + 4 * SLOTS_PER_COMMAND * (uint64_t)buffer->commands.count;
    buffer->index.count =
        wanted < buffer->index.capacity ? (uint32_t)wanted : buffer->index.capacity;
    memset(buffer->index.items, 0, buffer->index.count * sizeof(uint32_t));
    buffer->indexed = 0;
}

uint32_t ecs_buffer_search(ecs_command_buffer *buffer, gft_entity entity) {
    const uint32_t count = buffer->commands.count;
    if (buffer->index.count < SLOTS_PER_COMMAND * count) {
        start_larger_index(buffer);
    }
    for (uint32_t number = buffer->indexed + 1; number <= count; number++) {
        const ecs_command *command = ecs_command_at(buffer, number);
        if (number == count || !gft_same(command[0].entity, command[1].entity)) {
            *find_slot(buffer, command->entity) = number;
        }
    }
    buffer->indexed = count;
    const uint32_t found = *find_slot(buffer, entity);
    return found > buffer->applied ? found : 0;
}
