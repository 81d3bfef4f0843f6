// Lines are counted only when an error needs them, by reading the text again.
#include "json/location.h"

enum { PIECE_SIZE = 4096, PATH_SIZE = 256 };

static void count_lines(json_line_count *at, const char *text, uint32_t size) {
    for (uint32_t i = 0; i < size; i++) {
        const char c = text[i];
        at->breaks += c == '\r' || (c == '\n' && at->previous != '\r');
        at->columns = c == '\r' || c == '\n' ? 0 : at->columns + ((c & 0xc0) != 0x80);
        at->previous = c;
    }
    at->offset += size;
}

bool json_locate_offset(const gft_json_document *document, uint32_t offset, gft_error *error) {
    if (!error || !document->file[0]) {
        return false;
    }
    json_line_count *at = &((gft_json_document *)document)->counted;
    if (at->offset > offset) {
        *at = (json_line_count){0};
    }
    char piece[PIECE_SIZE];
    while (at->offset < offset) {
        const uint32_t size = offset - at->offset < PIECE_SIZE ? offset - at->offset : PIECE_SIZE;
        if (!json_source_read(&document->source, at->offset, piece, size)) {
            break;
        }
        count_lines(at, piece, size);
    }
    return gft_fail(error, "%s:%u:%u: %s", document->file, at->breaks + 1, at->columns + 1,
                    error->message);
}

// A path that is too long ends in dots.
static void spell_path(gft_json_value node, char path[PATH_SIZE]) {
    if (!node->parent) {
        return;
    }
    spell_path(node->parent, path);
    const size_t length = strlen(path), room = PATH_SIZE - length;
    const int added = node->key ? snprintf(path + length, room, ".%s", node->key)
                                : snprintf(path + length, room, "[%u]", node->index);
    if (added < 0 || (size_t)added >= room) {
        memcpy(path + PATH_SIZE - sizeof "...", "...", sizeof "...");
    }
}

bool json_locate(const gft_json_document *document, gft_json_value node, gft_error *error) {
    if (!error || !node || node->place > document->source.size) {
        return json_locate_offset(document, 0, error);
    }
    char path[PATH_SIZE] = "";
    spell_path(node, path);
    if (path[0]) {
        gft_fail(error, "%s: %s", path + (path[0] == '.'), error->message);
    }
    return json_locate_offset(document, node->place, error);
}
