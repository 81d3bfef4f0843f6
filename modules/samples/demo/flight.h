// A camera to fly with the keyboard and the mouse.
#ifndef DEMO_FLIGHT_H
#define DEMO_FLIGHT_H

#include <graft/graft.h>

// Logs the controls, if there is a window to use them in.
void flight_log_controls(void);
void flight_attach(void);

#endif
