// While a module is parked, the resource module holds the references that its state needs.
#include "cache.h"

#include <graft/parking.h>
#include <graft/types.h>

static void park_reference(const gft_type *type, gft_handle *handle, void *context) {
    const gft_module_info *module = context;
    if (type->family != gft_names->find("resource").text || !resource_at(*handle)) {
        return;
    }
    const resource_parked_reference reference = {
        {module->name}, *handle, resource_references_of(*handle, module->module)};
    if (gft_array_reserve(&cache->parked, (size_t)cache->parked.count + 1) &&
        resource_hold(*handle)) {
        cache->parked.items[cache->parked.count++] = reference;
    } else {
        gft_log_error("Cannot keep a resource for \"%s\": out of memory", module->name);
    }
}

static void leave(const gft_module_info *module) {
    if (module->state_type) {
        gft_module_info copy = *module;
        gft_types->each_handle(module->state_type, module->state, park_reference, &copy);
    }
}

static void discard(gft_name module) {
    for (uint32_t i = cache->parked.count; i-- > 0;) {
        if (cache->parked.items[i].module.text == module.text) {
            resource_release(cache->parked.items[i].resource);
            gft_array_swap_remove(&cache->parked, i);
        }
    }
}

// The references that `init` has taken again count towards those that the module had.
static void start(const gft_module_info *module) {
    for (uint32_t i = 0; i < cache->parked.count; i++) {
        const resource_parked_reference reference = cache->parked.items[i];
        if (reference.module.text == module->name) {
            resource_hold_at_least(reference.resource, module->module, reference.count);
        }
    }
    discard((gft_name){module->name});
}

void resource_parking_attach(void) {
    gft_parking->hooks(&(gft_parking_hooks){.name = "references",
                                            .family = "resource",
                                            .leave = leave,
                                            .start = start,
                                            .discard = discard});
}
