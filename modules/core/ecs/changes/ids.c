// The ids of entities whose creation is deferred.
//
// They get real ids at once. With N buffers, buffer i takes every Nth of the ids that are next in
// line, from the ith, so no id depends on which thread came first.
#include "buffers.h"
#include "rows.h"

enum { PREFETCHED_IDS = 8 };

gft_entity ecs_deal_id(const ecs_command_buffer *buffer) {
    const bool in_run = buffer != &world->main_buffer;
    const uint64_t stride = in_run ? world->run->job_count : 1;
    const uint64_t skipped =
        buffer->created * stride + (in_run ? (uint64_t)(buffer - world->buffers) : 0);
    const uint32_t listed = world->free_list.count;
    if (skipped + 2 * PREFETCHED_IDS * stride < listed) {
        const uint32_t *later =
            &world->free_list.items[listed - 1 - skipped] - PREFETCHED_IDS * stride;
        GFT_PREFETCH(later - PREFETCHED_IDS * stride);
        GFT_PREFETCH(&world->records.items[*later]);
    }
    return skipped + ECS_MAX_JOBS + world->records.count < (uint64_t)ECS_MAX_ENTITIES + listed
               ? ecs_peek_id((uint32_t)skipped)
               : (gft_entity){0};
}

// Puts fresh indices under the free list until it has `total`, so that they come out in order.
static bool lengthen_free_list(uint32_t total) {
    const uint32_t listed = world->free_list.count;
    if (total <= listed) {
        return true;
    }
    if (!ecs_records_reserve(total) || !gft_array_reserve(&world->free_list, total)) {
        return false;
    }
    uint32_t *list = world->free_list.items;
    memmove(list + (total - listed), list, listed * sizeof *list);
    for (uint32_t at = total - listed; at-- > 0;) {
        list[at] = world->records.count;
        world->records.items[world->records.count++] = ecs_pack((ecs_location){1, ECS_FREE, 0});
    }
    world->free_list.count = total;
    return true;
}

// Takes the ids that were dealt out off the free list. Those that were passed over keep their
// order.
static bool take_ids(const ecs_command_buffer *buffers, uint32_t count, uint32_t rounds) {
    if (!lengthen_free_list(rounds * count)) {
        return false;
    }
    uint32_t *kept = world->free_list.items + world->free_list.count - (size_t)rounds * count;
    const uint32_t *dealt = kept;
    uint8_t passed[ECS_MAX_JOBS]; // the places within a round of the ids that stay
    uint32_t passed_count = 0;
    for (uint32_t round = rounds, same_from = rounds; round-- > 0; dealt += count) {
        if (round < same_from) {
            passed_count = same_from = 0;
            for (uint32_t place = 0; place < count; place++) {
                const uint32_t created = buffers[count - 1 - place].created;
                if (created <= round) {
                    passed[passed_count++] = (uint8_t)place;
                    same_from = created > same_from ? created : same_from;
                }
            }
        }
        for (uint32_t i = 0; i < passed_count; i++) {
            *kept++ = dealt[passed[i]];
        }
    }
    world->free_list.count = (uint32_t)(kept - world->free_list.items);
    return true;
}

static void place_created_in(ecs_command_buffer *buffer) {
    const uint32_t done = buffer->placed > buffer->applied ? buffer->placed : buffer->applied;
    for (uint32_t number = done + 1; world->unplaced && number <= buffer->taken; number++) {
        const ecs_command *command = ecs_command_at(buffer, number);
        if (command->action == ECS_CREATE) {
            ecs_place_entity(command->entity, ecs_creator(command));
            world->unplaced--;
        }
    }
    buffer->placed = buffer->taken;
}

void ecs_place_created(void) {
    place_created_in(&world->main_buffer);
    for (uint32_t i = 0; world->unplaced && i < ECS_MAX_JOBS; i++) {
        place_created_in(&world->buffers[i]);
    }
}

void ecs_take_dealt_ids(ecs_command_buffer *buffers, uint32_t count) {
    uint32_t rounds = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (buffers[i].is_runaway && buffers[i].settled) {
            ecs_buffer_drop_from(&buffers[i], buffers[i].settled);
        } else if (buffers[i].is_runaway) {
            ecs_buffer_discard(&buffers[i]);
        }
        rounds = buffers[i].created > rounds ? buffers[i].created : rounds;
    }
    const bool taken = rounds == 0 || take_ids(buffers, count, rounds);
    if (!taken) {
        gft_log_error("no room for the entities whose creation was deferred");
        ecs_place_created();
    }
    for (ecs_command_buffer *buffer = buffers; rounds && buffer < buffers + count; buffer++) {
        world->unplaced += taken ? buffer->created : 0;
        buffer->placed = taken ? buffer->placed : buffer->commands.count;
        buffer->taken = buffer->commands.count;
        buffer->created = 0;
    }
}
