// Keeps the stand-ins of files, by their paths.
#include "watch/stand_ins.h"

#include <graft/map.h>

static GFT_MAP(gft_file) stand_ins;

static bool copy_to(gft_file *file, gft_allocator allocator, gft_bytes bytes) {
    *file = (gft_file){.data = gft_new(allocator, uint8_t, bytes.size + 1),
                       .size = bytes.size,
                       .allocator = allocator};
    return file->data && memcpy(file->data, bytes.data, bytes.size);
}

bool stand_ins_set(gft_name path, gft_bytes bytes) {
    gft_file copy = {0};
    gft_file *kept = !bytes.data ? gft_map_get(&stand_ins, gft_name_key(path))
                     : copy_to(&copy, (gft_allocator){0}, bytes)
                         ? gft_map_put(&stand_ins, gft_name_key(path))
                         : NULL;
    if (!kept) {
        gft_file_free(&copy);
        return !bytes.data;
    }
    gft_file_free(kept);
    *kept = copy;
    if (!bytes.data) {
        gft_map_remove(&stand_ins, gft_name_key(path));
    }
    return true;
}

bool stand_ins_apply(const char *path, gft_file *file, gft_error *error) {
    const gft_file *stand_in =
        stand_ins.count ? gft_map_get(&stand_ins, gft_name_key(gft_names->find(path))) : NULL;
    if (!stand_in) {
        return true;
    }
    const gft_allocator allocator = file->allocator;
    gft_file_free(file);
    return copy_to(file, allocator, gft_file_bytes(*stand_in)) || gft_fail(error, "out of memory");
}

void stand_ins_close(void) {
    for (uint32_t slot = 0; slot < stand_ins.capacity; slot++) {
        if (gft_map_used(&stand_ins, slot)) {
            gft_file_free(&stand_ins.items[slot]);
        }
    }
    gft_map_free(&stand_ins);
}
