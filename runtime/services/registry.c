// The registry interface.
#include "services/registry.h"

#include "modules/guard.h"
#include "platform/fault.h"
#include "services/background.h"
#include "types/migration.h"
#include "types/values.h"

#include <graft/map.h>
#include <graft/table.h>

typedef struct described {
    const gft_type *type;
    void *value;
} described;

typedef struct entry {
    module *owner;
    gft_module provider;
    gft_name name;
    uint32_t duplicate_index; // how many of its name the same `attach` made before it
    uint64_t variant;
    const char *site;
    gft_function functions[GFT_REGISTRATION_FUNCTIONS];
    described data;
    described former_data; // during a swap, for a rollback, as is `former_functions`
    gft_function former_functions[GFT_REGISTRATION_FUNCTIONS];
    bool has_former_functions;
    bool patient;
    bool marked;
} entry;

typedef struct kind_list {
    GFT_ARRAY(gft_registration) items;
    uint32_t version;
} kind_list;

typedef struct invocation {
    gft_function functions[GFT_REGISTRATION_FUNCTIONS]; // a copy: the call may move the entry
    gft_invoke_fn call;
    void *context;
} invocation;

static GFT_TABLE(entry) entries;
static GFT_MAP(kind_list) lists;
static GFT_MAP(gft_registration) by_name;
static uint32_t last_version;

static uint64_t list_key(gft_module provider, const gft_type *kind) {
    return gft_hash_add(gft_handle_key(provider), gft_name_key((gft_name){kind->name}));
}

static uint64_t name_key(uint64_t list, const module *owner, gft_name name,
                         uint32_t duplicate_index) {
    const uint64_t which = (uint64_t)duplicate_index << 32 | owner->handle.index;
    return gft_hash_add(gft_hash_add(list, which), gft_name_key(name));
}

static void remove_entry(gft_registration registration) {
    const entry *e = gft_table_get(&entries, registration);
    if (!e) {
        return;
    }
    const uint64_t key = list_key(e->provider, e->data.type);
    kind_list *list = gft_map_get(&lists, key);
    for (uint32_t i = list->items.count; i-- > 0;) {
        if (gft_same(list->items.items[i], registration)) {
            gft_array_remove(&list->items, i);
            break;
        }
    }
    list->version = ++last_version;
    gft_map_remove(&by_name, name_key(key, e->owner, e->name, e->duplicate_index));
    value_delete(e->data.type, e->data.value);
    value_delete(e->former_data.type, e->former_data.value);
    gft_table_remove(&entries, registration);
}

// The registration of this name that the running `attach` has made already, if the one that is
// described is a different one; NULL otherwise.
static const entry *find_duplicate(const module *owner, const gft_registration_desc *desc,
                                   uint32_t number) {
    const gft_registration *known =
        gft_map_get(&by_name, name_key(list_key(desc->provider, desc->kind), owner,
                                       gft_names->find(desc->name), number));
    const entry *e = known ? gft_table_get(&entries, *known) : NULL;
    return e && !e->marked &&
                   (e->variant != desc->variant ||
                    memcmp(e->functions, desc->functions, sizeof e->functions) != 0)
               ? e
               : NULL;
}

static gft_error place_of(const char *site, gft_function function) {
    gft_error place = {""};
    if (site) {
        gft_error_set(&place, site);
    } else {
        os_describe_address((uintptr_t)function, place.message, sizeof place.message);
    }
    return place;
}

static void fail_duplicate(const entry *first, const gft_registration_desc *second) {
    const gft_error one = place_of(first->site, first->functions[0]);
    const gft_error other = place_of(second->site, second->functions[0]);
    gft_module_fail("\"%s\" is defined twice, at %s and at %s; it is called by its name, so rename "
                    "one of the two",
                    second->name, one.message, other.message);
}

