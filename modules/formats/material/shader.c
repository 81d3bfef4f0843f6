// Loads a GLSL file: blanks its comments, expands its includes and notes where each line came from.
#include "shader.h"

#include <graft/array.h>
#include <graft/path.h>
#include <graft/platform.h>

enum { MAX_DEPTH = 16, MAX_INCLUDES = 1024, MAX_BYTES = 4 << 20 };

typedef struct expansion {
    gft_load *load;
    GFT_ARRAY(char) source;
    GFT_ARRAY(gft_shader_line) lines;
    gft_name open[MAX_DEPTH + 1]; // the files being expanded, outermost first
    uint32_t depth;
    uint32_t includes;
    size_t bytes; // read so far
} expansion;

static bool expand_file(expansion *shader, gft_name file, gft_bytes bytes);

// Puts the place before the error's message, and returns false.
static bool locate(gft_error *error, gft_shader_line at) {
    return gft_fail(error, "%s:%u: %s", gft_name_text(at.file), at.number, error->message);
}

static uint32_t line_number_of(const char *text, const char *place) {
    uint32_t number = 1;
    for (; text < place; text++) {
        number += *text == '\n';
    }
    return number;
}

// Nothing takes a carriage return's place, which would part a backslash from its line's end.
static void unify_line_ends(char *text) {
    char *out = text;
    for (const char *next = text; *next; next++) {
        if (next[0] != '\r' || next[1] != '\n') {
            *out++ = (char)(*next == '\r' ? '\n' : *next);
        }
    }
    *out = '\0';
}

// Turns comments into spaces, so that lines and columns stay as they were.
static bool blank_comments(char *text, gft_name file, gft_error *error) {
    for (char *next = text; *next;) {
        size_t length = 0;
        if (strncmp(next, "//", 2) == 0) {
            length = strcspn(next, "\n");
        } else if (strncmp(next, "/*", 2) == 0) {
            const char *end = strstr(next + 2, "*/");
            if (!end) {
                gft_fail(error, "this comment is never closed; end it with */");
                return locate(error, (gft_shader_line){file, line_number_of(text, next)});
            }
            length = (size_t)(end + 2 - next);
        }
        for (size_t i = 0; i < length; i++) {
            next[i] = next[i] == '\n' ? '\n' : ' ';
        }
        next += length ? length : 1;
    }
    return true;
}

static char *skip_spaces(char *text) {
    return text + strspn(text, " \t");
}

// What follows `#name`, or NULL if the line is something else.
static char *after_directive(char *line, const char *name) {
    char *next = skip_spaces(line);
    if (*next != '#') {
        return NULL;
    }
    next = skip_spaces(next + 1);
    return strncmp(next, name, strlen(name)) == 0 ? skip_spaces(next + strlen(name)) : NULL;
}

static bool check_nesting(const expansion *shader, gft_name file, gft_error *error) {
    for (uint32_t i = 0; i < shader->depth; i++) {
        if (shader->open[i].text != file.text) {
            continue;
        }
        gft_fail(error, "%s", gft_name_text(file));
        for (uint32_t j = shader->depth; j-- > i;) {
            gft_fail(error, "%s -> %s", gft_name_text(shader->open[j]), error->message);
        }
        return gft_fail(error, "the includes form a cycle (%s); remove one", error->message);
    }
    return shader->depth <= MAX_DEPTH ||
           gft_fail(error, "includes are nested more than %d deep", MAX_DEPTH);
}

// The resource module looks beside the outermost file, so a nested one tries its own folder first.
static bool read_include(const expansion *shader, const char *path, gft_bytes *bytes,
                         gft_name *found) {
    gft_load *load = shader->load;
    gft_path beside;
    if (shader->depth > 1 &&
        gft_path_beside(&beside, gft_name_text(shader->open[shader->depth - 1]), path) &&
        gft_resource->read(load, beside.text, bytes, found, NULL)) {
        return true;
    }
    return gft_resource->read(load, path, bytes, found, &load->error);
}

