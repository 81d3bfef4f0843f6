// The commands that read and change entities, and modules' state.
#include "state.h"

enum { MAX_FOUND = 1000, MAX_EDITS = 64 };

GFT_STRUCT(inspect_query,
    (text(256), search),
    (text(128), with),    // a component
    (text(1024), parent), // an entity
    (bool, roots),
    (bool, values),
    (uint32_t, cursor),
    (uint32_t, limit, 100));

GFT_STRUCT(inspect_get,
    (text(1024), entity),
    (text(128), module),
    (bool, shapes),
    (bool, settings),   // the module's, in place of its state
    (text(1024), file)); // a material or a tuning file

GFT_STRUCT(inspect_set,
    (text(1024), entity),
    (gft_json_value, components), // by name: the fields to change, or null to remove it
    (text(128), module),
    (gft_json_value, state),
    (text(1024), within), // optional: the part of the component or the state that is given
    (gft_json_value, entities)); // in place of one: a list of those that all get the components

GFT_STRUCT(inspect_spawn,
    (text(256), name),
    (text(1024), prefab),
    (text(1024), parent),
    (gft_json_value, components));

GFT_STRUCT(inspect_destroy, (text(1024), entity));

typedef struct edit {
    const gft_type *type;
    void *value; // NULL to remove it
    gft_json_value given;
} edit;

static void write_entity(gft_json_writer *writer, gft_entity entity, bool values) {
    inspect_write_id(writer, "id", entity);
    gft_json->write_text(writer, "name", gft_scene ? gft_scene->name(entity) : "");
    const gft_entity parent = gft_scene ? gft_scene->parent(entity) : (gft_entity){0};
    if (!gft_is_null(parent)) {
        inspect_write_id(writer, "parent", parent);
    }
    inspect_write_bool(writer, "has_children",
                       gft_scene && !gft_is_null(gft_scene->next_child(entity, (gft_entity){0})));
    (values ? gft_json->begin_object : gft_json->begin_array)(writer, "components");
    const gft_type *type;
    for (uint32_t i = 0; (type = inspect_component(entity, i)) != NULL; i++) {
        if (values) {
            gft_json->write(writer, gft_type_title(type), type, gft_ecs->read(entity, type));
        } else {
            gft_json->write_text(writer, NULL, gft_type_title(type));
        }
    }
    gft_json->end(writer);
}

GFT_REPORT(query, inspect_query, asked,
           "A page of entities; go on from `next` while there is one") {
    gft_entity_search search = {
        .text = asked->search, .roots = asked->roots, .cursor = asked->cursor};
    if (asked->limit == 0 || asked->limit > MAX_FOUND) {
        return gft_fail(&call->error, "the limit must be from 1 to %d", MAX_FOUND);
    }
    if (asked->with[0]) {
        search.component = inspect_type_named((gft_entity){0}, asked->with, &call->error);
    }
    if ((asked->with[0] && !search.component) ||
        (asked->parent[0] && !inspect_entity_named(asked->parent, &search.parent, &call->error))) {
        return false;
    }
    gft_entity found[MAX_FOUND];
    const uint32_t count = inspect_find_entities(&search, found, asked->limit);
    gft_json->begin_array(call->reply, "entities");
    for (uint32_t i = 0; i < count; i++) {
        gft_json->begin_object(call->reply, NULL);
        write_entity(call->reply, found[i], asked->values);
        gft_json->end(call->reply);
    }
    gft_json->end(call->reply);
    if (!search.done) {
        inspect_write_number(call->reply, "next", search.cursor);
    }
    return true;
}

// State that is not saved is internal: it is large, and has invariants that an edit would break.
static bool find_state(const char *module, gft_module_info *info, gft_error *error) {
    return inspect_module_named(module, info, error) &&
           ((info->state_type && !info->not_saved) ||
            gft_fail(error, "the module \"%s\" has no state that is saved with the game", module));
}

static bool get_state(gft_call *call, const inspect_get *asked) {
    gft_module_info info;
    if (!find_state(asked->module, &info, &call->error)) {
        return false;
    }
    gft_json->write(call->reply, "state", info.state_type, info.state);
    if (asked->shapes) {
        inspect_write_shape(call->reply, "shape", info.state_type);
    }
    return true;
}

static bool get_values(gft_call *call, const inspect_get *asked) {
    gft_module_info info = {0};
    gft_handle file;
    if (asked->file[0] ? !inspect_file_named(asked->file, &file, &call->error) ||
                             !inspect_file_value(file, &info.settings_type, &info.settings)
                       : !inspect_module_named(asked->module, &info, &call->error)) {
        return false;
    }
    if (!info.settings_type) {
        return gft_fail(&call->error, "the module \"%s\" has no settings", asked->module);
    }
    gft_json->write(call->reply, "values", info.settings_type, info.settings);
    if (asked->shapes) {
        inspect_write_shape(call->reply, "shape", info.settings_type);
    }
    return true;
}

GFT_REPORT(get, inspect_get, asked,
           "An entity's components, a module's state or settings, or a file's values") {
    gft_entity entity;
    if (asked->file[0] || asked->settings) {
        return get_values(call, asked);
    }
    if (asked->module[0]) {
        return get_state(call, asked);
    }
    if (!inspect_entity_named(asked->entity, &entity, &call->error)) {
        return false;
    }
    write_entity(call->reply, entity, true);
    gft_json->write_text(call->reply, "owner", gft_host->module_name(gft_ecs->owner(entity)));
    inspect_write_bool(call->reply, "unkept", inspect_is_unkept(entity));
    if (asked->shapes) {
        gft_json->begin_object(call->reply, "shapes");
        const gft_type *type;
        for (uint32_t i = 0; (type = inspect_component(entity, i)) != NULL; i++) {
            inspect_write_shape(call->reply, gft_type_title(type), type);
        }
        gft_json->end(call->reply);
    }
    return true;
}

