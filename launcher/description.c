// Writes what a running module offers as JSON.
#include "description.h"

#include <graft/graft.h>

// A struct may hold arrays of itself.
enum { DEEPEST_STRUCT = 4 };

static void write_fields(gft_json_writer *out, const char *key, const gft_type *type,
                         const char *defaults, const char *value, int depth);

// As it is declared. In C, `bool` reaches the declaration as another word.
static void write_type_name(gft_json_writer *out, const gft_field *field) {
    static const char *const forms[] = {
        [GFT_FORM_ARRAY] = "array", [GFT_FORM_MAP] = "map", [GFT_FORM_TABLE] = "table"};
    const char *name = !field->type                         ? ""
                       : field->type->kind == GFT_KIND_BOOL ? "bool"
                                                            : field->type->name;
    char text[192];
    (void)(field->form == GFT_FORM_PLAIN  ? snprintf(text, sizeof text, "%s", name)
           : field->form == GFT_FORM_TEXT ? snprintf(text, sizeof text, "text(%u)", field->count)
           : field->form == GFT_FORM_FIXED
               ? snprintf(text, sizeof text, "fixed(%s, %u)", name, field->count)
               : snprintf(text, sizeof text, "%s(%s)", forms[field->form], name));
    gft_json->write_text(out, "type", text);
}

static void write_field(gft_json_writer *out, const gft_field *field, const gft_field_notes *notes,
                        const char *usual, const char *value, int depth) {
    const gft_type *type = field->type;
    const bool is_plain = field->form == GFT_FORM_PLAIN;
    gft_json->begin_object(out, NULL);
    gft_json->write_text(out, "name", field->name);
    write_type_name(out, field);
    gft_json_write_notes(out, notes);
    if (!type || !(is_plain && (type->fields || type->kind == GFT_KIND_JSON))) {
        gft_json->write_field(out, "default", field, usual);
        if (value && !gft_types->equal_field(field, usual, value)) {
            gft_json->write_field(out, "value", field, value);
        }
    }
    if (type && type->constants) {
        gft_json->begin_array(out, "constants");
        for (int constant = 0; (uint32_t)constant < type->count; constant++) {
            gft_json->write(out, NULL, type, &constant);
        }
        gft_json->end(out);
    } else if (type && type->fields && depth < DEEPEST_STRUCT) {
        write_fields(out, "fields", type, is_plain ? usual : type->defaults,
                     is_plain ? value : NULL, depth + 1);
    }
    gft_json->end(out);
}

// `type` and `value` may be NULL.
static void write_fields(gft_json_writer *out, const char *key, const gft_type *type,
                         const char *defaults, const char *value, int depth) {
    gft_json->begin_array(out, key);
    for (uint32_t i = 0; type && i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        if (!field->target) {
            write_field(out, field, &type->notes[i], defaults + field->offset,
                        value ? value + field->offset : NULL, depth);
        }
    }
    gft_json->end(out);
}

static void write_structs(gft_json_writer *out, const char *key, gft_type_span types) {
    gft_json->begin_array(out, key);
    for (uint32_t i = 0; i < types.count; i++) {
        gft_json->begin_object(out, NULL);
        gft_json->write_text(out, "name", types.items[i]->name);
        write_fields(out, "fields", types.items[i], types.items[i]->defaults, NULL, 0);
        gft_json->end(out);
    }
    gft_json->end(out);
}

static void write_settings(gft_json_writer *out, gft_module module) {
    gft_module_info info = {0};
    for (uint32_t i = 0; gft_host->module_at(i, &info) && !gft_same(info.module, module); i++) {
    }
    const gft_type *type = info.settings_type;
    write_fields(out, "settings", type, type ? type->defaults : NULL, info.settings, 0);
}

