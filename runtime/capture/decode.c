// Reads what encode.c writes, and checks it.
#include "capture/encoding.h"

#include "types/fields.h"

#include <stdlib.h>

#define MOST_BYTES ((uint64_t)4 << 30)
// An array may ask for room for this many bytes of items beyond twice its own.
enum { MOST_SPARE_BYTES = 1 << 20, MOST_NESTING = 256 };

bool decode_fail(decoder *d, const char *problem) {
    d->problem = d->problem ? d->problem : problem;
    d->rest.size = 0;
    return false;
}

gft_bytes decode_bytes(decoder *d, size_t size) {
    if (size > d->rest.size) {
        decode_fail(d, "it ends too early");
        return (gft_bytes){d->rest.data, 0};
    }
    const gft_bytes taken = {d->rest.data, size};
    d->rest = (gft_bytes){d->rest.data + size, d->rest.size - size};
    return taken;
}

static void decode_into(decoder *d, void *out, size_t size) {
    const gft_bytes bytes = decode_bytes(d, size);
    if (bytes.size) {
        memcpy(out, bytes.data, bytes.size);
    }
}

uint32_t decode_number(decoder *d) {
    uint32_t number = 0;
    decode_into(d, &number, sizeof number);
    return number;
}

static bool take_bytes(decoder *d, uint64_t bytes) {
    d->bytes_taken += bytes;
    return d->bytes_taken <= MOST_BYTES || decode_fail(d, "its values take more than 4 GiB");
}

uint32_t decode_count(decoder *d, size_t size) {
    const uint32_t count = decode_number(d);
    return (count <= d->rest.size || decode_fail(d, "it ends too early")) &&
                   take_bytes(d, (uint64_t)count * size)
               ? count
               : 0;
}

gft_name decode_name(decoder *d) {
    const uint32_t number = decode_number(d);
    if (number <= d->names.count) {
        return number ? d->names.items[number - 1] : (gft_name){0};
    }
    const gft_bytes bytes = decode_bytes(d, decode_count(d, 1));
    char *text = calloc(bytes.size + 1, 1);
    const gft_name name =
        text ? gft_names->intern(memcpy(text, bytes.data, bytes.size)) : (gft_name){0};
    free(text);
    if (number != d->names.count + 1 || !name.text || !gft_array_push(&d->names, name)) {
        decode_fail(d, "it has an impossible name");
    }
    return name;
}

static void *allocate(decoder *d, size_t count, size_t size) {
    void *memory = count ? calloc(count, size) : NULL;
    if (count && !memory) {
        decode_fail(d, "out of memory");
    }
    return memory;
}

static void decode_array(decoder *d, const gft_type *type, gft_raw_array *array) {
    const uint32_t count = decode_count(d, type->size);
    const uint64_t most = 2 * (uint64_t)count + MOST_SPARE_BYTES / type->size;
    const uint32_t asked = decode_number(d);
    const uint32_t capacity = asked < count ? count : asked > most ? (uint32_t)most : asked;
    array->items = take_bytes(d, (uint64_t)(capacity - count) * type->size)
                       ? allocate(d, count, type->size)
                       : NULL;
    array->count = array->items ? count : 0;
    array->capacity = d->problem ? array->count : capacity;
    decode_values(d, type, array->items, array->count);
}

bool decode_has_sound_free_list(const gft_table_slot *slots, uint32_t capacity,
                                uint32_t first_free) {
    uint32_t next = first_free;
    for (uint32_t left = capacity;
         next && left && next <= capacity && !(slots[next - 1].generation & 1); left--) {
        next = slots[next - 1].next_free;
    }
    return next == 0;
}

static void decode_table(decoder *d, const gft_type *type, gft_raw_table *table) {
    const uint32_t capacity = decode_count(d, type->size + sizeof(gft_table_slot));
    table->first_free = decode_number(d);
    table->items = allocate(d, capacity, type->size);
    table->slots = allocate(d, capacity, sizeof(gft_table_slot));
    table->capacity = table->items && table->slots ? capacity : 0;
    decode_into(d, table->slots, table->capacity * sizeof(gft_table_slot));
    for (uint32_t slot = 0; slot < table->capacity; slot++) {
        if (gft_table_used(table, slot)) {
            table->count++;
            decode_values(d, type, (char *)table->items + (size_t)slot * type->size, 1);
        }
    }
    if (!decode_has_sound_free_list(table->slots, table->capacity, table->first_free)) {
        decode_fail(d, "it has an impossible table");
    }
}

