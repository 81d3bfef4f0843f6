// Prints described values as JSON. The sink remembers a failed write, for the writer to report.
#include "types/fields.h"
#include "types/number.h"
#include "json/codec.h"
#include "json/digits.h"
#include "json/leaves.h"
#include "json/syntax.h"
#include "json/writer.h"

#include <graft/name.h>
#include <graft/path.h>

#include <math.h>
#include <stdlib.h>

// A slot of a map or a table, under the key that it is written with.
typedef struct keyed_slot {
    uint64_t key;
    uint32_t slot;
} keyed_slot;

// For keys and escapes, which are short.
GFT_PRINTF(2, 3) static void put_formatted(json_sink *sink, const char *format, ...) {
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_put_text(sink, text);
}

// The length of the start of the text that needs no escaping and is ASCII.
static size_t plain_length(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && (uint8_t)text[length] >= ' ' && (uint8_t)text[length] < 0x80 &&
           text[length] != '"' && text[length] != '\\') {
        length++;
    }
    return length;
}

// The length of the character at the start of the text, or 0 if that is not UTF-8.
static size_t character_length(const char *text, size_t most) {
    char character[5] = "";
    for (size_t i = 0; i < 4 && i < most && text[i]; i++) {
        character[i] = text[i];
    }
    return json_character_length(character);
}

// Each byte that is not UTF-8 is replaced, so that the output can always be read.
static void print_text(json_sink *sink, const char *text, size_t most) {
    json_put_text(sink, "\"");
    for (size_t at = 0; at < most && text[at];) {
        const size_t plain = plain_length(text + at, most - at);
        if (plain) {
            json_put(sink, text + at, plain);
            at += plain;
            continue;
        }
        const uint8_t c = (uint8_t)text[at];
        const size_t length = character_length(text + at, most - at);
        if (c == '"' || c == '\\' || c == '\n') {
            put_formatted(sink, "\\%c", c == '\n' ? 'n' : c);
        } else if (length == 0) {
            json_put_text(sink, "\\ufffd");
        } else if (c < ' ') {
            put_formatted(sink, "\\u%04x", c);
        } else {
            json_put(sink, text + at, length);
        }
        at += length ? length : 1;
    }
    json_put_text(sink, "\"");
}

void json_print_text(json_sink *sink, const char *text) {
    print_text(sink, text, SIZE_MAX);
}

static inline void open_list(json_sink *sink, const char *bracket) {
    if (++sink->depth > JSON_MAX_DEPTH) {
        sink->unreadable = JSON_TOO_DEEP;
    }
    json_put_text(sink, bracket);
}

static inline void close_list(json_sink *sink, const char *bracket) {
    sink->depth--;
    json_put_text(sink, bracket);
}

// A value that is not UTF-8 is the list of its bytes, so that it reads back exactly.
static void print_text_value(json_sink *sink, const char *text, size_t most) {
    size_t at = 0;
    for (size_t length = 1; length && at < most && text[at]; at += length) {
        length = (uint8_t)text[at] < 0x80 ? 1 : character_length(text + at, most - at);
    }
    if (at == most || !text[at]) {
        print_text(sink, text, most);
        return;
    }
    open_list(sink, "[");
    for (at = 0; at < most && text[at]; at++) {
        put_formatted(sink, "%s%u", at ? ", " : "", (unsigned)(uint8_t)text[at]);
    }
    close_list(sink, "]");
}

static void print_real(json_sink *sink, double real, bool single) {
    if (!isfinite(real)) {
        json_put_text(sink, isnan(real) ? "\"nan\"" : real < 0 ? "\"-inf\"" : "\"inf\"");
        return;
    }
    char spare[JSON_NUMBER_ROOM], *out = json_reserve(sink, spare, sizeof spare);
    json_commit(sink, spare, out,
                single ? json_format_float(out, (float)real) : json_format_double(out, real));
}

static void print_natural(json_sink *sink, uint64_t natural) {
    char spare[JSON_NUMBER_ROOM], *out = json_reserve(sink, spare, sizeof spare);
    json_commit(sink, spare, out, json_format_natural(out, natural));
}

