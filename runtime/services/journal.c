// Writes and reads recordings. docs/replays.md gives the format.
#include "services/journal.h"

#include "files/outputs.h"
#include "files/text.h"
#include "platform/files.h"
#include "platform/system.h"
#include "json/writer.h"

#include <graft/array.h>
#include <graft/hash.h>

enum { FORMAT_VERSION = 1, LONGEST_LINE = 32 << 20, MOST_ENTRIES = 1 << 20, LONGEST_FRAME = 1000 };

GFT_STRUCT(journal_header, (text(32), format), (gft_name, set), (uint64_t, seed), (bool, lockstep));

#define FORMAT_NAME "graft-replay"

typedef struct entry {
    gft_json_document *document; // NULL once it has been recalled
    uint64_t line;
} entry;

static struct {
    gft_journal_mode mode;
    gft_path path;
    journal_header header;

    // Of a recording.
    FILE *stream;
    gft_json_text text; // the line that is being made, after any that wait for the file
    uint32_t waiting;   // the bytes of those
    uint64_t size;
    uint32_t noted; // in this frame

    // Of a replay.
    gft_file file;
    gft_bytes lines; // the text in `file`
    size_t at;
    uint64_t line;
    GFT_ARRAY(entry) entries; // of this frame
    uint32_t first_unread;
    float next_steps; // of the frame that follows; negative if none does
} journal;

static gft_journal_mode mode(void) {
    return journal.mode;
}

static void end_recording(const char *cause) {
    journal.mode = GFT_JOURNAL_OFF;
    gft_log_error("cannot add to %s, %s; the recording ends here", journal.path.text, cause);
}

static gft_json_writer *begin_line(void) {
    journal.text.count = journal.waiting;
    return json_open_text(&journal.text, (size_t)journal.waiting + LONGEST_LINE);
}

// Until the file has been created, lines wait in memory.
static void write_lines(void) {
    if (!journal.stream) {
        journal.waiting = journal.text.count;
        return;
    }
    if (fwrite(journal.text.items, journal.text.count, 1, journal.stream) != 1 ||
        fflush(journal.stream) != 0) {
        end_recording("whose disk may be full");
    }
    journal.size += journal.text.count;
    journal.waiting = 0;
}

// A line that a replay would refuse is not written.
static void finish_line(gft_json_writer *line) {
    if (!json_finish(line, NULL) || !gft_array_push(&journal.text, '\n')) {
        end_recording("since an entry is longer than 32 MiB, or memory ran out");
    } else if (journal.noted > MOST_ENTRIES) {
        end_recording("since a frame has too many entries");
    } else if (journal.size + journal.text.count > GFT_MAX_FILE_SIZE) {
        end_recording("which has reached 2 GiB");
    } else {
        write_lines();
    }
}

static void note(const gft_type *type, const void *value) {
    GFT_ASSERT(type->kind == GFT_KIND_STRUCT && !type->has_containers);
    if (journal.mode != GFT_JOURNAL_RECORDING) {
        return;
    }
    gft_json_writer *line = begin_line();
    json_begin_object(line, NULL);
    json_begin_object(line, type->name);
    journal.noted++;
    for (const gft_field *field = type->fields; field < type->fields + type->count; field++) {
        const char *held = (const char *)value + field->offset;
        const char *nonzero = held;
        while (nonzero < held + field->size && *nonzero == 0) {
            nonzero++;
        }
        if (nonzero < held + field->size && !field->target) {
            json_write_field(line, field->name, field, held);
        }
    }
    json_end(line);
    json_end(line);
    finish_line(line);
}

static bool blame_line(uint64_t line, gft_error *error) {
    return gft_fail(error, "%s:%llu: %s", journal.path.text, (unsigned long long)line,
                    error->message);
}

static void abandon_replay(const gft_error *error) {
    gft_log_error("%s", error->message);
    journal.next_steps = -1;
    gft_host->quit(false);
}

static bool read_value(const gft_json_document *document, gft_json_value node, const gft_type *type,
                       void *value, gft_error *error) {
    memset(value, 0, type->size);
    return gft_json->read(&(gft_json_reader){.document = document}, node, type, value, error);
}

