// The module records. They sit in a fixed array, so that any thread may look one up with no lock.
#include "modules/module.h"

#include "install/paths.h"
#include "types/growth.h"

#include <stdlib.h>

typedef struct slot {
    module *_Atomic record;
    const char *_Atomic name;
    _Atomic uint32_t generation;
} slot;

module_list modules;
static slot slots[MAX_MODULES];

module *module_create(gft_name path, module_build *code, gft_error *error) {
    uint32_t index = 0;
    while (index < MAX_MODULES && slots[index].record) {
        index++;
    }
    const gft_name name = gft_names->intern(code->desc.name);
    module *m = index < MAX_MODULES && name.text ? calloc(1, sizeof *m) : NULL;
    if (!m) {
        gft_fail(error, "out of memory, or past the limit of %d modules", MAX_MODULES);
        build_free(code);
        return NULL;
    }
    m->handle.index = index;
    m->name = name;
    m->path = path;
    m->code = m->planned = code;
    m->record = handover_module(name.text);
    if (m->record) {
        m->record->is_built_in = module_is_built_in(m);
    }
    slots[index].name = name.text;
    slots[index].record = m;
    module_renew_handle(m);
    return m;
}

void module_renew_handle(module *m) {
    m->handle.generation = ++slots[m->handle.index].generation;
}

void module_destroy(module *m) {
    module_renew_handle(m);
    slots[m->handle.index].record = NULL;
    build_free(m->code);
    build_free(m->previous);
    build_free(m->waiting);
    free(m);
}

static bool is_current(gft_module handle) {
    return handle.index < MAX_MODULES && !gft_is_null(handle) &&
           slots[handle.index].generation == handle.generation;
}

module *module_of(gft_module handle) {
    return is_current(handle) ? slots[handle.index].record : NULL;
}

const char *module_name_of(gft_module handle) {
    return is_current(handle) ? slots[handle.index].name : NULL;
}

// The program's own module is a tool, unless it has state to save.
bool module_is_game(const module *m) {
    const gft_module_desc *desc = &m->code->desc;
    return !desc->not_saved && !desc->not_shipped && !m->is_tool &&
           (m->path.text || m->code->state_type);
}

bool module_decides_world(const module *m) {
    return module_is_game(m) || m->participant.type;
}

bool module_is_built_in(const module *m) {
    return !m->path.text || gft_path_below(gft_name_text(install_paths()->modules), m->path.text);
}

module *module_first_faulted(void) {
    for (uint32_t i = 0; i < modules.count; i++) {
        if (modules.items[i]->faulted) {
            return modules.items[i];
        }
    }
    return NULL;
}

module *module_named(const module_list *list, gft_name name) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i]->name.text == name.text) {
            return list->items[i];
        }
    }
    return NULL;
}

bool module_list_has(const module_list *list, const module *m) {
    return m && module_named(list, m->name) == m;
}

const gft_type *modules_longest_type(const gft_type *type) {
    for (uint32_t i = 0; i < modules.count; i++) {
        type = type_longer(type, type_list_find(&modules.items[i]->code->types, type->name));
    }
    return type;
}

const gft_type *modules_longest_planned_type(const gft_type *type) {
    for (uint32_t i = 0; i < modules.count; i++) {
        type = type_longer(type, type_list_find(&modules.items[i]->planned->types, type->name));
    }
    return type;
}
