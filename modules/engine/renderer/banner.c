// Draws error texts over the top of the picture: the runtime's unresolved problems, and the banners
// that modules set. The CPU paints them, so that they show even when the error is in a shader. They
// are for developers, so a bundle draws none.
#include "banner.h"

#include "gpu/target.h"

#include <graft/dot_font.h>

enum {
    CELL_WIDTH = GFT_DOT_FONT_WIDTH + 1,
    CELL_HEIGHT = GFT_DOT_FONT_HEIGHT + 2,
    MARGIN = 6,
    PIXEL_BYTES = 4
};

static const uint8_t background[PIXEL_BYTES] = {96, 16, 24, 255};
static const uint8_t foreground[PIXEL_BYTES] = {255, 240, 230, 255};

static uint64_t newest_problem(void) {
    gft_problem_info problem;
    return gft_host->problem_at(gft_host->problem_count() - 1, &problem) ? problem.serial : 0;
}

void banner_set(const char *topic, const char *text) {
    const gft_name name = gft_names->intern(topic);
    for (uint32_t i = 0; i < renderer->banners.count; i++) {
        if (renderer->banners.items[i].topic.text == name.text) {
            gft_array_remove(&renderer->banners, i);
            break;
        }
    }
    if (!text || !*text) {
        return;
    }
    renderer_banner banner = {.topic = name, .after_problem = newest_problem()};
    (void)snprintf(banner.text, sizeof banner.text, "%s", text);
    if (!gft_array_push(&renderer->banners, banner)) {
        gft_log_error("out of memory for the banner \"%s\"", gft_name_text(name));
    }
}

// Sizes are in pixels, and a dot of the font is `scale` of them each way.
typedef struct banner_layout {
    uint8_t *pixels; // rows from the bottom; NULL to count the lines without painting
    uint32_t width, height, scale;
    uint32_t columns, lines; // that fit
} banner_layout;

static void paint_glyph(const banner_layout *layout, uint32_t column, uint32_t line,
                        char character) {
    const uint32_t left = (MARGIN + column * CELL_WIDTH) * layout->scale;
    const uint32_t top = (MARGIN + line * CELL_HEIGHT) * layout->scale;
    for (uint32_t y = 0; y < GFT_DOT_FONT_HEIGHT * layout->scale; y++) {
        uint8_t *row =
            layout->pixels + (size_t)(layout->height - 1 - top - y) * layout->width * PIXEL_BYTES;
        for (uint32_t x = 0; x < GFT_DOT_FONT_WIDTH * layout->scale; x++) {
            if (gft_dot_font_inks(character, x / layout->scale, y / layout->scale)) {
                memcpy(row + (size_t)(left + x) * PIXEL_BYTES, foreground, PIXEL_BYTES);
            }
        }
    }
}

// The ASCII character that stands for the next of a UTF-8 text, which is then passed over.
static char take_character(const char **text) {
    const char *start = (*text)++;
    if ((unsigned char)*start < 0x80) {
        return *start;
    }
    while (((unsigned char)**text & 0xc0) == 0x80) {
        ++*text;
    }
    // Compilers put names between curved quotes.
    const bool quote = strncmp(start, "\u2018", 3) == 0 || strncmp(start, "\u2019", 3) == 0;
    return quote ? '\'' : '?';
}

// Starts on `line`, and returns the first line that it leaves free.
static uint32_t write_text(const banner_layout *layout, uint32_t line, const char *text) {
    uint32_t column = 0;
    while (*text) {
        const char character = take_character(&text);
        if (character == '\n' || column == layout->columns) {
            column = 0;
            line++;
        }
        if (character != '\n') {
            if (layout->pixels && line < layout->lines) {
                paint_glyph(layout, column, line, character);
            }
            column++;
        }
    }
    return line + (column > 0);
}

// Moves `*remaining` back to the next older problem that gets a banner. False if there is none. A
// headless run shows no problems, and the builder shows a failed build itself, at greater length.
static bool previous_problem(uint32_t *remaining, gft_problem_info *problem) {
    while (*remaining > 0 && !gft_host->options()->headless) {
        if (gft_host->problem_at(--*remaining, problem) && problem->code != GFT_NEWS_BUILD_FAILED) {
            return true;
        }
    }
    return false;
}

static uint32_t write_problem(const banner_layout *layout, uint32_t line,
                              const gft_problem_info *problem) {
    char text[512 + sizeof problem->reason];
    (void)snprintf(text, sizeof text, "%s: %s\n%s", gft_name_text(problem->event),
                   gft_name_text(problem->name), problem->reason);
    return write_text(layout, line, text);
}

// Merges the modules' banners with the runtime's problems. The newest comes first, since the oldest
// may not fit. Returns the number of lines.
static uint32_t write_banners(const banner_layout *layout) {
    uint32_t banners = renderer->banners.count;
    uint32_t problems = gft_host->problem_count();
    gft_problem_info problem = {0};
    bool has_problem = previous_problem(&problems, &problem);
    uint32_t line = 0;
    while ((banners || has_problem) && line < layout->lines) {
        const renderer_banner *banner = banners ? &renderer->banners.items[banners - 1] : NULL;
        if (banner && (!has_problem || banner->after_problem >= problem.serial)) {
            line = write_text(layout, line + (line > 0), banner->text);
            banners--;
        } else {
            line = write_problem(layout, line + (line > 0), &problem);
            has_problem = previous_problem(&problems, &problem);
        }
    }
    return line < layout->lines ? line : layout->lines;
}

static uint32_t cells_in(uint32_t dots, uint32_t cell) {
    return dots > 2 * MARGIN ? (dots - 2 * MARGIN) / cell : 0;
}

uint32_t banner_height(void) {
    return renderer->banner_height;
}

bool banner_draw(void) {
    renderer->banner_height = 0;
    if (gft_host->options()->shipped ||
        (gft_host->options()->headless && !settings->headless_banners)) {
        return true;
    }
    banner_layout layout = {.width = renderer->target.width,
                            .scale = 1 + renderer->target.width / 1200};
    layout.columns = cells_in(layout.width / layout.scale, CELL_WIDTH);
    // At least a third of the picture stays in sight.
    layout.lines = cells_in(renderer->target.height * 2 / 3 / layout.scale, CELL_HEIGHT);
    const uint32_t lines = layout.columns ? write_banners(&layout) : 0;
    if (lines == 0) {
        return true;
    }
    layout.height = (lines * CELL_HEIGHT + 2 * MARGIN) * layout.scale;
    const size_t size = (size_t)layout.width * layout.height * PIXEL_BYTES;
    layout.pixels = gft_allocate(gft_memory->frame(), size, 0);
    if (!layout.pixels) {
        return false;
    }
    for (size_t at = 0; at < size; at += PIXEL_BYTES) {
        memcpy(layout.pixels + at, background, PIXEL_BYTES);
    }
    write_banners(&layout);
    target_overwrite_top(layout.pixels, layout.height);
    renderer->banner_height = layout.height;
    return true;
}
