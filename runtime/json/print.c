// Prints described values as JSON. The stream remembers a failed write, for the writer to report.
#include "types/fields.h"
#include "types/number.h"
#include "json/codec.h"
#include "json/document.h"
#include "json/writer.h"

#include <graft/name.h>
#include <graft/path.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// A slot of a map or a table, under the key that it is written with.
typedef struct keyed_slot {
    uint64_t key;
    uint32_t slot;
} keyed_slot;

static void put(FILE *stream, const char *text) {
    (void)fputs(text, stream);
}

// Bytes that are not UTF-8 become U+FFFD, so that the output can always be read.
void json_print_text(FILE *stream, const char *text, size_t most) {
    put(stream, "\"");
    for (size_t at = 0; at < most && text[at];) {
        const uint8_t c = (uint8_t)text[at];
        char character[5] = "";
        for (size_t i = 0; i < 4 && i < most - at && text[at + i]; i++) {
            character[i] = text[at + i];
        }
        const size_t length = json_character_length(character);
        if (c == '"' || c == '\\' || c == '\n') {
            (void)fprintf(stream, "\\%c", c == '\n' ? 'n' : c);
        } else if (c < ' ' || length == 0) {
            (void)fprintf(stream, "\\u%04x", length ? c : 0xfffdu);
        } else {
            (void)fwrite(character, 1, length, stream);
        }
        at += length ? length : 1;
    }
    put(stream, "\"");
}

// The fewest digits that read back exactly, whatever the locale's decimal mark.
static void print_real(FILE *stream, double real, bool single) {
    if (!isfinite(real)) {
        put(stream, isnan(real) ? "\"nan\"" : real < 0 ? "\"-inf\"" : "\"inf\"");
        return;
    }
    char text[40];
    for (int digits = single ? 6 : 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, real);
        const double back = strtod(text, NULL);
        if (single ? fabs(back) < 0x1.ffffffp127 && (float)back == (float)real : back == real) {
            break;
        }
    }
    const size_t whole = strspn(text, "0123456789+-e");
    (void)fprintf(stream, "%.*s%s%s", (int)whole, text, text[whole] ? "." : "",
                  text + whole + strcspn(text + whole, "0123456789"));
}

static void print_number(FILE *stream, const gft_type *type, const void *value) {
    const number n = number_load(type, value);
    if (n.kind == GFT_KIND_FLOAT) {
        print_real(stream, n.real, type->size == sizeof(float));
        return;
    }
    const bool negative = n.kind == GFT_KIND_INT;
    const uint64_t size = negative ? 0 - n.natural : n.natural;
    const char *quote = size >= (uint64_t)1 << 53 ? "\"" : "";
    (void)fprintf(stream, "%s%s%" PRIu64 "%s", quote, negative ? "-" : "", size, quote);
}

static void print_floats(FILE *stream, const float *floats, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put(stream, i ? ", " : "[");
        print_real(stream, (double)floats[i], true);
    }
    put(stream, "]");
}

static void print_constant(FILE *stream, const gft_type *type, int value) {
    if (value < 0 || (uint32_t)value >= type->count) {
        (void)fprintf(stream, "%d", value);
        return;
    }
    put(stream, "\"");
    for (const char *c = json_short_constant(type, (uint32_t)value); *c; c++) {
        (void)fputc(*c >= 'A' && *c <= 'Z' ? *c | 32 : *c, stream);
    }
    put(stream, "\"");
}

static void print_handle(FILE *stream, const gft_type *type, gft_handle handle) {
    gft_path spelt;
    if (json_spell_handle(type, handle, spelt.text, sizeof spelt.text)) {
        json_print_text(stream, spelt.text, sizeof spelt.text);
    } else {
        put(stream, "null");
    }
}

static bool print_unread(FILE *stream, gft_json_value node) {
    char *text = node ? cJSON_PrintUnformatted(json_item(node)) : NULL;
    const bool ok = text || !node;
    put(stream, text ? text : "null");
    cJSON_free(text);
    return ok;
}

static int by_key(const void *a, const void *b) {
    const uint64_t left = ((const keyed_slot *)a)->key;
    const uint64_t right = ((const keyed_slot *)b)->key;
    return (left > right) - (left < right);
}

// In the order of their keys, since a map's own order depends on its past.
static bool print_keyed(FILE *stream, const field_items *items) {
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
    put(stream, "{");
    for (uint32_t i = 0; ok && i < count; i++) {
        (void)fprintf(stream, "%s\"%" PRIu64, i ? ", " : "", order[i].key);
        if (!is_map) {
            (void)fprintf(stream, ":%u", items->raw.table.slots[order[i].slot].generation);
        }
        put(stream, "\": ");
        ok = json_print(stream, items->field->type, field_item(items, order[i].slot));
    }
    put(stream, "}");
    free(order);
    return ok;
}

static bool print_field(FILE *stream, const gft_field *field, const char *value) {
    if (field->form == GFT_FORM_TEXT) {
        json_print_text(stream, value, field->size - 1);
        return true;
    }
    if (field->form == GFT_FORM_PLAIN) {
        return json_print(stream, field->type, value);
    }
    const field_items items = field_items_of(field, value);
    if (field->form == GFT_FORM_MAP || field->form == GFT_FORM_TABLE) {
        return print_keyed(stream, &items);
    }
    bool ok = true;
    put(stream, "[");
    for (uint32_t slot = 0; ok && slot < items.slots; slot++) {
        put(stream, slot ? ", " : "");
        ok = json_print(stream, field->type, field_item(&items, slot));
    }
    put(stream, "]");
    return ok;
}

static bool print_struct(FILE *stream, const gft_type *type, const char *value) {
    bool ok = true;
    put(stream, "{");
    for (uint32_t f = 0, printed = 0; ok && f < type->count; f++) {
        const gft_field *field = &type->fields[f];
        if (!field->target) {
            (void)fprintf(stream, "%s\"%s\": ", printed++ ? ", " : "", field->name);
            ok = print_field(stream, field, value + field->offset);
        }
    }
    put(stream, "}");
    return ok;
}

bool json_print(FILE *stream, const gft_type *type, const void *value) {
    switch (type->kind) {
    case GFT_KIND_STRUCT:
        return print_struct(stream, type, value);
    case GFT_KIND_JSON:
        return print_unread(stream, *(const gft_json_value *)value);
    case GFT_KIND_BOOL:
        put(stream, *(const uint8_t *)value ? "true" : "false");
        break;
    case GFT_KIND_ENUM:
        print_constant(stream, type, *(const int *)value);
        break;
    case GFT_KIND_VECTOR:
    case GFT_KIND_QUAT:
    case GFT_KIND_COLOR:
        print_floats(stream, value, type->size / sizeof(float));
        break;
    case GFT_KIND_NAME:
        json_print_text(stream, gft_name_text(*(const gft_name *)value), SIZE_MAX);
        break;
    case GFT_KIND_HANDLE:
        print_handle(stream, type, *(const gft_handle *)value);
        break;
    default:
        print_number(stream, type, value);
    }
    return true;
}
