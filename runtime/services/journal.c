// The journal interface, and a recording's header. docs/replays.md gives the format.
#include "services/journal.h"

#include "platform/system.h"
#include "services/tape.h"
#include "json/writer.h"

#include <graft/array.h>
#include <graft/hash.h>

enum { FORMAT_VERSION = 2 };

GFT_STRUCT(journal_header,
    (text(32), format),
    (uint32_t, version, 1),
    (gft_name, set),
    (uint64_t, seed),
    (bool, lockstep));

#define FORMAT_NAME "graft-replay"

static struct {
    journal_header header;
    gft_path replay_path; // empty unless a file is being replayed
    bool for_history;
    bool is_replaying; // in this frame
    bool is_amending;
    bool is_held;
    uint32_t noted;         // in this frame
    gft_json_text line;     // that is being made
    gft_json_text waiting;  // what has been noted while the game is held
    gft_json_text prologue; // for as long as history is kept
} journal;

static gft_journal_mode file_mode(void) {
    return journal.replay_path.text[0] ? GFT_JOURNAL_REPLAYING
           : tape_is_recording()       ? GFT_JOURNAL_RECORDING
                                       : GFT_JOURNAL_OFF;
}

static gft_journal_mode mode(void) {
    if (journal.is_replaying && !journal.is_held) {
        return GFT_JOURNAL_REPLAYING;
    }
    return journal.for_history || tape_is_recording() ? GFT_JOURNAL_RECORDING : GFT_JOURNAL_OFF;
}

static gft_bytes bytes_of(const gft_json_text *text) {
    return (gft_bytes){(const uint8_t *)text->items, text->count};
}

static bool add_to(gft_json_text *text, gft_bytes bytes) {
    const uint32_t count = text->count;
    if (!gft_array_resize(text, count + bytes.size)) {
        return false;
    }
    if (bytes.size) {
        memcpy(text->items + count, bytes.data, bytes.size);
    }
    return true;
}

// The text would no longer give the run, so nothing more is added to a file.
static void lose_entry(const char *cause) {
    if (tape_is_recording()) {
        tape_end_recording(cause);
    } else {
        gft_log_error("the journal lacks an entry, %s", cause);
    }
}

static gft_json_writer *begin_line(void) {
    journal.line.count = 0;
    return json_open_text(&journal.line, PLAYBACK_LONGEST_LINE);
}

// A line that a replay would refuse is not written.
static void finish_line(gft_json_writer *writer) {
    bool ok = json_finish(writer, NULL) && gft_array_push(&journal.line, '\n');
    const gft_bytes line = bytes_of(&journal.line);
    if (ok && journal.noted > PLAYBACK_MOST_ENTRIES) {
        if (journal.noted == PLAYBACK_MOST_ENTRIES + 1) {
            lose_entry("since a frame has too many entries");
        }
    } else if (ok && journal.is_held) {
        ok = add_to(&journal.waiting, line);
    } else if (ok && !(journal.is_amending && playback_has_line(line))) {
        ok = tape_append(line);
    }
    if (!ok) {
        lose_entry("since an entry is longer than 32 MiB, or memory ran out");
    }
}