static gft_registration find_or_make(module *owner, const gft_registration_desc *desc,
                                     uint32_t duplicate_index) {
    const uint64_t key = list_key(desc->provider, desc->kind);
    const gft_name name = gft_names->intern(desc->name);
    kind_list *list = gft_map_put(&lists, key);
    if (!name.text || !list || !gft_array_reserve(&list->items, list->items.count + 1)) {
        return (gft_registration){0};
    }
    list->version = ++last_version;
    gft_registration *known = gft_map_put(&by_name, name_key(key, owner, name, duplicate_index));
    if (!known || !gft_is_null(*known)) {
        return known ? *known : (gft_registration){0};
    }
    const gft_handle handle = gft_table_add(&entries);
    if (!gft_is_null(handle)) {
        entries.items[handle.index] = (entry){.owner = owner,
                                              .provider = desc->provider,
                                              .name = name,
                                              .duplicate_index = duplicate_index,
                                              .data.type = desc->kind};
        *known = gft_handle_as(gft_registration, handle);
        list->items.items[list->items.count++] = *known;
    }
    return *known;
}

static gft_registration add(const gft_registration_desc *given) {
    gft_registration_desc desc;
    gft_desc_copy(gft_registration_desc, &desc, given);
    const guard_call caller = guard_current();
    if (!caller.owner || !desc.kind || !desc.name || !desc.name[0]) {
        gft_log_error("a registration needs a name, a kind and a calling module");
        return (gft_registration){0};
    }
    if (gft_host->options()->dormant && module_is_game(caller.owner) &&
        !module_is_built_in(caller.owner) && !desc.patient && !desc.unique) {
        return (gft_registration){0}; // it keeps only its loaders and codecs
    }
    if (caller.failure && !caller.owner->initialized) {
        gft_log_warning("the module \"%s\" registers \"%s\" in `init`, so it will be lost at the "
                        "first reload; register it in `attach`",
                        caller.owner->name.text, desc.name);
    }
    const bool in_attach = caller.failure && caller.owner->initialized;
    uint32_t duplicate_index = 0;
    for (const entry *other;
         in_attach && (other = find_duplicate(caller.owner, &desc, duplicate_index));) {
        if (desc.unique) {
            fail_duplicate(other, &desc);
            return (gft_registration){0};
        }
        duplicate_index++;
    }
    const gft_registration registration = find_or_make(caller.owner, &desc, duplicate_index);
    entry *e = gft_table_get(&entries, registration);
    if (e && (!e->data.value || e->data.type->layout != desc.kind->layout)) {
        value_delete(e->data.type, e->data.value);
        e->data = (described){desc.kind, value_new(desc.kind)};
    }
    if (!e || !e->data.value) {
        remove_entry(registration);
        gft_log_error("cannot register \"%s\": out of memory", desc.name);
        return (gft_registration){0};
    }
    if (e->marked) {
        memcpy(e->former_functions, e->functions, sizeof e->functions);
        e->has_former_functions = true;
    }
    memcpy(e->functions, desc.functions, sizeof e->functions);
    e->variant = desc.variant;
    e->site = desc.site;
    e->patient = desc.patient;
    e->marked = false;
    return registration;
}

static gft_registration_list list_of(gft_module provider, const gft_type *kind) {
    const kind_list *list = gft_map_get(&lists, list_key(provider, kind));
    return list ? (gft_registration_list){list->items.items, list->items.count, list->version}
                : (gft_registration_list){0};
}

static void *data_of(gft_registration registration) {
    const entry *e = gft_table_get(&entries, registration);
    return e ? e->data.value : NULL;
}

static const char *name_of(gft_registration registration) {
    const entry *e = gft_table_get(&entries, registration);
    return e ? e->name.text : NULL;
}

static gft_module owner_of(gft_registration registration) {
    const entry *e = gft_table_get(&entries, registration);
    return e ? e->owner->handle : (gft_module){0};
}

static void run(void *context) {
    const invocation *i = context;
    i->call(i->functions, i->context);
}

static guard_call call_of(const entry *e) {
    return (guard_call){.owner = e->owner,
                        .what = e->name.text,
                        .timeout = e->patient ? TIMEOUT_LONG : TIMEOUT_NORMAL,
                        .kind = e->data.type->name,
                        .is_registered = true};
}

static bool invoke_entry(const entry *e, gft_invoke_fn call, void *context) {
    invocation i = {.call = call, .context = context};
    memcpy(i.functions, e->functions, sizeof i.functions);
    const guard_call guarded = call_of(e);
    return guard_run(&guarded, run, &i);
}

bool registry_invoke_even_if_suspended(gft_registration registration, gft_invoke_fn call,
                                       void *context) {
    const entry *e = gft_table_get(&entries, registration);
    return e && invoke_entry(e, call, context);
}

