// The runtime's threads. Main thread.
#ifndef SERVICES_JOBS_H
#define SERVICES_JOBS_H

#include <graft/jobs.h>

// `threads` counts the main one; 0 is one a core.
void jobs_open(uint32_t threads);
void jobs_close(void);

#endif
