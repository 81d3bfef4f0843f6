// Described values as bytes that mean the same in any process. Any thread.
#ifndef CAPTURE_ENCODING_H
#define CAPTURE_ENCODING_H

#include "base/names.h"
#include "capture/file.h"

typedef struct encoder {
    capture_sink_fn sink;
    void *context;
    GFT_ARRAY(uint8_t) block; // that is being filled
    uint64_t hash;            // of the blocks before it
    GFT_MAP(uint32_t) name_numbers;
    name_map all_names; // once a map has been met, whose keys may be names
    bool has_failed;
} encoder;

void encode_bytes(encoder *e, const void *bytes, size_t size);
void encode_number(encoder *e, uint32_t number);
void encode_name(encoder *e, gft_name name);
// Pointers are left out.
void encode_values(encoder *e, const gft_type *type, const void *values, size_t count);
// Adds the hash, and frees the encoder. False if anything has failed.
bool encode_end(encoder *e);

typedef struct decoder {
    gft_bytes rest;
    GFT_ARRAY(gft_name) names;
    uint64_t bytes_taken; // by the values so far
    uint32_t depth;
    const char *problem; // the first; once there is one, all that is read is zero
} decoder;

// Returns false.
bool decode_fail(decoder *d, const char *problem);
gft_bytes decode_bytes(decoder *d, size_t size);
uint32_t decode_number(decoder *d);
// A number of things, each of which takes at least a byte of the file and `size` of memory.
uint32_t decode_count(decoder *d, size_t size);
gft_name decode_name(decoder *d);
// Reads over zeroed memory. The values are frozen, and can be released whatever has failed.
void decode_values(decoder *d, const gft_type *type, void *values, size_t count);

// Whether a table's free list has only free slots, and ends.
bool decode_has_sound_free_list(const gft_table_slot *slots, uint32_t capacity,
                                uint32_t first_free);

// Whether values of the type are written as they are in memory.
bool encoding_is_verbatim(const gft_type *type);

#endif
