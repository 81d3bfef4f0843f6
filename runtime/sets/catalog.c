// Looks through folders for sets and modules, without starting any.
#include "sets/catalog.h"

#include "install/paths.h"
#include "modules/build.h"
#include "sets/search.h"

#include <graft/runtime.h>

#include <stdlib.h>

typedef struct provider_search {
    const char *interface;
    gft_name found;
} provider_search;

static int by_text(const void *a, const void *b) {
    return strcmp(((const gft_name *)a)->text, ((const gft_name *)b)->text);
}

static void each_module(const module_set *set, gft_catalog_fn visit, void *context) {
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
        generation *code =
            path.text ? generation_load(path.text, names.items[i].text, &problem) : NULL;
        if (listed || path.text) {
            visit(&(gft_catalog_entry){.name = names.items[i].text,
                                       .path = gft_name_text(path),
                                       .problem = code ? NULL : problem.message,
                                       .module = code ? &code->desc : NULL},
                  context);
        }
        generation_free(code);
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
    each_module(set, check_provider, &search);
    return search.found;
}

bool gft_runtime_list_modules(gft_runtime *runtime, const char *set_name, gft_catalog_fn visit,
                              void *context, gft_error *error) {
    (void)runtime;
    module_set set;
    if (!set_read(&set, set_name, NULL, NULL, error)) {
        return false;
    }
    each_module(&set, visit, context);
    set_free(&set);
    return true;
}

static void visit_set(const char *name, gft_catalog_fn visit, void *context) {
    char file_name[272];
    (void)snprintf(file_name, sizeof file_name, "%s.json", name);
    const char *path = gft_name_text(path_name(install_paths()->sets.text, file_name));
    module_set set;
    gft_error problem;
    name_list members = {0};
    const bool ok = set_read(&set, path, NULL, NULL, &problem);
    for (uint32_t i = 0; i < set.entries.count; i++) {
        name_list_add(&members, set.entries.items[i].name);
    }
    visit(&(gft_catalog_entry){.name = name,
                               .path = path,
                               .problem = ok ? NULL : problem.message,
                               .description = gft_name_text(set.description),
                               .modules = members.items,
                               .module_count = members.count},
          context);
    gft_array_free(&members);
    set_free(&set);
}

void gft_runtime_list_sets(gft_runtime *runtime, gft_catalog_fn visit, void *context) {
    (void)runtime;
    name_list names = {0};
    list_stems(install_paths()->sets.text, ".json", &names);
    for (uint32_t i = 0; i < names.count; i++) {
        visit_set(names.items[i].text, visit, context);
    }
    gft_array_free(&names);
}
