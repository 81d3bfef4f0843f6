// Lays out a document as it is written: brackets, commas, keys and indentation.
#include "json/writer.h"

#include "platform/files.h"
#include "json/document.h"

#include <stdlib.h>

enum { FILE_BUFFER_SIZE = 1 << 16 };

struct gft_json_writer {
    json_sink sink;
    bool to_file;
    bool empty; // nothing has been written at this depth yet
    char closers[JSON_MAX_DEPTH];
    const char *problem;
    os_replacement file;
    char buffer[]; // of a writer to a file
};

static gft_json_writer *create_writer(FILE *stream, size_t buffer_size) {
    gft_json_writer *writer = calloc(1, sizeof *writer + buffer_size);
    if (writer) {
        writer->sink =
            (json_sink){.stream = stream, .buffer = writer->buffer, .buffer_size = buffer_size};
        writer->empty = true;
    }
    return writer;
}

gft_json_writer *json_open_line(FILE *stream) {
    return create_writer(stream, 0);
}

gft_json_writer *json_open_text(gft_json_text *text, size_t limit) {
    gft_json_writer *writer = json_open_line(NULL);
    if (writer) {
        writer->sink = (json_sink){.text = text, .limit = limit};
    }
    return writer;
}

gft_json_writer *json_open_writer(const char *path, gft_error *error) {
    gft_json_writer *writer = create_writer(stdout, path ? FILE_BUFFER_SIZE : 0);
    gft_error cause = {"out of memory"};
    if (!writer || (path && !os_replacement_begin(&writer->file, path, &cause))) {
        gft_fail(error, "cannot write %s: %s", path ? path : "the output", cause.message);
        free(writer);
        return NULL;
    }
    if (path) {
        writer->sink.stream = writer->file.stream;
        (void)setvbuf(writer->sink.stream, NULL, _IONBF, 0); // the sink has a buffer
        writer->to_file = true;
    }
    return writer;
}

static void break_line(gft_json_writer *writer) {
    json_put_text(&writer->sink, "\n");
    for (uint32_t level = 0; level < writer->sink.depth; level++) {
        json_put_text(&writer->sink, "  ");
    }
}

// Writes all that goes before a value. False if the writer has failed.
static bool begin_value(gft_json_writer *writer, const char *key) {
    if (!writer || writer->problem) {
        return false;
    }
    if (!writer->empty) {
        json_put_text(&writer->sink, writer->to_file ? "," : ", ");
    }
    if (writer->to_file && writer->sink.depth) {
        break_line(writer);
    }
    if (key) {
        json_print_text(&writer->sink, key);
        json_put_text(&writer->sink, ": ");
    }
    writer->empty = false;
    return true;
}

static void begin_list(gft_json_writer *writer, const char *key, const char brackets[2]) {
    if (writer && writer->sink.depth == JSON_MAX_DEPTH) {
        writer->problem = JSON_TOO_DEEP;
    }
    if (begin_value(writer, key)) {
        json_put(&writer->sink, brackets, 1);
        writer->closers[writer->sink.depth++] = brackets[1];
        writer->empty = true;
    }
}

void json_begin_object(gft_json_writer *writer, const char *key) {
    begin_list(writer, key, "{}");
}

void json_begin_array(gft_json_writer *writer, const char *key) {
    begin_list(writer, key, "[]");
}

void json_end(gft_json_writer *writer) {
    if (!writer || writer->problem) {
        return;
    }
    if (writer->sink.depth == 0) {
        writer->problem = "the writer was given an `end` too many";
        return;
    }
    writer->sink.depth--;
    if (writer->to_file && !writer->empty) {
        break_line(writer);
    }
    json_put(&writer->sink, &writer->closers[writer->sink.depth], 1);
    writer->empty = false;
}

void json_write(gft_json_writer *writer, const char *key, const gft_type *type, const void *value) {
    if (begin_value(writer, key) && !json_print(&writer->sink, type, value)) {
        writer->problem = "out of memory";
    }
}

void json_write_field(gft_json_writer *writer, const char *key, const gft_field *field,
                      const void *value) {
    if (begin_value(writer, key) && !json_print_field(&writer->sink, field, value)) {
        writer->problem = "out of memory";
    }
}

void json_write_text(gft_json_writer *writer, const char *key, const char *text) {
    if (begin_value(writer, key)) {
        json_print_text(&writer->sink, text ? text : "");
    }
}

static bool finish_text(gft_json_writer *writer, gft_error *error) {
    const bool ok =
        writer->sink.full
            ? gft_fail(error, "it is longer than %zu bytes, or memory ran out", writer->sink.limit)
            : !writer->problem || gft_fail(error, "%s", writer->problem);
    free(writer);
    return ok;
}

void json_abandon(gft_json_writer *writer) {
    if (writer) {
        writer->problem = "it was abandoned";
        json_finish(writer, NULL);
    }
}

bool json_finish(gft_json_writer *writer, gft_error *error) {
    if (!writer) {
        return false; // opening it has written the error
    }
    json_flush(&writer->sink);
    if (writer->sink.depth && !writer->problem) {
        writer->problem = "the writer was given an `end` too few";
    }
    if (writer->to_file && !writer->problem) {
        writer->problem = writer->sink.unreadable;
    }
    if (writer->sink.text) {
        return finish_text(writer, error);
    }
    gft_error cause;
    gft_fail(&cause, "%s", writer->problem ? writer->problem : "it is closed, or its disk is full");
    (void)fputc('\n', writer->sink.stream);
    const bool ok = writer->to_file ? os_replacement_end(&writer->file, !writer->problem, &cause)
                                    : fflush(writer->sink.stream) == 0 && !writer->problem;
    if (!ok) {
        gft_fail(error, "cannot write %s: %s",
                 writer->to_file ? writer->file.path.text : "the output", cause.message);
    }
    free(writer);
    return ok;
}
