// Carries through a keyframe which changes the game has yet to see, so that a query with CHANGED
// terms yields the rows that it did the first time. The world's clock never goes back, so only the
// order of the moments is kept.
#include "capture.h"

// To an older checkpoint, all rows have changed once a keyframe has been restored.
enum { CAPTURED_CHECKPOINTS = 64 };

static gft_registration_list all_systems(void) {
    return gft_registry->list(gft_self, gft_type_of(ecs_system));
}

// NULL unless it is the game's, and has CHANGED terms.
static ecs_system *reader_at(uint32_t index) {
    ecs_system *system = gft_registry->data(all_systems().items[index]);
    return system->is_game && ecs_query_get(system->query)->changed ? system : NULL;
}

static ecs_change_reader names_at(uint32_t index) {
    const gft_registration system = all_systems().items[index];
    return (ecs_change_reader){.module = {gft_host->module_name(gft_registry->owner(system))},
                               .system = {gft_registry->name(system)}};
}

typedef struct listing {
    ecs_unseen_changes *unseen;
    GFT_ARRAY(uint64_t) moments; // when each reader last ran, and then of each checkpoint
    gft_bits components;         // whose changes they ask for
} listing;

static uint32_t age_of(const listing *list, uint64_t moment) {
    uint32_t age = 0;
    for (uint32_t i = 0; i < list->moments.count; i++) {
        age += list->moments.items[i] >= moment;
    }
    return age;
}

static bool list_readers(listing *list) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < all_systems().count; i++) {
        const ecs_system *system = reader_at(i);
        if (!system || !system->since) {
            continue;
        }
        ok = gft_array_push(&list->moments, system->since) &&
             gft_array_push(&list->unseen->readers, names_at(i));
        const ecs_query *query = ecs_query_get(system->query);
        for (uint32_t terms = query->changed; ok && terms; terms &= terms - 1) {
            ok = gft_bits_add(&list->components, query->terms[gft_lowest_bit(terms)].component);
        }
    }
    return ok;
}

// A checkpoint may be used with any component that is tracked.
static bool list_checkpoints(listing *list) {
    const uint64_t count = list->unseen->checkpoints = world->checkpoints.count;
    bool ok = true;
    for (uint64_t back = 0; ok && back < count && back < CAPTURED_CHECKPOINTS; back++) {
        const uint64_t moment =
            world->checkpoints.moments.count ? *ecs_checkpoint_at(count - back) : 0;
        if (!moment) {
            break;
        }
        ok = gft_array_push(&list->moments, moment);
    }
    for (uint32_t i = 0; ok && count && i < world->components.count; i++) {
        ok = !ecs_component_at(i)->tracked || gft_bits_add(&list->components, i);
    }
    return ok;
}

static bool list_ages(const listing *list) {
    ecs_unseen_changes *unseen = list->unseen;
    bool ok = true;
    for (uint32_t i = 0; ok && i < list->moments.count; i++) {
        const uint32_t age = age_of(list, list->moments.items[i]);
        if (i < unseen->readers.count) {
            unseen->readers.items[i].age = age;
        } else {
            ok = gft_array_push(&unseen->checkpoint_ages, age);
        }
    }
    return ok;
}

static bool list_change(const listing *list, const ecs_component *component, gft_entity entity,
                        const ecs_stamp *stamp) {
    const uint32_t age = age_of(list, ecs_stamp_read(stamp));
    return age == list->moments.count ||
           gft_array_push(&list->unseen->changes,
                          (ecs_unseen_change){{component->type->name}, entity, age});
}

