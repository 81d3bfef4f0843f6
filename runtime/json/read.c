// Reads structs, and the lists, text and containers in them.
#include "json/read.h"

#include "types/fields.h"
#include "types/values.h"
#include "json/leaves.h"
#include "json/location.h"
#include "json/syntax.h"

#include <stdlib.h>

typedef struct reading {
    gft_json_reader reader;
    gft_error *error;
    bool holds_nodes; // a gft_json_value has been read, which must outlast its item of a list
} reading;

static bool read_value(reading *r, gft_json_value item, const gft_type *type, void *value);

// For an error whose cause has been written.
static bool at(const reading *r, gft_json_value item) {
    return json_locate(r->reader.document, item, r->error);
}

// As `at`, for a value that a reader with `on_misfit` reads past.
static bool misfit(const reading *r, gft_json_value item) {
    if (!r->reader.on_misfit || strcmp(r->error->message, JSON_OUT_OF_MEMORY) == 0) {
        return at(r, item);
    }
    r->reader.on_misfit(item, r->error->message, r->reader.context);
    return true;
}

// A notation is read from a whole list. NULL on failure.
static gft_json_value unfolded(const reading *r, gft_json_value item) {
    return item->folded ? json_expand(item->document, item, r->error) : item;
}

static bool next_item(const reading *r, json_items *items) {
    items->keep = r->holds_nodes;
    return json_next_item(items);
}

static bool store_text(const reading *r, gft_json_value item, const char *given,
                       const gft_field *field, char *text) {
    size_t length = strlen(given);
    if (length >= field->size) {
        gft_fail(r->error, "the text has %zu bytes, and at most %u fit", length, field->size - 1);
        if (!misfit(r, item)) {
            return false;
        }
        for (length = field->size - 1; length && (given[length] & 0xc0) == 0x80;) {
            length--; // never half a character
        }
    }
    memset(text, 0, field->size);
    (void)snprintf(text, length + 1, "%s", given);
    return true;
}

static bool read_text(const reading *r, gft_json_value item, const gft_field *field, char *text) {
    item = unfolded(r, item);
    if (!item) {
        return false;
    }
    char *owned;
    const char *given = json_read_text(item, &owned, r->error);
    const bool ok = given ? store_text(r, item, given, field, text) : misfit(r, item);
    free(owned);
    return ok;
}

static bool read_fixed(reading *r, gft_json_value list, const gft_field *field, char *value) {
    bool ok = true;
    if (list->kind != GFT_JSON_ARRAY || list->count > field->count) {
        char what[48];
        (void)snprintf(what, sizeof what, "a list of at most %u", field->count);
        ok = json_expected(what, list, r->error) || misfit(r, list);
    }
    if (list->kind != GFT_JSON_ARRAY) {
        return ok;
    }
    json_items items = json_items_of(list, r->error);
    for (size_t i = 0; ok && i < field->count && next_item(r, &items); i++) {
        ok = read_value(r, items.item, field->type, value + i * field->type->size);
    }
    return ok && !items.failed;
}

// An entry of a table has the key "INDEX:GENERATION", so that handles to it stay good. One whose
// generation is even is an emptied slot, which keeps stale handles stale.
static bool parse_table_key(const char *key, uint32_t entries, gft_handle *handle) {
    char index_text[12] = "";
    const size_t length = strcspn(key, ":");
    uint64_t index = 0;
    uint64_t generation = 0;
    memcpy(index_text, key, length < sizeof index_text ? length : 0);
    const bool ok = key[length] && json_parse_natural(index_text, &index) &&
                    json_parse_natural(key + length + 1, &generation) && generation > 0 &&
                    generation <= UINT32_MAX && index <= json_highest_index(entries);
    *handle = (gft_handle){(uint32_t)index, (uint32_t)generation};
    return ok;
}

