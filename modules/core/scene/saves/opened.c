// Keeps a copy of each save that is opened while there is history, since the file may be another by
// the time that the frame is run again.
#include "saves.h"

#include <graft/frame.h>
#include <graft/journal.h>
#include <graft/platform.h>
#include <graft/timeline.h>

#include <inttypes.h>

static bool path_of_copy(scene_opened_save opened, gft_path *copy) {
    char name[64];
    (void)snprintf(name, sizeof name, "opened-%" PRIu64 "-%016" PRIx64 ".save", opened.frame,
                   opened.path_hash);
    return gft_path_join(copy, gft_host->run_folder(), name);
}

static void remove_copies_before(uint64_t frame) {
    gft_path copy;
    while (scene->saves.opened.count && scene->saves.opened.items[0].frame < frame) {
        if (path_of_copy(scene->saves.opened.items[0], &copy)) {
            gft_platform->remove_file(copy.text);
        }
        gft_array_remove(&scene->saves.opened, 0);
    }
}

// The copy of a file that cannot be read is empty, so that it fails again.
static void write_copy(const char *path, const char *copy) {
    gft_bytes bytes;
    gft_error error;
    const bool is_mapped = gft_platform->map_file(path, &bytes, NULL);
    if (!gft_platform->write_file(copy, is_mapped ? bytes : gft_bytes_of(""), &error)) {
        gft_log_warning("the timeline has no copy of the save %s: %s", path, error.message);
    }
    if (is_mapped) {
        gft_platform->unmap_file(bytes);
    }
}

const char *scene_save_as_opened(const char *path, gft_path *copy) {
    const gft_timeline_status history = gft_timeline->status();
    const scene_opened_save opened = {history.frame, gft_hash_text(path)};
    // What is in the run's folder is somebody's copy already.
    if (history.mode == GFT_TIMELINE_OFF || gft_path_below(gft_host->run_folder(), path) ||
        !path_of_copy(opened, copy)) {
        return path;
    }
    const bool is_replayed = gft_journal->mode() == GFT_JOURNAL_REPLAYING;
    if (is_replayed && gft_platform->entry_kind(copy->text) == GFT_ENTRY_FILE) {
        return copy->text;
    }
    remove_copies_before(history.first_frame);
    if (!gft_frame->time()->resimulating && gft_array_push(&scene->saves.opened, opened)) {
        write_copy(path, copy->text);
    }
    return path;
}
