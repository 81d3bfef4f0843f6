// Catches a spawn loop with no end before it has taken the machine's memory, and has the module
// that loops faulted. The world is measured only when it has had to grow, so creations pay nothing.
#include "changes.h"

// A load or a batch this large is no loop's step. Those are allowed MOST_IN_BULK entities a phase.
enum { BULK = 1 << 16, MOST_IN_BULK = 1 << 24 };
// However many workers share the limit, each may fill its buffer with this part of it.
enum { MOST_SHARES = 16 };
// A job's loop makes nothing, since each call is refused, but it fills the log.
enum { MOST_REFUSALS = 10000 };

static uint64_t limit_in_bytes(void) {
    return settings->spawn_limit && gft_host->options()->development
               ? (uint64_t)settings->spawn_limit << 20
               : UINT64_MAX;
}

// It returns if the caller may take as long as it likes.
static void stop_caller(void) {
    const gft_module caller = gft_host->caller(), keeper = gft_registry->owner(world->hierarchy);
    if (limit_in_bytes() != UINT64_MAX && !gft_same(caller, gft_self) &&
        !gft_same(caller, keeper)) {
        gft_error cause;
        gft_fail(&cause,
                 "endless loop that makes entities (if so many are meant, raise the setting "
                 "ecs.spawn_limit from %u MiB)",
                 settings->spawn_limit);
        gft_registry->stop_runaway(cause.message);
    }
}

// Never 0.
static uint64_t measure_world(void) {
    uint64_t bytes = 1;
    for (uint32_t i = 0; i < world->tables.count; i++) {
        const ecs_table *table = &world->tables.items[i];
        uint64_t row = sizeof(gft_entity) + sizeof *world->records.items;
        for (uint32_t c = 0; table->count && c < table->columns.count; c++) {
            const ecs_component *component = ecs_component_at(table->columns.items[c].component);
            row +=
                component->type->name == world->member.text ? world->member_bytes : component->size;
        }
        bytes += row * table->count;
    }
    for (uint32_t i = 0; i < world->sparse.count; i++) {
        const ecs_component *component = ecs_component_at(world->sparse.items[i]);
        bytes += (uint64_t)component->pages.count * ECS_GROUP * component->size;
    }
    return bytes;
}

void ecs_check_growth(void) {
    ecs_growth *growth = &world->growth;
    growth->is_due = false;
    if (world->count < growth->expected || limit_in_bytes() == UINT64_MAX) {
        return;
    }
    const uint64_t bytes = measure_world();
    if (!growth->baseline || bytes < growth->baseline) {
        growth->baseline = bytes;
    } else if (bytes - growth->baseline > limit_in_bytes()) {
        growth->baseline = 0;
        stop_caller();
    }
}

void ecs_expect(uint32_t count) {
    ecs_watch_growth();
    if (count < BULK) {
        return;
    }
    const uint64_t so_far = world->growth.in_bulk;
    world->growth = (ecs_growth){0};
    if (so_far > MOST_IN_BULK) {
        stop_caller();
    }
    world->growth.in_bulk = so_far + count;
    world->growth.expected = (uint64_t)world->count + count;
}

void ecs_count_refusal(void) {
    if (gft_registry->count_refusal() >= MOST_REFUSALS && limit_in_bytes() != UINT64_MAX) {
        gft_registry->stop_runaway(
            "endless loop of changes to the world, which a job may not make");
    }
}

void ecs_check_buffer_growth(ecs_command_buffer *buffer) {
    buffer->measured = buffer->commands.count;
    uint64_t bytes = (uint64_t)buffer->commands.count * sizeof(ecs_command) +
                     (uint64_t)buffer->changes.count * sizeof(ecs_hierarchy_change);
    for (uint32_t i = 0; i < buffer->chunks_used; i++) {
        bytes += buffer->chunks.items[i].size;
    }
    uint32_t shares = buffer == &world->main_buffer ? 1 : world->run->job_count;
    shares = shares < gft_jobs->workers() ? shares : gft_jobs->workers();
    if (buffer->created &&
        bytes > limit_in_bytes() / (shares < MOST_SHARES ? shares : MOST_SHARES)) {
        buffer->is_runaway = true;
        stop_caller();
        buffer->is_runaway = false;
    }
}
