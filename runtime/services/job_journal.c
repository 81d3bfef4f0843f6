// Notes and recalls the moments at which the game's background jobs were heard from.
#include "services/job_journal.h"

#include "modules/guard.h"
#include "platform/system.h"
#include "services/background.h"
#include "services/journal.h"

// How long to wait for a job that was to have been heard from, and for one to be out of the way.
#define LONGEST_WAIT (5 * OS_SECOND)
#define LONGEST_SETTLING OS_SECOND

// Recordings hold the names of these two structs. The numbers count from 1 in each frame.
GFT_STRUCT(job_finished, (uint32_t, question));
GFT_STRUCT(job_events, (uint32_t, delivery), (uint32_t, count));

static struct {
    uint32_t questions;
    uint32_t deliveries;
    job_finished next_finished; // that has been recalled, and is not yet due
    job_events next_events;
} frame;
static bool has_lasting_job; // it has outlasted a wait, and is not waited for again

bool job_journal_is_on(void) {
    return gft_journal->mode() != GFT_JOURNAL_OFF && journal_version() > 1;
}

void job_journal_begin_frame(void) {
    memset(&frame, 0, sizeof frame);
}

bool job_journal_is_busy(void) {
    bool busy = false;
    for (uint32_t i = 0; !busy && background_busy(NULL) && i < modules.count; i++) {
        busy = module_is_game(modules.items[i]) && background_busy(modules.items[i]);
    }
    return busy;
}

// Lets the jobs get on for a moment. False if there is no more to wait for.
static bool wait_a_little(uint64_t until) {
    background_pump();
    guard_reset_watchdog();
    if (!job_journal_is_busy() || os_now() > until) {
        return false;
    }
    os_sleep(OS_MILLISECOND / 10);
    return true;
}

void job_journal_settle(void) {
    for (const uint64_t until = has_lasting_job ? 0 : os_now() + LONGEST_SETTLING;
         wait_a_little(until);) {
    }
    has_lasting_job = job_journal_is_busy();
}

bool job_journal_finished(gft_job job) {
    const module *asker = guard_current().owner;
    if (gft_is_null(job) || !asker || !module_is_game(asker) || !job_journal_is_on()) {
        return background_finished(job);
    }
    const job_finished question = {++frame.questions};
    if (gft_journal->mode() == GFT_JOURNAL_RECORDING) {
        const bool finished = background_finished(job);
        if (finished) {
            gft_journal->note(gft_type_of(job_finished), &question);
        }
        return finished;
    }
    while (frame.next_finished.question < question.question &&
           gft_journal->recall(gft_type_of(job_finished), &frame.next_finished)) {
    }
    if (frame.next_finished.question != question.question) {
        return false;
    }
    for (const uint64_t until = os_now() + LONGEST_WAIT;
         !background_finished(job) && wait_a_little(until);) {
    }
    return background_finished(job);
}

uint32_t job_journal_events_due(uint32_t (*available)(void)) {
    frame.deliveries++;
    if (gft_journal->mode() == GFT_JOURNAL_RECORDING) {
        const job_events due = {frame.deliveries, available()};
        if (due.count) {
            gft_journal->note(gft_type_of(job_events), &due);
        }
        return due.count;
    }
    while (frame.next_events.delivery < frame.deliveries &&
           gft_journal->recall(gft_type_of(job_events), &frame.next_events)) {
    }
    const uint32_t due =
        frame.next_events.delivery == frame.deliveries ? frame.next_events.count : 0;
    for (const uint64_t until = due ? os_now() + LONGEST_WAIT : 0;
         available() < due && wait_a_little(until);) {
    }
    return due;
}
