// Reads a set's files, each once.
#include "sets/layers.h"

#include "install/paths.h"
#include "platform/library.h"
#include "sets/set_search.h"

#include <graft/platform.h>
#include <graft/types.h>
#include <graft/watch.h>

enum { SET_VERSION = 1, MOST_EXTENDS = 32 };

// A file that is being read, and the one that extends it.
typedef struct reading {
    const struct reading *child;
    int depth;
    layer_list *layers;
    name_list *files;
    uint64_t floor; // the layers that were there before
    set_layer layer;
    gft_error *error;
} reading;

static bool read_layer(reading r);

static void free_layer(set_layer *layer) {
    gft_types->release(gft_type_of(set_keys), &layer->keys, 1);
    gft_array_free(&layer->headers);
    gft_json->close(layer->document);
}

// The count if it has not been read.
static uint32_t index_of(const layer_list *layers, gft_name path) {
    uint32_t index = 0;
    while (index < layers->count && !is_same_file(layers->items[index].path, path)) {
        index++;
    }
    return index;
}

static bool fail_at(const reading *r, gft_json_value node) {
    return layer_locate(&r->layer, node, r->error);
}

static bool read_base(reading *r, gft_json_value node) {
    const char *name = gft_json->text(node);
    if (!name) {
        return gft_fail(r->error, "expected a set's name or path, or a list of them") ||
               fail_at(r, node);
    }
    if (!name[0]) {
        return true;
    }
    gft_name path = find_set(r->layer.folder.text, name, r->layer.path, r->error);
    gft_path real;
    if (!path.text && gft_platform->real_path(&real, r->layer.folder.text)) {
        path = find_set(real.text, name, r->layer.path, NULL); // beside a folder that is linked to
    }
    if (!path.text) {
        return fail_at(r, node);
    }
    for (const reading *above = r; above; above = above->child) {
        if (is_same_file(above->layer.path, path)) {
            return gft_fail(r->error, "%s extends itself, through this file", path.text) ||
                   fail_at(r, node);
        }
    }
    if (r->depth == MOST_EXTENDS) {
        return gft_fail(r->error, "more than %d sets extend one another", MOST_EXTENDS) ||
               fail_at(r, node);
    }
    if (index_of(r->layers, path) == r->layers->count &&
        !read_layer((reading){r, r->depth + 1, r->layers, r->files, r->floor, .layer.path = path,
                              .error = r->error})) {
        return false;
    }
    const uint32_t index = index_of(r->layers, path);
    const set_layer *base = &r->layers->items[index];
    r->layer.bases |= base->bases | (uint64_t)1 << index;
    bool ok = true;
    for (uint32_t i = 0; ok && i < base->headers.count; i++) {
        ok = name_list_add(&r->layer.headers, base->headers.items[i]);
    }
    return ok || gft_fail(r->error, "out of memory");
}

static bool read_bases(reading *r) {
    const gft_json_value extends = r->layer.keys.extends;
    if (gft_json->kind(extends) != GFT_JSON_ARRAY) {
        return !extends || read_base(r, extends);
    }
    bool ok = true;
    for (gft_json_value node = gft_json->first(extends); ok && node; node = gft_json->next(node)) {
        ok = read_base(r, node);
    }
    return ok;
}

set_entry layer_entry(const set_layer *layer, gft_json_value node) {
    const char *text = gft_json->text(node);
    set_entry entry = {.document = layer->document, .node = node};
    char name[256];
    const bool has_suffix = gft_path_ends_with(text, OS_LIBRARY_SUFFIX);
    if (has_suffix || strpbrk(text, "/\\")) {
        gft_path path;
        (void)snprintf(path.text, sizeof path.text, "%s%s", text,
                       has_suffix ? "" : OS_LIBRARY_SUFFIX);
        entry.path = path_name(layer->folder.text, path.text);
        text = gft_path_name(gft_name_text(entry.path));
        (void)snprintf(name, sizeof name, "%.*s",
                       text[0] ? (int)(strlen(text) - strlen(OS_LIBRARY_SUFFIX)) : 0, text);
        text = name;
    }
    entry.name = gft_names->intern(text);
    return entry;
}

bool layer_add_folders(const set_layer *layer, const char *key, bool must_exist, name_list *folders,
                       gft_error *error) {
    for (gft_json_value node = gft_json->first(layer_key(layer, key)); node;
         node = gft_json->next(node)) {
        const gft_name folder = path_name(layer->folder.text, gft_json->text(node));
        if (!name_list_add(folders, folder)) {
            return gft_fail(error, "the path is too long") || layer_locate(layer, node, error);
        }
        if (must_exist && gft_platform->entry_kind(folder.text) != GFT_ENTRY_FOLDER) {
            return gft_fail(error, "there is no folder %s", folder.text) ||
                   layer_locate(layer, node, error);
        }
    }
    return true;
}

static bool parse(reading *r) {
    set_layer *layer = &r->layer;
    gft_file text;
    gft_error cause;
    if (!gft_watch->read_file(layer->path.text, (gft_allocator){0}, &text, &cause)) {
        return gft_fail(r->error, "cannot read %s: %s", layer->path.text, cause.message);
    }
    layer->document = gft_json->parse(gft_file_bytes(text), layer->path.text, r->error);
    gft_file_free(&text);
    layer->folder = path_name(layer->path.text, "..");
    return layer->document && (layer->folder.text || gft_fail(r->error, "out of memory")) &&
           gft_json->check_version(layer->document, SET_VERSION, r->error) &&
           gft_json->read(&(gft_json_reader){.document = layer->document},
                          gft_json->root(layer->document), gft_type_of(set_keys), &layer->keys,
                          r->error);
}

static bool read_layer(reading r) {
    if (r.files) {
        name_list_add(r.files, r.layer.path);
    }
    r.layer.bases = r.floor;
    const bool ok =
        parse(&r) && layer_add_folders(&r.layer, "headers", true, &r.layer.headers, r.error) &&
        read_bases(&r) &&
        (r.layers->count < MOST_LAYERS || gft_fail(r.error, "%s: a set is made of at most %d files",
                                                   r.layer.path.text, MOST_LAYERS)) &&
        (gft_array_push(r.layers, r.layer) || gft_fail(r.error, "out of memory"));
    if (!ok) {
        free_layer(&r.layer);
    }
    return ok;
}

bool layers_add(layer_list *layers, gft_name path, name_list *files, gft_error *error) {
    const uint64_t floor =
        layers->count < MOST_LAYERS ? ((uint64_t)1 << layers->count) - 1 : UINT64_MAX;
    return index_of(layers, path) < layers->count || read_layer((reading){.layers = layers,
                                                                          .files = files,
                                                                          .floor = floor,
                                                                          .layer.path = path,
                                                                          .error = error});
}

void layers_free(layer_list *layers) {
    for (uint32_t i = 0; i < layers->count; i++) {
        free_layer(&layers->items[i]);
    }
    gft_array_free(layers);
}
