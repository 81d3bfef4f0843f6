// Keeps decompressors in the runtime's registry, and lends them to loads. A load calls one
// directly, from its own job. That is safe across a swap, since code that has run stays mapped.
#include "loading.h"

GFT_STRUCT(resource_decompressor, (gft_name, name));

static gft_registration_list registered(void) {
    return gft_registry->list(gft_self, gft_type_of(resource_decompressor));
}

void resource_add_decompressor(const char *name, gft_function decompress) {
    GFT_ASSERT(name && decompress);
    resource_decompressor *kept = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .struct_size = sizeof(gft_registration_desc),
        .provider = gft_self,
        .kind = gft_type_of(resource_decompressor),
        .name = name,
        .functions = {decompress},
        .unique = true,
    }));
    if (kept) {
        kept->name = gft_names->intern(name);
    }
}

uint32_t resource_decompressors_version(void) {
    return registered().version;
}

static void take_function(const gft_function *functions, void *context) {
    resource_decompressor_code *code = context;
    code->function = functions[0];
}

// The function is NULL if its module is not running.
static resource_decompressor_code code_at(uint32_t index) {
    const gft_registration registration = registered().items[index];
    const resource_decompressor *kept = gft_registry->data(registration);
    resource_decompressor_code code = {.name = gft_name_text(kept->name)};
    gft_registry->invoke(registration, take_function, &code);
    return code;
}

uint64_t resource_decompressor_build(void) {
    uint64_t build = 0;
    for (uint32_t i = 0; i < registered().count; i++) {
        build = gft_hash_add(build, (uintptr_t)code_at(i).function);
    }
    return build | 1;
}

bool resource_lend_decompressors(resource_task *task) {
    task->decompressors.allocator = task->load.scratch;
    task->decompressor_build = resource_decompressor_build();
    for (uint32_t i = 0; i < registered().count; i++) {
        const resource_decompressor_code code = code_at(i);
        if (!gft_array_push(&task->decompressors, code)) {
            return gft_fail(&task->load.error, "out of memory");
        }
    }
    return true;
}

gft_function resource_find_decompressor(gft_load *load, const char *name) {
    resource_task *task = resource_task_of(load);
    task->asked_for_decompressor = true;
    for (uint32_t i = 0; i < task->decompressors.count; i++) {
        const resource_decompressor_code *code = &task->decompressors.items[i];
        if (code->function && strcmp(code->name, name) == 0) {
            return code->function;
        }
    }
    task->lacks_decompressor = true;
    return NULL;
}
