// The ecs module, which knows no component. It is built in layers, each of which calls only the
// ones before it: world.h, storage/, changes/, and then systems/, parking/ and capture/.
#include "capture/capture.h"
#include "changes/buffers.h"
#include "parking/parking.h"
#include "systems/systems.h"

#include <graft/events.h>
#include <graft/json.h>
#include <graft/platform.h>
#include <graft/resource.h>

static uint32_t count_entities(void) {
    return world->count;
}

static uint64_t structure_version(void) {
    return world->version;
}

static uint64_t checkpoint(void) {
    return ecs_may_define("gft_ecs->checkpoint") ? ecs_checkpoint() : 0;
}

static uint64_t moment(void) {
    return ecs_may_define("gft_ecs->moment") ? world->clock++ : 0;
}

// In a system every change is deferred already, so this does nothing there.
static void defer(void) {
    if (!ecs_own_worker() && ecs_may_define("gft_ecs->defer")) {
        ecs_defer_begin();
    }
}

static void apply(void) {
    if (ecs_own_worker() || !ecs_may_define("gft_ecs->apply")) {
        return;
    }
    if (!world->deferrals) {
        gft_log_error("%s called gft_ecs->apply without gft_ecs->defer", ecs_caller());
        return;
    }
    ecs_defer_end();
    ecs_drain();
}

static bool deferring(void) {
    return !ecs_is_direct();
}

static uint32_t index_limit(void) {
    return world->records.count;
}

static gft_entity peek_free_id(uint32_t skipped) {
    return skipped < world->free_list.count ? ecs_peek_id(skipped) : (gft_entity){0};
}

static gft_entity entity_at(uint32_t index) {
    return index < world->records.count && ecs_record(index).table != ECS_FREE
               ? (gft_entity){index, ecs_record(index).generation}
               : (gft_entity){0};
}

static bool rewind_world(const gft_entity *ids, uint32_t count, gft_error *error) {
    return ecs_may_change("gft_ecs->rewind")
               ? ecs_rewind(ids, count, error)
               : gft_fail(error, "the world cannot be replaced while changes are deferred");
}

static bool is_observed(const gft_type *type) {
    const uint32_t component = ecs_component_named(type);
    return component != ECS_NONE &&
           (ecs_is_observed(component, GFT_ON_ADD) || ecs_is_observed(component, GFT_ON_SET));
}

static uint64_t schema_version(void) {
    return world->schema_version;
}

static void expect(uint32_t count) {
    if (ecs_may_change("gft_ecs->expect")) {
        ecs_expect(count);
    }
}

static const gft_ecs_api api = {
    .create = ecs_create,
    .create_with = ecs_create_with,
    .create_batch = ecs_create_batch,
    .destroy = ecs_destroy,
    .add = ecs_add,
    .set = ecs_set,
    .remove = ecs_remove,
    .modified = ecs_modified,
    .alive = ecs_alive,
    .get = ecs_get,
    .read = ecs_read,
    .component = ecs_component_of,
    .owner = ecs_owner,
    .count = count_entities,
    .singleton = ecs_singleton,
    .make_sparse = ecs_make_sparse,
    .query = ecs_query_make,
    .next = ecs_query_next,
    .parallel_each = ecs_parallel_each,
    .checkpoint = checkpoint,
    .system = ecs_system_add,
    .observe = ecs_observer_add,
    .system_at = ecs_system_at,
    .defer = defer,
    .apply = apply,
    .deferring = deferring,
    .version = structure_version,
    .may_change = ecs_may_change,
    .index_limit = index_limit,
    .vacancy = peek_free_id,
    .rewind = rewind_world,
    .entity_at = entity_at,
    .set_fields = ecs_set_fields,
    .park = ecs_park,
    .removed = ecs_removed,
    .hierarchy = ecs_hierarchy_add,
    .enqueue = ecs_enqueue,
    .link = ecs_link_entity,
    .destroy_tree = ecs_destroy_tree,
    .is_observed = is_observed,
    .schema_version = schema_version,
    .expect = expect,
    .moment = moment,
    .having = ecs_having,
};

