// Turns a view's list into instanced draw calls.
#include "submit.h"

#include "../gpu/materials.h"
#include "../gpu/meshes.h"
#include "../gpu/programs.h"
#include "../gpu/stream.h"

static bool is_shadow_pass(const submission *pass) {
    return (pass->features & FEATURE_DEPTH_ONLY) != 0;
}

static bool is_deforming(const draw_run *run) {
    return renderer->templates.batches.items[run->batch].deformations != 0;
}

// False if memory ran out.
static bool upload_addresses(submission *pass) {
    const view_list *list = &pass->list;
    uint32_t count = 0;
    for (uint32_t i = 0; pass->poses && i < list->runs.count; i++) {
        list->runs.items[i].first_pose = count;
        count += is_deforming(&list->runs.items[i]) ? list->runs.items[i].count : 0;
    }
    pose_address *mapped = count ? stream_open(count * sizeof *mapped) : NULL;
    for (uint32_t i = 0; mapped && i < list->runs.count; i++) {
        const draw_run *run = &list->runs.items[i];
        for (uint32_t k = 0, end = is_deforming(run) ? run->count : 0; k < end; k++) {
            mapped[run->first_pose + k] = pass->poses[list->instances[run->first + k]];
        }
    }
    pass->addresses = mapped ? stream_close() : 0;
    return mapped || !count;
}

void submit_prepare(submission *pass) {
    view_list *list = &pass->list;
    pass->bound.out_of_memory |= !view_list_build(list, pass->from, is_shadow_pass(pass));
    if (!is_shadow_pass(pass)) {
        renderer->counting.culled += instance_count() - list->count;
    }
    pass->instances =
        list->count ? stream_copy(list->instances, list->count * sizeof *list->instances) : 0;
    if (!pass->instances || !upload_addresses(pass)) {
        pass->bound.out_of_memory |= list->count > 0;
        *list = (view_list){0};
    }
}

static uint32_t features_of(const submission *pass, const gft_material_data *material,
                            const renderer_mesh *mesh) {
    const uint32_t own = materials_features(material);
    if (is_shadow_pass(pass)) {
        return FEATURE_DEPTH_ONLY |
               (own & FEATURE_MASKED ? own & (FEATURE_MASKED | FEATURE_TEXTURED) : 0);
    }
    const uint32_t unlit_features = FEATURE_FINE | FEATURE_PANORAMA;
    return own |
           (own & (FEATURE_NORMAL_MAP | FEATURE_COAT_NORMAL_MAP) && mesh->tangents
                ? FEATURE_TANGENTS
                : 0) |
           (material->unlit ? pass->features & unlit_features : pass->features);
}

// The renderer's samplers in a lit fragment shader that reads the light grid.
static int count_samplers(uint32_t features) {
    const uint32_t maps = (FEATURE_COAT_NORMAL_MAP << 1) - 1;
    int count = GRID_SAMPLERS;
    for (uint32_t rest = features & (maps | FEATURE_SHADOWED | FEATURE_PANORAMA); rest;
         rest >>= 1) {
        count += (int)(rest & 1);
    }
    return count;
}

// A shader's own samplers can be counted only once it is linked, so room is left for all of them.
static uint32_t fit_samplers(const submission *pass, const gft_material_data *material,
                             uint32_t features) {
    const bool may_have_own = !gft_is_null(material->shader) || material->parameter_list;
    const bool lacks_samplers = may_have_own && (features & FEATURE_LIGHTS) &&
                                count_samplers(features) + CUSTOM_SAMPLERS > GUARANTEED_SAMPLERS;
    return lacks_samplers && light_grid_spare_samplers(pass->lights) ? features | FEATURE_UNBINNED
                                                                     : features;
}

// The mesh that is shown may be that of the model's version before.
static uint32_t deformations_of(const renderer_batch *batch, const renderer_mesh *mesh) {
    return batch->deformations & ((mesh->influences.texture ? FEATURE_SKINNED : 0u) |
                                  (mesh->offsets.texture ? FEATURE_MORPHED : 0u));
}