static bool recall(const gft_type *type, void *value) {
    GFT_ASSERT(type->kind == GFT_KIND_STRUCT && !type->has_containers);
    for (uint32_t i = journal.first_unread; i < journal.entries.count; i++) {
        entry *e = &journal.entries.items[i];
        journal.first_unread += !e->document && i == journal.first_unread;
        const gft_json_value node =
            e->document ? gft_json->member(gft_json->root(e->document), type->name) : NULL;
        if (node) {
            gft_error error;
            const bool ok =
                read_value(e->document, node, type, value, &error) || blame_line(e->line, &error);
            gft_json->close(e->document);
            e->document = NULL;
            if (!ok) {
                abandon_replay(&error);
            }
            return ok;
        }
    }
    return false;
}

// The next line that is not blank, or NULL at the end. A last line that is neither ended nor whole
// was being written when its game died, and does not count.
static bool read_line(gft_json_document **document, gft_error *error) {
    const char *text = (const char *)journal.lines.data;
    *document = NULL;
    while (!*document && journal.at < journal.lines.size) {
        const char *begin = text + journal.at;
        const char *end = memchr(begin, '\n', journal.lines.size - journal.at);
        const size_t length = end ? (size_t)(end - begin) : journal.lines.size - journal.at;
        journal.at += length + 1;
        journal.line++;
        if (length > LONGEST_LINE) {
            return gft_fail(error, "the line is longer than %d bytes", LONGEST_LINE);
        }
        if (strspn(begin, " \t\r") < length) {
            *document = gft_json->parse((gft_bytes){(const uint8_t *)begin, length}, "", error);
            return *document || (!end && journal.line > 1);
        }
    }
    return true;
}

static void drop_entries(void) {
    for (uint32_t i = 0; i < journal.entries.count; i++) {
        gft_json->close(journal.entries.items[i].document);
    }
    journal.entries.count = journal.first_unread = 0;
}

// Reads the entries up to the next frame's line, and that.
static bool read_frame(gft_error *error) {
    drop_entries();
    journal.next_steps = -1;
    gft_json_document *document = NULL;
    while (read_line(&document, error)) {
        if (!document) {
            return true;
        }
        const gft_json_value root = gft_json->root(document);
        if (gft_json->kind(root) != GFT_JSON_OBJECT) {
            float steps = 0;
            const bool ok = read_value(document, root, gft_type_of(float), &steps, error) &&
                            ((steps >= 0 && steps <= LONGEST_FRAME) ||
                             gft_fail(error, "a frame covers from 0 to %d steps", LONGEST_FRAME));
            gft_json->close(document);
            journal.next_steps = ok ? steps : -1;
            return ok || blame_line(journal.line, error);
        }
        if (journal.entries.count == MOST_ENTRIES ||
            !gft_array_push(&journal.entries, (entry){document, journal.line})) {
            gft_json->close(document);
            gft_fail(error, "the frame has too many entries; %d is the most", MOST_ENTRIES);
            break;
        }
    }
    return blame_line(journal.line, error);
}

static bool read_text(gft_error *error) {
    gft_file converted;
    if (!os_read_file(journal.path.text, (gft_allocator){0}, &journal.file, error)) {
        return false;
    }
    journal.lines = gft_file_bytes(journal.file);
    if (!text_decode(&journal.lines, (gft_allocator){0}, &converted, error)) {
        return false;
    }
    if (converted.data) {
        gft_file_free(&journal.file);
        journal.file = converted;
    }
    return true;
}

