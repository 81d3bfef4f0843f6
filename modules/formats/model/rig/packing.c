// Packs the rig and the deformations of a model that was made in code, for a save.
#include "rig.h"

GFT_STRUCT(packed_deformation,
    (bool, has_tangents),
    (bool, has_joints),
    (bool, has_targets),
    (uint32_t, influences),
    (uint32_t, offsets));
GFT_STRUCT(packed_rig,
    (uint32_t, nodes),
    (uint32_t, skins),
    (uint32_t, weights),
    (uint32_t, clips),
    (bool, anchored));
GFT_STRUCT(packed_node,
    (gft_name, name),
    (uint32_t, parent),
    (gft_transform, transform),
    (uint32_t, first_weight),
    (uint32_t, weights),
    (gft_name, extras));
GFT_STRUCT(packed_rig_part, (uint32_t, node), (uint32_t, skin), (gft_affine, offset));
GFT_STRUCT(packed_weight, (gft_name, name), (float, weight));
GFT_STRUCT(packed_clip, (gft_name, name), (uint32_t, tracks));
GFT_STRUCT(packed_track,
    (uint32_t, node),
    (uint8_t, property),
    (uint8_t, interpolation),
    (uint32_t, keys));

static void pack_count(gft_packing *packing, uint32_t count) {
    gft_resource->pack_value(packing, gft_type_of(uint32_t), &count);
}

#define pack_value(packing, Type, ...) \
    gft_resource->pack_value(packing, gft_type_of(Type), &(Type){__VA_ARGS__})
#define pack_items(packing, items, count) \
    gft_resource->pack_bytes(packing, items, (items) ? (count) : 0, sizeof *(items))
#define unpack_value(load, Type, value) gft_resource->unpack_value(load, gft_type_of(Type), value)
#define unpack_items(load, items, count) \
    (((items) = gft_resource->unpack_bytes(load, count, sizeof *(items))) != NULL)

void model_pack_deformation(gft_packing *packing, const gft_mesh *mesh) {
    const gft_deformation *bound = mesh->deformation;
    const size_t count = mesh->vertex_count;
    const uint32_t influences = bound->first_influences ? bound->first_influences[count] : 0;
    const uint32_t offsets = bound->first_offsets ? bound->first_offsets[count] : 0;
    pack_value(packing, packed_deformation, bound->tangents != NULL,
               bound->first_influences != NULL, bound->first_offsets != NULL, influences, offsets);
    pack_items(packing, bound->vertices, count);
    pack_items(packing, bound->tangents, count);
    pack_items(packing, bound->first_influences, count + 1);
    pack_items(packing, bound->influences, influences);
    pack_items(packing, bound->first_offsets, count + 1);
    pack_items(packing, bound->offsets, offsets);
}

bool model_unpack_deformation(gft_load *load, gft_mesh *mesh) {
    gft_deformation *bound = gft_new(load->allocator, gft_deformation, 1);
    const size_t count = mesh->vertex_count;
    packed_deformation header = {0};
    mesh->deformation = bound;
    return (bound || model_out_of_memory(load)) &&
           unpack_value(load, packed_deformation, &header) &&
           unpack_items(load, bound->vertices, count) &&
           (!header.has_tangents || unpack_items(load, bound->tangents, count)) &&
           (!header.has_joints || unpack_items(load, bound->first_influences, count + 1)) &&
           unpack_items(load, bound->influences, header.influences) &&
           (!header.has_targets || unpack_items(load, bound->first_offsets, count + 1)) &&
           unpack_items(load, bound->offsets, header.offsets) &&
           (((!header.has_joints || bound->first_influences[count] == header.influences) &&
             (!header.has_targets || bound->first_offsets[count] == header.offsets)) ||
            gft_fail(&load->error, "a mesh's joints or morph targets are cut short")) &&
           model_check_deformation(load, bound, mesh->vertex_count);
}

static void pack_clip(gft_packing *packing, const gft_rig *rig, const gft_clip *clip) {
    pack_value(packing, packed_clip, clip->name, clip->track_count);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const gft_track *track = &clip->tracks[i];
        pack_value(packing, packed_track, track->node, (uint8_t)track->property,
                   (uint8_t)track->interpolation, track->key_count);
        pack_items(packing, track->times, track->key_count);
        pack_items(packing, track->values, gft_track_length(rig, track));
    }
}

