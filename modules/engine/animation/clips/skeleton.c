// What posing needs to know of a model's rig.
#include "clips.h"

#include <graft/sort.h>

static bool make_rest_pose(skeleton *bones, const gft_rig *rig) {
    pose_group *pose = arena_new(pose_group, bones->group_count);
    bones->rest = (bound_clip){.first = pose,
                               .coverage = arena_new(pose_row, bones->group_count),
                               .root = GFT_NO_INDEX,
                               .reach.growth = 1};
    if (!pose || !bones->rest.coverage) {
        return false;
    }
    for (uint32_t slot = 0; slot < bones->group_count * LANES; slot++) {
        pose_set(pose, slot,
                 slot < rig->node_count ? &rig->nodes[slot].transform
                                        : &gft_defaults(gft_transform));
    }
    for (uint32_t i = 0; i < rig->weight_count; i++) {
        POSE_AT(pose, weight_slot(bones, i), ROW_POSITION) = rig->weights[i].weight;
    }
    pose_to_model(bones, pose, bones->places);
    return true;
}

// Where several nodes have one name, the first counts.
static bool list_nodes(skeleton *bones, const gft_rig *rig) {
    bones->nodes_by_name.allocator = animation->arena;
    for (uint32_t i = rig->node_count; i-- > 0;) {
        uint32_t *index = gft_map_put(&bones->nodes_by_name, gft_name_key(rig->nodes[i].name));
        if (!index) {
            return false;
        }
        *index = i;
        bones->parents[i] = rig->nodes[i].parent;
    }
    for (uint32_t i = 0; i < rig->skin_count; i++) {
        bones->first_joints[i] = bones->joint_count;
        bones->joint_count += rig->skins[i].joint_count;
    }
    return true;
}

// The furthest that a box, grown by `margin` and then transformed, is from the origin.
static float box_reach(gft_box box, float margin, const gft_affine *transform) {
    const gft_box placed = gft_affine_box(transform, box_grown_by(box, margin));
    return gft_vec3_length(gft_vec3_max(gft_vec3_scale(placed.min, -1), placed.max));
}

// Writes how far each node's own vertices are from it, or leaves that at -1 if it has none.
static void find_radii(const rigged_model *model, float *radii, float *margins) {
    const gft_rig *rig = model->rig;
    float heaviest = 1;
    for (uint32_t i = 0; i < rig->weight_count; i++) {
        heaviest = gft_max(heaviest, gft_abs(rig->weights[i].weight));
    }
    for (uint32_t i = 0; i < model->data->part_count; i++) {
        const gft_rig_part *part = &rig->parts[i];
        const gft_mesh *mesh = &model->data->meshes[model->data->parts[i].mesh];
        const float margin = mesh->deformation ? mesh->deformation->morph_reach * heaviest : 0;
        const gft_box box = mesh->deformation ? mesh->deformation->bounds : mesh->bounds;
        if (part->skin == GFT_NO_INDEX) {
            radii[part->node] = gft_max(radii[part->node], box_reach(box, margin, &part->offset));
        } else {
            margins[part->skin] = gft_max(margins[part->skin], margin);
        }
    }
    for (uint32_t s = 0; s < rig->skin_count; s++) {
        for (uint32_t j = 0; j < rig->skins[s].joint_count; j++) {
            const gft_skin_joint *joint = &rig->skins[s].joints[j];
            if (!gft_box_is_empty(joint->bounds)) {
                radii[joint->node] = gft_max(
                    radii[joint->node], box_reach(joint->bounds, margins[s], &joint->inverse_bind));
            }
        }
    }
}

