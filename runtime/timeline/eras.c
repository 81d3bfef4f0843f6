// Keeps the builds and settings that frames of history ran with, and swaps them back in.
#include "timeline/eras.h"

#include "base/repeats.h"
#include "reload/lifecycle.h"
#include "reload/reload.h"
#include "types/convert.h"
#include "types/values.h"

#include <stdlib.h>

typedef struct era_entry {
    gft_module handle;
    module_build *code;
    void *settings; // NULL if the build has none
} era_entry;

struct era {
    uint32_t references;
    GFT_ARRAY(era_entry) entries;
};

static era *newest;
static era *in_force;
static uint64_t followed_revision;

era *era_hold(era *e) {
    if (e) {
        e->references++;
    }
    return e;
}

static void free_entry(era_entry entry) {
    value_delete(entry.code->settings_type, entry.settings);
    build_free(entry.code);
}

void era_release(era *e) {
    if (e && --e->references == 0) {
        while (e->entries.count) {
            free_entry(gft_array_pop(&e->entries));
        }
        gft_array_free(&e->entries);
        free(e);
    }
}

static void assign(era **place, era *e) {
    era *before = *place;
    *place = era_hold(e);
    era_release(before);
}

static bool copy_entry(era_entry *copy, gft_module handle, module_build *code,
                       const void *settings) {
    void *cloned = settings ? value_clone(code->settings_type, settings) : NULL;
    if (settings && !cloned) {
        return false;
    }
    *copy = (era_entry){handle, build_hold(code), cloned};
    return true;
}

static era_entry *entry_of(const era *e, gft_module handle) {
    for (uint32_t i = 0; e && i < e->entries.count; i++) {
        if (gft_same(e->entries.items[i].handle, handle)) {
            return &e->entries.items[i];
        }
    }
    return NULL;
}

static bool has_settings(const era_entry *entry, const void *settings) {
    return !entry->settings || value_equal(entry->code->settings_type, entry->settings, settings);
}

static bool belongs_in_era(const module *m) {
    return m->initialized && module_decides_world(m);
}

static era_change compare_with_newest(void) {
    era_change change = ERA_UNCHANGED;
    uint32_t count = 0;
    for (uint32_t i = 0; i < modules.count; i++) {
        const module *m = modules.items[i];
        const era_entry *entry = belongs_in_era(m) ? entry_of(newest, m->handle) : NULL;
        count += entry != NULL;
        if (belongs_in_era(m) && !entry) {
            return ERA_REPLACED;
        }
        if (entry && (entry->code != m->code || !has_settings(entry, m->settings))) {
            change = ERA_EDITED;
        }
    }
    return newest && count == newest->entries.count ? change : ERA_REPLACED;
}

static era *era_of_running_modules(void) {
    era *e = era_hold(calloc(1, sizeof *e));
    bool ok = e && gft_array_reserve(&e->entries, modules.count);
    for (uint32_t i = 0; ok && i < modules.count; i++) {
        const module *m = modules.items[i];
        if (belongs_in_era(m)) {
            ok = copy_entry(&e->entries.items[e->entries.count], m->handle, m->code, m->settings);
            e->entries.count += ok;
        }
    }
    if (!ok) {
        era_release(e);
    }
    return ok ? e : NULL;
}

era_change eras_follow(void) {
    if (newest && followed_revision == lifecycle_revision()) {
        return ERA_UNCHANGED;
    }
    followed_revision = lifecycle_revision();
    const era_change change = compare_with_newest();
    if (change != ERA_UNCHANGED) {
        era_release(newest);
        newest = era_of_running_modules();
    }
    assign(&in_force, newest);
    return newest ? change : ERA_REPLACED;
}

era *eras_newest(void) {
    return newest;
}

era *eras_in_force(void) {
    return in_force;
}

static bool exchange_builds(const era *e, gft_error *error) {
    for (uint32_t i = 0; i < e->entries.count; i++) {
        const era_entry *entry = &e->entries.items[i];
        module *m = module_of(entry->handle);
        if (m && m->code != entry->code) {
            m->planned = entry->code;
            m->planned_settings = entry->settings;
        }
    }
    return reload_exchange(error);
}

static bool exchange_settings(const era *e, gft_error *error) {
    for (uint32_t i = 0; i < e->entries.count; i++) {
        const era_entry *entry = &e->entries.items[i];
        module *m = module_of(entry->handle);
        if (m && !has_settings(entry, m->settings)) {
            void *settings = value_clone(entry->code->settings_type, entry->settings);
            if (!settings) {
                return gft_fail(error, "out of memory");
            }
            lifecycle_replace_settings(m, settings);
        }
    }
    return true;
}

bool eras_enter(era *e) {
    if (e == in_force || !e) {
        return e != NULL;
    }
    const frame_kind kind = repeats_set_kind(FRAME_RERUN); // what `attach` logs has been read
    gft_error error;
    const bool ok = exchange_builds(e, &error) && exchange_settings(e, &error);
    repeats_set_kind(kind);
    followed_revision = lifecycle_revision();
    if (ok) {
        assign(&in_force, e);
    } else {
        gft_log_warning("the builds of that time cannot be swapped in: %s", error.message);
    }
    return ok;
}

void eras_close(void) {
    assign(&in_force, NULL);
    assign(&newest, NULL);
}

const module_build *era_build_of(const era *e, const module *m) {
    const era_entry *entry = entry_of(e, m->handle);
    return entry ? entry->code : NULL;
}

gft_name era_next_swap(const era *before, const era *after, uint32_t *next) {
    while (*next < after->entries.count) {
        const era_entry *entry = &after->entries.items[(*next)++];
        const era_entry *earlier = entry_of(before, entry->handle);
        if (earlier && earlier->code != entry->code) {
            return (gft_name){module_name_of(entry->handle)};
        }
    }
    return (gft_name){0};
}

// The set may have been edited while the bad build ran, so an era keeps its own settings, in the
// good build's layout and with its defaults.
static bool replace_build(era_entry *entry, const era_entry *condemned, const era_entry *good) {
    era_entry copy;
    if (!good->settings || has_settings(entry, condemned->settings)) {
        if (!copy_entry(&copy, good->handle, good->code, good->settings)) {
            return false;
        }
    } else {
        const gft_type *type = good->code->settings_type;
        void *settings = malloc(type->size);
        if (!settings ||
            !value_convert(type, settings, entry->code->settings_type, entry->settings, 1)) {
            free(settings);
            return false;
        }
        copy = (era_entry){good->handle, build_hold(good->code), settings};
    }
    free_entry(*entry);
    *entry = copy;
    return true;
}

void era_replace_builds(era *e, const era *bad) {
    for (uint32_t i = 0; e != bad && i < e->entries.count; i++) {
        era_entry *entry = &e->entries.items[i];
        const era_entry *condemned = entry_of(bad, entry->handle);
        const era_entry *good = entry_of(newest, entry->handle);
        if (good && condemned && entry->code == condemned->code && good->code != entry->code &&
            !replace_build(entry, condemned, good)) {
            gft_log_warning("out of memory for the settings of an earlier build");
        }
    }
}
