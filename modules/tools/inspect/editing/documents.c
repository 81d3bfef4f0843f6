// Edits of the files that are one described value each: materials, tuning files, and the settings
// in the set.
#include "scene_edit.h"

typedef struct document_edit {
    gft_name path;
    const gft_type *type;
    const void *value;
    const char *module; // whose settings it is, or NULL
} document_edit;

bool inspect_file_value(gft_handle resource, const gft_type **type, const void **value) {
    const gft_resource_info info = gft_resource->info(resource);
    if (!gft_resource_has_loaded(resource) || !info.file ||
        !gft_path_ends_with(info.file, ".json")) {
        return false;
    }
    if (info.type->name == gft_type_of(gft_material)->name) {
        *type = gft_type_of(gft_material_data);
        *value = gft_resource->get(info.type, resource);
        return true;
    }
    gft_handle file;
    for (uint32_t i = 0; gft_tuning && gft_tuning->file_at(i, &file, type); i++) {
        if (gft_same(file, resource)) {
            *value = gft_tuning->get(*type, info.path);
            return true;
        }
    }
    return false;
}

bool inspect_file_named(const char *path, gft_handle *resource, gft_error *error) {
    const gft_type *type;
    const void *value;
    for (*resource = (gft_handle){0};
         gft_resource && (*resource = gft_resource->next(*resource), !gft_is_null(*resource));) {
        if (strcmp(gft_resource->info(*resource).path, path) == 0 &&
            inspect_file_value(*resource, &type, &value)) {
            return true;
        }
    }
    return gft_fail(error, "\"%s\" is no material or tuning file that has been loaded", path);
}

static bool spell(const gft_type *type, gft_handle handle, gft_path *text, void *context,
                  gft_error *error) {
    return type->family == gft_type_of(gft_model)->family
               ? edit_spell_resource(((const document_edit *)context)->path, handle, text, error)
               : gft_fail(error, "this file cannot name a %s", gft_type_title(type));
}

static gft_json_value open_member(gft_json_draft *draft, gft_json_value object, const char *key) {
    const gft_json_value member = gft_json->member(object, key);
    return member ? member : gft_json_edit->insert(draft, (gft_json_slot){object, NULL, key}, "{}");
}

// A material's parameters have no fields of their own, so they are written as they are given.
static void put_parameters(gft_json_draft *draft, gft_json_value root, gft_json_value given) {
    gft_json_text text = {0};
    for (gft_json_value member = gft_json->first(given); member; member = gft_json->next(member)) {
        text.count = 0;
        gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
        gft_json->write(writer, NULL, gft_type_of(gft_json_value), &member);
        gft_json_edit->assign(
            draft,
            open_member(draft, open_member(draft, root, "parameters"), gft_json->key(member)),
            gft_json->finish(writer, NULL) ? text.items : "");
    }
    gft_array_free(&text);
}

// The runtime reads the set between frames, so the draft may be ahead of the module's settings.
static bool splice(gft_call *call, document_edit *edit, gft_json_draft *draft, const char *within,
                   gft_json_value given) {
    gft_json_value object = gft_json_edit->root(draft);
    gft_call own = {.document = gft_json_edit->document(draft)};
    const gft_json_value written =
        edit->module ? gft_json->member(gft_json->member(object, "settings"), edit->module) : NULL;
    inspect_value before = {edit->type,
                            inspect_edited_copy(&own, edit->type, edit->value, "", written)};
    inspect_value after = {
        edit->type,
        before.data ? inspect_edited_copy(call, edit->type, before.data, within, given) : NULL};
    if (after.data && edit->type == gft_type_of(gft_material_data)) {
        put_parameters(draft, object, ((gft_material_data *)after.data)->parameters);
        ((gft_material_data *)after.data)->parameters = NULL;
    }
    if (after.data && !values_are_equal(before, after)) {
        object = edit->module
                     ? open_member(draft, open_member(draft, object, "settings"), edit->module)
                     : object;
        gft_json_edit->update(draft, object,
                              &(gft_json_change){sizeof(gft_json_change), edit->type, before.data,
                                                 after.data, spell, edit});
    }
    const bool spliced =
        after.data || (!before.data && gft_fail(&call->error, "%s", own.error.message));
    value_free(&before);
    value_free(&after);
    return spliced;
}

static bool edit_document(gft_call *call, document_edit *edit, inspect_file *file,
                          const char *within, gft_json_value given) {
    gft_error *error = &call->error;
    gft_json_draft *draft =
        gft_json_edit->open(text_bytes(file->draft), file_title(file->path), error);
    uint64_t text;
    const bool edited = draft && splice(call, edit, draft, within, given) &&
                        scene_edit_print(&(scene_edit){.error = error}, draft, &text) &&
                        step_put_draft(file, text, error);
    gft_json_edit->close(draft);
    return edited;
}

GFT_STRUCT(inspect_set_file,
    (text(1024), file),  // a material or a tuning file
    (text(128), module), // or else the module whose settings are meant
    (gft_json_value, values),
    (text(1024), within));

static bool set_values(gft_call *call, const inspect_set_file *asked) {
    gft_error *error = &call->error;
    gft_module_info module = {0};
    gft_handle resource = {0};
    if (!asked->values || !asked->file[0] == !asked->module[0]) {
        return gft_fail(error, "give \"values\", and either \"file\" or \"module\"");
    }
    if (asked->file[0] ? !inspect_file_named(asked->file, &resource, error)
                       : !inspect_module_named(asked->module, &module, error)) {
        return false;
    }
    if (asked->module[0] && !(module.settings_type && gft_host->set_file())) {
        return gft_fail(error, "the module \"%s\" has no settings", module.name);
    }
    inspect_file *file =
        file_open(module.name ? gft_host->set_file() : gft_resource->info(resource).file, error);
    document_edit edit = {
        .type = module.settings_type, .value = module.settings, .module = module.name};
    if (!file || !(module.name || inspect_file_value(resource, &edit.type, &edit.value) ||
                   gft_fail(error, "%s no longer loads", asked->file))) {
        return false;
    }
    edit.path = file->path;
    return edit_document(call, &edit, file, asked->within, asked->values);
}

GFT_COMMAND(set_file, inspect_set_file, asked,
            "Edits the draft of a material, a tuning file or a module's settings") {
    return edit_begin(&call->error) && edit_end("set_file", set_values(call, asked), &call->error);
}

void documents_attach(void) {
    inspect_add_file_command(&set_file_command);
}
