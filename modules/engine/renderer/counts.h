// The renderer's statistics: the last frame's work, and GPU memory.
#ifndef RENDERER_COUNTS_H
#define RENDERER_COUNTS_H

#include "state.h"

gft_render_counts counts_read(void);
gft_gpu_copy counts_describe(gft_handle resource);

#endif
