// A render pipeline's memory, in five domains that each have the allocator that suits them. The
// budgets are in graft.json; edit them while it runs.
#include <graft/graft.h>

enum { OBJECTS = 1000, LIGHTS = 32, MATERIALS = 16, TILE_SIZE = 256 << 10, REPORT_FRAMES = 60 };

GFT_STRUCT(Material, (gft_color, color), (float, roughness));
GFT_STRUCT(Light, (gft_vec3, position), (float, range), (fixed(float, 16), falloff));
GFT_STRUCT(Object, (gft_vec3, position), (pointer(Material), material));
GFT_STRUCT(ObjectRef, (pointer(Object), object));
GFT_STRUCT(LightRef, (pointer(Light), light));
GFT_STRUCT(MaterialRef, (pointer(Material), material));

GFT_STATE(Pipeline, pipeline,
    (gft_allocator, scene_objects),
    (gft_allocator, light_cache),
    (gft_allocator, material_pool),
    (gft_allocator, streaming),
    (fixed(ObjectRef, OBJECTS), objects),
    (fixed(LightRef, LIGHTS), lights),
    (fixed(MaterialRef, MATERIALS), materials),
    (foreign(uint8_t), tiles),
    (size_t, streamed));

static gft_allocator open_domain(const char *name, gft_allocator_kind kind, size_t block_size) {
    gft_error error;
    const gft_allocator allocator = gft_memory->domain(
        &(gft_allocator_desc){
            .name = name, .kind = kind, .block_size = block_size, .freed_whole = true},
        &error);
    if (gft_is_null(allocator)) {
        gft_module_fail("%s", error.message);
    }
    return allocator;
}

// The costly part of a light is made once for each place in the slab, not for each light.
static void construct_light(void *object) {
    Light *light = object;
    for (size_t i = 0; i < GFT_COUNT(light->falloff); i++) {
        light->falloff[i] = 1 / (1 + (float)(i * i));
    }
}

static bool make_scene(void) {
    for (int i = 0; i < MATERIALS; i++) {
        pipeline->materials[i].material = gft_new(pipeline->material_pool, Material, 1);
        if (!pipeline->materials[i].material) {
            return false;
        }
    }
    // Each object has a cache line to itself, so that jobs could update neighbours freely.
    void *blocks[OBJECTS];
    if (!gft_memory->allocate_batch(pipeline->scene_objects, sizeof(Object), 64, blocks, OBJECTS,
                                    GFT_SITE)) {
        return false;
    }
    for (int i = 0; i < OBJECTS; i++) {
        Object *object = pipeline->objects[i].object = blocks[i];
        *object = (Object){{(float)i, 0, 0}, pipeline->materials[i % MATERIALS].material};
    }
    return true;
}

static void init(void) {
    pipeline->scene_objects = open_domain("scene_objects", GFT_ALLOCATOR_BUDDY, 0);
    pipeline->light_cache = open_domain("lights", GFT_ALLOCATOR_SLAB, sizeof(Light));
    pipeline->material_pool = open_domain("materials", GFT_ALLOCATOR_POOL, sizeof(Material));
    pipeline->streaming = open_domain("streaming", GFT_ALLOCATOR_PAGES, 1 << 30);
    if (!make_scene()) {
        gft_module_fail("the scene does not fit in its budgets");
    }
}

static void attach(void) {
    gft_memory->slab_hooks(pipeline->light_cache, construct_light, NULL);
}

// Each frame one light goes out and another comes on.
static const Light *replace_light(uint64_t frame) {
    Light **light = &pipeline->lights[frame % LIGHTS].light;
    gft_delete(pipeline->light_cache, *light, 1);
    *light = gft_allocate(pipeline->light_cache, sizeof(Light), 0);
    if (*light) {
        (*light)->position = (gft_vec3){(float)(frame % OBJECTS), 0, 0};
        (*light)->range = 10;
    }
    return *light;
}

// The draw list is frame memory, which nobody frees. The set of materials ends with this call.
static void draw(const Light *light, bool report) {
    GFT_ARRAY(ObjectRef) lit = {.allocator = gft_memory->frame()};
    const gft_allocator scratch = gft_memory->open_scratch();
    GFT_MAP(bool) materials = {.allocator = scratch};
    for (int i = 0; i < OBJECTS; i++) {
        const Object *object = pipeline->objects[i].object;
        if (fabsf(object->position.x - light->position.x) <= light->range &&
            gft_map_put(&materials, (uintptr_t)object->material)) {
            (void)gft_array_push(&lit, pipeline->objects[i]);
        }
    }
    if (report) {
        gft_log_info("%u objects of %u materials are lit, by %g at one metre", lit.count,
                     materials.count, (double)light->falloff[1]);
    }
    gft_memory->close_scratch(scratch);
}

// The tiles lie in one block that grows without moving, and starts again when the budget is spent.
// A game would map a pack of terrain; this one has only its set file.
static void stream_tile(void) {
    uint8_t *tiles = gft_memory->resize(pipeline->streaming, pipeline->tiles, pipeline->streamed,
                                        pipeline->streamed + TILE_SIZE, GFT_SITE);
    gft_bytes pack;
    if (!tiles) {
        gft_memory->reset(pipeline->streaming);
    } else if (gft_platform->map_file(gft_host->set_file(), &pack, NULL)) {
        memcpy(tiles + pipeline->streamed, pack.data,
               pack.size < TILE_SIZE ? pack.size : TILE_SIZE);
        gft_platform->unmap_file(pack);
    }
    pipeline->tiles = tiles;
    pipeline->streamed = tiles ? pipeline->streamed + TILE_SIZE : 0;
}

static void update(void) {
    const uint64_t frame = gft_frame->time()->frames_run;
    const bool report = frame % REPORT_FRAMES == REPORT_FRAMES - 1;
    const Light *light = replace_light(frame);
    if (light) {
        draw(light, report);
    }
    stream_tile();
    if (report) {
        gft_memory->report();
    }
}

// Its state is memory behind pointers and decides nothing in the world, so it stays out of
// captures.
GFT_MODULE(pipeline, uses(memory), uses(frame), uses(platform), state(pipeline), init, attach,
           update, not_saved);