// A signature is the result's type and then the parameters, with no name between.
static void write_function(gft_json_writer *out, const gft_function_decl *function) {
    const char *parameters = function->signature + strcspn(function->signature, "(");
    const int length = (int)(parameters - function->signature);
    gft_error text;
    gft_fail(&text, "%.*s%s%s%s", length, function->signature, parameters[-1] == '*' ? "" : " ",
             function->name, parameters);
    for (char *word; (word = strstr(text.message, "_Bool")) != NULL;) { // as the macro has spelt it
        memmove(word, word + 1, strlen(word));
        *word = 'b';
    }
    gft_json->begin_object(out, NULL);
    gft_json->write_text(out, "name", function->name);
    gft_json->write_text(out, "signature", text.message);
    gft_json->end(out);
}

static void write_interfaces(gft_json_writer *out, const gft_module_desc *desc) {
    gft_json->begin_array(out, "interfaces");
    for (uint32_t i = 0; i < desc->interface_count; i++) {
        const gft_interface_decl *decl = desc->interfaces[i].describe();
        if (desc->interfaces[i].role == GFT_ROLE_PROVIDES) {
            gft_json->begin_object(out, NULL);
            gft_json->write_text(out, "name", decl->name);
            gft_json->write(out, "version", gft_type_of(uint32_t), &decl->version);
            gft_json->begin_array(out, "functions");
            for (uint32_t f = 0; f < decl->count; f++) {
                write_function(out, &decl->functions[f]);
            }
            gft_json->end(out);
            gft_json->end(out);
        }
    }
    gft_json->end(out);
}

static void write_systems(gft_json_writer *out, gft_module module) {
    static const char *const phases[] = {[GFT_PHASE_INPUT] = "input",
                                         [GFT_PHASE_STEP] = "step",
                                         [GFT_PHASE_UPDATE] = "update",
                                         [GFT_PHASE_TRANSFORMS] = "transforms",
                                         [GFT_PHASE_RENDER] = "render"};
    gft_json->begin_array(out, "systems");
    gft_system_info system;
    for (uint32_t i = 0; gft_ecs && gft_ecs->system_at(i, &system); i++) {
        if (gft_same(system.owner, module)) {
            gft_json->begin_object(out, NULL);
            gft_json->write_text(out, "name", system.name);
            gft_json->write_text(out, "phase", phases[system.phase]);
            gft_json->end(out);
        }
    }
    gft_json->end(out);
}

static void write_loaders(gft_json_writer *out, gft_module module) {
    gft_json->begin_array(out, "loads");
    gft_loader_info loader;
    for (uint32_t i = 0; gft_resource && gft_resource->loader_at(i, &loader); i++) {
        if (!gft_same(loader.owner, module)) {
            continue;
        }
        gft_json->begin_object(out, NULL);
        gft_json->write_text(out, "name", loader.name);
        gft_json->write_text(out, "type", loader.type->name);
        gft_json->begin_array(out, "extensions");
        for (const char *word = loader.extensions; *(word += strspn(word, " "));) {
            gft_error extension;
            gft_fail(&extension, "%.*s", (int)strcspn(word, " "), word);
            gft_json->write_text(out, NULL, extension.message);
            word += strcspn(word, " ");
        }
        gft_json->end(out);
        gft_json->end(out);
    }
    gft_json->end(out);
}

void description_write(gft_json_writer *out, const gft_module_offer *offer) {
    gft_module_status status = {0};
    gft_host->module_status(offer->module, &status);
    gft_json->begin_object(out, NULL);
    gft_json->write_text(out, "name", offer->desc->name);
    gft_json->write_text(out, "path", status.path.text);
    write_interface_names(out, "needs", offer->desc, GFT_ROLE_USES);
    write_interface_names(out, "can_use", offer->desc, GFT_ROLE_OPTIONAL);
    write_settings(out, offer->module);
    write_structs(out, "components", offer->components);
    write_structs(out, "events", offer->events);
    gft_json->begin_array(out, "listens_to");
    for (uint32_t i = 0; i < offer->listens_to.count; i++) {
        gft_json->write_text(out, NULL, offer->listens_to.items[i]->name);
    }
    gft_json->end(out);
    write_systems(out, offer->module);
    write_interfaces(out, offer->desc);
    write_loaders(out, offer->module);
    gft_json->end(out);
}
