// Compares the targets of `foreign` fields in two builds of a user's module.
#include "reload/foreign.h"

#include "platform/files.h"
#include "types/values.h"

// Debug information has a type's own name, without `const`, `struct` or its namespace.
static const char *bare_name(const char *target) {
    const char *name = target;
    for (const char *c = target; *c && *c != '<'; c++) {
        name = *c == ' ' || *c == ':' ? c + 1 : name;
    }
    return name;
}

static uint64_t layout_in(const module_build *code, const char *target) {
    gft_bytes image;
    if (!code->copy || !os_map_file(code->copy, &image, NULL)) {
        return 0;
    }
    const uint64_t layout = os_library_layout_of(image, bare_name(target));
    os_unmap_file(image);
    return layout;
}

static bool has_foreign_field(const gft_type *holder, const char *target) {
    for (uint32_t f = 0; holder && holder->fields && f < holder->count; f++) {
        const gft_field *field = &holder->fields[f];
        if (field->form == GFT_FORM_FOREIGN && (!target || strcmp(field->target, target) == 0)) {
            return true;
        }
    }
    return false;
}

bool foreign_check_layouts(const module *m, gft_error *error) {
    for (uint32_t i = 0; !module_is_built_in(m) && i < m->planned->types.count; i++) {
        const gft_type *holder = m->planned->types.items[i];
        for (uint32_t f = 0; holder->fields && f < holder->count; f++) {
            const gft_field *field = &holder->fields[f];
            const bool is_held =
                field->form == GFT_FORM_FOREIGN && strcmp(field->target, "void") != 0 &&
                has_foreign_field(type_list_find(&m->code->types, holder->name), field->target);
            const uint64_t to = is_held ? layout_in(m->planned, field->target) : 0;
            const uint64_t from = to ? layout_in(m->code, field->target) : 0;
            if (from && from != to) {
                return gft_fail(
                    error,
                    "the layout of %s has changed, and it cannot be migrated, because "
                    "%s.%s points to it; undo the edit, or reset the module, or move the "
                    "game into a new process with `graft reset --process`",
                    field->target, holder->name, field->name);
            }
        }
    }
    return true;
}

static void find_cpp_library(const char *name, void *context) {
    *(bool *)context |= strstr(name, "c++") || strstr(name, "MSVCP");
}

void foreign_advise(const module *m) {
    const gft_type *state = m->code->state_type;
    gft_bytes image;
    if (!handover || m->reloads || !has_foreign_field(state, NULL) || module_is_built_in(m) ||
        !value_has_pointers(state, m->state, 1) || !os_map_file(m->code->copy, &image, NULL)) {
        return;
    }
    bool is_cpp = false;
    os_library_needs(image, find_cpp_library, &is_cpp);
    os_unmap_file(image);
    if (is_cpp) {
        gft_log_info(
            "%s: the objects behind its `foreign` pointers keep the members and the virtual "
            "functions of the build that made them; after an edit to their classes, run "
            "`graft reset --process`",
            m->name.text);
    }
}
