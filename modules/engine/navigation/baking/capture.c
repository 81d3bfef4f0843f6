// Snapshots and keyframes hold what the mesh was baked from, and what is being baked. The mesh
// follows from that, so a capture from a file has only triangles to be checked.
#include "baking.h"

#include <graft/capture.h>

// `hash` is 0 if there is none.
GFT_STRUCT(captured_level, (uint64_t, hash), (gft_navmesh, navmesh), (gft_chunk_list, triangles));
GFT_STRUCT(navigation_capture,
    (captured_level, current),
    (captured_level, pending),
    (navigation_loads, loads));

static bool is_unchanged(GFT_UNUSED uint32_t first, GFT_UNUSED uint32_t count,
                         GFT_UNUSED const void *context) {
    return true;
}

static bool capture_level(level *l, captured_level *captured) {
    if (!l) {
        return true;
    }
    captured->hash = l->hash;
    captured->navmesh = l->input.navmesh;
    return gft_capture->add_chunks(&(gft_chunk_source){.count = l->input.triangles.count,
                                                       .type = gft_type_of(navigation_triangle),
                                                       .values = l->input.triangles.items,
                                                       .earlier = &l->chunks,
                                                       .is_unchanged = is_unchanged},
                                   &captured->triangles);
}

static bool capture(void *value) {
    navigation_capture *captured = value;
    captured->loads = navigation->loads;
    return capture_level(navigation->current, &captured->current) &&
           capture_level(navigation->pending, &captured->pending);
}

static level *find_level(const captured_level *captured, gft_error *error) {
    level *kept = gft_capture->context()->is_foreign ? NULL : levels_find(captured->hash);
    if (kept) {
        return kept;
    }
    const gft_type *type = gft_type_of(navigation_triangle);
    const uint32_t count = gft_capture->count_values(&captured->triangles, type);
    if (count > MAX_TRIANGLES) {
        gft_fail(error, "its triangles are damaged, or more than %d", MAX_TRIANGLES);
        return NULL;
    }
    level_input input = {.navmesh = captured->navmesh, .triangles.allocator = navigation->heap};
    if (!gft_array_resize(&input.triangles, count) ||
        !gft_capture->copy_chunks(&captured->triangles, type, input.triangles.items)) {
        gft_array_free(&input.triangles);
        gft_fail(error, "out of memory");
        return NULL;
    }
    return levels_keep(&input, error);
}

static bool restore_current(const captured_level *captured, gft_error *error) {
    level *l = captured->hash ? find_level(captured, error) : NULL;
    if (l != navigation->current) {
        navigation->current = NULL;
    }
    return l ? navigation->current || levels_use(l, error) : !captured->hash;
}

static bool restore_pending(const captured_level *captured, gft_error *error) {
    level *l = captured->hash ? find_level(captured, error) : NULL;
    levels_set_pending(l == navigation->current ? NULL : l);
    return l || !captured->hash;
}

// A snapshot's world gets the edits that files have had since, and a loop's keyframe also those
// that a seek has gone back over.
static void restore_loads(navigation_loads captured) {
    const gft_capture_context *context = gft_capture->context();
    if (context->is_foreign) {
        navigation->loads = navigation->newest_loads;
    } else if (context->rewinds_content) {
        navigation->loads = captured;
    } else {
        if (context->kind == GFT_CAPTURE_KEYFRAME) {
            navigation->loads = navigation->newest_loads;
        }
        schedule_notice_loads(captured);
    }
}

static void restore(const void *value) {
    const navigation_capture *captured = value;
    restore_loads(captured->loads);
    gft_error error;
    if (!restore_current(&captured->current, &error) ||
        !restore_pending(&captured->pending, &error)) {
        gft_module_fail("cannot restore the navigation mesh: %s", error.message);
    }
}

static void finish(void) {
    obstacles_carve(navigation->current);
}

// The world's gft_navmesh_status has the levels' hashes, so checksums need not read the triangles.
void capture_attach(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(navigation_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_SNAPSHOT,
                                                .unchecked = true,
                                                .finish = finish});
}
