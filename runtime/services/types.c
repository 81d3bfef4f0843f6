// The types interface.
#include "services/types.h"

#include "modules/module.h"
#include "services/registry.h"
#include "types/completion.h"
#include "types/convert.h"
#include "types/growth.h"
#include "types/losses.h"
#include "types/migration.h"
#include "types/patch.h"
#include "types/values.h"

GFT_STRUCT(type_store, (bool, migrating));

enum { MIGRATE, SETTLE, EACH };

typedef struct each_call {
    const gft_type *type;
    gft_values_fn visit;
    void *context;
} each_call;

typedef struct store_call {
    const gft_type *from;
    const gft_type *to;
    gft_error *error;
    bool ok;
} store_call;

// The best so far: a shared layout beats a private one, and the exact name one without `gft_`.
typedef struct candidate {
    const gft_type *type;
    int rank;
} candidate;

static const gft_type *shortest(const gft_type *type) {
    for (uint32_t m = 0; m < modules.count; m++) {
        const gft_type *other = type_list_find(&modules.items[m]->code->types, type->name);
        type = other && other->layout != type->layout && type_extends(type, other) ? other : type;
    }
    return type;
}

static const gft_type *find(const char *name, gft_spelling *spelling) {
    char prefixed[160];
    (void)snprintf(prefixed, sizeof prefixed, "gft_%s", name);
    const char *const wanted[] = {gft_names->find(prefixed).text, gft_names->find(name).text};
    candidate best = {0};
    for (uint32_t m = 0; m < modules.count; m++) {
        for (int exact = 0; exact < 2; exact++) {
            const gft_type *type = type_list_find(&modules.items[m]->code->types, wanted[exact]);
            const int rank = type && type->fields ? 1 + 2 * exact + type_is_shared(type) : 0;
            best = rank > best.rank ? (candidate){type, rank} : best;
        }
    }
    if (best.type || !spelling) {
        return best.type ? modules_longest_type(best.type) : NULL;
    }
    *spelling = (gft_spelling){.wanted = name};
    for (uint32_t m = 0; m < modules.count; m++) {
        const type_list *types = &modules.items[m]->code->types;
        for (uint32_t i = 0; i < types->count; i++) {
            const char *known = types->items[i]->name;
            if (types->items[i]->fields) {
                gft_names->consider(spelling, known);
                gft_names->consider(spelling, strncmp(known, "gft_", 4) == 0 ? known + 4 : known);
            }
        }
    }
    return NULL;
}

static void add_store(const gft_store *given) {
    gft_store store;
    gft_desc_copy(gft_store, &store, given);
    GFT_ASSERT(store.migrate && store.settle);
    gft_registry->add(&(gft_registration_desc){
        .kind = gft_type_of(type_store),
        .name = store.name,
        .functions = {[MIGRATE] = (gft_function)store.migrate,
                      [SETTLE] = (gft_function)store.settle,
                      [EACH] = (gft_function)store.each},
        .patient = true,
    });
}

static void call_migrate(const gft_function *functions, void *context) {
    store_call *call = context;
    const gft_store store = {.migrate = (GFT_TYPEOF(store.migrate))functions[MIGRATE]};
    call->ok = store.migrate(call->from, call->to, call->error);
}

static void call_settle(const gft_function *functions, void *context) {
    const gft_store store = {.settle = (GFT_TYPEOF(store.settle))functions[SETTLE]};
    store.settle(*(const bool *)context);
}

static gft_registration_list stores(void) {
    return gft_registry->list(gft_self, gft_type_of(type_store));
}

bool stores_migrate(const gft_type *from, const gft_type *to, gft_error *error) {
    for (uint32_t i = 0; i < stores().count; i++) {
        const gft_registration store = stores().items[i];
        store_call call = {from, to, error, false};
        ((type_store *)gft_registry->data(store))->migrating = true;
        if (!registry_invoke_even_if_suspended(store, call_migrate, &call)) {
            return gft_fail(error, "\"%s\" faulted while migrating %s", gft_registry->name(store),
                            to->name);
        }
        if (!call.ok) {
            return false;
        }
    }
    return true;
}

void stores_end_migration(bool succeeded) {
    for (uint32_t i = 0; i < stores().count; i++) {
        type_store *store = gft_registry->data(stores().items[i]);
        if (store->migrating) {
            store->migrating = false;
            registry_invoke_even_if_suspended(stores().items[i], call_settle, &succeeded);
        }
    }
}

static void call_each(const gft_function *functions, void *context) {
    const each_call *call = context;
    const gft_store store = {.each = (GFT_TYPEOF(store.each))functions[EACH]};
    if (store.each) {
        store.each(call->type, call->visit, call->context);
    }
}

void stores_each(const gft_type *type, gft_values_fn visit, void *context) {
    for (uint32_t i = 0; i < stores().count; i++) {
        gft_registry->invoke(stores().items[i], call_each, &(each_call){type, visit, context});
    }
}

static bool migrate(const gft_migration *given) {
    gft_migration migration;
    gft_desc_copy(gft_migration, &migration, given);
    const gft_name owner = {module_name_of(migration.owner)};
    GFT_ASSERT(owner.text && migration.to && migration.from && (migration.ids || !migration.count));
    return migration_run((migration_scope){owner, migration.to->name}, &migration);
}

static const gft_type *declared_by(gft_module handle, uint32_t index) {
    const module *m = module_of(handle);
    return m && index < m->code->types.count ? m->code->types.items[index] : NULL;
}

const gft_types_api *gft_types = &(const gft_types_api){
    .find = find,
    .share = type_share,
    .convert = value_convert,
    .release = value_release,
    .equal = value_equal,
    .patch = value_patch,
    .each_handle = value_each_handle,
    .store = add_store,
    .declare = type_intern,
    .convert_stored = value_convert_stored,
    .migrate = migrate,
    .copy_to_heap = value_copy_to_heap,
    .complete = value_complete,
    .extends = type_extends,
    .shortest = shortest,
    .equal_field = field_equal,
    .declared_by = declared_by,
};
