// What each combination of a model, a material and an image comes to: pieces, in batches.
#ifndef RENDERER_LOOKS_H
#define RENDERER_LOOKS_H

#include "../state.h"

#define NO_LOOK UINT32_MAX

// Its number; NO_LOOK if memory ran out.
uint32_t looks_find(const gft_drawable *drawable);
// Whether a resource that they were made from has changed or gone.
bool looks_are_outdated(void);
void looks_clear(void);

static inline bool looks_match(const renderer_look *look, const gft_drawable *drawable) {
    return gft_same(look->model, drawable->model) && gft_same(look->material, drawable->material) &&
           gft_same(look->image, drawable->image);
}

#endif