static void note(const gft_type *type, const void *value) {
    GFT_ASSERT(type->kind == GFT_KIND_STRUCT && !type->has_containers);
    if ((mode() != GFT_JOURNAL_RECORDING && !journal.is_amending) ||
        file_mode() == GFT_JOURNAL_REPLAYING) {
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

// The run's own text fails to be read only where a struct has been edited, or memory ran out.
static void report_bad_line(const gft_error *error) {
    if (file_mode() == GFT_JOURNAL_REPLAYING) {
        gft_log_error("%s", error->message);
        playback_stop();
        gft_host->quit(false);
    } else {
        gft_log_warning("an entry of the journal is passed over: %s", error->message);
    }
}

static bool recall(const gft_type *type, void *value) {
    GFT_ASSERT(type->kind == GFT_KIND_STRUCT && !type->has_containers);
    uint64_t line = 0;
    gft_json_document *document =
        mode() == GFT_JOURNAL_REPLAYING ? playback_take(type->name, &line) : NULL;
    if (!document) {
        return false;
    }
    gft_error error;
    memset(value, 0, type->size);
    const bool ok = gft_json->read(&(gft_json_reader){.document = document},
                                   gft_json->member(gft_json->root(document), type->name), type,
                                   value, &error) ||
                    playback_blame(line, &error);
    gft_json->close(document);
    if (!ok) {
        report_bad_line(&error);
    }
    return ok;
}

static bool open_replay(const char *path, gft_options *options, gft_error *error) {
    if (!tape_load(path, error)) {
        return gft_fail(error, "cannot read %s: %s", path, error->message);
    }
    journal_position at = {0};
    gft_json_document *document = NULL;
    const char *format = playback_read_line(&at, &document, error) && document
                             ? gft_json->text(gft_json->member(gft_json->root(document), "format"))
                             : NULL;
    if (!format || strcmp(format, FORMAT_NAME) != 0) {
        gft_json->close(document);
        return gft_fail(error, "%s is not a recording; --record makes one", path);
    }
    journal.header = gft_defaults(journal_header);
    const bool ok =
        gft_json->check_version(document, FORMAT_VERSION, error) &&
        gft_json->read(&(gft_json_reader){.document = document}, gft_json->root(document),
                       gft_type_of(journal_header), &journal.header, error);
    gft_json->close(document);
    if (!ok) {
        return playback_blame(at.line, error);
    }
    options->seed = journal.header.seed;
    options->lockstep = journal.header.lockstep;
    (void)snprintf(journal.replay_path.text, sizeof journal.replay_path.text, "%s", path);
    journal.is_replaying = true;
    return playback_read_entries(at, error);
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

bool journal_open(const char *record, const char *replay, bool for_history, gft_options *options,
                  gft_error *error) {
    options->lockstep = options->lockstep || options->frames;
    if (!options->seed) {
        options->seed = options->lockstep ? 1 : (gft_hash_mix(os_now()) >> 32) + 1;
    }
    if (record && replay) {
        return gft_fail(error, "a run cannot both record and replay");
    }
    journal.for_history = for_history;
    journal.header.version = FORMAT_VERSION;
    playback_open(replay ? replay : "the journal");
    if (record) {
        tape_record_to(record);
    }
    gft_error cause;
    return !replay || open_replay(replay, options, &cause) || gft_fail(error, "%s", cause.message);
}

// "arena.easy" is a variant of "arena".
static bool is_same_game(const char *a, const char *b) {
    const size_t length = strcspn(a, ".");
    return length == strcspn(b, ".") && strncmp(a, b, length) == 0;
}

void journal_start(const char *set) {
    const char *recorded = journal.header.set.text;
    if (set && recorded && !is_same_game(set, recorded)) {
        gft_log_warning("%s is a recording of \"%s\", and this set is \"%s\"",
                        journal.replay_path.text, recorded, set);
    }
    if (mode() == GFT_JOURNAL_RECORDING) {
        write_header(set);
    }
}

bool journal_end_start(gft_error *error) {
    const gft_bytes prologue = {tape_from(0).data, (size_t)journal_tell().offset};
    return !journal.for_history || add_to(&journal.prologue, prologue) ||
           gft_fail(error, "out of memory");
}

void journal_close(void) {
    playback_close();
    tape_close();
    gft_array_free(&journal.line);
    gft_array_free(&journal.waiting);
    gft_array_free(&journal.prologue);
    memset(&journal, 0, sizeof journal);
}

uint32_t journal_version(void) {
    return journal.header.version;
}

gft_bytes journal_prologue(void) {
    return bytes_of(&journal.prologue);
}

bool journal_replay_ended(void) {
    return file_mode() == GFT_JOURNAL_REPLAYING && playback_next_length() < 0;
}

float journal_begin_frame(float steps, bool amend) {
    journal.is_replaying = playback_next_length() >= 0 || file_mode() == GFT_JOURNAL_REPLAYING;
    journal.is_amending = false;
    journal.noted = 0;
    if (journal.is_replaying) {
        steps = playback_next_length();
        gft_error error;
        if (!playback_begin_frame(&error)) {
            report_bad_line(&error);
        }
        journal.is_amending =
            amend && playback_next_length() < 0 && file_mode() != GFT_JOURNAL_REPLAYING;
    } else if (mode() == GFT_JOURNAL_RECORDING) {
        if (!journal.for_history) {
            tape_forget_before(tape_end());
        }
        gft_json_writer *line = begin_line();
        json_write(line, NULL, gft_type_of(float), &steps);
        finish_line(line);
    }
    if (journal.waiting.count && (!journal.is_replaying || journal.is_amending) &&
        !tape_append(bytes_of(&journal.waiting))) {
        lose_entry("since memory ran out");
    }
    journal.waiting.count = 0;
    return steps;
}

void journal_hold(bool held) {
    journal.is_held = held;
}

journal_position journal_tell(void) {
    return playback_next_length() >= 0 || file_mode() == GFT_JOURNAL_REPLAYING
               ? playback_position()
               : (journal_position){.offset = tape_end()};
}

void journal_seek(journal_position at) {
    gft_error error;
    journal.waiting.count = 0;
    journal.is_amending = false;
    if (!playback_seek(at, &error)) {
        report_bad_line(&error);
    }
}

void journal_truncate(void) {
    if (file_mode() != GFT_JOURNAL_REPLAYING) {
        tape_truncate(journal_tell().offset);
        playback_stop();
        journal.is_replaying = false;
    }
}

const gft_journal_api *gft_journal = &(const gft_journal_api){mode, note, recall, file_mode};