static bool prepare_edit(gft_call *call, gft_entity entity, gft_json_value member,
                         const char *within, edit *out) {
    const gft_type *type = inspect_type_named(entity, gft_json->key(member), &call->error);
    *out = (edit){type, NULL, member};
    if (!type || (gft_json->kind(member) == GFT_JSON_NULL && !within[0])) {
        return type != NULL;
    }
    const void *present = gft_is_tag(type) ? NULL : gft_ecs->read(entity, type);
    out->value =
        inspect_edited_copy(call, type, present ? present : type->defaults, within, member);
    return out->value != NULL;
}

// All are read before any is applied, so a mistake in one changes nothing.
static bool edit_components(gft_call *call, gft_entity entity, gft_json_value components,
                            const char *within, bool is_step) {
    if (components && gft_json->kind(components) != GFT_JSON_OBJECT) {
        return gft_fail(&call->error, "\"components\" must be an object with a key for each");
    }
    edit edits[MAX_EDITS];
    uint32_t count = 0;
    bool ok = true;
    for (gft_json_value member = gft_json->first(components); ok && member;
         member = gft_json->next(member)) {
        ok = count < MAX_EDITS
                 ? prepare_edit(call, entity, member, within, &edits[count++])
                 : gft_fail(&call->error, "at most %d components can be set at once", MAX_EDITS);
    }
    for (const edit *e = edits; e < edits + count; e++) {
        ok = ok && (!is_step ||
                    inspect_note_component(call, entity, e->type, e->value, within, e->given));
        if (ok && !e->value) {
            gft_ecs->remove(entity, e->type);
        } else if (ok && !gft_ecs->set(entity, e->type, e->value)) {
            ok = gft_fail(&call->error, "%s cannot be set; the log says why", e->type->name);
        }
        inspect_free_value(e->type, e->value);
    }
    return ok;
}

static bool edit_state(gft_call *call, const inspect_set *asked) {
    gft_module_info info;
    if (!find_state(asked->module, &info, &call->error)) {
        return false;
    }
    void *after =
        inspect_edited_copy(call, info.state_type, info.state, asked->within, asked->state);
    const bool edited =
        after && inspect_note_state(&info, after, &call->error) &&
        inspect_edit(call, info.state_type, info.state, asked->within, asked->state);
    inspect_free_value(info.state_type, after);
    return edited;
}

static bool edit_entities(gft_call *call, const inspect_set *asked) {
    inspect_entity_list list = {0};
    gft_entity one;
    bool edited = asked->entities
                      ? inspect_entities_named(asked->entities, &list, &call->error)
                      : inspect_entity_named(asked->entity, &one, &call->error) &&
                            edit_components(call, one, asked->components, asked->within, true);
    for (uint32_t i = 0; edited && i < list.count; i++) {
        edited = edit_components(call, list.items[i], asked->components, asked->within, true);
    }
    gft_array_free(&list);
    return edited;
}

GFT_COMMAND(set, inspect_set, asked,
            "Changes, adds or removes components, or edits a module's state") {
    if (asked->module[0] ? !asked->state || asked->components
                         : !asked->components || asked->state) {
        return gft_fail(&call->error,
                        "give either \"entity\" and \"components\", or \"module\" and \"state\"");
    }
    return inspect_begin_set(&call->error) &&
           inspect_end_set((asked->module[0] ? edit_state : edit_entities)(call, asked),
                           &call->error);
}

static void destroy_entity(gft_entity entity) {
    (gft_scene ? gft_scene->destroy : gft_ecs->destroy)(entity);
}

GFT_COMMAND(spawn, inspect_spawn, asked, "Makes an entity, or one from a prefab") {
    gft_entity parent = {0};
    const bool needs_scene = asked->name[0] || asked->prefab[0] || asked->parent[0];
    if (!inspect_needs(gft_ecs != NULL, "ecs", &call->error) ||
        !inspect_needs(gft_scene || !needs_scene, "scene", &call->error) ||
        (asked->parent[0] && !inspect_entity_named(asked->parent, &parent, &call->error))) {
        return false;
    }
    if (gft_frame->time()->editing) {
        return gft_fail(&call->error, "while a level is edited, an entity is made with `add`");
    }
    if (asked->name[0] && asked->prefab[0]) {
        return gft_fail(&call->error,
                        "a prefab has a name of its own, so give only one of the two");
    }
    const gft_entity entity = !gft_scene         ? gft_ecs->create()
                              : asked->prefab[0] ? gft_scene->instantiate(asked->prefab)
                                                 : gft_scene->spawn(asked->name);
    if (gft_is_null(entity)) {
        return gft_fail(&call->error, "the entity cannot be made; the log says why");
    }
    if ((asked->parent[0] && !gft_scene->set_parent(entity, parent, &call->error)) ||
        !edit_components(call, entity, asked->components, "", false)) {
        destroy_entity(entity);
        return false;
    }
    inspect_write_id(call->reply, "id", entity);
    return true;
}

GFT_COMMAND(destroy, inspect_destroy, asked, "Destroys an entity, and all below it") {
    gft_entity entity = {0};
    const bool found =
        gft_frame->time()->editing
            ? gft_fail(&call->error, "while a level is edited, an entity is removed with `delete`")
            : inspect_entity_named(asked->entity, &entity, &call->error);
    if (found) {
        destroy_entity(entity);
    }
    return found;
}

void inspect_attach_entities(void) {
    inspect_add_command(&query_command);
    inspect_add_command(&get_command);
    inspect_add_command(&set_command);
    inspect_add_command(&spawn_command);
    inspect_add_command(&destroy_command);
}
