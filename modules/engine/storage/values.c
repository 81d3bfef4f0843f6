// Described values as a player's files. A file is never replaced while it is the only copy of a
// value that could not be read.
#include "state.h"

#include <graft/json.h>
#include <graft/memory.h>
#include <graft/resource.h>
#include <graft/types.h>

#include <inttypes.h>

enum { STORAGE_VERSION = 1, MAX_LOGGED = 100 };

typedef struct reading {
    const gft_json_document *document;
    bool quiet;
    uint64_t misfits;
} reading;

static void note_misfit(gft_json_value node, const char *cause, void *context) {
    reading *work = context;
    if (work->misfits++ < MAX_LOGGED && !work->quiet) {
        gft_error line;
        gft_fail(&line, "%s", cause);
        gft_json->locate(work->document, node, &line);
        gft_log_warning("%s", line.message);
    }
}

static bool read_resources(const gft_json_document *document, bool replace, gft_error *error) {
    const gft_json_value array = gft_json->member(gft_json->root(document), "resources");
    const gft_json_reader reader = {.struct_size = sizeof reader, .document = document};
    return !gft_resource || gft_resource->read_embedded(&reader, array, replace, error);
}

// Reads into a copy, so that a failure changes nothing. With a NULL `value`, only counts misfits.
static bool read_over(reading *work, gft_json_value node, const gft_type *type, void *value,
                      gft_error *error) {
    const gft_json_reader reader = {.struct_size = sizeof reader,
                                    .document = work->document,
                                    .on_misfit = note_misfit,
                                    .context = work};
    const gft_allocator scratch = gft_memory->open_scratch();
    void *copy = gft_allocate(scratch, type->size, type->alignment);
    bool ok = copy && gft_types->convert(type, copy, type, value ? value : type->defaults, 1);
    gft_fail(error, "out of memory");
    if (ok) {
        ok = gft_json->read(&reader, node, type, copy, error);
        gft_types->release(type, ok && value ? value : copy, 1);
    }
    if (ok && value) {
        memcpy(value, copy, type->size);
    }
    gft_memory->close_scratch(scratch);
    return ok;
}

static bool read_bytes(const char *path, gft_bytes bytes, const gft_type *type, void *value,
                       uint64_t *misfits, gft_error *error) {
    gft_json_document *document = gft_json->parse(bytes, path, error);
    if (!document) {
        return false;
    }
    const gft_json_value root = gft_json->root(document), node = gft_json->member(root, "value");
    reading work = {.document = document, .quiet = !value};
    const bool ok = gft_json->check_version(document, STORAGE_VERSION, error) &&
                    (node || gft_fail(error, "it has no \"value\"") ||
                     gft_json->locate(document, root, error)) &&
                    read_resources(document, false, error) &&
                    read_over(&work, node, type, value, error);
    gft_error cause;
    if (ok && value && !read_resources(document, true, &cause)) {
        gft_log_error("%s", cause.message);
    }
    gft_json->close(document);
    *misfits = work.misfits;
    return ok;
}

// Sets `*lossless_layout` to the type's layout if writing the type over the file would lose
// nothing, and otherwise to 0.
static bool read_path(const char *path, const gft_type *type, void *value,
                      uint64_t *lossless_layout, gft_error *error) {
    gft_file file = {0};
    if (!gft_platform->read_file(path, (gft_allocator){0}, &file, error)) {
        return gft_platform->entry_kind(path) == GFT_ENTRY_MISSING ||
               gft_fail(error, "cannot read %s: %s", path, error->message);
    }
    uint64_t misfits = 0;
    gft_path copy;
    const bool ok = read_bytes(path, gft_file_bytes(file), type, value, &misfits, error);
    const bool is_kept =
        !ok && gft_platform->keep_copy(path, "damaged", gft_file_bytes(file), &copy, NULL);
    gft_file_free(&file);
    if (is_kept) {
        gft_fail(error, "%s (it is kept as %s)", error->message, gft_path_name(copy.text));
    }
    if (ok && misfits) {
        gft_log_warning("%s has no room for %" PRIu64
                        " of the values in %s; the rest have been read",
                        type->name, misfits, path);
    }
    *lossless_layout = (ok ? !misfits : is_kept) ? type->layout : 0;
    return ok;
}

bool storage_read_value(const char *path, const gft_type *type, void *value, gft_error *error) {
    if (!gft_map_put(&storage->lossless_layout, gft_hash_text(path))) {
        return gft_fail(error, "out of memory");
    }
    uint64_t lossless_layout = 0;
    const bool ok = read_path(path, type, value, &lossless_layout, error);
    *gft_map_get(&storage->lossless_layout, gft_hash_text(path)) = lossless_layout;
    return ok;
}

// The struct may have lost fields since the file was read, or gained those that it lacked then.
static bool back_up_if_lossy(const char *path, const gft_type *type, gft_error *error) {
    const uint64_t *lossless_layout = gft_map_get(&storage->lossless_layout, gft_hash_text(path));
    if (!lossless_layout || *lossless_layout == type->layout ||
        gft_platform->entry_kind(path) != GFT_ENTRY_FILE) {
        return true;
    }
    gft_file file = {0};
    uint64_t misfits = 0;
    gft_path copy = {""};
    const bool kept =
        gft_platform->read_file(path, (gft_allocator){0}, &file, error) &&
        ((read_bytes(path, gft_file_bytes(file), type, NULL, &misfits, error) && !misfits) ||
         gft_platform->keep_copy(path, "old", gft_file_bytes(file), &copy, error));
    gft_file_free(&file);
    if (kept && copy.text[0]) {
        gft_log_warning("%s has values that %s has no room for, and is kept as %s", path,
                        type->name, gft_path_name(copy.text));
    }
    return kept || gft_fail(error,
                            "%s is not replaced, since it has values that could not be read and no "
                            "copy of it can be made: %s",
                            path, error->message);
}

bool storage_write_value(const char *path, const gft_type *type, const void *value,
                         gft_error *error) {
    gft_json_writer *writer =
        back_up_if_lossy(path, type, error) ? gft_json->open_writer(path, error) : NULL;
    if (!writer) {
        return false;
    }
    if (gft_resource) {
        gft_resource->begin_embedding();
    }
    gft_json->begin_object(writer, NULL);
    gft_json->write(writer, "version", gft_type_of(int), &(const int){STORAGE_VERSION});
    gft_json->write(writer, "value", type, value);
    if (gft_resource && !gft_resource->write_embedded(writer, "resources", error)) {
        gft_json->abandon(writer);
        return gft_fail(error, "cannot write %s: %s", path, error->message);
    }
    gft_json->end(writer);
    if (!gft_json->finish(writer, error)) {
        return false;
    }
    uint64_t *lossless_layout = gft_map_put(&storage->lossless_layout, gft_hash_text(path));
    if (lossless_layout) {
        *lossless_layout = type->layout;
    }
    return true;
}
