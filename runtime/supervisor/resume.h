// How a process goes on from the one before it. Only a supervised run calls these, on the main
// thread between frames.
#ifndef SUPERVISOR_RESUME_H
#define SUPERVISOR_RESUME_H

#include <graft/log.h>

// Publishes the loss of the last process, and the rollback that it has led to.
void resume_report_loss(void);
// Whether there is a world to lay over a module that has not been able to start.
bool resume_awaits_build(void);
// Brings back the last process's world, or else begins one, and the recording with it. False only
// if the recording cannot be written.
bool resume_world(gft_error *error);
// Offers the builds that have come since those that this process has begun with.
void resume_offer_newer_builds(void);
// Removes the private copies whose numbers are no greater than this.
void resume_remove_old_copies(uint32_t last);

#endif
