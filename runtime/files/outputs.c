// Decides whether an output may be written at a path. Files are compared by identity, so that links
// and other spellings count as the file they lead to.
#include "files/outputs.h"

#include "files/output_kinds.h"
#include "platform/files.h"
#include "platform/threads.h"

#include <graft/map.h>

enum { MOST_LINKS = 40 };

// Inputs are kept by path, since the system gives a deleted file's identity to a later one.
static struct {
    gft_lock lock; // for `inputs` and `inputs_incomplete`
    GFT_MAP(gft_name) inputs;
    bool inputs_incomplete; // memory ran out while one was being recorded
    gft_name reserved[GFT_OUTPUT_SAVE + 1];
} guard;

void outputs_note_input(const char *path) {
    const gft_name name = gft_names->intern(path);
    os_lock(&guard.lock);
    gft_name *kept = name.text ? gft_map_put(&guard.inputs, gft_name_key(name)) : NULL;
    if (kept) {
        *kept = name;
    } else {
        guard.inputs_incomplete = true;
    }
    os_unlock(&guard.lock);
}

static bool check_not_input(uint64_t identity, gft_error *cause) {
    os_lock(&guard.lock);
    bool ok = !guard.inputs_incomplete || gft_fail(cause, "out of memory");
    for (uint32_t slot = 0; ok && slot < guard.inputs.capacity; slot++) {
        if (gft_map_used(&guard.inputs, slot) &&
            os_file_status(guard.inputs.items[slot].text).identity == identity) {
            ok = gft_fail(cause, "this run reads it as an input; choose another name");
        }
    }
    os_unlock(&guard.lock);
    return ok;
}

static bool check_same_kind(gft_output_kind kind, const char *path, gft_error *cause) {
    gft_bytes content;
    if (!os_map_file(path, &content, cause)) {
        return gft_fail(cause, "it exists and cannot be read: %s", cause->message);
    }
    const bool same = content.size == 0 || output_kind_matches(kind, content);
    os_unmap_file(content);
    return same || gft_fail(cause,
                            "it exists and is not an earlier %s; choose another name, or delete "
                            "the file first",
                            output_kind_name(kind));
}

// A game opens a save and later writes over it, so a save that was read still counts as an output.
static bool check_replaceable(gft_output_kind kind, const char *path, gft_error *cause) {
    const os_status status = os_file_status(path);
    return status.kind != GFT_ENTRY_FILE ||
           ((kind == GFT_OUTPUT_SAVE || check_not_input(status.identity, cause)) &&
            (os_is_standard_stream(path) || check_same_kind(kind, path, cause)));
}

// Gives the path at which the file is or will be, with every link resolved.
static bool locate(gft_path *out, const char *path) {
    if (os_real_path(out, path)) {
        return true;
    }
    if (!os_absolute_path(out, path)) {
        return false;
    }
    for (int links = 0; links < MOST_LINKS && os_link_target(out, out->text); links++) {
    }
    gft_path folder;
    return gft_path_join(&folder, out->text, "..") &&
           (!os_real_path(&folder, folder.text) ||
            gft_path_join(out, folder.text, gft_path_name(out->text)));
}

static bool check_not_reserved(gft_output_kind kind, const char *place, gft_error *cause) {
    const os_status status = os_file_status(place);
    for (gft_output_kind other = 0; other < GFT_COUNT(guard.reserved); other++) {
        const char *taken = guard.reserved[other].text;
        if (other != kind && taken &&
            (strcmp(taken, place) == 0 || (status.kind == GFT_ENTRY_FILE &&
                                           os_file_status(taken).identity == status.identity))) {
            return gft_fail(cause, "this run writes its %s there; give each output its own name",
                            output_kind_name(other));
        }
    }
    return true;
}

// Devices, pipes and the standard streams are only added to, so any number of outputs can share
// one.
static bool is_shared(const char *path) {
    return os_file_status(path).kind == GFT_ENTRY_OTHER || os_is_standard_stream(path);
}

// Both spellings are checked: "missing/../a" names no file for the system, but does for a writer
// that has made the path absolute.
bool outputs_check(gft_output_kind kind, const char *path, gft_error *error) {
    GFT_ASSERT(kind < GFT_COUNT(guard.reserved));
    gft_error cause = {"the path is too long"};
    gft_path place;
    const bool ok =
        (is_shared(path) || (locate(&place, path) && check_not_reserved(kind, place.text, &cause) &&
                             check_replaceable(kind, place.text, &cause))) &&
        check_replaceable(kind, path, &cause);
    return ok || gft_fail(error, "cannot write %s: %s", path, cause.message);
}

bool outputs_reserve(gft_output_kind kind, const char *path, gft_error *error) {
    if (!path || !outputs_check(kind, path, error)) {
        return !path;
    }
    gft_path place;
    if (is_shared(path) || !locate(&place, path)) {
        return true;
    }
    guard.reserved[kind] = gft_names->intern(place.text);
    return guard.reserved[kind].text || gft_fail(error, "out of memory");
}

void outputs_close(void) {
    gft_map_free(&guard.inputs);
    guard.inputs_incomplete = false;
    memset(guard.reserved, 0, sizeof guard.reserved);
}
