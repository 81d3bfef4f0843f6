// Reads a scene's animations as clips.
#include "rig.h"

// What assimp says to take where a file gives no rate.
enum { USUAL_TICKS_A_SECOND = 25 };
enum { MAX_WEIGHT_KEYS = 16 << 20 };

typedef struct clip_draft {
    const rig_draft *owner;
    double tick; // in seconds
    GFT_ARRAY(gft_track) tracks;
} clip_draft;

typedef struct key_arrays {
    float *times;
    float *values; // zeroed
} key_arrays;

// Both arrays are NULL, with the load's error, if memory ran out.
static key_arrays add_track(clip_draft *clip, uint32_t node, gft_track_property property,
                            uint32_t count) {
    gft_load *load = clip->owner->load;
    gft_track track = {.node = node, .property = property, .key_count = count};
    const key_arrays keys = {
        gft_new(load->allocator, float, count),
        gft_new(load->allocator, float, gft_track_length(clip->owner->rig, &track))};
    track.times = keys.times;
    track.values = keys.values;
    if (keys.times && keys.values && gft_array_push(&clip->tracks, track)) {
        return keys;
    }
    assimp_out_of_memory(load);
    return (key_arrays){0};
}

static bool add_vectors(clip_draft *clip, uint32_t node, gft_track_property property,
                        const struct aiVectorKey *given, uint32_t count) {
    const key_arrays keys = count ? add_track(clip, node, property, count) : (key_arrays){0};
    for (size_t i = 0; keys.times && i < count; i++) {
        const gft_vec3 value = assimp_vec3(given[i].mValue);
        keys.times[i] = (float)(given[i].mTime * clip->tick);
        memcpy(keys.values + 3 * i, &value, sizeof value);
    }
    return keys.times || !count;
}

static bool add_rotations(clip_draft *clip, uint32_t node, const struct aiQuatKey *given,
                          uint32_t count) {
    const key_arrays keys =
        count ? add_track(clip, node, GFT_TRACK_ROTATION, count) : (key_arrays){0};
    for (size_t i = 0; keys.times && i < count; i++) {
        const struct aiQuaternion value = given[i].mValue;
        keys.times[i] = (float)(given[i].mTime * clip->tick);
        memcpy(keys.values + 4 * i, &(gft_quat){value.x, value.y, value.z, value.w},
               sizeof(gft_quat));
    }
    return keys.times || !count;
}

static bool add_channel(clip_draft *clip, const struct aiNodeAnim *channel) {
    const uint32_t node = assimp_find_node(clip->owner, channel->mNodeName.data);
    return node == GFT_NO_INDEX ||
           (add_vectors(clip, node, GFT_TRACK_POSITION, channel->mPositionKeys,
                        channel->mNumPositionKeys) &&
            add_rotations(clip, node, channel->mRotationKeys, channel->mNumRotationKeys) &&
            add_vectors(clip, node, GFT_TRACK_SCALE, channel->mScalingKeys,
                        channel->mNumScalingKeys));
}

// FBX calls the channel "NODE*NUMBER".
static uint32_t node_of_morphs(const rig_draft *draft, const struct aiMeshMorphAnim *channel) {
    struct aiString name = channel->mName;
    char *star = strrchr(name.data, '*');
    if (star && assimp_find_node(draft, name.data) == GFT_NO_INDEX) {
        *star = '\0';
    }
    return assimp_find_node(draft, name.data);
}

// Gives a target its weight at key `end`, and at the keys since `first`, the one after its last.
static void set_weight(key_arrays keys, size_t width, uint32_t first, uint32_t end, float weight) {
    const float span = first ? keys.times[end] - keys.times[first - 1] : 0;
    const float before = first ? keys.values[(first - 1) * width] : weight;
    for (uint32_t i = first; i <= end; i++) {
        const float left = span > 0 ? (keys.times[end] - keys.times[i]) / span : 0;
        keys.values[i * width] = weight + (before - weight) * left;
    }
}

// A key lists only the targets that have a value at its time.
static bool add_morphs(clip_draft *clip, const struct aiMeshMorphAnim *channel) {
    gft_load *load = clip->owner->load;
    const uint32_t node = node_of_morphs(clip->owner, channel), count = channel->mNumKeys;
    const size_t width = node == GFT_NO_INDEX ? 0 : clip->owner->rig->nodes[node].weight_count;
    if (!width || !count) {
        return true;
    }
    if (width * count > MAX_WEIGHT_KEYS) {
        return gft_fail(&load->error, "a mesh's blend shapes may have at most %d keys in a clip",
                        MAX_WEIGHT_KEYS);
    }
    const key_arrays keys = add_track(clip, node, GFT_TRACK_WEIGHTS, count);
    uint32_t *filled = gft_new(load->scratch, uint32_t, width);
    if (!keys.times || !filled) {
        return assimp_out_of_memory(load);
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct aiMeshMorphKey *key = &channel->mKeys[i];
        keys.times[i] = (float)(key->mTime * clip->tick);
        for (uint32_t k = 0; k < key->mNumValuesAndWeights; k++) {
            const uint32_t target = key->mValues[k];
            if (target < width) {
                set_weight((key_arrays){keys.times, keys.values + target}, width, filled[target], i,
                           (float)key->mWeights[k]);
                filled[target] = i + 1;
            }
        }
    }
    for (size_t target = 0; target < width; target++) {
        const key_arrays own = {keys.times, keys.values + target};
        const uint32_t known = filled[target];
        if (known && known < count) {
            set_weight(own, width, known, count - 1, own.values[(known - 1) * width]);
        }
    }
    return true;
}

static bool read_clip(const rig_draft *draft, const struct aiAnimation *from, gft_clip *out) {
    clip_draft clip = {
        .owner = draft,
        .tick = 1 / (from->mTicksPerSecond > 0 ? from->mTicksPerSecond : USUAL_TICKS_A_SECOND),
        .tracks.allocator = draft->load->allocator};
    bool read = true;
    for (uint32_t i = 0; read && i < from->mNumChannels; i++) {
        read = add_channel(&clip, from->mChannels[i]);
    }
    for (uint32_t i = 0; read && i < from->mNumMorphMeshChannels; i++) {
        read = add_morphs(&clip, from->mMorphMeshChannels[i]);
    }
    *out = (gft_clip){.name = gft_names->intern(from->mName.data),
                      .track_count = clip.tracks.count,
                      .tracks = clip.tracks.items};
    return read;
}

bool assimp_read_clips(const rig_draft *draft) {
    gft_rig *rig = draft->rig;
    rig->clips =
        gft_new(draft->load->allocator, gft_clip, (size_t)draft->scene->mNumAnimations + 1);
    bool read = rig->clips || assimp_out_of_memory(draft->load);
    for (uint32_t i = 0; read && i < draft->scene->mNumAnimations; i++) {
        read = read_clip(draft, draft->scene->mAnimations[i], &rig->clips[rig->clip_count]);
        rig->clip_count += rig->clips[rig->clip_count].track_count > 0;
    }
    return read;
}
