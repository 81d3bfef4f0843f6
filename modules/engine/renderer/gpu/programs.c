// The programs in use: one for each shader and set of features, compiled when first needed.
#include "programs.h"

#include "deletion_queue.h"

static const char error_source[] =
    "#ifdef VERTEX\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 6) in int instance;\n"
    "uniform samplerBuffer instances;\n"
    "uniform mat4 view_projection;\n"
    "vec4 row(int number) { return texelFetch(instances, 5 * instance + number); }\n"
    "void main() {\n"
    "    vec3 placed = vec4(position, 1) * mat3x4(row(0), row(1), row(2));\n"
    "    gl_Position = view_projection * vec4(placed, 1);\n"
    "}\n"
    "#else\n"
    "out vec4 color;\n"
    "void main() { color = vec4(1, 0, 1, 1); }\n"
    "#endif\n";

// A screen pass has no material maps, so its pictures take their units.
static const struct {
    const char *name;
    GLint unit;
} samplers[] = {{"base_color_texture", UNIT_BASE_COLOR},
                {"finish_texture", UNIT_FINISH},
                {"emissive_texture", UNIT_EMISSIVE},
                {"normal_texture", UNIT_NORMAL},
                {"occlusion_texture", UNIT_OCCLUSION},
                {"coat_texture", UNIT_COAT},
                {"coat_roughness_texture", UNIT_COAT_ROUGHNESS},
                {"coat_normal_texture", UNIT_COAT_NORMAL},
                {"instances", UNIT_INSTANCES},
                {"pose_texels", UNIT_POSES},
                {"skin_influences", UNIT_INFLUENCES},
                {"morph_offsets", UNIT_OFFSETS},
                {"light_cells", UNIT_CELLS},
                {"light_list", UNIT_LIGHTS},
                {"shadow_map", UNIT_SHADOW},
                {"environment", UNIT_ENVIRONMENT},
                {"source_texture", UNIT_BASE_COLOR},
                {"blurred_texture", UNIT_FINISH},
                {"depth_texture", UNIT_EMISSIVE}};

static bool assign_unit(const char *name, GLint location) {
    for (size_t i = 0; i < GFT_COUNT(samplers); i++) {
        if (strcmp(samplers[i].name, name) == 0) {
            glUniform1i(location, samplers[i].unit);
            return true;
        }
    }
    return false;
}

static bool is_settable(GLenum type) {
    return type == GL_FLOAT || type == GL_FLOAT_VEC2 || type == GL_FLOAT_VEC3 ||
           type == GL_FLOAT_VEC4 || type == GL_INT || type == GL_BOOL || type == GL_SAMPLER_2D;
}

// Lists the uniforms that materials can set. The program must be in use.
static bool find_uniforms(renderer_program *program, gft_error *error) {
    GLint count = 0, unit = UNIT_CUSTOM;
    glGetProgramiv(program->name, GL_ACTIVE_UNIFORMS, &count);
    program->uniforms.allocator = renderer->heap;
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char name[128] = "";
        GLint size;
        renderer_uniform found = {0};
        glGetActiveUniform(program->name, i, sizeof name, NULL, &size, &found.type, name);
        found.location = glGetUniformLocation(program->name, name);
        if (found.location < 0 || assign_unit(name, found.location) || !is_settable(found.type) ||
            strchr(name, '[')) {
            continue;
        }
        if (found.type == GL_SAMPLER_2D && unit == UNIT_UPLOADS) {
            return gft_fail(error, "it has more than %d samplers of its own", unit - UNIT_CUSTOM);
        }
        if (found.type == GL_SAMPLER_2D) {
            glUniform1i(found.location, unit++);
        }
        float initial[4] = {0};
        glGetUniformfv(program->name, found.location, initial);
        memcpy(&found.initial, initial, sizeof initial);
        found.name = gft_names->intern(name);
        if (!gft_array_push(&program->uniforms, found)) {
            return gft_fail(error, "out of memory");
        }
    }
    return true;
}

static void assign_block(GLuint program, const char *name, GLuint binding) {
    const GLuint block = glGetUniformBlockIndex(program, name);
    if (block != GL_INVALID_INDEX) {
        glUniformBlockBinding(program, block, binding);
    }
}

static void discard(renderer_program *program) {
    deletion_queue_add(RENDERER_PROGRAM, &program->name);
    gft_array_free(&program->uniforms);
}

