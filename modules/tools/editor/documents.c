// The tabs for files: the fields of materials, tuning files and settings, and the list of the edits
// that are not kept.
#include "state.h"

enum { MOST_DOCUMENTS = 512, MOST_UNKEPT = 200 };

typedef struct document_list {
    const char *titles[MOST_DOCUMENTS];
    gft_handle files[MOST_DOCUMENTS]; // null for a module's settings
    uint32_t count;
    int chosen;
} document_list;

static void choose(gft_handle file, gft_name module) {
    gft_resource->retain(file);
    gft_resource->release(editor->document);
    editor->document = file;
    editor->module = module;
}

void documents_choose(gft_name path) {
    const gft_handle file = gft_resource->load(gft_type_of(gft_material), path.text);
    choose(file, (gft_name){0});
    gft_resource->release(file);
    editor->tab = EDITOR_FILES;
}

static void add_document(document_list *list, const char *title, gft_handle file, bool is_chosen) {
    if (list->count < MOST_DOCUMENTS) {
        list->chosen = is_chosen ? (int)list->count : list->chosen;
        list->titles[list->count] = title;
        list->files[list->count++] = file;
    }
}

static void list_documents(document_list *list) {
    const gft_type *type;
    const void *value;
    gft_module_info module;
    for (gft_handle at = {0}; at = gft_resource->next(at), !gft_is_null(at);) {
        if (gft_inspect->file_value(at, &type, &value)) {
            add_document(list, gft_resource->info(at).path, at, gft_same(at, editor->document));
        }
    }
    for (uint32_t i = 0; gft_host->module_at(i, &module); i++) {
        if (module.settings_type) {
            add_document(list, module.name, (gft_handle){0}, module.name == editor->module.text);
        }
    }
}

static void show_fields(const char *key, const char *name, const gft_type *type,
                        const void *value) {
    request made;
    request_open(&made, "set_file");
    gft_json->write_text(made.json, key, name);
    gft_ui->push_id(gft_hash_text(name));
    request_show_fields(&made, "values", 0, (gft_fields){.type = type, .value = value});
    gft_ui->pop_id();
}

void documents_show(void) {
    document_list list = {.chosen = -1};
    const gft_type *type;
    const void *value;
    gft_module_info module;
    list_documents(&list);
    gft_ui->text("Materials, tuning files, and the modules' settings",
                 &(gft_text_style){.color = gft_ui->theme()->faint});
    if (gft_ui->list("documents", list.titles, list.count, &list.chosen, 7) && list.chosen >= 0) {
        const gft_handle file = list.files[list.chosen];
        choose(file,
               gft_is_null(file) ? gft_names->intern(list.titles[list.chosen]) : (gft_name){0});
    }
    if (gft_inspect->file_value(editor->document, &type, &value)) {
        show_fields("file", gft_resource->info(editor->document).path, type, value);
    }
    for (uint32_t i = 0; gft_host->module_at(i, &module); i++) {
        if (module.name == editor->module.text && module.settings_type) {
            show_fields("module", module.name, module.settings_type, module.settings);
        }
    }
}

static void request_for(const char *command, const gft_unkept *edit) {
    request made;
    request_open(&made, command);
    if (edit->component) {
        request_entity(&made, "entity", edit->entity);
        gft_json->write_text(made.json, "component", edit->component->name);
    } else {
        gft_json->write_text(made.json, "file", edit->file);
    }
    request_send(&made, 0);
}

static void show_unkept(const gft_unkept *edit) {
    char title[256];
    (void)snprintf(
        title, sizeof title, "%s%s%s", edit->component ? gft_scene->name(edit->entity) : edit->file,
        edit->component ? ": " : "", edit->component ? gft_type_title(edit->component) : "");
    gft_ui->row(3, (const float[]){0, editor_em(3), editor_em(3.6f)});
    gft_ui->text(title, &(gft_text_style){.color = gft_color_hex(GFT_MARK_UNKEPT)});
    if (gft_ui->button("Keep")) {
        request_for("keep", edit);
    }
    if (gft_ui->button("Revert")) {
        request_for("revert", edit);
    }
    if (edit->conflict) {
        gft_ui->text(edit->conflict, &(gft_text_style){.color = EDITOR_BAD});
    }
}

void documents_show_unkept(void) {
    gft_unkept edit;
    uint32_t count = 0;
    for (; count < MOST_UNKEPT && gft_inspect->unkept_at(count, &edit); count++) {
        gft_ui->push_id(count);
        show_unkept(&edit);
        gft_ui->pop_id();
    }
    if (!count) {
        gft_ui->text("The files have every edit.",
                     &(gft_text_style){.color = gft_ui->theme()->faint});
    } else if (gft_ui->button("Revert all")) {
        request_plain("revert", "{}");
    }
}