static bool open_replay(gft_options *options, gft_error *error) {
    if (!read_text(error)) {
        return gft_fail(error, "cannot read %s: %s", journal.path.text, error->message);
    }
    gft_json_document *document = NULL;
    const char *format = read_line(&document, error) && document
                             ? gft_json->text(gft_json->member(gft_json->root(document), "format"))
                             : NULL;
    if (!format || strcmp(format, FORMAT_NAME) != 0) {
        gft_json->close(document);
        return gft_fail(error, "%s is not a recording; --record makes one", journal.path.text);
    }
    const bool ok = gft_json->check_version(document, FORMAT_VERSION, error) &&
                    read_value(document, gft_json->root(document), gft_type_of(journal_header),
                               &journal.header, error);
    gft_json->close(document);
    if (!ok) {
        return blame_line(journal.line, error);
    }
    options->seed = journal.header.seed;
    options->lockstep = journal.header.lockstep;
    journal.mode = GFT_JOURNAL_REPLAYING;
    return read_frame(error);
}

static void write_header(const char *set) {
    const gft_options *options = gft_host->options();
    gft_json_writer *line = begin_line();
    json_begin_object(line, NULL);
    json_write_text(line, "format", FORMAT_NAME);
    json_write(line, "version", gft_type_of(int), &(const int){FORMAT_VERSION});
    json_write_text(line, "set", set);
    json_write(line, "seed", gft_type_of(uint64_t), &options->seed);
    json_write(line, "lockstep", gft_type_of(bool), &options->lockstep);
    json_end(line);
    finish_line(line);
}

bool journal_open(const char *record, const char *replay, gft_options *options, gft_error *error) {
    options->lockstep = options->lockstep || options->frames;
    if (!options->seed) {
        options->seed = options->lockstep ? 1 : (gft_hash_mix(os_now()) >> 32) + 1;
    }
    if (record && replay) {
        return gft_fail(error, "a run cannot both record and replay");
    }
    if (!record && !replay) {
        return true;
    }
    (void)snprintf(journal.path.text, sizeof journal.path.text, "%s", record ? record : replay);
    if (record) {
        journal.mode = GFT_JOURNAL_RECORDING;
        return true;
    }
    gft_error cause;
    return open_replay(options, &cause) || gft_fail(error, "%s", cause.message);
}

// "arena.easy" is a variant of "arena".
static bool is_same_game(const char *a, const char *b) {
    const size_t length = strcspn(a, ".");
    return length == strcspn(b, ".") && strncmp(a, b, length) == 0;
}

void journal_start(const char *set) {
    const char *recorded = journal.header.set.text;
    if (set && recorded && !is_same_game(set, recorded)) {
        gft_log_warning("%s is a recording of \"%s\", and this set is \"%s\"", journal.path.text,
                        recorded, set);
    }
    if (journal.mode == GFT_JOURNAL_RECORDING) {
        write_header(set);
    }
}

bool journal_create_file(gft_error *error) {
    if (!journal.waiting) {
        return true;
    }
    if (!outputs_check(GFT_OUTPUT_RECORDING, journal.path.text, error)) {
        return false;
    }
    gft_error cause;
    journal.stream = os_create_file(journal.path.text, &cause);
    if (!journal.stream) {
        return gft_fail(error, "cannot write %s: %s", journal.path.text, cause.message);
    }
    journal.text.count = journal.waiting;
    write_lines();
    return true;
}

void journal_close(void) {
    if (journal.stream) {
        (void)fclose(journal.stream); // every line has been flushed and checked
    }
    drop_entries();
    gft_array_free(&journal.entries);
    gft_array_free(&journal.text);
    gft_file_free(&journal.file);
    memset(&journal, 0, sizeof journal);
}

float journal_begin_frame(float steps) {
    if (journal.mode == GFT_JOURNAL_RECORDING) {
        gft_json_writer *line = begin_line();
        json_write(line, NULL, gft_type_of(float), &steps);
        journal.noted = 0;
        finish_line(line);
    } else if (journal.mode == GFT_JOURNAL_REPLAYING) {
        steps = journal.next_steps;
        gft_error error;
        if (!read_frame(&error)) {
            abandon_replay(&error);
        }
    }
    return steps;
}

bool journal_replay_ended(void) {
    return journal.mode == GFT_JOURNAL_REPLAYING && journal.next_steps < 0;
}

const gft_journal_api *gft_journal = &(const gft_journal_api){mode, note, recall, mode};
