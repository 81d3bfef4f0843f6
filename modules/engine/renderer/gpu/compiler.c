// Compiles a shader into a GL program, and maps the driver's errors to source files and lines.
#include "compiler.h"

#include <stdlib.h>

enum { LOG_BYTES = 4096, MAX_MESSAGES = 4 };

static const char *const feature_names[] = {"TEXTURED",
                                            "FINISH_MAP",
                                            "EMISSIVE_MAP",
                                            "NORMAL_MAP",
                                            "OCCLUSION_MAP",
                                            "COAT_MAP",
                                            "COAT_ROUGHNESS_MAP",
                                            "COAT_NORMAL_MAP",
                                            "TANGENTS",
                                            "MASKED",
                                            "BLENDED",
                                            "UNLIT",
                                            "LIGHTS",
                                            "SPOTS",
                                            "UNBINNED",
                                            "SHADOWED",
                                            "PANORAMA",
                                            "FINE",
                                            "DEPTH_ONLY",
                                            "LIVE",
                                            "GLASS",
                                            "COATED",
                                            "SKINNED",
                                            "MORPHED",
                                            "SHRUNK"};

// The version, the stage, and a line for each feature whether it is on or not.
enum { PRELUDE_LINES = 2 + GFT_COUNT(feature_names) };

typedef struct prelude {
    char text[640];
} prelude;

static prelude write_prelude(GLenum stage, uint32_t features) {
    prelude out;
    (void)snprintf(out.text, sizeof out.text, "#version 330 core\n#define %s\n",
                   stage == GL_VERTEX_SHADER ? "VERTEX" : "FRAGMENT");
    for (size_t i = 0; i < GFT_COUNT(feature_names); i++) {
        const size_t end = strlen(out.text);
        const bool on = (features >> i & 1) != 0;
        (void)snprintf(out.text + end, sizeof out.text - end, "%s%s\n", on ? "#define " : "",
                       on ? feature_names[i] : "");
    }
    return out;
}

// Mesa writes "0:12(5): error: TEXT", NVIDIA "0(12) : error C0000: TEXT", and most others "ERROR:
// 0:12: TEXT". Returns what follows the location, or NULL if there is none.
static const char *parse_location(const char *message, unsigned long *line) {
    const char *next = message + (strncmp(message, "ERROR: ", 7) == 0 ? 7 : 0);
    if (next[0] != '0' || (next[1] != ':' && next[1] != '(')) {
        return NULL;
    }
    char *rest;
    *line = strtoul(next + 2, &rest, 10);
    if (*rest == '(') {
        rest += strcspn(rest, ")");
    }
    return rest + strspn(rest, "): ");
}

static void add_message(const gft_shader_data *shader, const char *message, gft_error *all) {
    const char *separator = all->message[0] ? "\n" : "";
    unsigned long line = 0;
    const char *cause = parse_location(message, &line);
    if (!cause || line <= PRELUDE_LINES || shader->line_count == 0) {
        gft_fail(all, "%s%s%s", all->message, separator, message);
        return;
    }
    // An unexpected end is reported on the line after the last.
    const unsigned long index = line - PRELUDE_LINES - 1;
    const gft_shader_line at =
        shader->lines[index < shader->line_count ? index : shader->line_count - 1];
    gft_fail(all, "%s%s%s:%u: %s", all->message, separator, gft_name_text(at.file), at.number,
             cause);
}

// Later errors mostly follow from the first, so only a few are kept.
static void report_log(const gft_shader_data *shader, char *log, gft_error *error) {
    gft_error all = {""};
    int count = 0;
    for (char *line = log; *line && count < MAX_MESSAGES;) {
        char *end = line + strcspn(line, "\n");
        char *next = *end ? end + 1 : end;
        *end = '\0';
        if (*line && !strstr(line, ": warning") && strncmp(line, "WARNING", 7) != 0) {
            add_message(shader, line, &all);
            count++;
        }
        line = next;
    }
    gft_fail(error, "%s", count ? all.message : "the driver refused it, and gave no reason");
}

// GLSL restarts line numbers in each source string, but some drivers do not. A single string has
// the same line numbers on all of them. False if memory ran out.
static bool set_source(GLuint object, const prelude *head, const char *body) {
    const size_t size = strlen(head->text) + strlen(body) + 1;
    char *text = gft_new(gft_memory->heap(), char, size);
    if (!text) {
        return false;
    }
    (void)snprintf(text, size, "%s%s", head->text, body);
    const char *const source = text;
    glShaderSource(object, 1, &source, NULL);
    gft_delete(gft_memory->heap(), text, size);
    return true;
}

static bool attach_stage(GLuint program, GLenum stage, const gft_shader_data *shader,
                         uint32_t features, gft_error *error) {
    const prelude head = write_prelude(stage, features);
    const GLuint object = glCreateShader(stage);
    if (!set_source(object, &head, shader->source)) {
        glDeleteShader(object);
        return gft_fail(error, "out of memory");
    }
    glCompileShader(object);
    GLint compiled = GL_FALSE;
    glGetShaderiv(object, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, object);
    } else {
        char log[LOG_BYTES] = "";
        glGetShaderInfoLog(object, sizeof log, NULL, log);
        report_log(shader, log, error);
    }
    glDeleteShader(object);
    return compiled != GL_FALSE;
}

static bool link_stages(GLuint program, const gft_shader_data *shader, gft_error *error) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[LOG_BYTES] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        report_log(shader, log, error);
    }
    return linked != GL_FALSE;
}

GLuint compiler_build(const gft_shader_data *shader, uint32_t features, gft_error *error) {
    const GLuint program = glCreateProgram();
    if (attach_stage(program, GL_VERTEX_SHADER, shader, features, error) &&
        attach_stage(program, GL_FRAGMENT_SHADER, shader, features, error) &&
        link_stages(program, shader, error)) {
        return program;
    }
    glDeleteProgram(program);
    return 0;
}
