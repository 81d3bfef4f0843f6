// Puts a fault's report in the memory that is shared with the supervisor, with no help from the
// heap.
#include "modules/last_words.h"

#include "base/progress.h"
#include "modules/fault_text.h"
#include "platform/system.h"

static atomic_bool is_claimed;
static OS_THREAD_LOCAL bool has_claim;

// The module whose running build has this address, by the supervisor's records; or NULL.
static const handed_module *record_at(uintptr_t address) {
    for (uint32_t i = 0; i < handover->module_count; i++) {
        const handed_module *record = &handover->modules[i];
        if (address >= record->running.begin && address < record->running.end) {
            return record;
        }
    }
    return NULL;
}

static void claim(void) {
    if (has_claim) {
        os_exit_at_once();
    }
    handover_set_waiting(true);
    while (atomic_exchange(&is_claimed, true)) {
        os_sleep(OS_MILLISECOND);
    }
    handover_set_waiting(false);
    has_claim = true;
}

static void write_message(last_words *words, const guard_call *call, const fatal_fault *fatal) {
    static fault_text report;
    report.length = 0;
    fault_text_append_summary(&report, call, fatal->fault);
    if (fatal->attempt && fatal->attempt->file) {
        fault_text_append(&report, ", while it read ");
        fault_text_append(&report, fatal->attempt->file);
    }
    if (fatal->remark) {
        fault_text_append(&report, ". ");
        fault_text_append(&report, fatal->remark);
    }
    (void)snprintf(words->message, sizeof words->message, "%.*s", (int)sizeof words->message - 1,
                   report.text);
}

// The system's own list of libraries lies on the heap, so this finds only the modules' frames. The
// first of them names the module if the thread's record does not, as on a thread of its own.
static void outline_trace(last_words *words, const os_fault *fault) {
    words->frame_count = 0;
    for (uint32_t i = 0; i < fault->frame_count; i++) {
        const handed_module *record = record_at(fault->frames[i]);
        os_code_place place = {.offset = record ? fault->frames[i] - record->running.begin : 0};
        if (record && !record->is_built_in &&
            snprintf(place.library, sizeof place.library, "%s/%s-%u" OS_LIBRARY_SUFFIX,
                     handover->folder.text, record->name,
                     record->running.copy) < (int)sizeof place.library) {
            words->frames[words->frame_count++] = place;
            words->module = words->module ? words->module : handover_number_of(record);
        }
    }
}

// This much needs nothing that lies on the heap, in case the rest is cut short.
static void write_outline(last_words *words, const fatal_fault *fatal) {
    words->blame = fatal->blame;
    words->module = handover_thread ? handover_thread->module : 0;
    words->build = 0;
    words->attempt = fatal->attempt ? fatal->attempt->key : 0;
    words->site = SITE_FRAME;
    outline_trace(words, fatal->fault);
    const handed_module *record = handover_module_at(words->module);
    (void)snprintf(words->message, sizeof words->message, "the module \"%s\" faulted: %s",
                   record ? record->name : "runtime", fatal->fault->cause);
    if (progress_quitting()) {
        handover->is_ending = true;
    }
    words->serial++;
    words->is_written = true;
}

static void write_trace(last_words *words, const os_fault *fault, const os_library *library) {
    static os_code_place places[OS_TRACE_FRAMES];
    const uint32_t count = fault_trace_length(fault, library);
    for (uint32_t i = 0; i < count; i++) {
        os_locate_address(fault->frames[i], &places[i]);
    }
    memcpy(words->frames, places, count * sizeof places[0]);
    words->frame_count = count;
}

// A heap that has been written over may hold anything, so the names are checked against the record.
void last_words_write(const fatal_fault *fatal) {
    claim();
    last_words *words = &handover->last_words;
    const guard_call *call = fatal->call;
    write_outline(words, fatal);
    if (call) {
        const module *owner = call->owner;
        if (strcmp(owner->record ? owner->record->name : owner->name.text, owner->name.text) != 0) {
            return;
        }
        words->module = handover_number_of(owner->record);
        words->build = owner->code->identity.hash;
        words->site = !owner->attached                ? SITE_START
                      : call->timeout == TIMEOUT_NONE ? SITE_JOB
                                                      : SITE_FRAME;
    }
    if (call || !words->module) {
        write_message(words, call, fatal);
    }
    write_trace(words, fatal->fault, call ? &call->owner->code->library : NULL);
}

void last_words_withdraw(void) {
    handover->last_words.is_written = false;
    has_claim = false;
    is_claimed = false;
}

void last_words_end_process(const fatal_fault *fatal) {
    last_words_write(fatal);
    os_exit_at_once();
}
