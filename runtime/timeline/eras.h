// An era is a choice of build and settings for each module that decides the world. Every frame of
// history has one. Between frames.
#ifndef TIMELINE_ERAS_H
#define TIMELINE_ERAS_H

#include "modules/module.h"

typedef struct era era;

typedef enum era_change {
    ERA_UNCHANGED,
    ERA_EDITED,   // a build or settings are others
    ERA_REPLACED, // modules have come, gone or been reset, so that no earlier era can be entered
} era_change;

// Makes what is running the newest era, if the modules have changed since this was last called.
era_change eras_follow(void);
// NULL if memory ran out.
era *eras_newest(void);
// The one whose builds are running.
era *eras_in_force(void);
// Swaps its builds and settings in, silently. If that fails, what was running stays.
bool eras_enter(era *e);
void eras_close(void);

// Adds a reference, and returns the era. Both accept NULL.
era *era_hold(era *e);
void era_release(era *e);
// NULL if the module is not in it.
const module_build *era_build_of(const era *e, const module *m);
// The name of a module whose build differs between the two, from number `*next` on; or empty.
gft_name era_next_swap(const era *before, const era *after, uint32_t *next);
// Where `e` has a build that `bad` has and the newest era lacks, it gets the newest era's.
void era_replace_builds(era *e, const era *bad);

#endif
