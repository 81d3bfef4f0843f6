// Cuts a level into models: one for each mesh, however many nodes show it, and one for each group.
// They are labelled by their names, so that they stay the same resources when the file is saved.
#include "level.h"

#include "../rig/rig.h"

typedef GFT_ARRAY(uint32_t) index_list;

// A model that is being put together in the load's scratch, from pointers into the whole one.
typedef struct piece {
    GFT_ARRAY(gft_mesh) meshes;
    GFT_ARRAY(gft_material_data) materials;
    GFT_ARRAY(gft_model_part) parts;
    GFT_ARRAY(gft_node) nodes;
    GFT_ARRAY(gft_rig_part) rig_parts;
    GFT_ARRAY(gft_skin) skins;
    GFT_ARRAY(gft_morph_weight) weights;
    GFT_ARRAY(gft_clip) clips;
    GFT_MAP(uint32_t) numbers; // by an item of the whole model: its index here, plus one
} piece;

typedef struct group_track {
    uint32_t clip;
    const gft_track *track;
} group_track;

// What belongs to one group.
typedef struct group_lists {
    index_list members;
    index_list drawn; // the nodes whose parts it draws
    GFT_ARRAY(group_track) tracks;
} group_lists;

typedef struct cutter {
    level *whole;
    GFT_MAP(group_lists) groups;   // by their topmost nodes
    GFT_MAP(gft_name) mesh_labels; // by the mesh of a node's first part
    GFT_MAP(uint32_t) label_uses;
} cutter;

static piece begin_piece(gft_allocator scratch) {
    piece made = {0};
    made.meshes.allocator = made.materials.allocator = made.parts.allocator = scratch;
    made.nodes.allocator = made.rig_parts.allocator = made.skins.allocator = scratch;
    made.weights.allocator = made.clips.allocator = made.numbers.allocator = scratch;
    return made;
}

// Gives the index of the piece's own copy of one of the whole model's items. False if there is none
// yet, and then it is to be added at `next`; or if memory ran out, and then `index` is
// GFT_NO_INDEX.
static bool has_copy(piece *made, const void *item, uint32_t next, uint32_t *index) {
    uint32_t *number = gft_map_put(&made->numbers, (uint64_t)(uintptr_t)item);
    const bool had = number && *number;
    if (number && !had) {
        *number = next + 1;
    }
    *index = number ? *number - 1 : GFT_NO_INDEX;
    return had;
}

// The functions that fill a piece return false only if memory ran out.
static bool add_part(const gft_model_data *model, piece *made, uint32_t index) {
    const gft_mesh *source = &model->meshes[model->parts[index].mesh];
    const gft_material_data *material = &model->materials[source->material];
    gft_model_part part = {.transform = model->rig->parts[index].offset};
    gft_mesh mesh = *source;
    return (has_copy(made, material, made->materials.count, &mesh.material) ||
            (mesh.material != GFT_NO_INDEX && gft_array_push(&made->materials, *material))) &&
           (has_copy(made, source, made->meshes.count, &part.mesh) ||
            (part.mesh != GFT_NO_INDEX && gft_array_push(&made->meshes, mesh))) &&
           gft_array_push(&made->parts, part);
}

static bool add_node(const level *whole, piece *made, level_node *node, uint32_t parent) {
    gft_node copy = {.name = node->source->name,
                     .parent = parent,
                     .transform = node->source->transform,
                     .first_weight = made->weights.count,
                     .weight_count = node->source->weight_count};
    bool added = true;
    for (uint32_t i = 0; added && i < copy.weight_count; i++) {
        added = gft_array_push(&made->weights,
                               whole->model->rig->weights[node->source->first_weight + i]);
    }
    node->in_group = made->nodes.count;
    return added && gft_array_push(&made->nodes, copy);
}

static bool add_skin(const level *whole, piece *made, const gft_skin *source) {
    gft_skin skin = *source;
    skin.joints = gft_new(whole->load->scratch, gft_skin_joint, skin.joint_count);
    for (uint32_t i = 0; skin.joints && i < skin.joint_count; i++) {
        skin.joints[i] = source->joints[i];
        skin.joints[i].node = whole->nodes[source->joints[i].node + 1].in_group;
    }
    return skin.joints && gft_array_push(&made->skins, skin);
}

