// The instances of animated entities, which are written afresh in each frame that may show them.
#ifndef RENDERER_POSED_H
#define RENDERER_POSED_H

#include "instance.h"

// What a view or a shadow map takes in.
typedef struct frustum {
    gft_vec4 planes[6];
    uint32_t plane_count;
} frustum;

typedef GFT_ARRAY(frustum) frustum_list;

// The texels of the frame's poses at which an instance's joints and its morph weights begin.
typedef struct pose_address {
    uint32_t joints;
    uint32_t weights;
} pose_address;

// Poses the entities that may reach into a frustum, hides the others, and binds the poses to
// UNIT_POSES. Returns each posed instance's address by its number, in the frame's memory; NULL if
// memory ran out.
const pose_address *posed_write(instance *mapped, const frustum_list *seen);

#endif
