// Records deferred changes. Each job of a run has a command buffer of its own.
#include "buffers.h"

static const char *const action_names[] = {[ECS_CREATE] = "gft_ecs->create",
                                           [ECS_DESTROY] = "gft_ecs->destroy",
                                           [ECS_ADD] = "gft_add",
                                           [ECS_SET] = "gft_set",
                                           [ECS_REMOVE] = "gft_remove",
                                           [ECS_MODIFIED] = "gft_ecs->modified",
                                           [ECS_DESTROY_TREE] = "gft_ecs->destroy"};

// How many commands may come between two checks of the spawn limit.
enum { MEASURED_COMMANDS = 4096 };

// Where a change of one entity is being recorded.
typedef struct recording {
    ecs_command_buffer *buffer;
    gft_entity entity;
    uint32_t last; // the entity's last command
} recording;

GFT_NOINLINE static void report_refusal(ecs_action action) {
    if (ecs_own_buffer()) {
        ecs_refuse_in_reload(action_names[action]);
    } else {
        ecs_may_define(action_names[action]);
    }
}

GFT_NOINLINE static void report_no_room(ecs_action action) {
    gft_log_error("no room to note a call of %s by %s", action_names[action], ecs_caller());
}

// NULL, with an error in the log, if no change may be made from here.
GFT_INLINE ecs_command_buffer *buffer_for(ecs_action action) {
    ecs_command_buffer *buffer = ecs_own_buffer();
    if (GFT_LIKELY(buffer && !world->backups.count)) {
        return buffer;
    }
    report_refusal(action);
    return NULL;
}

GFT_INLINE bool begin(recording *to, ecs_action action, gft_entity entity) {
    ecs_command_buffer *buffer = buffer_for(action);
    if (!buffer) {
        return false;
    }
    *to = (recording){buffer, entity, ecs_last_command(buffer, entity)};
    if (GFT_LIKELY(ecs_will_live(buffer, to->last, entity))) {
        return true;
    }
    ecs_report_stale(action_names[action], entity);
    return false;
}

// The buffer has room. A command that lookups pass over stays in the chain only while it is last.
GFT_INLINE void append(recording *to, ecs_action action, const gft_type *type,
                       const uint8_t *value) {
    ecs_command_buffer *buffer = to->buffer;
    const ecs_command *last = to->last ? ecs_command_at(buffer, to->last) : NULL;
    const uint32_t previous = last && last->action == ECS_MODIFIED ? last->previous : to->last;
    to->last = ++buffer->commands.count;
    if (to->last == 1) {
        ecs_views_close();
    }
    *ecs_command_at(buffer, to->last) =
        (ecs_command){to->entity, type, (uint8_t *)value, action, previous};
}

// Takes out of the chain the command that the last one overrides, so that the chain stays short.
static void unchain_overridden(const recording *to) {
    ecs_command *later = ecs_command_at(to->buffer, to->last);
    const gft_type *type = later->type;
    while (later->previous > to->buffer->applied) {
        ecs_command *earlier = ecs_command_at(to->buffer, later->previous);
        if (earlier->type == type) {
            later->previous = earlier->previous;
        } else {
            later = earlier;
        }
    }
}

// Returns the command's copy of the value; NULL, with an error in the log, when memory runs out.
GFT_INLINE uint8_t *append_value(recording *to, ecs_action action, const gft_type *type,
                                 const void *value) {
    uint8_t *copy = ecs_buffer_reserve(to->buffer, type->size, type->alignment);
    if (GFT_LIKELY(copy && !type->has_containers)) {
        ecs_copy(copy, value, type->size);
    } else if (!copy || !gft_types->convert(type, copy, type, value, 1)) {
        report_no_room(action);
        return NULL;
    }
    append(to, action, type, copy);
    return copy;
}

// Defaults are copied only if someone asks for the value; see ecs_deferred_value.
GFT_INLINE bool append_column(recording *to, gft_batch_column column, uint32_t number) {
    if (column.values || column.type->has_containers || !ecs_buffer_reserve(to->buffer, 0, 1)) {
        return append_value(to, column.values ? ECS_SET : ECS_ADD, column.type,
                            ecs_batch_value(column, number)) != NULL;
    }
    append(to, ECS_ADD, column.type, column.type->defaults);
    return true;
}

// Drops the last commands, which no search has seen, until `count` are left.
GFT_NOINLINE static void take_back(ecs_command_buffer *buffer, uint32_t count) {
    while (buffer->commands.count > count) {
        ecs_command_drop(gft_array_pop(&buffer->commands));
    }
}

