// Recognises Graft's outputs. A dump is a scene file and a screenshot is a PNG file, so those two
// are told from levels and textures by the exact layout that Graft's writers give them.
#include "files/output_kinds.h"

#include <graft/endian.h>

#define VERSION_KEY "{\n  \"version\": "

static bool has_at(gft_bytes content, size_t offset, const char *text) {
    return offset <= content.size && strlen(text) <= content.size - offset &&
           memcmp(content.data + offset, text, strlen(text)) == 0;
}

// The offset of the line break that ends the line at `offset`, or the content's size.
static size_t line_end(gft_bytes content, size_t offset) {
    const uint8_t *end =
        offset < content.size ? memchr(content.data + offset, '\n', content.size - offset) : NULL;
    return end ? (size_t)(end - content.data) : content.size;
}

static bool has_line(gft_bytes content, const char *beginning) {
    for (size_t end = line_end(content, 0); end < content.size; end = line_end(content, end + 1)) {
        if (has_at(content, end + 1, beginning)) {
            return true;
        }
    }
    return false;
}

// A dump has a key or a bracket at the start of each line, and opens each entity on a line of its
// own. It has no comments or blank lines, and no key in its root but the version and the entities.
static bool is_dump(gft_bytes content) {
    size_t end = line_end(content, strlen(VERSION_KEY));
    bool matches = has_at(content, 0, VERSION_KEY) && has_at(content, end, "\n  \"entities\": [") &&
                   (has_at(content, end + strlen("\n  \"entities\": ["), "]\n}") ||
                    has_at(content, end + strlen("\n  \"entities\": ["), "\n    {"));
    for (; matches && end + 1 < content.size; end = line_end(content, end + 1)) {
        size_t first = end + 1;
        while (has_at(content, first, " ")) {
            first++;
        }
        matches = has_at(content, first, "\"") || has_at(content, first, "{\n") ||
                  has_at(content, first, "{}") || has_at(content, first, "}") ||
                  has_at(content, first, "]");
    }
    return matches;
}

// stb_image_write gives 8-bit RGBA with one data chunk and no other, behind the zlib header 78 5E.
// Image editors add chunks, or compress at another level.
static bool is_screenshot(gft_bytes content) {
    enum { DEPTH_AT = 24, DATA_LENGTH_AT = 33, DATA_AT = 37, OTHER_BYTES = 57 };
    if (!has_at(content, 0, "\x89PNG\r\n\x1a\n") || !has_at(content, DEPTH_AT, "\x08\x06") ||
        !has_at(content, DATA_AT, "IDAT\x78\x5e")) {
        return false;
    }
    return content.size == (size_t)gft_big_endian(content.data + DATA_LENGTH_AT, 4) + OTHER_BYTES;
}

bool output_kind_matches(gft_output_kind kind, gft_bytes content) {
    switch (kind) {
    case GFT_OUTPUT_DUMP:
        return is_dump(content);
    case GFT_OUTPUT_EVENTS:
        return has_at(content, 0, "{\"event\": ");
    case GFT_OUTPUT_RECORDING:
        return has_at(content, 0, "{\"format\": \"graft-replay\"");
    case GFT_OUTPUT_TRACE:
        return has_at(content, 0, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":");
    case GFT_OUTPUT_SCREENSHOT:
        return is_screenshot(content);
    case GFT_OUTPUT_SAVE:
        return has_at(content, 0, VERSION_KEY) && has_line(content, "  \"types\": [") &&
               has_line(content, "  \"groups\": [");
    }
    return false;
}

const char *output_kind_name(gft_output_kind kind) {
    static const char *const names[] = {[GFT_OUTPUT_DUMP] = "dump",
                                        [GFT_OUTPUT_EVENTS] = "events file",
                                        [GFT_OUTPUT_RECORDING] = "recording",
                                        [GFT_OUTPUT_TRACE] = "trace",
                                        [GFT_OUTPUT_SCREENSHOT] = "screenshot",
                                        [GFT_OUTPUT_SAVE] = "save"};
    return names[kind];
}
