// The types in a save or a capture. They are declared anew when it is read, so its values can be
// converted by their fields' names, and can live in the world while their module is absent.
#include "json/schema.h"

#include "types/catalog.h"
#include "types/fields.h"
#include "types/values.h"

#include <graft/math.h>

#include <stdlib.h>

// Declaring a type takes time for all that it holds, and memory for its defaults, so the sums are
// limited too.
enum {
    MAX_TYPES = 1 << 14,
    MAX_SIZE = 1 << 24,
    MAX_NESTING = 64,
    MAX_TOTAL_SIZE = 1 << 28,
    MAX_FIELDS = 1 << 18
};

// gft_kind and gft_form, with names for the file.
GFT_ENUM(stored_kind, KIND_BOOL, KIND_INT, KIND_UINT, KIND_FLOAT, KIND_ENUM, KIND_VECTOR, KIND_QUAT,
    KIND_COLOR, KIND_NAME, KIND_HANDLE, KIND_JSON, KIND_STRUCT);
GFT_ENUM(stored_form, FORM_PLAIN, FORM_FIXED, FORM_TEXT, FORM_ARRAY, FORM_MAP, FORM_TABLE,
    FORM_POINTER, FORM_FOREIGN);
GFT_STATIC_ASSERT((int)KIND_STRUCT == GFT_KIND_STRUCT && (int)FORM_FOREIGN == GFT_FORM_FOREIGN,
                  "the lists must stay in step");

GFT_STRUCT(stored_field,
    (gft_name, name),
    (gft_name, formerly), // with commas between, oldest first
    (stored_form, form),
    (uint32_t, type), // its number, or 0 for text and pointers
    (uint32_t, count),
    (gft_name, target));

GFT_STRUCT(stored_type,
    (gft_name, name),
    (stored_kind, kind),
    (uint32_t, size), // if it is no struct
    (gft_name, family),
    (array(gft_name), constants),
    (array(stored_field), fields),
    (gft_json_value, defaults));

uint32_t json_schema_add(gft_schema *schema, const gft_type *type, gft_error *error) {
    for (uint32_t i = 0; i < schema->count; i++) {
        if (schema->items[i] == type) {
            return i + 1;
        }
    }
    if (type->kind == GFT_KIND_JSON) {
        return gft_fail(error, "a gft_json_value cannot be saved");
    }
    if (schema->count == MAX_TYPES || type->size > MAX_SIZE) {
        return gft_fail(error, "a save holds at most %d types, of at most %d bytes each", MAX_TYPES,
                        MAX_SIZE);
    }
    if (!gft_array_push(schema, type)) {
        return gft_fail(error, "out of memory");
    }
    const uint32_t number = schema->count;
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        if (type->fields[i].type && !json_schema_add(schema, type->fields[i].type, error)) {
            return 0;
        }
    }
    return number;
}

static gft_name list_former_names(const gft_field *field) {
    gft_error list = {""};
    for (uint32_t i = field->former_count; i-- > 0;) {
        gft_fail(&list, "%s%s%s", list.message, field->former_names[i], i ? "," : "");
    }
    return gft_names->intern(list.message);
}

static void write_members(gft_json_writer *writer, const gft_type *type, gft_schema *schema) {
    gft_json->begin_array(writer, type->fields ? "fields" : "constants");
    for (uint32_t i = 0; type->constants && i < type->count; i++) {
        gft_json->write_text(writer, NULL, type->constants[i]);
    }
    for (uint32_t i = 0; type->fields && i < type->count; i++) {
        const gft_field *field = &type->fields[i];
        const stored_field saved = {{field->name},
                                    list_former_names(field),
                                    (stored_form)field->form,
                                    field->type ? json_schema_add(schema, field->type, NULL) : 0,
                                    field->count,
                                    {field->target}};
        gft_json->write(writer, NULL, gft_type_of(stored_field), &saved);
    }
    gft_json->end(writer);
}

void json_schema_write(gft_json_writer *writer, const char *key, gft_schema *schema) {
    gft_json->begin_array(writer, key);
    for (uint32_t i = 0; i < schema->count; i++) {
        const gft_type *type = schema->items[i];
        const stored_kind kind = (stored_kind)type->kind;
        gft_json->begin_object(writer, NULL);
        gft_json->write_text(writer, "name", type->name);
        gft_json->write(writer, "kind", gft_type_of(stored_kind), &kind);
        if (type->family) {
            gft_json->write_text(writer, "family", type->family);
        }
        if (type->count) {
            write_members(writer, type, schema);
        }
        if (type->fields) {
            gft_json->write(writer, "defaults", type, type->defaults);
        } else {
            gft_json->write(writer, "size", gft_type_of(uint32_t), &type->size);
        }
        gft_json->end(writer);
    }
    gft_json->end(writer);
}

