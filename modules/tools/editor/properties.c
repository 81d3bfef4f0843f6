// The panel of properties: the selected entity's components, and what is done with prefabs.
#include "state.h"

enum { MOST_COMPONENTS = 512 };

static void show_faint(const char *text) {
    gft_ui->text(text, &(gft_text_style){.color = gft_ui->theme()->faint});
}

// All that are selected get it or lose it.
static void set_component(const char *name, bool is_added) {
    request made;
    request_open(&made, "set");
    request_selection(&made);
    if (is_added) {
        request_component(&made, name);
    } else {
        gft_json->begin_object(made.json, "components");
        gft_json->write(made.json, name, gft_type_of(gft_json_value), &(gft_json_value){NULL});
    }
    request_send(&made, is_added ? 2 : 1);
}

// An edit is of all that are selected and have the component.
static void show_fields(gft_entity entity, const gft_type *type) {
    request made;
    request_open(&made, "set");
    gft_json->begin_array(made.json, "entities");
    for (uint32_t i = 0; i < editor->selection.count; i++) {
        if (gft_ecs->read(editor->selection.items[i].entity, type)) {
            request_entity(&made, NULL, editor->selection.items[i].entity);
        }
    }
    gft_json->end(made.json);
    gft_json->begin_object(made.json, "components");
    request_show_fields(
        &made, type->name, 1,
        (gft_fields){.type = type,
                     .value = gft_ecs->read(entity, type),
                     .edited = gft_inspect->stated(entity, type, GFT_STATED_BY_EDITS),
                     .stated = gft_inspect->stated(entity, type, GFT_STATED_BY_FILE),
                     .inherited = gft_inspect->stated(entity, type, GFT_STATED_BY_PREFAB)});
}

static void show_component(gft_entity entity, const gft_type *type) {
    gft_ui->separator();
    gft_ui->row(2, (const float[]){0, editor_em(1.6f)});
    gft_ui->text(gft_type_title(type),
                 &(gft_text_style){.color = gft_ui->theme()->focus, .bold = true});
    if (gft_ui->button("×")) {
        set_component(type->name, false);
    }
    if (!gft_is_tag(type)) {
        show_fields(entity, type);
    }
}

typedef struct choices {
    gft_entity entity;
    const char *names[MOST_COMPONENTS];
    uint32_t count;
} choices;

static void offer(choices *list, const gft_type *type) {
    const char *title = type ? gft_type_title(type) : NULL;
    bool is_new = title && list->count < MOST_COMPONENTS &&
                  gft_path_contains(title, editor->component_filter);
    const gft_type *present;
    for (uint32_t i = 0; is_new && (present = gft_inspect->component(list->entity, i)) != NULL;
         i++) {
        is_new = present->name != type->name;
    }
    for (uint32_t i = 0; is_new && i < list->count; i++) {
        is_new = list->names[i] != title;
    }
    if (is_new) {
        list->names[list->count++] = title;
    }
}

static bool is_beside_editor(gft_module module) {
    gft_module_status own, other;
    gft_path beside;
    return gft_host->module_status(gft_self, &own) && gft_host->module_status(module, &other) &&
           other.path.text &&
           gft_path_beside(&beside, own.path.text, gft_path_name(other.path.text)) &&
           strcmp(beside.text, other.path.text) == 0;
}

// Of the modules that come with Graft, only a sample game uses the ECS and provides nothing.
static bool is_part_of_game(const gft_module_info *module) {
    bool uses_ecs = false, provides = false;
    gft_module_link link;
    for (uint32_t i = 0; gft_host->module_link(module->module, i, &link); i++) {
        uses_ecs |= link.role == GFT_ROLE_USES && strcmp(link.name.text, "ecs") == 0;
        provides |= link.role == GFT_ROLE_PROVIDES;
    }
    return module->is_game && ((uses_ecs && !provides) || !is_beside_editor(module->module));
}

// Any struct can be a component, so all of the game's own are offered, and then the engine's.
static void list_components(choices *list) {
    static const char *const engines[] = {
        "agent",       "animator",     "attachment",   "body",       "camera",         "camera_2d",
        "canvas",      "canvas_layer", "character",    "collider",   "collider_model", "drawable",
        "flipbook",    "joint",        "layers",       "light",      "listener",       "navmesh",
        "nine_slice",  "obstacle",     "one_way",      "physics_2d", "pixel_art",      "repeat",
        "screen_pass", "sky",          "sound_source", "sprite",     "sprite_effect",  "surface",
        "text",        "text_outline", "transform"};
    gft_module_info module;
    const gft_type *type;
    for (uint32_t m = 0; gft_host->module_at(m, &module); m++) {
        const bool is_listed = is_part_of_game(&module);
        for (uint32_t i = 0; is_listed && (type = gft_types->declared_by(module.module, i)) != NULL;
             i++) {
            const bool is_own = type->kind == GFT_KIND_STRUCT && gft_type_title(type) == type->name;
            offer(list, is_own && type != module.state_type && type != module.settings_type ? type
                                                                                            : NULL);
        }
    }
    for (size_t i = 0; i < GFT_COUNT(engines); i++) {
        offer(list, gft_types->find(engines[i], NULL));
    }
}

