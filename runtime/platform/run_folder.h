// The private folder that each run has among the temporary files.
#ifndef PLATFORM_RUN_FOLDER_H
#define PLATFORM_RUN_FOLDER_H

#include <graft/path.h>

// Makes this run's folder, and removes those that killed runs have left.
bool os_run_folder_open(gft_path *out, gft_error *error);
// Uses the folder that another process of this run has made, or has made again.
void os_run_folder_adopt(const gft_path *path);
// Makes it again if something has removed it, as cleaners of temporary files do. `path` is what
// os_run_folder_open gave, and changes only if someone else has taken that name.
void os_run_folder_renew(gft_path *path);
// Removes it, with the files in it.
void os_run_folder_close(void);

// Visits the folders of this user's other live runs.
typedef void (*os_run_fn)(const char *folder, int process_id, void *context);
void os_each_run(os_run_fn visit, void *context);

#endif
