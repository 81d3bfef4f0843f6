// Writes a keyframe and the journal after it as a recording, and reads the keyframe back.
#include "timeline/evidence.h"

#include "base/names.h"
#include "capture/file.h"
#include "capture/restore.h"
#include "files/outputs.h"
#include "platform/files.h"
#include "services/journal.h"
#include "services/tape.h"
#include "timeline/history.h"

#include <graft/base64.h>

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

// A recording covers about STRETCH frames. Of those that it names itself, MOST_KEPT stay for a set.
enum { STRETCH = 600, MOST_KEPT = 10 };

// The capture is in entries of the modules' start, each with a piece of its file in Base64.
#define CAPTURE_ENTRY "recorded_capture"

typedef GFT_ARRAY(uint8_t) byte_list;

typedef struct folder_search {
    const char *prefix;
    uint32_t count;
    gft_path oldest;
} folder_search;

// A replay has one build and one content, so the stretch begins after the last edit if it can.
static const keyframe *choose_keyframe(uint64_t end) {
    uint64_t start = end - (end > history_first_place());
    while (start > history_first_place() && end - start < STRETCH &&
           !history_frame(start - 1)->is_disturbed) {
        start--;
    }
    const keyframe *before = history_keyframe_until(start), *after = history_keyframe_after(start);
    return before->place < start && after && after->place < end ? after : before;
}

static bool write_piece(gft_bytes piece, void *context) {
    FILE *stream = context;
    char *text = malloc(gft_base64_size(piece.size));
    if (text) {
        gft_base64_encode(piece, text);
    }
    const bool ok =
        text && fprintf(stream, "{\"" CAPTURE_ENTRY "\": {\"bytes\": \"%s\"}}\n", text) > 0;
    free(text);
    return ok;
}

// Where the journal's text for the frames before a place ends.
static uint64_t offset_of(uint64_t place) {
    if (history_frame(place)) {
        return history_frame(place)->journal.offset;
    }
    if (gft_journal->file_mode() != GFT_JOURNAL_REPLAYING) {
        return tape_end();
    }
    const keyframe *last = history_keyframe_until(place);
    return last->place == place ? last->journal.offset : journal_tell().offset;
}

static bool write_recording(FILE *stream, uint64_t end, gft_error *error) {
    const keyframe *k = choose_keyframe(end);
    const uint64_t end_offset = offset_of(end);
    const gft_bytes prologue = journal_prologue();
    capture_image *image = capture_image_make(k->taken, error);
    const bool ok = image && ((fwrite(prologue.data, 1, prologue.size, stream) == prologue.size &&
                               capture_image_write(image, write_piece, stream)) ||
                              gft_fail(error, "the disk may be full"));
    capture_image_free(image);
    if (ok) { // os_replacement_end finds a failure
        (void)fwrite(tape_from(k->journal.offset).data, 1, (size_t)(end_offset - k->journal.offset),
                     stream);
    }
    return ok;
}

static void note_file(const char *name, void *context) {
    folder_search *search = context;
    if (strncmp(name, search->prefix, strlen(search->prefix)) == 0 &&
        (search->count++ == 0 || strcmp(name, search->oldest.text) < 0)) {
        (void)snprintf(search->oldest.text, sizeof search->oldest.text, "%s", name);
    }
}

static void remove_oldest(const char *folder, const char *prefix) {
    folder_search search = {.prefix = prefix};
    gft_path path;
    if (os_list_folder(folder, note_file, &search) && search.count >= MOST_KEPT &&
        gft_path_join(&path, folder, search.oldest.text)) {
        os_remove_file(path.text);
    }
}

// In the user's data folder, since the set's may be under version control, or read-only.
static bool choose_path(uint64_t end, const char *occasion, gft_path *path, gft_error *error) {
    gft_path folder;
    if (!os_user_folder(&folder) || !gft_path_join(&folder, folder.text, "graft-recordings")) {
        return gft_fail(error, "this user has no data folder; set HOME");
    }
    gft_error cause, prefix, name;
    if (!os_make_folder(folder.text, &cause)) {
        return gft_fail(error, "cannot make the folder %s: %s", folder.text, cause.message);
    }
    gft_fail(&prefix, "%s.%s.", gft_host->set_name() ? gft_host->set_name() : "game", occasion);
    remove_oldest(folder.text, prefix.message);
    gft_fail(&name, "%s%" PRIu64 "-%" PRIu64 ".replay", prefix.message, (uint64_t)time(NULL), end);
    return gft_path_join(path, folder.text, name.message) ||
           gft_fail(error, "the path is too long");
}

bool evidence_write(uint64_t end, const char *path, const char *occasion, gft_path *written,
                    gft_error *error) {
    if (path ? !(os_absolute_path(written, path) || gft_fail(error, "the path is too long"))
             : !choose_path(end, occasion, written, error)) {
        return false;
    }
    if (!outputs_check(GFT_OUTPUT_RECORDING, written->text, error)) {
        return false;
    }
    gft_error cause;
    os_replacement file;
    bool ok = os_replacement_begin(&file, written->text, &cause);
    if (ok) {
        ok = write_recording(file.stream, end, &cause);
        ok = os_replacement_end(&file, ok, ok ? &cause : NULL) && ok;
    }
    return ok || gft_fail(error, "cannot write %s: %s", written->text, cause.message);
}

static bool add_piece(byte_list *bytes, const gft_json_document *entry, gft_error *error) {
    const char *text = gft_json->text(
        gft_json->member(gft_json->member(gft_json->root(entry), CAPTURE_ENTRY), "bytes"));
    size_t size = text ? strlen(text) : 0;
    if (!gft_array_reserve(bytes, bytes->count + size + 1)) {
        return gft_fail(error, "out of memory");
    }
    if (!text || !gft_base64_decode(text, bytes->items + bytes->count, &size)) {
        return gft_fail(error, "expected \"bytes\", in Base64");
    }
    bytes->count += (uint32_t)size;
    return true;
}

bool evidence_restore(gft_error *error) {
    byte_list bytes = {0};
    gft_error cause;
    uint64_t line = 0;
    bool ok = true;
    for (gft_json_document *entry; ok && (entry = playback_take(CAPTURE_ENTRY, &line));) {
        ok = add_piece(&bytes, entry, &cause);
        gft_json->close(entry);
    }
    capture *start =
        ok && line ? capture_read((gft_bytes){bytes.items, bytes.count}, &cause) : NULL;
    gft_array_free(&bytes);
    ok = !line || (start && capture_restore(start, false, &cause));
    capture_release(start);
    return ok || playback_blame(line, &cause) || gft_fail(error, "%s", cause.message);
}