static bool add_posed_parts(const level *whole, piece *made, const level_node *node) {
    const gft_rig *rig = whole->model->rig;
    bool added = true;
    for (uint32_t i = node->first_part; added && i < node->first_part + node->part_count; i++) {
        gft_rig_part part = rig->parts[i];
        const gft_skin *skin = part.skin == GFT_NO_INDEX ? NULL : &rig->skins[part.skin];
        part.node = node->in_group;
        added = (!skin || has_copy(made, skin, made->skins.count, &part.skin) ||
                 (part.skin != GFT_NO_INDEX && add_skin(whole, made, skin))) &&
                add_part(whole->model, made, i) && gft_array_push(&made->rig_parts, part);
    }
    return added;
}

// The tracks are in the order of their clips.
static bool add_clips(const level *whole, piece *made, const group_lists *lists) {
    gft_track *tracks = gft_new(whole->load->scratch, gft_track, (size_t)lists->tracks.count + 1);
    for (uint32_t i = 0; tracks && i < lists->tracks.count; i++) {
        const group_track *listed = &lists->tracks.items[i];
        const gft_clip clip = {.name = whole->model->rig->clips[listed->clip].name,
                               .tracks = &tracks[i]};
        if ((i == 0 || listed[-1].clip != listed->clip) && !gft_array_push(&made->clips, clip)) {
            return false;
        }
        tracks[i] = *listed->track;
        tracks[i].node = whole->nodes[listed->track->node + 1].in_group;
        gft_array_last(&made->clips).track_count++;
    }
    return tracks != NULL;
}

// An entity names its node by its own name, unless that would lead to another.
static bool name_members(const level *whole, piece *made, const index_list *members) {
    for (uint32_t i = 0; i < members->count; i++) {
        level_node *node = &whole->nodes[members->items[i]];
        char numbered[16];
        (void)snprintf(numbered, sizeof numbered, "#%u", i);
        uint32_t first = 0;
        const bool is_ambiguous =
            !node->source->name.text || has_copy(made, node->source->name.text, i, &first);
        node->rig_name = is_ambiguous ? gft_names->intern(numbered) : node->source->name;
        if (first == GFT_NO_INDEX) {
            return false;
        }
    }
    return true;
}

// A skinned mesh's node may lie anywhere. It is added below the top, for its name and its weights.
static bool fill_group(const level *whole, piece *made, uint32_t top, const group_lists *lists) {
    bool added = name_members(whole, made, &lists->members);
    for (uint32_t i = 0; added && i < lists->members.count; i++) {
        level_node *node = &whole->nodes[lists->members.items[i]];
        added = add_node(whole, made, node, i ? whole->nodes[node->parent].in_group : GFT_NO_INDEX);
    }
    for (uint32_t i = 0; added && i < lists->drawn.count; i++) {
        level_node *node = &whole->nodes[lists->drawn.items[i]];
        added = (node->group == top || add_node(whole, made, node, 0)) &&
                add_posed_parts(whole, made, node);
    }
    return added && add_clips(whole, made, lists);
}

// "#kind.NAME", without what would end a file's name, and with a number if it has been used.
static gft_name make_label(cutter *work, const char *kind, gft_name name) {
    char text[160];
    (void)snprintf(text, sizeof text - 16, "#%s.%s", kind, gft_name_text(name));
    for (char *c = text + 1; (c = strpbrk(c, "/\\#:~")) != NULL;) {
        *c = '_';
    }
    uint32_t *uses = gft_map_put(&work->label_uses, gft_hash_text(text));
    if (uses && ++*uses > 1) {
        (void)snprintf(text + strlen(text), 16, "~%u", *uses);
    }
    return uses ? gft_names->intern(text) : (gft_name){0};
}

// The load's bytes are a draft, which points into the level's scratch.
static bool make_piece(gft_load *load) {
    gft_model_data draft;
    memcpy(&draft, load->bytes.data, sizeof draft);
    return model_assemble_copy(load, &draft);
}

static bool embed(gft_load *load, const piece *made, gft_name label) {
    gft_rig *rig = made->nodes.count ? gft_new(load->scratch, gft_rig, 1) : NULL;
    if (!label.text || (made->nodes.count && !rig)) {
        return false;
    }
    if (rig) {
        *rig = (gft_rig){made->nodes.items,   made->rig_parts.items, made->skins.items,
                         made->weights.items, made->clips.items,     made->nodes.count,
                         made->skins.count,   made->weights.count,   made->clips.count,
                         .anchored = true};
    }
    const gft_model_data draft = {.meshes = made->meshes.items,
                                  .materials = made->materials.items,
                                  .parts = made->parts.items,
                                  .mesh_count = made->meshes.count,
                                  .material_count = made->materials.count,
                                  .part_count = made->parts.count,
                                  .rig = rig};
    const gft_handle handle =
        gft_resource->embed_made(load, gft_type_of(gft_model), label.text + 1,
                                 (gft_bytes){(const uint8_t *)&draft, sizeof draft}, make_piece);
    return !gft_is_null(handle);
}