static bool read_table_entry(reading *r, gft_json_value item, const gft_type *type,
                             gft_raw_table *table, uint32_t entries) {
    gft_handle handle;
    const char *fault = NULL;
    if (!parse_table_key(item->key, entries, &handle) ||
        (handle.generation % 2 == 0 && item->kind != GFT_JSON_NULL)) {
        fault = "the key of a table's entry is a handle, such as \"0:1\"";
    } else if (!gft_raw_table_reserve(table, type->size, (size_t)handle.index + 1, GFT_SITE)) {
        fault = JSON_OUT_OF_MEMORY;
    } else if (table->slots[handle.index].generation) {
        fault = "the key is given twice";
    }
    if (fault) {
        return gft_fail(r->error, "%s", fault) || at(r, item);
    }
    table->slots[handle.index].generation = handle.generation;
    if (!gft_table_used(table, handle.index)) {
        return true;
    }
    table->count++;
    char *added = (char *)table->items + (size_t)handle.index * type->size;
    return read_value(r, item, type, memcpy(added, type->defaults, type->size));
}

// The emptied slots come first, as they are listed, and then those that were never used.
static void chain_free_slots(gft_raw_table *table, gft_json_value first, gft_json_value end,
                             uint32_t entries) {
    uint32_t *link = &table->first_free;
    for (gft_json_value item = first; item != end; item = item->next) {
        gft_handle handle;
        if (parse_table_key(item->key, entries, &handle) && handle.generation % 2 == 0) {
            *link = handle.index + 1;
            link = &table->slots[handle.index].next_free;
        }
    }
    for (uint32_t slot = 0; slot < table->capacity; slot++) {
        if (!table->slots[slot].generation) {
            *link = slot + 1;
            link = &table->slots[slot].next_free;
        }
    }
    *link = 0;
}

static bool read_table(reading *r, gft_json_value list, const gft_type *type, gft_raw_table *table,
                       uint32_t entries) {
    gft_json_value item = list->first;
    while (item && read_table_entry(r, item, type, table, entries)) {
        item = item->next;
    }
    chain_free_slots(table, list->first, item, entries);
    return !item;
}

static char *add_item(const gft_field *field, raw_container *raw, gft_json_value item,
                      uint32_t entries, gft_error *error) {
    const size_t size = field->type->size;
    char *added = NULL;
    uint64_t key = 0;
    if (field->form == GFT_FORM_ARRAY) {
        if (raw->array.capacity || gft_raw_array_grow(&raw->array, size, entries, GFT_SITE)) {
            added = (char *)raw->array.items + raw->array.count++ * size;
        }
    } else if (!json_parse_natural(item->key, &key) || gft_raw_map_get(&raw->map, size, key)) {
        gft_fail(error, "the keys of a map are whole numbers in quotes, each given once");
        return NULL;
    } else {
        added = gft_raw_map_put(&raw->map, size, key, GFT_SITE);
    }
    if (!added) {
        gft_fail(error, JSON_OUT_OF_MEMORY);
    }
    return added;
}

static bool read_items(reading *r, gft_json_value list, const gft_field *field, raw_container *raw,
                       uint32_t entries) {
    bool ok = true;
    json_items items = json_items_of(list, r->error);
    while (ok && next_item(r, &items)) {
        char *added = add_item(field, raw, items.item, entries, r->error);
        ok = added ? read_value(r, items.item, field->type,
                                memcpy(added, field->type->defaults, field->type->size))
                   : misfit(r, items.item);
    }
    return ok && !items.failed;
}

// A table's keys have a colon and a map's have none, so the first key tells the two apart.
static bool has_keys_of(gft_json_value object, gft_form form) {
    return !object->first || (strchr(object->first->key, ':') != NULL) == (form == GFT_FORM_TABLE);
}

static bool read_container(reading *r, gft_json_value list, const gft_field *field, char *value) {
    const bool is_array = field->form == GFT_FORM_ARRAY;
    if (is_array ? list->kind != GFT_JSON_ARRAY : list->kind != GFT_JSON_OBJECT) {
        return json_expected(is_array ? "a list in [ and ]" : "an object", list, r->error) ||
               misfit(r, list);
    }
    if (r->reader.on_misfit && !is_array && !has_keys_of(list, field->form)) {
        return gft_fail(r->error, "a map cannot become a table, nor a table a map") ||
               misfit(r, list);
    }
    field_release(field, value);
    raw_container raw = field_items_of(field, value).raw;
    if (gft_is_null(raw.array.allocator)) {
        raw.array.allocator = r->reader.allocator;
    }
    const uint32_t entries = list->count;
    const bool ok = field->form == GFT_FORM_TABLE
                        ? read_table(r, list, field->type, &raw.table, entries)
                        : read_items(r, list, field, &raw, entries);
    memcpy(value, &raw, field->size);
    return ok;
}

