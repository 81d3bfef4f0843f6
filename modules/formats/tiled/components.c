// Writes an object's custom properties as components, in the notation of a scene file.
#include "reader.h"

#include <graft/scene_files.h>
#include <graft/types.h>

enum { NAME_SIZE = 256 };

static bool is_a(const gft_type *type, const gft_type *other) {
    return type && strcmp(type->name, other->name) == 0;
}

void tiled_write_field(gft_json_writer *out, const char *component, const char *field,
                       const gft_type *type, const void *value) {
    gft_json->begin_object(out, component);
    gft_json->write(out, field, type, value);
    gft_json->end(out);
}

gft_name tiled_entity_name(const tiled_object *object) {
    if (object->name.text && !object->needs_alias) {
        return object->name;
    }
    const char *class_name = gft_name_text(object->class_name);
    char name[NAME_SIZE];
    (void)snprintf(name, sizeof name, "%.200s %u",
                   *class_name && !strpbrk(class_name, "/#") ? class_name : "object", object->id);
    return gft_names->intern(name);
}

static void write_reference(tiled_writer *writer, const char *key, double id) {
    const uint32_t *index =
        id > 0 && id <= INT32_MAX ? gft_map_get(&writer->by_id, (uint64_t)id) : NULL;
    if (!index) {
        gft_json->write(writer->out, key, gft_type_of(gft_entity), &(gft_entity){0});
        return;
    }
    tiled_object *object = &writer->reader->objects.items[*index];
    const uint32_t *namesakes = gft_map_get(&writer->name_counts, gft_name_key(object->name));
    if (object->name.text && !object->needs_alias &&
        (!namesakes || *namesakes > 1 || strpbrk(object->name.text, "/#") ||
         strlen(object->name.text) >= NAME_SIZE)) {
        object->needs_alias = writer->has_new_alias = true;
    }
    char path[sizeof GFT_TILE_OBJECTS + NAME_SIZE];
    (void)snprintf(path, sizeof path, GFT_TILE_OBJECTS "/%s",
                   gft_name_text(tiled_entity_name(object)));
    gft_json->write_text(writer->out, key, path);
}

// Text that is JSON stands for that value, and any other for itself.
static void write_text(gft_json_writer *out, const char *key, const char *text) {
    gft_json_document *document = gft_json->parse(gft_bytes_of(text), NULL, NULL);
    if (document) {
        gft_json->write(out, key, gft_type_of(gft_json_value),
                        &(gft_json_value){gft_json->root(document)});
    } else {
        gft_json->write_text(out, key, text);
    }
    gft_json->close(document);
}

// `field` is NULL where it is not known.
static void write_value(tiled_writer *writer, const char *key, const gft_field *field,
                        const gft_tile_property *property) {
    const gft_type *type = field && field->form == GFT_FORM_PLAIN ? field->type : NULL;
    const char *text = gft_name_text(property->text);
    const bool takes_text =
        (field && field->form == GFT_FORM_TEXT) || is_a(type, gft_type_of(gft_name));
    if (is_a(type, gft_type_of(gft_entity)) && !*text) {
        write_reference(writer, key, property->number);
    } else if (is_a(type, gft_type_of(gft_color)) && *text == '#' && strlen(text) == 9) {
        char color[sizeof "#rrggbbaa"];
        (void)snprintf(color, sizeof color, "#%.6s%.2s", text + 3, text + 1);
        gft_json->write_text(writer->out, key, color);
    } else if (takes_text && (*text || property->number == 0)) {
        gft_json->write_text(writer->out, key, text);
    } else if (*text) {
        write_text(writer->out, key, text);
    } else if (type && type->kind == GFT_KIND_HANDLE && property->number == 0) {
        write_text(writer->out, key, "null");
    } else if (!is_a(type, gft_type_of(gft_color))) { // Tiled leaves a colour empty until it is set
        gft_json->write(writer->out, key, gft_type_of(double), &property->number);
    }
}

// Copies the part of the name before any dot.
static void component_of(const gft_tile_property *property, char component[NAME_SIZE]) {
    const char *name = gft_name_text(property->name);
    (void)snprintf(component, NAME_SIZE, "%.*s", (int)strcspn(name, "."), name);
}

static bool is_flag(const gft_tile_property *property) {
    const char *text = gft_name_text(property->text);
    return strcmp(text, "true") == 0 || strcmp(text, "false") == 0;
}

// Text such as "{player}, welcome" is none, but a mistake in an object's JSON must be reported.
static bool is_json_object(const char *text) {
    return *text == '{' && (text[1 + strspn(text + 1, " \t\r\n")] == '"' ||
                            text[1 + strspn(text + 1, " \t\r\n")] == '}');
}

// Whether it has the form of a field, or of a whole component.
static bool has_form(const gft_tile_property *property) {
    return strchr(gft_name_text(property->name), '.') ||
           is_json_object(gft_name_text(property->text));
}

bool tiled_fills_component(const gft_tile_property *property) {
    char component[NAME_SIZE];
    component_of(property, component);
    return has_form(property) && gft_types->find(component, NULL);
}

// A flag needs the component's whole name, or every "hidden" and "repeat" would be the SDK's. A
// capital marks one that a module of the game may yet declare.
static void write_flag(const tiled_writer *writer, const char *name, bool is_set) {
    const gft_type *type = gft_types->find(name, NULL);
    char key[sizeof GFT_IF_DECLARED + NAME_SIZE];
    (void)snprintf(key, sizeof key, GFT_IF_DECLARED "%s", name);
    if (type ? strcmp(type->name, name) == 0 : *name >= 'A' && *name <= 'Z') {
        write_text(writer->out, key, is_set ? "{}" : "null");
    }
}

void tiled_write_property(tiled_writer *writer, const gft_tile_property *property) {
    char path[NAME_SIZE];
    component_of(property, path);
    if (!has_form(property) && is_flag(property)) {
        write_flag(writer, path, property->number != 0);
    }
    if (!has_form(property) || gft_is_reserved_key(path) || strcmp(path, GFT_IMPORTED_FROM) == 0) {
        return;
    }
    const gft_type *type = gft_types->find(path, NULL);
    (void)snprintf(path, sizeof path, "%s", gft_name_text(property->name));
    const gft_field *field = NULL;
    char *key = path;
    uint32_t depth = 0;
    for (char *dot; (dot = strchr(key, '.')) != NULL; depth++) {
        *dot = '\0';
        gft_json->begin_object(writer->out, key);
        key = dot + 1;
        char name[NAME_SIZE];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(key, "."), key);
        field = type && type->fields ? gft_field_for_key(type, name) : NULL;
        type = field && field->form == GFT_FORM_PLAIN ? field->type : NULL;
    }
    write_value(writer, key, field, property);
    while (depth--) {
        gft_json->end(writer->out);
    }
}
