// Turns a view's list into instanced draw calls.
#ifndef RENDERER_SUBMIT_H
#define RENDERER_SUBMIT_H

#include "../gpu/bindings.h"
#include "../world/view_list.h"
#include "light_grid.h"

typedef struct submission {
    const gft_view *from;
    uint32_t features;  // those that the pass sets; each material adds its own
    light_grid *lights; // NULL in a shadow pass
    view_list list;
    GLuint instances; // the list's, in a buffer
    bindings bound;   // `starved` there tells of all that went missing
    uint64_t style;   // these two: of the material that is bound, if any
    bool double_sided;
} submission;

// Culls, orders and uploads.
void submit_prepare(submission *pass);
void submit_opaque(submission *pass);
void submit_blended(submission *pass);

#endif
