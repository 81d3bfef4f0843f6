// Recovery through history: after a fault, the world goes back to where it was sound. Between
// frames.
#ifndef TIMELINE_RECOVERY_H
#define TIMELINE_RECOVERY_H

#include "modules/module.h"

// Whether the game cannot go on as it should while the module does not run.
bool recovery_concerns(const module *m);
// Whether every such module runs.
bool recovery_game_can_run(void);
// The module to blame among those that have faulted and concern the game, or NULL.
module *recovery_culprit(void);
// Lets every module that a fault has suspended run again.
void recovery_lift_suspensions(void);

// Deals with a fault of the culprit in the frame `frame`, or before it. History has every frame
// before the place `end`, which is where the game is to come back to. False if it cannot: the game
// then stands at the start of a frame, and the module whose next build it waits for is suspended.
bool recovery_run(module *culprit, uint64_t frame, uint64_t *end);
// Runs the frames from the present place up to `end` again, from the journal, and deals with their
// faults as recovery_run does. The last one is the one that a fault had cut short.
bool recovery_catch_up(uint64_t *end);
// Does so only up to the place `stop`, which is before `end`.
bool recovery_catch_up_to(uint64_t stop, uint64_t *end);
// Has the frames from the present place on run with the newest builds.
void recovery_adopt_newest(void);

#endif
