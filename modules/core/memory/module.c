// The memory module: its table, its lifecycle, and scratch scopes. It is built in layers, each of
// which calls only the ones before it: base/ (the state, budgets and memory from the system),
// kinds/, tracking/, requests/, and then allocators.c, domains.c and capture.c.
#include "allocators.h"
#include "base/spares.h"
#include "kinds/heap.h"

#include <graft/capture.h>
#include <graft/events.h>
#include <graft/frame.h>

enum { MAX_IDLE_SCRATCH = 32 };

static gft_allocator shared_heap(void) {
    return memory_share(GFT_ALLOCATOR_HEAP);
}

static gft_allocator shared_frame(void) {
    return memory_share(GFT_ALLOCATOR_FRAME);
}

static gft_allocator create(const gft_allocator_desc *desc, gft_error *error) {
    return memory_create(desc, MEMORY_PRIVATE, error);
}

static void trim(gft_allocator allocator) {
    memory_trim(allocator);
    memory_spares_drop(true);
}

// Each scope has an arena to itself, so that an outer scope's array can grow inside an inner one.
static gft_allocator open_scratch(void) {
    gft_allocator arena;
    if (gft_queue_pop(&memory->idle_scratch, &arena)) {
        return arena;
    }
    const gft_allocator_desc desc = {.kind = GFT_ALLOCATOR_ARENA,
                                     .name = "scratch",
                                     .domain = GFT_DOMAIN_FRAME,
                                     .owner = gft_self};
    arena = memory_create(&desc, MEMORY_SCRATCH, NULL);
    return gft_is_null(arena) ? MEMORY_STALE_HANDLE : arena;
}

// The arena comes back under a new handle, so that the closed scope's is stale.
static void close_scratch(gft_allocator scratch) {
    memory_allocator *arena = memory_find(scratch);
    if (!arena) {
        return;
    }
    GFT_ASSERT(arena->role == MEMORY_SCRATCH);
    memory_reset(scratch);
    const bool renewable = scratch.generation < UINT32_MAX - 2;
    scratch.generation += renewable ? 2 : 0;
    atomic_store_explicit(&arena->generation, scratch.generation, memory_order_release);
    if (!renewable || !gft_queue_push(&memory->idle_scratch, &scratch)) {
        memory_destroy(scratch);
    }
}

// A departed module's allocators last until the frame ends, since other listeners may still read
// what is in them.
GFT_LISTENER(on_module_change, gft_module_change, change) {
    if (change->event == GFT_MODULE_REMOVED) {
        memory->has_orphans = true;
    } else if (memory->full_tracking && change->address) {
        memory_explain_fault(gft_name_text(change->name), (uintptr_t)change->address);
    }
}

static void end_frame(void) {
    memory->frames++;
    memory_update_health();
    memory_maintain();
    memory_spares_drop(false);
    memory_warn_of_domains();
}

static void destroy_locks(void) {
    gft_platform->destroy_lock(memory->lock);
    gft_platform->destroy_lock(memory->tracker_lock);
    gft_platform->destroy_lock(memory->spares_lock);
    memory_double_frees_close();
}

static bool wants_full_tracking(void) {
    return settings->track_sites || gft_host->options()->audit;
}

static void init(void) {
    memory->has_checker = memory_detect_checker();
    memory->full_tracking = wants_full_tracking();
    memory->tracks_sites = wants_full_tracking() || settings->count_sites;
    memory->checks_frees =
        gft_host->options()->development && settings->check_frees && !memory->tracks_sites;
    memory->guard = memory->has_checker || memory->tracks_sites ? MEMORY_GUARD : 0;
    for (size_t i = 0; i < MEMORY_SHORTCUTS; i++) {
        memory->shortcuts[i].handle = MEMORY_NO_SHORTCUT;
    }
    memory->health.started = memory->health.written = gft_platform->now();
    memory->lock = gft_platform->create_lock();
    memory->tracker_lock = gft_platform->create_lock();
    memory->spares_lock = gft_platform->create_lock();
    if (!memory->lock || !memory->tracker_lock || !memory->spares_lock ||
        !memory_double_frees_open() ||
        !gft_queue_open(&memory->idle_scratch, (gft_allocator){0}, MAX_IDLE_SCRATCH)) {
        destroy_locks();
        gft_module_fail("out of memory");
    }
}

static void attach(void) {
    gft_error error;
    if (!(settings->health_seconds > 0)) {
        gft_module_fail("the setting health_seconds must be above 0");
    } else if (!memory_apply_domain_settings(&error)) {
        gft_module_fail("%s", error.message);
    }
    if (wants_full_tracking() != memory->full_tracking ||
        (wants_full_tracking() || settings->count_sites) != memory->tracks_sites) {
        gft_log_warning("a change to track_sites or count_sites takes effect with the next run");
    }
    memory_attach_capture();
    gft_events->listen(&on_module_change);
    gft_frame->hook(GFT_PHASE_RESET, "end_frame", end_frame);
}

static void shutdown(void) {
    memory_close_health();
    memory_warn_of_domains();
    if (memory->full_tracking) {
        memory_report();
    }
    memory_destroy_all();
    memory_spares_drop(true);
    memory_drop_retired_spans();
    destroy_locks();
}

static bool exists(gft_allocator allocator) {
    return memory_find(allocator) != NULL;
}

static const gft_memory_api api = {
    .heap = shared_heap,
    .frame = shared_frame,
    .create = create,
    .domain = memory_domain,
    .destroy = memory_destroy,
    .reset = memory_reset,
    .trim = trim,
    .allocate = memory_allocate,
    .allocate_batch = memory_allocate_batch,
    .release = memory_release,
    .resize = memory_resize,
    .refill_stock = memory_refill_stock,
    .spill_stock = memory_spill_stock,
    .open_scratch = open_scratch,
    .close_scratch = close_scratch,
    .slab_hooks = memory_slab_hooks,
    .usage = memory_usage,
    .domain_usage = memory_domain_usage,
    .module_usage = memory_module_usage,
    .top_sites = memory_top_sites,
    .report = memory_report,
    .ledgers = memory_ledgers,
    .live = memory_live,
    .health = memory_health_since,
    .allocate_zeroed = memory_allocate_zeroed,
    .release_at = memory_release_at,
    .exists = exists,
    .move_to_domain = memory_move_to_domain,
};

GFT_MODULE(memory, provides(memory, api), uses(platform), uses(jobs), uses(frame), uses(events),
           uses(registry), uses(capture), state(memory), settings(settings), init, attach, shutdown,
           not_saved);
