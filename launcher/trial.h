// What `check` runs: a set for one frame, and a module's library through a few reloads.
#ifndef LAUNCHER_TRIAL_H
#define LAUNCHER_TRIAL_H

#include <graft/base.h>

// The first thing that went wrong, if any did, and the rest of what was logged.
typedef struct trial_result {
    gft_error error;
    char warnings[8192];
} trial_result;

// These make a runtime of their own, so there must be no other.
void trial_of_set(const char *set, trial_result *result);
void trial_of_library(const char *path, trial_result *result);

#endif
