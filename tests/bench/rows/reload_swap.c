// From a library being replaced to the end of the first frame on its code. The peer is the least
// that any reloader does: copy the file, load the copy, and call into it.
#include "bench.h"
#include "workshop.h"

#include <dlfcn.h>

static int our_runs, peer_runs;
static uint64_t our_digest, peer_digest;

static int build_for(int run) {
    return 2 - run % 2;
}

static void make_set(const char *folder) {
    (void)folder;
    cargo_make_set(0);
}

static void open_both(void) {
    our_runs = peer_runs = 0;
    our_digest = peer_digest = 0;
}

static void note_running_build(void) {
    our_digest = our_runs ? gft_hash_add(our_digest, (uint64_t)cargo_report().build) : 0;
}

static void stage(void) {
    note_running_build();
    cargo_stage(build_for(our_runs++));
}

static uint64_t close_ours(void) {
    note_running_build();
    return our_digest;
}

// The build is told by how many fields its component has.
static uint64_t build_of(void *library) {
    gft_module_entry_fn entry = NULL;
    const void *symbol = dlsym(library, "gft_module_entry");
    GFT_ASSERT(symbol);
    memcpy(&entry, &symbol, sizeof entry);
    gft_module_desc desc;
    entry(&desc, sizeof desc);
    for (const gft_type_use *use = desc.types; use < desc.types_end; use++) {
        if (use->describe && strcmp(use->describe()->name, "Cargo") == 0) {
            return use->describe()->count - 1;
        }
    }
    return 0;
}

static void copy_and_load(void) {
    char name[32];
    gft_file file;
    (void)snprintf(name, sizeof name, "copy-%d", peer_runs++);
    GFT_ASSERT(
        gft_platform->read_file(workshop_path("cargo.so").text, (gft_allocator){0}, &file, NULL));
    FILE *copy = fopen(workshop_path(name).text, "wb");
    GFT_ASSERT(copy && fwrite(file.data, file.size, 1, copy) == 1 && fclose(copy) == 0);
    gft_file_free(&file);
    void *library = dlopen(workshop_path(name).text, RTLD_NOW);
    GFT_ASSERT(library);
    peer_digest = gft_hash_add(peer_digest, build_of(library));
}

static uint64_t close_peer(void) {
    return peer_digest;
}

static const bench_side ours = {"Graft", open_both, cargo_swap, close_ours, stage};
static const bench_side peer = {"copy + dlopen", open_both, copy_and_load, close_peer, NULL};

const bench_row bench_reload_swap = {.id = "reload.swap",
                                     .unit = "ns/swap",
                                     .items = 1,
                                     .threads = 1,
                                     .ours = &ours,
                                     .peer = &peer,
                                     .make_set = make_set};
