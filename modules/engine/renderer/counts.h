// What the renderer tells of its work, and of what it keeps on the GPU.
#ifndef RENDERER_COUNTS_H
#define RENDERER_COUNTS_H

#include "state.h"

gft_render_counts counts_read(void);
gft_gpu_copy counts_describe(gft_handle resource);

#endif
