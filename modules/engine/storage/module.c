// The storage module: described values and saves as a player's files.
#include "state.h"

#include <graft/json.h>
#include <graft/memory.h>
#include <graft/scene.h>
#include <graft/storage.h>
#include <graft/types.h>

static bool report_result(bool ok, const gft_error *cause, gft_error *error) {
    if (!ok && !error) {
        gft_log_error("%s", cause->message);
    }
    return ok || gft_fail(error, "%s", cause->message);
}

static bool path_of(const char *name, gft_path *path, gft_error *error) {
    gft_error cause;
    return report_result(storage_begin_use(name, STORAGE_OPEN, path, &cause), &cause, error);
}

static bool exists(const char *name) {
    gft_path path;
    gft_error cause;
    return report_result(storage_begin_use(name, STORAGE_CHECK, &path, &cause), &cause, NULL) &&
           gft_platform->entry_kind(path.text) == GFT_ENTRY_FILE;
}

static bool read_file(const char *name, const gft_type *type, void *value, gft_error *error) {
    gft_path path;
    gft_error cause;
    return report_result(storage_begin_use(name, STORAGE_READ, &path, &cause) &&
                             storage_read_value(path.text, type, value, &cause),
                         &cause, error);
}

static bool write_file(const char *name, const gft_type *type, const void *value,
                       gft_error *error) {
    gft_path path;
    gft_error cause;
    const bool written = storage_begin_use(name, STORAGE_REPLACE, &path, &cause) &&
                         storage_write_value(path.text, type, value, &cause);
    if (written) {
        storage_end_write(name);
    }
    return report_result(written, &cause, error);
}

static bool save_or_open(const char *name, bool saving, gft_error *error) {
    gft_path path;
    gft_error cause = {"saves need the scene module, and this set has none"};
    const bool done =
        gft_scene &&
        storage_begin_use(name, saving ? STORAGE_REPLACE : STORAGE_READ, &path, &cause) &&
        (saving ? gft_scene->save : gft_scene->open_save)(path.text, &cause);
    if (done && saving) {
        storage_end_write(name);
    }
    return report_result(done, &cause, error);
}

static bool save(const char *name, gft_error *error) {
    return save_or_open(name, true, error);
}

static bool open_save(const char *name, gft_error *error) {
    return save_or_open(name, false, error);
}

static void remove_file(const char *name) {
    gft_path path;
    gft_error cause;
    if (report_result(storage_begin_use(name, STORAGE_REMOVE, &path, &cause), &cause, NULL)) {
        gft_platform->remove_file(path.text);
        storage_end_write(name);
    }
}

static bool locate(const char *name, gft_path *file, gft_error *error) {
    return storage_begin_use(name, STORAGE_LOAD, file, error);
}

static void attach(void) {
    storage_attach_capture();
    gft_frame->hook(GFT_PHASE_RESET, "close_files", storage_close_files);
    if (gft_resource) {
        gft_resource->mount(
            &(gft_mount){.prefix = "player:", .locate = locate, .name_of = storage_name_of});
    }
}

static const gft_storage_api api = {exists,    read_file,   write_file, save,
                                    open_save, remove_file, path_of};

GFT_MODULE(storage, provides(storage, api), uses(platform), uses(json), uses(journal), uses(types),
           uses(memory), uses(jobs), uses(frame), uses(capture), optional(resource),
           optional(scene), state(storage), settings(settings), attach, not_saved);
