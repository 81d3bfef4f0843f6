// Writes the schemas of a set's files, from its modules' libraries.
#include "install/paths.h"
#include "modules/tables.h"
#include "platform/files.h"
#include "sets/search.h"
#include "tools/describe/json_schema.h"

#include <graft/runtime.h>

typedef struct job {
    gft_schemas_desc desc;
    gft_name folder;
    name_list inputs; // the set's files and libraries
    offerer_list modules;
    type_list components;
    gft_error *error;
} job;

static bool load_module(job *j, const module_set *set, const set_entry *entry) {
    const gft_name path = find_library(set, entry, j->error);
    gft_error cause;
    module_build *code = path.text ? build_load(path.text, entry->name.text, &cause) : NULL;
    name_list_add(&j->inputs, path.text ? path : library_candidate(set, entry, 0));
    if (!code) {
        return j->desc.is_build_step ||
               (path.text && gft_fail(j->error, "%s: %s", path.text, cause.message));
    }
    const offerer added = {code, gft_path_below(install_paths()->modules.text, path.text) != NULL};
    if (!gft_array_push(&j->modules, added)) {
        build_free(code);
        return gft_fail(j->error, "out of memory");
    }
    return offers_add_structs(&j->modules, j->modules.count - 1, &j->components) ||
           gft_fail(j->error, "out of memory");
}

static const char *path_of(const job *j, const char *name) {
    char file[256];
    (void)snprintf(file, sizeof file, "%s.schema.json", name);
    return gft_name_text(path_name(j->folder.text, file));
}

static bool write_formats(const job *j, const module_build *code) {
    const schema_scope scope = {code, &j->modules, &j->components};
    const char *clause = code->desc.formats;
    bool ok = true;
    for (clause_item item; ok && offers_next_item(code, &clause, &item);) {
        ok = !item.type ||
             json_schema_write_file(path_of(j, item.name), item.type, &scope, j->error);
    }
    return ok;
}

// As make reads it.
static bool add_escaped(gft_json_text *rule, const char *path, const char *after) {
    bool ok = true;
    for (const char *c = path; ok && *c; c++) {
        ok = (!strchr(" #$", *c) || gft_array_push(rule, *c == '$' ? '$' : '\\')) &&
             gft_array_push(rule, *c);
    }
    for (const char *c = after; ok && *c; c++) {
        ok = gft_array_push(rule, *c);
    }
    return ok;
}

static bool write_dependencies(const job *j) {
    gft_json_text rule = {0};
    bool ok = add_escaped(&rule, path_of(j, "set"), ": ");
    for (uint32_t i = 0; ok && i < j->inputs.count; i++) {
        ok = add_escaped(&rule, j->inputs.items[i].text, i + 1 < j->inputs.count ? " " : "\n");
    }
    ok = (ok || gft_fail(j->error, "out of memory")) &&
         os_write_file(gft_name_text(path_name(j->folder.text, "schemas.d")),
                       (gft_bytes){(const uint8_t *)rule.items, rule.count}, j->error);
    gft_array_free(&rule);
    return ok;
}

static bool write_all(job *j) {
    gft_path folder;
    gft_error cause = {"the path is too long"};
    if (!os_absolute_path(&folder, j->desc.folder) || !os_make_folder(folder.text, &cause)) {
        return gft_fail(j->error, "cannot make the folder %s: %s", j->desc.folder, cause.message);
    }
    j->folder = gft_names->intern(folder.text);
    bool ok = j->folder.text || gft_fail(j->error, "out of memory");
    for (uint32_t i = 0; ok && i < j->modules.count; i++) {
        ok = write_formats(j, j->modules.items[i].code);
    }
    return ok && (!j->desc.is_build_step || write_dependencies(j)) &&
           json_schema_write_file(path_of(j, "set"), gft_type_of(set_keys),
                                  &(schema_scope){tables_of_runtime(), &j->modules, &j->components},
                                  j->error);
}

bool gft_runtime_write_schemas(gft_runtime *runtime, const gft_schemas_desc *desc,
                               gft_error *error) {
    (void)runtime;
    job j = {.error = error};
    gft_desc_copy(gft_schemas_desc, &j.desc, desc);
    module_set set;
    bool ok = set_read(&set, j.desc.set, &j.inputs, error);
    for (uint32_t i = 0; ok && i < set.entries.count; i++) {
        ok = load_module(&j, &set, &set.entries.items[i]);
    }
    ok = ok && write_all(&j);
    while (j.modules.count) {
        build_free(gft_array_pop(&j.modules).code);
    }
    gft_array_free(&j.modules);
    gft_array_free(&j.components);
    gft_array_free(&j.inputs);
    set_free(&set);
    return ok;
}
