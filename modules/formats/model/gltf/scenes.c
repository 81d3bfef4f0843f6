// Walks the nodes of a glTF scene and places their meshes. It keeps its own stack, so a hierarchy
// may be of any depth.
#include "accessors.h"

enum { MAX_NODE_VISITS = 4000000 };

GFT_STRUCT(gltf_scene, (gft_name, name), (array(int32_t), nodes));

GFT_STRUCT(gltf_node,
    (array(int32_t), children),
    (int32_t, mesh, GLTF_NONE),
    (int32_t, skin, GLTF_NONE),
    (fixed(float, 16), matrix),
    (gft_vec3, translation),
    (gft_vec4, rotation, {0, 0, 0, 1}),
    (gft_vec3, scale, {1, 1, 1}));

GFT_STRUCT(gltf_instancing,
    (int32_t, TRANSLATION, GLTF_NONE),
    (int32_t, ROTATION, GLTF_NONE),
    (int32_t, SCALE, GLTF_NONE));

typedef struct pending_node {
    int32_t index;
    gft_json_value referrer;
    gft_affine parent;
} pending_node;

typedef GFT_ARRAY(pending_node) node_stack;

// A rotation that is a unit but for rounding is taken as written, so that parts meet as they did in
// the program that made them. Any other would distort the mesh, and is normalised.
static gft_affine compose(gft_vec3 translation, gft_vec4 rotation, gft_vec3 scale) {
    const gft_quat turn = {rotation.x, rotation.y, rotation.z, rotation.w};
    const bool is_unit = gft_abs(gft_quat_dot(turn, turn) - 1) < 0.001f;
    return gft_affine_make(translation, is_unit ? turn : gft_quat_normalize(turn), scale);
}

static gft_affine local_transform(const gltf_node *node, gft_json_value json) {
    if (!gft_json->member(json, "matrix")) {
        return compose(node->translation, node->rotation, node->scale);
    }
    gft_affine transform;
    for (size_t row = 0; row < 3; row++) {
        const float *column = node->matrix + row;
        transform.rows[row] = (gft_vec4){column[0], column[4], column[8], column[12]};
    }
    return transform;
}

static bool place(gltf_file *file, gltf_mesh_range meshes, const gft_affine *transform,
                  gft_json_value json) {
    for (uint32_t i = 0; i < meshes.count; i++) {
        if (!model_add_part(&file->builder, meshes.first + i, transform)) {
            return gltf_fail(file, json, "%s", file->load->error.message);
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

static bool place_instances(gltf_file *file, gltf_mesh_range meshes, const gft_affine *node,
                            gft_json_value json) {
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
        const gft_affine transform = gft_affine_mul(node, &local);
        if (!place(file, meshes, &transform, json)) {
            return false;
        }
    }
    return true;
}

static bool place_mesh(gltf_file *file, const gltf_node *node, gft_json_value json,
                       const gft_affine *transform) {
    gltf_mesh_range meshes;
    if (!gltf_read_mesh(file, node->mesh, json, &meshes)) {
        return false;
    }
    if (node->skin != GLTF_NONE) {
        model_warn(file->load, "skins are not applied; the model is shown at rest");
    }
    const gft_json_value instances =
        gft_json->member(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
    return instances && meshes.count ? place_instances(file, meshes, transform, instances)
                                     : place(file, meshes, transform, json);
}

// In reverse, so that they come off the stack in the file's order.
static bool push(gltf_file *file, node_stack *stack, const int32_t *nodes, uint32_t count,
                 gft_json_value referrer, gft_affine parent) {
    for (uint32_t i = count; i-- > 0;) {
        if (!gft_array_push(stack, (pending_node){nodes[i], referrer, parent})) {
            return model_out_of_memory(file->load);
        }
    }
    return true;
}

static bool visit(gltf_file *file, node_stack *stack, pending_node pending) {
    gltf_node node;
    gltf_item *item = gltf_read_item(file, GLTF_NODES, pending.index, pending.referrer,
                                     gft_type_of(gltf_node), &node);
    if (!item) {
        return false;
    }
    if (item->done && item->last_scene == file->builder.scenes.count) {
        return gltf_fail(file, pending.referrer,
                         "nodes[%d] is in the scene twice: it has two parents, or is in a cycle",
                         pending.index);
    }
    if (++file->node_visits > MAX_NODE_VISITS) {
        return gltf_fail(file, item->json, "the scenes may have at most %d nodes in all",
                         MAX_NODE_VISITS);
    }
    item->done = true;
    item->last_scene = file->builder.scenes.count;
    const gft_affine local = local_transform(&node, item->json);
    const gft_affine transform = gft_affine_mul(&pending.parent, &local);
    return (node.mesh == GLTF_NONE || place_mesh(file, &node, item->json, &transform)) &&
           gltf_read_camera_and_light(file, item->json, &transform) &&
           push(file, stack, node.children.items, node.children.count, item->json, transform);
}

static bool read_scene(gltf_file *file, gft_json_value json) {
    gltf_scene scene;
    node_stack stack = {.allocator = file->load->scratch};
    bool read =
        gltf_read(file, json, gft_type_of(gltf_scene), &scene) &&
        push(file, &stack, scene.nodes.items, scene.nodes.count, json, gft_affine_identity());
    while (read && stack.count) {
        read = !gft_resource->cancelled(file->load) && visit(file, &stack, gft_array_pop(&stack));
    }
    return read && model_end_scene(&file->builder, scene.name);
}

bool gltf_read_scenes(gltf_file *file, gft_json_value root) {
    const gft_json_value chosen = gft_json->member(root, "scene");
    if (!chosen && file->lists[GLTF_SCENES].count == 0) {
        model_warn(file->load, "it has no scene, so there is nothing to show");
        return true;
    }
    int32_t index;
    bool read = gltf_read(file, chosen, gft_type_of(int32_t), &index) &&
                gltf_item_at(file, GLTF_SCENES, index, chosen);
    file->builder.default_scene = (uint32_t)index;
    for (uint32_t i = 0; read && i < file->lists[GLTF_SCENES].count; i++) {
        read = read_scene(file, file->lists[GLTF_SCENES].items[i].json);
    }
    return read;
}
