// The instances of animated entities. The workers first find those that may be seen, and then write
// their poses straight into mapped buffers.
#include "posed.h"

#include "../gpu/stream.h"

#include <graft/jobs.h>
#include <graft/platform.h>

enum { TESTS_PER_JOB = 256, POSES_PER_JOB = 16 };

typedef struct posed_entity {
    gft_entity entity;
    const gft_affine *place;
    const gft_color *tint;
    uint32_t first_texel;
    bool may_be_seen;
} posed_entity;

typedef struct pose_job {
    GFT_ARRAY(posed_entity) entities;
    const frustum_list *seen;
    instance *mapped;
    gft_vec4 *texels;
    pose_address *addresses;
} pose_job;

static const renderer_proxy *proxy_of(gft_entity entity) {
    return &renderer->proxies.by_entity.items[entity.index];
}

static const renderer_template *template_of(gft_entity entity) {
    return &renderer->templates.list.items[proxy_of(entity)->draw_template];
}

static bool gather(pose_job *work) {
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(READ, gft_world_transform),
                              GFT_TERM(WITH, gft_animator)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_drawable *drawables = gft_column(&block, gft_drawable, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            const posed_entity found = {.entity = block.entities[i],
                                        .place = &places[i].matrix,
                                        .tint = &drawables[i].tint};
            if (template_of(found.entity)->posed && !gft_array_push(&work->entities, found)) {
                return false;
            }
        }
    }
    return true;
}

static bool reaches_into(const frustum_list *seen, const gft_affine *place, float reach) {
    const gft_vec3 at = gft_affine_position(place);
    for (uint32_t f = 0; f < seen->count; f++) {
        bool inside = true;
        for (uint32_t p = 0; inside && p < seen->items[f].plane_count; p++) {
            const gft_vec4 plane = seen->items[f].planes[p];
            const float height = plane.x * at.x + plane.y * at.y + plane.z * at.z + plane.w;
            const gft_vec4 *rows = place->rows;
            const gft_vec3 along = {plane.x * rows[0].x + plane.y * rows[1].x + plane.z * rows[2].x,
                                    plane.x * rows[0].y + plane.y * rows[1].y + plane.z * rows[2].y,
                                    plane.x * rows[0].z + plane.y * rows[1].z +
                                        plane.z * rows[2].z};
            inside = height >= 0 || height * height <= reach * reach * gft_vec3_dot(along, along);
        }
        if (inside) {
            return true;
        }
    }
    return false;
}

// It stays awake, since the tree of resting instances needs real bounds.
static void hide_instance(const destination *to, uint32_t number, const renderer_part *part) {
    to->bounds[number].center.x = NAN;
    to->bounds[number].half_size = part->half_size;
    resting_wake(&to->resting, number, to->frame);
}

static void hide_entity(const destination *to, gft_entity entity) {
    const renderer_template *shown = template_of(entity);
    for (uint32_t i = 0; i < shown->count; i++) {
        hide_instance(to, proxy_of(entity)->first + i,
                      &renderer->templates.parts.items[shown->first + i]);
    }
}

static void test_range(gft_range range, void *context) {
    const pose_job *work = context;
    const destination to = destination_of(work->mapped);
    for (uint32_t i = range.begin; i < range.end; i++) {
        posed_entity *one = &work->entities.items[i];
        one->may_be_seen = reaches_into(work->seen, one->place, 0) ||
                           reaches_into(work->seen, one->place, gft_animation->reach(one->entity));
        if (!one->may_be_seen) {
            hide_entity(&to, one->entity);
        }
    }
}

// Keeps those that may be seen, and returns how many texels their poses take.
static uint64_t keep_seen(pose_job *work) {
    uint64_t texels = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < work->entities.count; i++) {
        posed_entity one = work->entities.items[i];
        if (one.may_be_seen) {
            one.first_texel = (uint32_t)texels;
            texels += template_of(one.entity)->pose_texels;
            renderer->counting.updated += template_of(one.entity)->count;
            renderer->counting.uploaded_bytes += template_of(one.entity)->count * sizeof(instance);
            work->entities.items[kept++] = one;
        }
    }
    work->entities.count = kept;
    renderer->counting.posed += kept;
    return texels;
}

