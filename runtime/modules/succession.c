// Keeps each module's running and previous build on record, and loads those in a new process.
#include "modules/succession.h"

#include "base/progress.h"
#include "platform/files.h"
#include "platform/system.h"

#include <graft/watch.h>

// A job is found to be endless only long after it has begun, so its build stays new meanwhile.
#define NEW_WITH_JOB_FOR (60 * OS_SECOND)

static uint32_t last_swap; // that has been noted, by the count of this process

static bool is_taking_over(const handed_module *record) {
    return record && record->running.copy && handover_is_resuming() && !handover->has_resumed;
}

static void note_swap(handed_module *record, uint32_t swap) {
    record->swap = swap;
    record->swapped_at = handover->frame;
    record->age = 0;
    record->is_new = true;
    record->is_suspended = false;
}

// NULL if the library has no build that is wanted in place of the recorded one.
static module_build *load_successor(handed_module *record, const char *path, uint64_t hash) {
    const bool is_wanted =
        handover->verdict.takes_newest || (record->is_suspended && hash != record->passed_over);
    module_build *code =
        is_wanted && hash != record->running.hash ? build_load(path, record->name, NULL) : NULL;
    if (code) {
        record->previous = record->is_suspended ? (handed_build){0} : record->running;
        note_swap(record, ++handover->swaps_made);
    }
    return code;
}

// If a cleaner has removed the private copy, the library is all that there is.
static module_build *load_recorded(handed_module *record, const char *path, gft_error *error) {
    record->fingerprint = os_file_fingerprint(path);
    module_build *code = load_successor(record, path, build_hash_of_file(path));
    code = code ? code : build_load_earlier(record->running, path, record->name, NULL);
    if (!code) {
        code = build_load(path, record->name, error);
        record->is_suspended |= code && code->identity.hash == record->passed_over;
    }
    return code;
}

static module *load_newest(gft_name path, gft_name name, gft_error *error) {
    module_build *code = build_load(path.text, name.text, error);
    return code ? module_create(path, code, error) : NULL;
}

module *succession_load(gft_name path, gft_name name, gft_error *error) {
    handed_module *record = handover_module(name.text);
    if (!record) {
        return load_newest(path, name, error);
    }
    const bool takes_over = is_taking_over(record);
    module_build *code = takes_over ? load_recorded(record, path.text, error)
                                    : build_load(path.text, name.text, error);
    module *m = code ? module_create(path, code, error) : NULL;
    if (!m) {
        return NULL;
    }
    if (takes_over && record->previous.copy && !handover->verdict.takes_newest) {
        m->previous = build_load_earlier(record->previous, path.text, name.text, NULL);
        record->previous = m->previous ? m->previous->identity : (handed_build){0};
    } else if (!takes_over) {
        record->previous = (handed_build){0};
        record->swap = 0;
        record->is_new = record->is_suspended = false;
    }
    m->broken = record->is_suspended;
    record->running = code->identity;
    record->incoming = 0;
    (void)snprintf(record->path.text, sizeof record->path.text, "%s", path.text);
    return m;
}

gft_name succession_former_path(gft_name name) {
    const handed_module *record = handover_module(name.text);
    return is_taking_over(record) ? gft_names->intern(record->path.text) : (gft_name){0};
}

bool succession_keeps_suspended(const module *m) {
    return is_taking_over(m->record) && m->record->is_suspended;
}

bool succession_has_newer_build(const module *m) {
    const uint64_t hash = m->record && m->path.text ? build_hash_of_file(m->path.text) : 0;
    if (hash) {
        gft_watch->forget(m->path.text);
    }
    return hash && hash != m->code->identity.hash && hash != m->record->passed_over;
}

void succession_note_swap(const module *m) {
    handed_module *record = m->record;
    if (record) {
        handover->swaps_made += m->swap != last_swap;
        last_swap = m->swap;
        note_swap(record, handover->swaps_made);
        record->swapped_at = progress_frames();
        record->running = m->code->identity;
        record->previous = m->previous ? m->previous->identity : (handed_build){0};
        record->incoming = 0;
    }
}

// A build that has only gone back with a faulty one still waits to be taken.
void succession_note_rollback(const module *m) {
    handed_module *record = m->record;
    if (record) {
        record->passed_over = m->waiting ? record->passed_over : record->running.hash;
        record->running = m->code->identity;
        record->previous = (handed_build){0};
        record->swap = 0;
        record->is_new = false;
        handover->verdict.stop = STOP_NOWHERE;
    }
}

void succession_record(uint64_t elapsed) {
    for (uint32_t i = 0; i < handover->module_count; i++) {
        handed_module *record = &handover->modules[i];
        if (atomic_load_explicit(&record->is_new, memory_order_relaxed)) {
            record->age += elapsed;
            record->is_new =
                record->age < (record->early_jobs ? NEW_WITH_JOB_FOR : HANDOVER_NEW_FOR);
        }
    }
    for (uint32_t i = 0; i < modules.count; i++) {
        const module *m = modules.items[i];
        handed_module *record = m->record;
        if (!record) {
            continue;
        }
        if (record->incoming && record->incoming != record->running.hash && !m->waiting) {
            record->passed_over = record->incoming;
        }
        record->incoming = 0;
        record->waiting = m->waiting ? m->waiting->identity.hash : 0;
        atomic_store_explicit(&record->has_next_build, m->waiting && !m->rejection_hash,
                              memory_order_relaxed);
    }
}
