// Says where in a document something is: the file, line and column, and the path of keys.
#ifndef JSON_LOCATION_H
#define JSON_LOCATION_H

#include "json/document.h"

// Puts "FILE:LINE:COLUMN: " for this offset in the text before the error's message. Returns false.
bool json_locate_offset(const gft_json_document *document, uint32_t offset, gft_error *error);
// Implements gft_json->locate.
bool json_locate(const gft_json_document *document, gft_json_value node, gft_error *error);

#endif
