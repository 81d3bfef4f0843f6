// Assembles a model, within the limits, and measures it.
#include "builder.h"

// Bounds are exact up to this many placed vertices. Past that, a part counts with its mesh's box,
// so that a million instances of a large mesh do not take hours to measure.
enum { MAX_MEASURED_VERTICES = 200000000 };

model_builder model_begin(gft_load *load) {
    return (model_builder){.load = load,
                           .meshes.allocator = load->allocator,
                           .materials.allocator = load->allocator,
                           .parts.allocator = load->allocator,
                           .cameras.allocator = load->allocator,
                           .lights.allocator = load->allocator,
                           .scenes.allocator = load->allocator,
                           .texture_requests.allocator = load->scratch,
                           .posed_meshes.allocator = load->scratch};
}

model_geometry model_begin_geometry(const model_builder *builder, uint32_t material) {
    return (model_geometry){.vertices.allocator = builder->load->allocator,
                            .indices.allocator = builder->load->allocator,
                            .material = material};
}

bool model_check_limits(model_builder *builder, uint64_t vertices, uint64_t triangles) {
    builder->counted_vertices += vertices;
    builder->counted_triangles += triangles;
    return (builder->counted_vertices <= MODEL_MAX_VERTICES &&
            builder->counted_triangles <= MODEL_MAX_TRIANGLES) ||
           gft_fail(&builder->load->error,
                    "a model may have at most %d vertices and %d triangles; split or simplify it",
                    MODEL_MAX_VERTICES, MODEL_MAX_TRIANGLES);
}

bool model_add_mesh(model_builder *builder, const model_geometry *geometry) {
    gft_mesh mesh = {.vertices = geometry->vertices.items,
                     .indices = geometry->indices.items,
                     .vertex_count = geometry->vertices.count,
                     .index_count = geometry->indices.count,
                     .material = geometry->material,
                     .bounds = gft_box_empty(),
                     .topology = geometry->topology,
                     .second_uvs = geometry->second_uvs,
                     .tangents = geometry->tangents,
                     .deformation = geometry->deformation};
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        mesh.bounds = gft_box_grow(mesh.bounds, mesh.vertices[i].position);
    }
    return gft_array_push(&builder->meshes, mesh) || model_out_of_memory(builder->load);
}

bool model_add_material(model_builder *builder, const gft_material_data *material,
                        uint32_t *index) {
    *index = builder->materials.count;
    return gft_array_push(&builder->materials, *material) || model_out_of_memory(builder->load);
}

bool model_check_reach(const model_builder *builder, uint32_t mesh, const gft_affine *transform) {
    const gft_box reach = gft_affine_box(transform, builder->meshes.items[mesh].bounds);
    return (gft_vec3_is_finite(reach.min) && gft_vec3_is_finite(reach.max)) ||
           gft_fail(&builder->load->error, "a mesh reaches beyond the range of a float");
}

bool model_add_part(model_builder *builder, uint32_t mesh, const gft_affine *transform) {
    if (builder->parts.count == MODEL_MAX_PARTS) {
        return gft_fail(&builder->load->error, "a model may place its meshes at most %d times",
                        MODEL_MAX_PARTS);
    }
    if (!model_check_reach(builder, mesh, transform)) {
        return false;
    }
    return gft_array_push(&builder->parts,
                          (gft_model_part){.mesh = mesh, .transform = *transform}) ||
           model_out_of_memory(builder->load);
}

bool model_request_texture(model_builder *builder, size_t slot, model_image image) {
    return gft_array_push(&builder->texture_requests,
                          (model_texture_request){builder->materials.count, slot, image}) ||
           model_out_of_memory(builder->load);
}

bool model_end_scene(model_builder *builder, gft_name name) {
    const gft_model_scene ends = {.name = name,
                                  .part_count = builder->parts.count,
                                  .camera_count = builder->cameras.count,
                                  .light_count = builder->lights.count};
    return gft_array_push(&builder->scenes, ends) || model_out_of_memory(builder->load);
}

