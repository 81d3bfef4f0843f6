// Tells a scene from other JSON by the key "entities" in its outermost object. To avoid parsing a
// large file twice, it finds the key as plain text, and has the parser check only what leads to it.
#include "files.h"

#define KEY "entities"
#define QUOTED_KEY "\"" KEY "\""
// Completes a document that is cut off after a key of its outermost object.
#define ENDING ":0}"

enum { FIRST_BYTES = 4096 };

// Copies the ASCII characters, which are all that the syntax and the key consist of. That leaves
// out byte-order marks and the zeros of UTF-16. `text` has room for the bytes and ENDING. Returns
// where the key first ends in `text`; NULL if it is absent, or the text cannot be an object.
static char *find_key(gft_bytes bytes, char *text) {
    size_t length = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        text[length] = (char)bytes.data[i];
        length += bytes.data[i] != 0 && bytes.data[i] < 0x80;
    }
    text[length] = '\0';
    const char first = text[strspn(text, " \t\r\n")];
    char *key = first == '{' || first == '/' ? strstr(text, QUOTED_KEY) : NULL;
    return key ? key + strlen(QUOTED_KEY) : NULL;
}

// Whether the outermost object has the key; `if_broken` if the text is not valid JSON.
static bool has_key(gft_bytes text, bool if_broken) {
    gft_json_document *document = gft_json->parse(text, NULL, NULL);
    const bool found =
        document ? gft_json->member(gft_json->root(document), KEY) != NULL : if_broken;
    gft_json->close(document);
    return found;
}

// Whatever follows the key is cut off, so a syntax error there is left for the loader to explain.
static bool leads_to_key(char *text, char *key_end) {
    memcpy(key_end, ENDING, sizeof ENDING);
    return has_key(gft_bytes_of(text), false);
}

bool scene_recognize(gft_bytes bytes) {
    char text[FIRST_BYTES + sizeof ENDING];
    char *key_end = find_key(
        (gft_bytes){bytes.data, bytes.size < FIRST_BYTES ? bytes.size : FIRST_BYTES}, text);
    return key_end && leads_to_key(text, key_end);
}

// A broken file that has the key anywhere is taken too, since the loader can say where it is
// broken.
bool scene_probe(gft_bytes bytes) {
    const size_t size = bytes.size + sizeof ENDING;
    char *text = gft_new((gft_allocator){0}, char, size);
    if (!text) {
        return has_key(bytes, false);
    }
    char *key_end = find_key(bytes, text);
    const bool is_scene = key_end && (leads_to_key(text, key_end) || has_key(bytes, true));
    gft_delete((gft_allocator){0}, text, size);
    return is_scene;
}
