// Registers the module's participant.
#include "captures.h"

GFT_HANDLE_OF(resource_any, "resource");

static uint64_t identify(gft_handle handle) {
    if (resource_even_if_dormant(handle)) {
        return gft_hash_text(gft_name_text(resource_lasting_name(handle)));
    }
    gft_platform->lock(cache->lock);
    const resource_tombstone *freed = gft_map_get(&cache->tombstones, handle.index);
    const gft_name name = !freed || !gft_same(freed->resource, handle) ? (gft_name){0}
                          : freed->portable_name.text                  ? freed->portable_name
                                                                       : freed->path;
    gft_platform->unlock(cache->lock);
    return gft_hash_text(gft_name_text(name));
}

void resource_captures_attach(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(resource_capture),
                                                .capture = resource_take_capture,
                                                .restore = resource_restore_capture,
                                                .handle_type = gft_type_of(resource_any),
                                                .from = GFT_CAPTURE_SNAPSHOT,
                                                .early = true,
                                                .unchecked = true,
                                                .finish = resource_finish_restoration,
                                                .release = resource_release_capture,
                                                .identify = identify,
                                                .translate = resource_translate});
}
