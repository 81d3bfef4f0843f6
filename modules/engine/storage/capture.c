// Adds to keyframes the player's files that the game has read, as it would find them. Restoring
// puts those in the copies, and never touches a real file.
#include "state.h"

#include <graft/hash.h>

// Recordings hold these two structs.
GFT_STRUCT(storage_captured_file,
    (gft_name, name),
    (uint32_t, writes),
    (bool, known),
    (bool, is_blank),
    (gft_chunk, bytes)); // null if it is not known, or there is no such file
GFT_STRUCT(storage_capture, (array(storage_captured_file), files));

static bool capture_bytes(storage_file *file) {
    if (gft_capture->share_chunk(file->captured)) {
        return true;
    }
    gft_path path;
    gft_file content = {0};
    const bool found = (file->in_copy ? storage_copy_path(file->name.text, &path, NULL)
                                      : storage_real_path(file->name.text, false, &path, NULL)) &&
                       storage_read_known(file, path.text, &content);
    const uint64_t hash = storage_hash(gft_file_bytes(content), !found);
    // If another program has changed it, the next use notes that for those who have not seen this.
    const bool is_as_used =
        file->in_copy || !found || gft_platform->fingerprint(path.text) == file->fingerprint;
    file->hash = is_as_used && (!file->hash || file->hash == hash) ? hash : 0;
    file->captured = found ? gft_capture->add_chunk(gft_type_of(uint8_t), content.data,
                                                    (uint32_t)content.size, (gft_chunk){0})
                           : (gft_chunk){0};
    gft_file_free(&content);
    return !found || !gft_is_null(file->captured);
}

static bool capture(void *value) {
    storage_capture *taken = value;
    bool ok = true;
    storage_close_files();
    for (uint32_t slot = 0; ok && slot < storage->files.capacity; slot++) {
        storage_file *file = &storage->files.items[slot];
        ok = !gft_map_used(&storage->files, slot) ||
             ((!file->known || capture_bytes(file)) &&
              gft_array_push(&taken->files,
                             (storage_captured_file){file->name, file->writes, file->known,
                                                     file->is_blank, file->captured}));
    }
    return ok;
}

// A copy that has the bytes already is left alone, so that a seek need not write a large save.
static storage_file restore_file(const storage_captured_file *taken) {
    const storage_file *live = gft_map_get(&storage->files, gft_hash_text(taken->name.text));
    const gft_chunk_view view = gft_capture->read_chunk(taken->bytes);
    const bool found = view.type == gft_type_of(uint8_t);
    storage_file file = {.name = taken->name,
                         .writes = taken->writes,
                         .known = taken->known,
                         .is_blank = taken->is_blank};
    gft_path copy;
    if (!file.known || !storage_copy_path(taken->name.text, &copy, NULL)) {
        return file;
    }
    file.in_copy = true;
    file.captured = found ? taken->bytes : (gft_chunk){0};
    if (found && live && live->in_copy && gft_same(live->captured, taken->bytes)) {
        file.hash = live->hash;
        return file;
    }
    const gft_bytes bytes = {view.values, found ? view.count : 0};
    file.hash = storage_hash(bytes, !found);
    storage_put(copy.text, bytes, !found);
    return file;
}

// The game has read the real file, perhaps in another process, so a write must check for a loss.
static bool guard_real_file(const char *name) {
    gft_path real;
    return !storage_real_path(name, false, &real, NULL) ||
           gft_map_put(&storage->lossless_layout, gft_hash_text(real.text));
}

static void restore(const void *value) {
    const storage_capture *taken = value;
    GFT_TYPEOF(storage->files) files = {0};
    gft_error error = {""};
    storage_close_files();
    storage_forget_recalled();
    for (uint32_t i = 0; i < taken->files.count && !error.message[0]; i++) {
        const char *name = gft_name_text(taken->files.items[i].name);
        storage_file *file =
            storage_check_name(name, &error) ? gft_map_put(&files, gft_hash_text(name)) : NULL;
        if (file && guard_real_file(name)) {
            *file = restore_file(&taken->files.items[i]);
        } else if (!error.message[0]) {
            gft_fail(&error, "out of memory");
        }
    }
    gft_map_free(&storage->files);
    storage->files = files;
    if (error.message[0]) {
        gft_module_fail("%s", error.message);
    }
}

void storage_attach_capture(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(storage_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_KEYFRAME,
                                                .unchecked = true});
}