gft_entity ecs_defer_creation(gft_module owner, const gft_batch_column *columns, uint32_t count,
                              uint32_t number) {
    ecs_command_buffer *buffer = buffer_for(ECS_CREATE);
    if (!buffer) {
        return (gft_entity){0};
    }
    if (buffer->commands.count - buffer->measured > MEASURED_COMMANDS && number == 0) {
        ecs_check_buffer_growth(buffer);
    }
    recording to = {buffer, ecs_deal_id(buffer), 0};
    uint8_t *kept = gft_is_null(to.entity)
                        ? NULL
                        : ecs_buffer_reserve(buffer, sizeof owner, _Alignof(gft_module));
    if (!kept) {
        report_no_room(ECS_CREATE);
        return (gft_entity){0};
    }
    const uint32_t count_before = buffer->commands.count;
    append(&to, ECS_CREATE, NULL, memcpy(kept, &owner, sizeof owner));
    for (const gft_batch_column *column = columns; count; count--, column++) {
        if (!append_column(&to, *column, number)) {
            take_back(buffer, count_before);
            return (gft_entity){0};
        }
    }
    buffer->created++;
    return to.entity;
}

void *ecs_defer_addition(gft_entity entity, const gft_type *type) {
    recording to;
    if (!begin(&to, ECS_ADD, entity)) {
        return NULL;
    }
    const uint32_t earlier = ecs_command_about(to.buffer, to.last, type);
    uint8_t *value =
        earlier ? ecs_deferred_value(to.buffer, earlier) : ecs_stored_value(entity, type, true);
    return value ? value : append_value(&to, ECS_ADD, type, type->defaults);
}

bool ecs_defer_setting(gft_entity entity, const gft_type *type, const void *value) {
    recording to;
    if (!begin(&to, ECS_SET, entity) || !append_value(&to, ECS_SET, type, value)) {
        return false;
    }
    unchain_overridden(&to);
    return true;
}

void ecs_defer_action(ecs_action action, gft_entity entity, const gft_type *type) {
    recording to;
    if (!begin(&to, action, entity)) {
        return;
    }
    if (!ecs_buffer_reserve(to.buffer, 0, 1)) {
        report_no_room(action);
        return;
    }
    append(&to, action, type, NULL);
    if (action == ECS_REMOVE) {
        unchain_overridden(&to);
    }
}

// A system mostly destroys its own entity, whose record is far away in memory. So whether that was
// stale is left for ecs_check_destructions, by when the record has been fetched.
void ecs_defer_destruction(ecs_action action, gft_entity entity) {
    ecs_command_buffer *buffer = ecs_own_buffer();
    if (buffer && buffer != &world->main_buffer && !ecs_last_command(buffer, entity) &&
        ecs_buffer_reserve(buffer, 0, 1)) {
        append(&(recording){buffer, entity, 0}, action, NULL, NULL);
        if (entity.index < world->records.count) {
            GFT_PREFETCH(&world->records.items[entity.index]);
        }
        buffer->unchecked = buffer->unchecked ? buffer->unchecked : buffer->commands.count;
    } else {
        ecs_defer_action(action, entity, NULL);
    }
}

void ecs_check_destructions(ecs_command_buffer *buffer) {
    for (uint32_t number = buffer->unchecked; number <= buffer->commands.count; number++) {
        const ecs_command *command = ecs_command_at(buffer, number);
        ecs_location at;
        if (command->action >= ECS_DESTROY && !command->previous &&
            !ecs_locate(command->entity, &at)) {
            ecs_report_stale(action_names[command->action], command->entity);
        }
    }
    buffer->unchecked = 0;
}

bool ecs_enqueue(const gft_hierarchy_change *change) {
    ecs_command_buffer *buffer = ecs_own_buffer();
    if (!buffer || world->backups.count) {
        return ecs_may_define("gft_ecs->enqueue") && !ecs_refuse_in_reload("gft_ecs->enqueue");
    }
    GFT_ASSERT(world->deferrals);
    if (!gft_array_push(&buffer->changes, (ecs_hierarchy_change){change->entity,
                                                                 change->parent,
                                                                 {change->name},
                                                                 change->kind,
                                                                 buffer->commands.count})) {
        gft_log_error("no room to note a change of the hierarchy by %s", ecs_caller());
        return false;
    }
    return true;
}
