// The world as a participant in snapshots and keyframes.
#include "capture.h"

// A keyframe comes between frames, where only a fault can have left changes deferred.
static bool ready(gft_error *error) {
    if (world->backups.count) {
        return gft_fail(error, "must wait until the reload is over; in attach, only register");
    }
    return !world->deferrals || gft_capture->context()->kind == GFT_CAPTURE_KEYFRAME ||
           gft_fail(error, "is for the main thread, outside systems and observers, and not after "
                           "gft_ecs->defer");
}

static bool capture(void *value) {
    return ecs_capture_take(value);
}

static void restore(const void *value) {
    const ecs_capture *captured = value;
    gft_error error;
    if (gft_capture->context()->is_foreign && !ecs_capture_validate(captured, &error)) {
        gft_module_fail("its world is damaged: %s", error.message);
        return;
    }
    ecs_abandon_changes();
    const gft_type *unseen = gft_type_of(ecs_unseen_changes);
    gft_types->release(unseen, &world->unseen, 1);
    ecs_restoration work = {.captured = captured};
    ecs_unseen_changes changes;
    const bool is_prepared =
        ecs_restoration_prepare(&work) &&
        gft_types->copy_to_heap(unseen, &changes, &captured->gft_unchecked.unseen, 1);
    if (is_prepared) {
        ecs_restoration_apply(&work);
        world->unseen = changes;
    } else {
        gft_module_fail("out of memory");
    }
    ecs_restoration_free(&work, is_prepared);
}

// This comes after the other participants, whose own restoration stamps rows too.
static void finish(void) {
    ecs_unseen_restore(&world->unseen);
    gft_types->release(gft_type_of(ecs_unseen_changes), &world->unseen, 1);
}

static void locate(const void *value, gft_chunk chunk, uint32_t index, gft_capture_place *place) {
    ecs_capture_locate(value, chunk, index, place);
}

void ecs_attach_participant(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(ecs_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .handle_type = gft_type_of(gft_entity),
                                                .from = GFT_CAPTURE_SNAPSHOT,
                                                .early = true,
                                                .ready = ready,
                                                .finish = finish,
                                                .locate = locate});
}
