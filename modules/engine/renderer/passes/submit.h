// Turns a view's list into instanced draw calls.
#ifndef RENDERER_SUBMIT_H
#define RENDERER_SUBMIT_H

#include "../gpu/bindings.h"
#include "../world/posed.h"
#include "../world/view_list.h"
#include "light_grid.h"

typedef struct submission {
    const gft_view *from;
    uint32_t features;         // those that the pass sets; each material adds its own
    light_grid *lights;        // NULL in a shadow pass
    const pose_address *poses; // by instance
    view_list list;
    GLuint instances;       // a buffer of the list's instance numbers
    GLuint addresses;       // a buffer of its deformed instances' pose addresses
    bindings bound;         // its `out_of_memory` covers the whole pass
    uint64_t material_hash; // of the material that is bound; 0 if none is
    bool double_sided;
} submission;

// Culls, orders and uploads.
void submit_prepare(submission *pass);
void submit_opaque(submission *pass);
void submit_blended(submission *pass);

#endif
