// Converts values from one description to another, by field name.
//
// It works a field at a time down a chunk of values, so that matching the fields is paid for once a
// chunk, and the chunk stays in cache.
#include "types/convert.h"

#include "types/fields.h"
#include "types/matching.h"
#include "types/number.h"
#include "types/values.h"

#include <graft/math.h>

#include <stdlib.h>

enum { CHUNK_BYTES = 16384 };

// One place in each of `count` values, on both sides, and in the two sides' defaults.
// What `out` points to already holds the new default.
typedef struct column {
    char *out;
    const char *in;
    size_t out_stride;
    size_t in_stride;
    size_t count;
    const char *out_default;
    const char *in_default;
    convert_mode mode;
} column;

static column shifted(column c, size_t out_offset, size_t in_offset) {
    c.out += out_offset;
    c.out_default += out_offset;
    c.in += in_offset;
    c.in_default += in_offset;
    return c;
}

GFT_INLINE void copy_each(column c, size_t size) {
    for (size_t i = 0; i < c.count; i++) {
        memcpy(c.out + i * c.out_stride, c.in + i * c.in_stride, size);
    }
}

// With a constant size, each copy is a move or two instead of a call.
static void copy_column(column c, size_t size) {
    size_t done = 0;
    for (; size - done >= 16 && size <= 64; done += 16) {
        copy_each(shifted(c, done, done), 16);
    }
    if (size - done >= 8 && size <= 64) {
        copy_each(shifted(c, done, done), 8);
        done += 8;
    }
    if (size - done == 4) {
        copy_each(shifted(c, done, done), 4);
    } else if (size > done) {
        copy_each(shifted(c, done, done), size - done);
    }
}

static void convert_leaves(const gft_type *to, const gft_type *from, column c) {
    if (to->layout == from->layout || to->kind == GFT_KIND_VECTOR) {
        copy_column(c, to->size < from->size ? to->size : from->size);
        return;
    }
    for (size_t i = 0; i < c.count; i++, c.out += c.out_stride, c.in += c.in_stride) {
        if (to->kind == GFT_KIND_ENUM) {
            const int target = constant_target(to, from, *(const int *)c.in);
            *(int *)c.out = target < 0 ? *(int *)c.out : target;
        } else {
            number_store(to, c.out, number_load(from, c.in));
        }
    }
}

// A value that still equals its old default takes the new one.
static void follow_edited_default(const gft_type *to, const gft_type *from, column c) {
    _Alignas(double) char carried[sizeof(gft_affine)];
    if (to->size > sizeof carried) {
        return;
    }
    memcpy(carried, c.out_default, to->size);
    convert_leaves(to, from,
                   (column){carried, c.in_default, 0, 0, 1, carried, c.in_default, c.mode});
    if (memcmp(carried, c.out_default, to->size) == 0) {
        return;
    }
    for (size_t i = 0; i < c.count; i++) {
        if (memcmp(c.in + i * c.in_stride, c.in_default, from->size) == 0) {
            memcpy(c.out + i * c.out_stride, c.out_default, to->size);
        }
    }
}

static bool convert_text(const gft_field *to, char *out, const gft_field *from, const char *in) {
    const bool from_name = from->form != GFT_FORM_TEXT;
    const char *text = from_name ? gft_name_text(*(const gft_name *)in) : in;
    const char *end = from_name ? strchr(text, 0) : memchr(text, 0, from->size);
    size_t length = end ? (size_t)(end - text) : from->size;
    if (to->form != GFT_FORM_TEXT) {
        *(gft_name *)out = gft_names->intern(end ? text : "");
        return !end || length == 0 || ((const gft_name *)out)->text;
    }
    if (length >= to->size && to->size != from->size) {
        for (length = to->size - 1; length && (text[length] & 0xc0) == 0x80;) {
            length--; // never half a character
        }
    }
    memset(out, 0, to->size);
    memcpy(out, text, length < to->size ? length : to->size);
    return true;
}

static bool convert_texts(const gft_field *to, const gft_field *from, column c) {
    bool ok = true;
    for (size_t i = 0; ok && i < c.count; i++, c.out += c.out_stride, c.in += c.in_stride) {
        const int differs = from->form == GFT_FORM_TEXT ? strncmp(c.in, c.in_default, from->size)
                                                        : memcmp(c.in, c.in_default, from->size);
        ok = (!differs && c.mode == CONVERT_LIVE) || convert_text(to, c.out, from, c.in);
    }
    return ok;
}

static bool convert_column(const gft_type *to, const gft_type *from, column c);

static bool convert_field(const gft_field *to, const gft_field *from, column c) {
    bool ok = true;
    if (to->form == GFT_FORM_TEXT || from->form == GFT_FORM_TEXT) {
        ok = convert_texts(to, from, c);
    } else if (form_is_container(to->form)) {
        for (size_t i = 0; ok && i < c.count; i++) {
            ok = container_convert(to, c.out + i * c.out_stride, from, c.in + i * c.in_stride,
                                   c.mode);
        }
    } else if (!to->type) {
        copy_column(c, to->size);
    } else {
        for (size_t i = 0; ok && i < to->count && i < from->count; i++) {
            ok = convert_column(to->type, from->type,
                                shifted(c, i * to->type->size, i * from->type->size));
        }
    }
    return ok;
}

