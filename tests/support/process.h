// The real launcher, and other programs, as child processes that start in the sandbox.
#ifndef TEST_PROCESS_H
#define TEST_PROCESS_H

#include "support/news.h"
#include "support/sandbox.h"

#define GRAFT (TEST_BINARY_DIR "/bin/graft" DOT_PROGRAM)

typedef struct outcome {
    int status; // the exit status, or 128 plus the signal that ended it
    const char *out;
    const char *err;
} outcome;

typedef struct process {
    int id;
    const char *out_path;
    const char *err_path;
    news_reader news;
} process;

// A test with a sandbox, whose children are killed afterwards if they are still running.
int process_close(void **cmocka_state);
#define WITH_PROCESSES(test) cmocka_unit_test_setup_teardown(test, sandbox_open, process_close)

// Runs a program to its end: run(GRAFT, "list").
#define run(...) process_run((const char *const[]){__VA_ARGS__, NULL})
// The same, failing the test unless it exits with 0.
#define run_ok(...) process_succeeded(run(__VA_ARGS__))
// Starts a `graft run` or `graft view`, adding `--events`, and waits for its first frame.
#define launch(...) process_launch((const char *const[]){__VA_ARGS__, NULL})

process process_start(const char *const *arguments);
outcome process_wait(process *child);
outcome process_run(const char *const *arguments);
outcome process_succeeded(outcome result);
process process_launch(const char *const *arguments);
// Asks it to end, as SIGTERM does, and waits for the end.
outcome process_stop(process *child);

// Waits for news of this kind that no earlier call has taken, and returns its line.
const char *process_await(process *child, const char *event);
// Waits until the child has written this to standard error.
void process_await_log(process *child, const char *text);
// The id that the latest of the game's processes has logged, under a `graft run` that supervises.
int process_game_id(const process *supervisor);
// The log without the line that gives that id, which differs from run to run.
const char *process_log_without_id(const char *log);

#endif
