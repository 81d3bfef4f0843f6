// What Linux tells of processes in /proc.
#ifndef PLATFORM_POSIX_PROC_H
#define PLATFORM_POSIX_PROC_H

// The letter for the state of a process or a thread, such as 'S' or 'T'; 0 if it cannot be read.
char proc_state_of(int id);

#endif
