// Tells the kinds of sound file apart, and finds those that are half written. libsndfile would play
// what there is of them.
#include "decoding.h"

#include <graft/endian.h>

// A program that writes to a pipe cannot go back to fill in a size, and gives one from here up.
enum { PIPED_SIZE = 0x7f000000 };
enum { ID3_HEADER = 10, CHUNK_HEADER = 8, FIRST_CHUNK = 12 };
enum {
    OGG_FLAGS = 5,
    OGG_GRANULE = 6,
    OGG_SERIAL = 14,
    OGG_SEGMENT_COUNT = 26,
    OGG_HEADER = 27,
    OGG_LAST_PAGE = 4
};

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

// Eleven bits that are set, and then a layer, a bit rate and a sample rate that exist.
static bool is_mpeg_frame(gft_bytes bytes) {
    const uint8_t *header = bytes.data;
    return bytes.size >= 3 && header[0] == 0xff && (header[1] & 0xe0) == 0xe0 &&
           (header[1] & 0x06) != 0 && (header[2] & 0xf0) != 0xf0 && (header[2] & 0x0c) != 0x0c;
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
    return is_mpeg_frame(file) || has_text(file, 0, "ID3") ? CONTAINER_MP3 : CONTAINER_UNKNOWN;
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

// Where the page ends that is marked as the last, or 0 if there is none.
static size_t end_of_last_page(gft_bytes file) {
    for (size_t page = 0, next = 0; container_next_page(file, &next).data; page = next) {
        if (file.data[page + OGG_FLAGS] & OGG_LAST_PAGE) {
            return next;
        }
    }
    return 0;
}

// Of files that were joined end to end, each must have its last page.
static bool is_ogg_finished(gft_bytes file) {
    size_t end = 1;
    while (end && has_text(file, 0, "OggS")) {
        end = end_of_last_page(file);
        file = (gft_bytes){file.data + end, file.size - end};
    }
    return end != 0;
}

// A page on which no packet ends has all ones for its position.
uint64_t container_last_page_frames(gft_bytes file) {
    uint32_t before = 0, last = 0;
    for (size_t page = 0, next = 0; container_next_page(file, &next).data; page = next) {
        const uint32_t position = gft_little_endian(file.data + page + OGG_GRANULE, 4);
        before = position == UINT32_MAX ? before : last;
        last = position == UINT32_MAX ? last : position;
    }
    return last - before;
}

gft_bytes container_strip_skeleton(gft_bytes file, gft_allocator arena) {
    size_t next = 0, size = 0, page = 0;
    const bool has_skeleton = has_text(container_next_page(file, &next), 0, "fishead");
    uint8_t *copy = has_skeleton ? gft_new(arena, uint8_t, file.size) : NULL;
    for (next = 0; copy && container_next_page(file, &next).data; page = next) {
        if (memcmp(file.data + page + OGG_SERIAL, file.data + OGG_SERIAL, 4) != 0) {
            memcpy(copy + size, file.data + page, next - page);
            size += next - page;
        }
    }
    return copy ? (gft_bytes){copy, size} : file;
}

gft_bytes container_first_part(gft_bytes file) {
    const container_kind kind = container_kind_of(file);
    gft_bytes part = container_skip_id3(file);
    while (kind == CONTAINER_MP3 && part.size > 0 && !is_mpeg_frame(part)) {
        const gft_bytes past_tag = container_skip_id3(part);
        part = past_tag.size < part.size ? past_tag : (gft_bytes){part.data + 1, part.size - 1};
    }
    const size_t end = kind == CONTAINER_OGG ? end_of_last_page(file) : 0;
    return end ? (gft_bytes){file.data, end} : part;
}

container_state container_state_of(gft_bytes file) {
    switch (container_kind_of(file)) {
    case CONTAINER_WAV:
        return state_of_chunk(file, "data");
    case CONTAINER_AIFF:
        return state_of_chunk(file, "SSND");
    case CONTAINER_OGG: // some recorders never mark the last page, or stop within it
        return is_ogg_finished(file) ? CONTAINER_WHOLE : CONTAINER_UNFINISHED;
    default:
        return CONTAINER_WHOLE;
    }
}
