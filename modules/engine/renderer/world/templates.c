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

// How a part's mesh is drawn.
typedef struct mesh_use {
    uint32_t mesh;
    bool deformed;
    uint32_t deformations;
} mesh_use;

static mesh_use use_of(const gft_model_data *model, uint32_t part, bool posed) {
    const uint32_t mesh = model->parts[part].mesh;
    const gft_deformation *bound = posed ? model->meshes[mesh].deformation : NULL;
    const bool skinned = bound && model->rig->parts[part].skin != GFT_NO_INDEX;
    const bool morphed = bound && bound->first_offsets;
    return (mesh_use){mesh, bound != NULL,
                      (skinned ? FEATURE_SKINNED : 0u) | (morphed ? FEATURE_MORPHED : 0u)};
}

static bool find_batch(const renderer_template *owner, mesh_use use,
                       const gft_material_data *material, uint32_t *index) {
    renderer_templates *templates = &renderer->templates;
    const uint64_t material_hash = materials_hash(material);
    const uint64_t mesh_key = gft_hash_add(
        gft_handle_key(owner->model), (uint64_t)(use.deformations | use.deformed) << 32 | use.mesh);
    uint32_t *number =
        gft_map_put(&templates->batch_numbers, gft_hash_add(mesh_key, material_hash));
    if (number && !*number) {
        const uint64_t program = gft_hash_add(gft_handle_key(material->shader),
                                              materials_features(material) | use.deformations);
        const bool blended =
            (materials_features(material) & (FEATURE_BLENDED | FEATURE_GLASS)) != 0;
        const bool casts_shadow = material->casts_shadow && !blended;
        const renderer_batch batch = {
            .model = owner->model,
            .mesh = use.mesh,
            .material = owner->material,
            .image = owner->image,
            .deformed = use.deformed,
            .deformations = use.deformations,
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

static bool add_part(const renderer_template *owner, const gft_model_data *model, uint32_t index) {
    const gft_model_part *model_part = &model->parts[index];
    const mesh_use use = use_of(model, index, owner->posed);
    const gft_material_data material =
        materials_of(owner->model, use.mesh, owner->material, owner->image);
    const gft_box bounds = meshes_bounds(owner->model, use.mesh, &model->meshes[use.mesh]);
    renderer_part part = {
        .has_transform = !gft_affine_is_identity(&model_part->transform),
        .deformed = use.deformed,
        .transform = model_part->transform,
        .center = gft_box_center(bounds),
        .half_size = gft_vec3_scale(gft_box_size(bounds), 0.5f),
        .color = material.base_color,
        .emissive = {material.emissive.r, material.emissive.g, material.emissive.b},
        // content/shaders/surface.glsl unpacks this.
        .finish = 2 * gft_round(255 * gft_clamp(material.metallic, 0, 1)) +
                  gft_clamp(material.roughness, 0, 1)};
    return find_batch(owner, use, &material, &part.batch) &&
           gft_array_push(&renderer->templates.parts, part);
}

// Three for each joint, and one for each morph weight.
static uint32_t count_pose_texels(const gft_rig *rig) {
    uint32_t texels = rig->weight_count;
    for (uint32_t i = 0; i < rig->skin_count; i++) {
        texels += 3 * rig->skins[i].joint_count;
    }
    return texels;
}

static bool add_template(const gft_drawable *drawable, bool animated) {
    renderer_templates *templates = &renderer->templates;
    const gft_model_data *model = gft_model_get(drawable->model);
    const bool posed = animated && templates->may_pose && model && model->rig &&
                       gft_resource_has_loaded(gft_handle_of(drawable->model));
    const renderer_template draw_template = {.model = drawable->model,
                                             .material = drawable->material,
                                             .image = drawable->image,
                                             .animated = animated,
                                             .posed = posed,
                                             .first = templates->parts.count,
                                             .count = model ? model->part_count : 0,
                                             .pose_texels =
                                                 posed ? count_pose_texels(model->rig) : 0};
    if (animated && !templates->may_pose && !renderer->missed_animation) {
        renderer->missed_animation = true;
        gft_log_warning("an entity has an animator, but stays at rest: the module \"animation\" is "
                        "not running");
    }
    bool added = track_source(gft_handle_of(draw_template.model)) &&
                 track_source(gft_handle_of(draw_template.material)) &&
                 track_source(gft_handle_of(draw_template.image));
    for (uint32_t i = 0; added && i < draw_template.count; i++) {
        added = add_part(&draw_template, model, i);
    }
    return added && gft_array_push(&templates->list, draw_template);
}

uint32_t templates_find(const gft_drawable *drawable, bool animated) {
    const uint64_t key =
        gft_hash_add(gft_hash_add(gft_handle_key(drawable->model), gft_handle_key(drawable->image)),
                     gft_handle_key(drawable->material));
    uint32_t *number = gft_map_put(&renderer->templates.numbers, gft_hash_add(key, animated));
    if (number && !*number && add_template(drawable, animated)) {
        *number = renderer->templates.list.count;
    }
    return number && *number ? *number - 1 : NO_TEMPLATE;
}

bool templates_are_outdated(void) {
    renderer_templates *templates = &renderer->templates;
    bool outdated = templates->outdated || templates->may_pose != (gft_animation != NULL);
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
    templates->may_pose = gft_animation != NULL;
    templates->list.allocator = templates->parts.allocator = templates->batches.allocator =
        renderer->heap;
    templates->numbers.allocator = templates->batch_numbers.allocator = renderer->heap;
    templates->sources.allocator = templates->shadow_batch_numbers.allocator = renderer->heap;
}