// The arrays have stopped moving, so each scene can point at its share.
static void divide_among_scenes(const model_builder *builder) {
    gft_model_scene before = {0};
    for (uint32_t i = 0; i < builder->scenes.count; i++) {
        gft_model_scene *scene = &builder->scenes.items[i];
        const gft_model_scene ends = *scene;
        scene->part_count -= before.part_count;
        scene->camera_count -= before.camera_count;
        scene->light_count -= before.light_count;
        scene->parts = scene->part_count ? builder->parts.items + before.part_count : NULL;
        scene->cameras = scene->camera_count ? builder->cameras.items + before.camera_count : NULL;
        scene->lights = scene->light_count ? builder->lights.items + before.light_count : NULL;
        before = ends;
    }
}

static gft_box placed_bounds(const gft_mesh *mesh, const gft_affine *transform) {
    const gft_affine identity = gft_affine_identity();
    // By its bytes, since a miss only takes the longer way.
    if (memcmp((const char *)transform, (const char *)&identity, sizeof identity) == 0) {
        return mesh->bounds;
    }
    gft_box bounds = gft_box_empty();
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        bounds = gft_box_grow(bounds, gft_affine_point(transform, mesh->vertices[i].position));
    }
    return bounds;
}

bool model_finish(model_builder *builder) {
    gft_model_data *model = gft_new(builder->load->allocator, gft_model_data, 1);
    model_builder *draft = gft_new(builder->load->scratch, model_builder, 1);
    if (!model || !draft || (!builder->scenes.count && !model_end_scene(builder, (gft_name){0}))) {
        return model_out_of_memory(builder->load);
    }
    divide_among_scenes(builder);
    const gft_model_scene *shown = &builder->scenes.items[builder->default_scene];
    *model = (gft_model_data){.meshes = builder->meshes.items,
                              .materials = builder->materials.items,
                              .parts = shown->parts,
                              .mesh_count = builder->meshes.count,
                              .material_count = builder->materials.count,
                              .part_count = shown->part_count,
                              .scenes = builder->scenes.items,
                              .scene_count = builder->scenes.count,
                              .default_scene = builder->default_scene,
                              .rig = builder->rig};
    uint64_t measured = 0;
    for (uint32_t i = 0; i < model->part_count; i++) {
        const gft_model_part *part = &model->parts[i];
        const gft_mesh *mesh = &model->meshes[part->mesh];
        measured += mesh->vertex_count;
        const gft_box bounds = measured <= MAX_MEASURED_VERTICES
                                   ? placed_bounds(mesh, &part->transform)
                                   : gft_affine_box(&part->transform, mesh->bounds);
        model->bounds = i ? gft_box_union(model->bounds, bounds) : bounds;
        model->triangles += mesh->topology == GFT_TOPOLOGY_TRIANGLES ? mesh->index_count / 3 : 0;
    }
    *draft = *builder;
    builder->load->draft = draft;
    builder->load->data = model;
    return true;
}

void model_warn(gft_load *load, const char *format, ...) {
    gft_error warning;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    gft_resource->warn(load, warning.message);
}

void model_warn_if_invisible(gft_load *load, const gft_material_data *material, const char *name,
                             const char *remedy) {
    const float alpha = material->base_color.a;
    if ((material->alpha_mode == GFT_ALPHA_BLEND && alpha <= 0) ||
        (material->alpha_mode == GFT_ALPHA_MASK && alpha < material->alpha_cutoff)) {
        model_warn(load, "%s is wholly transparent, so it shows nothing; %s", name, remedy);
    }
}

gft_vec3 model_unit_normal(gft_vec3 direction) {
    if (model_is_unit(direction)) {
        return direction;
    }
    const double x = direction.x;
    const double y = direction.y;
    const double z = direction.z;
    const double length = sqrt(x * x + y * y + z * z);
    if (!(length > 0) || !isfinite(length)) {
        return GFT_UP;
    }
    return gft_vec3_make((float)(x / length), (float)(y / length), (float)(z / length));
}