static bool read_field(reading *r, gft_json_value item, const gft_field *field, char *value) {
    switch (field->form) {
    case GFT_FORM_PLAIN:
        return read_value(r, item, field->type, value);
    case GFT_FORM_FIXED:
        return read_fixed(r, item, field, value);
    case GFT_FORM_TEXT:
        return read_text(r, item, field, value);
    default:
        return read_container(r, item, field, value);
    }
}

// In a file that we wrote, the members come in the order of the fields.
static const gft_field *field_of_member(const gft_type *type, gft_json_value member) {
    const gft_field *likely = member->index < type->count ? &type->fields[member->index] : NULL;
    return likely && !likely->target && strcmp(likely->name, member->key) == 0
               ? likely
               : gft_field_for_key(type, member->key);
}

static bool fail_unknown_key(const reading *r, gft_json_value item, const gft_type *type) {
    gft_spelling spelling = {.wanted = item->key};
    gft_error known = {"; the keys are"};
    for (uint32_t f = 0, listed = 0; f < type->count; f++) {
        if (!type->fields[f].target) {
            gft_names->consider(&spelling, type->fields[f].name);
            gft_fail(&known, "%s%s %s", known.message, listed++ ? "," : "", type->fields[f].name);
        }
    }
    if (r->reader.unknown_keys) {
        ++*r->reader.unknown_keys;
    }
    gft_fail(r->error, "unknown key \"%s\"%s", item->key,
             spelling.nearest ? gft_names->hint(&spelling) : known.message);
    return misfit(r, item);
}

// "$schema" is for text editors.
static bool is_passed_over(const reading *r, gft_json_value object, const char *key) {
    return object == &r->reader.document->root &&
           (strcmp(key, "$schema") == 0 ||
            (r->reader.document->versioned && strcmp(key, "version") == 0));
}

static bool read_struct(reading *r, gft_json_value object, const gft_type *type, char *value) {
    if (object->kind != GFT_JSON_OBJECT) {
        return json_expected("an object, in { and }", object, r->error) || misfit(r, object);
    }
    uint64_t given = 0;
    for (gft_json_value item = object->first; item; item = item->next) {
        const gft_field *field = field_of_member(type, item);
        if (!field) {
            if (!r->reader.skip_unknown_keys && !is_passed_over(r, object, item->key) &&
                !fail_unknown_key(r, item, type)) {
                return false;
            }
            continue;
        }
        const ptrdiff_t index = field - type->fields;
        const uint64_t bit = index < 64 ? (uint64_t)1 << index : 0;
        const bool is_repeated = (given & bit) != 0;
        if (is_repeated) {
            gft_fail(r->error, "the key \"%s\" is given twice", field->name);
        }
        if (is_repeated ? !misfit(r, item) : !read_field(r, item, field, value + field->offset)) {
            return false;
        }
        given |= bit;
    }
    return true;
}

static bool read_value(reading *r, gft_json_value item, const gft_type *type, void *value) {
    if (type->kind == GFT_KIND_STRUCT) {
        return read_struct(r, item, type, value);
    }
    r->holds_nodes |= type->kind == GFT_KIND_JSON;
    item = type->kind == GFT_KIND_JSON ? item : unfolded(r, item);
    return item && ((r->reader.on_misfit ? json_read_nearest : json_read_leaf)(
                        &r->reader, item, type, value, r->error) ||
                    misfit(r, item));
}

bool json_read(const gft_json_reader *reader, gft_json_value node, const gft_type *type,
               void *value, gft_error *error) {
    reading r = {.error = error};
    gft_desc_copy(gft_json_reader, &r.reader, reader);
    if (r.reader.on_misfit && !error) {
        gft_error cause = {""};
        return json_read(reader, node, type, value, &cause);
    }
    return !node || read_value(&r, node, type, value);
}
