// Judges a lost process by its last words, or else by the calls that its threads were in.
#include "supervisor/verdict.h"

#include "modules/fault_text.h"
#include "platform/system.h"

// A strike is a death that gets no further than the one before, or that is one of many in quick
// succession. Each makes the verdict less trusting.
enum { STRIKES_FOR_SUSPECT = 2, STRIKES_FOR_KEYFRAME = 3, MOST_STRIKES = 6, MOST_SHORT_LIVES = 4 };
#define SHORT_LIFE (10 * OS_SECOND)

static struct {
    uint64_t time; // 0 before the first
    uint64_t frame;
    uint32_t module;
    uint32_t swaps_made;
    uint32_t refusal_count;
    uint32_t short_lives;
    uint32_t strikes;
} last_death;

// A process that was killed has said nothing, so this makes up its words from what it was doing.
static void guess_last_words(const os_ending *ending) {
    last_words *words = &handover->last_words;
    *words = (last_words){.blame = ending->is_crash ? BLAME_DAMAGE : BLAME_NOBODY};
    for (uint32_t i = handover->thread_count; i-- > 0;) {
        const handed_thread *thread = &handover->threads[i];
        const handed_module *record = handover_module_at(thread->module);
        if (record && (!record->is_built_in || thread->attempt)) {
            words->module = thread->module;
            words->attempt = thread->attempt;
            words->site = thread->timeout == TIMEOUT_NONE ? SITE_JOB : SITE_FRAME;
        }
    }
    const handed_module *record = handover_module_at(words->module);
    (void)snprintf(words->message, sizeof words->message, "the game's process ended by %s%s%s%s",
                   ending->cause, record ? ", in a call of the module \"" : "",
                   record ? record->name : "", record ? "\"" : "");
}

void verdict_write_report(const os_ending *ending) {
    const last_words *words = &handover->last_words;
    if (!words->is_written) {
        guess_last_words(ending);
    }
    fault_text report = {0};
    fault_text_append(&report, words->message);
    fault_text_append_places(&report, words->frames, words->frame_count % (OS_TRACE_FRAMES + 1));
    memcpy(handover->verdict.report, report.text, sizeof handover->verdict.report);
}

// Whether it has died in the same place as the last one.
static bool count_strike(void) {
    const uint64_t now = os_now();
    const bool has_changed = handover->swaps_made != last_death.swaps_made ||
                             handover->refusal_count != last_death.refusal_count;
    const bool is_repeat = last_death.time && !has_changed && handover->frame <= last_death.frame &&
                           !(handover->has_resumed && handover->is_held);
    const bool is_short = last_death.time && !has_changed && now - last_death.time < SHORT_LIFE &&
                          handover->last_words.is_written;
    const bool is_same_call = is_repeat && last_death.module == handover->last_words.module;
    last_death.short_lives = is_short ? last_death.short_lives + 1 : 0;
    last_death.strikes =
        is_repeat || last_death.short_lives > MOST_SHORT_LIVES ? last_death.strikes + 1 : 0;
    last_death.time = now;
    last_death.frame = handover->frame;
    last_death.module = handover->last_words.module;
    last_death.swaps_made = handover->swaps_made;
    last_death.refusal_count = handover->refusal_count;
    return is_same_call;
}

// The oldest keyframe is kept in any case.
static void distrust_newest_keyframe(void) {
    const handed_keyframe *newest = handover_keyframe_until(UINT64_MAX);
    if (newest && newest->place && handover_keyframe_until(newest->place - 1)) {
        handover_drop_keyframes_after(newest->place - 1);
    }
}

// The builds that came in with it go back too, and are offered again if they fit.
static void roll_back(const handed_module *culprit) {
    const uint32_t swap = culprit->swap;
    if (culprit->is_new && handover_keyframe_until(culprit->swapped_at)) {
        handover_drop_keyframes_after(culprit->swapped_at);
    }
    for (uint32_t i = 0; i < handover->module_count; i++) {
        handed_module *record = &handover->modules[i];
        if (record->swap == swap && record->previous.copy) {
            record->running = record->previous;
            record->previous = (handed_build){0};
            record->swap = 0;
            record->is_new = false;
        }
    }
}

