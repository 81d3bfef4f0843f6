// Changes that wait. Each job of a run has a lane of its own, and the lanes are applied in order.
//
// A lane's new entities get real ids at once. With N lanes, lane i takes every Nth of the ids that
// are next in line, from the ith, so no id depends on which thread came first.
#include "runs.h"

// Observers that keep each other going are stopped after so many rounds, or when the changes that
// wait outnumber MAX_CHANGES and FAN_OUT times the world and the first two rounds together.
enum { MAX_ROUNDS = 1000, MAX_CHANGES = 1 << 20, FAN_OUT = 4 };

static const char *const action_names[] = {[ECS_CREATE] = "gft_ecs->create",
                                           [ECS_DESTROY] = "gft_ecs->destroy",
                                           [ECS_ADD] = "gft_add",
                                           [ECS_SET] = "gft_set",
                                           [ECS_REMOVE] = "gft_remove",
                                           [ECS_MODIFIED] = "gft_ecs->modified"};

bool ecs_may_define(const char *action) {
    const ecs_seat *seat = ecs_own_seat();
    if (seat) {
        atomic_store_explicit(&seat->member->refused, action, memory_order_relaxed);
        return false;
    }
    if (gft_jobs->worker() != 0) {
        gft_log_error("%s called %s in a job; it is for the main thread, or for "
                      "gft_ecs->parallel_each",
                      ecs_caller(), action);
        return false;
    }
    return true;
}

static bool refuse_in_reload(const char *action) {
    if (world->backups.count) {
        gft_log_error("%s called %s during a reload that can still be undone; in attach, only "
                      "register",
                      ecs_caller(), action);
    }
    return world->backups.count != 0;
}

bool ecs_may_change(const char *action) {
    if (!ecs_may_define(action) || refuse_in_reload(action)) {
        return false;
    }
    if (world->deferrals) {
        gft_log_error("%s called %s in an observer or after gft_ecs->defer, where it cannot wait "
                      "as other changes do; post an event, and call it in the listener",
                      ecs_caller(), action);
    }
    return world->deferrals == 0;
}

// NULL on a thread that has none.
static ecs_lane *own_lane(void) {
    const ecs_seat *seat = ecs_own_seat();
    if (seat) {
        return &world->lanes[seat->lane];
    }
    return gft_jobs->worker() == 0 ? &world->main_lane : NULL;
}

static uint64_t key_of(gft_entity entity, const gft_type *type) {
    return (uint64_t)entity.index << 32 | (type ? type->index + 1 : 0);
}

const ecs_command *ecs_deferred(gft_entity entity, const gft_type *type) {
    const ecs_lane *lane = own_lane();
    const uint32_t *number = lane ? gft_map_get(&lane->latest, key_of(entity, type)) : NULL;
    if (!number || *number < lane->applied) {
        return NULL;
    }
    const ecs_command *command = &lane->commands.items[*number];
    return gft_same(command->entity, entity) ? command : NULL;
}

static bool give_id(const ecs_lane *lane, ecs_command *command) {
    const ecs_seat *seat = ecs_own_seat();
    const uint64_t skipped =
        seat ? (uint64_t)lane->created * world->run->lane_count + seat->lane : lane->created;
    if (skipped + ECS_LANES + world->records.count >=
        (uint64_t)ECS_MAX_ENTITIES + world->vacant.count) {
        return false;
    }
    command->entity = ecs_upcoming((uint32_t)skipped);
    return true;
}

static bool stage_value(ecs_command *command, const void *value) {
    const gft_type *type = command->type;
    command->value = gft_allocate(gft_memory->frame(), type->size, 0);
    return command->value &&
           gft_types->convert(type, command->value, type, value ? value : type->defaults, 1);
}

static bool note(ecs_lane *lane, ecs_command *command, const void *value) {
    const bool has_value = command->action == ECS_ADD || command->action == ECS_SET;
    if (!gft_array_reserve(&lane->commands, (size_t)lane->commands.count + 1) ||
        (command->action == ECS_CREATE && !give_id(lane, command)) ||
        (has_value && !stage_value(command, value))) {
        return false;
    }
    if (command->action != ECS_MODIFIED) {
        uint32_t *latest = gft_map_put(&lane->latest, key_of(command->entity, command->type));
        if (!latest) {
            if (has_value) {
                gft_types->release(command->type, command->value, 1);
            }
            return false;
        }
        *latest = lane->commands.count;
    }
    lane->created += command->action == ECS_CREATE;
    lane->commands.items[lane->commands.count++] = *command;
    return true;
}

bool ecs_defer(ecs_command *command, const void *value) {
    const char *action = action_names[command->action];
    ecs_lane *lane = own_lane();
    if (!lane) {
        return ecs_may_define(action);
    }
    if (refuse_in_reload(action)) {
        return false;
    }
    if (command->action != ECS_CREATE && !ecs_alive(command->entity)) {
        ecs_report_stale(action, command->entity);
        return false;
    }
    command->value = command->action == ECS_ADD ? ecs_get(command->entity, command->type) : NULL;
    if (command->value || note(lane, command, value)) {
        return true;
    }
    gft_log_error("no room to note a call of %s by %s", action, ecs_caller());
    return false;
}

