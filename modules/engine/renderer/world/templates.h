// Draw templates: each combination of a model, a material and an image, expanded into parts that
// are assigned to batches.
#ifndef RENDERER_TEMPLATES_H
#define RENDERER_TEMPLATES_H

#include "../state.h"

#define NO_TEMPLATE UINT32_MAX

// Finds or makes the drawable's template, and returns its index; NO_TEMPLATE if memory ran out.
uint32_t templates_find(const gft_drawable *drawable, bool animated);
// Whether a resource that a template was made from has changed or been freed, or the animation
// module has come or gone.
bool templates_are_outdated(void);
void templates_clear(void);

static inline bool template_matches(const renderer_template *draw_template,
                                    const gft_drawable *drawable, bool animated) {
    return draw_template->animated == animated && gft_same(draw_template->model, drawable->model) &&
           gft_same(draw_template->material, drawable->material) &&
           gft_same(draw_template->image, drawable->image);
}

#endif
