// ozz-animation's side of animation.pose.
#ifndef BENCH_OZZ_POSING_H
#define BENCH_OZZ_POSING_H

#include <graft/rig.h>

// Makes its skeleton and its optimised animations from ours, and so many characters.
GFT_EXTERN void ozz_open(const gft_rig *rig, const gft_clip *walk, const gft_clip *run,
                         uint32_t count);
// Takes every character one fixed step on, and poses it.
GFT_EXTERN void ozz_run(void);
// How far the character's furthest node is from its place in `nodes`.
GFT_EXTERN float ozz_distance_from(uint32_t character, const gft_affine *nodes);
GFT_EXTERN void ozz_close(void);

#endif