// Goes from the leaves up. The reach is that of the longest chain of bones, held out straight.
static bool measure(skeleton *bones, const rigged_model *model) {
    const gft_rig *rig = model->rig;
    float *radii = arena_new(float, rig->node_count), *margins = arena_new(float, rig->skin_count);
    uint32_t *movers = arena_new(uint32_t, rig->node_count), all_movers = 0;
    if (!radii || !margins || !movers) {
        return false;
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        radii[i] = -1;
    }
    find_radii(model, radii, margins);
    for (uint32_t i = 0; i < rig->node_count; i++) {
        all_movers += movers[i] = radii[i] >= 0;
    }
    for (uint32_t i = rig->node_count; i-- > 0;) {
        const gft_node *node = &rig->nodes[i];
        const bool is_anchor = rig->anchored && i == 0;
        const float reach = is_anchor ? radii[i]
                                      : gft_vec3_length(node->transform.position) +
                                            largest_part(node->transform.scale) * radii[i];
        float *above = node->parent == GFT_NO_INDEX ? &bones->reach : &radii[node->parent];
        *above = movers[i] ? gft_max(*above, reach) : *above;
        bones->on_trunk[i] = !is_anchor && movers[i] > all_movers / 2;
        if (node->parent != GFT_NO_INDEX) {
            movers[node->parent] += movers[i];
        }
    }
    return true;
}

// In the rig's own order each node waits for the one before it. By depth, the processor works on
// several limbs at once.
static bool link_nodes(skeleton *bones, const gft_rig *rig) {
    gft_sort_item *items = arena_new(gft_sort_item, 2 * (size_t)rig->node_count);
    bones->links = arena_new(node_link, rig->node_count);
    if (!items || !bones->links) {
        return false;
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const uint32_t parent = rig->nodes[i].parent;
        items[i] = (gft_sort_item){parent == GFT_NO_INDEX ? 0 : items[parent].key + 1, i};
    }
    items = gft_sort(items, items + rig->node_count, rig->node_count);
    for (uint32_t i = 0; i < rig->node_count; i++) {
        bones->links[bones->link_count] =
            (node_link){items[i].value, rig->nodes[items[i].value].parent};
        bones->link_count += items[i].key > 0;
    }
    return true;
}

static bool find_offsets(skeleton *bones, const rigged_model *model) {
    bones->has_offset = arena_new(bool, model->data->part_count);
    for (uint32_t i = 0; bones->has_offset && i < model->data->part_count; i++) {
        bones->has_offset[i] = !gft_affine_is_identity(&model->rig->parts[i].offset);
    }
    return bones->has_offset != NULL;
}

// An anchor's transform is both its place in the level and its rig's convention. The turn about Y
// is taken to be the former, as is any scale but a power of a hundred.
static gft_transform find_upright(const gft_rig *rig) {
    gft_transform upright = gft_defaults(gft_transform);
    if (!rig->anchored) {
        return upright;
    }
    const gft_transform *anchor = &rig->nodes[0].transform;
    const gft_quat heading =
        gft_quat_normalize((gft_quat){0, anchor->rotation.y, 0, anchor->rotation.w});
    upright.rotation = gft_quat_mul(gft_quat_inverse(heading), anchor->rotation);
    const float scale = largest_part(anchor->scale);
    float unit = 1;
    while (scale > 1e-9f && scale < unit / 25) {
        unit /= 100;
    }
    while (scale < 1e9f && scale > unit * 25) {
        unit *= 100;
    }
    upright.scale = (gft_vec3){unit, unit, unit};
    return upright;
}

const skeleton *skeleton_make(const rigged_model *model) {
    const gft_rig *rig = model->rig;
    skeleton *bones = arena_new(skeleton, 0);
    if (!bones) {
        return NULL;
    }
    bones->node_count = rig->node_count;
    bones->node_groups = (rig->node_count + LANES - 1) / LANES;
    bones->group_count = bones->node_groups + (rig->weight_count + LANES - 1) / LANES;
    bones->anchored = rig->anchored;
    bones->upright = find_upright(rig);
    bones->parents = arena_new(uint32_t, rig->node_count);
    bones->first_joints = arena_new(uint32_t, rig->skin_count);
    bones->on_trunk = arena_new(bool, rig->node_count);
    bones->places = arena_new(gft_affine, (size_t)bones->node_groups * LANES);
    const bool made = bones->parents && bones->first_joints && bones->on_trunk && bones->places &&
                      list_nodes(bones, rig) && link_nodes(bones, rig) &&
                      find_offsets(bones, model) && make_rest_pose(bones, rig) &&
                      measure(bones, model);
    return made ? bones : NULL;
}

uint32_t skeleton_find(const skeleton *bones, gft_name name) {
    const uint32_t *index =
        name.text ? gft_map_get(&bones->nodes_by_name, gft_name_key(name)) : NULL;
    return index ? *index : animation_index_in(name, bones->node_count);
}