// False if it is not ready to be drawn.
static bool bind_material(submission *pass, const renderer_batch *batch,
                          const renderer_mesh *mesh) {
    const uint32_t deformations = deformations_of(batch, mesh);
    const uint64_t material_hash =
        gft_hash_add(batch->material_hash, deformations | mesh->tangents);
    if (material_hash == pass->material_hash) {
        return true;
    }
    const gft_material_data material =
        materials_of(batch->model, batch->mesh, batch->material, batch->image);
    const gft_shader shader =
        gft_is_null(material.shader) ? renderer->standard_shader : material.shader;
    const uint32_t features = features_of(pass, &material, mesh) | deformations;
    const renderer_program *program =
        programs_find(shader, fit_samplers(pass, &material, features));
    program = program ? program : programs_error();
    if (bind_program(&pass->bound, program->name)) {
        glUniformMatrix4fv(program->view_projection, 1, GL_FALSE, pass->from->view_projection);
    }
    const bool ready = materials_bind(&pass->bound, program, &material);
    pass->material_hash = ready ? material_hash : 0;
    pass->double_sided = material.double_sided;
    return ready;
}

static void count_draw(const submission *pass, const renderer_mesh *mesh, uint32_t instances) {
    gft_render_counts *counts = &renderer->counting;
    const uint64_t triangles =
        mesh->mode == GL_TRIANGLES ? (uint64_t)instances * (mesh->index_count / 3) : 0;
    if (is_shadow_pass(pass)) {
        counts->shadow_draws++;
        counts->shadow_triangles += triangles;
    } else {
        counts->draws++;
        counts->instances += instances;
        counts->triangles += triangles;
    }
}

static void draw(submission *pass, const draw_run *run) {
    const renderer_batch *batch = &renderer->templates.batches.items[run->batch];
    bool rebound;
    const renderer_mesh *mesh = meshes_find(batch->model, batch->mesh, batch->deformed, &rebound);
    pass->bound.vertex_array = rebound ? 0 : pass->bound.vertex_array;
    pass->bound.out_of_memory |= !mesh;
    // A mesh appears once it has been fully uploaded.
    if (!mesh || !mesh->index_count || !bind_material(pass, batch, mesh)) {
        return;
    }
    bind_faces(&pass->bound, run->mirrored, pass->double_sided);
    bind_mesh(&pass->bound, mesh);
    // GL 3.3 cannot start a draw at a later instance, so the attribute is pointed there.
    glBindBuffer(GL_ARRAY_BUFFER, pass->instances);
    glVertexAttribIPointer(ATTRIBUTE_INSTANCE, 1, GL_INT, 0,
                           buffer_offset(run->first * sizeof(uint32_t)));
    if (deformations_of(batch, mesh)) {
        glBindBuffer(GL_ARRAY_BUFFER, pass->addresses);
        glEnableVertexAttribArray(ATTRIBUTE_POSE);
        glVertexAttribIPointer(ATTRIBUTE_POSE, 2, GL_INT, 0,
                               buffer_offset(run->first_pose * sizeof(pose_address)));
    } else if (batch->deformed) {
        glDisableVertexAttribArray(ATTRIBUTE_POSE);
    }
    glDrawElementsInstanced(mesh->mode, (GLsizei)mesh->index_count, GL_UNSIGNED_INT, NULL,
                            (GLsizei)run->count);
    count_draw(pass, mesh, run->count);
}

static void draw_runs(submission *pass, uint32_t begin, uint32_t end) {
    pass->material_hash = 0;
    for (uint32_t i = begin; i < end; i++) {
        draw(pass, &pass->list.runs.items[i]);
    }
}

void submit_opaque(submission *pass) {
    draw_runs(pass, 0, pass->list.opaque_runs);
}

void submit_blended(submission *pass) {
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    draw_runs(pass, pass->list.opaque_runs, pass->list.runs.count);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}