static bool build(renderer_program *program, const gft_shader_data *shader, gft_error *error) {
    const GLuint name = program->name = compiler_build(shader, program->features, error);
    if (!name) {
        return false;
    }
    program->view_projection = glGetUniformLocation(name, "view_projection");
    program->arguments = glGetUniformLocation(name, "arguments");
    program->reads_blurred = glGetUniformLocation(name, "blurred_texture") >= 0;
    program->reads_depth = glGetUniformLocation(name, "depth_texture") >= 0;
    program->draws_quads = glGetAttribLocation(name, "corner_across") >= 0;
    assign_block(name, "View", BINDING_VIEW);
    assign_block(name, "Lights", BINDING_LIGHTS);
    GLint before = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &before);
    glUseProgram(name);
    const bool found = find_uniforms(program, error);
    // A program that was deleted while in use has been freed by the glUseProgram above.
    glUseProgram(glIsProgram((GLuint)before) ? (GLuint)before : 0);
    if (!found) {
        discard(program);
    }
    return found;
}

// The verifier cannot know which features a shader will come to be used with, so this can fail.
static void rebuild(renderer_program *program) {
    discard(program);
    const gft_shader_data *shader = gft_shader_get(gft_handle_as(gft_shader, program->resource));
    gft_error error;
    if (shader && shader->line_count && !build(program, shader, &error)) {
        const char *path = gft_resource->info(program->resource).path;
        gft_log_error("%s does not compile: %s", path, error.message);
        gft_host->report(GFT_NEWS_RESOURCE_FAILED, path, error.message);
    }
}

const renderer_program *programs_find(gft_shader shader, uint32_t features) {
    const renderer_revision now = revision_of(gft_handle_of(shader));
    const uint32_t count = renderer->programs.count;
    renderer_program *program =
        gft_map_put(&renderer->programs, gft_hash_add(gft_handle_key(now.resource), features));
    if (program && (renderer->programs.count > count || program->version != now.version)) {
        program->resource = now.resource;
        program->version = now.version;
        program->features = features;
        rebuild(program);
    }
    return program && program->name ? program : NULL;
}

const renderer_program *programs_error(void) {
    if (!renderer->error_program.name) {
        build(&renderer->error_program, &(gft_shader_data){.source = error_source}, NULL);
    }
    return &renderer->error_program;
}

static bool compiles(const gft_shader_data *shader, uint32_t features, gft_error *error) {
    renderer_program trial = {.features = features};
    const bool built = build(&trial, shader, error);
    glDeleteProgram(trial.name);
    gft_array_free(&trial.uniforms);
    return built;
}

// The shader's next program from `*slot` on, or NULL.
static const renderer_program *next_of(gft_handle shader, uint32_t *slot) {
    while (*slot < renderer->programs.capacity) {
        const uint32_t at = (*slot)++;
        if (gft_map_used(&renderer->programs, at) &&
            gft_same(renderer->programs.items[at].resource, shader)) {
            return &renderer->programs.items[at];
        }
    }
    return NULL;
}

bool programs_verify(gft_handle resource, const void *data, gft_error *error) {
    uint32_t slot = 0;
    const renderer_program *program = next_of(resource, &slot);
    bool valid = program || compiles(data, FEATURE_UNLIT, error);
    for (; valid && program; program = next_of(resource, &slot)) {
        valid = compiles(data, program->features, error);
    }
    return valid;
}

gft_gpu_copy programs_describe(gft_handle shader) {
    gft_gpu_state state = GFT_GPU_ABSENT;
    uint32_t slot = 0;
    for (const renderer_program *program; (program = next_of(shader, &slot)) != NULL;) {
        state = program->name && state != GFT_GPU_FAILED ? GFT_GPU_RESIDENT : GFT_GPU_FAILED;
    }
    return (gft_gpu_copy){.state = state, .bytes = 0};
}

void programs_evict(bool all) {
    for (uint32_t slot = 0; slot < renderer->programs.capacity; slot++) {
        renderer_program *program = &renderer->programs.items[slot];
        while (gft_map_used(&renderer->programs, slot) && (all || is_gone(program->resource))) {
            discard(program);
            gft_map_remove(&renderer->programs, renderer->programs.keys[slot]);
        }
    }
    if (all) {
        glUseProgram(0);
        discard(&renderer->error_program);
    }
}
