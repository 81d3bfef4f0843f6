// Makes the outcome of a load current, and tells everyone about it.
#ifndef RESOURCE_COMMIT_H
#define RESOURCE_COMMIT_H

#include "loading.h"

// If the run has failed, what its entry had stays.
void resource_commit(resource_run *run);
// The same, for a load that could not even begin.
void resource_fail(gft_handle handle, const char *reason);

// Lets verifiers that came after the resource judge it. If one refuses it, its data goes.
void resource_judge_again(gft_handle handle);

// Lists the loader's warnings, and the resources it uses that have failed.
void resource_gather_warnings(gft_handle handle);

// Logs and announces a failure. `loader` may be NULL.
void resource_report_failure(const char *path, const char *loader, const char *reason);

// As in the interface.
uint32_t resource_history(gft_resource_record *records, uint32_t capacity);

#endif
