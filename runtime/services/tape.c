// Keeps the journal's text in memory, and the file of `--record` in step with it.
#include "services/tape.h"

#include "files/outputs.h"
#include "files/text.h"
#include "platform/files.h"

#include <graft/array.h>

static struct {
    GFT_ARRAY(uint8_t) text;
    uint64_t base; // the offset of the text's first byte
    tape_mirror_fn mirror;

    bool is_recording;
    gft_path path;
    FILE *stream;

    gft_file loaded;
    gft_bytes loaded_text;
} tape;

void tape_record_to(const char *path) {
    (void)snprintf(tape.path.text, sizeof tape.path.text, "%s", path);
    tape.is_recording = true;
}

bool tape_is_recording(void) {
    return tape.is_recording;
}

void tape_set_mirror(tape_mirror_fn mirror) {
    tape.mirror = mirror;
}

void tape_end_recording(const char *cause) {
    tape.is_recording = false;
    gft_log_error("cannot add to %s, %s; the recording ends here", tape.path.text, cause);
}

// Lines that a replay would refuse are not written.
static void write_to_file(gft_bytes lines) {
    if (!tape.is_recording || !tape.stream) {
        return;
    }
    if (tape_end() > GFT_MAX_FILE_SIZE) {
        tape_end_recording("which has reached 2 GiB");
    } else if (fwrite(lines.data, lines.size, 1, tape.stream) != 1 || fflush(tape.stream) != 0) {
        tape_end_recording("whose disk may be full");
    }
}

bool tape_continue_file(uint64_t size, gft_error *error) {
    gft_error cause;
    tape.stream = tape.is_recording ? os_continue_file(tape.path.text, size, &cause) : NULL;
    return tape.stream || !tape.is_recording ||
           gft_fail(error, "cannot write %s: %s", tape.path.text, cause.message);
}

bool tape_create_file(gft_error *error) {
    if (!tape.is_recording) {
        return true;
    }
    if (!outputs_check(GFT_OUTPUT_RECORDING, tape.path.text, error)) {
        return false;
    }
    gft_error cause;
    tape.stream = os_create_file(tape.path.text, &cause);
    if (!tape.stream) {
        return gft_fail(error, "cannot write %s: %s", tape.path.text, cause.message);
    }
    write_to_file(tape_from(0));
    return true;
}

bool tape_load(const char *path, gft_error *error) {
    gft_file converted;
    if (!os_read_file(path, (gft_allocator){0}, &tape.loaded, error)) {
        return false;
    }
    tape.loaded_text = gft_file_bytes(tape.loaded);
    if (!text_decode(&tape.loaded_text, (gft_allocator){0}, &converted, error)) {
        return false;
    }
    if (converted.data) {
        gft_file_free(&tape.loaded);
        tape.loaded = converted;
    }
    return true;
}

void tape_close(void) {
    if (tape.stream) {
        (void)fclose(tape.stream); // every line has been flushed and checked
    }
    gft_array_free(&tape.text);
    gft_file_free(&tape.loaded);
    memset(&tape, 0, sizeof tape);
}

static bool add_text(gft_bytes lines) {
    if (!gft_array_reserve(&tape.text, tape.text.count + lines.size + 1)) {
        return false;
    }
    if (lines.size) {
        memcpy(tape.text.items + tape.text.count, lines.data, lines.size);
    }
    tape.text.count += (uint32_t)lines.size;
    return true;
}

bool tape_append(gft_bytes lines) {
    const uint64_t offset = tape_end();
    if (!add_text(lines)) {
        return false;
    }
    write_to_file(lines);
    if (tape.mirror) {
        tape.mirror(offset, lines);
    }
    return true;
}

// The file and the mirror get the text from `offset` on afresh.
static void rewrite_from(uint64_t offset) {
    if (tape.is_recording && tape.stream &&
        (os_is_standard_stream(tape.path.text) || !os_truncate_file(tape.stream, offset))) {
        tape_end_recording("which is no file that can be cut back to where the game goes on");
    }
    if (offset < tape_end()) {
        write_to_file(tape_from(offset));
    }
    if (tape.mirror) {
        tape.mirror(offset, tape_from(offset));
    }
}

void tape_truncate(uint64_t offset) {
    if (!tape.loaded.data && offset < tape_end()) {
        tape.text.count = (uint32_t)(offset - tape.base);
        rewrite_from(offset);
    }
}

void tape_erase(uint64_t offset, const char *name) {
    gft_error opening;
    gft_fail(&opening, "{\"%s\":", name);
    const size_t size = strlen(opening.message);
    uint64_t first = UINT64_MAX;
    for (size_t at = (size_t)(offset - tape.base); !tape.loaded.data && at < tape.text.count;
         at++) {
        uint8_t *line = tape.text.items + at;
        const uint8_t *end = memchr(line, '\n', tape.text.count - at);
        const size_t length = end ? (size_t)(end - line) : tape.text.count - at;
        if (length >= size && memcmp(line, opening.message, size) == 0) {
            memset(line, ' ', length);
            first = first < tape.base + at ? first : tape.base + at;
        }
        at += length;
    }
    if (first != UINT64_MAX) {
        rewrite_from(first);
    }
}

void tape_forget_before(uint64_t offset) {
    if (tape.loaded.data || offset <= tape.base) {
        return;
    }
    const uint32_t dropped = (uint32_t)(offset - tape.base);
    tape.text.count -= dropped;
    memmove(tape.text.items, tape.text.items + dropped, tape.text.count);
    tape.base = offset;
}

bool tape_adopt(uint64_t offset, gft_bytes lines) {
    tape.text.count = 0;
    tape.base = offset;
    return add_text(lines);
}

uint64_t tape_end(void) {
    return tape.loaded.data ? tape.loaded_text.size : tape.base + tape.text.count;
}

gft_bytes tape_from(uint64_t offset) {
    if (offset >= tape_end()) {
        return (gft_bytes){(const uint8_t *)"", 0};
    }
    const uint8_t *text = tape.loaded.data ? tape.loaded_text.data : tape.text.items;
    return (gft_bytes){text + (offset - tape.base), (size_t)(tape_end() - offset)};
}

size_t tape_bytes(void) {
    return tape.text.count;
}
