// The schema of each kind of field. It follows the notations that json/read.c and json/leaves.c
// read.
#include "tools/describe/json_schema.h"

#include "types/number.h"
#include "json/document.h"
#include "json/leaves.h"
#include "json/writer.h"

#include <graft/notes.h>

#include <ctype.h>
#include <math.h>

#define DEFINITIONS "#/definitions/"
#define ANY_FLOAT "{\"type\": [\"number\", \"string\"], \"pattern\": \"^(-?inf|nan)$\"}"

typedef struct writing {
    gft_json_writer *out;
    const schema_scope *scope;
    type_list wanted; // the structs that have been referred to, each of which gets a definition
    gft_error *error;
    bool failed;
} writing;

static void write_number(const writing *w, const char *key, double value) {
    json_write(w->out, key, gft_type_of(double), &value);
}

static void write_flag(const writing *w, const char *key, bool flag) {
    json_write(w->out, key, gft_type_of(bool), &flag);
}

static void want(writing *w, const gft_type *type) {
    if (!type_list_add(&w->wanted, type)) {
        w->failed = !gft_fail(w->error, "out of memory");
    }
}

static void copy_members(writing *w, gft_json_value list);

static void copy_node(writing *w, gft_json_value node) {
    if (json_is_list(node)) {
        (node->kind == GFT_JSON_ARRAY ? json_begin_array : json_begin_object)(w->out, node->key);
        copy_members(w, node);
        json_end(w->out);
    } else if (node->kind == GFT_JSON_NUMBER) {
        write_number(w, node->key, node->real);
    } else if (node->kind == GFT_JSON_TEXT) {
        json_write_text(w->out, node->key, node->text);
    } else {
        write_flag(w, node->key, node->kind == GFT_JSON_BOOL && node->truth);
    }
    if (node->kind == GFT_JSON_TEXT && strncmp(node->text, DEFINITIONS, strlen(DEFINITIONS)) == 0) {
        const char *name = node->text + strlen(DEFINITIONS);
        const gft_type *type = type_list_find(&w->scope->code->types, gft_names->find(name).text);
        if (type && type->fields) {
            want(w, type);
        } else {
            w->failed = !gft_fail(w->error, "a schema refers to %s, which is no struct", name);
        }
    }
}

static void copy_members(writing *w, gft_json_value list) {
    for (gft_json_value node = gft_json->first(list); node; node = node->next) {
        copy_node(w, node);
    }
}

// Adds the members of a JSON object to the one that is open.
static void add(writing *w, const char *json) {
    gft_json_document *document = gft_json->parse(gft_bytes_of(json), json, w->error);
    if (document) {
        copy_members(w, gft_json->root(document));
    }
    w->failed |= !document;
    gft_json->close(document);
}

// Without a range of its own, a whole number has its type's.
static void add_limits(const writing *w, const gft_type *type, const gft_field_notes *notes) {
    const bool has_range = gft_notes_have_range(notes);
    const bool is_whole = type->kind == GFT_KIND_INT || type->kind == GFT_KIND_UINT;
    if (has_range && isfinite(notes->least)) {
        write_number(w, "minimum", notes->least);
    } else if (is_whole) {
        write_number(w, "minimum", (double)number_least(type));
    }
    if (has_range && isfinite(notes->most)) {
        write_number(w, "maximum", notes->most);
    } else if (is_whole) {
        write_number(w, "maximum", (double)number_most(type));
    }
}

static void add_parts(writing *w, uint32_t least, uint32_t most, const gft_field_notes *notes) {
    write_number(w, "minItems", least);
    write_number(w, "maxItems", most);
    json_begin_object(w->out, "items");
    add(w, ANY_FLOAT);
    add_limits(w, gft_type_of(float), notes);
    json_end(w->out);
}

static void write_in_case(const writing *w, const char *text, int (*convert)(int)) {
    char converted[256];
    size_t length = 0;
    for (; text[length] && length + 1 < sizeof converted; length++) {
        converted[length] = (char)convert((unsigned char)text[length]);
    }
    converted[length] = '\0';
    json_write_text(w->out, NULL, converted);
}

