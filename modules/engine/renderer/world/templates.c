// What each combination of a model, a material and an image comes to: pieces, in batches.
#include "templates.h"

#include "../gpu/compiler.h"
#include "../gpu/materials.h"
#include "../gpu/meshes.h"

static bool follow(gft_handle resource) {
    renderer_source *source = gft_map_put(&renderer->looks.sources, gft_handle_key(resource));
    if (source) {
        *source = revision_of(resource);
    }
    return source != NULL;
}

// Only a mask or a material's own shader can give one mesh two different shadows.
static uint32_t twin_of(uint64_t mesh_key, const gft_material_data *material, bool casts_shadow) {
    const uint32_t own = renderer->looks.batches.count;
    const bool plain =
        casts_shadow && gft_is_null(material->shader) && material->alpha_mode != GFT_ALPHA_MASK;
    const uint64_t key = gft_hash_add(mesh_key, material->double_sided);
    uint32_t *number = plain ? gft_map_put(&renderer->looks.twin_numbers, key) : NULL;
    if (number && !*number) {
        *number = own + 1;
    }
    return number ? *number - 1 : own;
}

static bool find_batch(const gft_drawable *drawable, uint32_t mesh,
                       const gft_material_data *material, uint32_t *index) {
    renderer_looks *looks = &renderer->looks;
    const uint64_t style = materials_hash(material);
    const uint64_t mesh_key = gft_hash_add(gft_handle_key(drawable->model), mesh);
    uint32_t *number = gft_map_put(&looks->batch_numbers, gft_hash_add(mesh_key, style));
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
            .twin = twin_of(mesh_key, material, casts_shadow),
            .style = style,
            .rank = (uint32_t)(gft_hash_mix(program) << 20 | gft_hash_mix(style) >> 44)};
        *number = gft_array_push(&looks->batches, batch) ? looks->batches.count : 0;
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

static bool add_piece(const gft_drawable *drawable, const gft_model_data *model,
                      const gft_model_part *part) {
    const gft_material_data material =
        materials_of(drawable->model, part->mesh, drawable->material, drawable->image);
    const gft_box bounds = meshes_bounds(drawable->model, part->mesh, &model->meshes[part->mesh]);
    renderer_piece piece = {
        .placed = !is_identity(&part->transform),
        .transform = part->transform,
        .center = gft_box_center(bounds),
        .half_size = gft_vec3_scale(gft_box_size(bounds), 0.5f),
        .color = material.base_color,
        .emissive = {material.emissive.r, material.emissive.g, material.emissive.b},
        // As content/shaders/surface.glsl takes it apart.
        .finish = 2 * gft_round(255 * gft_clamp(material.metallic, 0, 1)) +
                  gft_clamp(material.roughness, 0, 1)};
    return find_batch(drawable, part->mesh, &material, &piece.batch) &&
           gft_array_push(&renderer->looks.pieces, piece);
}

static bool add_look(const gft_drawable *drawable) {
    renderer_looks *looks = &renderer->looks;
    const gft_model_data *model = gft_model_get(drawable->model);
    const renderer_look look = {drawable->model, drawable->material, drawable->image,
                                looks->pieces.count, model ? model->part_count : 0};
    bool added = follow(gft_handle_of(look.model)) && follow(gft_handle_of(look.material)) &&
                 follow(gft_handle_of(look.image));
    for (uint32_t i = 0; added && i < look.count; i++) {
        added = add_piece(drawable, model, &model->parts[i]);
    }
    return added && gft_array_push(&looks->list, look);
}

uint32_t looks_find(const gft_drawable *drawable) {
    const uint64_t key =
        gft_hash_add(gft_hash_add(gft_handle_key(drawable->model), gft_handle_key(drawable->image)),
                     gft_handle_key(drawable->material));
    uint32_t *number = gft_map_put(&renderer->looks.numbers, key);
    if (number && !*number && add_look(drawable)) {
        *number = renderer->looks.list.count;
    }
    return number && *number ? *number - 1 : NO_LOOK;
}

bool looks_are_outdated(void) {
    renderer_looks *looks = &renderer->looks;
    bool outdated = looks->outdated;
    if (looks->revision == gft_resource->revision()) {
        return outdated;
    }
    looks->revision = gft_resource->revision();
    for (uint32_t slot = 0; !outdated && slot < looks->sources.capacity; slot++) {
        const renderer_source *then = &looks->sources.items[slot];
        if (gft_map_used(&looks->sources, slot)) {
            const renderer_source now = revision_of(then->resource);
            outdated = now.version != then->version || !gft_same(now.resource, then->resource);
        }
    }
    return outdated;
}

void looks_clear(void) {
    renderer_looks *looks = &renderer->looks;
    gft_map_free(&looks->numbers);
    gft_map_free(&looks->batch_numbers);
    gft_map_free(&looks->twin_numbers);
    gft_map_free(&looks->sources);
    looks->list.count = looks->pieces.count = looks->batches.count = 0;
    looks->outdated = false;
    looks->list.allocator = looks->pieces.allocator = looks->batches.allocator = renderer->heap;
    looks->numbers.allocator = looks->batch_numbers.allocator = renderer->heap;
    looks->sources.allocator = looks->twin_numbers.allocator = renderer->heap;
}
