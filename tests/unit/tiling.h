// Tile maps for tests, which are written as rows of letters.
#ifndef TEST_TILING_H
#define TEST_TILING_H

#include "support/engine.h"
#include "support/picture.h"

#include <graft/graft.h>

// The tiles in their order, from 1: full, a slope up to the right, a platform, the lower half,
// grass that does not collide, and one that is solid by a property. '\\' is the slope mirrored.
#define TILE_LETTERS "#/-_\"S"
enum { FULL = 1, SLOPE, PLATFORM, HALF, GRASS, SOLID };

// Its cells are 16 pixels square. The first shape is drawn by hand, and misses its edges.
static inline void write_tileset(void) {
    static const uint32_t black[96 * 16];
    picture_write("tiles.png", 96, 16, black);
    sandbox_write(
        "tiles.tsx",
        "<tileset name='tiles' tilewidth='16' tileheight='16'>\n"
        "<image source='tiles.png' width='96' height='16'/>\n"
        "<tile id='0'><objectgroup><object x='0.18' y='-0.2' width='15.7' "
        "height='16.3'/></objectgroup></tile>\n"
        "<tile id='1'><objectgroup><object x='0' y='16'><polygon points='0,0 16,0 "
        "16,-16'/></object></objectgroup></tile>\n"
        "<tile id='2'><properties><property name='one_way' type='bool' "
        "value='true'/></properties>\n"
        " <objectgroup><object width='16' height='4'/></objectgroup></tile>\n"
        "<tile id='3'><objectgroup><object y='8' width='16' height='8'/></objectgroup></tile>\n"
        "<tile id='4' type='grass'><properties><property name='rustle' type='float' "
        "value='0.5'/></properties></tile>\n"
        "<tile id='5'><properties><property name='solid' type='bool' "
        "value='true'/></properties></tile>\n"
        "</tileset>\n");
}

static inline const char *repeated(const char *text, int count) {
    return count ? sandbox_format("%s%s", text, repeated(text, count - 1)) : "";
}

// `rows` has a "|" after each row.
static inline const char *layer_of(const char *attributes, const char *rows) {
    const int width = (int)strcspn(rows, "|"), height = count_of(rows, "|");
    char *cells = calloc(strlen(rows) + 1, 12);
    REQUIRE(cells);
    for (char *end = cells; *rows; rows++) {
        const char *letter = strchr(TILE_LETTERS, *rows);
        const gft_tile tile = *rows == '\\' ? SLOPE | GFT_TILE_FLIP_X
                              : letter      ? (gft_tile)(letter - TILE_LETTERS) + 1
                                            : 0;
        end += *rows == '|' ? 0 : sprintf(end, "%s%u", end > cells ? "," : "", tile);
    }
    const char *layer =
        sandbox_format("<layer %s width='%d' height='%d'><data encoding='csv'>%s</data></layer>\n",
                       attributes, width, height, cells);
    free(cells);
    return layer;
}

// Writes level.tmx, with the layer "Ground" and then `more`, which begins on line 4.
static inline void write_level(const char *rows, const char *more) {
    sandbox_write(
        "level.tmx",
        sandbox_format(
            "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' tileheight='16'>\n"
            "<tileset firstgid='1' source='tiles.tsx'/>\n%s%s</map>\n",
            (int)strcspn(rows, "|"), count_of(rows, "|"), layer_of("id='1' name='Ground'", rows),
            more));
}

static inline void await_reload(const char *name) {
    gft_test_until(strstr(gft_test_await_news("resource.reloaded"), name));
    gft_test_step(1);
}

static inline gft_entity found(const char *path) {
    const gft_entity entity = gft_scene->find(path);
    if (gft_is_null(entity)) {
        FAIL("there is no \"%s\"; the log is:\n%s", path, gft_test_log());
    }
    return entity;
}

#define assert_point(point, expected_x, expected_y) \
    do { \
        assert_near((point).x, expected_x, 0.05); \
        assert_near((point).y, expected_y, 0.05); \
    } while (0)

#endif
