// Carries out the supervisor's verdict in a new process.
#include "supervisor/resume.h"

#include "modules/status.h"
#include "modules/succession.h"
#include "news/news.h"
#include "platform/files.h"
#include "reload/lifecycle.h"
#include "reload/reload.h"
#include "services/journal.h"
#include "services/tape.h"
#include "supervisor/journal_ring.h"
#include "supervisor/keyframes.h"
#include "timeline/timeline.h"

#include <stdlib.h>

static module *module_numbered(uint32_t number) {
    const handed_module *record = handover_module_at(number);
    return record ? module_named(&modules, gft_names->find(record->name)) : NULL;
}

void resume_report_loss(void) {
    const handed_verdict *verdict = &handover->verdict;
    module *culprit = module_numbered(verdict->culprit);
    if (!verdict->was_lost) {
        return;
    }
    gft_log_error("%s", verdict->report);
    if (!culprit) {
        const module *bystander = module_numbered(verdict->bystander);
        const char *name = bystander ? bystander->name.text : "runtime";
        news_report(GFT_NEWS_MODULE_FAULTED, name, verdict->report);
        gft_host->dismiss_problem(GFT_NEWS_MODULE_FAULTED, name); // no build is needed to mend it
        return;
    }
    status_report_fault(culprit, verdict->report, 0);
    if (verdict->is_rolled_back) {
        gft_log_warning("the module \"%s\" is %sback on its previous build", culprit->name.text,
                        verdict->culprit == verdict->bystander ? ""
                                                               : "the likeliest cause, and is ");
        news_report(GFT_NEWS_MODULE_ROLLED_BACK, culprit->name.text, NULL);
    } else if (culprit->record->is_suspended) {
        lifecycle_suspend(culprit);
    }
}

bool resume_awaits_build(void) {
    bool is_incomplete = false;
    for (uint32_t i = 0; i < modules.count; i++) {
        const module *m = modules.items[i];
        is_incomplete = is_incomplete || (!m->attached && module_is_game(m));
    }
    const handed_keyframe *last = handover_keyframe_until(UINT64_MAX);
    return is_incomplete && last && !last->is_start;
}

// Each frame begins with a line that is a number.
static uint64_t count_frames(gft_bytes lines) {
    uint64_t count = 0;
    for (size_t at = 0; at < lines.size; at++) {
        count += (at == 0 || lines.data[at - 1] == '\n') && lines.data[at] >= '0' &&
                 lines.data[at] <= '9';
    }
    return count;
}

static void run_on_from(const capture *taken, const handed_keyframe *handed, gft_bytes lines) {
    const bool is_replay = gft_journal->file_mode() == GFT_JOURNAL_REPLAYING;
    const uint64_t end = is_replay ? handover->frames_begun : handed->place + count_frames(lines);
    module *culprit = module_numbered(handover->verdict.culprit);
    const resume_stop stop = handover->verdict.stop;
    timeline_resume(&(timeline_handover){
        .keyframe = taken,
        .journal = {handed->journal_offset, handed->journal_line},
        .lines = lines,
        .end = end,
        .has_other_builds = handover->verdict.is_rolled_back || handover->verdict.takes_newest,
        .suspect = stop != STOP_NOWHERE ? culprit : NULL,
        .stop = stop == STOP_BEFORE_FAULT && end > handed->place ? end - 1 : handed->place});
    handover->verdict.stop = STOP_NOWHERE;
}

// The newest keyframe that can be read, with what the supervisor has of it; or NULL.
static capture *read_newest(handed_keyframe **handed) {
    while ((*handed = handover_keyframe_until(UINT64_MAX))) {
        gft_error error;
        capture *taken = keyframes_read(*handed, &error);
        if (taken) {
            return taken;
        }
        gft_log_warning("a keyframe of the last process cannot be used: %s", error.message);
        (*handed)->number = 0;
    }
    return NULL;
}

bool resume_world(gft_error *error) {
    handed_keyframe *handed = NULL;
    capture *taken = read_newest(&handed);
    size_t size = 0;
    uint8_t *lines = taken ? journal_ring_read(handed->journal_offset, &size) : NULL;
    tape_set_mirror(journal_ring_write);
    bool ok = lines ? tape_continue_file(handover->journal_size, error) : tape_create_file(error);
    if (ok && lines) {
        run_on_from(taken, handed, (gft_bytes){lines, size});
    } else if (ok) {
        if (handover->frame) {
            gft_log_warning("there is no keyframe to go on from, so the game starts again");
        }
        keyframes_begin();
    }
    free(lines);
    capture_release(taken);
    return ok;
}

void resume_offer_newer_builds(void) {
    for (uint32_t i = 0; i < modules.count; i++) {
        if (succession_has_newer_build(modules.items[i])) {
            reload_offer(modules.items[i]);
        }
    }
}

static void remove_if_old(const char *name, void *context) {
    const char *hyphen = strrchr(name, '-');
    gft_path path;
    if (hyphen && gft_path_ends_with(name, OS_LIBRARY_SUFFIX) &&
        strtoul(hyphen + 1, NULL, 10) <= *(const uint32_t *)context &&
        gft_path_join(&path, gft_host->run_folder(), name)) {
        os_remove_file(path.text);
    }
}

void resume_remove_old_copies(uint32_t last) {
    os_list_folder(gft_host->run_folder(), remove_if_old, &last);
}
