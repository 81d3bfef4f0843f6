// Writes one instance: its record on the GPU, and its bounds on the CPU. Any worker.
#ifndef RENDERER_INSTANCE_H
#define RENDERER_INSTANCE_H

#include "bounds.h"
#include "resting.h"

// Five texels, as content/shaders/surface.glsl reads them.
typedef struct instance {
    gft_affine placement;
    gft_color color;
    gft_vec3 emissive;
    float finish;
} instance;

// What instances are written to, read from the state once.
typedef struct destination {
    instance *mapped;
    renderer_bounds *bounds;
    renderer_resting resting;
    uint32_t frame;
} destination;

GFT_INLINE destination destination_of(instance *mapped) {
    return (destination){mapped, renderer->proxies.bounds.items, renderer->resting,
                         (uint32_t)renderer->frame};
}

GFT_INLINE void write_instance(const destination *to, uint32_t number, const renderer_part *part,
                               const gft_affine *placement, const gft_color *tint) {
    instance *out = &to->mapped[number];
    out->placement = *placement;
    out->color = gft_color_mul(part->color, *tint);
    out->emissive = gft_vec3_mul(part->emissive, (gft_vec3){tint->r, tint->g, tint->b});
    out->finish = part->finish;
    if (bounds_place(&to->bounds[number], placement, part)) {
        resting_wake(&to->resting, number, to->frame);
    }
}

#endif
