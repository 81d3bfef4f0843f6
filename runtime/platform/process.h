// Child processes, and taking turns with other processes. <graft/platform.h> gives the contracts.
#ifndef PLATFORM_PROCESS_H
#define PLATFORM_PROCESS_H

#include <graft/platform.h>

gft_process *os_process_start(const char *const *arguments, const char *folder, gft_error *error);
size_t os_process_read(gft_process *process, char *text, size_t capacity, bool wait);
bool os_process_ended(gft_process *process, int *status);
void os_process_close(gft_process *process);
// Runs a program to its end, and gives the start of what it wrote, without the last line's end.
// False if it failed.
bool os_process_output(const char *const *arguments, char *text, size_t capacity);

gft_claim *os_claim_folder(const char *path, bool wait);
void os_release_claim(gft_claim *claim);

#endif
