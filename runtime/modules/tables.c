// Keeps the interface tables. Consumers point at these, never at a provider's own, so a provider
// can be swapped under them.
#include "modules/tables.h"

#include "base/alloc.h"

#include <graft/graft.h>

#include <stdlib.h>

typedef struct table {
    gft_function functions[MAX_FUNCTIONS];
    module *provider;
    bool built_in;
} table;

static GFT_MAP(table *) tables;
static module_build runtime;

GFT_TYPE_LIST_BOUNDS

uint64_t interface_key(const gft_interface_decl *decl) {
    return gft_hash_add(gft_hash_text(decl->name), decl->version);
}

static table *table_for(const gft_interface_decl *decl) {
    table *const *slot = gft_map_get(&tables, interface_key(decl));
    return slot ? *slot : NULL;
}

bool tables_reserve(const module_build *code, gft_error *error) {
    for (uint32_t i = 0; i < code->desc.interface_count; i++) {
        const gft_interface_decl *decl = code->desc.interfaces[i].describe();
        if (decl->count > MAX_FUNCTIONS) {
            return gft_fail(error, "the interface \"%s\" has more than %d functions", decl->name,
                            MAX_FUNCTIONS);
        }
        if (code->desc.interfaces[i].role == GFT_ROLE_PROVIDES && !table_for(decl)) {
            table *made = calloc(1, sizeof *made);
            table **slot = made ? gft_map_put(&tables, interface_key(decl)) : NULL;
            if (!slot) {
                free(made);
                return gft_fail(error, "out of memory");
            }
            *slot = made;
        }
    }
    return true;
}

static void route_allocators(void) {
    const table *memory = table_for(gft_interface_memory());
    alloc_route(memory && memory->provider ? (const gft_memory_api *)memory->functions : NULL);
}

static void fill(const module_build *code, module *provider) {
    for (uint32_t i = 0; i < code->desc.interface_count; i++) {
        const gft_interface_use *use = &code->desc.interfaces[i];
        table *t = use->role == GFT_ROLE_PROVIDES ? table_for(use->describe()) : NULL;
        if (t) {
            memcpy(t->functions, use->table, use->describe()->count * sizeof(gft_function));
            t->provider = provider;
            t->built_in = !provider;
        }
    }
}

static void clear_provider(const module *provider) {
    for (uint32_t slot = 0; slot < tables.capacity; slot++) {
        if (gft_map_used(&tables, slot) && tables.items[slot]->provider == provider) {
            tables.items[slot]->provider = NULL;
        }
    }
}

void tables_publish(module *provider) {
    clear_provider(provider);
    fill(provider->code, provider);
    route_allocators();
}

void tables_withdraw(const module *provider) {
    clear_provider(provider);
    route_allocators();
}

module *tables_provider(const gft_interface_use *use) {
    const table *t = table_for(use->describe());
    return t ? t->provider : NULL;
}

void tables_bind(const module *m) {
    const gft_module_desc *desc = &m->code->desc;
    for (uint32_t i = 0; i < desc->interface_count; i++) {
        const gft_interface_use *use = &desc->interfaces[i];
        const table *t = table_for(use->describe());
        const bool present = t && (use->role == GFT_ROLE_USES || t->built_in ||
                                   (t->provider && t->provider->runnable));
        build_bind(use->bound, present ? t->functions : NULL);
    }
    build_bind(desc->main_thread, gft_main);
    build_bind(desc->state.bound, m->state);
    build_bind(desc->settings.bound, m->settings);
    if (desc->self && !gft_same(*desc->self, m->handle)) {
        *desc->self = m->handle;
    }
}

#define SERVICE(name) \
    { GFT_ROLE_PROVIDES, gft_interface_##name, NULL, gft_##name }

bool tables_open(gft_error *error) {
    const gft_interface_use services[] = {
        SERVICE(alloc), SERVICE(capture),  SERVICE(events),   SERVICE(frame),     SERVICE(host),
        SERVICE(jobs),  SERVICE(journal),  SERVICE(json),     SERVICE(json_edit), SERVICE(log),
        SERVICE(names), SERVICE(parking),  SERVICE(platform), SERVICE(profile),   SERVICE(registry),
        SERVICE(sets),  SERVICE(timeline), SERVICE(types),    SERVICE(watch)};
    static gft_interface_use kept[GFT_COUNT(services)];
    memcpy(kept, services, sizeof kept);
    runtime.desc = (gft_module_desc){
        .name = "runtime", .interfaces = kept, .interface_count = GFT_COUNT(kept)};
    if (!types_bind(GFT_TYPE_LIST_BEGIN, GFT_TYPE_LIST_END, &runtime.types) ||
        !tables_reserve(&runtime, error)) {
        return gft_fail(error, "out of memory");
    }
    fill(&runtime, NULL);
    return true;
}

const module_build *tables_of_runtime(void) {
    return &runtime;
}

void tables_close(void) {
    for (uint32_t slot = 0; slot < tables.capacity; slot++) {
        if (gft_map_used(&tables, slot)) {
            free(tables.items[slot]);
        }
    }
    gft_map_free(&tables);
    gft_array_free(&runtime.types);
    alloc_route(NULL);
}
