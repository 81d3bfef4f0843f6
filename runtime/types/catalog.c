// Copies declarations out of libraries into descriptions that outlive them.
#include "types/catalog.h"

#include "types/fields.h"

#include <graft/map.h>
#include <graft/math.h>

#include <stdlib.h>

// A walk over a declaration and all that it holds. A struct that is met again counts by its place
// in `seen`, so types that hold arrays of themselves have a hash too.
typedef struct hasher {
    uint64_t layout;
    uint64_t identity; // the layout, and also what does not move data: defaults and former names
    GFT_ARRAY(const gft_type_decl *) seen;
    bool failed;
} hasher;

// A container field, whose element is described after the struct that holds it is complete.
typedef struct deferred_field {
    gft_field *field;
    const gft_type_decl *element;
} deferred_field;

static GFT_MAP(gft_type *) by_identity;
static GFT_ARRAY(deferred_field) deferred_fields;

static const gft_type_decl *element_of(const gft_field_decl *field) {
    return field->type ? field->type() : field->element;
}

static uint64_t hash_of(const char *text) {
    return text ? gft_hash_text(text) : 0;
}

static void add_layout(hasher *hash, uint64_t value) {
    hash->layout = gft_hash_add(hash->layout, value);
    hash->identity = gft_hash_add(hash->identity, value);
}

static void add_identity(hasher *hash, uint64_t value) {
    hash->identity = gft_hash_add(hash->identity, value);
}

// A name in a default is a string literal, whose address differs in each library.
static void hash_default(hasher *hash, const gft_field_decl *field, const char *value) {
    const gft_type_decl *type = form_is_by_value(field->form) ? element_of(field) : NULL;
    if (!type || (type->kind != GFT_KIND_NAME && type->kind != GFT_KIND_STRUCT)) {
        add_identity(hash, gft_hash_bytes(value, field->size));
        return;
    }
    for (uint32_t i = 0; i < field->count; i++, value += type->size) {
        if (type->kind == GFT_KIND_NAME) {
            add_identity(hash, hash_of(((const gft_name *)value)->text));
        }
        for (uint32_t f = 0; type->fields && f < type->count; f++) {
            hash_default(hash, &type->fields[f], value + type->fields[f].offset);
        }
    }
}

static void hash_type(hasher *hash, const gft_type_decl *decl) {
    for (uint32_t i = 0; i < hash->seen.count; i++) {
        if (hash->seen.items[i] == decl) {
            add_layout(hash, i);
            return;
        }
    }
    if (decl->fields && !gft_array_push(&hash->seen, decl)) {
        hash->failed = true;
        return;
    }
    const bool named = decl->count || decl->kind == GFT_KIND_HANDLE;
    add_layout(hash, (uint64_t)decl->kind << 32 | decl->size);
    add_layout(hash, named ? hash_of(decl->name) : 0);
    // C and C++ spell bool differently once it has passed through a macro.
    add_identity(hash, decl->kind == GFT_KIND_BOOL ? 0 : hash_of(decl->name));
    for (uint32_t i = 0; decl->constants && i < decl->count; i++) {
        add_layout(hash, hash_of(decl->constants[i]));
    }
    for (uint32_t i = 0; decl->fields && i < decl->count; i++) {
        const gft_field_decl *field = &decl->fields[i];
        add_layout(hash, hash_of(field->name));
        add_layout(hash, hash_of(field->target));
        add_layout(hash, (uint64_t)field->offset << 32 | field->size);
        add_layout(hash, field->form);
        add_identity(hash, hash_of(field->former_name));
        if (field->initial) {
            hash_default(hash, field, field->initial);
        }
        if (form_is_by_value(field->form) || form_is_container(field->form)) {
            hash_type(hash, element_of(field));
        }
    }
}

static bool copy_name(const char **out, const char *text) {
    *out = gft_names->intern(text).text;
    return *out || !text || !text[0];
}

