// The arithmetic of whole poses, eight slots at a time. Each loop is written once and compiled
// twice, so that AVX2 does the same operations in the same order as the portable code.
#include "clips.h"

// Defines `name` from `name_portable`, as one function for processors with AVX2 and one for others.
#if defined(__x86_64__) && defined(__GNUC__)
#define DISPATCH(name, parameters, arguments) \
    __attribute__((target("avx2"))) static void name##_avx2 parameters { \
        name##_portable arguments; \
    } \
    void name parameters { \
        if (animation->avx2) { \
            name##_avx2 arguments; \
        } else { \
            name##_portable arguments; \
        } \
    }
#else
#define DISPATCH(name, parameters, arguments) \
    void name parameters { \
        name##_portable arguments; \
    }
#endif

// GCC would unroll such a loop before it tries to vectorise it.
#if defined(__GNUC__) && !defined(__clang__)
#define EACH_LANE(i) _Pragma("GCC unroll 1") _Pragma("GCC ivdep") for (int i = 0; i < LANES; i++)
#else
#define EACH_LANE(i) for (int i = 0; i < LANES; i++)
#endif

GFT_INLINE gft_vec3 get_vector(const pose_row *rows, int i) {
    return (gft_vec3){rows[0].lane[i], rows[1].lane[i], rows[2].lane[i]};
}

GFT_INLINE gft_quat get_quat(const pose_row *rows, int i) {
    return (gft_quat){rows[0].lane[i], rows[1].lane[i], rows[2].lane[i], rows[3].lane[i]};
}

GFT_INLINE void put_vector(pose_row *rows, int i, gft_vec3 v) {
    rows[0].lane[i] = v.x;
    rows[1].lane[i] = v.y;
    rows[2].lane[i] = v.z;
}

GFT_INLINE void put_quat(pose_row *rows, int i, gft_quat q) {
    put_vector(rows, i, (gft_vec3){q.x, q.y, q.z});
    rows[3].lane[i] = q.w;
}

GFT_INLINE gft_quat mix_quats(gft_quat a, float of_a, gft_quat b, float of_b) {
    return (gft_quat){a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                      a.w * of_a + b.w * of_b};
}

// sin(t * angle) / sin(angle) as a series in cos(angle) - 1, whose factors depend only on t. Baking
// leaves out the tracks whose keys are so far apart that four terms would not do.
typedef struct slerp_series {
    float t, factors[4];
} slerp_series;

GFT_INLINE slerp_series series_for(float t) {
    return (slerp_series){t,
                          {(t * t - 1) * (1.0f / 3), (t * t - 4) * (1.0f / 10),
                           (t * t - 9) * (1.0f / 21), (t * t - 16) * (1.0f / 36)}};
}

GFT_INLINE float series_at(const slerp_series *series, float x) {
    const float *f = series->factors;
    return series->t * (1 + f[0] * x * (1 + f[1] * x * (1 + f[2] * x * (1 + f[3] * x))));
}

GFT_INLINE void sample_frames_portable(const baked_frames *baked, float time, pose_group *pose) {
    const key_place at = find_key(baked->times, baked->count, time);
    const size_t stride = (size_t)baked->rotation_count * 4 + (size_t)baked->vector_count * 3;
    const pose_row *from = baked->rows + at.key * stride;
    const pose_row *to = at.key + 1 < baked->count ? from + stride : from;
    const slerp_series leaving = series_for(1 - at.fraction), coming = series_for(at.fraction);
    const uint32_t *target = baked->targets;
    for (uint32_t n = 0; n < baked->rotation_count; n++, from += 4, to += 4, target++) {
        pose_row *out = &pose[*target / GROUP_ROWS].rows[ROW_ROTATION];
        EACH_LANE(i) {
            const gft_quat a = get_quat(from, i), b = get_quat(to, i);
            const float x = gft_quat_dot(a, b) - 1;
            put_quat(out, i, mix_quats(a, series_at(&leaving, x), b, series_at(&coming, x)));
        }
    }
    for (uint32_t n = 0; n < baked->vector_count; n++, from += 3, to += 3, target++) {
        pose_row *out = &pose[*target / GROUP_ROWS].rows[*target % GROUP_ROWS];
        EACH_LANE(i) {
            put_vector(out, i, gft_vec3_lerp(get_vector(from, i), get_vector(to, i), at.fraction));
        }
    }
}

DISPATCH(sample_frames, (const baked_frames *baked, float time, pose_group *pose),
         (baked, time, pose))

void clip_sample(const bound_clip *clip, const gft_rig *source, uint32_t groups, float time,
                 pose_group *pose) {
    memcpy(pose, clip->first, groups * sizeof *pose);
    if (clip->baked.count) {
        sample_frames(&clip->baked, time, pose);
    }
    for (uint32_t i = 0; i < clip->loose_count; i++) {
        const bound_track *bound = &clip->tracks[i];
        track_sample(&source->clips[clip->index].tracks[bound->track], bound, time, pose);
    }
}

GFT_INLINE void add_vector(pose_row *sum, const pose_row *added, int i, float weight) {
    put_vector(sum, i,
               gft_vec3_add(get_vector(sum, i), gft_vec3_scale(get_vector(added, i), weight)));
}

