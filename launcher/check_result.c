// Prints a verdict, for people or as a JSON line.
#include "check_result.h"

#include <graft/json.h>

#include <inttypes.h>

// Copies the line at `text` and returns the next, or returns NULL if there is none.
static const char *next_line(const char *text, gft_error *line) {
    if (!text || !*text) {
        return NULL;
    }
    const size_t length = strcspn(text, "\n");
    gft_fail(line, "%.*s", (int)length, text);
    return text + length + (text[length] ? 1 : 0);
}

static void print_json(const verdict *v) {
    const bool ok = !v->error;
    gft_json_writer *out = gft_json->open_writer(NULL, NULL);
    gft_json->begin_object(out, NULL);
    gft_json->write_text(out, "path", v->path);
    gft_json->write(out, "ok", gft_type_of(bool), &ok);
    if (v->error) {
        gft_json->write_text(out, "error", v->error);
    } else {
        gft_error line;
        gft_json->begin_array(out, "warnings");
        for (const char *rest = next_line(v->warnings, &line); rest;
             rest = next_line(rest, &line)) {
            gft_json->write_text(out, NULL, line.message);
        }
        gft_json->end(out);
    }
    if (v->image) {
        gft_json->write(out, "width", gft_type_of(uint32_t), &v->image->width);
        gft_json->write(out, "height", gft_type_of(uint32_t), &v->image->height);
    }
    if (v->model) {
        gft_json->write(out, "triangles", gft_type_of(uint64_t), &v->model->triangles);
        gft_json->begin_array(out, "bounds");
        gft_json->write(out, NULL, gft_type_of(gft_vec3), &v->model->bounds.min);
        gft_json->write(out, NULL, gft_type_of(gft_vec3), &v->model->bounds.max);
        gft_json->end(out);
    }
    gft_json->end(out);
    gft_json->finish(out, NULL);
}

static void print_text(const verdict *v) {
    (void)printf("%s: %s%s", v->path, v->error ? "FAILED: " : "ok", v->error ? v->error : "");
    if (v->image) {
        (void)printf(", %ux%u", v->image->width, v->image->height);
    }
    if (v->model) {
        const gft_vec3 size = gft_box_size(v->model->bounds);
        (void)printf(", %" PRIu64 " triangles, %.4g x %.4g x %.4g m", v->model->triangles,
                     (double)size.x, (double)size.y, (double)size.z);
    }
    gft_error line;
    for (const char *rest = next_line(v->warnings, &line); rest; rest = next_line(rest, &line)) {
        (void)printf("\n  warning: %s", line.message);
    }
    (void)putchar('\n');
}

void verdict_print(const verdict *v, bool as_json) {
    if (as_json) {
        print_json(v);
    } else {
        print_text(v);
    }
}
