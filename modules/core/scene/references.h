// The JSON codecs for handles, which serve scene files, dumps and saves alike.
#ifndef SCENE_REFERENCES_H
#define SCENE_REFERENCES_H

#include <graft/json.h>

// For entities.
bool scene_read_reference(const gft_json_reader *reader, const gft_type *type, const char *text,
                          gft_handle *handle, gft_error *error);
bool scene_write_reference(const gft_type *type, gft_handle handle, char *text, size_t capacity);
// For the families with no codec. In a save, a participant's handles are their ids.
bool scene_read_other_handle(const gft_json_reader *reader, const gft_type *type, const char *text,
                             gft_handle *handle, gft_error *error);
bool scene_write_other_handle(const gft_type *type, gft_handle handle, char *text, size_t capacity);

#endif
