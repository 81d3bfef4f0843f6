// Turns a material into shader features, texture bindings and uniforms.
#include "materials.h"

#include "compiler.h"

enum { MAPS = UNIT_COAT_NORMAL + 1, ARGUMENTS = 2 + 2 * MAPS };

static const gft_texture *map_at(const gft_material_data *material, size_t unit) {
    const gft_texture *const maps[MAPS] = {&material->base_color_texture,
                                           &material->metallic_roughness_texture,
                                           &material->emissive_texture,
                                           &material->normal_texture,
                                           &material->occlusion_texture,
                                           &material->clearcoat_texture,
                                           &material->clearcoat_roughness_texture,
                                           &material->clearcoat_normal_texture};
    return maps[unit];
}

gft_material_data materials_of(gft_model model, uint32_t mesh, gft_material material,
                               gft_image image) {
    const gft_material_data *chosen = gft_is_null(material) ? NULL : gft_material_get(material);
    if (!chosen) {
        const gft_model_data *data = gft_model_get(model);
        chosen = &data->materials[data->meshes[mesh].material];
    }
    gft_material_data shown = *chosen;
    shown.base_color_texture.image = gft_is_null(image) ? shown.base_color_texture.image : image;
    return shown;
}

uint32_t materials_features(const gft_material_data *material) {
    const bool lit = !material->unlit, coated = lit && material->clearcoat > 0;
    uint32_t features = (material->alpha_mode == GFT_ALPHA_MASK ? FEATURE_MASKED : 0u) |
                        (material->alpha_mode == GFT_ALPHA_BLEND ? FEATURE_BLENDED : 0u) |
                        (lit && material->transmission > 0 ? FEATURE_GLASS : 0u) |
                        (coated ? FEATURE_COATED : 0u) | (lit ? 0u : FEATURE_UNLIT);
    const size_t maps = coated ? MAPS : lit ? UNIT_COAT : 1;
    for (size_t unit = 0; unit < maps; unit++) {
        features |= (uint32_t)!gft_is_null(map_at(material, unit)->image) << unit;
    }
    return features;
}

// Writes the two rows of the texture's UV transform. The first ends with the UV set to use.
static void write_mapping(const gft_texture *texture, gft_vec4 *rows) {
    const float angle = gft_radians(texture->rotation);
    const float sine = angle == 0 ? 0 : gft_sin(angle), cosine = angle == 0 ? 1 : gft_cos(angle);
    const gft_vec2 scale = texture->scale;
    rows[0] = (gft_vec4){cosine * scale.x, sine * scale.y, texture->offset.x, texture->second_uvs};
    rows[1] = (gft_vec4){-sine * scale.x, cosine * scale.y, texture->offset.y, 0};
}

// The `arguments` of content/shaders/surface.glsl. Returns how many of them are needed.
static GLsizei write_arguments(const gft_material_data *material, uint32_t features,
                               gft_vec4 *arguments) {
    arguments[0] = (gft_vec4){material->alpha_cutoff, material->normal_scale,
                              material->occlusion_strength, material->transmission};
    arguments[1] = (gft_vec4){material->clearcoat, material->clearcoat_roughness,
                              material->clearcoat_normal_scale, 0};
    GLsizei count = 2;
    for (size_t unit = 0; unit == 0 || (features & ((1u << MAPS) - 1)) >> unit; unit++) {
        write_mapping(map_at(material, unit), &arguments[count]);
        count += 2;
    }
    return count;
}

static uint64_t hash_texture(uint64_t hash, const gft_texture *texture) {
    const uint64_t how = (uint64_t)texture->wrap_u << 8 | (uint64_t)texture->wrap_v << 4;
    return gft_hash_add(gft_hash_add(hash, gft_handle_key(texture->image)), how | texture->nearest);
}

uint64_t materials_hash(const gft_material_data *material) {
    const uint32_t features = materials_features(material);
    gft_vec4 arguments[ARGUMENTS];
    const size_t count = (size_t)write_arguments(material, features, arguments);
    uint64_t hash = gft_hash_add(gft_hash_bytes(arguments, count * sizeof *arguments),
                                 (uint64_t)features << 2 | (uint64_t)material->double_sided << 1 |
                                     material->casts_shadow);
    hash = gft_hash_add(hash, gft_handle_key(material->shader));
    for (size_t unit = 0; unit < MAPS; unit++) {
        hash = hash_texture(hash, map_at(material, unit));
    }
    for (const gft_parameter *own = material->parameter_list; own && own->name.text; own++) {
        hash = gft_hash_add(hash_texture(hash, &own->texture), gft_name_key(own->name));
        hash = gft_hash_add(hash, gft_hash_bytes(&own->value, sizeof own->value) + own->linear);
    }
    return hash;
}

static void set_uniform(const renderer_uniform *uniform, gft_vec4 value) {
    const GLint at = uniform->location;
    if (uniform->type == GL_FLOAT_VEC4) {
        glUniform4f(at, value.x, value.y, value.z, value.w);
    } else if (uniform->type == GL_FLOAT_VEC3) {
        glUniform3f(at, value.x, value.y, value.z);
    } else if (uniform->type == GL_FLOAT_VEC2) {
        glUniform2f(at, value.x, value.y);
    } else if (uniform->type == GL_INT) {
        glUniform1i(at, (GLint)gft_clamp(value.x, -2e9f, 2e9f));
    } else {
        glUniform1f(at, value.x);
    }
}

// A uniform that the material leaves out is reset to the shader's initial value, and a sampler to
// the placeholder image.
bool materials_bind_parameters(bindings *bound, const renderer_program *program,
                               const gft_parameter *parameters) {
    bool arrived = true;
    for (uint32_t i = 0; i < program->uniforms.count; i++) {
        const renderer_uniform *uniform = &program->uniforms.items[i];
        const gft_parameter *own = parameters;
        while (own && own->name.text != uniform->name.text) {
            own = own->name.text ? own + 1 : NULL;
        }
        if (uniform->type == GL_SAMPLER_2D) {
            arrived &= bind_texture(bound, (GLuint)uniform->initial.x,
                                    own ? &own->texture : &gft_defaults(gft_texture),
                                    own && own->linear ? USE_DATA : USE_COLOR);
        } else {
            set_uniform(uniform, own ? own->value : uniform->initial);
        }
    }
    return arrived;
}

bool materials_bind(bindings *bound, const renderer_program *program,
                    const gft_material_data *material) {
    bool arrived = materials_bind_parameters(bound, program, material->parameter_list);
    for (GLuint unit = 0; unit < MAPS; unit++) {
        if (program->features >> unit & 1) {
            const bool color = unit == UNIT_BASE_COLOR || unit == UNIT_EMISSIVE;
            arrived &=
                bind_texture(bound, unit, map_at(material, unit), color ? USE_COLOR : USE_DATA);
        }
    }
    if (program->arguments >= 0) {
        gft_vec4 arguments[ARGUMENTS];
        const GLsizei count = write_arguments(material, program->features, arguments);
        glUniform4fv(program->arguments, count, (const GLfloat *)arguments);
    }
    return arrived;
}
