// ozz-animation's side of animation.pose. Each character has only its sampling contexts: the poses
// go through buffers that all share, and so stay in the cache.
#include "posing.h"

#include "knight.h"

#include <graft/frame.h>

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>

#include <memory>
#include <vector>

namespace {

namespace runtime = ozz::animation;
namespace offline = ozz::animation::offline;

constexpr int CLIPS = 2;

struct character {
    runtime::SamplingJob::Context contexts[CLIPS];
    float phase = 0;
};

struct crowd {
    ozz::unique_ptr<runtime::Skeleton> skeleton;
    ozz::unique_ptr<runtime::Animation> clips[CLIPS];
    std::vector<character> characters;
    std::vector<ozz::math::SoaTransform> samples[CLIPS], blended;
    std::vector<ozz::math::Float4x4> places;
};

std::unique_ptr<crowd> all;

ozz::math::Transform converted(const gft_transform &from) {
    return {{from.position.x, from.position.y, from.position.z},
            {from.rotation.x, from.rotation.y, from.rotation.z, from.rotation.w},
            {from.scale.x, from.scale.y, from.scale.z}};
}

// Both libraries number nodes depth first.
void add_joints(const gft_rig &rig, uint32_t first, uint32_t end,
                offline::RawSkeleton::Joint::Children &out) {
    for (uint32_t i = first; i < end; i = rig.nodes[i].end) {
        out.push_back({{}, gft_name_text(rig.nodes[i].name), converted(rig.nodes[i].transform)});
        add_joints(rig, i + 1, rig.nodes[i].end, out.back().children);
    }
}

void add_keys(const gft_rig &rig, const gft_track &track, offline::RawAnimation::JointTrack &out) {
    for (uint32_t key = 0; key < track.key_count; key++) {
        const float time = track.times[key];
        const float *v = track.values + size_t{key} * gft_track_width(&rig, &track);
        if (track.property == GFT_TRACK_POSITION) {
            out.translations.push_back({time, {v[0], v[1], v[2]}});
        } else if (track.property == GFT_TRACK_ROTATION) {
            out.rotations.push_back({time, {v[0], v[1], v[2], v[3]}});
        } else if (track.property == GFT_TRACK_SCALE) {
            out.scales.push_back({time, {v[0], v[1], v[2]}});
        }
    }
}

ozz::unique_ptr<runtime::Animation> build_clip(const gft_rig &rig, const gft_clip &clip) {
    offline::RawAnimation raw, optimised;
    raw.duration = clip.duration;
    raw.tracks.resize(rig.node_count);
    for (uint32_t i = 0; i < clip.track_count; i++) {
        add_keys(rig, clip.tracks[i], raw.tracks[clip.tracks[i].node]);
    }
    for (uint32_t i = 0; i < rig.node_count; i++) {
        const ozz::math::Transform rest = converted(rig.nodes[i].transform);
        offline::RawAnimation::JointTrack &track = raw.tracks[i];
        track.translations.resize(std::max<size_t>(track.translations.size(), 1),
                                  {0, rest.translation});
        track.rotations.resize(std::max<size_t>(track.rotations.size(), 1), {0, rest.rotation});
        track.scales.resize(std::max<size_t>(track.scales.size(), 1), {0, rest.scale});
    }
    if (!offline::AnimationOptimizer()(raw, *all->skeleton, &optimised)) {
        abort();
    }
    return offline::AnimationBuilder()(optimised);
}

void pose(character &who) {
    runtime::BlendingJob::Layer layers[CLIPS];
    bool ran = true;
    for (int i = 0; i < CLIPS; i++) {
        runtime::SamplingJob sampling;
        sampling.animation = all->clips[i].get();
        sampling.context = &who.contexts[i];
        sampling.ratio = who.phase;
        sampling.output = ozz::make_span(all->samples[i]);
        ran &= sampling.Run();
        layers[i].transform = ozz::make_span(all->samples[i]);
        layers[i].weight = 0.5f;
    }
    runtime::BlendingJob blending;
    blending.layers = layers;
    blending.rest_pose = all->skeleton->joint_rest_poses();
    blending.output = ozz::make_span(all->blended);
    runtime::LocalToModelJob placing;
    placing.skeleton = all->skeleton.get();
    placing.input = ozz::make_span(all->blended);
    placing.output = ozz::make_span(all->places);
    if (!ran || !blending.Run() || !placing.Run()) {
        abort();
    }
}

} // namespace

void ozz_open(const gft_rig *rig, const gft_clip *walk, const gft_clip *run, uint32_t count) {
    all = std::make_unique<crowd>();
    offline::RawSkeleton raw;
    add_joints(*rig, 0, rig->node_count, raw.roots);
    all->skeleton = offline::SkeletonBuilder()(raw);
    const auto groups = static_cast<size_t>(all->skeleton->num_soa_joints());
    all->characters = std::vector<character>(count);
    for (int clip = 0; clip < CLIPS; clip++) {
        all->clips[clip] = build_clip(*rig, clip ? *run : *walk);
        all->samples[clip].resize(groups);
        for (uint32_t i = 0; i < count; i++) {
            all->characters[i].contexts[clip].Resize(all->skeleton->num_joints());
            all->characters[i].phase = knight_phase(i);
        }
    }
    all->blended.resize(groups);
    all->places.resize(rig->node_count);
}

void ozz_run(void) {
    const float advance = CLIPS / (all->clips[0]->duration() + all->clips[1]->duration()) /
                          float{GFT_STEPS_PER_SECOND};
    for (character &who : all->characters) {
        who.phase += advance;
        who.phase -= who.phase >= 1 ? 1.0f : 0.0f;
        pose(who);
    }
}

float ozz_distance_from(uint32_t character, const gft_affine *nodes) {
    pose(all->characters[character]);
    float furthest = 0;
    for (size_t i = 0; i < all->places.size(); i++) {
        gft_vec3 at;
        ozz::math::Store3PtrU(all->places[i].cols[3], &at.x);
        furthest =
            gft_max(furthest, gft_vec3_length(gft_vec3_sub(at, gft_affine_position(&nodes[i]))));
    }
    return furthest;
}

void ozz_close(void) {
    all.reset();
}
