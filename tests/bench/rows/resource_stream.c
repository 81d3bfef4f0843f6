// The most that any frame spends on loading while 1,000 files stream in, at 60 frames a second and
// with the usual budget of 2 ms. It is the worst of all runs.
#include "terrain.h"
#include "workshop.h"

enum { FILES = 1000, MODEL_SIDE = 24, IMAGE_SIDE = 256 };

static const char *const extensions[] = {"png", "glb", "png", "obj"};
static gft_handle assets[FILES];
static float worst_seconds;

static void make_set(const char *folder) {
    (void)folder;
    terrain_write_set();
    terrain_write_obj("model.obj", MODEL_SIDE);
    terrain_write_glb("model.glb", MODEL_SIDE);
}

static void write_files(void) {
    static uint8_t pixels[IMAGE_SIDE * IMAGE_SIDE * 4];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)(i / 4 % IMAGE_SIDE + gft_hash_mix(i) % 8);
    }
    const gft_image_data image = {.width = IMAGE_SIDE, .height = IMAGE_SIDE, .pixels = pixels};
    GFT_ASSERT(gft_images->save_png(workshop_path("model.png").text, &image, NULL));
    for (size_t i = 0; i < GFT_COUNT(extensions); i++) {
        workshop_shell("for i in $(seq %zu 4 %d); do cp model.%s $i.%s; done", i, FILES - 1,
                       extensions[i], extensions[i]);
    }
    worst_seconds = 0;
}

static void release_all(void) {
    for (size_t i = 0; i < FILES; i++) {
        gft_resource->release(assets[i]);
        assets[i] = (gft_handle){0};
    }
    bench_frame();
}

static void stream(void) {
    for (size_t i = 0; i < FILES; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%zu.%s", i, extensions[i % GFT_COUNT(extensions)]);
        assets[i] = gft_resource->request(NULL, name);
    }
    while (gft_resource->progress().done < gft_resource->progress().total) {
        bench_frame();
        worst_seconds = gft_max(worst_seconds, gft_resource->progress().main_seconds);
    }
}

static uint64_t check_all(void) {
    for (size_t i = 0; i < FILES; i++) {
        GFT_ASSERT(gft_resource->info(assets[i]).state == GFT_RESOURCE_READY);
    }
    release_all();
    return 0;
}

static double worst_milliseconds(void) {
    return worst_seconds * 1000;
}

static const bench_side ours = {"Graft", write_files, stream, check_all, release_all};

const bench_row bench_resource_stream = {.id = "resource.stream",
                                         .unit = "ms/frame",
                                         .items = FILES,
                                         .threads = 2,
                                         .ours = &ours,
                                         .make_set = make_set,
                                         .fps = 60,
                                         .rounds = 3,
                                         .figure = worst_milliseconds};
