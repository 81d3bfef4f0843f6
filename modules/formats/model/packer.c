// Packs a model as a header, its materials, its meshes, its scenes and its rig. Unpacking goes
// through the builder, which checks the limits and measures it.
#include "loaders.h"
#include "rig/rig.h"

GFT_STRUCT(packed_model,
    (uint32_t, materials),
    (uint32_t, meshes),
    (uint32_t, scenes),
    (uint32_t, default_scene),
    (bool, has_rig));
GFT_STRUCT(packed_mesh,
    (uint32_t, vertices),
    (uint32_t, indices),
    (uint32_t, material),
    (uint32_t, topology),
    (bool, has_second_uvs),
    (bool, has_tangents),
    (bool, is_deformed));
GFT_STRUCT(packed_scene,
    (gft_name, name),
    (uint32_t, parts),
    (uint32_t, cameras),
    (uint32_t, lights));
GFT_STRUCT(packed_part, (uint32_t, mesh), (gft_affine, transform));
GFT_STRUCT(packed_camera,
    (gft_name, name),
    (gft_affine, transform),
    (bool, orthographic),
    (float, field_of_view),
    (float, height),
    (float, aspect),
    (float, near_clip),
    (float, far_clip));
GFT_STRUCT(packed_light,
    (gft_name, name),
    (gft_affine, transform),
    (gft_light_kind, kind),
    (gft_color, color),
    (float, intensity),
    (float, range),
    (float, inner_cone),
    (float, outer_cone));

