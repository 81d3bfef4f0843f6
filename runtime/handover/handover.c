// Finds and makes the records in the memory that is shared with the supervisor.
#include "handover/handover.h"

handover_block *handover;
OS_THREAD_LOCAL handed_thread *handover_thread;

handed_module *handover_module(const char *name) {
    if (!handover || strlen(name) >= sizeof handover->modules[0].name) {
        return NULL;
    }
    for (uint32_t i = 0; i < handover->module_count; i++) {
        if (strcmp(handover->modules[i].name, name) == 0) {
            return &handover->modules[i];
        }
    }
    if (handover->module_count == HANDOVER_MODULES) {
        return NULL;
    }
    handed_module *record = &handover->modules[handover->module_count++];
    (void)snprintf(record->name, sizeof record->name, "%s", name);
    return record;
}

handed_module *handover_module_at(uint32_t number) {
    return number && number <= HANDOVER_MODULES ? &handover->modules[number - 1] : NULL;
}

handed_module *handover_last_swapped(void) {
    handed_module *last = NULL;
    for (uint32_t i = 0; i < handover->module_count; i++) {
        handed_module *record = &handover->modules[i];
        last = record->swap > (last ? last->swap : 0) ? record : last;
    }
    return last;
}

handed_keyframe *handover_keyframe_until(uint64_t place) {
    handed_keyframe *newest = NULL;
    for (uint32_t i = 0; i < HANDOVER_KEYFRAMES; i++) {
        handed_keyframe *k = &handover->keyframes[i];
        if (k->number > (newest ? newest->number : 0) && k->number == k->whole_number &&
            k->place <= place && k->journal_offset >= handover->journal_first) {
            newest = k;
        }
    }
    return newest;
}

void handover_drop_keyframes_after(uint64_t place) {
    for (uint32_t i = 0; handover && i < HANDOVER_KEYFRAMES; i++) {
        if (handover->keyframes[i].place > place) {
            handover->keyframes[i].number = 0;
        }
    }
}

void handover_enter_thread(void) {
    static gft_lock lock;
    os_lock(&lock);
    if (handover && handover->thread_count < HANDOVER_THREADS) {
        handover_thread = &handover->threads[handover->thread_count];
        handover_thread->thread = os_watch_own_thread();
        handover->thread_count++;
    }
    os_unlock(&lock);
}

void handover_set_waiting(bool waiting) {
    if (handover_thread) {
        handover_thread->is_waiting = waiting;
    }
}

void handover_refuse(uint64_t attempt) {
    handover->refusals[handover->refusal_count++ % HANDOVER_REFUSALS] = attempt;
}

bool handover_is_refused(uint64_t attempt, uint32_t count) {
    for (uint32_t i = 0; i < count && i < HANDOVER_REFUSALS; i++) {
        if (handover->refusals[i] == attempt) {
            return true;
        }
    }
    return false;
}

bool handover_leave_note(handed_module *record, const void *note, size_t size) {
    if (!record || size > sizeof record->note) {
        return false;
    }
    if (size) {
        memcpy(record->note, note, size);
    }
    record->note_size = (uint32_t)size;
    record->note_process = handover->process;
    return true;
}

bool handover_read_note(const handed_module *record, void *note, size_t size) {
    if (!record || !size || record->note_size != size ||
        record->note_process == handover->process) {
        return false;
    }
    memcpy(note, record->note, size);
    return true;
}
