// Notes what the command `set` does: for undo, and as an edit that its file may be given.
#include "editing.h"

// In the fields that are set, the edit now stems from what the file says today.
static bool make_live_edit(gft_call *call, const place *at, inspect_live_edit *made,
                           const char *within, gft_json_value node) {
    gft_error *error = &call->error;
    const gft_type *type = made->was.type;
    const inspect_live_edit *former = gft_map_get(&edits->live_edits, step_key(made->entity, type));
    inspect_value stated = {0}, edited = {0};
    bool ok = place_read(at, type, &stated, error) &&
              value_copy(&made->was, former ? former->was.type : stated.type,
                         former ? former->was.data : stated.data, error) &&
              value_copy(&made->wanted, former ? former->wanted.type : stated.type,
                         former ? former->wanted.data : stated.data, error);
    made->serial = former ? former->serial : ++edits->last_serial;
    type = made->was.type;
    if (ok && gft_json->kind(node) == GFT_JSON_NULL && !within[0]) {
        value_free(&made->wanted);
        value_free(&made->was);
        ok = value_copy(&made->was, type, stated.data, error);
    } else if (ok) {
        inspect_value wanted = {
            type,
            inspect_edited_copy(call, type, made->wanted.data ? made->wanted.data : type->defaults,
                                within, node)};
        edited =
            (inspect_value){type, stated.data && wanted.data
                                      ? inspect_edited_copy(call, type, stated.data, within, node)
                                      : NULL};
        value_free(&made->wanted);
        made->wanted = wanted;
        ok = wanted.data &&
             (!edited.data || !made->was.data || value_patch(&made->was, edited, stated, error));
    }
    value_free(&stated);
    value_free(&edited);
    return ok;
}

// A part that only the game has given the value, such as a later item of a list, is no edit of the
// file's.
static void note_live_edit(gft_call *call, gft_entity entity, const gft_type *type,
                           const char *within, gft_json_value node) {
    place at;
    if (type->name == gft_type_of(gft_world_transform)->name || !place_of(entity, &at)) {
        return;
    }
    gft_call quiet = {.document = call->document};
    inspect_live_edit made = {entity, .was.type = type, .file = at.file,
                              .version = gft_resource->info(gft_handle_of(at.file)).version,
                              .number = at.origin.is_instance ? 0 : at.number};
    if (make_live_edit(&quiet, &at, &made, within, node)) {
        value_retain((inspect_value){gft_type_of(gft_scene_file), &made.file});
        step_put_live_edit(made, NULL);
    } else {
        value_free(&made.was);
        value_free(&made.wanted);
    }
}

bool inspect_begin_set(gft_error *error) {
    return !edits->is_recording || edit_begin(error);
}

bool inspect_end_set(bool succeeded, gft_error *error) {
    return edits->is_recording ? edit_end("set", succeeded, error) : succeeded;
}

bool inspect_note_component(gft_call *call, gft_entity entity, const gft_type *type,
                            const void *after, const char *within, gft_json_value node) {
    if (!edits->is_recording) {
        return true;
    }
    if (!step_note_values((inspect_world_change){.entity = entity}, type,
                          gft_ecs->read(entity, type), after, &call->error)) {
        return false;
    }
    note_live_edit(call, entity, type, within, node);
    return true;
}

bool inspect_note_state(const gft_module_info *module, const void *after, gft_error *error) {
    return !edits->is_recording ||
           step_note_values((inspect_world_change){.module = {module->name}}, module->state_type,
                            module->state, after, error);
}

const void *inspect_stated(gft_entity entity, const gft_type *type, gft_statement statement) {
    inspect_value *value = &edits->stated[(size_t)statement % GFT_COUNT(edits->stated)];
    inspect_live_edit *live = statement == GFT_STATED_BY_EDITS
                                  ? gft_map_get(&edits->live_edits, step_key(entity, type))
                                  : NULL;
    const inspect_value *kept =
        statement == GFT_STATED_BY_FILE ? identities_kept_value(entity, type) : NULL;
    place at;
    value_free(value);
    const bool is_stated =
        kept ? value_copy(value, kept->type, kept->data, NULL)
             : place_of(entity, &at) &&
                   (statement != GFT_STATED_BY_PREFAB || place_enter_prefab(&at)) &&
                   place_read(&at, type, value, NULL) &&
                   (!live || (value_update(&live->was, NULL) && value_update(&live->wanted, NULL) &&
                              value_patch(value, live->was, live->wanted, NULL)));
    return is_stated && value->type->size == type->size ? value->data : NULL;
}
