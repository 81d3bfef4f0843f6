// Finds what a command's arguments name.
#include "state.h"

#include <stdlib.h>

bool inspect_needs(bool is_present, const char *module, gft_error *error) {
    return is_present || gft_fail(error, "this needs a running %s module", module);
}

// A bare index stands for whichever entity has it now.
static gft_entity entity_of_id(const char *text) {
    char *end;
    const unsigned long long index = strtoull(text, &end, 10);
    const gft_entity entity =
        end > text && index < UINT32_MAX ? gft_ecs->entity_at((uint32_t)index) : (gft_entity){0};
    const bool is_current = *end != ':' || strtoull(end + 1, &end, 10) == entity.generation;
    return is_current && !*end ? entity : (gft_entity){0};
}

bool inspect_entity_named(const char *text, gft_entity *entity, gft_error *error) {
    *entity = gft_ecs ? entity_of_id(text) : (gft_entity){0};
    if (gft_is_null(*entity) && gft_scene) {
        *entity = gft_scene->find(text);
    }
    return inspect_needs(gft_ecs != NULL, "ecs", error) &&
           (!gft_is_null(*entity) ||
            gft_fail(error,
                     "there is no entity \"%s\"; give an id such as \"12:1\", or a path such as "
                     "\"ship/turret\"",
                     text));
}

bool inspect_entities_named(gft_json_value given, inspect_entity_list *entities, gft_error *error) {
    const bool is_list = gft_json->kind(given) == GFT_JSON_ARRAY;
    for (gft_json_value item = is_list ? gft_json->first(given) : given; item;
         item = is_list ? gft_json->next(item) : NULL) {
        gft_entity entity;
        if (!gft_json->text(item)) {
            return gft_fail(error, "\"entities\" must be an id or a path, or a list of those");
        }
        if (!inspect_entity_named(gft_json->text(item), &entity, error)) {
            return false;
        }
        if (!gft_array_push(entities, entity)) {
            return gft_fail(error, "out of memory");
        }
    }
    return entities->count || gft_fail(error, "give one or more \"entities\"");
}

bool inspect_module_named(const char *name, gft_module_info *info, gft_error *error) {
    gft_spelling spelling = {.wanted = name};
    for (uint32_t i = 0; gft_host->module_at(i, info); i++) {
        if (strcmp(info->name, name) == 0) {
            return true;
        }
        gft_names->consider(&spelling, info->name);
    }
    return gft_fail(error, "the run has no module \"%s\"%s", name, gft_names->hint(&spelling));
}

bool inspect_is_bookkeeping(const gft_type *type) {
    return gft_is_tag(type) && strcmp(type->name, "scene_member") == 0;
}

const gft_type *inspect_component(gft_entity entity, uint32_t index) {
    const gft_type *type;
    for (uint32_t i = 0; gft_ecs && (type = gft_ecs->component(entity, i)) != NULL; i++) {
        if (!inspect_is_bookkeeping(type) && index-- == 0) {
            return type;
        }
    }
    return NULL;
}

const gft_type *inspect_type_named(gft_entity entity, const char *name, gft_error *error) {
    const gft_type *type, *by_title = NULL;
    for (uint32_t i = 0; (type = inspect_component(entity, i)) != NULL; i++) {
        if (strcmp(type->name, name) == 0) {
            return type;
        }
        by_title = strcmp(gft_type_title(type), name) == 0 ? type : by_title;
    }
    if (by_title) {
        return by_title;
    }
    gft_spelling spelling = {.wanted = name};
    type = gft_types->find(name, &spelling);
    if (!type) {
        gft_fail(error, "there is no component \"%s\"%s", name, gft_names->hint(&spelling));
    }
    return type;
}

static const gft_field *field_named(const gft_type *type, const char *name, size_t length) {
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        if (!field->target && strlen(field->name) == length &&
            memcmp(field->name, name, length) == 0) {
            return field;
        }
    }
    return NULL;
}

// Parses "[INDEX]" at `*text`, and returns that item of the field at `address`; NULL if there is
// none.
static void *parse_item(const char **text, const gft_field *field, void *address) {
    gft_raw_array list = {.items = address,
                          .count = field->form == GFT_FORM_FIXED ? field->count : 0};
    if (field->form == GFT_FORM_ARRAY) {
        memcpy(&list, address, sizeof list);
    }
    char *end;
    const unsigned long long index = strtoull(*text + 1, &end, 10);
    if (end == *text + 1 || *end != ']' || index >= list.count) {
        return NULL;
    }
    *text = end + 1;
    return (char *)list.items + index * field->type->size;
}

bool inspect_part_named(const char *path, const gft_type **type, void **value, gft_error *error) {
    const char *whole = gft_type_title(*type);
    for (const char *next = path; *next; next += *next == '.') {
        const size_t length = strcspn(next, ".[");
        const char *axis = length == 1 && !next[1] ? strchr("xyzw", *next) : NULL;
        const size_t offset =
            axis ? (size_t)(*axis == 'w' ? 3 : *axis - 'x') * sizeof(float) : SIZE_MAX;
        if ((*type)->kind == GFT_KIND_VECTOR && offset < (*type)->size) {
            *type = gft_type_of(float);
            *value = (char *)*value + offset;
            return true;
        }
        const gft_field *field = field_named(*type, next, length);
        void *address = field ? (char *)*value + field->offset : NULL;
        next += length;
        if (field && *next == '[') {
            address = parse_item(&next, field, address);
        } else if (field && field->form != GFT_FORM_PLAIN) {
            address = NULL;
        }
        if (!address || (*next && *next != '.')) {
            return gft_fail(error,
                            "%s has no part \"%s\"; name fields and items of lists, as in "
                            "\"legs[2].foot\"",
                            whole, path);
        }
        *type = field->type;
        *value = address;
    }
    return true;
}
