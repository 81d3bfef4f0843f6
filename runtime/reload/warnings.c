// Warns of data that lives in a library, or points into one, and so does not survive a reload.
#include "reload/warnings.h"

#include "services/types.h"
#include "types/fields.h"

typedef struct search {
    const module *m;
    const os_library *library;
    GFT_MAP(bool) reported; // by field
} search;

void warn_of_statics(const module *m, const module_build *before) {
    if (gft_host->options()->no_watch || m->code->desc.not_reloadable) {
        return;
    }
    for (uint32_t i = 0; i < m->code->statics.count; i++) {
        const gft_name name = m->code->statics.items[i];
        if (!before || !name_list_has(&before->statics, name)) {
            gft_log_warning("the module \"%s\" has the writable variable `%s`, which starts afresh "
                            "at each reload; move it into GFT_STATE, or make it const",
                            m->name.text, name.text);
        }
    }
}

static void check_pointer(search *s, const gft_type *holder, const gft_field *field,
                          const char *value) {
    uintptr_t address;
    memcpy(&address, value, sizeof address);
    const uint64_t key = (uintptr_t)field;
    if (os_library_holds(s->library, address) && !gft_map_get(&s->reported, key) &&
        gft_map_put(&s->reported, key)) {
        gft_log_warning(
            "%s.%s points into the old build of \"%s\", and will not follow the new "
            "one; keep text with gft_names->intern, and set other such pointers in `attach`",
            holder->name, field->name, s->m->name.text);
    }
}

static void search_struct(search *s, const gft_type *type, const char *value) {
    for (const gft_field *field = type->fields; field < type->fields + type->count; field++) {
        if (field->target) {
            check_pointer(s, type, field, value + field->offset);
        }
        if (!field->type || (field->type->kind != GFT_KIND_NAME && !field->type->fields)) {
            continue;
        }
        const field_items items = field_items_of(field, value + field->offset);
        for (uint32_t slot = 0; slot < items.slots; slot++) {
            const char *item = field_item(&items, slot);
            if (item && field->type->fields) {
                search_struct(s, field->type, item);
            } else if (item) {
                check_pointer(s, type, field, item);
            }
        }
    }
}

static void search_values(const gft_type *type, const void *values, size_t count, void *context) {
    for (size_t i = 0; i < count; i++) {
        search_struct(context, type, (const char *)values + i * type->size);
    }
}

// Spares the search through the many components that are only numbers.
static bool may_hold_pointers(const gft_type *type) {
    bool may = type->kind == GFT_KIND_NAME || type->has_containers;
    for (uint32_t f = 0; !may && type->fields && f < type->count; f++) {
        may = type->fields[f].target ||
              (type->fields[f].type && may_hold_pointers(type->fields[f].type));
    }
    return may;
}

void warn_of_stale_pointers(const module *m, const module_build *old) {
    search s = {m, &old->library, {0}};
    if (m->state) {
        search_struct(&s, m->code->state_type, m->state);
    }
    for (uint32_t i = 0; i < m->code->types.count; i++) {
        const gft_type *type = m->code->types.items[i];
        if (type->fields && may_hold_pointers(type) && type_is_shared(type)) {
            stores_each(type, search_values, &s);
        }
    }
    gft_map_free(&s.reported);
}
