// Samples one track, as glTF defines it.
#include "clips.h"

key_place find_key(const float *times, uint32_t count, float time) {
    const uint32_t last = count - 1;
    if (!(time > times[0]) || time >= times[last]) {
        return (key_place){time >= times[last] ? last : 0, 0};
    }
    // Most keys are evenly spaced.
    uint32_t key = (uint32_t)gft_clamp((time - times[0]) / (times[last] - times[0]) * (float)last,
                                       0, (float)last - 1);
    if (key >= last || times[key] > time || times[key + 1] <= time) {
        key = 0;
        for (uint32_t after = last; after - key > 1;) {
            const uint32_t middle = key + (after - key) / 2;
            *(times[middle] <= time ? &key : &after) = middle;
        }
    }
    return (key_place){key, (time - times[key]) / (times[key + 1] - times[key])};
}

static float number_at(const gft_track *track, uint32_t width, key_place at, uint32_t number) {
    const bool is_cubic = track->interpolation == GFT_INTERPOLATION_CUBIC;
    const size_t stride = (size_t)width * (is_cubic ? 3 : 1);
    const float *from = track->values + at.key * stride + (is_cubic ? width : 0) + number;
    if (at.fraction == 0 || track->interpolation == GFT_INTERPOLATION_STEP) {
        return *from;
    }
    const float *to = from + stride, t = at.fraction;
    if (!is_cubic) {
        return gft_lerp(*from, *to, t);
    }
    // A Hermite spline. The tangents lie on either side of each value, and are per second.
    const float seconds = track->times[at.key + 1] - track->times[at.key], back = 1 - t;
    return gft_lerp(*from, *to, t * t * (3 - 2 * t)) +
           seconds * t * back * (back * from[width] - t * *(to - width));
}

static gft_quat quat_at(const gft_track *track, key_place at) {
    return gft_quat_normalize((gft_quat){number_at(track, 4, at, 0), number_at(track, 4, at, 1),
                                         number_at(track, 4, at, 2), number_at(track, 4, at, 3)});
}

static gft_quat rotation_at(const gft_track *track, key_place at) {
    return track->interpolation == GFT_INTERPOLATION_LINEAR && at.fraction > 0
               ? gft_quat_slerp(quat_at(track, (key_place){at.key, 0}),
                                quat_at(track, (key_place){at.key + 1, 0}), at.fraction)
               : quat_at(track, at);
}

static void set_rows(pose_group *pose, uint32_t slot, uint32_t row, const void *numbers,
                     size_t size) {
    float copy[GROUP_ROWS];
    memcpy(copy, numbers, size);
    for (uint32_t i = 0; i < size / sizeof(float); i++) {
        POSE_AT(pose, slot, row + i) = copy[i];
    }
}

void track_sample(const gft_track *track, const bound_track *bound, float time, pose_group *pose) {
    const key_place at = find_key(track->times, track->key_count, time);
    if (bound->property == GFT_TRACK_WEIGHTS) {
        for (uint32_t i = 0; i < bound->width; i++) {
            POSE_AT(pose, bound->slot + i, ROW_POSITION) = number_at(track, bound->width, at, i);
        }
    } else if (bound->property == GFT_TRACK_ROTATION) {
        const gft_quat rotation = gft_quat_mul(bound->turn, rotation_at(track, at));
        set_rows(pose, bound->slot, ROW_ROTATION, &rotation, sizeof rotation);
    } else {
        const gft_vec3 own = {number_at(track, 3, at, 0), number_at(track, 3, at, 1),
                              number_at(track, 3, at, 2)};
        const gft_vec3 value = gft_vec3_scale(gft_quat_rotate(bound->turn, own), bound->scale);
        set_rows(pose, bound->slot, bound->property == GFT_TRACK_SCALE ? ROW_SCALE : ROW_POSITION,
                 &value, sizeof value);
    }
}

GFT_STATIC_ASSERT(sizeof(gft_transform) == GROUP_ROWS * sizeof(float), "a slot is a transform");

gft_transform pose_get(const pose_group *pose, uint32_t slot) {
    float numbers[GROUP_ROWS];
    for (uint32_t row = 0; row < GROUP_ROWS; row++) {
        numbers[row] = POSE_AT(pose, slot, row);
    }
    gft_transform transform;
    memcpy(&transform, numbers, sizeof transform);
    return transform;
}

void pose_set(pose_group *pose, uint32_t slot, const gft_transform *transform) {
    set_rows(pose, slot, 0, transform, sizeof *transform);
}