GFT_INLINE void pose_accumulate_portable(pose_group *sum, pose_row *totals, const pose_group *pose,
                                         float weight, const pose_row *coverage, uint32_t groups) {
    static const pose_row whole = {{1, 1, 1, 1, 1, 1, 1, 1}};
    for (uint32_t g = 0; g < groups; g++) {
        pose_row *out = sum[g].rows;
        const pose_row *in = pose[g].rows, *covered = coverage ? &coverage[g] : &whole;
        EACH_LANE(i) {
            const float share = weight * covered->lane[i];
            const gft_quat a = get_quat(out + ROW_ROTATION, i), b = get_quat(in + ROW_ROTATION, i);
            put_quat(out + ROW_ROTATION, i,
                     mix_quats(a, 1, b, gft_quat_dot(a, b) < 0 ? -share : share));
            add_vector(out + ROW_POSITION, in + ROW_POSITION, i, share);
            add_vector(out + ROW_SCALE, in + ROW_SCALE, i, share);
            totals[g].lane[i] += share;
        }
    }
}

DISPATCH(pose_accumulate,
         (pose_group * sum, pose_row *totals, const pose_group *pose, float weight,
          const pose_row *coverage, uint32_t groups),
         (sum, totals, pose, weight, coverage, groups))

GFT_INLINE void pose_average_portable(pose_group *sum, const pose_row *totals, uint32_t groups) {
    for (uint32_t g = 0; g < groups; g++) {
        pose_row *out = sum[g].rows;
        EACH_LANE(i) {
            const float share = 1 / gft_max(totals[g].lane[i], 1e-30f);
            put_vector(out + ROW_POSITION, i,
                       gft_vec3_scale(get_vector(out + ROW_POSITION, i), share));
            put_quat(out + ROW_ROTATION, i, gft_quat_normalize(get_quat(out + ROW_ROTATION, i)));
            put_vector(out + ROW_SCALE, i, gft_vec3_scale(get_vector(out + ROW_SCALE, i), share));
        }
    }
}

DISPATCH(pose_average, (pose_group * sum, const pose_row *totals, uint32_t groups),
         (sum, totals, groups))

GFT_INLINE void lerp_vector(pose_row *out, const pose_row *to, int i, float t) {
    put_vector(out, i, gft_vec3_lerp(get_vector(out, i), get_vector(to, i), t));
}

GFT_INLINE void pose_override_portable(pose_group *pose, const pose_group *over,
                                       const pose_row *weights, const pose_row *mask,
                                       uint32_t groups) {
    for (uint32_t g = 0; g < groups; g++) {
        pose_row *out = pose[g].rows;
        const pose_row *in = over[g].rows;
        EACH_LANE(i) {
            const float t = gft_min(weights[g].lane[i], 1) * mask[g].lane[i];
            lerp_vector(out + ROW_POSITION, in + ROW_POSITION, i, t);
            put_quat(
                out + ROW_ROTATION, i,
                gft_quat_lerp(get_quat(out + ROW_ROTATION, i), get_quat(in + ROW_ROTATION, i), t));
            lerp_vector(out + ROW_SCALE, in + ROW_SCALE, i, t);
        }
    }
}

DISPATCH(pose_override,
         (pose_group * pose, const pose_group *over, const pose_row *weights, const pose_row *mask,
          uint32_t groups),
         (pose, over, weights, mask, groups))

GFT_INLINE float scale_factor(float sample, float reference, float t) {
    return gft_lerp(1, (reference != 0 ? sample : 1) / (reference != 0 ? reference : 1), t);
}

GFT_INLINE void pose_add_portable(pose_group *pose, const pose_group *sample,
                                  const pose_group *reference, float weight,
                                  const pose_row *coverage, const pose_row *mask, uint32_t groups) {
    for (uint32_t g = 0; g < groups; g++) {
        pose_row *out = pose[g].rows;
        const pose_row *in = sample[g].rows, *base = reference[g].rows;
        EACH_LANE(i) {
            const float t = weight * coverage[g].lane[i] * mask[g].lane[i];
            const gft_vec3 shift =
                gft_vec3_sub(get_vector(in + ROW_POSITION, i), get_vector(base + ROW_POSITION, i));
            const gft_quat turn = gft_quat_mul(gft_quat_inverse(get_quat(base + ROW_ROTATION, i)),
                                               get_quat(in + ROW_ROTATION, i));
            const gft_vec3 to = get_vector(in + ROW_SCALE, i),
                           from = get_vector(base + ROW_SCALE, i);
            const gft_vec3 factor = {scale_factor(to.x, from.x, t), scale_factor(to.y, from.y, t),
                                     scale_factor(to.z, from.z, t)};
            put_vector(out + ROW_POSITION, i,
                       gft_vec3_add(get_vector(out + ROW_POSITION, i), gft_vec3_scale(shift, t)));
            put_quat(out + ROW_ROTATION, i,
                     gft_quat_mul(get_quat(out + ROW_ROTATION, i),
                                  gft_quat_lerp(gft_quat_identity(), turn, t)));
            put_vector(out + ROW_SCALE, i, gft_vec3_mul(get_vector(out + ROW_SCALE, i), factor));
        }
    }
}

DISPATCH(pose_add,
         (pose_group * pose, const pose_group *sample, const pose_group *reference, float weight,
          const pose_row *coverage, const pose_row *mask, uint32_t groups),
         (pose, sample, reference, weight, coverage, mask, groups))