static bool expand_include(expansion *shader, char *argument, gft_shader_line at) {
    gft_error *error = &shader->load->error;
    char *close = argument[0] == '"' ? strchr(argument + 1, '"') : NULL;
    if (!close || close == argument + 1 || *skip_spaces(close + 1)) {
        gft_fail(error, "write an include as #include \"file.glsl\"");
        return locate(error, at);
    }
    if (++shader->includes > MAX_INCLUDES) {
        gft_fail(error, "the shader has more than %d includes", MAX_INCLUDES);
        return locate(error, at);
    }
    *close = '\0';
    gft_bytes bytes;
    gft_name file;
    if (!read_include(shader, argument + 1, &bytes, &file) || !check_nesting(shader, file, error)) {
        return locate(error, at);
    }
    return expand_file(shader, file, bytes);
}

static bool expand_line(expansion *shader, char *line, gft_shader_line at) {
    gft_error *error = &shader->load->error;
    char *argument = after_directive(line, "include");
    if (argument) {
        return expand_include(shader, argument, at);
    }
    if (after_directive(line, "version") || after_directive(line, "line")) {
        gft_fail(error, "remove this line: the renderer sets the version and numbers the lines");
        return locate(error, at);
    }
    const size_t start = shader->source.count;
    const size_t length = strlen(line);
    if (!gft_array_resize(&shader->source, start + length + 1) ||
        !gft_array_push(&shader->lines, at)) {
        return gft_fail(error, "out of memory");
    }
    memcpy(shader->source.items + start, line, length + 1);
    gft_array_last(&shader->source) = '\n';
    return true;
}

// The file as UTF-8 that may be written to; or NULL.
static char *copy_text(expansion *shader, gft_name file, gft_bytes bytes) {
    gft_error *error = &shader->load->error;
    shader->bytes += bytes.size;
    if (shader->bytes > MAX_BYTES) {
        gft_fail(error, "%s: with its includes the shader is over %d MiB", gft_name_text(file),
                 MAX_BYTES >> 20);
        return NULL;
    }
    gft_file converted; // which goes with the load's scratch
    if (!gft_platform->decode_text(&bytes, shader->load->scratch, &converted, error)) {
        return NULL;
    }
    if (memchr(bytes.data, 0, bytes.size)) {
        gft_fail(error, "%s: this is not plain text; save it as UTF-8", gft_name_text(file));
        return NULL;
    }
    char *text = gft_new(shader->load->scratch, char, bytes.size + 1);
    if (!text) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    memcpy(text, bytes.data, bytes.size);
    unify_line_ends(text);
    return text;
}

static bool expand_file(expansion *shader, gft_name file, gft_bytes bytes) {
    char *line = copy_text(shader, file, bytes);
    if (!line || !blank_comments(line, file, &shader->load->error)) {
        return false;
    }
    shader->open[shader->depth++] = file;
    for (uint32_t number = 1; *line; number++) {
        char *end = line + strcspn(line, "\n");
        char *next = *end ? end + 1 : end;
        *end = '\0';
        if (!expand_line(shader, line, (gft_shader_line){file, number})) {
            return false;
        }
        line = next;
    }
    shader->depth--;
    return true;
}

static bool finish(expansion *shader) {
    gft_load *load = shader->load;
    gft_shader_data *data = gft_new(load->allocator, gft_shader_data, 1);
    if (!data || !gft_array_push(&shader->source, '\0')) {
        return gft_fail(&load->error, "out of memory");
    }
    *data = (gft_shader_data){.source = shader->source.items,
                              .lines = shader->lines.items,
                              .line_count = shader->lines.count};
    load->data = data;
    return true;
}

static expansion begin(gft_load *load) {
    return (expansion){
        .load = load, .source.allocator = load->allocator, .lines.allocator = load->allocator};
}

bool shader_load(gft_load *load) {
    expansion shader = begin(load);
    if (!expand_file(&shader, gft_names->intern(load->path), load->bytes)) {
        return false;
    }
    if (shader.lines.count == 0) {
        return gft_fail(&load->error, "%s: the file is empty", load->path);
    }
    return finish(&shader);
}

void shader_pack(gft_packing *packing, const void *data) {
    const gft_shader_data *shader = data;
    gft_resource->pack_bytes(packing, shader->source, strlen(shader->source), 1);
}

bool shader_make_empty(gft_load *load) {
    expansion shader = begin(load);
    return finish(&shader);
}
