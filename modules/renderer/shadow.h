// The sun's shadow map.
#ifndef RENDERER_SHADOW_H
#define RENDERER_SHADOW_H

#include "draw_list.h"
#include "lights.h"

// Sizes the map, and gives the sun's view of what lies within its range before the camera.
view shadow_prepare(const view *camera, const lighting *light, const draw_list *list);
// Draws the map and binds it to UNIT_SHADOW. False if memory ran out.
bool shadow_draw(const view *sun, const draw_list *list);
void shadow_free(void);

#endif
