// The programs in use: one for each shader and set of features, compiled when first needed.
#include "programs.h"

#include "disposal.h"

static const char error_source[] =
    "#ifdef VERTEX\n"
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 4) in mat3x4 placement;\n"
    "uniform mat4 view_projection;\n"
    "void main() { gl_Position = view_projection * vec4(vec4(position, 1) * placement, 1); }\n"
    "#else\n"
    "out vec4 color;\n"
    "void main() { color = vec4(1, 0, 1, 1); }\n"
    "#endif\n";

static bool build(renderer_program *program, const gft_shader_data *shader, gft_error *error) {
    const GLuint name = compiler_build(shader, program->features, error);
    program->name = name;
    if (!name) {
        return false;
    }
    program->view_projection = glGetUniformLocation(name, "view_projection");
    program->material = glGetUniformLocation(name, "material");
    const GLuint block = glGetUniformBlockIndex(name, "View");
    if (block != GL_INVALID_INDEX) {
        glUniformBlockBinding(name, block, BINDING_VIEW);
    }
    glUseProgram(name);
    glUniform1i(glGetUniformLocation(name, "base_color_texture"), UNIT_BASE_COLOR);
    glUniform1i(glGetUniformLocation(name, "light_list"), UNIT_LIGHTS);
    glUniform1i(glGetUniformLocation(name, "shadow_map"), UNIT_SHADOW);
    return true;
}

// The verifier cannot know which features a shader will come to be used with, so this can fail.
static void rebuild(renderer_program *program, uint32_t version) {
    disposal_retire(RENDERER_PROGRAM, &program->name);
    program->version = version;
    const gft_shader_data *shader = gft_shader_get(gft_handle_as(gft_shader, program->resource));
    gft_error error;
    if (shader && shader->line_count && !build(program, shader, &error)) {
        const char *path = gft_resource->info(program->resource).path;
        gft_log_error("%s does not compile: %s", path, error.message);
        gft_host->announce("resource.failed", path, error.message);
    }
}

renderer_program programs_find(gft_shader shader, uint32_t features) {
    const revision now = revision_of(gft_handle_of(shader));
    for (uint32_t i = 0; i < renderer->programs.count; i++) {
        renderer_program *program = &renderer->programs.items[i];
        if (program->features == features && gft_same(program->resource, now.resource)) {
            if (program->version != now.version) {
                rebuild(program, now.version);
            }
            return *program;
        }
    }
    const renderer_program blank = {.resource = now.resource, .features = features};
    if (!gft_array_push(&renderer->programs, blank)) {
        return blank;
    }
    rebuild(&gft_array_last(&renderer->programs), now.version);
    return gft_array_last(&renderer->programs);
}

renderer_program programs_error(void) {
    if (!renderer->error_program.name) {
        build(&renderer->error_program, &(gft_shader_data){.source = error_source}, NULL);
    }
    return renderer->error_program;
}

static bool compiles(const gft_shader_data *shader, uint32_t features, gft_error *error) {
    const GLuint program = compiler_build(shader, features, error);
    glDeleteProgram(program);
    return program != 0;
}

bool programs_verify(gft_handle resource, const void *data, gft_error *error) {
    bool in_use = false;
    for (uint32_t i = 0; i < renderer->programs.count; i++) {
        const renderer_program *program = &renderer->programs.items[i];
        if (gft_same(program->resource, resource)) {
            in_use = true;
            if (!compiles(data, program->features, error)) {
                return false;
            }
        }
    }
    return in_use || compiles(data, FEATURE_UNLIT, error);
}

void programs_sweep(void) {
    for (uint32_t i = renderer->programs.count; i-- > 0;) {
        if (is_gone(renderer->programs.items[i].resource)) {
            disposal_retire(RENDERER_PROGRAM, &renderer->programs.items[i].name);
            gft_array_swap_remove(&renderer->programs, i);
        }
    }
}

void programs_free(void) {
    glUseProgram(0);
    glDeleteProgram(renderer->error_program.name);
    while (renderer->programs.count) {
        glDeleteProgram(gft_array_pop(&renderer->programs).name);
    }
}
