// The memory that the game's process shares with its supervisor. It outlives that process, and so
// holds no pointers: it has what the supervisor needs to judge a death, and the next process to go
// on. The supervisor touches it only while there is no child, but for a few flags.
#ifndef HANDOVER_HANDOVER_H
#define HANDOVER_HANDOVER_H

#include "platform/fault.h"
#include "platform/threads.h"

#include <graft/host.h>
#include <graft/jobs.h>

#include <stdatomic.h>

enum {
    HANDOVER_MODULES = 1024,
    HANDOVER_THREADS = 2 * GFT_MAX_THREADS,
    HANDOVER_REFUSALS = 1024,
    HANDOVER_KEYFRAMES = 8,
    HANDOVER_LINES = 1024,
    HANDOVER_JOURNAL_BYTES = 64 << 20,
};

// In nanoseconds: a little over five seconds, as on the timeline.
#define HANDOVER_NEW_FOR UINT64_C(5500000000)

// How long the watchdog lets a call compute. A nested call gets at least its caller's time.
typedef enum guard_timeout { TIMEOUT_NORMAL, TIMEOUT_LONG, TIMEOUT_NONE } guard_timeout;

typedef struct handed_build {
    uint32_t copy;   // the number in its private copy's name; 0 if there is no such build
    uint64_t hash;   // of its library
    uintptr_t begin; // the addresses that it is mapped at
    uintptr_t end;
} handed_build;

// A module, by name, across all of the run's processes.
typedef struct handed_module {
    char name[128];
    handed_build running;
    handed_build previous;
    uint64_t incoming;            // the hash of a build that is being loaded or swapped in
    uint64_t waiting;             // the hash of one that is loaded, and has not come in yet
    uint64_t passed_over;         // the hash of a build that is not to be taken again
    _Atomic uint64_t fingerprint; // of the library, when that was last read
    uint32_t swap;                // the number of the swap that brought `running`, or 0
    uint64_t swapped_at;          // the place in history of that swap
    _Atomic uint64_t age;         // nanoseconds of running since then
    _Atomic uint32_t early_jobs;  // begun within HANDOVER_NEW_FOR of that swap, and not ended
    atomic_bool is_new; // the swap is within HANDOVER_NEW_FOR, or such a job prolongs that
    atomic_bool is_built_in;
    atomic_bool has_next_build; // one is loaded, and only jobs keep it out
    bool is_suspended;          // the next process is not to start `running`
    uint32_t note_process;      // that left the note
    uint32_t note_size;
    uint8_t note[GFT_MAX_NOTE_BYTES];
    gft_path path; // of its library
} handed_module;

// What one of the runtime's threads is doing. Each has cache lines to itself.
typedef struct handed_thread {
    _Alignas(64) atomic_bool is_in_call;
    atomic_bool is_waiting;  // for another thread or for the log, which is no fault of the call's
    _Atomic uint32_t module; // the owner of the innermost call, as handover_number_of gives it
    _Atomic guard_timeout timeout;
    _Atomic uint32_t serial;  // changes with each outermost call
    _Atomic uint64_t attempt; // the key of the attempt that it is in, or 0
    os_watched_thread thread;
    gft_lock file_lock; // for the next two
    uint64_t file_fingerprint;
    gft_path file; // of that attempt
} handed_thread;

// Whom a fatal fault points to.
typedef enum fault_blame {
    BLAME_NOBODY,
    BLAME_CALL,   // the call that was running
    BLAME_DAMAGE, // whoever has damaged memory, which may have been long before
    BLAME_MEMORY, // whoever has used it up
} fault_blame;

// The kind of call that a fatal fault came in.
typedef enum fault_site { SITE_FRAME, SITE_JOB, SITE_START } fault_site;

// A process's report of the fault that ends it.
typedef struct last_words {
    atomic_bool is_written;
    _Atomic uint32_t serial; // differs from that of the report before
    fault_blame blame;
    uint32_t module;  // as in handed_thread
    uint64_t build;   // the hash of the one that was running
    uint64_t attempt; // as in handed_thread
    fault_site site;
    char message[2048];
    uint32_t frame_count;
    os_code_place frames[OS_TRACE_FRAMES];
} last_words;

// A keyframe that has been handed over. Its file is named after its index.
typedef struct handed_keyframe {
    _Atomic uint32_t number;       // counts from 1; 0 if there is none
    _Atomic uint32_t whole_number; // is `number` once the file is whole
    bool is_start;                 // it has no file, and stands for the game that `init` makes
    uint64_t place;                // the frames that were complete
    uint64_t journal_offset;       // where the frames after it begin
    uint64_t journal_line;
} handed_keyframe;

