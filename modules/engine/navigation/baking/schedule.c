// Decides when a bake begins and in which frame its mesh is put to use. The world's
// gft_navmesh_status has the last word, so that this rewinds and is saved with it.
#include "baking.h"

#include <graft/hash.h>
#include <graft/journal.h>

static gft_entity first_of(gft_query query) {
    gft_block block = {0};
    return gft_ecs->next(query, &block) ? block.entities[0] : (gft_entity){0};
}

// NULL while the game does not use navigation.
static gft_navmesh_status *find_status(void) {
    const gft_entity holder = first_of(navigation->statuses);
    return gft_is_null(holder) ? NULL : gft_get(holder, gft_navmesh_status);
}

static uint64_t hash_of(const level *l) {
    return l ? l->hash : 0;
}

static void report(const char *failure) {
    if (failure) {
        gft_log_error("cannot bake the mesh: %s", failure);
    }
    gft_host->announce(failure ? "navigation.failed" : "navigation.succeeded", "navmesh", failure);
}

// The entities count too, since another entity's gft_navmesh is likely to be another level's.
static uint64_t hash_navmeshes(uint32_t *count) {
    uint64_t hash = 1;
    *count = 0;
    for (gft_block block = {0}; gft_ecs->next(navigation->navmeshes, &block);) {
        hash = gft_hash_add(hash, gft_hash_bytes(block.entities, block.count * sizeof(gft_entity)));
        hash = gft_hash_add(hash, gft_hash_bytes(gft_column(&block, gft_navmesh, 0),
                                                 block.count * sizeof(gft_navmesh)));
        *count += block.count;
    }
    return hash;
}

// The level that the world is now, or NULL.
static level *survey(gft_navmesh_status *status, gft_error *error) {
    uint32_t count;
    status->source = hash_navmeshes(&count);
    status->models = colliders_hash_models();
    status->stale = false;
    const gft_entity holder = first_of(navigation->navmeshes);
    if (count > 1) {
        gft_fail(error, "%s is one of %u entities with a \"navmesh\"; a world may have only one",
                 gft_entity_title(holder).text, count);
        return NULL;
    }
    level_input input = {.navmesh =
                             *(const gft_navmesh *)(count ? gft_read(holder, gft_navmesh)
                                                          : gft_type_of(gft_navmesh)->defaults)};
    return grid_check(&input.navmesh, error) && colliders_gather(&input, error)
               ? levels_keep(&input, error)
               : NULL;
}

// A save names its mesh, but does not hold it. It is baked at once, so that the game goes on as it
// would have.
void schedule_follow_world(void) {
    gft_navmesh_status *status = find_status();
    if ((status ? status->baking : 0) != hash_of(navigation->pending)) {
        levels_set_pending(NULL);
        if (status) {
            status->baking = 0;
            status->stale = true;
        }
    }
    if (!status || !status->mesh) {
        navigation->current = NULL;
    } else if (status->mesh != hash_of(navigation->current)) {
        gft_error error;
        level *l = survey(status, &error);
        navigation->current = NULL;
        if (!l || !levels_use(l, &error)) {
            report(error.message);
        }
        status->mesh = hash_of(navigation->current);
        status->baking = 0;
    }
}

// A loop has the newest content, of whose bakes the journal knows nothing.
static bool is_bake_due(void) {
    navigation_bake_ended entry = {0};
    if (gft_frame->time()->looping) {
        return true;
    }
    if (gft_journal->mode() == GFT_JOURNAL_REPLAYING) {
        return gft_journal->recall(gft_type_of(navigation_bake_ended), &entry);
    }
    const bool is_due = gft_host->options()->lockstep || gft_jobs->finished(navigation->job);
    if (is_due) {
        gft_journal->note(gft_type_of(navigation_bake_ended), &entry);
    }
    return is_due;
}

static void finish_bake(void) {
    gft_navmesh_status *status =
        navigation->pending && !gft_frame->time()->held ? find_status() : NULL;
    if (!status || status->baking != navigation->pending->hash ||
        status->mesh != hash_of(navigation->current) || !is_bake_due()) {
        return;
    }
    gft_error error;
    const bool ok = levels_use(navigation->pending, &error);
    status->mesh = hash_of(navigation->current);
    status->baking = 0;
    report(ok ? NULL : error.message);
    if (!ok) {
        return;
    }
    const uint32_t polygons = level_polygons(navigation->current);
    const gft_resource_progress loads = gft_resource->progress();
    if (!polygons && loads.done == loads.total) {
        gft_log_warning("the mesh is empty: no static collider has room for an agent to stand on");
    }
    gft_post(gft_navmesh_baked, polygons);
}

// It comes after the collision module's refresh. One bake is finished before the next begins.
static void begin_bake(void) {
    if (gft_frame->time()->held) {
        return;
    }
    schedule_follow_world();
    obstacles_carve(navigation->current);
    gft_navmesh_status *status = find_status();
    if (!status &&
        (navigation_has_any(navigation->agents) || navigation_has_any(navigation->navmeshes))) {
        status = gft_singleton(gft_navmesh_status);
    }
    if (status && status->recheck) {
        status->stale |= status->models != colliders_hash_models();
        status->recheck = false;
    }
    uint32_t count;
    if (!status || status->baking || (!status->stale && status->source == hash_navmeshes(&count))) {
        return;
    }
    gft_error error;
    level *l = survey(status, &error);
    if (l && l != navigation->current) {
        levels_set_pending(l);
        status->baking = l->hash;
    } else {
        report(l ? NULL : error.message);
    }
}

void navigation_bake(void) {
    gft_navmesh_status *status =
        gft_ecs->may_change("gft_navigation->bake") ? gft_singleton(gft_navmesh_status) : NULL;
    if (status) {
        status->stale = true;
    }
}

void schedule_notice_loads(navigation_loads seen) {
    gft_navmesh_status *status = find_status();
    if (status) {
        status->stale |= seen.scenes != navigation->loads.scenes;
        status->recheck |= seen.models != navigation->loads.models;
    }
}

// A held game must not change. It hears of the file again when it goes on.
GFT_LISTENER(on_resource_change, gft_resource_change, change) {
    const gft_type *type = gft_resource->info(change->resource).type;
    const navigation_loads seen = navigation->loads;
    navigation_loads now = seen;
    if (type && type->name == gft_type_of(gft_scene_file)->name) {
        now.scenes = ++navigation->newest_loads.scenes;
    } else if (type && type->name == gft_type_of(gft_model)->name) {
        now.models = ++navigation->newest_loads.models;
    }
    if (!gft_frame->time()->held) {
        navigation->loads = now;
        schedule_notice_loads(seen);
    }
}

void schedule_attach(void) {
    gft_events->listen(&on_resource_change);
    gft_frame->hook(GFT_PHASE_INPUT, "finish bake", finish_bake);
    gft_frame->bracket(GFT_PHASE_RELEASE, "begin bake", NULL, begin_bake);
}
