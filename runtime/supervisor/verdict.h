// Whom the death of the game's process is blamed on, and so which builds and which keyframe the
// next one begins with. In the supervisor, while it has no child.
#ifndef SUPERVISOR_VERDICT_H
#define SUPERVISOR_VERDICT_H

#include "platform/supervision.h"

// Puts the report of a lost process in the verdict, with its stack trace.
void verdict_write_report(const os_ending *ending);
// Completes the verdict on a lost process. False if another would get no further.
bool verdict_judge_loss(const os_ending *ending);
// Makes the verdict on a process that has ended for `graft reset --process`.
void verdict_judge_move(void);
// Goes back from the newest builds after a move, since they do not start. False if none were taken.
bool verdict_undo_move(void);

#endif
