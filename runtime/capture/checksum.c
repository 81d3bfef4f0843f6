// Hashes described values by what they mean, and captures by their parts.
#include "capture/checksum.h"

#include "capture/chunks.h"
#include "capture/participants.h"
#include "services/clock.h"
#include "types/fields.h"

#include <graft/hash.h>

enum { LANES = 4, REMEMBERED = 64 };

// Columns name the same few resources and names again and again.
typedef struct memo {
    uint64_t key;
    const char *family;
    uint64_t hash;
} memo;

typedef struct hashing {
    const char *family; // that was last looked up
    module *restorer;   // of that family
    memo recent[REMEMBERED];
} hashing;

static uint64_t hash_values(hashing *h, const gft_type *type, const char *values, size_t count);

// Several lanes, so that the multiplications overlap.
static uint64_t hash_bytes(const char *bytes, size_t size) {
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    if (size < sizeof lanes) {
        return gft_hash_bytes(bytes, size);
    }
    for (; size >= sizeof lanes; size -= sizeof lanes, bytes += sizeof lanes) {
        for (size_t i = 0; i < LANES; i++) {
            uint64_t word;
            memcpy(&word, bytes + i * sizeof word, sizeof word);
            lanes[i] = gft_hash_mix(lanes[i] ^ word) + 1;
        }
    }
    return gft_hash_add(gft_hash_bytes(lanes, sizeof lanes), gft_hash_bytes(bytes, size));
}

static module *restorer_of(hashing *h, const char *family) {
    if (h->family != family) {
        h->family = family;
        h->restorer = participant_of_family(family);
    }
    return h->restorer;
}

static bool is_hashed_as_it_is(const module *restorer) {
    return restorer && !restorer->participant.identify && !restorer->participant.unchecked;
}

static bool is_checked(const gft_field *field) {
    return field->name[0] != 'g' || strcmp(field->name, "gft_unchecked") != 0;
}

// Whether every byte of a value counts, and means the same in any process.
static bool is_dense(hashing *h, const gft_type *type) {
    if (type->kind == GFT_KIND_HANDLE) {
        return is_hashed_as_it_is(restorer_of(h, type->family));
    }
    uint32_t size = type->fields ? 0 : type->size;
    for (uint32_t f = 0; type->fields && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        size += form_is_by_value(field->form) && is_checked(field) && is_dense(h, field->type)
                    ? field->size
                    : 0;
    }
    return size == type->size && type->kind != GFT_KIND_NAME && type->kind != GFT_KIND_JSON;
}

static uint64_t hash_chunk(hashing *h, gft_chunk handle) {
    chunk *held = chunk_of(handle);
    if (held && !held->has_checksum) {
        held->has_checksum = true; // first, in case it names itself
        held->checksum = gft_hash_add(gft_hash_text(held->type->name),
                                      hash_values(h, held->type, held->values, held->count));
    }
    return held ? held->checksum : 0;
}

static memo *memo_for(hashing *h, uint64_t key) {
    return &h->recent[gft_hash_mix(key) % REMEMBERED];
}

static uint64_t hash_handle(hashing *h, const gft_type *type, gft_handle handle) {
    if (type->family == gft_type_of(gft_chunk)->family) {
        return hash_chunk(h, gft_handle_as(gft_chunk, handle));
    }
    module *restorer = restorer_of(h, type->family);
    const uint64_t key = gft_handle_key(handle);
    if (gft_is_null(handle) || !restorer || !restorer->participant.identify) {
        return is_hashed_as_it_is(restorer) ? key : 0;
    }
    memo *known = memo_for(h, key);
    if (known->key != key || known->family != type->family) {
        *known = (memo){key, type->family, participant_identify(restorer, handle)};
    }
    return known->hash;
}

static uint64_t hash_name(hashing *h, gft_name name) {
    if (!name.text) {
        return 0;
    }
    memo *known = memo_for(h, gft_name_key(name));
    if (known->key != gft_name_key(name) || known->family) {
        *known = (memo){gft_name_key(name), NULL, gft_hash_text(name.text)};
    }
    return known->hash;
}

// A map's items count in any order, since their slots may depend on keys that are addresses.
static uint64_t hash_field(hashing *h, const gft_field *field, const char *value) {
    if (!is_checked(field)) {
        return 0;
    }
    if (field->form == GFT_FORM_TEXT) {
        const char *end = memchr(value, 0, field->size);
        return gft_hash_bytes(value, end ? (size_t)(end - value) : field->size);
    }
    if (!field->type) {
        return 0;
    }
    const field_items items = field_items_of(field, value);
    if (field->form != GFT_FORM_MAP && field->form != GFT_FORM_TABLE) {
        return hash_values(h, field->type, items.first, items.slots);
    }
    uint64_t hash = items.raw.array.count;
    for (uint32_t slot = 0; slot < items.slots; slot++) {
        const char *item = field_item(&items, slot);
        const uint64_t place = field->form == GFT_FORM_TABLE
                                   ? gft_handle_key(gft_table_handle(&items.raw.table, slot))
                                   : 0;
        hash += item ? gft_hash_mix(gft_hash_add(place, hash_values(h, field->type, item, 1))) : 0;
    }
    return hash;
}

static uint64_t hash_value(hashing *h, const gft_type *type, const char *value) {
    if (type->kind == GFT_KIND_HANDLE) {
        return hash_handle(h, type, *(const gft_handle *)value);
    }
    if (type->kind == GFT_KIND_NAME) {
        return hash_name(h, *(const gft_name *)value);
    }
    uint64_t hash = 0;
    for (uint32_t f = 0; type->fields && f < type->count; f++) {
        hash = gft_hash_add(hash, hash_field(h, &type->fields[f], value + type->fields[f].offset));
    }
    return hash;
}

static uint64_t hash_values(hashing *h, const gft_type *type, const char *values, size_t count) {
    if (count && is_dense(h, type)) {
        return hash_bytes(values, count * type->size);
    }
    uint64_t hash = count;
    for (size_t i = 0; i < count; i++) {
        hash = gft_hash_add(hash, hash_value(h, type, values + i * type->size));
    }
    return hash;
}

uint64_t checksum_of_values(const gft_type *type, const void *values, size_t count) {
    return hash_values(&(hashing){0}, type, values, count);
}

uint64_t checksum_of_field(const gft_field *field, const void *value) {
    return hash_field(&(hashing){0}, field, value);
}

// Events count one by one, since how they are cut into runs does not matter. The other parts count
// in any order, since that of the modules may differ.
uint64_t capture_checksum(const capture *c) {
    hashing h = {0};
    uint64_t parts = 0, events = 0;
    for (uint32_t i = 0; i < c->parts.count; i++) {
        const capture_part *part = &c->parts.items[i];
        if (part->kind == PART_CLOCK && part->type == gft_type_of(clock_state)) {
            parts += gft_hash_mix(((const clock_state *)part->values)->step);
        } else if (part->is_checked && part->kind != PART_EVENTS) {
            parts += gft_hash_mix(gft_hash_add(hash_name(&h, part->module) + part->kind,
                                               hash_values(&h, part->type, part->values, 1)));
        }
        for (size_t n = 0; part->is_checked && part->kind == PART_EVENTS && n < part->count; n++) {
            events =
                gft_hash_add(gft_hash_add(events, hash_name(&h, (gft_name){part->type->name})),
                             hash_values(&h, part->type, part->values + n * part->type->size, 1));
        }
    }
    const uint64_t sum = gft_hash_mix(gft_hash_add(parts, events));
    return sum ? sum : 1;
}
