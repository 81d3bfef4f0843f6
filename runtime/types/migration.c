// The migration log. For each value that a migration could not carry over whole, it keeps a copy
// from before and one from after: the second shows whether the game has changed a field since.
#include "types/migration.h"

#include "types/losses.h"
#include "types/matching.h"
#include "types/recovery.h"
#include "types/values.h"

#include <graft/log.h>

#include <stdlib.h>

#define BUDGET_BYTES ((size_t)256 << 20)
// What the heap and the map take for each logged value.
enum { OVERHEAD_BYTES = 48 };

// One migration of one scope's values.
typedef struct log_entry {
    migration_scope scope;
    gft_field before; // plain fields of the two types
    gft_field after;
    uint64_t edit;
    size_t bytes;
    bool full;
    GFT_MAP(char *) values; // by id: the value before, and then the value after
} log_entry;

// A migration under way.
typedef struct work {
    migration_scope scope;
    const gft_migration *desc;
    GFT_ARRAY(bool) to_log; // by index; empty while none is
    bool failed;
} work;

static GFT_ARRAY(log_entry) entries;      // oldest first
static GFT_MAP(uint64_t) pointed_layouts; // by the name of a struct that pointers lead to
static size_t total_bytes;
static uint64_t edit_number;
static bool is_paused;

static char *value_after(const log_entry *entry, char *pair) {
    return pair + ((size_t)entry->before.size + 15) / 16 * 16;
}

static void free_pair(const log_entry *entry, char *pair) {
    value_release(entry->before.type, pair, 1);
    value_release(entry->after.type, value_after(entry, pair), 1);
    free(pair);
}

static void remove_entry(uint32_t index) {
    log_entry *entry = &entries.items[index];
    for (uint32_t slot = 0; slot < entry->values.capacity; slot++) {
        if (gft_map_used(&entry->values, slot)) {
            free_pair(entry, entry->values.items[slot]);
        }
    }
    gft_map_free(&entry->values);
    total_bytes -= entry->bytes;
    gft_array_remove(&entries, index);
}

static bool is_in_scope(const log_entry *entry, migration_scope scope) {
    return entry->scope.module.text == scope.module.text && entry->scope.type == scope.type;
}

static uint64_t id_of(const gft_migration *desc, size_t index) {
    return desc->ids ? gft_handle_key(desc->ids[index]) : 0;
}

static char *value_at(const gft_type *type, const void *values, size_t index) {
    return (char *)values + index * type->size;
}

static void mark(work *w, size_t index) {
    if (w->to_log.count || gft_array_resize(&w->to_log, w->desc->count)) {
        w->to_log.items[index] = true;
    } else {
        w->failed = true;
    }
}

static void mark_loss(const gft_loss *loss, void *context) {
    mark(context, loss->index);
}

// Fills in the versions after the first, and returns how many there are with it.
static uint32_t gather_versions(migration_scope scope, uint64_t id, field_view *versions) {
    uint32_t count = 1;
    for (uint32_t i = entries.count; i-- > 0;) {
        const log_entry *entry = &entries.items[i];
        char *const *pair = is_in_scope(entry, scope) ? gft_map_get(&entry->values, id) : NULL;
        if (pair) {
            versions[count++] =
                (field_view){&entry->after, value_after(entry, *pair), entry->after.type->defaults};
            versions[count++] = (field_view){&entry->before, *pair, entry->before.type->defaults};
        }
    }
    return count;
}

static void recover_values(work *w, const gft_field *field, field_view *versions) {
    const gft_migration *desc = w->desc;
    const gft_field to = field_of_type(desc->to), from = field_of_type(desc->from);
    for (size_t i = 0; !w->failed && i < desc->count; i++) {
        versions[0] = (field_view){&from, value_at(desc->from, desc->in, i), desc->from->defaults};
        const history past = {versions, gather_versions(w->scope, id_of(desc, i), versions)};
        recovery result = {0};
        if (past.count > 1) {
            const field_view out = {&to, value_at(desc->to, desc->out, i), desc->to->defaults};
            recover_field(&result, out, field, past);
        }
        w->failed = result.failed;
        // Logged, so that a later migration does not restore the field from the older entries
        // again.
        if (result.changed) {
            mark(w, i);
        }
    }
}

static void recover_edited_fields(work *w) {
    const gft_type *to = w->desc->to, *from = w->desc->from;
    uint32_t earlier = 0;
    for (uint32_t i = 0; i < entries.count; i++) {
        earlier += is_in_scope(&entries.items[i], w->scope);
    }
    field_view *versions = earlier ? calloc(2 * (size_t)earlier + 1, sizeof *versions) : NULL;
    w->failed = earlier && !versions;
    for (uint32_t f = 0; versions && f < to->count; f++) {
        const gft_field *field = &to->fields[f], *source = field_source(to, field, from);
        if (!source ||
            !fields_are_alike(
                (field_view){field, NULL, (const char *)to->defaults + field->offset},
                (field_view){source, NULL, (const char *)from->defaults + source->offset})) {
            recover_values(w, field, versions);
        }
    }
    free(versions);
}

// A store migrates a type in many calls, which share an entry. It is the last when this returns.
static bool open_entry(const work *w) {
    for (uint32_t i = entries.count; i-- > 0 && entries.items[i].edit == edit_number;) {
        const log_entry entry = entries.items[i];
        if (is_in_scope(&entry, w->scope)) {
            if (entry.before.type != w->desc->from || entry.after.type != w->desc->to) {
                break;
            }
            gft_array_remove(&entries, i);
            entries.items[entries.count++] = entry;
            return true;
        }
    }
    return gft_array_push(&entries, (log_entry){.scope = w->scope,
                                                .before = field_of_type(w->desc->from),
                                                .after = field_of_type(w->desc->to),
                                                .edit = edit_number});
}

