// What one view sees, in the order in which it is drawn. No GL is called here, and all memory is
// the frame's.
#ifndef RENDERER_VIEW_LIST_H
#define RENDERER_VIEW_LIST_H

#include "../state.h"

// Instances that are drawn in one call.
typedef struct draw_run {
    uint32_t batch;
    uint32_t first; // in the list's instances
    uint32_t count;
    bool mirrored;
    uint32_t first_pose; // among the addresses of the list's deformed instances, once uploaded
} draw_run;

// Opaque instances by batch and roughly from near to far, and then blended ones from far to near.
typedef struct view_list {
    uint32_t *instances;
    uint32_t count;
    GFT_ARRAY(draw_run) runs;
    uint32_t opaque_runs;
} view_list;

// For shadows, it lists only shadow casters, including those before the near plane. False if memory
// ran out.
bool view_list_build(view_list *list, const gft_view *from, bool for_shadows);

#endif
