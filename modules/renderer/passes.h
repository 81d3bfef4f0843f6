// One picture of the world, pass by pass.
#ifndef RENDERER_PASSES_H
#define RENDERER_PASSES_H

#include "state.h"

void passes_create(void);
// Into the target. False if memory ran out, so that part of the picture is missing.
bool passes_draw(void);
void passes_free(void);

#endif
