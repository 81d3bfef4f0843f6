// Fresh starts within the process.
#ifndef RELOAD_RESET_H
#define RELOAD_RESET_H

#include <graft/base.h>

// As gft_host->reset. The second reports an unknown name instead of logging it.
void reset_request(const char *name);
bool reset_try_request(const char *name, gft_error *error);

// Carries out the requests. Between frames.
void reset_apply(void);
void reset_close(void);

#endif
