// Copies of components and states, which outlast edits of their structs.
#include "editing.h"

static const gft_type *current_type(const gft_type *type) {
    const gft_type *declared = gft_types->find(type->name, NULL);
    return declared && declared->name == type->name ? declared : type;
}

void value_free(inspect_value *value) {
    inspect_free_value(value->type, value->data);
    value->data = NULL;
}

bool value_update(inspect_value *value, gft_error *error) {
    const gft_type *type = current_type(value->type);
    if (type == value->type || !value->data) {
        value->type = type;
        return true;
    }
    void *data = gft_allocate_zeroed((gft_allocator){0}, 1, type->size);
    if (!data || !gft_types->convert(type, data, value->type, value->data, 1)) {
        gft_free((gft_allocator){0}, data, type->size);
        return edit_out_of_memory(error);
    }
    value_free(value);
    *value = (inspect_value){type, data};
    return true;
}

bool value_copy(inspect_value *copy, const gft_type *type, const void *data, gft_error *error) {
    *copy =
        (inspect_value){type, data ? gft_allocate_zeroed((gft_allocator){0}, 1, type->size) : NULL};
    if (data && (!copy->data || !gft_types->copy_to_heap(type, copy->data, data, 1))) {
        gft_free((gft_allocator){0}, copy->data, type->size);
        copy->data = NULL;
        return edit_out_of_memory(error);
    }
    return value_update(copy, error);
}

bool values_are_equal(inspect_value a, inspect_value b) {
    return a.data && b.data ? gft_types->equal(a.type, a.data, b.data) : a.data == b.data;
}

bool value_patch(inspect_value *value, inspect_value from, inspect_value to, gft_error *error) {
    if (values_are_equal(from, to)) {
        return true;
    }
    if (!to.data || !value->data) {
        value_free(value);
        return value_copy(value, to.type, to.data, error);
    }
    return gft_types->patch(to.type, value->data, from.data ? from.data : to.type->defaults,
                            to.data) ||
           edit_out_of_memory(error);
}

static void retain(const gft_type *type, gft_handle *handle, GFT_UNUSED void *context) {
    if (type->family == gft_type_of(gft_model)->family && gft_resource_has_loaded(*handle)) {
        bool *retained = gft_map_put(&edits->retained, gft_handle_key(*handle));
        if (retained && !*retained) {
            *retained = true;
            gft_resource->retain(*handle);
        }
    }
}

static void retain_as_self(void *context) {
    const inspect_value *value = context;
    gft_types->each_handle(value->type, value->data, retain, NULL);
}

void value_retain(inspect_value value) {
    if (value.data && gft_resource) {
        gft_host->run_as(gft_self, retain_as_self, &value);
    }
}

static void write_difference(gft_json_writer *writer, const char *key, const gft_type *type,
                             const char *from, const char *to) {
    gft_json->begin_object(writer, key);
    for (uint32_t i = 0; i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        if (field->target ||
            gft_types->equal_field(field, from + field->offset, to + field->offset)) {
            continue;
        }
        if (field->form == GFT_FORM_PLAIN && field->type->kind == GFT_KIND_STRUCT) {
            write_difference(writer, field->name, field->type, from + field->offset,
                             to + field->offset);
        } else {
            gft_json->write_field(writer, field->name, field, to + field->offset);
        }
    }
    gft_json->end(writer);
}

bool value_apply(gft_entity entity, gft_name module, inspect_value from, inspect_value to,
                 gft_error *error) {
    if (values_are_equal(from, to)) {
        return true;
    }
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, SIZE_MAX);
    const void *former = from.data ? from.data : to.type->defaults;
    gft_json->begin_object(writer, NULL);
    if (module.text) {
        gft_json->write_text(writer, "module", module.text);
        write_difference(writer, "state", to.type, former, to.data);
    } else {
        inspect_write_id(writer, "entity", entity);
        gft_json->begin_object(writer, "components");
        if (to.data) {
            write_difference(writer, to.type->name, to.type, former, to.data);
        } else {
            gft_json->write(writer, to.type->name, gft_type_of(gft_json_value),
                            &(gft_json_value){NULL});
        }
        gft_json->end(writer);
    }
    gft_json->end(writer);
    const bool applied =
        gft_json->finish(writer, error) && inspect_run_own("set", text.items, error);
    gft_array_free(&text);
    return applied;
}
