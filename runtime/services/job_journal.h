// Journals when the game learns of its background jobs: that one has finished, and what they have
// posted. A frame that is run again starts the jobs again, and waits for what it had seen. Main
// thread.
#ifndef SERVICES_JOB_JOURNAL_H
#define SERVICES_JOB_JOURNAL_H

#include <graft/jobs.h>

bool job_journal_is_on(void);
void job_journal_begin_frame(void);
// Implements gft_jobs->finished.
bool job_journal_finished(gft_job job);
// How many of the events that the game's jobs have posted belong to the delivery that is beginning.
// `available` counts those that have come.
uint32_t job_journal_events_due(uint32_t (*available)(void));

// Whether a module of the game has a job that has not ended.
bool job_journal_is_busy(void);
// Waits a second at most for those jobs to end.
void job_journal_settle(void);

#endif
