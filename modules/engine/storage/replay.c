// Puts copies of the player's files into a recording, and restores them in a replay.
#include "state.h"

#include <graft/journal.h>
#include <graft/percent.h>

// A file is recorded in pieces, the last of which has `more` false. In the text, %XX is a byte.
GFT_STRUCT(storage_piece, (bool, missing), (bool, more), (text(8192), text));

static void record_file(const char *path) {
    gft_file file = {0};
    storage_piece piece = {.missing =
                               !gft_platform->read_file(path, (gft_allocator){0}, &file, NULL)};
    size_t at = 0;
    do {
        size_t length = 0;
        memset(piece.text, 0, sizeof piece.text);
        for (; at < file.size && length + 4 <= sizeof piece.text; at++) {
            const uint8_t byte = file.data[at];
            if (byte == '\n' || (byte >= ' ' && byte <= '~' && byte != '%')) {
                piece.text[length++] = (char)byte;
            } else {
                length += (size_t)snprintf(piece.text + length, 4, "%%%02x", byte);
            }
        }
        piece.more = at < file.size;
        gft_journal->note(gft_type_of(storage_piece), &piece);
    } while (piece.more);
    gft_file_free(&file);
}

static gft_bytes unescape(char *text) {
    return (gft_bytes){(const uint8_t *)text, gft_percent_decode(text)};
}

static void replay_file(const char *name, const char *path) {
    gft_platform->remove_file(path);
    gft_error error;
    for (storage_piece piece = {.more = true}; piece.more;) {
        if (!gft_journal->recall(gft_type_of(storage_piece), &piece)) {
            gft_log_warning("the recording has no copy of %s: it was cut short, or is of another "
                            "game or version",
                            name);
            return;
        }
        if (!piece.missing && !gft_platform->append_file(path, unescape(piece.text), &error)) {
            gft_log_error("cannot write %s: %s", path, error.message);
        }
    }
}

void storage_journal_file(const char *name, const char *path) {
    const gft_journal_mode mode = gft_journal->mode();
    bool *journaled =
        mode == GFT_JOURNAL_OFF ? NULL : gft_map_put(&storage->journaled, gft_hash_text(name));
    if (journaled && !*journaled) {
        *journaled = true;
        if (mode == GFT_JOURNAL_RECORDING) {
            record_file(path);
        } else {
            replay_file(name, path);
        }
    }
}