static bool list_changes(const listing *list, uint32_t number) {
    const ecs_component *component = ecs_component_at(number);
    bool ok = true;
    for (uint32_t i = 0; i < world->tables.count; i++) {
        const ecs_table *table = &world->tables.items[i];
        const ecs_stamp *stamps =
            ecs_table_has(table, number) ? ecs_table_column(table, number)->stamps : NULL;
        for (uint32_t row = 0; ok && stamps && row < table->count; row += ECS_GROUP) {
            ok = list_change(list, component, ecs_table_entities(table)[row],
                             &stamps[1 + row / ECS_GROUP]);
        }
    }
    for (uint32_t page = 0; ok && page < component->pages.count; page++) {
        const uint64_t present = component->pages.items[page].present;
        if (present) {
            const uint32_t index = page * ECS_GROUP + gft_lowest_bit(present);
            ok = list_change(list, component, (gft_entity){index, ecs_record(index).generation},
                             ecs_sparse_stamp(component, index));
        }
    }
    return ok;
}

bool ecs_unseen_take(ecs_unseen_changes *unseen) {
    listing list = {.unseen = unseen};
    bool ok = list_readers(&list) && list_checkpoints(&list) && list_ages(&list);
    for (size_t number = gft_bits_next(&list.components, 0); ok && number != GFT_NO_BIT;
         number = gft_bits_next(&list.components, number + 1)) {
        ok = list_changes(&list, (uint32_t)number);
    }
    gft_array_free(&list.moments);
    gft_bits_free(&list.components);
    return ok;
}

static void raise_stamp(ecs_stamp *stamp, uint64_t moment) {
    if (ecs_stamp_read(stamp) < moment) {
        atomic_store_explicit(stamp, moment, memory_order_relaxed);
    }
}

static void restore_change(const ecs_unseen_change *change, uint64_t moment) {
    const uint32_t number = ecs_component_of_name(change->component);
    ecs_location at;
    if (!ecs_locate(change->entity, &at) || !ecs_value_at(change->entity, at, number)) {
        return;
    }
    if (ecs_component_at(number)->sparse) {
        raise_stamp(ecs_sparse_stamp(ecs_component_at(number), change->entity.index), moment);
        return;
    }
    ecs_stamp *stamps = ecs_table_column(&world->tables.items[at.table], number)->stamps;
    if (stamps) {
        raise_stamp(&stamps[0], moment);
        raise_stamp(&stamps[1 + at.row / ECS_GROUP], moment);
    }
}

static void restore_checkpoints(const ecs_unseen_changes *unseen, uint64_t latest,
                                uint32_t oldest) {
    ecs_checkpoints *made = &world->checkpoints;
    made->count = made->restored = unseen->checkpoints;
    made->moments.count = 0;
    if (!made->count || !gft_array_resize(&made->moments, ECS_KEPT_CHECKPOINTS)) {
        return;
    }
    for (uint32_t back = 0; back < unseen->checkpoint_ages.count; back++) {
        const uint32_t age = unseen->checkpoint_ages.items[back];
        *ecs_checkpoint_at(made->count - back) = age <= oldest ? latest - age : 0;
    }
}

// The readers come after every stamp of the restoration, which only other modules thus see.
void ecs_unseen_restore(const ecs_unseen_changes *unseen) {
    const uint32_t oldest = unseen->readers.count + unseen->checkpoint_ages.count;
    const uint64_t latest = world->clock + oldest;
    if (gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME) {
        restore_checkpoints(unseen, latest, oldest);
    }
    for (uint32_t i = 0; i < all_systems().count; i++) {
        ecs_system *system = reader_at(i);
        if (!system) {
            continue;
        }
        const ecs_change_reader own = names_at(i);
        system->since = 0;
        for (uint32_t n = 0; n < unseen->readers.count; n++) {
            const ecs_change_reader *reader = &unseen->readers.items[n];
            if (reader->module.text == own.module.text && reader->system.text == own.system.text &&
                reader->age <= oldest) {
                system->since = latest - reader->age;
            }
        }
    }
    for (uint32_t i = 0; i < unseen->changes.count; i++) {
        if (unseen->changes.items[i].age < oldest) {
            restore_change(&unseen->changes.items[i], latest - unseen->changes.items[i].age);
        }
    }
    world->clock = latest + 1;
}
