// Gives out entity ids, and takes them back onto the free list.
#include "storage.h"

bool ecs_records_reserve(uint64_t more) {
    const uint64_t total =
        world->records.count + (more > world->free_list.count ? more - world->free_list.count : 0);
    if (total > ECS_MAX_ENTITIES) {
        gft_log_error("a world holds at most %d entities", ECS_MAX_ENTITIES);
        return false;
    }
    if (total <= world->records.capacity) {
        return true;
    }
    const bool reserved = gft_array_reserve(&world->records, total);
    ecs_views_follow_records();
    return reserved;
}

gft_entity ecs_peek_id(uint32_t skipped) {
    if (skipped >= world->free_list.count) {
        return (gft_entity){world->records.count + (skipped - world->free_list.count), 1};
    }
    const uint32_t index = world->free_list.items[world->free_list.count - 1 - skipped];
    return (gft_entity){index, ecs_record(index).generation};
}

// An index whose generations have run out is retired, so that no handle is ever given twice. So is
// one that there is no memory to list, and that of a parked entity until it returns.
void ecs_record_free(gft_entity entity) {
    const bool parked =
        world->leaving.count && gft_map_get(&world->leaving, gft_handle_key(entity));
    const bool reused = !parked && entity.generation < ECS_MAX_GENERATION &&
                        gft_array_push(&world->free_list, entity.index);
    world->records.items[entity.index] =
        ecs_pack((ecs_location){reused ? entity.generation + 1 : 0, ECS_FREE, 0});
}

void ecs_clear(void) {
    for (uint32_t i = 0; i < world->tables.count; i++) {
        ecs_table_clear(&world->tables.items[i]);
    }
    for (uint32_t i = 0; i < world->components.count; i++) {
        ecs_component *component = ecs_component_at(i);
        ecs_pages_free(component->pages.items, component->pages.count, component->type);
        ecs_removals_forget(&component->removals);
    }
    gft_bits_clear(&world->linked);
    world->count = 0;
}

// Checks the ids, and raises `limit` above their indices.
static bool find_limit(const gft_entity *ids, uint32_t count, uint32_t *limit, gft_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (ids[i].generation - 1 >= ECS_MAX_GENERATION ||
            !ecs_is_plausible_limit((uint64_t)ids[i].index + 1, count)) {
            return gft_fail(error, "no entity can have the id %u:%u", ids[i].index,
                            ids[i].generation);
        }
        *limit = ids[i].index < *limit ? *limit : ids[i].index + 1;
    }
    return true;
}

uint32_t ecs_reserve_parked(uint32_t first, uint64_t *records) {
    uint32_t limit = first;
    for (uint32_t i = 0; i < world->parking.count; i++) {
        const ecs_parking_record *record = &world->parking.items[i];
        for (uint32_t e = 0; e < record->entities.count; e++) {
            const uint32_t index = record->entities.items[e].entity.index;
            limit = index < limit ? limit : index + 1;
            if (records && index >= first) {
                records[index] = ECS_RETIRED;
            }
        }
    }
    return limit;
}

bool ecs_rewind(const gft_entity *ids, uint32_t count, gft_error *error) {
    uint32_t first_unused = 0;
    if (!find_limit(ids, count, &first_unused, error)) {
        return false;
    }
    const uint32_t limit = ecs_reserve_parked(first_unused, NULL);
    GFT_TYPEOF(world->records) records = {.allocator = world->allocator};
    if (!gft_array_reserve(&world->free_list, (size_t)count + (limit - first_unused)) ||
        !gft_array_resize(&records, limit)) {
        return gft_fail(error, "out of memory");
    }
    for (uint32_t i = 0; i < limit; i++) {
        records.items[i] =
            i < first_unused ? ECS_RETIRED : ecs_pack((ecs_location){1, ECS_FREE, 0});
    }
    ecs_reserve_parked(first_unused, records.items);
    for (uint32_t i = 0; i < count; i++) {
        if (records.items[ids[i].index] != ECS_RETIRED) {
            gft_array_free(&records);
            return gft_fail(error, "two entities have the index %u", ids[i].index);
        }
        records.items[ids[i].index] = ecs_pack((ecs_location){ids[i].generation, ECS_FREE, 0});
    }
    ecs_clear();
    gft_array_free(&world->records);
    world->records = records;
    ecs_views_follow_records();
    // The list is taken from its end: first the ids, then the unused indices between parked ones.
    world->free_list.count = 0;
    for (uint32_t i = limit; i-- > first_unused;) {
        if (records.items[i] != ECS_RETIRED) {
            world->free_list.items[world->free_list.count++] = i;
        }
    }
    for (uint32_t i = count; i-- > 0;) {
        world->free_list.items[world->free_list.count++] = ids[i].index;
    }
    return true;
}