// Where a new process stops, until the culprit has another build.
typedef enum resume_stop { STOP_NOWHERE, STOP_BEFORE_FAULT, STOP_AT_KEYFRAME } resume_stop;

// The hashes of lines of the log or of the events file.
typedef struct said_lines {
    _Atomic uint32_t count;
    _Atomic uint64_t hashes[HANDOVER_LINES];
} said_lines;

// What the supervisor tells a process about the one before it.
typedef struct handed_verdict {
    bool was_lost;     // and not ended in order
    bool takes_newest; // the builds on disk, in place of the recorded ones
    resume_stop stop;
    uint32_t culprit;   // as in handed_thread
    uint32_t bystander; // whose call was running, if there is no culprit
    bool is_rolled_back;
    char report[8192];
} handed_verdict;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is only one
typedef struct handover_block {
    uint32_t process; // counts the run's processes from 1
    gft_path folder;  // the run's private one
    uint64_t seed;
    uint32_t copies_made;
    uint32_t swaps_made;
    uint32_t keyframes_made;
    _Atomic uint64_t frame;     // how many the game has completed
    uint64_t frames_begun;      // one more while a live frame runs
    bool has_started;           // the run has reported its start
    atomic_bool has_resumed;    // this process has come through its start
    bool has_failed_to_start;   // this process has, and has said why
    bool is_held;               // by the timeline
    atomic_bool is_moving;      // `graft reset --process` is ending this process
    atomic_bool is_interrupted; // by the user or the system, with a signal
    atomic_bool is_ending;      // for whatever reason: the process is not to be replaced
    atomic_bool awaits_jobs;    // the main thread cannot go on until some have ended
    atomic_bool is_leaking;     // the main thread's call has taken a great deal of memory
    gft_path set_file;
    uint64_t set_fingerprint; // when the set last started
    uint64_t trace_began;
    uint64_t trace_size;
    _Atomic uint64_t journal_size;  // the journal's bytes so far, of which `journal` has the last
    _Atomic uint64_t journal_first; // of those bytes that it has
    _Atomic uint32_t refusal_count;
    _Atomic uint64_t refusals[HANDOVER_REFUSALS]; // the keys of the latest attempts that faulted
    said_lines said_in_frame;
    said_lines said_of_content; // the news that a start would bring again, as a ring
    last_words last_words;
    handed_verdict verdict;
    handed_keyframe keyframes[HANDOVER_KEYFRAMES];
    _Atomic uint32_t thread_count; // of the places that have been taken
    handed_thread threads[HANDOVER_THREADS];
    _Atomic uint32_t module_count;
    handed_module modules[HANDOVER_MODULES];
    char journal[HANDOVER_JOURNAL_BYTES]; // a ring
} handover_block;

// NULL in a run that has no supervisor.
extern handover_block *handover;
// The calling thread's place in `handover->threads`, or NULL.
extern OS_THREAD_LOCAL handed_thread *handover_thread;

// Whether this process goes on from an earlier one.
static inline bool handover_is_resuming(void) {
    return handover && handover->process > 1;
}

// The record of this name, which is made if there is none. NULL if the run has no supervisor, or
// there is no room. Main thread.
handed_module *handover_module(const char *name);
// A record's number, which counts from 1; 0 for NULL.
static inline uint32_t handover_number_of(const handed_module *record) {
    return record ? (uint32_t)(record - handover->modules) + 1 : 0;
}
// NULL for a number that no record has.
handed_module *handover_module_at(uint32_t number);
// Of the modules that run a swapped build, the one that was swapped last, or NULL.
handed_module *handover_last_swapped(void);

// The newest whole keyframe that is no later than this place, and whose journal is there; or NULL.
handed_keyframe *handover_keyframe_until(uint64_t place);
// Forgets the keyframes that are later than this place, if the run has a supervisor.
void handover_drop_keyframes_after(uint64_t place);

// Gives the calling thread a place. Each thread that calls into modules does, the main one first.
void handover_enter_thread(void);
// Sets `is_waiting` for the calling thread.
void handover_set_waiting(bool waiting);

// Has later processes refuse the attempt with this key. Any thread.
void handover_refuse(uint64_t attempt);
// Whether it is among the first `count` that were refused. Any thread.
bool handover_is_refused(uint64_t attempt, uint32_t count);

// These implement the calls of gft_host for the module that has this record, which may be NULL.
bool handover_leave_note(handed_module *record, const void *note, size_t size);
bool handover_read_note(const handed_module *record, void *note, size_t size);

#endif
