// The supervisor: it starts the game's process, and another whenever that one is lost. It runs no
// module's code and has no runtime of its own.
#include "handover/handover.h"
#include "platform/files.h"
#include "platform/run_folder.h"
#include "platform/supervision.h"
#include "platform/system.h"
#include "supervisor/verdict.h"

#include <graft/runtime.h>

enum { REPORT_PATIENCE_SECONDS = 10 };
enum { IDLE_MILLISECONDS = 50, COUNTED_RUN_PATIENCE_MILLISECONDS = 20000 };

// A sanitizer ends a process with no last words, and what it has found must not be covered up.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { IS_SANITIZED = true };
#else
enum { IS_SANITIZED = false };
#endif

static void on_quit(void) {
    handover->is_interrupted = true;
    handover->is_ending = true;
}

GFT_PRINTF(1, 2) static void say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("[runtime] error: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    (void)fflush(stderr);
    va_end(arguments);
}

// The reader of a named pipe would take the death of a process for the end of the run.
static FILE *hold_open(const char *path) {
    return path && os_file_status(path).kind == GFT_ENTRY_OTHER ? os_create_file(path, NULL) : NULL;
}

// A process with a damaged heap may deadlock as it reports its fault.
static bool is_stuck_in_report(void) {
    static uint32_t seconds, report;
    const last_words *words = &handover->last_words;
    seconds = words->is_written && words->serial == report ? seconds + 1 : 0;
    report = words->serial;
    return seconds >= REPORT_PATIENCE_SECONDS;
}

static void clear_for_next_process(void) {
    handover->process++;
    handover->has_resumed = handover->has_failed_to_start = handover->is_held = false;
    handover->is_moving = handover->awaits_jobs = handover->is_leaking = false;
    handover->last_words.is_written = false;
    memset(handover->threads, 0, handover->thread_count * sizeof handover->threads[0]);
    handover->thread_count = 0;
    for (uint32_t i = 0; i < handover->module_count; i++) {
        handover->modules[i].incoming = handover->modules[i].waiting = 0;
        handover->modules[i].has_next_build = false;
        handover->modules[i].early_jobs = 0;
    }
}

// The lost process may have been running on in spite of a mistake in the set file.
static bool await_mended_set(const gft_options *options) {
    const uint64_t failing = os_file_fingerprint(handover->set_file.text);
    if (failing == handover->set_fingerprint) {
        return false;
    }
    say("the game goes on when %s has been saved again", handover->set_file.text);
    for (uint64_t waited = 0; os_file_fingerprint(handover->set_file.text) == failing;
         waited += IDLE_MILLISECONDS) {
        if (handover->is_ending ||
            (options->frames && waited > COUNTED_RUN_PATIENCE_MILLISECONDS)) {
            return false;
        }
        os_supervision_idle(IDLE_MILLISECONDS);
    }
    os_supervision_idle(IDLE_MILLISECONDS); // for the editor to finish writing
    return true;
}

static bool is_to_be_replaced(const os_ending *ending, const gft_options *options) {
    const bool has_spoken = handover->last_words.is_written;
    if (handover->is_ending || ending->is_wanted || handover->module_count == 0 ||
        (IS_SANITIZED && !has_spoken && !ending->signal && !handover->is_moving &&
         !handover->has_failed_to_start)) {
        if (has_spoken) {
            verdict_write_report(ending);
            say("%s", handover->verdict.report);
        }
        return false;
    }
    if (handover->is_moving) {
        verdict_judge_move();
        return true;
    }
    if (handover->has_failed_to_start) {
        return verdict_undo_move() || await_mended_set(options);
    }
    if (verdict_judge_loss(ending)) {
        return true;
    }
    say("%s\nEach new process has ended likewise, so the run ends here.", handover->verdict.report);
    return false;
}

// False in a child, where that is a fork.
static bool supervise(const gft_options *options, os_ending *ending) {
    do {
        clear_for_next_process();
        gft_error error;
        const int child = os_child_start(&error);
        if (child == 0) {
            return false;
        }
        if (child < 0) {
            say("cannot start the game's process: %s", error.message);
            *ending = (os_ending){.status = 1};
            break;
        }
        *ending = os_child_wait(is_stuck_in_report);
        os_run_folder_adopt(&handover->folder);
    } while (is_to_be_replaced(ending, options));
    return true;
}

bool gft_runtime_supervise(const gft_runtime_desc *given, int *status) {
    gft_runtime_desc desc;
    gft_desc_copy(gft_runtime_desc, &desc, given);
    if (!desc.timeline || desc.options.no_watch || desc.options.shipped) {
        return false;
    }
    bool is_child = false;
    handover = os_share_memory(sizeof *handover, &is_child);
    if (is_child) {
        return false;
    }
    if (!handover || os_is_debugged() || !os_run_folder_open(&handover->folder, NULL)) {
        handover = NULL;
        return false;
    }
    FILE *const pipes[] = {hold_open(desc.events_file), hold_open(desc.record_file),
                           hold_open(desc.trace_file)};
    os_ending ending;
    os_supervision_begin(on_quit);
    const bool is_over = supervise(&desc.options, &ending);
    for (size_t i = 0; i < GFT_COUNT(pipes); i++) {
        if (pipes[i]) {
            (void)fclose(pipes[i]); // nothing has been written
        }
    }
    if (is_over) {
        os_run_folder_close();
        *status = os_supervision_end(&ending);
    }
    return is_over;
}
