// Makes the outcome of a load current, and tells everyone about it.
#ifndef RESOURCE_COMMIT_H
#define RESOURCE_COMMIT_H

#include "run.h"

typedef enum resource_occasion {
    RESOURCE_FIRST_REQUEST,
    RESOURCE_NEW_LOADER,
    RESOURCE_FILE_CHANGED,
} resource_occasion;

// Loads the entry's file now. If that fails, what the entry had stays.
void resource_load_now(gft_handle handle, resource_occasion occasion);

// Lets verifiers that came after the resource judge it. If one refuses it, its data goes.
void resource_judge_again(gft_handle handle);

// Lists the loader's warnings, and the resources it uses that have failed.
void resource_gather_warnings(gft_handle handle);

// Logs and announces a failure. `loader` may be NULL.
void resource_report_failure(const char *path, const char *loader, const char *reason);

#endif
