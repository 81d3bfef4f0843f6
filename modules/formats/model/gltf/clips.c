// Reads glTF's animations as clips.
#include "accessors.h"

GFT_STRUCT(gltf_target, (int32_t, node, GLTF_NONE), (gft_name, path));
GFT_STRUCT(gltf_channel, (int32_t, sampler, GLTF_NONE), (gltf_target, target));
GFT_STRUCT(gltf_keys,
    (int32_t, input, GLTF_NONE),
    (int32_t, output, GLTF_NONE),
    (text(32), interpolation, "LINEAR"));
GFT_STRUCT(gltf_animation,
    (gft_name, name),
    (array(gft_json_value), channels),
    (array(gft_json_value), samplers));

static const char *const paths[] = {[GFT_TRACK_POSITION] = "translation",
                                    [GFT_TRACK_ROTATION] = "rotation",
                                    [GFT_TRACK_SCALE] = "scale",
                                    [GFT_TRACK_WEIGHTS] = "weights"};
static const char *const interpolations[] = {[GFT_INTERPOLATION_LINEAR] = "LINEAR",
                                             [GFT_INTERPOLATION_STEP] = "STEP",
                                             [GFT_INTERPOLATION_CUBIC] = "CUBICSPLINE"};

// `count` if it is none of them.
static size_t index_among(const char *name, const char *const *names, size_t count) {
    size_t index = 0;
    while (index < count && strcmp(name, names[index]) != 0) {
        index++;
    }
    return index;
}

// Many channels share their times, so each accessor is decoded once.
static bool read_floats(gltf_file *file, int32_t index, gft_json_value referrer, uint32_t width,
                        uint32_t *count, const float **floats) {
    gltf_elements elements;
    if (!gltf_read_accessor(file, index, referrer, width, width, &elements)) {
        return false;
    }
    *count = elements.count;
    const float **kept = gft_map_put(&file->decoded, (uint64_t)index);
    float *decoded = kept && !*kept
                         ? gft_new(file->load->allocator, float, (size_t)elements.count *width + 1)
                         : NULL;
    for (uint32_t i = 0; decoded && i < elements.count; i++) {
        const gft_vec4 value = gltf_vec4_at(&elements, i);
        memcpy(decoded + (size_t)i * width, &value, width * sizeof *decoded);
    }
    if (decoded) {
        *kept = decoded;
    }
    *floats = kept ? *kept : NULL;
    return *floats || model_out_of_memory(file->load);
}

static bool read_keys(gltf_file *file, gft_json_value json, gft_track *track) {
    gltf_keys keys;
    if (!gltf_read(file, json, gft_type_of(gltf_keys), &keys)) {
        return false;
    }
    const size_t kind = index_among(keys.interpolation, interpolations, GFT_COUNT(interpolations));
    if (kind == GFT_COUNT(interpolations)) {
        return gltf_fail(file, json, "\"%s\" is none of LINEAR, STEP and CUBICSPLINE",
                         keys.interpolation);
    }
    track->interpolation = (gft_interpolation)kind;
    const gft_rig nodes = {.nodes = file->nodes.items};
    const uint32_t width =
        track->property == GFT_TRACK_WEIGHTS ? 1 : gft_track_width(&nodes, track);
    uint32_t values = 0;
    if (!read_floats(file, keys.input, json, 1, &track->key_count, &track->times) ||
        !read_floats(file, keys.output, json, width, &values, &track->values)) {
        return false;
    }
    const size_t needed = gft_track_length(&nodes, track) / width;
    return values == needed || gltf_fail(file, json, "its %u keys need %zu values, but it has %u",
                                         track->key_count, needed, values);
}

// A channel that moves nothing of the model's is not counted.
static bool read_channel(gltf_file *file, const gltf_animation *animation, gft_json_value json,
                         gft_track *tracks, uint32_t *count) {
    gltf_channel channel;
    if (!gltf_read(file, json, gft_type_of(gltf_channel), &channel)) {
        return false;
    }
    const char *path = gft_name_text(channel.target.path);
    const size_t property = index_among(path, paths, GFT_COUNT(paths));
    if (property == GFT_COUNT(paths)) {
        model_warn(file->load, "a channel that animates \"%s\" is left out", path);
    }
    if (property == GFT_COUNT(paths) || channel.target.node == GLTF_NONE) {
        return true;
    }
    if ((uint32_t)channel.sampler >= animation->samplers.count) {
        return gltf_fail(file, json, "it refers to samplers[%d], but the animation has %u of those",
                         channel.sampler, animation->samplers.count);
    }
    const gltf_item *target = gltf_item_at(file, GLTF_NODES, channel.target.node, json);
    if (!target || (file->is_level && !gltf_is_in_scene(file, target))) {
        return target != NULL;
    }
    gft_track *track = &tracks[*count];
    *track = (gft_track){.property = (gft_track_property)property};
    if (!gltf_find_node(file, channel.target.node, json, &track->node)) {
        return false;
    }
    if (property == GFT_TRACK_WEIGHTS && !file->nodes.items[track->node].weight_count) {
        return true;
    }
    ++*count;
    return read_keys(file, animation->samplers.items[channel.sampler], track);
}

static bool read_clip(gltf_file *file, gft_json_value json, gft_clip *clip) {
    gltf_animation animation;
    if (!gltf_read(file, json, gft_type_of(gltf_animation), &animation)) {
        return false;
    }
    gft_track *tracks =
        gft_new(file->load->allocator, gft_track, (size_t)animation.channels.count + 1);
    *clip = (gft_clip){.name = animation.name, .tracks = tracks};
    bool read = tracks || model_out_of_memory(file->load);
    for (uint32_t i = 0; read && i < animation.channels.count; i++) {
        read =
            read_channel(file, &animation, animation.channels.items[i], tracks, &clip->track_count);
    }
    return read;
}

bool gltf_read_clips(gltf_file *file, gft_rig *rig) {
    rig->clip_count = file->lists[GLTF_ANIMATIONS].count;
    rig->clips = gft_new(file->load->allocator, gft_clip, rig->clip_count);
    bool read = rig->clips || !rig->clip_count || model_out_of_memory(file->load);
    for (uint32_t i = 0; read && i < rig->clip_count; i++) {
        read = !gft_resource->cancelled(file->load) &&
               read_clip(file, file->lists[GLTF_ANIMATIONS].items[i].json, &rig->clips[i]);
    }
    return read;
}

bool gltf_check_clip_limits(gltf_file *file) {
    uint64_t keys = 0;
    for (uint32_t i = 0; i < file->lists[GLTF_ANIMATIONS].count; i++) {
        gltf_animation animation;
        if (!gltf_read(file, file->lists[GLTF_ANIMATIONS].items[i].json,
                       gft_type_of(gltf_animation), &animation)) {
            return false;
        }
        for (uint32_t c = 0; c < animation.channels.count; c++) {
            const uint32_t index =
                gltf_peek(file, animation.channels.items[c], "sampler", UINT32_MAX);
            const gft_json_value sampler =
                index < animation.samplers.count ? animation.samplers.items[index] : NULL;
            const uint32_t times = gltf_peek_count(file, sampler, "input", 0);
            const uint32_t values = gltf_peek_count(file, sampler, "output", 0);
            keys += times > values ? times : values;
        }
    }
    return keys <= MODEL_MAX_KEYS ||
           gft_fail(&file->load->error,
                    "a model's clips may have at most %d keys in all; move some to another file",
                    MODEL_MAX_KEYS);
}
