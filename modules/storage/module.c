// The storage module: described values and saves as a player's files.
#include "state.h"

#include <graft/journal.h>
#include <graft/json.h>
#include <graft/memory.h>
#include <graft/scene.h>
#include <graft/storage.h>
#include <graft/types.h>

enum { STORAGE_VERSION = 1, MOST_DAMAGED = 100 };

static bool conclude(bool ok, const gft_error *cause, gft_error *error) {
    if (!ok && !error) {
        gft_log_error("%s", cause->message);
    }
    return ok || gft_fail(error, "%s", cause->message);
}

static bool path_of(const char *name, gft_path *path, gft_error *error) {
    gft_error cause;
    return conclude(storage_locate(name, true, path, &cause), &cause, error);
}

static bool exists(const char *name) {
    gft_path path;
    gft_error cause;
    return conclude(storage_locate(name, false, &path, &cause), &cause, NULL) &&
           gft_platform->entry_kind(path.text) == GFT_ENTRY_FILE;
}

// Into a copy, so that a failure half way changes nothing.
static bool read_value(gft_json_document *document, const gft_type *type, void *value,
                       gft_error *error) {
    const gft_json_value root = gft_json->root(document);
    if (!gft_json->check_version(document, STORAGE_VERSION, error)) {
        return false;
    }
    if (!gft_json->member(root, "value")) {
        return gft_fail(error, "it has no \"value\"") || gft_json->locate(document, root, error);
    }
    const gft_allocator scratch = gft_memory->open_scratch();
    void *copy = gft_allocate(scratch, type->size, type->alignment);
    bool ok = copy && gft_types->convert(type, copy, type, value, 1);
    gft_fail(error, "out of memory");
    if (ok) {
        ok = gft_json->read(&(gft_json_reader){.document = document, .skip_unknown_keys = true},
                            gft_json->member(root, "value"), type, copy, error);
        gft_types->release(type, ok ? value : copy, 1);
    }
    if (ok) {
        memcpy(value, copy, type->size);
    }
    gft_memory->close_scratch(scratch);
    return ok;
}

static bool holds(const char *path, gft_bytes bytes) {
    gft_file file = {0};
    const bool same = gft_platform->read_file(path, (gft_allocator){0}, &file, NULL) &&
                      file.size == bytes.size && memcmp(file.data, bytes.data, bytes.size) == 0;
    gft_file_free(&file);
    return same;
}

static void keep_damaged(const char *path, gft_bytes bytes, gft_error *error) {
    char copy[sizeof(gft_path) + 32];
    (void)snprintf(copy, sizeof copy, "%s.damaged", path);
    for (int number = 2; number <= MOST_DAMAGED &&
                         gft_platform->entry_kind(copy) != GFT_ENTRY_MISSING && !holds(copy, bytes);
         number++) {
        (void)snprintf(copy, sizeof copy, "%s.damaged%d", path, number);
    }
    if (gft_platform->write_file(copy, bytes, NULL)) {
        gft_fail(error, "%s (it is kept as %s)", error->message, gft_path_name(copy));
    }
}

static bool read_path(const char *path, const gft_type *type, void *value, gft_error *error) {
    gft_file file;
    if (!gft_platform->read_file(path, (gft_allocator){0}, &file, error)) {
        return gft_platform->entry_kind(path) == GFT_ENTRY_MISSING ||
               gft_fail(error, "cannot read %s: %s", path, error->message);
    }
    gft_json_document *document = gft_json->parse(gft_file_bytes(file), path, error);
    const bool ok = document && read_value(document, type, value, error);
    if (!ok) {
        keep_damaged(path, gft_file_bytes(file), error);
    }
    gft_json->close(document);
    gft_file_free(&file);
    return ok;
}

static bool read_file(const char *name, const gft_type *type, void *value, gft_error *error) {
    gft_path path;
    gft_error cause;
    return conclude(storage_locate(name, false, &path, &cause) &&
                        read_path(path.text, type, value, &cause),
                    &cause, error);
}

static bool write_file(const char *name, const gft_type *type, const void *value,
                       gft_error *error) {
    gft_path path;
    gft_error cause;
    gft_json_writer *writer =
        storage_locate(name, true, &path, &cause) ? gft_json->open_writer(path.text, &cause) : NULL;
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "version", gft_type_of(int), &(const int){STORAGE_VERSION});
    gft_json->write(writer, "value", type, value);
    gft_json->end(writer);
    return conclude(gft_json->finish(writer, &cause), &cause, error);
}

static bool through_scene(const char *name, bool saving, gft_error *error) {
    gft_path path;
    gft_error cause = {"saves need the scene module, and this set has none"};
    return conclude(gft_scene && storage_locate(name, saving, &path, &cause) &&
                        (saving ? gft_scene->save : gft_scene->open_save)(path.text, &cause),
                    &cause, error);
}

static bool save(const char *name, gft_error *error) {
    return through_scene(name, true, error);
}

static bool open_save(const char *name, gft_error *error) {
    return through_scene(name, false, error);
}

static void remove_file(const char *name) {
    gft_path path;
    gft_error cause;
    if (conclude(storage_locate(name, false, &path, &cause), &cause, NULL)) {
        gft_platform->remove_file(path.text);
    }
}

static const gft_storage_api api = {exists,    read_file,   write_file, save,
                                    open_save, remove_file, path_of};

GFT_MODULE(storage, provides(storage, api), uses(platform), uses(json), uses(journal), uses(types),
           uses(memory), uses(jobs), optional(scene), state(storage), settings(settings),
           not_saved);
