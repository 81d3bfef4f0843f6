// Parses the journal's lines into the entries of one frame, and the length of the next.
#include "services/playback.h"

#include "services/tape.h"

#include <graft/array.h>

enum { LONGEST_FRAME = 1000 };

typedef struct entry {
    gft_json_document *document; // NULL once it has been taken
    uint64_t line;
} entry;

static struct {
    gft_path name;
    GFT_ARRAY(entry) entries; // of this frame
    uint32_t first_untaken;
    uint64_t entries_offset;
    journal_position next;         // the line that begins the next frame
    journal_position next_entries; // the line after that
    float next_length;
} playback;

static void drop_entries(void) {
    for (uint32_t i = 0; i < playback.entries.count; i++) {
        gft_json->close(playback.entries.items[i].document);
    }
    playback.entries.count = playback.first_untaken = 0;
}

void playback_open(const char *name) {
    (void)snprintf(playback.name.text, sizeof playback.name.text, "%s", name);
    playback.next_length = -1;
}

void playback_close(void) {
    drop_entries();
    gft_array_free(&playback.entries);
    memset(&playback, 0, sizeof playback);
}

bool playback_blame(uint64_t line, gft_error *error) {
    return gft_fail(error, "%s:%llu: %s", playback.name.text, (unsigned long long)line,
                    error->message);
}

static bool is_blank(gft_bytes line) {
    size_t at = 0;
    while (at < line.size &&
           (line.data[at] == ' ' || line.data[at] == '\t' || line.data[at] == '\r')) {
        at++;
    }
    return at == line.size;
}

// A last line that is neither ended nor whole was being written when its game died, and does not
// count.
bool playback_read_line(journal_position *at, gft_json_document **document, gft_error *error) {
    *document = NULL;
    for (gft_bytes rest = tape_from(at->offset); rest.size; rest = tape_from(at->offset)) {
        const uint8_t *end = memchr(rest.data, '\n', rest.size);
        const gft_bytes line = {rest.data, end ? (size_t)(end - rest.data) : rest.size};
        at->offset += line.size + (end != NULL);
        at->line++;
        if (line.size > PLAYBACK_LONGEST_LINE) {
            return gft_fail(error, "the line is longer than %d bytes", PLAYBACK_LONGEST_LINE);
        }
        if (!is_blank(line)) {
            *document = gft_json->parse(line, "", error);
            return *document || (!end && at->line > 1);
        }
    }
    return true;
}

static bool read_length(gft_json_document *document, gft_error *error) {
    float steps = 0;
    const bool ok = gft_json->read(&(gft_json_reader){.document = document},
                                   gft_json->root(document), gft_type_of(float), &steps, error) &&
                    ((steps >= 0 && steps <= LONGEST_FRAME) ||
                     gft_fail(error, "a frame covers from 0 to %d steps", LONGEST_FRAME));
    gft_json->close(document);
    playback.next_length = ok ? steps : -1;
    return ok;
}

bool playback_read_entries(journal_position at, gft_error *error) {
    drop_entries();
    playback.entries_offset = at.offset;
    playback.next_length = -1;
    gft_json_document *document = NULL;
    for (playback.next = at; playback_read_line(&at, &document, error); playback.next = at) {
        if (!document) {
            return true;
        }
        if (gft_json->kind(gft_json->root(document)) != GFT_JSON_OBJECT) {
            playback.next_entries = at;
            return read_length(document, error) || playback_blame(at.line, error);
        }
        if (playback.entries.count == PLAYBACK_MOST_ENTRIES ||
            !gft_array_push(&playback.entries, (entry){document, at.line})) {
            gft_json->close(document);
            gft_fail(error, "the frame has too many entries; %d is the most",
                     PLAYBACK_MOST_ENTRIES);
            break;
        }
    }
    return playback_blame(at.line, error);
}

bool playback_seek(journal_position at, gft_error *error) {
    const bool ok = playback_read_entries(at, error);
    drop_entries();
    return ok;
}

journal_position playback_position(void) {
    return playback.next;
}

float playback_next_length(void) {
    return playback.next_length;
}

bool playback_begin_frame(gft_error *error) {
    return playback_read_entries(playback.next_entries, error);
}

void playback_stop(void) {
    playback.next_length = -1;
}

gft_json_document *playback_take(const char *name, uint64_t *line) {
    for (uint32_t i = playback.first_untaken; i < playback.entries.count; i++) {
        entry *e = &playback.entries.items[i];
        gft_json_document *document = e->document;
        playback.first_untaken += !document && i == playback.first_untaken;
        if (document && gft_json->member(gft_json->root(document), name)) {
            e->document = NULL;
            *line = e->line;
            return document;
        }
    }
    return NULL;
}

bool playback_has_line(gft_bytes line) {
    const uint8_t *at = tape_from(playback.entries_offset).data;
    const uint8_t *end = at + (playback.next.offset - playback.entries_offset);
    while (at && (size_t)(end - at) >= line.size && memcmp(at, line.data, line.size) != 0) {
        at = memchr(at, '\n', (size_t)(end - at));
        at = at ? at + 1 : NULL;
    }
    return at && (size_t)(end - at) >= line.size;
}