static bool intern_names_in(const gft_field *field, char *value) {
    bool ok = true;
    for (uint32_t i = 0; form_is_by_value(field->form) && i < field->count; i++) {
        const gft_type *type = field->type;
        if (type->kind == GFT_KIND_NAME) {
            gft_name *name = (gft_name *)value + i;
            ok = ok && copy_name(&name->text, name->text);
        }
        for (uint32_t f = 0; type->fields && f < type->count; f++) {
            ok = ok &&
                 intern_names_in(&type->fields[f], value + i * type->size + type->fields[f].offset);
        }
    }
    return ok;
}

static uint32_t count_names(const char *list) {
    uint32_t count = list != NULL;
    for (const char *at = list; at && *at; at++) {
        count += *at == ',';
    }
    return count;
}

// Splits "gold, coins, money" into `names`, newest first and without the field's present name.
static bool copy_former_names(gft_field *field, const char *list, const char **names) {
    field->former_names = names;
    for (size_t end = list ? strlen(list) : 0; end > 0;) {
        size_t begin = end;
        while (begin > 0 && list[begin - 1] != ',') {
            begin--;
        }
        const size_t first = begin + strspn(list + begin, " ");
        char name[256];
        (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(list + first, ", "), list + first);
        if (!copy_name(&names[field->former_count], name)) {
            return false;
        }
        field->former_count += name[0] && names[field->former_count] != field->name;
        end = begin ? begin - 1 : 0;
    }
    field->former_name = field->former_count ? names[0] : NULL;
    return true;
}

static const gft_type *describe(const gft_type_decl *decl);

static bool describe_field(gft_type *owner, gft_field *field, const gft_field_decl *decl,
                           char *value, const char **former_names) {
    *field = (gft_field){
        .form = decl->form, .offset = decl->offset, .size = decl->size, .count = decl->count};
    if (!copy_name(&field->name, decl->name) ||
        !copy_former_names(field, decl->former_name, former_names) ||
        !copy_name(&field->target, decl->target)) {
        return false;
    }
    if (form_is_container(decl->form)) {
        owner->has_containers = true;
        return gft_array_push(&deferred_fields, (deferred_field){field, element_of(decl)});
    }
    if (form_is_by_value(decl->form)) {
        field->type = describe(element_of(decl));
        if (!field->type) {
            return false;
        }
        owner->has_containers |= field->type->has_containers;
        for (uint32_t i = 0; i < field->count; i++) {
            memcpy(value + i * field->type->size, field->type->defaults, field->type->size);
        }
    }
    if (decl->initial && !decl->target) {
        memcpy(value, decl->initial, decl->size);
        return intern_names_in(field, value);
    }
    return true;
}

// One block holds the description, then its defaults, then its fields with their notes and former
// names, or its constants.
static gft_type *copy_declaration(const gft_type_decl *decl) {
    const size_t defaults_size = ((size_t)decl->size + 15) / 16 * 16;
    size_t size = sizeof(gft_type) + defaults_size +
                  decl->count * (sizeof(gft_field) + sizeof(gft_field_notes));
    for (uint32_t i = 0; decl->fields && i < decl->count; i++) {
        size += count_names(decl->fields[i].former_name) * sizeof(const char *);
    }
    gft_type *type = calloc(1, size);
    if (!type) {
        return NULL;
    }
    char *defaults = (char *)(type + 1);
    gft_field *fields = decl->fields ? (gft_field *)(defaults + defaults_size) : NULL;
    gft_field_notes *notes = fields ? (gft_field_notes *)(fields + decl->count) : NULL;
    const char **constants = decl->constants ? (const char **)(defaults + defaults_size) : NULL;
    *type = (gft_type){.kind = decl->kind,
                       .size = decl->size,
                       .alignment = decl->alignment,
                       .defaults = defaults,
                       .fields = fields,
                       .constants = constants,
                       .count = decl->count,
                       .notes = notes};
    if (decl->kind == GFT_KIND_QUAT) {
        *(gft_quat *)defaults = gft_quat_identity();
    }
    bool ok = copy_name(&type->name, decl->name) && copy_name(&type->family, decl->family);
    const char **former_names = fields ? (const char **)(notes + decl->count) : NULL;
    for (uint32_t i = 0; ok && fields && i < decl->count; i++) {
        ok = describe_field(type, &fields[i], &decl->fields[i], defaults + decl->fields[i].offset,
                            former_names);
        former_names += fields[i].former_count;
    }
    for (uint32_t i = 0; ok && !fields && i < decl->count; i++) {
        ok = constants && copy_name(&constants[i], decl->constants[i]);
    }
    if (!ok) {
        free(type);
    }
    return ok ? type : NULL;
}