// A job began in an earlier frame than its fault. A process that has not reached its stop has shown
// that the next must stop sooner. STOP_NOWHERE if the build cannot even be started.
static resume_stop choose_stop(fault_site site, resume_stop unreached) {
    if (site == SITE_START || unreached == STOP_AT_KEYFRAME ||
        !handover_keyframe_until(UINT64_MAX)) {
        return STOP_NOWHERE;
    }
    return site == SITE_JOB || unreached == STOP_BEFORE_FAULT ? STOP_AT_KEYFRAME
                                                              : STOP_BEFORE_FAULT;
}

static void convict(handed_module *culprit, resume_stop stop) {
    handed_verdict *verdict = &handover->verdict;
    verdict->culprit = handover_number_of(culprit);
    culprit->passed_over = culprit->running.hash;
    if (culprit->previous.copy && (culprit->is_new || stop == STOP_NOWHERE)) {
        roll_back(culprit);
        verdict->is_rolled_back = true;
    } else {
        verdict->stop = stop;
        culprit->is_suspended = stop == STOP_NOWHERE;
    }
}

// A build that dies while it is loaded or swapped in has never been the one that runs.
static bool reject_incoming(void) {
    const last_words *words = &handover->last_words;
    for (uint32_t i = 0; i < handover->module_count; i++) {
        handed_module *record = &handover->modules[i];
        const bool is_named = words->module == handover_number_of(record);
        const uint64_t hash = record->incoming ? record->incoming : record->waiting;
        const bool has_run =
            is_named ? !words->build || words->build == hash : !words->module && record->incoming;
        if (hash && hash != record->running.hash && has_run && words->blame != BLAME_NOBODY) {
            record->passed_over = hash;
            handover->verdict.culprit = handover_number_of(record);
            handover->verdict.is_rolled_back = true;
            return true;
        }
    }
    return false;
}

static handed_module *first_of_the_users(void) {
    for (uint32_t i = 0; i < handover->module_count; i++) {
        if (!handover->modules[i].is_built_in && handover->modules[i].running.copy) {
            return &handover->modules[i];
        }
    }
    return NULL;
}

// NULL if there is none so far.
static handed_module *find_culprit(fault_blame blame) {
    handed_module *accused = handover_module_at(handover->last_words.module);
    handed_module *last = handover_last_swapped();
    const bool is_last_new = last && last->is_new;
    if (accused && accused->is_new && blame != BLAME_NOBODY) {
        return accused;
    }
    if (is_last_new && (blame == BLAME_DAMAGE || (last_death.strikes && blame == BLAME_NOBODY))) {
        return last;
    }
    if (accused && blame != BLAME_NOBODY &&
        (!accused->is_built_in || handover->last_words.attempt)) {
        return accused;
    }
    if (last && (blame == BLAME_MEMORY || last_death.strikes >= STRIKES_FOR_SUSPECT)) {
        return last;
    }
    return last_death.strikes >= STRIKES_FOR_SUSPECT ? first_of_the_users() : NULL;
}

bool verdict_judge_loss(const os_ending *ending) {
    last_words *words = &handover->last_words;
    handed_verdict *verdict = &handover->verdict;
    const resume_stop unreached = verdict->stop;
    *verdict = (handed_verdict){.was_lost = true};
    verdict_write_report(ending);
    verdict->bystander = words->module;
    if (count_strike() && words->module && words->blame == BLAME_NOBODY) {
        words->blame = BLAME_CALL;
    }
    if (last_death.strikes >= MOST_STRIKES || reject_incoming()) {
        return last_death.strikes < MOST_STRIKES;
    }
    handed_module *culprit = find_culprit(words->blame);
    const bool is_accused = culprit && handover_number_of(culprit) == words->module;
    if (is_accused && words->attempt && !culprit->is_new) {
        handover_refuse(words->attempt);
    } else if (culprit) {
        convict(culprit, choose_stop(is_accused ? words->site : SITE_FRAME, unreached));
    }
    if (last_death.strikes >= STRIKES_FOR_KEYFRAME) {
        distrust_newest_keyframe();
    }
    return true;
}

void verdict_judge_move(void) {
    handover->verdict = (handed_verdict){.takes_newest = true};
    last_death.time = 0;
    last_death.swaps_made = handover->swaps_made;
}

bool verdict_undo_move(void) {
    bool is_undone = false;
    for (uint32_t i = 0; handover->verdict.takes_newest && i < handover->module_count; i++) {
        if (handover->modules[i].swap > last_death.swaps_made) {
            roll_back(&handover->modules[i]);
            is_undone = true;
        }
    }
    handover->verdict.takes_newest = false;
    return is_undone;
}
