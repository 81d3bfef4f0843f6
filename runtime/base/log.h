// Where the log goes.
#ifndef BASE_LOG_H
#define BASE_LOG_H

#include <graft/runtime.h>

// A NULL sink is standard error.
void log_open(gft_log_level threshold, gft_log_fn sink, void *context);

#endif