static void print_number(json_sink *sink, const gft_type *type, const void *value) {
    const number n = number_load(type, value);
    if (n.kind == GFT_KIND_FLOAT) {
        print_real(sink, n.real, type->size == sizeof(float));
        return;
    }
    const bool negative = n.kind == GFT_KIND_INT;
    const uint64_t size = negative ? 0 - n.natural : n.natural;
    const bool quoted = size >= (uint64_t)1 << 53;
    if (quoted || negative) {
        json_put_text(sink, !quoted ? "-" : negative ? "\"-" : "\"");
    }
    print_natural(sink, size);
    if (quoted) {
        json_put_text(sink, "\"");
    }
}

// Before each item of a list but the first.
static void print_comma(json_sink *sink, size_t index) {
    if (index) {
        json_put_text(sink, ", ");
    }
}

static void print_floats(json_sink *sink, const float *floats, size_t count) {
    open_list(sink, "[");
    for (size_t i = 0; i < count; i++) {
        print_comma(sink, i);
        print_real(sink, (double)floats[i], true);
    }
    close_list(sink, "]");
}

static void print_constant(json_sink *sink, const gft_type *type, int value) {
    if (value < 0 || (uint32_t)value >= type->count) {
        put_formatted(sink, "%d", value);
        return;
    }
    json_put_text(sink, "\"");
    for (const char *c = json_short_constant(type, (uint32_t)value); *c; c++) {
        const char lower = (char)(*c >= 'A' && *c <= 'Z' ? *c | 32 : *c);
        json_put(sink, &lower, 1);
    }
    json_put_text(sink, "\"");
}

static void print_handle(json_sink *sink, const gft_type *type, gft_handle handle) {
    gft_path spelt;
    const gft_json_change *speller = gft_is_null(handle) ? NULL : sink->speller;
    if (speller ? speller->spell(type, handle, &spelt, speller->context, sink->misspelling)
                : json_format_handle(type, handle, spelt.text, sizeof spelt.text)) {
        json_print_text(sink, spelt.text);
    } else {
        json_put_text(sink, "null");
    }
}

static bool print_unread(json_sink *sink, gft_json_value node);

static bool print_unread_list(json_sink *sink, gft_json_value list) {
    bool ok = true;
    open_list(sink, list->kind == GFT_JSON_ARRAY ? "[" : "{");
    json_items items = json_items_of(list, NULL);
    while (ok && json_next_item(&items)) {
        json_put_text(sink, items.item->index ? "," : "");
        if (items.item->key) {
            json_print_text(sink, items.item->key);
            json_put_text(sink, ":");
        }
        ok = print_unread(sink, items.item);
    }
    close_list(sink, list->kind == GFT_JSON_ARRAY ? "]" : "}");
    return ok && !items.failed;
}

// With no spaces. A number beyond the range of doubles becomes null.
static bool print_unread(json_sink *sink, gft_json_value node) {
    const gft_json_kind kind = node ? (gft_json_kind)node->kind : GFT_JSON_NULL;
    if (kind == GFT_JSON_ARRAY || kind == GFT_JSON_OBJECT) {
        return print_unread_list(sink, node);
    }
    if (kind == GFT_JSON_TEXT) {
        json_print_text(sink, node->text);
    } else if (kind == GFT_JSON_NUMBER && isfinite(node->real)) {
        print_real(sink, node->real, false);
    } else {
        json_put_text(sink, kind != GFT_JSON_BOOL ? "null" : node->truth ? "true" : "false");
    }
    return true;
}

static int by_key(const void *a, const void *b) {
    const uint64_t left = ((const keyed_slot *)a)->key;
    const uint64_t right = ((const keyed_slot *)b)->key;
    return (left > right) - (left < right);
}

// The slots that have been emptied, in the order in which they will be used again. `printed` counts
// the table's entries so far, and the total is returned.
static uint32_t print_free_slots(json_sink *sink, const gft_raw_table *table, uint32_t printed) {
    for (uint32_t next = table->first_free; next && !sink->full;
         next = table->slots[next - 1].next_free) {
        const uint32_t generation = table->slots[next - 1].generation;
        if (generation) {
            put_formatted(sink, "%s\"%u:%u\": null", printed++ ? ", " : "", next - 1, generation);
        }
    }
    return printed;
}

