// A thread in the game's process that ends it, for the supervisor to start another, when a call
// hangs or memory runs out. Only a supervised run calls these, on the main thread.
#ifndef SUPERVISOR_MONITOR_H
#define SUPERVISOR_MONITOR_H

void monitor_start(void);
void monitor_stop(void);

#endif
