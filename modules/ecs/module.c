// The ecs module: storage, queries and systems. It knows no component.
#include "world.h"

#include <graft/events.h>
#include <graft/jobs.h>
#include <graft/platform.h>
#include <graft/registry.h>

static uint32_t count_entities(void) {
    return world->count;
}

static uint64_t structure_version(void) {
    return world->version;
}

static const gft_ecs_api api = {
    .create = ecs_create,
    .destroy = ecs_destroy,
    .alive = ecs_alive,
    .add = ecs_add,
    .remove = ecs_remove,
    .get = ecs_get,
    .component = ecs_component_at,
    .count = count_entities,
    .query = ecs_query_make,
    .next = ecs_query_next,
    .system = ecs_system_add,
    .parallel_each = ecs_parallel_each,
    .version = structure_version,
    .may_change = ecs_may_change,
};

GFT_LISTENER(on_news, gft_news, news) {
    if (strstr(gft_name_text(news->event), "module.")) {
        ecs_destroy_ownerless();
        ecs_components_reclaim();
    }
}

static void init(void) {
    const gft_allocator_desc desc = {.size = sizeof desc, .name = GFT_DOMAIN_WORLD};
    gft_error error;
    const gft_allocator allocator = gft_memory->domain(&desc, &error);
    if (gft_is_null(allocator)) {
        gft_module_fail("%s", error.message);
        return;
    }
    world->allocator = allocator;
    world->records.allocator = allocator;
    world->components.allocator = allocator;
    world->component_by_name.allocator = allocator;
    world->component_by_type.allocator = allocator;
    world->tables.allocator = allocator;
    world->table_by_hash.allocator = allocator;
    world->queries.allocator = allocator;
    world->query_by_hash.allocator = allocator;
    world->backups.allocator = allocator;
    world->last_empty_table = ECS_NONE;
}

static void attach(void) {
    static const gft_store_desc store = {sizeof store, "components", ecs_migrate, ecs_settle,
                                         ecs_each_value};
    gft_types->store(&store);
    gft_events->listen(&on_news);
}

static void step(void) {
    ecs_systems_run(false);
}

static void update(void) {
    ecs_systems_run(true);
}

static void shutdown(void) {
    for (uint32_t i = 0; i < world->tables.count; i++) {
        ecs_table_clear(&world->tables.items[i]);
    }
}

GFT_MODULE(ecs, provides(ecs, api), uses(memory), uses(types), uses(registry), uses(jobs),
           uses(platform), uses(frame), uses(events), state(world), init, attach, step, update,
           shutdown);
