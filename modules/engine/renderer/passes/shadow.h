// The sun's shadow maps, fitted around what lies before the camera.
#ifndef RENDERER_SHADOW_H
#define RENDERER_SHADOW_H

#include "../world/lights.h"
#include "../world/posed.h"

enum { MAX_CASCADES = 3 };

// Each cascade is a third as wide as the one before.
typedef struct cascades {
    gft_view views[MAX_CASCADES];
    int count; // 0 if there are no shadows
} cascades;

cascades shadow_fit(const gft_view *camera, const lighting *light);
// Draws the shadow maps, and binds them to UNIT_SHADOW. False if memory ran out.
bool shadow_draw(const cascades *maps, const pose_address *poses);
void shadow_free(void);

#endif
