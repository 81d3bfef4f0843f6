// Turns an ordered draw list into instanced draw calls.
#include "submit.h"

#include "programs.h"
#include "uploads.h"

static const draw_item *item_at(const submission *pass, uint32_t place) {
    return &pass->list->items.items[pass->order.entries.items[place].item];
}

bool submit_prepare(submission *pass) {
    const bool casters_only = (pass->features & FEATURE_DEPTH_ONLY) != 0;
    if (!draw_list_order(pass->list, pass->from, casters_only, &pass->order)) {
        return false;
    }
    const uint32_t count = pass->order.entries.count;
    if (count == 0) {
        return true;
    }
    // Fresh storage each time, so that the GPU can go on reading the last.
    const GLsizeiptr size = (GLsizeiptr)(count * sizeof(instance));
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, size, NULL, GL_STREAM_DRAW);
    instance *instances =
        glMapBufferRange(GL_ARRAY_BUFFER, 0, size, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT);
    if (!instances) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        instances[i] = item_at(pass, i)->data;
    }
    return glUnmapBuffer(GL_ARRAY_BUFFER) != GL_FALSE;
}

static uint32_t features_of(const submission *pass, const batch *group) {
    const gft_material_data *material = group->material;
    const bool masked = material->alpha_mode == GFT_ALPHA_MASK;
    const uint32_t own = (gft_is_null(group->image) ? 0u : FEATURE_TEXTURED) |
                         (masked ? FEATURE_MASKED : 0u) |
                         (material->alpha_mode == GFT_ALPHA_BLEND ? FEATURE_BLENDED : 0u);
    if (pass->features & FEATURE_DEPTH_ONLY) {
        return FEATURE_DEPTH_ONLY | (masked ? own : 0);
    }
    return own |
           (material->unlit ? FEATURE_UNLIT | (pass->features & FEATURE_FINE) : pass->features);
}

// The `material` uniform, as content/shaders/surface.glsl reads it.
static void set_material(GLint location, const gft_material_data *material) {
    const gft_color base = material->base_color;
    // Only the base colour's texture is sampled, and the factors that go with the others would
    // alone light the whole surface, or make dull metal of it.
    const gft_material_data *plain = &gft_defaults(gft_material_data);
    const gft_color emissive =
        gft_is_null(material->emissive_texture.image) ? material->emissive : plain->emissive;
    const bool mapped = !gft_is_null(material->metallic_roughness_texture.image);
    const gft_texture *texture = &material->base_color_texture;
    const float turn = gft_radians(texture->rotation);
    const float values[4][4] = {
        {base.r, base.g, base.b, base.a},
        {emissive.r, emissive.g, emissive.b, gft_sin(turn)},
        {texture->scale.x, texture->scale.y, texture->offset.x, texture->offset.y},
        {mapped ? 0 : material->metallic, material->roughness * (mapped ? plain->roughness : 1),
         material->alpha_cutoff, gft_cos(turn)}};
    glUniform4fv(location, GFT_COUNT(values), values[0]);
}

static void bind_material(const submission *pass, const batch *group, uint32_t features) {
    const gft_material_data *material = group->material;
    // Every solid shadow is the same, so they share one program.
    const bool own_shader = !gft_is_null(material->shader) && features != FEATURE_DEPTH_ONLY;
    renderer_program program =
        programs_find(own_shader ? material->shader : renderer->standard_shader, features);
    if (!program.name) {
        program = programs_error();
    }
    glUseProgram(program.name);
    glUniformMatrix4fv(program.view_projection, 1, GL_FALSE, pass->from->view_projection);
    set_material(program.material, material);
    glFrontFace(group->mirrored ? GL_CW : GL_CCW);
    if (material->double_sided) {
        glDisable(GL_CULL_FACE);
    } else {
        glEnable(GL_CULL_FACE);
    }
}

// GL 3.3 cannot start a draw at a later instance, so the attributes are pointed there.
static void bind_instances(uint32_t first) {
    glBindBuffer(GL_ARRAY_BUFFER, renderer->instance_buffer);
    for (GLuint i = 0; i < sizeof(instance) / sizeof(gft_vec4); i++) {
        glEnableVertexAttribArray(AT_INSTANCE + i);
        glVertexAttribDivisor(AT_INSTANCE + i, 1);
        glVertexAttribPointer(AT_INSTANCE + i, 4, GL_FLOAT, GL_FALSE, sizeof(instance),
                              buffer_offset(first * sizeof(instance) + i * sizeof(gft_vec4)));
    }
}

static bool draw_run(const submission *pass, uint32_t first, uint32_t count) {
    const batch *group = &pass->list->batches.items[item_at(pass, first)->batch];
    const renderer_mesh *mesh = uploads_mesh(group->model, group->mesh);
    const gft_texture *sampling = &group->material->base_color_texture;
    const uint32_t features = features_of(pass, group);
    const bool textured = (features & FEATURE_TEXTURED) != 0;
    glActiveTexture(GL_TEXTURE0 + UNIT_BASE_COLOR);
    const uint32_t *texture = textured ? uploads_texture(group->image) : NULL;
    if (!mesh || (textured && (!texture || !uploads_bind_sampler(UNIT_BASE_COLOR, sampling)))) {
        return false;
    }
    if (!mesh->layout || (texture && !*texture)) {
        return true; // it appears when it has all been uploaded
    }
    if (texture) {
        glBindTexture(GL_TEXTURE_2D, *texture);
    }
    bind_material(pass, group, features);
    uploads_bind_mesh(mesh, sampling);
    bind_instances(first);
    glDrawElementsInstanced(mesh->mode, (GLsizei)mesh->index_count, GL_UNSIGNED_INT, NULL,
                            (GLsizei)count);
    if (!(pass->features & FEATURE_DEPTH_ONLY)) {
        renderer->draws++;
        renderer->instances += count;
        renderer->triangles +=
            mesh->mode == GL_TRIANGLES ? (uint64_t)count * (mesh->index_count / 3) : 0;
    }
    return true;
}

static bool draw_runs(const submission *pass, uint32_t begin, uint32_t end) {
    bool complete = true;
    while (begin < end) {
        uint32_t next = begin + 1;
        while (next < end && item_at(pass, next)->batch == item_at(pass, begin)->batch) {
            next++;
        }
        complete &= draw_run(pass, begin, next - begin);
        begin = next;
    }
    return complete;
}

bool submit_opaque(const submission *pass) {
    return draw_runs(pass, 0, pass->order.opaque_count);
}

bool submit_blended(const submission *pass) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA); // shaders multiply by alpha themselves
    glDepthMask(GL_FALSE);
    const bool complete = draw_runs(pass, pass->order.opaque_count, pass->order.entries.count);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    return complete;
}