GFT_LISTENER(on_module_change, gft_module_change, change) {
    ecs_components_revalidate();
    ecs_destroy_ownerless();
    if (change->event == GFT_MODULE_REMOVED) {
        ecs_parking_end_leave();
    }
}

static void init(void) {
    const gft_allocator_desc desc = {.struct_size = sizeof desc, .name = GFT_DOMAIN_WORLD};
    gft_error error;
    const gft_allocator allocator = gft_memory->domain(&desc, &error);
    if (gft_is_null(allocator)) {
        gft_module_fail("%s", error.message);
        return;
    }
    world->record_view = gft_new(allocator, ecs_record_view, 1);
    if (!world->record_view) {
        gft_module_fail("out of memory");
        return;
    }
    world->allocator = world->viewed_types.allocator = allocator;
    world->records.allocator = world->free_list.allocator = world->backups.allocator = allocator;
    world->components.allocator = world->sparse.allocator = allocator;
    world->component_by_name.allocator = world->component_by_type.allocator = allocator;
    world->tables.allocator = world->table_by_hash.allocator = world->sorted_tables.allocator =
        allocator;
    world->queries.allocator = world->query_by_hash.allocator = allocator;
    world->listings.allocator = allocator;
    world->schedule.allocator = world->task_masks.allocator = allocator;
    world->observers.allocator = world->linked.words.allocator = allocator;
    ecs_buffer_init(&world->main_buffer);
    for (uint32_t i = 0; i < ECS_MAX_JOBS; i++) {
        ecs_buffer_init(&world->buffers[i]);
    }
    ecs_tables_refresh();
}

// Resources that nothing holds go in GFT_PHASE_RELEASE, so the references to them are taken before
// that.
static void before_render(void) {
    ecs_systems_run();
    ecs_sweep_resources();
    ecs_removals_end_frame();
}

static void end_frame(void) {
    ecs_defer_force_end();
    ecs_forget_listings();
}

static void attach(void) {
    static const gft_store store = {sizeof store, "components", ecs_migrate, ecs_finish_migration,
                                    ecs_each_value};
    // The state may have moved.
    ecs_forget_shortcuts();
    ecs_views_close();
    ecs_forget_listings();
    world->record_view->is_hidden = world->records.capacity || world->components.count;
    gft_types->store(&store);
    gft_parking->hooks(&(gft_parking_hooks){.name = "entities",
                                            .family = gft_type_of(gft_entity)->family,
                                            .leave = ecs_parking_leave,
                                            .arrive = ecs_parking_arrive,
                                            .start = ecs_parking_start,
                                            .discard = ecs_parking_discard});
    ecs_attach_participant();
    gft_events->listen(&on_module_change);
    gft_frame->hook(GFT_PHASE_INPUT, "input systems", ecs_systems_run);
    gft_frame->hook(GFT_PHASE_STEP, "step systems", ecs_systems_run);
    gft_frame->hook(GFT_PHASE_UPDATE, "update systems", ecs_systems_run);
    gft_frame->hook(GFT_PHASE_TRANSFORMS, "transform systems", ecs_systems_run);
    gft_frame->hook(GFT_PHASE_RENDER, "render systems", before_render);
    gft_frame->hook(GFT_PHASE_RELEASE, "deferred changes", end_frame);
}

static void shutdown(void) {
    ecs_parking_close();
    ecs_clear();
    ecs_buffer_free_chunks(&world->main_buffer);
    for (uint32_t i = 0; i < ECS_MAX_JOBS; i++) {
        ecs_buffer_free_chunks(&world->buffers[i]);
    }
    ecs_views_free();
}

GFT_MODULE(ecs, provides(ecs, api), uses(memory), uses(types), uses(registry), uses(jobs),
           uses(platform), uses(frame), uses(events), uses(parking), uses(capture), uses(json),
           optional(resource), state(world), settings(settings), init, attach, shutdown, not_saved);
