// Writes described values field by field, with each name's text once.
#include "capture/encoding.h"

#include "types/fields.h"

bool encoding_is_verbatim(const gft_type *type) {
    uint32_t size = type->fields ? 0 : type->size;
    for (uint32_t f = 0; type->fields && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        size +=
            form_is_by_value(field->form) && encoding_is_verbatim(field->type) ? field->size : 0;
    }
    return size == type->size && type->kind != GFT_KIND_NAME && type->kind != GFT_KIND_BOOL &&
           type->kind != GFT_KIND_JSON;
}

static void flush(encoder *e) {
    e->hash = gft_hash_add(e->hash, gft_hash_bytes(e->block.items, e->block.count));
    e->has_failed = !e->sink((gft_bytes){e->block.items, e->block.count}, e->context);
    e->block.count = 0;
}

void encode_bytes(encoder *e, const void *bytes, size_t size) {
    e->has_failed = e->has_failed || !gft_array_reserve(&e->block, CAPTURE_BLOCK_BYTES);
    for (const uint8_t *next = bytes; size && !e->has_failed;) {
        const size_t room = CAPTURE_BLOCK_BYTES - e->block.count;
        const size_t part = size < room ? size : room;
        memcpy(e->block.items + e->block.count, next, part);
        e->block.count += (uint32_t)part;
        next += part;
        size -= part;
        if (part == room) {
            flush(e);
        }
    }
}

void encode_number(encoder *e, uint32_t number) {
    encode_bytes(e, &number, sizeof number);
}

static void encode_text(encoder *e, const char *text, size_t length) {
    encode_number(e, (uint32_t)length);
    encode_bytes(e, text, length);
}

// Names are numbered from 1 as they first come, and only then have their text.
void encode_name(encoder *e, gft_name name) {
    uint32_t *number = name.text ? gft_map_put(&e->name_numbers, gft_name_key(name)) : NULL;
    e->has_failed = e->has_failed || (name.text && !number);
    const bool is_new = number && !*number;
    if (is_new) {
        *number = e->name_numbers.count;
    }
    encode_number(e, number ? *number : 0);
    if (is_new) {
        encode_text(e, name.text, strlen(name.text));
    }
}

// A key that gft_name_key gave is another number in another process.
static void encode_key(encoder *e, uint64_t key) {
    e->has_failed = e->has_failed || (!e->all_names.count && !names_by_key(&e->all_names));
    const gft_name *name = gft_map_get(&e->all_names, key);
    encode_name(e, name ? *name : (gft_name){0});
    if (!name) {
        encode_bytes(e, &key, sizeof key);
    }
}

static void encode_container(encoder *e, const field_items *items) {
    const gft_field *field = items->field;
    encode_bytes(e, &items->raw.array.allocator, sizeof(gft_allocator));
    encode_number(e, items->slots);
    if (field->form == GFT_FORM_ARRAY) {
        encode_number(e, items->raw.array.capacity);
        encode_values(e, field->type, items->first, items->slots);
        return;
    }
    if (field->form == GFT_FORM_TABLE) {
        encode_number(e, items->raw.table.first_free);
        encode_bytes(e, items->raw.table.slots, items->slots * sizeof(gft_table_slot));
    }
    for (uint32_t slot = 0; slot < items->slots; slot++) {
        const char *item = field_item(items, slot);
        if (field->form == GFT_FORM_MAP) {
            encode_bytes(e, &(const uint8_t){item != NULL}, 1);
        }
        if (item && field->form == GFT_FORM_MAP) {
            encode_key(e, items->raw.map.keys[slot]);
        }
        encode_values(e, field->type, item, item != NULL);
    }
}

static void encode_field(encoder *e, const gft_field *field, const char *value) {
    const field_items items = field_items_of(field, value);
    if (form_is_container(field->form)) {
        encode_container(e, &items);
    } else if (field->form == GFT_FORM_TEXT) {
        const char *end = memchr(value, 0, field->size - 1);
        encode_text(e, value, end ? (size_t)(end - value) : field->size - 1);
    } else if (field->target) {
        encode_bytes(e, "", 1);
    } else {
        encode_values(e, field->type, items.first, items.slots);
    }
}

void encode_values(encoder *e, const gft_type *type, const void *values, size_t count) {
    if (type->kind == GFT_KIND_BOOL || encoding_is_verbatim(type)) {
        encode_bytes(e, values, count * type->size);
        return;
    }
    for (size_t i = 0; i < count && !e->has_failed; i++) {
        const char *value = (const char *)values + i * type->size;
        if (type->kind == GFT_KIND_NAME) {
            encode_name(e, *(const gft_name *)value);
        } else if (!type->fields) {
            encode_bytes(e, "", 1);
        }
        for (uint32_t f = 0; type->fields && f < type->count; f++) {
            encode_field(e, &type->fields[f], value + type->fields[f].offset);
        }
    }
}

bool encode_end(encoder *e) {
    const uint32_t size = e->block.count;
    const uint64_t hash =
        size ? gft_hash_add(e->hash, gft_hash_bytes(e->block.items, size)) : e->hash;
    const bool ok = !e->has_failed && gft_array_resize(&e->block, size + sizeof hash) &&
                    memcpy(e->block.items + size, &hash, sizeof hash) &&
                    e->sink((gft_bytes){e->block.items, e->block.count}, e->context);
    gft_array_free(&e->block);
    gft_map_free(&e->name_numbers);
    gft_map_free(&e->all_names);
    return ok;
}
