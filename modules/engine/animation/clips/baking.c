// Bakes a clip's linear tracks into frames: whole rows of a pose, at each time at which any of them
// has a key. That is exact, and sampling it needs one search and no gathering. The other tracks are
// left loose, and are sampled one by one.
#include "clips.h"

// Frames may hold this many times the numbers that the clip has, beyond an allowance.
enum { MOST_GROWTH = 32, ALLOWED_NUMBERS = 1 << 16 };
// Between two keys whose cosine is less, the sampler's series for slerp would not be exact.
static const float least_cosine = 0.85f;

typedef GFT_ARRAY(float) time_list;

static bool can_bake(const gft_track *track) {
    bool can =
        track->interpolation == GFT_INTERPOLATION_LINEAR && track->property != GFT_TRACK_WEIGHTS;
    for (uint32_t i = 1; can && i < track->key_count; i++) {
        can = track->times[i] > track->times[i - 1];
        if (track->property == GFT_TRACK_ROTATION) {
            gft_quat keys[2];
            memcpy(keys, track->values + (size_t)(i - 1) * 4, sizeof keys);
            can &= gft_abs(gft_quat_dot(gft_quat_normalize(keys[0]),
                                        gft_quat_normalize(keys[1]))) >= least_cosine;
        }
    }
    return can;
}

static int compare_times(const void *left, const void *right) {
    const float a = *(const float *)left, b = *(const float *)right;
    return (a > b) - (a < b);
}

static bool gather_times(const gft_clip *source, const bound_track *tracks, uint32_t count,
                         time_list *times) {
    for (uint32_t i = 0; i < count; i++) {
        const gft_track *track = &source->tracks[tracks[i].track];
        const uint32_t end = times->count;
        if (i && track->times == source->tracks[tracks[i - 1].track].times &&
            track->key_count == source->tracks[tracks[i - 1].track].key_count) {
            continue;
        }
        if (!gft_array_resize(times, (size_t)end + track->key_count)) {
            return false;
        }
        memcpy(times->items + end, track->times, track->key_count * sizeof(float));
    }
    qsort(times->items, times->count, sizeof(float), compare_times);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < times->count; i++) {
        if (kept == 0 || times->items[i] > times->items[kept - 1]) {
            times->items[kept++] = times->items[i];
        }
    }
    times->count = kept;
    return true;
}

static uint32_t first_row_of(const bound_track *track) {
    return track->slot / LANES * GROUP_ROWS + (track->property == GFT_TRACK_POSITION ? ROW_POSITION
                                               : track->property == GFT_TRACK_ROTATION
                                                   ? ROW_ROTATION
                                                   : ROW_SCALE);
}

static bool list_targets(baked_frames *baked, const bound_track *tracks, uint32_t count,
                         uint32_t groups) {
    bool *is_used = arena_new(bool, (size_t)groups *GROUP_ROWS);
    uint32_t *targets = arena_new(uint32_t, count);
    if (!is_used || !targets) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        is_used[first_row_of(&tracks[i])] = true;
    }
    for (uint32_t row = ROW_ROTATION; row < groups * GROUP_ROWS; row += GROUP_ROWS) {
        if (is_used[row]) {
            targets[baked->rotation_count++] = row;
        }
    }
    for (uint32_t row = 0; row < groups * GROUP_ROWS; row++) {
        if (is_used[row] && row % GROUP_ROWS != ROW_ROTATION) {
            targets[baked->rotation_count + baked->vector_count++] = row;
        }
    }
    baked->targets = targets;
    return true;
}

// Each rotation takes the sign that is nearer to the frame before, so that it turns the short way.
static void align_signs(pose_row *rows, const pose_row *before) {
    for (int lane = 0; lane < LANES; lane++) {
        float cosine = 0;
        for (int row = 0; row < 4; row++) {
            cosine += rows[row].lane[lane] * before[row].lane[lane];
        }
        for (int row = 0; cosine < 0 && row < 4; row++) {
            rows[row].lane[lane] = -rows[row].lane[lane];
        }
    }
}

static bool fill_frames(bound_clip *clip, const bound_track *tracks, uint32_t count,
                        const gft_clip *source, uint32_t groups, const time_list *times) {
    baked_frames *baked = &clip->baked;
    const size_t stride = (size_t)baked->rotation_count * 4 + (size_t)baked->vector_count * 3;
    pose_row *out = arena_new(pose_row, stride * times->count);
    float *kept_times = arena_new(float, times->count);
    pose_group *pose = arena_new(pose_group, groups);
    if (!out || !kept_times || !pose) {
        return false;
    }
    baked->times = memcpy(kept_times, times->items, times->count * sizeof(float));
    baked->count = times->count;
    baked->rows = out;
    memcpy(pose, clip->first, groups * sizeof *pose);
    for (uint32_t frame = 0; frame < times->count; frame++) {
        for (uint32_t i = 0; i < count; i++) {
            track_sample(&source->tracks[tracks[i].track], &tracks[i], times->items[frame], pose);
        }
        for (uint32_t n = 0; n < baked->rotation_count + baked->vector_count; n++) {
            const uint32_t row = baked->targets[n], length = n < baked->rotation_count ? 4 : 3;
            memcpy(out, &pose[row / GROUP_ROWS].rows[row % GROUP_ROWS], length * sizeof *out);
            if (frame && length == 4) {
                align_signs(out, out - stride);
            }
            out += length;
        }
    }
    return true;
}

bool clip_bake(bound_clip *clip, bound_track *tracks, const gft_clip *source, uint32_t groups) {
    uint64_t numbers = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const bound_track track = tracks[i];
        if (can_bake(&source->tracks[track.track])) {
            numbers += (uint64_t)source->tracks[track.track].key_count * track.width;
        } else {
            tracks[i] = tracks[clip->loose_count];
            tracks[clip->loose_count++] = track;
        }
    }
    const bound_track *linear = tracks + clip->loose_count;
    const uint32_t count = clip->track_count - clip->loose_count;
    if (count == 0) {
        return true;
    }
    time_list times = {.allocator = animation->heap};
    bool baked = gather_times(source, linear, count, &times) &&
                 list_targets(&clip->baked, linear, count, groups);
    const uint64_t rows =
        (uint64_t)clip->baked.rotation_count * 4 + (uint64_t)clip->baked.vector_count * 3;
    if (rows * LANES * times.count > numbers * MOST_GROWTH + ALLOWED_NUMBERS) {
        clip->loose_count = clip->track_count;
    } else {
        baked = baked && fill_frames(clip, linear, count, source, groups, &times);
    }
    gft_array_free(&times);
    return baked;
}
