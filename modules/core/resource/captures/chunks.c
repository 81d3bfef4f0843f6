// Reads the chunks of a capture, whose structs may be those of another build or release.
#include "captures.h"

#include <graft/memory.h>

resource_chunk_values resource_open_chunk(gft_chunk chunk, const gft_type *type) {
    const gft_chunk_view view = gft_capture->read_chunk(chunk);
    if (view.type == type || !view.count) {
        return (resource_chunk_values){.values = view.values, .count = view.count};
    }
    const gft_allocator scratch = gft_memory->open_scratch();
    void *values = gft_allocate(scratch, (size_t)view.count * type->size, type->alignment);
    const bool converted =
        values && view.type->kind == type->kind && gft_capture->copy_chunk(chunk, type, values);
    return (resource_chunk_values){values, converted ? view.count : 0, scratch};
}

void resource_close_chunk(resource_chunk_values opened) {
    gft_memory->close_scratch(opened.scratch);
}
