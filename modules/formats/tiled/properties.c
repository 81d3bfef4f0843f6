// Reads custom properties into a flat list, in which a class's members have dotted names.
#include "reader.h"

enum { LONGEST_NAME = 255 };

static void read_list(tiled_node first, const char *tag, const char *owner,
                      gft_tile_properties *list);

// Text that reads as a number or a flag has that value too, since "string" is Tiled's default type.
static void add_text(tiled_node node, const char *name, const char *text,
                     gft_tile_properties *list) {
    gft_tile_property property = {gft_names->intern(name), gft_names->intern(text), 0};
    const char *rest = text;
    if (!tiled_parse_number(&rest, &property.number) || *rest || !isfinite(property.number)) {
        property.number = strcmp(text, "true") == 0;
    }
    if (list->count == TILED_MAX_PROPERTIES) {
        node_fail(node, "there are over %d properties here; remove some", TILED_MAX_PROPERTIES);
    } else {
        node_had_room(node, gft_array_push(list, property));
    }
}

static void add_number(tiled_node node, const char *name, double number,
                       gft_tile_properties *list) {
    add_text(node, name, "", list);
    if (node_exists(node)) {
        gft_array_last(list).number = number;
    }
}

// Writes "OWNER.NAME", or for an item of a list "OWNER.INDEX".
static bool join_names(tiled_node node, const char *owner, const char *name, uint32_t index,
                       char joined[LONGEST_NAME + 1]) {
    const int length =
        name ? snprintf(joined, LONGEST_NAME + 1, "%s%s%s", owner, *owner ? "." : "", name)
             : snprintf(joined, LONGEST_NAME + 1, "%s.%u", owner, index);
    return length <= LONGEST_NAME ||
           node_fail(node, "a property's name has over %d bytes; shorten it", LONGEST_NAME);
}

static void read_json_value(tiled_node value, const char *name, gft_tile_properties *list) {
    const gft_json_reader reader = {.document = value.document->json};
    const gft_json_kind kind = gft_json->kind(value.json);
    double number = 0;
    bool flag = false;
    if (kind == GFT_JSON_NUMBER) {
        gft_json->read(&reader, value.json, gft_type_of(double), &number, NULL);
        add_number(value, name, number, list);
    } else if (kind == GFT_JSON_BOOL) {
        gft_json->read(&reader, value.json, gft_type_of(bool), &flag, NULL);
        add_text(value, name, flag ? "true" : "false", list);
    } else if (kind == GFT_JSON_ARRAY) {
        read_list((tiled_node){value.document, .json = gft_json->first(value.json)}, NULL, name,
                  list);
    } else if (kind != GFT_JSON_OBJECT || !gft_json->first(value.json)) {
        add_text(value, name, kind == GFT_JSON_TEXT ? gft_json->text(value.json) : "{}", list);
    }
    char joined[LONGEST_NAME + 1];
    for (value.json = kind == GFT_JSON_OBJECT ? gft_json->first(value.json) : NULL;
         node_exists(value) && join_names(value, name, gft_json->key(value.json), 0, joined);
         value = node_next(value, NULL)) {
        read_json_value(value, joined, list);
    }
}

static bool is_numeric(const char *type) {
    return strcmp(type, "int") == 0 || strcmp(type, "float") == 0 || strcmp(type, "object") == 0;
}

static void read_property(tiled_node node, const char *name, gft_tile_properties *list) {
    const char *type = node_text(node, "type", "string");
    const tiled_node members = node_first(node_child(node, "properties"), "property", "");
    if (strcmp(type, "file") == 0) {
        add_text(node, name, gft_name_text(node_path(node, node_text(node, "value", ""))), list);
    } else if (is_numeric(type)) {
        add_number(node, name, node_number(node, "value", 0, -1e300, 1e300), list);
    } else if (node.json && node_has(node, "value")) {
        read_json_value(node_child(node, "value"), name, list);
    } else if (strcmp(type, "list") == 0) {
        read_list(node_first(node, "item", ""), "item", name, list);
    } else if (node_exists(members)) {
        read_list(members, "property", name, list);
    } else {
        const char *within = node.xml && node.xml->text.count ? node.xml->text.items : "";
        add_text(node, name, strcmp(type, "class") == 0 ? "{}" : node_text(node, "value", within),
                 list);
    }
}

static void read_list(tiled_node first, const char *tag, const char *owner,
                      gft_tile_properties *list) {
    char name[LONGEST_NAME + 1];
    uint32_t index = 0;
    for (tiled_node node = first;
         node_exists(node) && join_names(node, owner, node_text(node, "name", NULL), index++, name);
         node = node_next(node, tag)) {
        read_property(node, name, list);
    }
}

void tiled_read_members(tiled_node object, gft_tile_properties *list) {
    if (gft_json->first(object.json)) {
        read_json_value(object, "", list);
    }
}

// Before Tiled 1.2, JSON had them as the members of an object.
void tiled_read_properties(tiled_node node, gft_tile_properties *list) {
    const tiled_node all = node_child(node, "properties");
    if (gft_json->kind(all.json) != GFT_JSON_OBJECT) {
        read_list(node_first(node.xml ? all : node, "property", "properties"), "property", "",
                  list);
    } else {
        tiled_read_members(all, list);
    }
}

bool tiled_is_set(const gft_tile_properties *list, const char *name, bool absent) {
    const gft_tile_property *property = gft_tile_property_named(list, name);
    return property ? property->number != 0 : absent;
}
