// The streaming writer. <graft/json.h> gives the contracts.
#ifndef JSON_WRITER_H
#define JSON_WRITER_H

#include "json/sink.h"

gft_json_writer *json_open_text(gft_json_text *text, size_t limit);
gft_json_writer *json_open_writer(const char *path, gft_error *error);
// A writer of one line, to a stream that stays open.
gft_json_writer *json_open_line(FILE *stream);
void json_begin_object(gft_json_writer *writer, const char *key);
void json_begin_array(gft_json_writer *writer, const char *key);
void json_end(gft_json_writer *writer);
void json_write(gft_json_writer *writer, const char *key, const gft_type *type, const void *value);
void json_write_field(gft_json_writer *writer, const char *key, const gft_field *field,
                      const void *value);
void json_write_text(gft_json_writer *writer, const char *key, const char *text);
void json_abandon(gft_json_writer *writer);
bool json_finish(gft_json_writer *writer, gft_error *error);

// The text of one value, on one line. False if memory ran out.
bool json_print(json_sink *sink, const gft_type *type, const void *value);
bool json_print_field(json_sink *sink, const gft_field *field, const char *value);
void json_print_text(json_sink *sink, const char *text);

#endif
