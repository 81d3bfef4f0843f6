// Prints the result of checking one file, for people or as a JSON line.
#include "check_result.h"

#include <graft/json.h>
#include <graft/sprite_sheet.h>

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

static uint32_t count_clips(const gft_model_data *model) {
    return model->rig ? model->rig->clip_count : 0;
}

static void write_lines(gft_json_writer *out, const char *text) {
    gft_error line;
    while ((text = next_line(text, &line)) != NULL) {
        gft_json->write_text(out, NULL, line.message);
    }
}

static void print_warnings(const char *text) {
    gft_error line;
    while ((text = next_line(text, &line)) != NULL) {
        (void)printf("\n  warning: %s", line.message);
    }
}

static void write_sheet(gft_json_writer *out, const gft_sprite_sheet *sheet) {
    gft_json->write(out, "frames", gft_type_of(uint32_t), &sheet->frame_count);
    gft_json->begin_array(out, "clips");
    for (uint32_t i = 0; i < sheet->clip_count; i++) {
        gft_json->write_text(out, NULL, sheet->clips[i].name.text);
    }
    gft_json->end(out);
}

static void print_json(const check_result *result) {
    const bool ok = !result->error;
    gft_json_writer *out = gft_json->open_writer(NULL, NULL);
    gft_json->begin_object(out, NULL);
    gft_json->write_text(out, "path", result->path);
    gft_json->write(out, "ok", gft_type_of(bool), &ok);
    if (result->error) {
        gft_json->write_text(out, "error", result->error);
    } else {
        gft_json->begin_array(out, "warnings");
        write_lines(out, result->warnings);
        write_lines(out, result->object_warnings);
        write_lines(out, result->game_warning);
        gft_json->end(out);
    }
    if (result->map) {
        gft_json->write(out, "width", gft_type_of(float), &result->map->bounds.width);
        gft_json->write(out, "height", gft_type_of(float), &result->map->bounds.height);
        gft_json->write(out, "layers", gft_type_of(uint32_t), &result->map->layers.count);
        gft_json->write(out, "objects", gft_type_of(uint32_t), &result->map->object_count);
    }
    if (result->image) {
        gft_json->write(out, "width", gft_type_of(uint32_t), &result->image->width);
        gft_json->write(out, "height", gft_type_of(uint32_t), &result->image->height);
    }
    if (result->image && result->image->sheet) {
        write_sheet(out, result->image->sheet);
    }
    if (result->model) {
        gft_json->write(out, "triangles", gft_type_of(uint64_t), &result->model->triangles);
        gft_json->begin_array(out, "bounds");
        gft_json->write(out, NULL, gft_type_of(gft_vec3), &result->bounds.min);
        gft_json->write(out, NULL, gft_type_of(gft_vec3), &result->bounds.max);
        gft_json->end(out);
        gft_json->begin_array(out, "clips");
        for (uint32_t i = 0; i < count_clips(result->model); i++) {
            gft_json->write_text(out, NULL, result->model->rig->clips[i].name.text);
        }
        gft_json->end(out);
    }
    gft_json->end(out);
    gft_json->finish(out, NULL);
}

static void print_text(const check_result *result) {
    (void)printf("%s: %s%s", result->path, result->error ? "FAILED: " : "ok",
                 result->error ? result->error : "");
    if (result->image) {
        (void)printf(", %ux%u", result->image->width, result->image->height);
    }
    if (result->image && result->image->sheet) {
        const gft_sprite_sheet *sheet = result->image->sheet;
        (void)printf(", %u frame%s, %u clip%s", sheet->frame_count,
                     sheet->frame_count == 1 ? "" : "s", sheet->clip_count,
                     sheet->clip_count == 1 ? "" : "s");
    }
    if (result->model) {
        const gft_vec3 size = gft_box_size(result->bounds);
        (void)printf(", %" PRIu64 " triangles, %.4g x %.4g x %.4g m", result->model->triangles,
                     (double)size.x, (double)size.y, (double)size.z);
        const uint32_t clips = count_clips(result->model);
        if (clips) {
            (void)printf(", %u clip%s", clips, clips == 1 ? "" : "s");
        }
    }
    if (result->map) {
        const uint32_t layers = result->map->layers.count, objects = result->map->object_count;
        (void)printf(", %.0fx%.0f, %u layer%s, %u object%s", (double)result->map->bounds.width,
                     (double)result->map->bounds.height, layers, layers == 1 ? "" : "s", objects,
                     objects == 1 ? "" : "s");
    }
    print_warnings(result->warnings);
    print_warnings(result->object_warnings);
    print_warnings(result->game_warning);
    (void)putchar('\n');
}

void check_result_print(const check_result *result, bool as_json) {
    if (as_json) {
        print_json(result);
    } else {
        print_text(result);
    }
}
