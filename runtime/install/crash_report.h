// The file that a bundle leaves when it crashes, for the player to send to its author.
#ifndef INSTALL_CRASH_REPORT_H
#define INSTALL_CRASH_REPORT_H

#include <graft/name.h>

// Chooses the file's place now, since little can be relied on after a crash.
void crash_report_prepare(gft_name game);
// Writes the report, or writes it again. Returns the text with a line that says where it went.
const char *crash_report_write(const char *text);
// Writes the report, prints where it went, and ends the process with status 1.
_Noreturn void crash_report_and_exit(const char *text);

#endif
