// A whole swap that adds a field to a million components, beside copying them into fresh memory.
#include "bench.h"
#include "workshop.h"

enum { COUNT = 1000000 };

typedef struct plain_cargo {
    gft_vec3 position;
    gft_vec3 velocity;
} plain_cargo;

#define BYTES (COUNT * sizeof(plain_cargo))

static plain_cargo *original, *copy;
static bool has_new_field;

static void make_set(const char *folder) {
    (void)folder;
    cargo_make_set(COUNT);
}

static void open_ours(void) {
    has_new_field = false;
}

static void go_back_and_stage(void) {
    if (has_new_field) {
        cargo_stage(1);
        cargo_swap();
    }
    cargo_stage(2);
    has_new_field = true;
}

static uint64_t close_ours(void) {
    const CargoReport report = cargo_report();
    return report.build == 2 ? report.digest : 0;
}

static void open_peer(void) {
    original = gft_platform->map_pages(BYTES);
    GFT_ASSERT(original);
    for (uint32_t i = 0; i < COUNT; i++) {
        original[i] = (plain_cargo){.position.x = (float)i, .velocity.z = (float)(i % 7)};
    }
}

static void free_copy(void) {
    if (copy) {
        gft_platform->unmap_pages(copy, BYTES);
    }
    copy = NULL;
}

static void copy_to_fresh_memory(void) {
    copy = gft_platform->map_pages(BYTES);
    GFT_ASSERT(copy);
    memcpy(copy, original, BYTES);
}

static uint64_t close_peer(void) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        digest += (uint64_t)copy[i].position.x + (uint64_t)copy[i].velocity.z;
    }
    free_copy();
    gft_platform->unmap_pages(original, BYTES);
    return digest;
}

static const bench_side ours = {"Graft", open_ours, cargo_swap, close_ours, go_back_and_stage};
static const bench_side peer = {"memcpy", open_peer, copy_to_fresh_memory, close_peer, free_copy};

const bench_row bench_reload_migrate = {.id = "reload.migrate",
                                        .unit = "ns/component",
                                        .items = COUNT,
                                        .threads = 1,
                                        .ours = &ours,
                                        .peer = &peer,
                                        .make_set = make_set};
