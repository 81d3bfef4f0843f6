// Trims the text between the tags of an XML file.
#include "collada.h"

#include <graft/platform.h>

#define WHITE_SPACE " \t\r\n"

// The length of the tag, comment or CDATA section at `start`, or of the rest if it has no end.
static size_t markup_length(const char *start) {
    const char *closing = strncmp(start, "<!--", 4) == 0        ? "-->"
                          : strncmp(start, "<![CDATA[", 9) == 0 ? "]]>"
                                                                : NULL;
    if (closing) {
        const char *end = strstr(start, closing);
        return end ? (size_t)(end - start) + strlen(closing) : strlen(start);
    }
    const char *at = start + strcspn(start, "\"'>");
    while (*at == '"' || *at == '\'') {
        const char *quote = strchr(at + 1, *at);
        at = quote ? quote + 1 + strcspn(quote + 1, "\"'>") : at + strlen(at);
    }
    return (size_t)(at - start) + (*at != '\0');
}

bool assimp_trim_collada(gft_load *load, gft_bytes *text) {
    gft_file converted; // it goes with the scratch memory
    if (!gft_platform->decode_text(text, load->scratch, &converted, &load->error)) {
        return false;
    }
    const char *at = (const char *)text->data;
    if (strlen(at) != text->size) {
        return true; // it is not text, but may be a zipped file that assimp can open
    }
    uint8_t *copy = gft_new(load->scratch, uint8_t, text->size + 1);
    if (!copy) {
        return gft_fail(&load->error, "out of memory");
    }
    size_t size = 0;
    for (at += strspn(at, WHITE_SPACE); *at; at += strspn(at, WHITE_SPACE)) {
        size_t length = *at == '<' ? markup_length(at) : strcspn(at, "<");
        while (strchr(WHITE_SPACE, at[length - 1])) {
            length--;
        }
        memcpy(copy + size, at, length);
        size += length;
        at += length;
    }
    *text = (gft_bytes){copy, size};
    return true;
}
