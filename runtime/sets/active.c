// Holds the set that is in force, and shows its files to tools.
#include "sets/active.h"

#include "sets/search.h"
#include "sets/settings.h"

#include <graft/host.h>

static module_set active;
static module_set awaiting; // empty unless a saved set lacks a library

const module_set *active_set(void) {
    return &active;
}

void active_set_replace(module_set next) {
    set_free(&active);
    set_free(&awaiting);
    active = next;
}

void active_set_await(module_set next) {
    set_free(&awaiting);
    awaiting = next;
}

// NULL past the last.
static const set_layer *layer_at(uint32_t index) {
    const layer_list *layers = awaiting.layers.count ? &awaiting.layers : &active.layers;
    return index < layers->count ? &layers->items[index] : NULL;
}

static bool file_at(uint32_t index, gft_set_file *file) {
    const set_layer *layer = layer_at(index);
    if (layer) {
        *file = (gft_set_file){.path = layer->path,
                               .folder = layer->folder,
                               .headers = layer->headers.items,
                               .header_count = layer->headers.count,
                               .bases = layer->bases};
    }
    return layer != NULL;
}

static bool read_settings(uint32_t index, const gft_type *type, void *value, gft_error *error) {
    const gft_name module = {gft_host->module_name(gft_host->caller())};
    return layer_at(index) ? settings_read_layer(layer_at(index), module, type, value, error)
                           : settings_read_overrides(module, type, value, error);
}

const gft_sets_api *gft_sets = &(const gft_sets_api){file_at, read_settings, redirect_libraries};