static void show_component_chooser(gft_entity entity) {
    choices list = {.entity = entity};
    int chosen = -1;
    list_components(&list);
    panel_search("Find", editor->component_filter, sizeof editor->component_filter);
    gft_ui->list("components", list.names, list.count, &chosen, 8);
    if (chosen >= 0) {
        set_component(list.names[chosen], true);
        editor->adds_component = false;
    }
}

static void request_for(const char *command, gft_entity entity) {
    request made;
    request_open(&made, command);
    request_entity(&made, "entity", entity);
    request_send(&made, 0);
}

static void show_prefab(gft_entity entity, gft_scene_file prefab) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(prefab));
    gft_ui->text(info.path, &(gft_text_style){.color = gft_color_hex(GFT_MARK_OVERRIDE)});
    gft_ui->row(2, NULL);
    if (gft_ui->button("Apply to prefab")) {
        request_for("apply_overrides", entity);
    }
    if (gft_ui->button("Reset to prefab")) {
        request_for("drop_overrides", entity);
    }
}

static void show_prefab_maker(gft_entity entity) {
    if (!editor->names_prefab) {
        editor->names_prefab = editor->begins_naming = gft_ui->button("Make a prefab");
        (void)snprintf(editor->prefab_name, sizeof editor->prefab_name, "%s",
                       editor->selection.count > 1 ? "group" : gft_scene->name(entity));
        return;
    }
    gft_ui->row(3, (const float[]){0, editor_em(3.4f), editor_em(3.8f)});
    if (editor->begins_naming) {
        gft_ui->focus_field("##prefab");
    }
    editor->begins_naming = false;
    const bool is_entered = gft_ui->text_field("##prefab", editor->prefab_name,
                                               sizeof editor->prefab_name) == GFT_UI_ENTERED &&
                            !gft_ui->tool_pointer().is_down;
    if (gft_ui->button("Make") || is_entered) {
        request made;
        request_open(&made, "make_prefab");
        request_selection(&made);
        gft_json->write_text(made.json, "name", editor->prefab_name);
        request_send(&made, 0);
        editor->names_prefab = false;
    }
    editor->names_prefab &= !gft_ui->button("Cancel");
}

static void show_heading(gft_entity entity) {
    gft_scene_origin origin;
    gft_scene_entry entry = {0};
    char name[256];
    const bool is_in_level = gft_scene_files->origin(entity, &origin) && !origin.is_instance &&
                             gft_scene_files->entry(origin.file, origin.number, &entry);
    (void)snprintf(name, sizeof name, "%s", gft_scene->name(entity));
    if (gft_ui->text_field("Name", name, sizeof name) == GFT_UI_ENTERED) {
        request_rename(entity, name);
    }
    if (editor->selection.count > 1) {
        (void)snprintf(name, sizeof name, "%u are selected, and an edit is of all",
                       editor->selection.count);
        show_faint(name);
    }
    if (!is_in_level) {
        show_faint("The game made this one, so it is in no level's file.");
        return;
    }
    if (entry.prefab_number) {
        show_prefab(entity, entry.prefab);
    }
    if (entry.prefab_number <= 1) {
        show_prefab_maker(entity);
    }
}

// The transform comes first, and what follows from it is left out.
static void show_entity(gft_entity entity) {
    show_heading(entity);
    const gft_type *type;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; (type = gft_inspect->component(entity, i)) != NULL; i++) {
            if ((type->name == gft_type_of(gft_transform)->name) == !pass &&
                type->name != gft_type_of(gft_world_transform)->name) {
                gft_ui->push_id(gft_hash_text(type->name));
                show_component(entity, type);
                gft_ui->pop_id();
            }
        }
    }
    gft_ui->separator();
    if (gft_ui->option("Add a component", editor->adds_component)) {
        editor->adds_component = !editor->adds_component;
        editor->component_filter[0] = '\0';
    }
    if (editor->adds_component) {
        show_component_chooser(entity);
    }
}

void properties_show(gft_rect rect) {
    char unkept[64];
    if (!panel_begin("properties", rect)) {
        return;
    }
    (void)snprintf(unkept, sizeof unkept, "Not kept: %u##unkept", gft_inspect->edits().unkept);
    const char *const titles[] = {"Entity", "Files", unkept};
    gft_ui->row(GFT_COUNT(titles), (const float[]){0.28f, 0.28f, 0});
    for (uint32_t tab = 0; tab < GFT_COUNT(titles); tab++) {
        editor->tab = gft_ui->option(titles[tab], editor->tab == (editor_tab)tab) ? (editor_tab)tab
                                                                                  : editor->tab;
    }
    if (editor->tab == EDITOR_FILES) {
        documents_show();
    } else if (editor->tab == EDITOR_UNKEPT) {
        documents_show_unkept();
    } else if (editor->selection.count) {
        gft_ui->push_id(gft_handle_key(selection_last()));
        show_entity(selection_last());
        gft_ui->pop_id();
    } else {
        show_faint("Click an entity, or drag something from the browser into the world.");
    }
    gft_ui->end();
}