void model_pack_rig(gft_packing *packing, const gft_rig *rig, uint32_t part_count) {
    pack_value(packing, packed_rig, rig->node_count, rig->skin_count, rig->weight_count,
               rig->clip_count, rig->anchored);
    for (const gft_node *node = rig->nodes; node != rig->nodes + rig->node_count; node++) {
        pack_value(packing, packed_node, node->name, node->parent, node->transform,
                   node->first_weight, node->weight_count, gft_names->intern(node->extras));
    }
    for (uint32_t i = 0; i < part_count; i++) {
        const gft_rig_part *part = &rig->parts[i];
        pack_value(packing, packed_rig_part, part->node, part->skin, part->offset);
    }
    for (uint32_t i = 0; i < rig->skin_count; i++) {
        pack_count(packing, rig->skins[i].joint_count);
        pack_items(packing, rig->skins[i].joints, rig->skins[i].joint_count);
    }
    for (uint32_t i = 0; i < rig->weight_count; i++) {
        pack_value(packing, packed_weight, rig->weights[i].name, rig->weights[i].weight);
    }
    for (uint32_t i = 0; i < rig->clip_count; i++) {
        pack_clip(packing, rig, &rig->clips[i]);
    }
}

// Room for items that are about to be unpacked, each of which takes at least a byte.
static void *make_room(gft_load *load, uint32_t count, size_t size) {
    if (count > load->bytes.size) {
        gft_fail(&load->error, "it is cut short");
        return NULL;
    }
    void *items = gft_allocate_zeroed(load->allocator, (size_t)count + 1, size);
    if (!items) {
        model_out_of_memory(load);
    }
    return items;
}

#define has_room(load, items, count) (((items) = make_room(load, count, sizeof *(items))) != NULL)

static bool unpack_track(gft_load *load, const gft_rig *rig, gft_track *track) {
    packed_track header = {0};
    if (!unpack_value(load, packed_track, &header)) {
        return false;
    }
    *track = (gft_track){.node = header.node,
                         .property = (gft_track_property)header.property,
                         .interpolation = (gft_interpolation)header.interpolation,
                         .key_count = header.keys};
    return (track->node < rig->node_count || gft_fail(&load->error, "a track has no node")) &&
           unpack_items(load, track->times, track->key_count) &&
           unpack_items(load, track->values, gft_track_length(rig, track));
}

static bool unpack_clip(gft_load *load, const gft_rig *rig, gft_clip *clip) {
    packed_clip header = {0};
    gft_track *tracks = NULL;
    bool read = unpack_value(load, packed_clip, &header) && has_room(load, tracks, header.tracks);
    *clip = (gft_clip){.name = header.name, .track_count = header.tracks, .tracks = tracks};
    for (uint32_t i = 0; read && i < header.tracks; i++) {
        read = unpack_track(load, rig, &tracks[i]);
    }
    return read;
}

static bool unpack_lists(gft_load *load, gft_rig *rig, uint32_t part_count) {
    bool read = true;
    for (uint32_t i = 0; read && i < rig->node_count; i++) {
        packed_node node = gft_defaults(packed_node);
        read = unpack_value(load, packed_node, &node);
        rig->nodes[i] = (gft_node){.name = node.name,
                                   .parent = node.parent,
                                   .transform = node.transform,
                                   .first_weight = node.first_weight,
                                   .weight_count = node.weights,
                                   .extras = node.extras.text};
    }
    for (uint32_t i = 0; read && i < part_count; i++) {
        packed_rig_part part = {0};
        read = unpack_value(load, packed_rig_part, &part);
        rig->parts[i] = (gft_rig_part){.node = part.node, .skin = part.skin, .offset = part.offset};
    }
    for (gft_skin *skin = rig->skins; read && skin < rig->skins + rig->skin_count; skin++) {
        read = unpack_value(load, uint32_t, &skin->joint_count) &&
               unpack_items(load, skin->joints, skin->joint_count);
    }
    for (uint32_t i = 0; read && i < rig->weight_count; i++) {
        packed_weight weight = {0};
        read = unpack_value(load, packed_weight, &weight);
        rig->weights[i] = (gft_morph_weight){weight.name, weight.weight};
    }
    for (uint32_t i = 0; read && i < rig->clip_count; i++) {
        read = unpack_clip(load, rig, &rig->clips[i]);
    }
    return read;
}

gft_rig *model_unpack_rig(gft_load *load, uint32_t part_count) {
    packed_rig header = {0};
    gft_rig *rig = NULL;
    if (!has_room(load, rig, 0) || !unpack_value(load, packed_rig, &header)) {
        return NULL;
    }
    *rig = (gft_rig){.node_count = header.nodes,
                     .skin_count = header.skins,
                     .weight_count = header.weights,
                     .clip_count = header.clips,
                     .anchored = header.anchored};
    const bool read =
        has_room(load, rig->nodes, header.nodes) && has_room(load, rig->parts, part_count) &&
        has_room(load, rig->skins, header.skins) && has_room(load, rig->weights, header.weights) &&
        has_room(load, rig->clips, header.clips) && unpack_lists(load, rig, part_count);
    return read ? rig : NULL;
}
