// The guard that keeps a run's outputs from replacing its inputs, or files of another kind.
#ifndef FILES_OUTPUTS_H
#define FILES_OUTPUTS_H

#include <graft/host.h>

// Records that the run has read this file. Any thread.
void outputs_note_input(const char *path);

// The implementation of gft_host->check_output. Main thread.
bool outputs_check(gft_output_kind kind, const char *path, gft_error *error);
// As outputs_check, and then refuses the path to outputs of other kinds until the run ends.
// A NULL path stands for no output, and succeeds.
bool outputs_reserve(gft_output_kind kind, const char *path, gft_error *error);

// Forgets the inputs and the reserved paths.
void outputs_close(void);

#endif
