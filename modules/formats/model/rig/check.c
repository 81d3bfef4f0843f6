// Checks a rig, so that no user of the model has to.
#include "rig.h"

static bool check_nodes(gft_load *load, gft_rig *rig) {
    for (uint32_t i = 0; i < rig->node_count; i++) {
        gft_node *node = &rig->nodes[i];
        uint32_t above = i - 1;
        while (above != node->parent && above != GFT_NO_INDEX) {
            above = rig->nodes[above].parent;
        }
        if (above != node->parent) {
            return gft_fail(&load->error, "node %u is not in depth-first order", i);
        }
        if ((uint64_t)node->first_weight + node->weight_count > rig->weight_count) {
            return gft_fail(&load->error, "node %u has morph weights that the rig lacks", i);
        }
        node->end = i + 1;
        node->transform.rotation = gft_quat_normalize(node->transform.rotation);
    }
    for (uint32_t i = rig->node_count; i-- > 0;) {
        const gft_node *node = &rig->nodes[i];
        if (node->parent != GFT_NO_INDEX && rig->nodes[node->parent].end < node->end) {
            rig->nodes[node->parent].end = node->end;
        }
    }
    return true;
}

static bool check_parts(gft_load *load, const gft_rig *rig, uint32_t part_count) {
    bool valid = true;
    for (uint32_t i = 0; i < part_count; i++) {
        const gft_rig_part *part = &rig->parts[i];
        valid &= part->node < rig->node_count &&
                 (part->skin == GFT_NO_INDEX || part->skin < rig->skin_count);
    }
    for (uint32_t i = 0; i < rig->skin_count; i++) {
        for (uint32_t j = 0; j < rig->skins[i].joint_count; j++) {
            valid &= rig->skins[i].joints[j].node < rig->node_count;
        }
    }
    return valid ||
           gft_fail(&load->error, "a part or a joint has a node or a skin that the rig lacks");
}

// What is wrong with the track, or NULL.
static const char *find_flaw(const gft_rig *rig, const gft_track *track) {
    if (track->node >= rig->node_count || (unsigned)track->property > GFT_TRACK_WEIGHTS ||
        (unsigned)track->interpolation > GFT_INTERPOLATION_CUBIC || !track->key_count) {
        return "has no keys, or an impossible node, property or interpolation";
    }
    for (uint32_t i = 0; i < track->key_count; i++) {
        if (!isfinite(track->times[i]) || (i && track->times[i] < track->times[i - 1])) {
            return "has times that are out of order, or are not finite";
        }
    }
    for (size_t i = 0, length = gft_track_length(rig, track); i < length; i++) {
        if (!isfinite(track->values[i])) {
            return "has a value that is not finite";
        }
    }
    return NULL;
}

static bool complete_clip(gft_load *load, const gft_rig *rig, uint32_t index) {
    gft_clip *clip = &rig->clips[index];
    char numbered[16];
    (void)snprintf(numbered, sizeof numbered, "#%u", index);
    clip->name = clip->name.text ? clip->name : gft_names->intern(numbered);
    clip->duration = 0;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const gft_track *track = &clip->tracks[i];
        const char *flaw = find_flaw(rig, track);
        if (flaw) {
            return gft_fail(&load->error, "track %u of the clip \"%s\" %s; export it again", i,
                            gft_name_text(clip->name), flaw);
        }
        clip->duration = gft_max(clip->duration, track->times[track->key_count - 1]);
    }
    return true;
}

bool model_complete_rig(gft_load *load, gft_rig *rig, uint32_t part_count) {
    bool valid = check_nodes(load, rig) && check_parts(load, rig, part_count);
    for (uint32_t i = 0; valid && i < rig->clip_count; i++) {
        valid = complete_clip(load, rig, i);
    }
    return valid;
}

// Whether each vertex has at most `most` items in the list that `firsts` divides.
static bool divides_well(const uint32_t *firsts, uint32_t vertex_count, uint32_t fewest,
                         uint32_t most) {
    bool valid = !firsts || firsts[0] == 0;
    for (uint32_t i = 0; valid && firsts && i < vertex_count; i++) {
        valid = firsts[i + 1] >= firsts[i] && firsts[i + 1] - firsts[i] >= fewest &&
                firsts[i + 1] - firsts[i] <= most;
    }
    return valid;
}

bool model_check_deformation(gft_load *load, const gft_deformation *deformation,
                             uint32_t vertex_count) {
    return (deformation->vertices &&
            divides_well(deformation->first_influences, vertex_count, 1, GFT_MAX_INFLUENCES) &&
            divides_well(deformation->first_offsets, vertex_count, 0, MODEL_MAX_WEIGHTS)) ||
           gft_fail(&load->error,
                    "a mesh's joints or morph targets are impossible; each skinned vertex needs "
                    "from 1 to %d joints",
                    GFT_MAX_INFLUENCES);
}
