// Fills a module's settings from the set and the overrides.
#include "sets/settings.h"

#include "types/values.h"

typedef struct override {
    gft_name whole;
    gft_name module;
    const char *keys; // within `whole`, up to the '='
    const char *value;
} override;

static GFT_ARRAY(override) overrides;

static bool add_override(const module_set *set, const char *text, gft_error *error) {
    const gft_name whole = gft_names->intern(text);
    const size_t length = strcspn(text, ".=");
    if (!whole.text || length == 0 || text[length] != '.' || !strchr(text, '=')) {
        return gft_fail(error, "the setting \"%s\" is not of the form MODULE.KEY=VALUE", text);
    }
    char name[256];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, text);
    const override added = {whole, gft_names->intern(name), whole.text + length + 1,
                            strchr(whole.text, '=') + 1};
    if (!set_entry_named(set, added.module)) {
        gft_error cause;
        set_fail_unknown_module(set, name, "", &cause);
        return gft_fail(error, "the setting %s: %s", text, cause.message);
    }
    return gft_array_push(&overrides, added) || gft_fail(error, "out of memory");
}

bool settings_open(const module_set *set, const char *const *texts, uint32_t count,
                   gft_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = add_override(set, texts[i], error);
    }
    return ok;
}

void settings_close(void) {
    gft_array_free(&overrides);
}

static bool append(gft_json_text *buffer, const char *text, size_t length, bool escaped) {
    bool ok = true;
    for (size_t i = 0; ok && i < length; i++) {
        const bool special = escaped && (text[i] == '"' || text[i] == '\\' || text[i] == '\n');
        ok = (!special || gft_array_push(buffer, '\\')) &&
             gft_array_push(buffer, special && text[i] == '\n' ? 'n' : text[i]);
    }
    return ok;
}

// "a.b=1" is the document {"a":{"b":1}}.
static gft_json_document *document_of(const override *o, bool as_text, gft_error *error) {
    gft_json_text text = {0};
    bool ok = true;
    size_t depth = 0;
    for (const char *key = o->keys; ok && key < o->value; depth++) {
        const size_t length = strcspn(key, ".=");
        ok = append(&text, "{\"", 2, false) && append(&text, key, length, true) &&
             append(&text, "\":", 2, false);
        key += length + 1;
    }
    ok = ok && append(&text, "\"", as_text, false) &&
         append(&text, o->value, strlen(o->value), as_text) && append(&text, "\"", as_text, false);
    while (ok && depth--) {
        ok = append(&text, "}", 1, false);
    }
    gft_fail(error, "out of memory");
    gft_json_document *document =
        ok ? gft_json->parse((gft_bytes){(const uint8_t *)text.items, text.count}, NULL, error)
           : NULL;
    gft_array_free(&text);
    return document;
}

static bool read_over(const gft_json_document *document, gft_json_value node, const gft_type *type,
                      void *value, gft_error *error) {
    return gft_json->read(&(gft_json_reader){.document = document}, node, type, value, error);
}

// The value is tried as JSON and then as text. If both fail, the error for JSON is reported.
static bool apply_override(const override *o, const gft_type *type, void *value, gft_error *error) {
    gft_error causes[2];
    bool is_json = false;
    for (int as_text = 0; as_text < 2; as_text++) {
        gft_json_document *document = document_of(o, as_text, &causes[as_text]);
        const bool ok = document && read_over(document, gft_json->root(document), type, value,
                                              &causes[as_text]);
        is_json = is_json || (document && !as_text);
        gft_json->close(document);
        if (ok) {
            return true;
        }
    }
    return gft_fail(error, "the setting %s: %s", o->whole.text, causes[is_json ? 0 : 1].message);
}

bool settings_read_layer(const set_layer *layer, gft_name module, const gft_type *type, void *value,
                         gft_error *error) {
    gft_json_value node = gft_json->member(layer->keys.settings, module.text);
    if (!type && gft_json->first(node)) {
        return gft_fail(error, "the module \"%s\" has no settings", module.text) ||
               layer_locate(layer, node, error);
    }
    return !type || read_over(layer->document, node, type, value, error);
}

bool settings_read_overrides(gft_name module, const gft_type *type, void *value, gft_error *error) {
    for (uint32_t i = 0; i < overrides.count; i++) {
        const override *o = &overrides.items[i];
        if (o->module.text == module.text &&
            !(type ? apply_override(o, type, value, error)
                   : gft_fail(error, "the setting %s: the module \"%s\" has no settings",
                              o->whole.text, module.text))) {
            return false;
        }
    }
    return true;
}

bool settings_read_over(const module_set *set, gft_name module, const gft_type *type, void *value,
                        gft_error *error) {
    for (uint32_t i = 0; i < set->layers.count; i++) {
        if (!settings_read_layer(&set->layers.items[i], module, type, value, error)) {
            return false;
        }
    }
    return settings_read_overrides(module, type, value, error);
}

bool settings_read(const module_set *set, gft_name module, const gft_type *type, void **value,
                   gft_error *error) {
    *value = type ? value_new(type) : NULL;
    if (type && !*value) {
        return gft_fail(error, "out of memory");
    }
    if (!settings_read_over(set, module, type, *value, error)) {
        value_delete(type, *value);
        *value = NULL;
        return false;
    }
    return true;
}