GFT_INLINE void write_part(const destination *to, uint32_t number, const renderer_part *part,
                           const gft_posed_part *posed, const posed_entity *one) {
    const bool is_skinned = posed->first_joint != GFT_NO_INDEX;
    const gft_affine placement =
        is_skinned ? *one->place : gft_affine_mul(one->place, &posed->transform);
    if (!part->deformed) {
        write_instance(to, number, part, &placement, one->tint);
        return;
    }
    const renderer_part moved = {.center = gft_box_center(posed->bounds),
                                 .half_size = gft_vec3_scale(gft_box_size(posed->bounds), 0.5f),
                                 .color = part->color,
                                 .emissive = part->emissive,
                                 .finish = part->finish};
    write_instance(to, number, &moved, &placement, one->tint);
    to->bounds[number].determinant *= posed->mirrored ? -1.0f : 1.0f;
}

// Three texels for each joint, and then one for each morph weight.
GFT_INLINE void write_pose(const pose_job *work, const destination *to, const posed_entity *one,
                           const gft_pose *pose) {
    const renderer_template *shown = template_of(one->entity);
    const renderer_part *parts = &renderer->templates.parts.items[shown->first];
    const uint32_t first_weight = one->first_texel + 3 * pose->palette_count;
    memcpy(work->texels + one->first_texel, pose->palette,
           pose->palette_count * sizeof *pose->palette);
    for (uint32_t i = 0; i < pose->model->rig->weight_count; i++) {
        work->texels[first_weight + i] = (gft_vec4){pose->weights[i], 0, 0, 0};
    }
    for (uint32_t i = 0, number = proxy_of(one->entity)->first; i < shown->count; i++, number++) {
        const gft_posed_part *posed = &pose->parts[i];
        if (posed->hidden) {
            hide_instance(to, number, &parts[i]);
            continue;
        }
        work->addresses[number] = (pose_address){one->first_texel + 3 * posed->first_joint,
                                                 first_weight + posed->first_weight};
        write_part(to, number, &parts[i], posed, one);
    }
}

GFT_INLINE void write_poses(gft_range range, const pose_job *work) {
    const destination to = destination_of(work->mapped);
    for (uint32_t i = range.begin; i < range.end; i++) {
        const posed_entity *one = &work->entities.items[i];
        const gft_pose *pose = gft_animation->drawn_pose(one->entity);
        if (pose) {
            write_pose(work, &to, one, pose);
        } else {
            hide_entity(&to, one->entity);
        }
    }
}

static void pose_range(gft_range range, void *context) {
    write_poses(range, context);
}

AVX2 static void pose_range_avx2(gft_range range, void *context) {
    write_poses(range, context);
}

const pose_address *posed_write(instance *mapped, const frustum_list *seen) {
    pose_job work = {.entities.allocator = gft_memory->frame(),
                     .seen = seen,
                     .mapped = mapped,
                     .addresses = frame_items(pose_address, renderer->proxies.bounds.count)};
    if (!work.addresses || !gather(&work) ||
        !gft_jobs->parallel_for(work.entities.count, TESTS_PER_JOB, test_range, &work)) {
        return NULL;
    }
    const uint64_t texels = keep_seen(&work) + 1;
    work.texels = texels <= renderer->max_texels ? stream_open(texels * sizeof(gft_vec4)) : NULL;
    if (!work.texels) {
        return NULL;
    }
    const bool written =
        gft_jobs->parallel_for(work.entities.count, POSES_PER_JOB,
                               gft_platform->has_avx2() ? pose_range_avx2 : pose_range, &work);
    if (!renderer->pose_texture) {
        glGenTextures(1, &renderer->pose_texture);
    }
    bind_to_unit(UNIT_POSES, GL_TEXTURE_BUFFER, renderer->pose_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, stream_close());
    return written ? work.addresses : NULL;
}
