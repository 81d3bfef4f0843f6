// Finds an entity's entry in its file and in that file's prefabs, and reads what they state.
#include "editing.h"

bool place_of(gft_entity entity, place *found) {
    *found = (place){0};
    bool has_origin = gft_scene_files && gft_scene_files->origin(entity, &found->origin);
    if (!has_origin && !gft_is_null(found->origin.file) && inspect_is_between_frames()) {
        gft_scene_files->follow();
        has_origin = gft_scene_files->origin(entity, &found->origin);
    }
    found->file = found->origin.file;
    found->number = found->origin.number;
    return has_origin;
}

bool place_enter_prefab(place *at) {
    gft_scene_entry entry;
    if (!gft_scene_files->entry(at->file, at->number, &entry) || !entry.prefab_number) {
        return false;
    }
    at->shift += at->number - entry.prefab_number;
    at->file = entry.prefab;
    at->number = entry.prefab_number;
    return true;
}

static void resolve(const gft_type *type, gft_handle *handle, void *context) {
    const place *at = context;
    if (type->name == gft_type_of(gft_entity)->name && !gft_is_null(*handle) &&
        !gft_is_null(at->origin.file)) {
        const gft_entity entity = gft_scene_files->entity(&at->origin, handle->index + at->shift);
        *handle = gft_handle_of(entity);
    }
}

bool place_read(const place *at, const gft_type *type, inspect_value *value, gft_error *error) {
    const gft_type *read_as = type;
    const void *stated;
    uint32_t index = 0;
    do {
        stated = gft_scene_files->component(at->file, at->number, index++, &read_as);
    } while (stated && read_as->name != type->name);
    if (!value_copy(value, stated ? read_as : type, stated, error)) {
        return false;
    }
    if (value->data) {
        place context = *at;
        gft_types->each_handle(value->type, value->data, resolve, &context);
        gft_scene_files->lead_on(at->file, at->number, value->type, value->data);
    }
    return true;
}

bool place_read_inherited(const place *at, const gft_type *type, inspect_value *value,
                          gft_error *error) {
    place inner = *at;
    return place_enter_prefab(&inner)
               ? place_read(&inner, type, value, error)
               : value_copy(value, type,
                            type->name == gft_type_of(gft_transform)->name ? type->defaults : NULL,
                            error);
}
