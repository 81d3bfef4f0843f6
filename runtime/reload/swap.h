// The transaction that replaces the code of every module whose `planned` build is not its `code`.
#ifndef RELOAD_SWAP_H
#define RELOAD_SWAP_H

#include "modules/wiring.h"

typedef enum swap_purpose {
    SWAP_FOR_EDIT,    // what it migrates is reported, and what it drops is kept
    SWAP_FOR_HISTORY, // the data is about to be replaced, or has been through this edit before
} swap_purpose;

// Whether the plan is sound: the modules fit together, agree on shared types, and their data can
// be migrated. Nothing is changed.
bool swap_check(wiring_problem *problem);

// Carries out a plan that has been checked. On success each module's `planned` is its former build,
// for the caller to keep or free. On failure the old code runs on with the old data.
bool swap_run(swap_purpose purpose, wiring_problem *problem);

#endif
