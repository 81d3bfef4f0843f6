// Answers questions about sets and modules without starting any: what there is, and the settings.
#include "install/paths.h"
#include "sets/catalog.h"
#include "sets/search.h"
#include "sets/settings.h"

#include <graft/runtime.h>

bool gft_runtime_list_modules(gft_runtime *runtime, const char *set_name, gft_catalog_fn visit,
                              void *context, gft_error *error) {
    (void)runtime;
    module_set set;
    if (!set_read(&set, set_name, NULL, error)) {
        return false;
    }
    catalog_each_module(&set, visit, context);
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
    const bool ok = set_read(&set, path, NULL, &problem);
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

bool gft_runtime_read_settings(gft_runtime *runtime, const char *set_name, const char *module,
                               const gft_type *type, void *value, gft_path *set_file,
                               gft_error *error) {
    (void)runtime;
    module_set set;
    if (!set_read(&set, set_name, NULL, error)) {
        return false;
    }
    const gft_name name = gft_names->intern(module);
    gft_path_join(set_file, "", gft_name_text(set.path));
    const bool ok =
        !set_entry_named(&set, name) || settings_read_over(&set, name, type, value, error);
    set_free(&set);
    return ok;
}
