// Error texts over the top of the picture.
#ifndef RENDERER_BANNER_H
#define RENDERER_BANNER_H

#include "state.h"

void banner_set(const char *topic, const char *text);
// In a window, failures in the news get a banner until they are mended. Call from `attach`.
void banner_follow_news(void);
// After target_resolve. False if memory ran out.
bool banner_draw(void);
uint32_t banner_height(void);

#endif
