// Looks through a set's folders for modules, without starting any.
#include "sets/catalog.h"

#include "modules/build.h"
#include "sets/search.h"

#include <stdlib.h>

typedef struct provider_search {
    const char *interface;
    gft_name found;
} provider_search;

static int by_text(const void *a, const void *b) {
    return strcmp(((const gft_name *)a)->text, ((const gft_name *)b)->text);
}

void catalog_each_module(const module_set *set, gft_catalog_fn visit, void *context) {
    name_list names = {0};
    for (uint32_t i = 0; i < set->module_folders.count; i++) {
        list_stems(set->module_folders.items[i].text, OS_LIBRARY_SUFFIX, &names);
    }
    for (uint32_t i = 0; i < set->entries.count; i++) {
        name_list_add(&names, set->entries.items[i].name);
    }
    if (names.count) {
        qsort(names.items, names.count, sizeof *names.items, by_text);
    }
    for (uint32_t i = 0; i < names.count; i++) {
        const set_entry *listed = set_entry_named(set, names.items[i]);
        gft_error problem;
        const gft_name path = find_library(
            set, listed ? listed : &(set_entry){.name = names.items[i]}, listed ? &problem : NULL);
        module_build *code =
            path.text ? build_load(path.text, names.items[i].text, &problem) : NULL;
        if (listed || path.text) {
            visit(&(gft_catalog_entry){.name = names.items[i].text,
                                       .path = gft_name_text(path),
                                       .problem = code ? NULL : problem.message,
                                       .module = code ? &code->desc : NULL},
                  context);
        }
        build_free(code);
    }
    gft_array_free(&names);
}

bool catalog_provides(const gft_module_desc *module, const char *interface) {
    for (uint32_t i = 0; i < module->interface_count; i++) {
        const gft_interface_use *use = &module->interfaces[i];
        if (use->role == GFT_ROLE_PROVIDES && strcmp(use->describe()->name, interface) == 0) {
            return true;
        }
    }
    return false;
}

static void check_provider(const gft_catalog_entry *entry, void *context) {
    provider_search *search = context;
    if (entry->module && !search->found.text &&
        catalog_provides(entry->module, search->interface)) {
        search->found = gft_names->intern(entry->name);
    }
}

gft_name catalog_provider(const module_set *set, const char *interface) {
    provider_search search = {.interface = interface};
    catalog_each_module(set, check_provider, &search);
    return search.found;
}