static void finish_table(json_sink *sink, const gft_raw_table *table) {
    const uint32_t entries = print_free_slots(sink, table, table->count);
    uint32_t end = table->capacity;
    while (end && !table->slots[end - 1].generation) {
        end--;
    }
    if (end && !sink->full && end - 1 > json_highest_index(entries)) {
        sink->unreadable =
            "a table in it has too few entries for its highest index to be read back";
    }
}

// In the order of their keys, since a map's own order depends on its past.
static bool print_keyed(json_sink *sink, const field_items *items) {
    const bool is_map = items->field->form == GFT_FORM_MAP;
    keyed_slot *order = malloc(((size_t)items->slots + 1) * sizeof *order);
    if (!order) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < items->slots; slot++) {
        if (field_item(items, slot)) {
            order[count++] = (keyed_slot){is_map ? items->raw.map.keys[slot] : slot, slot};
        }
    }
    qsort(order, count, sizeof *order, by_key);
    bool ok = true;
    open_list(sink, "{");
    for (uint32_t i = 0; ok && !sink->full && i < count; i++) {
        print_comma(sink, i);
        json_put_text(sink, "\"");
        print_natural(sink, order[i].key);
        if (!is_map) {
            json_put_text(sink, ":");
            print_natural(sink, items->raw.table.slots[order[i].slot].generation);
        }
        json_put_text(sink, "\": ");
        ok = json_print(sink, items->field->type, field_item(items, order[i].slot));
    }
    if (ok && !is_map) {
        finish_table(sink, &items->raw.table);
    }
    close_list(sink, "}");
    free(order);
    return ok;
}

bool json_print_field(json_sink *sink, const gft_field *field, const char *value) {
    if (field->form == GFT_FORM_TEXT) {
        print_text_value(sink, value, field->size - 1); // a longer one might not fit when read
        return true;
    }
    if (field->form == GFT_FORM_PLAIN) {
        return json_print(sink, field->type, value);
    }
    const field_items items = field_items_of(field, value);
    if (field->form == GFT_FORM_MAP || field->form == GFT_FORM_TABLE) {
        return print_keyed(sink, &items);
    }
    bool ok = true;
    open_list(sink, "[");
    for (uint32_t slot = 0; ok && !sink->full && slot < items.slots; slot++) {
        print_comma(sink, slot);
        ok = json_print(sink, field->type, field_item(&items, slot));
    }
    close_list(sink, "]");
    return ok;
}

static bool print_struct(json_sink *sink, const gft_type *type, const char *value) {
    bool ok = true;
    open_list(sink, "{");
    for (uint32_t f = 0, printed = 0; ok && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        if (!field->target) {
            print_comma(sink, printed++);
            json_put_text(sink, "\"");
            json_put_text(sink, field->name);
            json_put_text(sink, "\": ");
            ok = json_print_field(sink, field, value + field->offset);
        }
    }
    close_list(sink, "}");
    return ok;
}

bool json_print(json_sink *sink, const gft_type *type, const void *value) {
    switch (type->kind) {
    case GFT_KIND_STRUCT:
        return print_struct(sink, type, value);
    case GFT_KIND_JSON:
        return print_unread(sink, *(const gft_json_value *)value);
    case GFT_KIND_BOOL:
        json_put_text(sink, *(const uint8_t *)value ? "true" : "false");
        break;
    case GFT_KIND_ENUM:
        print_constant(sink, type, *(const int *)value);
        break;
    case GFT_KIND_VECTOR:
    case GFT_KIND_QUAT:
    case GFT_KIND_COLOR:
        print_floats(sink, value, type->size / sizeof(float));
        break;
    case GFT_KIND_NAME:
        print_text_value(sink, gft_name_text(*(const gft_name *)value), SIZE_MAX);
        break;
    case GFT_KIND_HANDLE:
        print_handle(sink, type, *(const gft_handle *)value);
        break;
    default:
        print_number(sink, type, value);
    }
    return true;
}
