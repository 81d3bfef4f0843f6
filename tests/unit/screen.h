// A stand-in for the draw module, so that a test can read what is on the screen and click on it.
// The test's module says `provides(draw, recorder)`.
#ifndef TEST_SCREEN_H
#define TEST_SCREEN_H

#include "support/engine.h"

#include <graft/graft.h>

enum { WIDTH = 1000, HEIGHT = 1400, MOST_TEXTS = 1024, MOST_KEPT_LINES = 32768 };

typedef struct screen_line {
    gft_vec3 from, to;
    gft_color color;
} screen_line;

typedef struct screen {
    struct {
        char text[512];
        gft_vec2 middle;
    } texts[MOST_TEXTS];
    int count;
    int lines;                         // in the scene
    screen_line kept[MOST_KEPT_LINES]; // the first of them
    int flat_lines;                    // on the canvas's debug layer
} screen;

static screen drawn, shown;
static gft_pen current_pen;
static gft_module pen_holder;

static gft_pen take_pen(gft_pen pen) {
    const gft_pen before = current_pen;
    current_pen = pen;
    pen_holder = gft_host->caller();
    return before;
}

static gft_vec2 measure(const char *text, const gft_text_style *style) {
    return (gft_vec2){(float)strlen(text) * style->size / 2, style->size};
}

static uint32_t find_carets(const char *text, const gft_text_style *style, gft_caret *carets,
                            uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t at = 0; at <= strlen(text) && count < capacity; at++) {
        if ((text[at] & 0xc0) != 0x80) {
            carets[count++] = (gft_caret){at, {(float)at * style->size / 2, 0}};
        }
    }
    return count;
}

// A text that begins at its place is clicked just within its start.
static void take_text(const char *text, gft_vec2 at, const gft_text_style *style) {
    const gft_vec2 middle = {at.x + 2 - 2 * (float)style->align,
                             at.y + (1 - (float)style->vertical_align) * style->size / 2};
    const bool is_on_top = gft_same(pen_holder, gft_host->caller());
    if (is_on_top && (!current_pen.clipped || gft_rect_contains(current_pen.clip, middle))) {
        REQUIRE(drawn.count < MOST_TEXTS);
        (void)snprintf(drawn.texts[drawn.count].text, sizeof drawn.texts[0].text, "%s",
                       text + strspn(text, " "));
        drawn.texts[drawn.count++].middle = middle;
    }
}

static void take_line(gft_vec3 from, gft_vec3 to, gft_color color) {
    if (drawn.lines < MOST_KEPT_LINES) {
        drawn.kept[drawn.lines] = (screen_line){from, to, color};
    }
    drawn.lines++;
}

static void take_flat_line(GFT_UNUSED gft_vec2 from, GFT_UNUSED gft_vec2 to,
                           GFT_UNUSED gft_color color, GFT_UNUSED float thickness) {
    drawn.flat_lines +=
        current_pen.plane == GFT_PLANE_CANVAS && current_pen.layer == GFT_LAYER_DEBUG;
}

static const gft_draw_list *compose(GFT_UNUSED uint32_t width, GFT_UNUSED uint32_t height,
                                    GFT_UNUSED const float *view_projection) {
    static const gft_draw_list nothing = {.complete = true};
    shown = drawn;
    drawn.count = drawn.lines = drawn.flat_lines = 0;
    return &nothing;
}

static gft_vec2 size_of(GFT_UNUSED gft_plane plane) {
    return (gft_vec2){WIDTH, HEIGHT};
}

static gft_vec2 convert(gft_vec2 point, GFT_UNUSED gft_plane from, GFT_UNUSED gft_plane to) {
    return point;
}

static void skip_rect(GFT_UNUSED gft_rect rect, GFT_UNUSED gft_color color,
                      GFT_UNUSED float radius) {
}
static void skip_outline(GFT_UNUSED gft_rect rect, GFT_UNUSED gft_color color,
                         GFT_UNUSED float radius, GFT_UNUSED float thickness) {
}
static void skip_image(GFT_UNUSED gft_image image, GFT_UNUSED gft_rect rect,
                       GFT_UNUSED const gft_image_style *style) {
}
static void skip_box(GFT_UNUSED gft_box box, GFT_UNUSED gft_color color) {
}
static void skip_label(GFT_UNUSED gft_vec3 at, GFT_UNUSED const char *text,
                       GFT_UNUSED gft_color color) {
}

static const gft_draw_api recorder = {.pen = take_pen,
                                      .rect = skip_rect,
                                      .outline = skip_outline,
                                      .line = take_flat_line,
                                      .image = skip_image,
                                      .text = take_text,
                                      .measure = measure,
                                      .size = size_of,
                                      .convert = convert,
                                      .debug_line = take_line,

                                      .debug_box = skip_box,
                                      .debug_label = skip_label,
                                      .compose = compose,
                                      .carets = find_carets};

// In the order of their drawing, each followed by a "|".
static const char *screen_text(void) {
    static char all[MOST_TEXTS * 64];
    size_t length = (size_t)snprintf(all, sizeof all, "|");
    for (int i = 0; i < shown.count && length < sizeof all; i++) {
        length += (size_t)snprintf(all + length, sizeof all - length, "%s|", shown.texts[i].text);
    }
    return all;
}

static inline void await_text(const char *part) {
    for (const double give_up = engine_clock() + 60; !strstr(screen_text(), part);
         gft_test_step(1)) {
        if (engine_clock() > give_up) {
            FAIL("\"%s\" never came among %s", part, screen_text());
        }
    }
}

static void press(gft_key key) {
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_KEY, .key = (int)key, .amount = 1});
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_KEY, .key = (int)key});
    gft_test_step(3);
}

static void click_at(gft_vec2 at) {
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_MOTION, .at = at});
    press(GFT_MOUSE_LEFT);
}

// So far to the right of where the text begins.
static void click_beside(const char *text, float distance) {
    for (int i = 0; i < shown.count; i++) {
        if (strcmp(shown.texts[i].text, text) == 0) {
            click_at(gft_vec2_add(shown.texts[i].middle, (gft_vec2){distance, 0}));
            return;
        }
    }
    FAIL("\"%s\" is not among %s", text, screen_text());
}

static void click(const char *text) {
    click_beside(text, 0);
}

// Replaces what is in the text field after this label.
static inline void type_in(const char *label, const char *text) {
    click_beside(label, strlen(label) > 10 ? 200 : 140);
    gft_input->feed(
        &(gft_input_event){.kind = GFT_INPUT_KEY, .key = GFT_KEY_LEFT_CONTROL, .amount = 1});
    press(GFT_KEY_A);
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_KEY, .key = GFT_KEY_LEFT_CONTROL});
    gft_input_event typed = {.kind = GFT_INPUT_TEXT};
    (void)snprintf(typed.text, sizeof typed.text, "%s", text);
    gft_input->feed(&typed);
    press(GFT_KEY_ENTER);
}

static const char *reply_to(const char *command, const char *arguments) {
    gft_error error;
    gft_json_text reply = {0};
    sandbox_write_json("arguments", arguments);
    gft_json_document *document = gft_json->parse(sandbox_read_bytes("arguments"), NULL, &error);
    if (!gft_inspect->run(command, document, gft_json->root(document), &reply, &error)) {
        FAIL("%s", error.message);
    }
    gft_json->close(document);
    const char *text = sandbox_format("%s", reply.items);
    gft_array_free(&reply);
    return text;
}

#endif
