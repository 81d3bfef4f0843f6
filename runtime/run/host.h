// The runtime's side of the host interface.
#ifndef RUN_HOST_H
#define RUN_HOST_H

#include <graft/host.h>

// `events_file` may be NULL.
bool host_open(const gft_options *options, const char *events_file, gft_error *error);
void host_close(void);

// Whether anyone has asked to quit, and whether any of them did so with failure.
bool host_quitting(void);
bool host_failed(void);
// Whether a "build.failed" has been announced.
bool host_build_failed(void);

#endif
