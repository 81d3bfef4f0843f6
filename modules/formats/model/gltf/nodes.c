// Walks the nodes of a glTF scene, lists them and places their meshes. It keeps its own stack, so a
// hierarchy may be of any depth.
#include "accessors.h"

enum { MAX_NODE_VISITS = 4000000, MAX_EXTRAS_BYTES = 1 << 30 };

GFT_STRUCT(gltf_node,
    (gft_json_value, name),
    (array(int32_t), children),
    (int32_t, mesh, GLTF_NONE),
    (int32_t, skin, GLTF_NONE),
    (fixed(float, 16), matrix),
    (gft_vec3, translation),
    (gft_vec4, rotation, {0, 0, 0, 1}),
    (gft_vec3, scale, {1, 1, 1}),
    (array(float), weights),
    (gft_json_value, extras));

GFT_STRUCT(gltf_instancing,
    (int32_t, TRANSLATION, GLTF_NONE),
    (int32_t, ROTATION, GLTF_NONE),
    (int32_t, SCALE, GLTF_NONE));

typedef struct pending_node {
    int32_t index;
    gft_json_value referrer;
    uint32_t parent; // its number in the scene
} pending_node;

typedef GFT_ARRAY(pending_node) node_stack;

// A rotation that is a unit but for rounding is taken as written, so that parts meet as they did in
// the program that made them. Any other would distort the mesh, and is normalised.
static gft_affine compose(gft_vec3 translation, gft_vec4 rotation, gft_vec3 scale) {
    const gft_quat turn = {rotation.x, rotation.y, rotation.z, rotation.w};
    const bool is_unit = gft_abs(gft_quat_dot(turn, turn) - 1) < 0.001f;
    return gft_affine_make(translation, is_unit ? turn : gft_quat_normalize(turn), scale);
}

gft_affine gltf_affine_of(const float *matrix) {
    gft_affine transform;
    for (size_t row = 0; row < 3; row++) {
        const float *column = matrix + row;
        transform.rows[row] = (gft_vec4){column[0], column[4], column[8], column[12]};
    }
    return transform;
}

// Adds the meshes as parts of the newest node, at `offset` within it unless that is NULL.
static bool place(gltf_file *file, gltf_mesh_range meshes, uint32_t skin, const gft_affine *offset,
                  gft_json_value json) {
    const gft_rig_part part = {.node = file->nodes.count - 1,
                               .skin = skin,
                               .offset = offset ? *offset : gft_affine_identity()};
    const gft_affine *node = &gft_array_last(&file->places);
    const gft_affine transform = offset ? gft_affine_mul(node, offset) : *node;
    for (uint32_t i = 0; i < meshes.count; i++) {
        if (!model_add_part(&file->builder, meshes.first + i, &transform)) {
            return gltf_fail(file, json, "%s", file->load->error.message);
        }
        if (!gft_array_push(&file->parts, part)) {
            return model_out_of_memory(file->load);
        }
    }
    return true;
}

// `count` is that of the attributes read so far, or 0.
static bool read_instance_attribute(gltf_file *file, int32_t index, gft_json_value json,
                                    uint32_t components, gltf_elements *elements, uint32_t *count) {
    *elements = (gltf_elements){0};
    if (index == GLTF_NONE) {
        return true;
    }
    if (!gltf_read_accessor(file, index, json, components, components, elements)) {
        return false;
    }
    if (elements->count == 0 || (*count && *count != elements->count)) {
        return gltf_fail(file, json, "its accessors must have one count, and not 0");
    }
    *count = elements->count;
    return true;
}

static bool place_instances(gltf_file *file, gltf_mesh_range meshes, gft_json_value json) {
    gltf_instancing source;
    gltf_elements translations;
    gltf_elements rotations;
    gltf_elements scales;
    uint32_t count = 0;
    if (!gltf_read(file, json, gft_type_of(gltf_instancing), &source) ||
        !read_instance_attribute(file, source.TRANSLATION, json, 3, &translations, &count) ||
        !read_instance_attribute(file, source.ROTATION, json, 4, &rotations, &count) ||
        !read_instance_attribute(file, source.SCALE, json, 3, &scales, &count)) {
        return false;
    }
    const gltf_node *unmoved = &gft_defaults(gltf_node);
    for (uint32_t i = 0; i < (count ? count : 1); i++) {
        const gft_affine local =
            compose(translations.data ? gltf_vec3_at(&translations, i) : unmoved->translation,
                    rotations.data ? gltf_vec4_at(&rotations, i) : unmoved->rotation,
                    scales.data ? gltf_vec3_at(&scales, i) : unmoved->scale);
        if (!place(file, meshes, GFT_NO_INDEX, &local, json)) {
            return false;
        }
    }
    return true;
}