// Puts each item where its key belongs in this process.
static void rehash(decoder *d, const gft_type *type, gft_raw_map *map) {
    gft_raw_map moved = *map;
    moved.count = 0;
    moved.items = allocate(d, map->capacity, type->size);
    moved.keys = allocate(d, map->capacity, GFT_MAP_SLOT_BYTES);
    for (uint32_t slot = 0; !d->problem && slot < map->capacity; slot++) {
        if (gft_map_used(map, slot) && gft_raw_map_get(&moved, type->size, map->keys[slot])) {
            decode_fail(d, "a map has a key twice");
        } else if (gft_map_used(map, slot)) {
            memcpy(gft_raw_map_claim(&moved, type->size, map->keys[slot]),
                   (const char *)map->items + (size_t)slot * type->size, type->size);
        }
    }
    const gft_raw_map unused = d->problem ? moved : *map;
    *map = d->problem ? *map : moved;
    free(unused.items);
    free(unused.keys);
}

static void decode_map(decoder *d, const gft_type *type, gft_raw_map *map) {
    const uint32_t capacity = decode_count(d, type->size + GFT_MAP_SLOT_BYTES);
    map->items = allocate(d, capacity, type->size);
    map->keys = allocate(d, capacity, GFT_MAP_SLOT_BYTES);
    map->capacity = map->items && map->keys ? capacity : 0;
    bool has_names = false;
    for (uint32_t slot = 0; slot < map->capacity && !d->problem; slot++) {
        uint8_t is_used = 0;
        decode_into(d, &is_used, 1);
        if (!is_used) {
            continue;
        }
        ((uint8_t *)(map->keys + capacity))[slot] = 1;
        map->count++;
        map->keys[slot] = gft_name_key(decode_name(d));
        has_names = has_names || map->keys[slot];
        if (!map->keys[slot]) {
            decode_into(d, &map->keys[slot], sizeof(uint64_t));
        }
        decode_values(d, type, (char *)map->items + (size_t)slot * type->size, 1);
    }
    if (capacity &&
        (capacity < 8 || (capacity & (capacity - 1)) || map->count > capacity / 4 * 3)) {
        decode_fail(d, "it has an impossible map");
    } else if (has_names && !d->problem) {
        rehash(d, type, map);
    }
}

static void decode_container(decoder *d, const gft_field *field, char *value) {
    raw_container raw;
    memset(&raw, 0, sizeof raw);
    decode_into(d, &raw.array.allocator, sizeof(gft_allocator));
    if (++d->depth > MOST_NESTING) {
        decode_fail(d, "its containers are nested more than 256 deep");
    } else if (field->form == GFT_FORM_ARRAY) {
        decode_array(d, field->type, &raw.array);
    } else if (field->form == GFT_FORM_MAP) {
        decode_map(d, field->type, &raw.map);
    } else {
        decode_table(d, field->type, &raw.table);
    }
    d->depth--;
    memcpy(value, &raw, field->size);
}

static void decode_field(decoder *d, const gft_field *field, char *value) {
    if (form_is_container(field->form)) {
        decode_container(d, field, value);
    } else if (field->form == GFT_FORM_TEXT) {
        const uint32_t length = decode_number(d);
        if (length < field->size || decode_fail(d, "it has a text that is too long")) {
            decode_into(d, value, length);
        }
    } else if (field->target) {
        decode_bytes(d, 1);
    } else {
        decode_values(d, field->type, value, field->count);
    }
}

void decode_values(decoder *d, const gft_type *type, void *values, size_t count) {
    if (encoding_is_verbatim(type)) {
        decode_into(d, values, count * type->size);
        return;
    }
    for (size_t i = 0; i < count && !d->problem; i++) {
        char *value = (char *)values + i * type->size;
        if (type->kind == GFT_KIND_NAME) {
            *(gft_name *)value = decode_name(d);
        } else if (!type->fields) {
            const gft_bytes byte = decode_bytes(d, 1);
            *value = (char)(type->kind == GFT_KIND_BOOL && byte.size && byte.data[0]);
        }
        for (uint32_t f = 0; type->fields && f < type->count; f++) {
            decode_field(d, &type->fields[f], value + type->fields[f].offset);
        }
    }
}
