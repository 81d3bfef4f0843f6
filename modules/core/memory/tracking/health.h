// Health figures, added to a local file as JSON lines. Nothing happens unless the set names one.
#ifndef MEMORY_HEALTH_H
#define MEMORY_HEALTH_H

#include <graft/memory.h>

// As gft_memory->health.
void memory_health_since(gft_memory_sample *since, gft_health_figure figures[GFT_HEALTH_FIGURES]);
// Call at the end of each frame.
void memory_watch_health(void);
// The last line tells of the last frame, since by now the other modules have freed all they had.
void memory_close_health(void);

#endif
