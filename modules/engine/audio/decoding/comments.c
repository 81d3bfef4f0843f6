// Reads loop points from the Vorbis comments of Ogg Vorbis, Opus and FLAC files.
#include "decoding.h"

#include <graft/endian.h>

enum { LONGEST_COMMENT = 63, OPUS_RATE = 48000 };
enum { FLAC_BLOCK_HEADER = 4, FLAC_COMMENTS = 4, FLAC_LAST_BLOCK = 0x80 };

// In an Ogg file the comments may go on over many pages, as they do with a cover picture.
typedef struct comment_reader {
    gft_bytes rest;  // of the present page or block
    gft_bytes pages; // empty for FLAC
    size_t next_page;
} comment_reader;

// In frames. Each is negative until a comment gives it.
typedef struct loop_tags {
    double start;
    double end;
    double length;
} loop_tags;

// Copies the next bytes, or with a NULL `out`, passes over them. False if there are too few.
static bool take(comment_reader *reader, uint8_t *out, size_t size) {
    for (size_t done = 0; done < size;) {
        if (reader->rest.size == 0) {
            reader->rest = container_next_page(reader->pages, &reader->next_page);
        }
        if (!reader->rest.data) {
            return false;
        }
        const size_t part = size - done < reader->rest.size ? size - done : reader->rest.size;
        if (out) {
            memcpy(out + done, reader->rest.data, part);
        }
        reader->rest = (gft_bytes){reader->rest.data + part, reader->rest.size - part};
        done += part;
    }
    return true;
}

static bool take_number(comment_reader *reader, uint32_t *number) {
    uint8_t bytes[4] = {0};
    const bool taken = take(reader, bytes, sizeof bytes);
    *number = gft_little_endian(bytes, sizeof bytes);
    return taken;
}

// A text that is too long to be a loop point comes out empty.
static bool take_text(comment_reader *reader, char text[LONGEST_COMMENT + 1]) {
    uint32_t size = 0;
    memset(text, 0, LONGEST_COMMENT + 1);
    return take_number(reader, &size) &&
           take(reader, size <= LONGEST_COMMENT ? (uint8_t *)text : NULL, size);
}

// The comments begin the second page. This corrects `rate` for Opus, which always counts at 48 kHz.
static comment_reader find_in_ogg(gft_bytes file, uint32_t *rate) {
    comment_reader reader = {.pages = file};
    uint8_t mark[7] = {0};
    container_next_page(file, &reader.next_page);
    take(&reader, mark, sizeof mark);
    if (memcmp(mark, "OpusTags", sizeof mark) == 0 && take(&reader, NULL, 1)) {
        *rate = OPUS_RATE;
        return reader;
    }
    return memcmp(mark, "\3vorbis", sizeof mark) == 0 ? reader : (comment_reader){0};
}

static comment_reader find_in_flac(gft_bytes file) {
    for (size_t at = strlen("fLaC"); at + FLAC_BLOCK_HEADER <= file.size;) {
        const uint8_t type = file.data[at];
        const size_t size = gft_big_endian(file.data + at + 1, 3);
        at += FLAC_BLOCK_HEADER;
        if ((type & ~FLAC_LAST_BLOCK) == FLAC_COMMENTS && size <= file.size - at) {
            return (comment_reader){.rest = {file.data + at, size}};
        }
        at = type & FLAC_LAST_BLOCK ? file.size : at + size;
    }
    return (comment_reader){0};
}

// What follows "NAME=", or NULL for another name. Case, '_' and '-' make no difference.
static const char *value_of(const char *comment, const char *name) {
    for (; *name; name++, comment++) {
        comment += strspn(comment, "_-");
        if (*comment != *name && *comment != *name - 'A' + 'a') {
            return NULL;
        }
    }
    return *comment == '=' ? comment + 1 : NULL;
}

// A count of frames, or a time such as 1:02.5. Negative if it is neither. strtod is of no use here,
// since it goes by the locale.
static double frames_of(const char *value, uint32_t rate) {
    double minutes = 0, number = 0, place = 1;
    bool is_time = false, is_fraction = false;
    for (const char *c = value; *c; c++) {
        if (*c >= '0' && *c <= '9') {
            place /= is_fraction ? 10 : 1;
            number = number * (is_fraction ? 1 : 10) + (*c - '0') * place;
        } else if (*c == ':' && !is_fraction) {
            minutes = minutes * 60 + number;
            number = 0;
            is_time = true;
        } else if (*c == '.' && !is_fraction) {
            is_time = is_fraction = true;
        } else if (*c != ' ') {
            return -1;
        }
    }
    return is_time ? (minutes * 60 + number) * rate : number;
}

static loop_tags read_tags(comment_reader *reader, uint32_t rate) {
    static const char *const names[] = {"LOOPSTART", "LOOPEND", "LOOPLENGTH"};
    double frames[] = {-1, -1, -1};
    char text[LONGEST_COMMENT + 1];
    uint32_t count = 0;
    const bool has_list = take_text(reader, text) && take_number(reader, &count); // past the vendor
    for (uint32_t i = 0; has_list && i < count && take_text(reader, text); i++) {
        for (size_t tag = 0; tag < GFT_COUNT(names); tag++) {
            const char *value = value_of(text, names[tag]);
            frames[tag] = value ? frames_of(value, rate) : frames[tag];
        }
    }
    return (loop_tags){frames[0], frames[1], frames[2]};
}

static uint32_t nearest_frame(double frames) {
    return frames < UINT32_MAX ? (uint32_t)(frames + 0.5) : UINT32_MAX;
}

gft_sound_loop comments_loop(gft_bytes file, uint32_t rate) {
    uint32_t tag_rate = rate;
    comment_reader reader = container_kind_of(file) == CONTAINER_OGG
                                ? find_in_ogg(file, &tag_rate)
                                : find_in_flac(container_skip_id3(file));
    const loop_tags tags = read_tags(&reader, tag_rate);
    const double start = tags.start > 0 ? tags.start : 0, scale = (double)rate / tag_rate;
    const double end = tags.length > 0 ? start + tags.length : tags.end;
    if (end > 0) {
        return (gft_sound_loop){nearest_frame(start * scale), nearest_frame(end * scale)};
    }
    return (gft_sound_loop){nearest_frame(start * scale), start > 0 ? UINT32_MAX : 0};
}
