// Places a model's parts in a pose, for drawing and picking.
#include "posing.h"

// In a level, a rigid part is drawn by its own entity.
static void check_hidden(const character *who, uint32_t top) {
    const gft_rig *rig = who->model.rig;
    bool has_parts = !rig->anchored || top == GFT_NO_INDEX;
    for (uint32_t i = 0; !has_parts && i < who->model.data->part_count; i++) {
        has_parts = top <= rig->parts[i].node && rig->parts[i].node < rig->nodes[top].end;
    }
    if (!has_parts) {
        animation_report(gft_hash_add(gft_hash_add(who->model.key, 'h'), top),
                         "%s cannot hide \"%s\", which is an entity of its own in a prefab; remove "
                         "that entity's drawable",
                         gft_entity_title(who->entity).text, gft_name_text(rig->nodes[top].name));
    }
}

static void find_hidden(const character *who, bool *hidden) {
    const gft_rig *rig = who->model.rig;
    memset(hidden, 0, rig->node_count * sizeof *hidden);
    for (uint32_t i = 0; i < who->animator->hidden.count; i++) {
        const uint32_t top = character_find_node(who, who->animator->hidden.items[i]);
        check_hidden(who, top);
        for (uint32_t node = top; top != GFT_NO_INDEX && node < rig->nodes[top].end; node++) {
            hidden[node] = true;
        }
    }
}

// How far the pose's weights can have moved a vertex of the part.
static float morph_margin(const gft_pose *pose, const gft_mesh *mesh, const gft_node *node) {
    float heaviest = 0;
    for (uint32_t i = 0; i < node->weight_count; i++) {
        heaviest = gft_max(heaviest, gft_abs(pose->weights[node->first_weight + i]));
    }
    return mesh->deformation ? mesh->deformation->morph_reach * heaviest : 0;
}

// The parts of one skin share its bounds.
static void place_skins(const character *who, const gft_pose *pose, gft_affine *palette,
                        gft_box *bounds) {
    const gft_rig *rig = who->model.rig;
    float margin = 0;
    for (uint32_t i = 0; rig->weight_count && i < pose->model->part_count; i++) {
        const gft_rig_part *part = &rig->parts[i];
        const gft_mesh *mesh = &pose->model->meshes[pose->model->parts[i].mesh];
        margin = part->skin == GFT_NO_INDEX
                     ? margin
                     : gft_max(margin, morph_margin(pose, mesh, &rig->nodes[part->node]));
    }
    for (uint32_t i = 0; i < rig->skin_count; i++) {
        bounds[i] = skin_to_palette(&rig->skins[i], pose->nodes, margin,
                                    palette + who->bones->first_joints[i]);
    }
}

bool pose_add_parts(const character *who, gft_pose *pose) {
    animation_worker *worker = who->worker;
    const gft_model_data *model = who->model.data;
    const gft_rig *rig = who->model.rig;
    if (!gft_array_reserve(&worker->parts, (size_t)model->part_count + 1) ||
        !gft_array_reserve(&worker->hidden, (size_t)rig->node_count + 1) ||
        !gft_array_reserve(&worker->boxes, (size_t)rig->skin_count + 1)) {
        return false;
    }
    gft_affine *palette = worker->matrices.items + (size_t)who->bones->node_groups * LANES;
    place_skins(who, pose, palette, worker->boxes.items);
    find_hidden(who, worker->hidden.items);
    for (uint32_t i = 0; i < model->part_count; i++) {
        const gft_rig_part *moved = &rig->parts[i];
        const gft_node *node = &rig->nodes[moved->node];
        const gft_mesh *mesh = &model->meshes[model->parts[i].mesh];
        const gft_deformation *bound = mesh->deformation;
        gft_posed_part *part = &worker->parts.items[i];
        part->first_weight = bound && bound->first_offsets ? node->first_weight : GFT_NO_INDEX;
        part->hidden = worker->hidden.items[moved->node];
        if (moved->skin == GFT_NO_INDEX) {
            part->transform = who->bones->has_offset[i]
                                  ? gft_affine_mul(&pose->nodes[moved->node], &moved->offset)
                                  : pose->nodes[moved->node];
            part->bounds =
                bound ? box_grown_by(bound->bounds, morph_margin(pose, mesh, node)) : mesh->bounds;
            part->first_joint = GFT_NO_INDEX;
            part->mirrored = false;
        } else {
            part->transform = gft_affine_identity();
            part->bounds = worker->boxes.items[moved->skin];
            part->first_joint = who->bones->first_joints[moved->skin];
            part->mirrored =
                bound &&
                gft_affine_determinant(&palette[part->first_joint + bound->influences->joint]) < 0;
        }
    }
    pose->parts = worker->parts.items;
    pose->palette = palette;
    pose->palette_count = who->bones->joint_count;
    return true;
}
