// Draw templates: each combination of a model, a material and an image, expanded into parts that
// are assigned to batches.
#include "templates.h"

#include "../gpu/compiler.h"
#include "../gpu/materials.h"
#include "../gpu/meshes.h"

static bool track_source(gft_handle resource) {
    renderer_revision *source = gft_map_put(&renderer->templates.sources, gft_handle_key(resource));
    if (source) {
        *source = revision_of(resource);
    }
    return source != NULL;
}

// Only a mask or a material's own shader can give one mesh two different shadows.
static uint32_t find_shadow_batch(uint64_t mesh_key, const gft_material_data *material,
                                  bool casts_shadow) {
    const uint32_t own = renderer->templates.batches.count;
    const bool plain =
        casts_shadow && gft_is_null(material->shader) && material->alpha_mode != GFT_ALPHA_MASK;
    const uint64_t key = gft_hash_add(mesh_key, material->double_sided);
    uint32_t *number = plain ? gft_map_put(&renderer->templates.shadow_batch_numbers, key) : NULL;
    if (number && !*number) {
        *number = own + 1;
    }
    return number ? *number - 1 : own;
}

static bool find_batch(const gft_drawable *drawable, uint32_t mesh,
                       const gft_material_data *material, uint32_t *index) {
    renderer_templates *templates = &renderer->templates;
    const uint64_t material_hash = materials_hash(material);
    const uint64_t mesh_key = gft_hash_add(gft_handle_key(drawable->model), mesh);
    uint32_t *number =
        gft_map_put(&templates->batch_numbers, gft_hash_add(mesh_key, material_hash));
    if (number && !*number) {
        const uint64_t program =
            gft_hash_add(gft_handle_key(material->shader), materials_features(material));
        const bool blended =
            (materials_features(material) & (FEATURE_BLENDED | FEATURE_GLASS)) != 0;
        const bool casts_shadow = material->casts_shadow && !blended;
        const renderer_batch batch = {
            .model = drawable->model,
            .mesh = mesh,
            .material = drawable->material,
            .image = drawable->image,
            .blended = blended,
            .casts_shadow = casts_shadow,
            .shadow_batch = find_shadow_batch(mesh_key, material, casts_shadow),
            .material_hash = material_hash,
            .rank = (uint32_t)(gft_hash_mix(program) << 20 | gft_hash_mix(material_hash) >> 44)};
        *number = gft_array_push(&templates->batches, batch) ? templates->batches.count : 0;
    }
    *index = number ? *number - 1 : 0;
    return number && *number;
}

static bool is_identity(const gft_affine *transform) {
    const gft_affine identity = gft_affine_identity();
    bool same = true;
    for (size_t i = 0; i < GFT_COUNT(identity.rows); i++) {
        const gft_vec4 a = transform->rows[i], b = identity.rows[i];
        same &= a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
    }
    return same;
}

static bool add_part(const gft_drawable *drawable, const gft_model_data *model,
                     const gft_model_part *model_part) {
    const gft_material_data material =
        materials_of(drawable->model, model_part->mesh, drawable->material, drawable->image);
    const gft_box bounds =
        meshes_bounds(drawable->model, model_part->mesh, &model->meshes[model_part->mesh]);
    renderer_part part = {
        .has_transform = !is_identity(&model_part->transform),
        .transform = model_part->transform,
        .center = gft_box_center(bounds),
        .half_size = gft_vec3_scale(gft_box_size(bounds), 0.5f),
        .color = material.base_color,
        .emissive = {material.emissive.r, material.emissive.g, material.emissive.b},
        // content/shaders/surface.glsl unpacks this.
        .finish = 2 * gft_round(255 * gft_clamp(material.metallic, 0, 1)) +
                  gft_clamp(material.roughness, 0, 1)};
    return find_batch(drawable, model_part->mesh, &material, &part.batch) &&
           gft_array_push(&renderer->templates.parts, part);
}

static bool add_template(const gft_drawable *drawable) {
    renderer_templates *templates = &renderer->templates;
    const gft_model_data *model = gft_model_get(drawable->model);
    const renderer_template draw_template = {drawable->model, drawable->material, drawable->image,
                                             templates->parts.count, model ? model->part_count : 0};
    bool added = track_source(gft_handle_of(draw_template.model)) &&
                 track_source(gft_handle_of(draw_template.material)) &&
                 track_source(gft_handle_of(draw_template.image));
    for (uint32_t i = 0; added && i < draw_template.count; i++) {
        added = add_part(drawable, model, &model->parts[i]);
    }
    return added && gft_array_push(&templates->list, draw_template);
}

uint32_t templates_find(const gft_drawable *drawable) {
    const uint64_t key =
        gft_hash_add(gft_hash_add(gft_handle_key(drawable->model), gft_handle_key(drawable->image)),
                     gft_handle_key(drawable->material));
    uint32_t *number = gft_map_put(&renderer->templates.numbers, key);
    if (number && !*number && add_template(drawable)) {
        *number = renderer->templates.list.count;
    }
    return number && *number ? *number - 1 : NO_TEMPLATE;
}

bool templates_are_outdated(void) {
    renderer_templates *templates = &renderer->templates;
    bool outdated = templates->outdated;
    if (templates->revision == gft_resource->revision()) {
        return outdated;
    }
    templates->revision = gft_resource->revision();
    for (uint32_t slot = 0; !outdated && slot < templates->sources.capacity; slot++) {
        const renderer_revision *then = &templates->sources.items[slot];
        if (gft_map_used(&templates->sources, slot)) {
            const renderer_revision now = revision_of(then->resource);
            outdated = now.version != then->version || !gft_same(now.resource, then->resource);
        }
    }
    return outdated;
}

void templates_clear(void) {
    renderer_templates *templates = &renderer->templates;
    gft_map_free(&templates->numbers);
    gft_map_free(&templates->batch_numbers);
    gft_map_free(&templates->shadow_batch_numbers);
    gft_map_free(&templates->sources);
    templates->list.count = templates->parts.count = templates->batches.count = 0;
    templates->outdated = false;
    templates->list.allocator = templates->parts.allocator = templates->batches.allocator =
        renderer->heap;
    templates->numbers.allocator = templates->batch_numbers.allocator = renderer->heap;
    templates->sources.allocator = templates->shadow_batch_numbers.allocator = renderer->heap;
}