// The usual spellings are offered, and any last words of a constant are accepted.
static void add_constants(writing *w, const gft_type *type) {
    json_begin_array(w->out, "anyOf");
    json_begin_object(w->out, NULL);
    json_begin_array(w->out, "enum");
    for (uint32_t i = 0; i < type->count; i++) {
        write_in_case(w, json_short_constant(type, i), tolower);
    }
    json_end(w->out);
    json_end(w->out);
    for (uint32_t i = 0; i < type->count; i++) {
        for (const char *rest = type->constants[i]; *rest; rest += strspn(rest, "_")) {
            json_begin_object(w->out, NULL);
            write_flag(w, "doNotSuggest", true);
            json_begin_array(w->out, "enum");
            write_in_case(w, rest, tolower);
            if (strpbrk(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
                write_in_case(w, rest, toupper);
            }
            json_end(w->out);
            json_end(w->out);
            rest += strcspn(rest, "_");
        }
    }
    json_end(w->out);
}

static void add_reference(writing *w, const gft_type *type) {
    gft_error reference;
    gft_fail(&reference, DEFINITIONS "%s", type->name);
    json_write_text(w->out, "$ref", reference.message);
    want(w, type);
}

static void add_value(writing *w, const gft_type *type, const gft_field_notes *notes) {
    const uint32_t floats = type->size / (uint32_t)sizeof(float);
    switch (type->kind) {
    case GFT_KIND_BOOL:
        json_write_text(w->out, "type", "boolean");
        break;
    case GFT_KIND_INT:
    case GFT_KIND_UINT:
        add(w, type->size < 8
                   ? "{\"type\": \"integer\"}"
                   : "{\"type\": [\"integer\", \"string\"], \"pattern\": \"^-?[0-9]+$\"}");
        add_limits(w, type, notes);
        break;
    case GFT_KIND_FLOAT:
        add(w, ANY_FLOAT);
        add_limits(w, type, notes);
        break;
    case GFT_KIND_ENUM:
        add_constants(w, type);
        break;
    case GFT_KIND_VECTOR:
        add(w, floats <= 4 ? "{\"type\": [\"array\", \"number\"]}" : "{\"type\": \"array\"}");
        add_limits(w, type, notes);
        add_parts(w, floats, floats, notes);
        break;
    case GFT_KIND_QUAT:
        json_write_text(w->out, "type", "array");
        add_parts(w, 3, 4, &(gft_field_notes){0});
        break;
    case GFT_KIND_COLOR:
        add(w, "{\"type\": [\"string\", \"array\"], \"format\": \"color-hex\","
               " \"pattern\": \"^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$\"}");
        add_parts(w, 3, 4, &(gft_field_notes){0});
        break;
    case GFT_KIND_NAME:
        json_write_text(w->out, "type", "string");
        break;
    case GFT_KIND_HANDLE:
        add(w, "{\"type\": [\"string\", \"null\"]}");
        break;
    case GFT_KIND_STRUCT:
        add_reference(w, type);
        break;
    default: // any JSON will do
        break;
    }
}

static void add_struct(writing *w, const gft_type *type, bool is_outermost);

// A set may have modules that this one lacks.
static void add_settings(writing *w) {
    add(w, "{\"type\": \"object\", \"additionalProperties\": {\"type\": \"object\"}}");
    json_begin_object(w->out, "properties");
    for (uint32_t i = 0; i < w->scope->modules->count; i++) {
        const module_build *code = w->scope->modules->items[i].code;
        json_begin_object(w->out, code->desc.name);
        if (code->settings_type) {
            add_struct(w, code->settings_type, false); // two modules may give theirs one name
        } else {
            add(w, "{\"type\": \"object\", \"maxProperties\": 0, \"doNotSuggest\": true}");
        }
        json_end(w->out);
    }
    json_end(w->out);
}

static void add_field(writing *w, const gft_field *field, const gft_field_notes *notes) {
    const bool is_list = field->form == GFT_FORM_FIXED || field->form == GFT_FORM_ARRAY;
    if (notes->schema && strcmp(notes->schema, "settings") == 0) {
        add_settings(w);
    } else if (notes->schema) {
        add(w, notes->schema);
    } else if (field->form == GFT_FORM_PLAIN) {
        add_value(w, field->type, notes);
    } else if (field->form == GFT_FORM_TEXT) {
        json_write_text(w->out, "type", "string");
        write_number(w, "maxLength", field->size - 1);
    } else {
        json_write_text(w->out, "type", is_list ? "array" : "object");
        if (field->form == GFT_FORM_FIXED) {
            write_number(w, "maxItems", field->count);
        }
        json_begin_object(w->out, is_list ? "items" : "additionalProperties");
        if (field->form != GFT_FORM_TABLE) { // whose emptied slots are null
            add_value(w, field->type, notes);
        }
        json_end(w->out);
    }
}

static void write_component(writing *w, const char *key, const gft_type *type, bool is_usual) {
    json_begin_object(w->out, key);
    if (!is_usual) {
        write_flag(w, "doNotSuggest", true);
    }
    json_begin_array(w->out, "anyOf");
    json_begin_object(w->out, NULL);
    add_reference(w, type);
    json_end(w->out);
    json_begin_object(w->out, NULL);
    json_write_text(w->out, "type", "null");
    json_end(w->out);
    json_end(w->out);
    json_end(w->out);
}

// The SDK's may drop their prefix, unless the game has a component of that name.
static void write_components(writing *w) {
    const type_list *all = w->scope->components;
    for (uint32_t i = 0; i < all->count; i++) {
        const char *name = all->items[i]->name;
        const char *bare = strncmp(name, "gft_", strlen("gft_")) ? NULL : name + strlen("gft_");
        const bool may_be_bare = bare && !type_list_find(all, gft_names->find(bare).text);
        if (may_be_bare) {
            write_component(w, bare, all->items[i], true);
        }
        write_component(w, name, all->items[i], !may_be_bare);
    }
}

static void write_properties(writing *w, const gft_type *type, uint32_t index) {
    const gft_field *field = &type->fields[index];
    const gft_field_notes *notes = &type->notes[index];
    json_begin_object(w->out, field->name);
    if (notes->help) {
        json_write_text(w->out, "description", notes->help);
    }
    if (field->form == GFT_FORM_TEXT ||
        (field->form == GFT_FORM_PLAIN && field->type->kind < GFT_KIND_HANDLE)) {
        json_write_field(w->out, "default", field, (const char *)type->defaults + field->offset);
    }
    add_field(w, field, notes);
    json_end(w->out);
    for (uint32_t i = 0; i < field->former_count; i++) {
        if (gft_field_for_key(type, field->former_names[i]) == field) {
            gft_error advice;
            gft_fail(&advice, "It is now called \"%s\"", field->name);
            json_begin_object(w->out, field->former_names[i]);
            json_write_text(w->out, "deprecationMessage", advice.message);
            add_field(w, field, notes);
            json_end(w->out);
        }
    }
}

static void add_struct(writing *w, const gft_type *type, bool is_outermost) {
    add(w, "{\"type\": \"object\", \"additionalProperties\": false}");
    json_begin_object(w->out, "properties");
    if (is_outermost) {
        add(w, "{\"$schema\": {\"type\": \"string\"}}");
    }
    if (is_outermost && !gft_field_for_key(type, "version")) {
        add(w, "{\"version\": {\"description\": \"Of the file's format\", \"type\": \"integer\","
               " \"minimum\": 1, \"default\": 1}}");
    }
    for (uint32_t i = 0; i < type->count; i++) {
        if (type->notes[i].schema && strcmp(type->notes[i].schema, "components") == 0) {
            write_components(w);
        } else if (!type->fields[i].target) {
            write_properties(w, type, i);
        }
    }
    json_end(w->out);
}

bool json_schema_write_file(const char *path, const gft_type *type, const schema_scope *scope,
                            gft_error *error) {
    writing w = {json_open_writer(path, error), scope, .error = error};
    json_begin_object(w.out, NULL);
    // The last two tell VS Code what our reader allows.
    add(&w, "{\"$schema\": \"http://json-schema.org/draft-07/schema#\","
            " \"allowComments\": true, \"allowTrailingCommas\": true}");
    add_struct(&w, type, true);
    json_begin_object(w.out, "definitions");
    for (uint32_t i = 0; i < w.wanted.count; i++) {
        json_begin_object(w.out, w.wanted.items[i]->name);
        add_struct(&w, w.wanted.items[i], false);
        json_end(w.out);
    }
    json_end(w.out);
    json_end(w.out);
    gft_array_free(&w.wanted);
    if (w.failed) {
        json_abandon(w.out);
        return false;
    }
    return json_finish(w.out, error);
}
