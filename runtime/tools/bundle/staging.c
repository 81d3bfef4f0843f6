// The bundle's folder. Nothing in it changes until the new bundle is whole, and then only the files
// that an earlier bundle listed as its own are replaced.
#include "install/paths.h"
#include "platform/files.h"
#include "tools/bundle/bundle.h"

static void remove_entry(const char *name, void *context) {
    gft_path path;
    gft_path target;
    if (!gft_path_join(&path, context, name)) {
        return;
    }
    if (!os_link_target(&target, path.text)) {
        os_list_folder(path.text, remove_entry, path.text);
    }
    if (!os_remove_folder(path.text)) {
        os_remove_file(path.text);
    }
}

static void remove_staging(const bundle *b) {
    gft_path folder;
    if (gft_path_join(&folder, b->folder.text, "")) {
        remove_entry(STAGING_FOLDER, folder.text);
    }
}

static void note_entry(const char *name, void *context) {
    bool *occupied = context;
    *occupied = *occupied || strcmp(name, STAGING_FOLDER) != 0;
}

bool staging_open(bundle *b, const char *folder) {
    gft_path path;
    if (!os_real_path(&path, folder) && !os_absolute_path(&path, folder)) {
        return gft_fail(b->error, "the path %s is too long", folder);
    }
    const gft_entry_kind kind = os_file_status(path.text).kind;
    bool occupied = false;
    if (kind != GFT_ENTRY_MISSING && !os_list_folder(path.text, note_entry, &occupied)) {
        occupied = true;
    }
    if (occupied && !manifest_read(&b->former, path.text, NULL)) {
        return gft_fail(b->error,
                        "%s exists, and is not a bundle that `graft bundle` made; nothing was "
                        "written. Name a new folder",
                        folder);
    }
    b->folder = gft_names->intern(path.text);
    b->staging = path_name(path.text, STAGING_FOLDER);
    b->folder_is_new = kind == GFT_ENTRY_MISSING;
    if (!b->folder.text || !b->staging.text) {
        return gft_fail(b->error, "the path %s is too long", folder);
    }
    remove_staging(b);
    gft_error cause;
    return os_make_folder(b->staging.text, &cause) ||
           gft_fail(b->error, "cannot make %s: %s", folder, cause.message);
}

static bool make_room(const bundle *b, gft_name path) {
    gft_error cause = {"the path is too long"};
    return (path.text && os_make_folder(gft_name_text(path_name(path.text, "..")), &cause)) ||
           gft_fail(b->error, "cannot write %s: %s", gft_name_text(path), cause.message);
}

gft_name staging_place(bundle *b, const char *place) {
    const gft_name relative = path_name("", place);
    const gft_name path = path_name(b->staging.text, place);
    const bool ok = make_room(b, path) && (gft_array_push(&b->manifest.files, relative) ||
                                           gft_fail(b->error, "out of memory"));
    return ok ? path : (gft_name){0};
}

bool staging_add(bundle *b, const char *place, gft_bytes bytes) {
    if (os_file_status(gft_name_text(path_name(b->staging.text, place))).kind == GFT_ENTRY_FILE) {
        return gft_fail(b->error, "two files would both be %s in the bundle", place);
    }
    const gft_name path = staging_place(b, place);
    gft_error cause;
    return path.text && (os_append_file(path.text, bytes, &cause) ||
                         gft_fail(b->error, "cannot write %s: %s", path.text, cause.message));
}

bool staging_read(const bundle *b, const char *path, gft_file *file) {
    gft_error cause;
    return os_read_file(path, (gft_allocator){0}, file, &cause) ||
           gft_fail(b->error, "cannot read %s: %s", path, cause.message);
}

static bool is_in_former_bundle(const bundle *b, gft_name place) {
    for (uint32_t i = 0; i < b->former.files.count; i++) {
        if (b->former.files.items[i].text == place.text) {
            return true;
        }
    }
    return false;
}

// Whatever the list says, nothing outside the folder goes.
static void remove_former(const bundle *b, gft_name place) {
    gft_path path;
    gft_path folder;
    if (!gft_path_join(&path, b->folder.text, gft_name_text(place)) ||
        !gft_path_join(&folder, path.text, "..") || !os_real_path(&folder, folder.text) ||
        !gft_path_join(&path, folder.text, gft_path_name(path.text)) ||
        !gft_path_below(b->folder.text, path.text)) {
        return;
    }
    os_remove_file(path.text);
    while (gft_path_below(b->folder.text, folder.text) && os_remove_folder(folder.text)) {
        gft_path_join(&folder, folder.text, "..");
    }
}

static bool move_in(const bundle *b, const char *place) {
    const gft_name path = path_name(b->folder.text, place);
    gft_error cause;
    return make_room(b, path) &&
           (os_move(gft_name_text(path_name(b->staging.text, place)), path.text, &cause) ||
            gft_fail(b->error, "cannot write %s: %s", path.text, cause.message));
}

// The manifest goes first, so that the folder is known for a bundle even if the rest is cut short.
bool staging_commit(bundle *b) {
    for (uint32_t i = 0; i < b->manifest.files.count; i++) {
        const gft_name place = b->manifest.files.items[i];
        const char *path = gft_name_text(path_name(b->folder.text, place.text));
        if (os_file_status(path).kind != GFT_ENTRY_MISSING && !is_in_former_bundle(b, place)) {
            return gft_fail(b->error,
                            "%s is in the way, and `graft bundle` did not make it; nothing was "
                            "written",
                            path);
        }
    }
    if (!manifest_write(&b->manifest, b->staging.text, b->error)) {
        return false;
    }
    for (uint32_t i = 0; i < b->former.files.count; i++) {
        remove_former(b, b->former.files.items[i]);
    }
    bool ok = move_in(b, MANIFEST_FILE);
    for (uint32_t i = 0; ok && i < b->manifest.files.count; i++) {
        ok = move_in(b, b->manifest.files.items[i].text);
    }
    return ok;
}

void staging_close(bundle *b) {
    if (b->staging.text) {
        remove_staging(b);
    }
    if (b->folder_is_new && b->folder.text) {
        os_remove_folder(b->folder.text); // only if it has stayed empty
    }
}
