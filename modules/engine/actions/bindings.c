// Loads an actions file: the keys that each action and axis is bound to.
#include "bindings.h"

#include <graft/json.h>

enum { ACTIONS_VERSION = 1 };

GFT_STRUCT(actions_document,
    (gft_json_value, actions)
        help("For each action, a key or a list of keys, such as \"space\" or \"pad_a\"")
        schema({"type": "object", "additionalProperties": {"type": ["string", "array"], "items": {"type": "string"}}}),
    (gft_json_value, axes) help("For each axis, the keys of its two directions")
        schema({"type": "object", "additionalProperties": {"$ref": "#/definitions/actions_axis"}}));
GFT_STRUCT(actions_axis,
    (gft_json_value, less) help("The keys that lower it")
        schema({"type": ["string", "array"], "items": {"type": "string"}}),
    (gft_json_value, more) help("The keys that raise it")
        schema({"type": ["string", "array"], "items": {"type": "string"}}));

typedef struct parser {
    gft_json_reader reader;
    actions_bindings *bindings;
    gft_error *error;
} parser;

static bool locate_error(const parser *p, gft_json_value node) {
    return gft_json->locate(p->reader.document, node, p->error);
}

static bool read_key(const parser *p, gft_json_value node, uint16_t *key) {
    gft_spelling spelling = {.wanted = gft_json->text(node)};
    if (!spelling.wanted) {
        return gft_fail(p->error, "expected a key's name, such as \"space\"") ||
               locate_error(p, node);
    }
    for (*key = 0; *key < GFT_KEY_COUNT; ++*key) {
        const char *name = gft_input->key_name((gft_key)*key).text;
        if (name && strcmp(name, spelling.wanted) == 0) {
            return true;
        }
        if (name) {
            gft_names->consider(&spelling, name);
        }
    }
    return gft_fail(p->error, "there is no key \"%s\"%s", spelling.wanted,
                    gft_names->hint(&spelling)) ||
           locate_error(p, node);
}

// A list of names, or one alone.
static bool read_keys(const parser *p, gft_json_value node, actions_keys *keys) {
    if (gft_json->kind(node) != GFT_JSON_ARRAY) {
        return !node || read_key(p, node, &keys->items[keys->count++]);
    }
    for (gft_json_value item = gft_json->first(node); item; item = gft_json->next(item)) {
        if (keys->count == MAX_KEYS) {
            return gft_fail(p->error, "there are more than %d keys", MAX_KEYS) ||
                   locate_error(p, item);
        }
        if (!read_key(p, item, &keys->items[keys->count++])) {
            return false;
        }
    }
    return true;
}

static bool read_group(const parser *p, gft_json_value group, bool axes) {
    if (group && gft_json->kind(group) != GFT_JSON_OBJECT) {
        return gft_fail(p->error, "expected an object, with a name for each") ||
               locate_error(p, group);
    }
    for (gft_json_value node = gft_json->first(group); node; node = gft_json->next(node)) {
        if (actions_find(p->bindings, gft_json->key(node))) {
            return gft_fail(p->error, "\"%s\" is named twice", gft_json->key(node)) ||
                   locate_error(p, node);
        }
        actions_binding *binding = &p->bindings->items[p->bindings->count++];
        binding->name = gft_names->intern(gft_json->key(node));
        actions_axis sides = {.more = axes ? NULL : node};
        if ((axes &&
             !gft_json->read(&p->reader, node, gft_type_of(actions_axis), &sides, p->error)) ||
            !read_keys(p, sides.less, &binding->less) ||
            !read_keys(p, sides.more, &binding->more)) {
            return false;
        }
    }
    return true;
}

static size_t count_members(gft_json_value group) {
    size_t count = 0;
    for (gft_json_value node = gft_json->first(group); node; node = gft_json->next(node)) {
        count++;
    }
    return count;
}

static actions_bindings *make_bindings(gft_load *load, size_t room) {
    actions_bindings *bindings = gft_new(load->allocator, actions_bindings, 1);
    actions_binding *items = gft_new(load->allocator, actions_binding, room + 1);
    if (!bindings || !items) {
        gft_fail(&load->error, "out of memory");
        return NULL;
    }
    bindings->items = items;
    load->data = bindings;
    return bindings;
}

bool actions_load(gft_load *load) {
    gft_json_document *document = gft_json->parse(load->bytes, load->path, &load->error);
    parser p = {.reader = {.document = document}, .error = &load->error};
    actions_document groups = {0};
    bool ok = document && gft_json->check_version(document, ACTIONS_VERSION, p.error) &&
              gft_json->read(&p.reader, gft_json->root(document), gft_type_of(actions_document),
                             &groups, p.error);
    const size_t count = count_members(groups.actions) + count_members(groups.axes);
    if (ok && count > MAX_BINDINGS) {
        ok = gft_fail(p.error, "it has more than %d actions and axes", MAX_BINDINGS);
    }
    p.bindings = ok ? make_bindings(load, count) : NULL;
    ok = p.bindings && read_group(&p, groups.actions, false) && read_group(&p, groups.axes, true);
    gft_json->close(document);
    return ok;
}

bool actions_make_empty(gft_load *load) {
    return make_bindings(load, 0) != NULL;
}

const actions_binding *actions_find(const actions_bindings *bindings, const char *name) {
    for (uint32_t i = 0; i < bindings->count; i++) {
        if (strcmp(gft_name_text(bindings->items[i].name), name) == 0) {
            return &bindings->items[i];
        }
    }
    return NULL;
}
