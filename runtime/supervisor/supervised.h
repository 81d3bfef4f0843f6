// The game's process's side of supervision, at each stage of the runtime's life. In a run with no
// supervisor, each call does what is left without one. Main thread.
#ifndef SUPERVISOR_SUPERVISED_H
#define SUPERVISOR_SUPERVISED_H

#include <graft/host.h>

// Call this before the journal is opened. A new process gets the seed of the first.
void supervised_open(gft_options *options);
// Call this when the modules have started and the timeline is open. It opens the recording's file,
// and in a new process brings back the world.
bool supervised_start(gft_error *error);
// Has the timeline run a frame and recover from its faults, and keeps the supervisor informed.
void supervised_run_frame(void);
// Waits for the jobs that outlast a run's last frame, while their faults can still be undone.
void supervised_finish_jobs(void);
// Hands over the world and ends this process, for the supervisor to start another with the newest
// builds. It returns only if that cannot be done.
void supervised_move(gft_error *error);
// Call this before the modules are stopped, and say whether the runtime has failed to start.
void supervised_begin_close(bool failed_to_start);
// Call this when all jobs have ended.
void supervised_end_close(void);

#endif
