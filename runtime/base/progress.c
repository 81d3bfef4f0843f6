// Keeps the frame count and the requests to quit, which every layer of the runtime reads.
#include "base/progress.h"

#include <stdatomic.h>

static _Atomic uint64_t frames;
static atomic_bool quitting;
static atomic_bool failed;

uint64_t progress_frames(void) {
    return frames;
}

void progress_set_frames(uint64_t completed) {
    frames = completed;
}

void progress_quit(bool success) {
    if (!success) {
        failed = true;
    }
    quitting = true;
}

bool progress_quitting(void) {
    return quitting;
}

bool progress_failed(void) {
    return failed;
}

void progress_close(void) {
    quitting = false;
    failed = false;
}
