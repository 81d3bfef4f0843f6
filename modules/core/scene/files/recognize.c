// Tells a scene from other JSON by the key "entities" in its outermost object. To avoid parsing a
// large file twice, it finds the key as plain text, and has the parser check only what leads to it.
#include "files.h"

#include <graft/platform.h>

#define KEY "entities"
#define QUOTED_KEY "\"" KEY "\""
// Completes a document that is cut off after a key of its outermost object.
#define ENDING ":0}"

enum { FIRST_BYTES = 4096 };

// Whether the outermost object has the key; `if_broken` if the text is not valid JSON.
static bool has_key(gft_bytes text, bool if_broken) {
    gft_json_document *document = gft_json->stream_text(text, NULL, NULL);
    const bool found =
        document ? gft_json->member(gft_json->root(document), KEY) != NULL : if_broken;
    gft_json->close(document);
    return found;
}

// Whether the text can be an object and mentions the key, and if so whether the first mention is a
// key of the outermost object.
typedef enum mention { NO_MENTION, OTHER_MENTION, OUTERMOST_KEY } mention;

// Whatever follows the key is cut off, so a syntax error there is left for the loader to explain.
// `text` has room for ENDING after it.
static mention cut_at_key(char *text) {
    const char first = text[strspn(text, " \t\r\n")];
    char *key = first == '{' || first == '/' ? strstr(text, QUOTED_KEY) : NULL;
    if (!key) {
        return NO_MENTION;
    }
    memcpy(key + strlen(QUOTED_KEY), ENDING, sizeof ENDING);
    return has_key(gft_bytes_of(text), false) ? OUTERMOST_KEY : OTHER_MENTION;
}

static mention find_key(gft_bytes bytes) {
    gft_file converted;
    gft_error error;
    char *text = gft_platform->decode_text(&bytes, (gft_allocator){0}, &converted, &error)
                     ? gft_new((gft_allocator){0}, char, bytes.size + sizeof ENDING)
                     : NULL;
    const mention found = !text ? OTHER_MENTION : cut_at_key(memcpy(text, bytes.data, bytes.size));
    gft_delete((gft_allocator){0}, text, bytes.size + sizeof ENDING);
    gft_file_free(&converted);
    return found;
}

bool scene_recognize(gft_bytes bytes) {
    bytes.size = bytes.size < FIRST_BYTES ? bytes.size : FIRST_BYTES;
    return bytes.size && find_key(bytes) == OUTERMOST_KEY;
}

// A broken file that has the key anywhere is taken too, since the loader can say where it is
// broken.
bool scene_probe(gft_bytes bytes) {
    const mention found = bytes.size ? find_key(bytes) : NO_MENTION;
    return found == OUTERMOST_KEY || (found == OTHER_MENTION && has_key(bytes, true));
}
