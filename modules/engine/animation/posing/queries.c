// Answers for poses: the module's interface, and picking.
#include "posing.h"

#include <graft/spatial.h>

static bool open_entity(character *who, gft_entity entity) {
    return character_open(who, entity, gft_read(entity, gft_animator));
}

static const gft_pose *pose_with_parts(gft_entity entity, bool is_drawn) {
    character who;
    gft_pose *pose = open_entity(&who, entity) ? pose_evaluate(&who, is_drawn).pose : NULL;
    return pose && pose_add_parts(&who, pose) ? pose : NULL;
}

const gft_pose *animation_pose(gft_entity entity) {
    character who;
    return open_entity(&who, entity) ? pose_evaluate(&who, false).pose : NULL;
}

const gft_pose *animation_drawn_pose(gft_entity entity) {
    return pose_with_parts(entity, true);
}

float animation_reach(gft_entity entity) {
    character who;
    return open_entity(&who, entity) ? pose_reach(&who) : 0;
}

bool animation_joint(gft_entity entity, const char *name, gft_transform *place) {
    character who;
    const uint32_t node = open_entity(&who, entity)
                              ? character_find_node(&who, gft_names->intern(name))
                              : GFT_NO_INDEX;
    const gft_pose *pose = node == GFT_NO_INDEX ? NULL : pose_evaluate(&who, false).pose;
    if (pose) {
        const gft_affine world = gft_world_matrix(entity);
        const gft_affine own = without_rest_scale(&who, node, &pose->nodes[node]);
        const gft_affine joined = gft_affine_mul(&world, &own);
        *place = gft_transform_of(&joined);
    }
    return pose != NULL;
}

// A vertex of a posed part, before the part's transform.
static gft_vec3 posed_vertex(const gft_pose *pose, const gft_posed_part *part, const gft_mesh *mesh,
                             uint32_t vertex) {
    const gft_deformation *bound = mesh->deformation;
    if (!bound) {
        return mesh->vertices[vertex].position;
    }
    const gft_morph_offset morph = gft_morph_vertex(
        bound, vertex,
        part->first_weight == GFT_NO_INDEX ? NULL : pose->weights + part->first_weight);
    const gft_affine skin = gft_skin_vertex(
        bound, vertex,
        part->first_joint == GFT_NO_INDEX ? NULL : pose->palette + part->first_joint);
    return gft_affine_point(&skin, gft_vec3_add(bound->vertices[vertex].position, morph.position));
}

static const gft_mesh *mesh_of(const gft_model_data *model, uint32_t part) {
    return &model->meshes[model->parts[part].mesh];
}

bool animation_bounds(gft_entity entity, gft_box *bounds) {
    const gft_pose *pose = pose_with_parts(entity, false);
    gft_box box = gft_box_empty();
    for (uint32_t i = 0; pose && i < pose->model->part_count; i++) {
        const gft_posed_part *part = &pose->parts[i];
        const gft_mesh *mesh = mesh_of(pose->model, i);
        for (uint32_t vertex = 0; !part->hidden && vertex < mesh->vertex_count; vertex++) {
            box = gft_box_grow(
                box, gft_affine_point(&part->transform, posed_vertex(pose, part, mesh, vertex)));
        }
    }
    *bounds = gft_box_is_empty(box) ? (gft_box){{0, 0, 0}, {0, 0, 0}} : box;
    return pose != NULL;
}

// The model that is shown as it is, if the entity's has no rig.
static const gft_model_data *still_model(gft_entity entity) {
    const gft_drawable *drawable = gft_read(entity, gft_drawable);
    const gft_model_data *model =
        drawable && !gft_is_null(drawable->model) ? gft_model_get(drawable->model) : NULL;
    return model && !model->rig ? model : NULL;
}

static bool pick_bounds(gft_entity entity, gft_box *bounds) {
    const gft_model_data *still = still_model(entity);
    const float reach = still ? 0 : gft_min(animation_reach(entity), 1e9f);
    *bounds = still ? still->bounds : box_grown_by((gft_box){{0, 0, 0}, {0, 0, 0}}, reach);
    return still || reach > 0;
}

static bool pick_part(const gft_pose *pose, const gft_posed_part *part, uint32_t index,
                      const gft_affine *world, const gft_ray *ray, gft_pick *hit) {
    const gft_mesh *mesh = mesh_of(pose->model, index);
    const gft_affine matrix = gft_affine_mul(world, &part->transform);
    bool is_hit = false;
    for (uint32_t i = 0; mesh->topology == GFT_TOPOLOGY_TRIANGLES && i < mesh->index_count;
         i += 3) {
        gft_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            corners[k] =
                gft_affine_point(&matrix, posed_vertex(pose, part, mesh, mesh->indices[i + k]));
        }
        is_hit |= gft_pick_triangle(ray, corners, index, i / 3, hit);
    }
    return is_hit;
}

static bool pick(GFT_UNUSED const void *animator, const gft_affine *world, const gft_ray *ray,
                 gft_pick *hit) {
    const gft_pose still = {.model = still_model(hit->entity)};
    const gft_pose *pose = still.model ? &still : animation_drawn_pose(hit->entity);
    bool is_hit = false;
    for (uint32_t i = 0; pose && i < pose->model->part_count; i++) {
        const gft_posed_part unmoved = {.transform = pose->model->parts[i].transform,
                                        .first_joint = GFT_NO_INDEX,
                                        .first_weight = GFT_NO_INDEX};
        const gft_posed_part *part = pose->parts ? &pose->parts[i] : &unmoved;
        is_hit |= !part->hidden && pick_part(pose, part, i, world, ray, hit);
    }
    return is_hit;
}

// A pose may change in any frame.
static uint64_t pick_revision(void) {
    return gft_frame->time()->frames_run;
}

void animation_attach_picking(void) {
    if (gft_spatial) {
        gft_spatial->pickable(&(gft_pickable){.struct_size = sizeof(gft_pickable),
                                              .type = gft_type_of(gft_animator),
                                              .cast_ray = pick,
                                              .revision = pick_revision,
                                              .entity_bounds = pick_bounds,
                                              .replaces = gft_type_of(gft_drawable)});
    }
}