static bool convert_column(const gft_type *to, const gft_type *from, column c) {
    if (to->kind != GFT_KIND_STRUCT) {
        convert_leaves(to, from, c);
        if (c.mode == CONVERT_LIVE) {
            follow_edited_default(to, from, c);
        }
        return true;
    }
    bool ok = true;
    for (uint32_t f = 0; ok && f < to->count; f++) {
        const gft_field *field = &to->fields[f];
        const gft_field *source = to == from ? field : field_source(to, field, from);
        if (source && field_converts(field, source)) {
            ok = convert_field(field, source, shifted(c, field->offset, source->offset));
        }
    }
    return ok;
}

// Each copy doubles what has been filled.
static void fill_with_defaults(const gft_type *type, char *values, size_t count) {
    const size_t total = count * type->size;
    memcpy(values, type->defaults, type->size);
    for (size_t filled = type->size; filled < total; filled *= 2) {
        memcpy(values + filled, values, filled < total - filled ? filled : total - filled);
    }
}

bool field_convert(field_view to, field_view from, convert_mode mode) {
    return convert_field(to.field, from.field,
                         (column){to.value, from.value, 0, 0, 1, to.defaults, from.defaults, mode});
}

bool value_convert(const gft_type *to, void *out, const gft_type *from, const void *in,
                   size_t count) {
    return value_convert_as(CONVERT_LIVE, to, out, from, in, count);
}

bool value_copy_to_heap(const gft_type *type, void *out, const void *in, size_t count) {
    return value_convert_as(CONVERT_TO_HEAP, type, out, type, in, count);
}

void *value_clone(const gft_type *type, const void *value) {
    void *copy = malloc(type->size);
    if (copy && !value_copy_to_heap(type, copy, value, 1)) {
        free(copy);
        return NULL;
    }
    return copy;
}

bool value_convert_as(convert_mode mode, const gft_type *to, void *out, const gft_type *from,
                      const void *in, size_t count) {
    if (to == from && !to->has_containers && count) {
        memcpy(out, in, count * to->size);
        return true;
    }
    const size_t chunk = CHUNK_BYTES / to->size + 1;
    for (size_t done = 0; done < count; done += chunk) {
        const column c = {(char *)out + done * to->size,
                          (const char *)in + done * from->size,
                          to->size,
                          from->size,
                          count - done < chunk ? count - done : chunk,
                          to->defaults,
                          from->defaults,
                          mode};
        fill_with_defaults(to, c.out, c.count);
        if (type_converts(to, from) && !convert_column(to, from, c)) {
            value_release(to, out, done + c.count);
            return false;
        }
    }
    return true;
}

// A map's keys, or a table's generations, carry over as they are.
static bool copy_index(gft_form form, raw_container *copy, const raw_container *source) {
    const gft_allocator allocator = copy->array.allocator;
    const size_t capacity = copy->array.capacity;
    if (form == GFT_FORM_MAP) {
        copy->map.keys = gft_allocate_zeroed(allocator, capacity, GFT_MAP_SLOT_BYTES);
        return copy->map.keys &&
               memcpy(copy->map.keys, source->map.keys, capacity * GFT_MAP_SLOT_BYTES);
    }
    if (form == GFT_FORM_TABLE) {
        copy->table.slots = gft_new(allocator, gft_table_slot, capacity);
        return copy->table.slots &&
               memcpy(copy->table.slots, source->table.slots, capacity * sizeof(gft_table_slot));
    }
    return true;
}

bool container_convert(const gft_field *to, void *out, const gft_field *from, const void *in,
                       convert_mode mode) {
    const field_items source = field_items_of(from, in);
    raw_container copy = source.raw;
    if (mode == CONVERT_TO_HEAP) {
        copy.array.allocator = (gft_allocator){0};
    }
    if (copy.array.capacity) {
        copy.array.items =
            gft_allocate_zeroed(copy.array.allocator, copy.array.capacity, to->type->size);
        if (!copy.array.items || !copy_index(to->form, &copy, &source.raw)) {
            gft_free(copy.array.allocator, copy.array.items,
                     (size_t)copy.array.capacity * to->type->size);
            return false;
        }
    }
    // From here on the copy can be released, however far the items have got.
    memcpy(out, &copy, to->size);
    if (to->form == GFT_FORM_ARRAY) {
        return value_convert_as(mode, to->type, copy.array.items, from->type, source.first,
                                source.slots);
    }
    bool ok = true;
    for (uint32_t slot = 0; ok && slot < source.slots; slot++) {
        const char *item = field_item(&source, slot);
        ok = !item || value_convert_as(mode, to->type,
                                       (char *)copy.array.items + (size_t)slot * to->type->size,
                                       from->type, item, 1);
    }
    return ok;
}