// The node's own weights win over its mesh's.
static bool add_weights(gltf_file *file, const gltf_node *node, gltf_mesh_range meshes,
                        gft_json_value json) {
    file->counted_weights += meshes.weight_count;
    if (file->counted_weights > MODEL_MAX_WEIGHTS) {
        return gltf_fail(file, json, "the nodes may have at most %d morph targets in all",
                         MODEL_MAX_WEIGHTS);
    }
    gft_array_last(&file->nodes).first_weight = file->weights.count;
    gft_array_last(&file->nodes).weight_count = meshes.weight_count;
    for (uint32_t i = 0; i < meshes.weight_count; i++) {
        gft_morph_weight weight = meshes.weights[i];
        weight.weight = i < node->weights.count ? node->weights.items[i] : weight.weight;
        if (!gft_array_push(&file->weights, weight)) {
            return model_out_of_memory(file->load);
        }
    }
    return true;
}

static bool place_mesh(gltf_file *file, const gltf_node *node, gft_json_value json) {
    gltf_mesh_range meshes;
    if (!gltf_read_mesh(file, node->mesh, json, &meshes) ||
        !add_weights(file, node, meshes, json) ||
        (node->skin != GLTF_NONE && !gltf_item_at(file, GLTF_SKINS, node->skin, json))) {
        return false;
    }
    const gft_json_value instances =
        gft_json->member(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    return instances && meshes.count ? place_instances(file, meshes, instances)
                                     : place(file, meshes, (uint32_t)node->skin, NULL, json);
}

static bool keep_extras(gltf_file *file, gft_json_value extras) {
    if (!file->is_default_scene || gft_json->kind(extras) != GFT_JSON_OBJECT) {
        return true;
    }
    gft_json_text text = {.allocator = file->load->allocator};
    gft_json_writer *writer = gft_json->open_text(&text, MAX_EXTRAS_BYTES);
    gft_json->write(writer, NULL, gft_type_of(gft_json_value), &extras);
    const bool written = gft_json->finish(writer, NULL);
    gft_array_last(&file->nodes).extras = text.items;
    return written || model_out_of_memory(file->load);
}

// Adds all that the newest node shows.
static bool add_contents(gltf_file *file, const gltf_node *node, gft_json_value json) {
    const model_builder *builder = &file->builder;
    const uint32_t cameras = builder->cameras.count, lights = builder->lights.count;
    if ((node->mesh != GLTF_NONE && !place_mesh(file, node, json)) ||
        !gltf_read_camera_and_light(file, json, &gft_array_last(&file->places))) {
        return false;
    }
    gft_node *added = &gft_array_last(&file->nodes);
    added->camera = builder->cameras.count > cameras ? cameras + 1 - file->first_camera : 0;
    added->light = builder->lights.count > lights ? lights + 1 - file->first_light : 0;
    return keep_extras(file, node->extras);
}

static bool add_node(gltf_file *file, const gltf_node *source, gft_json_value json,
                     uint32_t parent) {
    const bool has_matrix = gft_json->member(json, "matrix") != NULL;
    const gft_affine local = has_matrix
                                 ? gltf_affine_of(source->matrix)
                                 : compose(source->translation, source->rotation, source->scale);
    const gft_vec4 turn = source->rotation;
    const gft_transform parts = {
        source->translation, {turn.x, turn.y, turn.z, turn.w}, source->scale};
    const gft_node node = {.name = gft_names->intern(gft_json->text(source->name)),
                           .parent = parent,
                           .transform = has_matrix ? gft_transform_of(&local) : parts};
    const gft_affine above =
        parent == GFT_NO_INDEX ? gft_affine_identity() : file->places.items[parent];
    return (gft_array_push(&file->nodes, node) &&
            gft_array_push(&file->places, gft_affine_mul(&above, &local))) ||
           model_out_of_memory(file->load);
}

// In reverse, so that they come off the stack in the file's order.
static bool push(gltf_file *file, node_stack *stack, const int32_t *nodes, uint32_t count,
                 gft_json_value referrer, uint32_t parent) {
    for (uint32_t i = count; i-- > 0;) {
        if (!gft_array_push(stack, (pending_node){nodes[i], referrer, parent})) {
            return model_out_of_memory(file->load);
        }
    }
    return true;
}

bool gltf_count_nodes(gltf_file *file, uint32_t count, gft_json_value json) {
    file->node_visits += count;
    return file->node_visits <= MAX_NODE_VISITS ||
           gltf_fail(file, json, "the scenes may have at most %d nodes and joints in all",
                     MAX_NODE_VISITS);
}

static bool visit(gltf_file *file, node_stack *stack, pending_node pending, bool is_shown) {
    gltf_node node;
    gltf_item *item = gltf_read_item(file, GLTF_NODES, pending.index, pending.referrer,
                                     gft_type_of(gltf_node), &node);
    if (!item) {
        return false;
    }
    if (gltf_is_in_scene(file, item)) {
        return gltf_fail(file, pending.referrer,
                         "nodes[%d] is in the scene twice: it has two parents, or is in a cycle",
                         pending.index);
    }
    const uint32_t number = file->nodes.count;
    gltf_add_to_scene(file, item, number);
    return gltf_count_nodes(file, 1, item->json) &&
           add_node(file, &node, item->json, pending.parent) &&
           (!is_shown || add_contents(file, &node, item->json)) &&
           push(file, stack, node.children.items, node.children.count, item->json, number);
}

static bool walk(gltf_file *file, const int32_t *roots, uint32_t count, gft_json_value referrer,
                 bool is_shown) {
    node_stack stack = {.allocator = file->load->scratch};
    bool read = push(file, &stack, roots, count, referrer, GFT_NO_INDEX);
    while (read && stack.count) {
        read = !gft_resource->cancelled(file->load) &&
               visit(file, &stack, gft_array_pop(&stack), is_shown);
    }
    return read;
}

bool gltf_walk_scene(gltf_file *file, const int32_t *roots, uint32_t count, gft_json_value json) {
    file->nodes.count = file->places.count = file->parts.count = 0;
    file->skins.count = file->weights.count = 0;
    file->first_camera = file->builder.cameras.count;
    file->first_light = file->builder.lights.count;
    return walk(file, roots, count, json, true);
}

static bool find_parents(gltf_file *file) {
    const uint32_t count = file->lists[GLTF_NODES].count;
    int32_t *parents = gft_new(file->load->scratch, int32_t, count);
    if (!parents) {
        model_out_of_memory(file->load);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = GLTF_NONE;
    }
    for (uint32_t i = 0; i < count; i++) {
        gltf_node node;
        if (!gltf_read(file, file->lists[GLTF_NODES].items[i].json, gft_type_of(gltf_node),
                       &node)) {
            return false;
        }
        for (uint32_t c = 0; c < node.children.count; c++) {
            if ((uint32_t)node.children.items[c] < count) {
                parents[node.children.items[c]] = (int32_t)i;
            }
        }
    }
    file->parents = parents;
    return true;
}

bool gltf_find_node(gltf_file *file, int32_t index, gft_json_value referrer, uint32_t *number) {
    const gltf_item *item = gltf_item_at(file, GLTF_NODES, index, referrer);
    if (item && !gltf_is_in_scene(file, item)) {
        if (!file->parents && !find_parents(file)) {
            return false;
        }
        // In a cycle this ends anywhere, and the walk reports it.
        int32_t root = index;
        for (uint32_t i = 0; i < file->lists[GLTF_NODES].count && file->parents[root] != GLTF_NONE;
             i++) {
            root = file->parents[root];
        }
        if (!walk(file, &root, 1, referrer, false)) {
            return false;
        }
    }
    *number = item ? item->in_scene.number : 0;
    return item != NULL;
}
