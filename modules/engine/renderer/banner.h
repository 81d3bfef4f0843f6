// Error texts over the top of the picture.
#ifndef RENDERER_BANNER_H
#define RENDERER_BANNER_H

#include "state.h"

// Implements gft_renderer->banner.
void banner_set(const char *topic, const char *text);
// Call this after target_resolve. False if memory ran out.
bool banner_draw(void);
// Implements gft_renderer->banner_height.
uint32_t banner_height(void);

#endif
