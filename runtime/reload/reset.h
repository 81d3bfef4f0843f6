// Resets modules: shuts them down and starts them again within the process.
#ifndef RELOAD_RESET_H
#define RELOAD_RESET_H

#include <graft/base.h>

// Implements gft_host->reset.
void reset_request(const char *name);
// Requests a reset, and gives an unknown name as an error instead of logging it.
bool reset_try_request(const char *name, gft_error *error);

// Carries out the requests. Between frames.
void reset_apply(void);
bool reset_is_pending(void);
void reset_close(void);

#endif