// A type's identity leaves its notes out, so that a save or an older module shares its description.
static const gft_type *take_notes(gft_type *type, const gft_type_decl *decl) {
    gft_field_notes *notes = (gft_field_notes *)type->notes;
    for (uint32_t i = 0; decl->notes && i < decl->count; i++) {
        const gft_field_notes *given = &decl->notes[i];
        notes[i] =
            (gft_field_notes){gft_names->intern(given->help).text,
                              gft_names->intern(given->schema).text, given->least, given->most};
    }
    return type;
}

static const gft_type *describe(const gft_type_decl *decl) {
    hasher hash = {0};
    hash_type(&hash, decl);
    gft_array_free(&hash.seen);
    gft_type *const *known = gft_map_get(&by_identity, hash.identity);
    if (known || hash.failed) {
        return hash.failed ? NULL : take_notes(*known, decl);
    }
    gft_type *type = copy_declaration(decl);
    gft_type **slot = type ? gft_map_put(&by_identity, hash.identity) : NULL;
    if (!slot) {
        free(type);
        return NULL;
    }
    type->layout = hash.layout;
    type->index = by_identity.count - 1;
    *slot = type;
    return take_notes(type, decl);
}

static void drop_from(uint32_t first_index) {
    for (uint32_t slot = 0; slot < by_identity.capacity; slot++) {
        // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): removing a key refills or empties its slot
        while (gft_map_used(&by_identity, slot) && by_identity.items[slot]->index >= first_index) {
            gft_type *dropped = by_identity.items[slot];
            gft_map_remove(&by_identity, by_identity.keys[slot]);
            free(dropped);
        }
    }
}

const gft_type *type_intern(const gft_type_decl *decl) {
    const uint32_t count_before = by_identity.count;
    const gft_type *type = describe(decl);
    while (type && deferred_fields.count) {
        const deferred_field end = gft_array_pop(&deferred_fields);
        end.field->type = describe(end.element);
        type = end.field->type ? type : NULL;
    }
    if (!type) {
        drop_from(count_before); // their container fields may be incomplete
        deferred_fields.count = 0;
    }
    return type;
}

bool types_bind(const gft_type_use *begin, const gft_type_use *end, type_list *found) {
    for (const gft_type_use *use = begin; use < end; use++) {
        if (!use->describe) {
            continue;
        }
        const gft_type *type = type_intern(use->describe());
        if (!type) {
            return false;
        }
        *use->bound = type;
        bool listed = !found;
        for (uint32_t i = 0; !listed && i < found->count; i++) {
            listed = found->items[i] == type;
        }
        if (!listed && !gft_array_push(found, type)) {
            return false;
        }
    }
    return true;
}

const gft_type *type_list_find(const type_list *list, const char *name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i]->name == name) {
            return list->items[i];
        }
    }
    return NULL;
}

bool type_list_add(type_list *list, const gft_type *type) {
    return type_list_find(list, type->name) || gft_array_push(list, type);
}

void types_close(void) {
    types_unshare(NULL);
    drop_from(0);
    gft_map_free(&by_identity);
    gft_array_free(&deferred_fields);
}
