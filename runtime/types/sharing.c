// The layout in force for each type name whose values cross modules. Of declarations that
// differ only by constants at the ends of enums, that is the longest.
#include "platform/threads.h"
#include "types/catalog.h"
#include "types/growth.h"

#include <graft/map.h>

static gft_lock lock;
static GFT_MAP(const gft_type *) shared;

static uint64_t key_of(const gft_type *type) {
    return gft_name_key((gft_name){type->name});
}

bool type_is_shared(const gft_type *type) {
    const uint64_t key = key_of(type);
    os_lock(&lock);
    const gft_type *const *current = gft_map_get(&shared, key);
    const bool is_shared = current && types_agree(*current, type);
    os_unlock(&lock);
    return is_shared;
}

bool type_share(const gft_type *type, gft_error *error) {
    const uint64_t key = key_of(type);
    os_lock(&lock);
    const gft_type **slot = gft_map_put(&shared, key);
    if (slot) {
        *slot = *slot ? type_longer(*slot, type) : type;
    }
    const gft_type *current = slot ? *slot : NULL;
    os_unlock(&lock);
    if (!current) {
        return gft_fail(error, "out of memory");
    }
    return type_extends(current, type) ||
           gft_fail(error,
                    "two modules declare \"%s\" with different fields; rebuild both from one "
                    "header, or rename one of the types",
                    type->name);
}

void type_reshare(const gft_type *from, const gft_type *to) {
    os_lock(&lock);
    const gft_type **current = gft_map_get(&shared, key_of(from));
    if (current && types_agree(*current, from)) {
        *current = to;
    }
    os_unlock(&lock);
}

void types_unshare(bool (*is_declared)(const gft_type *type)) {
    os_lock(&lock);
    for (uint32_t slot = 0; is_declared && slot < shared.capacity; slot++) {
        while (gft_map_used(&shared, slot) && !is_declared(shared.items[slot])) {
            gft_map_remove(&shared, shared.keys[slot]);
        }
    }
    if (!is_declared) {
        gft_map_free(&shared);
    }
    os_unlock(&lock);
}