typedef struct draft {
    stored_type saved;
    gft_json_value node;
    gft_type_decl decl;
    gft_field_decl *fields;
    const char **constants;
    uint8_t *defaults;
    uint32_t walk; // the last walk that visited it
} draft;

typedef struct builder {
    gft_json_reader reader;
    draft *drafts;
    uint32_t count;
    uint32_t walk;
    uint32_t fields; // met in all walks
    gft_error *error;
} builder;

static bool fail_at(const builder *build, const draft *type, const char *cause) {
    return gft_fail(build->error, "the type \"%s\" %s", gft_name_text(type->saved.name), cause) ||
           gft_json->locate(build->reader.document, type->node, build->error);
}

// Goes through all that the type holds, also in containers. Each field of each type begins a walk.
static bool count_fields(builder *build, draft *type, uint32_t depth) {
    if (depth > MAX_NESTING) {
        return fail_at(build, type, "is nested more than 64 deep");
    }
    if (depth && type->walk == build->walk) {
        return true;
    }
    type->walk = build->walk;
    bool counted = true;
    for (uint32_t i = 0; counted && i < type->saved.fields.count; i++) {
        const uint32_t element = type->saved.fields.items[i].type - 1;
        build->walk += depth == 0;
        counted =
            (++build->fields <= MAX_FIELDS ||
             fail_at(build, type, "brings the save to more than 262144 fields")) &&
            (element >= build->count || count_fields(build, &build->drafts[element], depth + 1));
    }
    return counted;
}

static bool has_fitting_size(const stored_type *leaf) {
    const uint32_t size = leaf->size;
    switch (leaf->kind) {
    case KIND_BOOL:
        return size == sizeof(bool);
    case KIND_INT:
    case KIND_UINT:
        return size == 1 || size == 2 || size == 4 || size == 8;
    case KIND_FLOAT:
        return size == sizeof(float) || size == sizeof(double);
    case KIND_ENUM:
        return size == sizeof(int) && leaf->constants.count > 0;
    case KIND_VECTOR:
        return size >= sizeof(gft_vec2) && size <= sizeof(gft_affine) && size % sizeof(float) == 0;
    case KIND_QUAT:
    case KIND_COLOR:
        return size == sizeof(gft_quat);
    case KIND_NAME:
        return size == sizeof(gft_name);
    case KIND_HANDLE:
        return size == sizeof(gft_handle) && leaf->family.text;
    default:
        return false;
    }
}

static bool lay_out_leaf(const builder *build, draft *type) {
    const stored_type *saved = &type->saved;
    if (!has_fitting_size(saved)) {
        return fail_at(build, type, "has an impossible kind or size");
    }
    const uint32_t count = saved->kind == KIND_ENUM ? saved->constants.count : 0;
    const char **constants = type->constants = count ? calloc(count, sizeof *constants) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!constants || !saved->constants.items[i].text) {
            return fail_at(build, type, "has a constant without a name");
        }
        constants[i] = saved->constants.items[i].text;
    }
    const bool is_one_word = saved->kind <= KIND_ENUM || saved->kind == KIND_NAME;
    type->decl = (gft_type_decl){.name = saved->name.text,
                                 .kind = (gft_kind)saved->kind,
                                 .size = saved->size,
                                 .alignment = is_one_word ? saved->size : sizeof(float),
                                 .count = count,
                                 .constants = constants,
                                 .family = saved->family.text};
    return true;
}

static bool lay_out(const builder *build, draft *type, uint32_t depth);

// Fills in all but the offset, and returns the alignment; 0 on failure.
static uint32_t shape_field(const builder *build, const draft *owner, stored_field saved,
                            gft_field_decl *field, uint32_t depth) {
    const bool is_pointer = saved.form == FORM_POINTER || saved.form == FORM_FOREIGN;
    const bool has_type = !is_pointer && saved.form != FORM_TEXT;
    const bool is_counted = saved.form == FORM_FIXED || saved.form == FORM_TEXT;
    if (!saved.name.text || (unsigned)saved.form > FORM_FOREIGN ||
        (has_type && saved.type - 1 >= build->count) || is_pointer != (saved.target.text != NULL) ||
        saved.count - 1 >= (is_counted ? MAX_SIZE : 1)) {
        return fail_at(build, owner, "has an impossible field");
    }
    draft *element = has_type ? &build->drafts[saved.type - 1] : NULL;
    *field = (gft_field_decl){.name = saved.name.text,
                              .former_name = saved.formerly.text,
                              .form = is_pointer ? GFT_FORM_FOREIGN : (gft_form)saved.form,
                              .count = saved.count,
                              .target = saved.target.text,
                              .element = element ? &element->decl : NULL};
    if (!element || form_is_container(field->form)) {
        field->size = saved.form == FORM_TEXT    ? saved.count
                      : saved.form == FORM_ARRAY ? sizeof(gft_raw_array)
                      : saved.form == FORM_MAP   ? sizeof(gft_raw_map)
                      : saved.form == FORM_TABLE ? sizeof(gft_raw_table)
                                                 : sizeof(void *);
        return saved.form == FORM_TEXT ? 1 : sizeof(void *);
    }
    if (!lay_out(build, element, depth + 1)) {
        return 0;
    }
    const uint64_t size = (uint64_t)element->decl.size * saved.count;
    field->size = size > MAX_SIZE ? MAX_SIZE + 1 : (uint32_t)size;
    return element->decl.alignment;
}

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