// Nodes that show one mesh share a model, unless they instance it.
static bool embed_mesh(cutter *work, level_node *node) {
    const level *whole = work->whole;
    const uint32_t mesh = whole->model->parts[node->first_part].mesh;
    uint64_t key = mesh;
    for (uint32_t i = 0; i < node->part_count; i++) {
        const gft_affine *offset = &whole->model->rig->parts[node->first_part + i].offset;
        key = gft_hash_add(key, gft_hash_bytes(offset, sizeof *offset));
    }
    gft_name *label = gft_map_put(&work->mesh_labels, key);
    if (!label || label->text) {
        node->model = label ? *label : (gft_name){0};
        return label != NULL;
    }
    const gft_name name =
        mesh < whole->details.mesh_name_count ? whole->details.mesh_names[mesh] : (gft_name){0};
    node->model = *label = make_label(work, "mesh", name.text ? name : node->source->name);
    piece made = begin_piece(whole->load->scratch);
    bool added = true;
    for (uint32_t i = 0; added && i < node->part_count; i++) {
        added = add_part(whole->model, &made, node->first_part + i);
    }
    return added && embed(whole->load, &made, node->model);
}

static bool embed_group(cutter *work, uint32_t top) {
    level_node *node = &work->whole->nodes[top];
    const group_lists *lists = gft_map_get(&work->groups, top);
    piece made = begin_piece(work->whole->load->scratch);
    node->model = make_label(work, "rig", node->source->name);
    return lists && fill_group(work->whole, &made, top, lists) &&
           embed(work->whole->load, &made, node->model);
}

static group_lists *lists_of(cutter *work, uint32_t top) {
    group_lists *lists = gft_map_put(&work->groups, top);
    if (lists) {
        lists->members.allocator = lists->drawn.allocator = lists->tracks.allocator =
            work->whole->load->scratch;
    }
    return lists;
}

static bool list_nodes(cutter *work) {
    for (uint32_t i = 0; i < work->whole->node_count; i++) {
        const level_node *node = &work->whole->nodes[i];
        group_lists *own = node->group == GFT_NO_INDEX ? NULL : lists_of(work, node->group);
        if (node->group != GFT_NO_INDEX && !(own && gft_array_push(&own->members, i))) {
            return false;
        }
        group_lists *drawer =
            node->drawn_by == GFT_NO_INDEX ? NULL : lists_of(work, node->drawn_by);
        if (node->drawn_by != GFT_NO_INDEX && !(drawer && gft_array_push(&drawer->drawn, i))) {
            return false;
        }
    }
    return true;
}

static bool list_tracks(cutter *work) {
    const gft_rig *rig = work->whole->model->rig;
    for (uint32_t clip = 0; clip < rig->clip_count; clip++) {
        for (uint32_t i = 0; i < rig->clips[clip].track_count; i++) {
            const gft_track *track = &rig->clips[clip].tracks[i];
            const level_node *node = &work->whole->nodes[track->node + 1];
            const uint32_t top =
                track->property == GFT_TRACK_WEIGHTS ? node->drawn_by : node->group;
            group_lists *lists = gft_map_get(&work->groups, top);
            if (lists && !gft_array_push(&lists->tracks, (group_track){clip, track})) {
                return false;
            }
        }
    }
    return true;
}

bool level_embed_pieces(level *whole) {
    cutter work = {.whole = whole};
    work.groups.allocator = work.mesh_labels.allocator = work.label_uses.allocator =
        whole->load->scratch;
    bool embedded = list_nodes(&work) && list_tracks(&work);
    for (uint32_t i = 0; embedded && i < whole->node_count; i++) {
        level_node *node = &whole->nodes[i];
        if (node->group == i) {
            embedded = embed_group(&work, i);
        } else if (node->part_count && node->drawn_by == GFT_NO_INDEX && !node->has_prefab) {
            embedded = embed_mesh(&work, node);
        }
    }
    return embedded || model_out_of_memory(whole->load);
}
