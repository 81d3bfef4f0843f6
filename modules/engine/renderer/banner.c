// Error texts over the top of the picture. They are painted by the CPU, so that they can be shown
// when the error is in a shader. They are for developers, so a bundle draws none.
#include "banner.h"

#include "gpu/target.h"

#include <graft/dot_font.h>
#include <graft/events.h>
#include <graft/frame.h>

enum {
    CELL_WIDTH = GFT_DOT_FONT_WIDTH + 1,
    CELL_HEIGHT = GFT_DOT_FONT_HEIGHT + 2,
    MARGIN = 6,
    PIXEL_BYTES = 4
};

static const uint8_t paper[PIXEL_BYTES] = {96, 16, 24, 255};
static const uint8_t ink[PIXEL_BYTES] = {255, 240, 230, 255};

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
    renderer_banner banner = {.topic = name};
    (void)snprintf(banner.text, sizeof banner.text, "%s", text);
    if (!gft_array_push(&renderer->banners, banner)) {
        gft_log_error("out of memory for the banner \"%s\"", gft_name_text(name));
    }
}

GFT_LISTENER(show_failure, gft_news, news) {
    const char *event = gft_name_text(news->event), *name = gft_name_text(news->name);
    char topic[512];
    (void)snprintf(topic, sizeof topic, "%.*s %s", (int)strcspn(event, "."), event, name);
    if (news->reason[0] && strcmp(event, "build.failed") != 0) { // the builder shows its own
        char text[sizeof topic + sizeof news->reason];
        (void)snprintf(text, sizeof text, "%s: %s\n%s", event, name, news->reason);
        banner_set(topic, text);
    } else if (strstr(event, ".reloaded") || strcmp(event, "module.removed") == 0) {
        banner_set(topic, NULL);
    }
}

// A missing file is also mended by no longer asking for it.
static void drop_unwanted_files(void) {
    static const char prefix[] = "resource ";
    for (uint32_t i = renderer->banners.count; i-- > 0;) {
        const char *topic = gft_name_text(renderer->banners.items[i].topic);
        bool stays = strncmp(topic, prefix, strlen(prefix)) != 0;
        for (gft_handle file = gft_resource->next((gft_handle){0}); !stays && !gft_is_null(file);
             file = gft_resource->next(file)) {
            stays = strcmp(gft_resource->info(file).path, topic + strlen(prefix)) == 0;
        }
        if (!stays) {
            gft_array_remove(&renderer->banners, i);
        }
    }
}

void banner_follow_news(void) {
    if (!gft_host->options()->headless && !gft_host->options()->shipped) {
        gft_events->listen(&show_failure);
        gft_frame->hook(GFT_PHASE_RELEASE, "drop_unwanted_files", drop_unwanted_files);
    }
}

// Sizes are in pixels, and a dot of the font is `scale` of them each way.
typedef struct page {
    uint8_t *pixels; // rows from the bottom; NULL to count the lines without painting
    uint32_t width, height, scale;
    uint32_t columns, lines; // that fit
} page;

static void paint_glyph(const page *sheet, uint32_t column, uint32_t line, char character) {
    const uint32_t left = (MARGIN + column * CELL_WIDTH) * sheet->scale;
    const uint32_t top = (MARGIN + line * CELL_HEIGHT) * sheet->scale;
    for (uint32_t y = 0; y < GFT_DOT_FONT_HEIGHT * sheet->scale; y++) {
        uint8_t *row =
            sheet->pixels + (size_t)(sheet->height - 1 - top - y) * sheet->width * PIXEL_BYTES;
        for (uint32_t x = 0; x < GFT_DOT_FONT_WIDTH * sheet->scale; x++) {
            if (gft_dot_font_inks(character, x / sheet->scale, y / sheet->scale)) {
                memcpy(row + (size_t)(left + x) * PIXEL_BYTES, ink, PIXEL_BYTES);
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
static uint32_t write_text(const page *sheet, uint32_t line, const char *text) {
    uint32_t column = 0;
    while (*text) {
        const char character = take_character(&text);
        if (character == '\n' || column == sheet->columns) {
            column = 0;
            line++;
        }
        if (character != '\n') {
            if (sheet->pixels && line < sheet->lines) {
                paint_glyph(sheet, column, line, character);
            }
            column++;
        }
    }
    return line + (column > 0);
}

// The newest comes first, since the oldest may not fit. Returns the number of lines.
static uint32_t write_banners(const page *sheet) {
    uint32_t line = 0;
    for (uint32_t i = renderer->banners.count; i-- > 0 && line < sheet->lines;) {
        line = write_text(sheet, line + (line > 0), renderer->banners.items[i].text);
    }
    return line < sheet->lines ? line : sheet->lines;
}

static uint32_t cells_in(uint32_t dots, uint32_t cell) {
    return dots > 2 * MARGIN ? (dots - 2 * MARGIN) / cell : 0;
}

uint32_t banner_height(void) {
    return renderer->banner_height;
}

bool banner_draw(void) {
    renderer->banner_height = 0;
    if (renderer->banners.count == 0 || gft_host->options()->shipped ||
        (gft_host->options()->headless && !settings->headless_banners)) {
        return true;
    }
    page sheet = {.width = renderer->target.width, .scale = 1 + renderer->target.width / 1200};
    sheet.columns = cells_in(sheet.width / sheet.scale, CELL_WIDTH);
    // At least a third of the picture stays in sight.
    sheet.lines = cells_in(renderer->target.height * 2 / 3 / sheet.scale, CELL_HEIGHT);
    if (sheet.columns == 0 || sheet.lines == 0) {
        return true;
    }
    sheet.height = (write_banners(&sheet) * CELL_HEIGHT + 2 * MARGIN) * sheet.scale;
    const size_t size = (size_t)sheet.width * sheet.height * PIXEL_BYTES;
    sheet.pixels = gft_allocate(gft_memory->frame(), size, 0);
    if (!sheet.pixels) {
        return false;
    }
    for (size_t at = 0; at < size; at += PIXEL_BYTES) {
        memcpy(sheet.pixels + at, paper, PIXEL_BYTES);
    }
    write_banners(&sheet);
    target_overwrite_top(sheet.pixels, sheet.height);
    renderer->banner_height = sheet.height;
    return true;
}
