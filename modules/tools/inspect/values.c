// Edits described values from JSON, and describes their types in it.
#include "state.h"

#include <graft/notes.h>

// A struct may hold arrays of itself.
enum { MAX_SHAPE_DEPTH = 6 };

void inspect_free_value(const gft_type *type, void *value) {
    if (value) {
        gft_types->release(type, value, 1);
        gft_free((gft_allocator){0}, value, type->size);
    }
}

static bool read_over(gft_call *call, const gft_type *type, void *value, const char *within,
                      gft_json_value node) {
    if (!inspect_part_named(within, &type, &value, &call->error)) {
        return false;
    }
    const gft_json_reader reader = {
        .struct_size = sizeof reader, .document = call->document, .failure_holder = gft_self};
    const bool ok = !node || gft_json->read(&reader, node, type, value, &call->error);
    inspect_note_edit(type, value);
    return ok;
}

void *inspect_edited_copy(gft_call *call, const gft_type *type, const void *value,
                          const char *within, gft_json_value node) {
    void *copy = gft_allocate_zeroed((gft_allocator){0}, 1, type->size);
    if (!copy || !gft_types->convert(type, copy, type, value, 1)) {
        gft_free((gft_allocator){0}, copy, type->size);
        gft_fail(&call->error, "out of memory");
        return NULL;
    }
    if (!read_over(call, type, copy, within, node)) {
        inspect_free_value(type, copy);
        return NULL;
    }
    return copy;
}

bool inspect_edit(gft_call *call, const gft_type *type, void *value, const char *within,
                  gft_json_value node) {
    void *trial = inspect_edited_copy(call, type, value, within, node);
    const bool is_valid = trial != NULL;
    inspect_free_value(type, trial);
    return is_valid && read_over(call, type, value, within, node);
}

bool inspect_edit_text(const gft_type *type, void *value, const char *json, gft_error *error) {
    gft_call call = {0};
    gft_json_document *document = gft_json->parse(gft_bytes_of(json), NULL, &call.error);
    call.document = document;
    const bool ok = document && inspect_edit(&call, type, value, "", gft_json->root(document));
    gft_json->close(document);
    return ok || gft_fail(error, "%s", call.error.message);
}

void inspect_write_id(gft_json_writer *writer, const char *key, gft_entity entity) {
    char id[24];
    (void)snprintf(id, sizeof id, "%u:%u", entity.index, entity.generation);
    gft_json->write_text(writer, key, id);
}

static void add_shape(gft_json_writer *writer, const gft_type *type, int depth);

static void write_field_shape(gft_json_writer *writer, const gft_field *field,
                              const gft_field_notes *notes, int depth) {
    const bool is_list = field->form == GFT_FORM_FIXED || field->form == GFT_FORM_ARRAY;
    gft_json->begin_object(writer, field->name);
    if (field->form == GFT_FORM_PLAIN) {
        add_shape(writer, field->type, depth);
    } else {
        gft_json->write_text(writer, "kind", !field->type ? "text" : is_list ? "list" : "map");
    }
    gft_json_write_notes(writer, notes);
    gft_json->end(writer);
}

// Adds to the object that is open.
static void add_shape(gft_json_writer *writer, const gft_type *type, int depth) {
    static const char *const kinds[] = {
        [GFT_KIND_BOOL] = "bool",     [GFT_KIND_INT] = "integer", [GFT_KIND_UINT] = "integer",
        [GFT_KIND_FLOAT] = "number",  [GFT_KIND_ENUM] = "enum",   [GFT_KIND_VECTOR] = "vector",
        [GFT_KIND_QUAT] = "rotation", [GFT_KIND_COLOR] = "color", [GFT_KIND_NAME] = "text",
        [GFT_KIND_HANDLE] = "handle", [GFT_KIND_JSON] = "json",   [GFT_KIND_STRUCT] = "struct"};
    const bool too_deep = type->fields && depth == MAX_SHAPE_DEPTH;
    gft_json->write_text(writer, "kind", too_deep ? "json" : kinds[type->kind]);
    if (type->constants) {
        gft_json->begin_array(writer, "constants");
        for (int constant = 0; (uint32_t)constant < type->count; constant++) {
            gft_json->write(writer, NULL, type, &constant);
        }
        gft_json->end(writer);
    } else if (type->fields && !too_deep) {
        gft_json->begin_object(writer, "fields");
        for (uint32_t i = 0; i < type->count; i++) {
            if (!type->fields[i].target) {
                write_field_shape(writer, &type->fields[i], &type->notes[i], depth + 1);
            }
        }
        gft_json->end(writer);
    }
}

void inspect_write_shape(gft_json_writer *writer, const char *key, const gft_type *type) {
    gft_json->begin_object(writer, key);
    add_shape(writer, type, 0);
    gft_json->end(writer);
}