static const entry *callable(gft_registration registration) {
    const entry *e = gft_table_get(&entries, registration);
    return e && e->owner->runnable && !e->owner->faulted ? e : NULL;
}

static bool invoke(gft_registration registration, gft_invoke_fn call, void *context) {
    const entry *e = callable(registration);
    return e && invoke_entry(e, call, context);
}

gft_function registry_prepare_call(gft_registration registration, guard_call *call) {
    const entry *e = callable(registration);
    if (!e) {
        return NULL;
    }
    *call = call_of(e);
    return e->functions[0];
}

static gft_job start(gft_registration registration, gft_invoke_fn call, void *context) {
    const entry *e = callable(registration);
    return e ? background_invoke(e->owner, e->name.text, e->functions, call, context)
             : (gft_job){0};
}

void registry_mark(gft_module owner) {
    for (uint32_t slot = 0; slot < entries.capacity; slot++) {
        if (gft_table_used(&entries, slot) && gft_same(entries.items[slot].owner->handle, owner)) {
            entries.items[slot].marked = true;
        }
    }
}

static void remove_slot(uint32_t slot) {
    remove_entry(gft_handle_as(gft_registration, gft_table_handle(&entries, slot)));
}

void registry_sweep(gft_module owner) {
    for (uint32_t slot = entries.capacity; slot-- > 0;) {
        entry *e = &entries.items[slot];
        if (gft_table_used(&entries, slot) && gft_same(e->owner->handle, owner)) {
            e->has_former_functions = false;
            if (e->marked) {
                remove_slot(slot);
            }
        }
    }
}

void registry_restore_functions(void) {
    for (uint32_t slot = 0; slot < entries.capacity; slot++) {
        entry *e = &entries.items[slot];
        if (gft_table_used(&entries, slot) && e->has_former_functions) {
            memcpy(e->functions, e->former_functions, sizeof e->functions);
        }
    }
}

void registry_drop(gft_module leaving) {
    for (uint32_t slot = entries.capacity; slot-- > 0;) {
        const entry *e = &entries.items[slot];
        if (gft_table_used(&entries, slot) &&
            (gft_same(e->owner->handle, leaving) || gft_same(e->provider, leaving))) {
            remove_slot(slot);
        }
    }
}

bool registry_migrate(gft_module provider, const gft_type *from, const gft_type *to) {
    const gft_registration_list list = list_of(provider, from);
    for (uint32_t i = 0; i < list.count; i++) {
        entry *e = &entries.items[list.items[i].index];
        void *value = value_new(to);
        const gft_migration migration = {.to = to,
                                         .out = value,
                                         .from = e->data.type,
                                         .in = e->data.value,
                                         .ids = &gft_handle_of(list.items[i]),
                                         .count = 1};
        const migration_scope scope = {{module_name_of(provider)}, to->name};
        if (!value || !migration_run(scope, &migration)) {
            value_delete(to, value);
            return false;
        }
        e->former_data = e->data;
        e->data = (described){to, value};
    }
    return true;
}

void registry_end_migration(bool succeeded) {
    for (uint32_t slot = 0; slot < entries.capacity; slot++) {
        entry *e = &entries.items[slot];
        if (gft_table_used(&entries, slot) && e->former_data.value) {
            const described unwanted = succeeded ? e->former_data : e->data;
            e->data = succeeded ? e->data : e->former_data;
            e->former_data = (described){0};
            value_delete(unwanted.type, unwanted.value);
        }
    }
}

void registry_close(void) {
    for (uint32_t slot = 0; slot < lists.capacity; slot++) {
        if (gft_map_used(&lists, slot)) {
            gft_array_free(&lists.items[slot].items);
        }
    }
    gft_map_free(&lists);
    gft_map_free(&by_name);
    gft_table_free(&entries);
}

const gft_registry_api *gft_registry = &(const gft_registry_api){
    .add = add,
    .remove = remove_entry,
    .list = list_of,
    .data = data_of,
    .name = name_of,
    .owner = owner_of,
    .invoke = invoke,
    .start = start,
    .stop_runaway = guard_stop_runaway,
    .count_refusal = guard_count_refusal,
};