// The oldest entries make way. False if the last alone would be over the budget.
static bool make_room(size_t bytes) {
    while (total_bytes + bytes > BUDGET_BYTES && !gft_array_last(&entries).full) {
        gft_log_warning("the values that edits have dropped or narrowed are past their budget of "
                        "%zu MiB, so %s of %s will not come back if the edit is undone",
                        BUDGET_BYTES >> 20, entries.count > 1 ? "the oldest" : "some",
                        entries.items[0].before.type->name);
        if (entries.count > 1) {
            remove_entry(0);
        } else {
            entries.items[0].full = true;
        }
    }
    return !gft_array_last(&entries).full;
}

static bool log_value(const gft_migration *desc, size_t index) {
    const char *before = value_at(desc->from, desc->in, index);
    const char *after = value_at(desc->to, desc->out, index);
    const size_t size = (size_t)desc->from->size + 15 + desc->to->size;
    const size_t bytes = size + OVERHEAD_BYTES + value_container_bytes(desc->from, before) +
                         value_container_bytes(desc->to, after);
    if (!make_room(bytes)) {
        return true;
    }
    log_entry *entry = &gft_array_last(&entries);
    char *pair = calloc(1, size);
    if (!pair) {
        return false;
    }
    char **slot = value_copy_to_heap(desc->from, pair, before, 1) &&
                          value_copy_to_heap(desc->to, value_after(entry, pair), after, 1)
                      ? gft_map_put(&entry->values, id_of(desc, index))
                      : NULL;
    if (!slot) {
        free_pair(entry, pair);
        return false;
    }
    if (*slot) {
        free_pair(entry, *slot);
    }
    *slot = pair;
    entry->bytes += bytes;
    total_bytes += bytes;
    if (desc->kept_handle) {
        value_each_handle(desc->from, pair, desc->kept_handle, desc->context);
    }
    return true;
}

bool migration_run(migration_scope scope, const gft_migration *migration) {
    const gft_migration *m = migration;
    if (!value_convert(m->to, m->out, m->from, m->in, m->count)) {
        return false;
    }
    if (m->to == m->from || !m->to->fields || !m->from->fields) {
        return true;
    }
    work w = {.scope = scope, .desc = m};
    recover_edited_fields(&w);
    if (is_paused) {
        w.to_log.count = 0;
    } else if (!w.failed) {
        losses_find(CONVERT_LIVE, m->to, m->out, m->from, m->in, m->count, mark_loss, &w);
    }
    w.failed = w.failed || (w.to_log.count && !open_entry(&w));
    for (uint32_t i = 0; !w.failed && i < w.to_log.count; i++) {
        w.failed = w.to_log.items[i] && !log_value(m, i);
    }
    gft_array_free(&w.to_log);
    if (w.failed) {
        value_release(m->to, m->out, m->count);
    }
    return !w.failed;
}

bool migration_of_state(gft_name module, const gft_type *to, void *out, const gft_type *from,
                        const void *in) {
    static const gft_field no_fields[1] = {0};
    static const gft_type empty = {
        .name = "", .kind = GFT_KIND_STRUCT, .size = 1, .defaults = "", .fields = no_fields};
    char nothing = 0;
    return migration_run((migration_scope){module, NULL},
                         &(gft_migration){.to = to ? to : &empty,
                                          .out = to ? out : &nothing,
                                          .from = from ? from : &empty,
                                          .in = from ? in : "",
                                          .count = 1});
}

void migration_set_logging(bool logging) {
    is_paused = !logging;
}

void migration_begin(void) {
    edit_number++;
}

void migration_end(bool succeeded) {
    while (!succeeded && entries.count && gft_array_last(&entries).edit == edit_number) {
        remove_entry(entries.count - 1);
    }
}

bool migration_note_pointers(const type_list *types) {
    for (uint32_t i = 0; i < types->count; i++) {
        const gft_type *holder = types->items[i];
        for (uint32_t f = 0; holder->fields && f < holder->count; f++) {
            const gft_field *field = &holder->fields[f];
            const gft_type *target =
                field->form == GFT_FORM_POINTER ? type_list_find(types, field->target) : NULL;
            uint64_t *layout =
                target ? gft_map_put(&pointed_layouts, gft_name_key((gft_name){target->name}))
                       : NULL;
            if (target && !layout) {
                return false;
            }
            if (layout && *layout && *layout != target->layout) {
                migration_forget_pointers();
            }
            if (layout) {
                *layout = target->layout;
            }
        }
    }
    return true;
}

void migration_forget_pointers(void) {
    for (uint32_t i = 0; i < entries.count; i++) {
        const log_entry *entry = &entries.items[i];
        for (uint32_t slot = 0; slot < entry->values.capacity; slot++) {
            if (gft_map_used(&entry->values, slot)) {
                value_refresh(entry->before.type, entry->values.items[slot], NULL, NULL);
            }
        }
    }
}

void migration_forget(gft_name module) {
    for (uint32_t i = entries.count; i-- > 0;) {
        if (entries.items[i].scope.module.text == module.text) {
            remove_entry(i);
        }
    }
}

void migration_close(void) {
    while (entries.count) {
        remove_entry(entries.count - 1);
    }
    gft_array_free(&entries);
    gft_map_free(&pointed_layouts);
}