// Each of the three above begins as the struct that it stands for, which is never to change but in
// its spare words.
#define BEGINS_AS(Packed, Struct, last) \
    GFT_STATIC_ASSERT(offsetof(Packed, last) == offsetof(Struct, last) && \
                          sizeof(Packed) <= sizeof(Struct), \
                      #Packed)
BEGINS_AS(packed_part, gft_model_part, transform);
BEGINS_AS(packed_camera, gft_model_camera, far_clip);
BEGINS_AS(packed_light, gft_model_light, outer_cone);

static void pack_mesh(gft_packing *packing, const gft_mesh *mesh) {
    const uint32_t count = mesh->vertex_count;
    const packed_mesh header = {count,
                                mesh->index_count,
                                mesh->material,
                                mesh->topology,
                                mesh->second_uvs != NULL,
                                mesh->tangents != NULL,
                                mesh->deformation != NULL};
    gft_resource->pack_value(packing, gft_type_of(packed_mesh), &header);
    gft_resource->pack_bytes(packing, mesh->vertices, count, sizeof(gft_vertex));
    gft_resource->pack_bytes(packing, mesh->indices, mesh->index_count, sizeof(uint32_t));
    gft_resource->pack_bytes(packing, mesh->second_uvs, mesh->second_uvs ? count : 0,
                             sizeof(gft_vec2));
    gft_resource->pack_bytes(packing, mesh->tangents, mesh->tangents ? count : 0, sizeof(gft_vec4));
    if (mesh->deformation) {
        model_pack_deformation(packing, mesh);
    }
}

static void pack_scene(gft_packing *packing, const gft_model_scene *scene) {
    const packed_scene header = {scene->name, scene->part_count, scene->camera_count,
                                 scene->light_count};
    gft_resource->pack_value(packing, gft_type_of(packed_scene), &header);
    for (uint32_t i = 0; i < scene->part_count; i++) {
        gft_resource->pack_value(packing, gft_type_of(packed_part), &scene->parts[i]);
    }
    for (uint32_t i = 0; i < scene->camera_count; i++) {
        gft_resource->pack_value(packing, gft_type_of(packed_camera), &scene->cameras[i]);
    }
    for (uint32_t i = 0; i < scene->light_count; i++) {
        gft_resource->pack_value(packing, gft_type_of(packed_light), &scene->lights[i]);
    }
}

static void pack(gft_packing *packing, const void *data) {
    const gft_model_data *model = data;
    // Code that fills in only what is drawn gives no scenes.
    const gft_model_scene drawn = {.parts = model->parts, .part_count = model->part_count};
    const packed_model header = {model->material_count, model->mesh_count,
                                 model->scene_count ? model->scene_count : 1, model->default_scene,
                                 model->rig != NULL};
    gft_resource->pack_value(packing, gft_type_of(packed_model), &header);
    for (uint32_t i = 0; i < model->material_count; i++) {
        gft_material_pack(packing, &model->materials[i]);
    }
    for (uint32_t i = 0; i < model->mesh_count; i++) {
        pack_mesh(packing, &model->meshes[i]);
    }
    for (uint32_t i = 0; i < header.scenes; i++) {
        pack_scene(packing, model->scene_count ? &model->scenes[i] : &drawn);
        if (model->rig && i == model->default_scene) {
            model_pack_rig(packing, model->rig, model->part_count);
        }
    }
}

static bool unpack_mesh(model_builder *builder) {
    gft_load *load = builder->load;
    packed_mesh header = {0};
    if (!gft_resource->unpack_value(load, gft_type_of(packed_mesh), &header) ||
        !model_check_limits(builder, header.vertices, header.indices / 3)) {
        return false;
    }
    if (header.material >= builder->materials.count || header.topology > GFT_TOPOLOGY_POINTS ||
        !header.indices) {
        return gft_fail(&load->error,
                        "a mesh has no shapes, or an impossible material or topology");
    }
    const uint32_t count = header.vertices;
    model_geometry geometry = {.vertices.count = count,
                               .indices.count = header.indices,
                               .material = header.material,
                               .topology = (gft_topology)header.topology};
    geometry.vertices.items = gft_resource->unpack_bytes(load, count, sizeof(gft_vertex));
    geometry.indices.items = gft_resource->unpack_bytes(load, header.indices, sizeof(uint32_t));
    if (header.has_second_uvs) {
        geometry.second_uvs = gft_resource->unpack_bytes(load, count, sizeof(gft_vec2));
    }
    if (header.has_tangents) {
        geometry.tangents = gft_resource->unpack_bytes(load, count, sizeof(gft_vec4));
    }
    gft_box bounds;
    return geometry.vertices.items && geometry.indices.items &&
           (geometry.second_uvs || !header.has_second_uvs) &&
           (geometry.tangents || !header.has_tangents) && model_add_mesh(builder, &geometry) &&
           gft_mesh_check(&gft_array_last(&builder->meshes), &bounds, &load->error) &&
           (!header.is_deformed ||
            model_unpack_deformation(load, &gft_array_last(&builder->meshes)));
}

static bool unpack_scene(model_builder *builder) {
    gft_load *load = builder->load;
    packed_scene header = {0};
    bool read = gft_resource->unpack_value(load, gft_type_of(packed_scene), &header);
    for (uint32_t i = 0; read && i < header.parts; i++) {
        packed_part part = {0};
        read =
            gft_resource->unpack_value(load, gft_type_of(packed_part), &part) &&
            (part.mesh < builder->meshes.count || gft_fail(&load->error, "a part has no mesh")) &&
            model_add_part(builder, part.mesh, &part.transform);
    }
    for (uint32_t i = 0; read && i < header.cameras; i++) {
        gft_model_camera camera = {0};
        read = gft_resource->unpack_value(load, gft_type_of(packed_camera), &camera) &&
               (gft_array_push(&builder->cameras, camera) || model_out_of_memory(load));
    }
    for (uint32_t i = 0; read && i < header.lights; i++) {
        gft_model_light light = {0};
        read = gft_resource->unpack_value(load, gft_type_of(packed_light), &light) &&
               (gft_array_push(&builder->lights, light) || model_out_of_memory(load));
    }
    return read && model_end_scene(builder, header.name);
}

static bool unpack_rig(model_builder *builder, uint32_t first_part) {
    gft_rig *rig = model_unpack_rig(builder->load, builder->parts.count - first_part);
    return rig && model_place_by_rig(builder, rig, first_part);
}

static bool unpack(gft_load *load) {
    model_builder builder = model_begin(load);
    packed_model header = {0};
    bool read = gft_resource->unpack_value(load, gft_type_of(packed_model), &header) &&
                (header.default_scene < header.scenes ||
                 gft_fail(&load->error, "it lacks its default scene"));
    for (uint32_t i = 0, index; read && i < header.materials; i++) {
        gft_material_data material;
        read =
            gft_material_unpack(load, &material) && model_add_material(&builder, &material, &index);
    }
    for (uint32_t i = 0; read && i < header.meshes; i++) {
        read = unpack_mesh(&builder);
    }
    for (uint32_t i = 0; read && i < header.scenes; i++) {
        const uint32_t first_part = builder.parts.count;
        read = unpack_scene(&builder) &&
               (!header.has_rig || i != header.default_scene || unpack_rig(&builder, first_part));
    }
    builder.default_scene = header.default_scene;
    return read && model_finish(&builder);
}

void model_attach_packer(void) {
    gft_resource->packer(
        &(gft_packer){.type = gft_type_of(gft_model), .pack = pack, .unpack = unpack});
}
