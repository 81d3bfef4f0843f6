// Tells the kinds of sound file apart, and finds those that are half written. libsndfile would play
// what there is of them.
#include "decoding.h"

#include <graft/endian.h>

// A program that writes to a pipe cannot go back to fill in a size, and gives one from here up.
enum { PIPED_SIZE = 0x7f000000 };
enum { ID3_HEADER = 10, CHUNK_HEADER = 8, FIRST_CHUNK = 12 };
enum { OGG_FLAGS = 5, OGG_SEGMENT_COUNT = 26, OGG_HEADER = 27, OGG_LAST_PAGE = 4 };

static bool has_text(gft_bytes file, size_t at, const char *text) {
    return file.size >= at + strlen(text) && memcmp(file.data + at, text, strlen(text)) == 0;
}

gft_bytes container_skip_id3(gft_bytes file) {
    if (file.size < ID3_HEADER || !has_text(file, 0, "ID3")) {
        return file;
    }
    size_t size = 0;
    for (int i = 6; i < ID3_HEADER; i++) {
        size = size << 7 | (file.data[i] & 0x7f);
    }
    size = ID3_HEADER + size < file.size ? ID3_HEADER + size : file.size;
    return (gft_bytes){file.data + size, file.size - size};
}

container_kind container_kind_of(gft_bytes file) {
    if (has_text(file, 0, "RIFF") && has_text(file, 8, "WAVE")) {
        return CONTAINER_WAV;
    }
    if (has_text(file, 0, "FORM") && has_text(file, 8, "AIF")) {
        return CONTAINER_AIFF;
    }
    if (has_text(file, 0, "OggS")) {
        return CONTAINER_OGG;
    }
    if (has_text(container_skip_id3(file), 0, "fLaC")) {
        return CONTAINER_FLAC;
    }
    const bool has_sync = file.size >= 2 && file.data[0] == 0xff && (file.data[1] & 0xe6) == 0xe2;
    return has_sync || has_text(file, 0, "ID3") ? CONTAINER_MP3 : CONTAINER_UNKNOWN;
}

// As container_chunk, and writes the size that the chunk states.
static gft_bytes find_chunk(gft_bytes file, const char *name, uint32_t *stated) {
    const bool is_big_endian = has_text(file, 0, "FORM");
    for (uint64_t at = FIRST_CHUNK; at + CHUNK_HEADER <= file.size;) {
        const uint8_t *header = file.data + at;
        *stated = is_big_endian ? gft_big_endian(header + 4, 4) : gft_little_endian(header + 4, 4);
        at += CHUNK_HEADER;
        if (memcmp(header, name, 4) == 0) {
            return (gft_bytes){file.data + at, *stated < file.size - at ? *stated : file.size - at};
        }
        at += (uint64_t)*stated + *stated % 2;
    }
    return (gft_bytes){0};
}

gft_bytes container_chunk(gft_bytes file, const char *name) {
    uint32_t stated = 0;
    return find_chunk(file, name, &stated);
}

static container_state state_of_chunk(gft_bytes file, const char *name) {
    uint32_t stated = 0;
    const gft_bytes samples = find_chunk(file, name, &stated);
    if (!samples.data || (samples.size < stated && stated < PIPED_SIZE)) {
        return CONTAINER_CUT;
    }
    return stated == 0 ? CONTAINER_UNFINISHED : CONTAINER_WHOLE;
}

gft_bytes container_next_page(gft_bytes file, size_t *offset) {
    if (!has_text(file, *offset, "OggS") || file.size - *offset < OGG_HEADER) {
        return (gft_bytes){0};
    }
    const size_t body = *offset + OGG_HEADER + file.data[*offset + OGG_SEGMENT_COUNT];
    size_t end = body;
    for (size_t at = *offset + OGG_HEADER; at < body && at < file.size; at++) {
        end += file.data[at];
    }
    if (end > file.size) {
        return (gft_bytes){0};
    }
    *offset = end;
    return (gft_bytes){file.data + body, end - body};
}

// Some recorders never mark the last page, or stop within it. So this is never taken for cut.
static container_state state_of_pages(gft_bytes file) {
    for (size_t page = 0, next = 0; container_next_page(file, &next).data; page = next) {
        if (file.data[page + OGG_FLAGS] & OGG_LAST_PAGE) {
            return CONTAINER_WHOLE;
        }
    }
    return CONTAINER_UNFINISHED;
}

container_state container_state_of(gft_bytes file) {
    switch (container_kind_of(file)) {
    case CONTAINER_WAV:
        return state_of_chunk(file, "data");
    case CONTAINER_AIFF:
        return state_of_chunk(file, "SSND");
    case CONTAINER_OGG:
        return state_of_pages(file);
    default:
        return CONTAINER_WHOLE;
    }
}