// Takes all the ids up to the last that was given out, and puts back those that were passed over.
static bool take_ids(const ecs_lane *lanes, uint32_t count) {
    uint32_t rounds = 0;
    for (uint32_t i = 0; i < count; i++) {
        rounds = lanes[i].created > rounds ? lanes[i].created : rounds;
    }
    const uint32_t total = rounds * count, old_count = world->vacant.count;
    if (!ecs_records_reserve(total) ||
        (count > 1 && !gft_array_reserve(&world->vacant, (size_t)old_count + total))) {
        return false;
    }
    uint32_t *vacant = world->vacant.items;
    uint32_t unused = 0; // gathered beyond the old end of the list
    for (uint32_t i = 0; i < total; i++) {
        const gft_entity id = ecs_record_take();
        world->records.items[id.index] = ecs_pack((ecs_place){id.generation, ECS_VACANT, 0});
        if (i / count >= lanes[i % count].created) {
            vacant[old_count + total - ++unused] = id.index;
        }
    }
    if (unused) {
        memmove(vacant + world->vacant.count, vacant + old_count + total - unused,
                unused * sizeof *vacant);
        world->vacant.count += unused;
    }
    return true;
}

// Gives the lanes' new entities their rows, before anything else can take their ids.
static void admit_entities(ecs_lane *lanes, uint32_t count) {
    const bool taken = take_ids(lanes, count);
    if (!taken) {
        gft_log_error("no room for the entities whose creation was deferred");
    }
    for (ecs_lane *lane = lanes; lane < lanes + count; lane++) {
        for (uint32_t i = lane->admitted; taken && lane->created; i++) {
            const ecs_command *command = &lane->commands.items[i];
            if (command->action == ECS_CREATE) {
                ecs_admit(command->entity, command->owner);
                lane->created--;
            }
        }
        lane->created = 0;
        lane->admitted = lane->commands.count;
    }
}

// Two jobs may both destroy an entity, or change one that the other has destroyed.
static void carry_out(ecs_command command, bool wanted) {
    ecs_place at;
    if (!wanted || !ecs_locate(command.entity, &at)) {
        if (command.value) {
            gft_types->release(command.type, command.value, 1);
        }
    } else if (command.value) {
        ecs_put(command.entity, command.type, command.value, command.action == ECS_SET);
    } else if (command.action == ECS_DESTROY) {
        ecs_destroy(command.entity);
    } else if (command.action == ECS_REMOVE) {
        ecs_remove(command.entity, command.type);
    } else if (command.action == ECS_MODIFIED) {
        ecs_modified(command.entity, command.type);
    }
}

// Carries out commands, and those that their observers add, until none is left or a limit is
// passed. Returns where the second round began if the limit was that of the work, and else 0.
static uint32_t apply_within_limits(ecs_lane *lane) {
    const uint32_t first_round_end = lane->commands.count;
    uint64_t limit = UINT64_MAX;
    for (uint32_t rounds = 0, round_end = 0; lane->applied < lane->commands.count;) {
        if (lane->applied == round_end) {
            round_end = lane->commands.count;
            limit = ++rounds == 2 ? MAX_CHANGES + FAN_OUT * ((uint64_t)round_end + world->count)
                                  : limit;
        }
        if (rounds > MAX_ROUNDS) {
            gft_log_error("observers set each other off %d times in a row, the last being %s; the "
                          "rest of their changes are dropped",
                          MAX_ROUNDS, gft_name_text(world->last_observer));
            return 0;
        }
        if (lane->commands.count > limit) {
            gft_log_error(
                "observers set each other off until they had made %u changes, the last "
                "being %s; the rest are dropped, and the entities that they made destroyed",
                lane->commands.count, gft_name_text(world->last_observer));
            return first_round_end;
        }
        carry_out(lane->commands.items[lane->applied++], true);
    }
    return 0;
}

// This ends: an entity that an observer makes meanwhile never gets a component to observe.
static void destroy_created(ecs_lane *lane, uint32_t first) {
    for (uint32_t i = first; i < lane->commands.count; i++) {
        const ecs_command command = lane->commands.items[i];
        ecs_place at;
        if (command.action == ECS_CREATE && ecs_locate(command.entity, &at)) {
            ecs_destroy(command.entity);
        }
    }
}

// Only the main lane grows meanwhile.
static void apply_lane(ecs_lane *lane) {
    const uint32_t runaway = apply_within_limits(lane);
    if (runaway) {
        destroy_created(lane, runaway);
    }
    while (lane->applied < lane->commands.count) {
        carry_out(lane->commands.items[lane->applied++], false);
    }
    for (uint32_t i = 0; i < lane->commands.count; i++) {
        const ecs_command *command = &lane->commands.items[i];
        gft_map_remove(&lane->latest, key_of(command->entity, command->type));
    }
    lane->commands.count = lane->admitted = lane->applied = 0;
}

void ecs_apply_lanes(uint32_t count) {
    admit_entities(world->lanes, count);
    for (uint32_t i = 0; i < count; i++) {
        apply_lane(&world->lanes[i]);
    }
}

void ecs_drain(void) {
    if (world->main_lane.commands.count && !world->draining && !world->deferrals) {
        world->draining = true;
        apply_lane(&world->main_lane);
        world->draining = false;
    }
}

void ecs_defer_begin(void) {
    world->deferrals++;
}

void ecs_defer_end(void) {
    if (--world->deferrals == 0 && world->main_lane.created) {
        admit_entities(&world->main_lane, 1);
    }
}

void ecs_defer_abandon(void) {
    if (world->deferrals) {
        gft_log_error("gft_ecs->defer was called without its gft_ecs->apply");
        world->deferrals = 1;
        ecs_defer_end();
        ecs_drain();
    }
}
