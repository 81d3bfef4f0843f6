// The arithmetic of world transforms. Each call has an AVX2 path and a portable one, which give the
// same bits.
#ifndef SCENE_KERNELS_H
#define SCENE_KERNELS_H

#include <graft/scene.h>

enum { SCENE_BATCH_SIZE = 64 };

// Children whose world matrices are wanted. None is the parent of another.
typedef struct scene_child_batch {
    const gft_transform *locals[SCENE_BATCH_SIZE];
    const gft_affine *parents[SCENE_BATCH_SIZE];
    gft_affine *worlds[SCENE_BATCH_SIZE];
    uint32_t count;
} scene_child_batch;

// Writes the matrix of each transform.
void scene_make_matrices(gft_world_transform *out, const gft_transform *in, uint32_t count,
                         bool avx2);
// Writes each child's world matrix.
void scene_place_children(const scene_child_batch *batch, bool avx2);

static inline bool scene_matrices_differ(const gft_affine *a, const gft_affine *b) {
    return memcmp((const uint8_t *)a, (const uint8_t *)b, sizeof *a) != 0;
}

#endif