// Lays the type out as a C compiler would. The file gives no offsets, so it cannot give wrong ones.
static bool lay_out(const builder *build, draft *type, uint32_t depth) {
    const stored_type *saved = &type->saved;
    if (type->decl.size) {
        return true;
    }
    if (!saved->name.text || type->fields || depth > MAX_NESTING) {
        return fail_at(build, type, saved->name.text ? "holds itself" : "needs a name");
    }
    if (saved->kind != KIND_STRUCT) {
        return lay_out_leaf(build, type);
    }
    type->fields = saved->fields.count ? calloc(saved->fields.count, sizeof *type->fields) : NULL;
    if (!type->fields) {
        return fail_at(build, type, "has no fields");
    }
    gft_type_decl decl = {.name = saved->name.text,
                          .kind = GFT_KIND_STRUCT,
                          .alignment = 1,
                          .count = saved->fields.count,
                          .fields = type->fields};
    for (uint32_t i = 0; i < decl.count; i++) {
        gft_field_decl *field = &type->fields[i];
        const uint32_t alignment = shape_field(build, type, saved->fields.items[i], field, depth);
        if (!alignment) {
            return false;
        }
        field->offset = round_up(decl.size, alignment);
        decl.size = field->offset + field->size;
        decl.alignment = alignment > decl.alignment ? alignment : decl.alignment;
        if (decl.size > MAX_SIZE) {
            return fail_at(build, type, "is larger than 16 MiB");
        }
    }
    decl.size = round_up(decl.size, decl.alignment);
    type->decl = decl;
    return true;
}

// The stored defaults tell an edit of a scene file from an edit of a default, and are used while
// the type's module is absent.
static bool read_defaults(const builder *build, draft *type) {
    const gft_type *plain = type_intern(&type->decl);
    uint8_t *value = type->defaults = calloc(1, type->decl.size);
    if (!plain || !value) {
        return gft_fail(build->error, "out of memory");
    }
    const bool read =
        gft_json->read(&build->reader, type->saved.defaults, plain, value, build->error);
    value_release(plain, value, 1);
    for (uint32_t i = 0; i < type->decl.count; i++) {
        type->fields[i].initial = value + type->fields[i].offset;
    }
    return read;
}

static bool build_types(builder *build, gft_json_value list, gft_schema *schema) {
    build->count = gft_json->count(list);
    if (build->count > MAX_TYPES) {
        return gft_fail(build->error, "a save holds at most %d types", MAX_TYPES) ||
               gft_json->locate(build->reader.document, list, build->error);
    }
    build->drafts = calloc((size_t)build->count + 1, sizeof(draft));
    if (!build->drafts) {
        return gft_fail(build->error, "out of memory");
    }
    bool built = true;
    gft_json_value node = gft_json->first(list);
    for (uint32_t i = 0; built && i < build->count; i++, node = gft_json->next(node)) {
        build->drafts[i].node = node;
        built = gft_json->read(&build->reader, node, gft_type_of(stored_type),
                               &build->drafts[i].saved, build->error);
    }
    for (uint32_t i = 0; built && i < build->count; i++) {
        built = count_fields(build, &build->drafts[i], 0);
    }
    for (uint32_t i = 0, total = 0; built && i < build->count; i++) {
        draft *type = &build->drafts[i];
        built = lay_out(build, type, 0);
        total += type->decl.size;
        built = built && (total <= MAX_TOTAL_SIZE ||
                          fail_at(build, type, "brings the save's types to more than 256 MiB"));
    }
    for (uint32_t i = 0; built && i < build->count; i++) {
        built = !build->drafts[i].fields || read_defaults(build, &build->drafts[i]);
    }
    for (uint32_t i = 0; built && i < build->count; i++) {
        const gft_type *type = type_intern(&build->drafts[i].decl);
        built = (type && gft_array_push(schema, type)) || gft_fail(build->error, "out of memory");
    }
    return built;
}

bool json_schema_read(const gft_json_reader *reader, gft_json_value list, gft_schema *schema,
                      gft_error *error) {
    builder build = {.reader = *reader, .error = error};
    build.reader.allocator = (gft_allocator){0};
    const bool built = build_types(&build, list, schema);
    for (uint32_t i = 0; build.drafts && i < build.count; i++) {
        draft *type = &build.drafts[i];
        value_release(gft_type_of(stored_type), &type->saved, 1);
        free(type->fields);
        free((void *)type->constants);
        free(type->defaults);
    }
    free(build.drafts);
    return built;
}
