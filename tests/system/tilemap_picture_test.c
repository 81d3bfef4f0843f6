// `graft view` of a map against the picture that Tiled's own tmxrasterizer makes of it: for each of
// the example maps in Debian's package `tiled`, and for maps with what those lack.
// Labels: needs-renderer needs-tiled only-linux only-plain
#include "support/manual.h"
#include "support/picture.h"
#include "support/process.h"

#include <stb_image.h>

#define EXAMPLES "/usr/share/doc/tiled/examples"

enum { GREY = 0x808080 };

// How far two pictures may differ.
typedef struct tolerance {
    int level;    // a pixel whose channels are all so near counts as the same
    double share; // of the pixels that may be farther
} tolerance;

static const tolerance exact = {1, 0};

// Tiled draws the shapes of objects that have no tile, which a game does not show.
static void hide_shapes(const char *map) {
    const char *text = sandbox_read(map);
    for (const char *at = text; (at = strstr(at, "<object ")) != NULL; at++) {
        const char *tag = sandbox_format("%.*s", (int)strcspn(at, ">"), at);
        if (!strstr(tag, " gid=") && !strstr(tag, " template=") && !strstr(tag, " visible=")) {
            sandbox_edit(map, tag, replaced(tag, "<object ", "<object visible=\"0\" "));
        }
    }
}

static uint32_t background_of(const char *map) {
    const char *color = strstr(sandbox_read(map), "backgroundcolor");
    return color ? (uint32_t)strtoul(strchr(color, '#') + 1, NULL, 16) : GREY;
}

// The share of the pixels that differ. Tiled's picture is laid over the background.
static double share_unlike(const uint8_t *expected, picture seen, uint32_t background, int level) {
    const size_t count = (size_t)seen.width * (size_t)seen.height;
    size_t unlike = 0;
    for (size_t i = 0; i < count; i++) {
        const int alpha = expected[4 * i + 3];
        bool differs = false;
        for (size_t c = 0; c < 3; c++) {
            const int behind = (int)(background >> (16 - 8 * c) & 255);
            const int wanted = (expected[4 * i + c] * alpha + behind * (255 - alpha) + 127) / 255;
            differs |= abs(wanted - seen.pixels[3 * i + c]) > level;
        }
        unlike += differs;
    }
    return (double)unlike / (double)count;
}

// Tiled draws `map`, and Graft `viewed`, after so many steps.
static void compare_at(const char *map, const char *viewed, int steps, tolerance allowed) {
    run_ok("tmxrasterizer", "--no-smoothing", "--advance-animations",
           sandbox_format("%d", steps * 1000 / 60), map, "tiled.png");
    int width = 0, height = 0;
    uint8_t *expected = stbi_load(sandbox_path("tiled.png"), &width, &height, NULL, 4);
    REQUIRE(expected);
    run_ok(GRAFT, "view", viewed, "--headless", "--frames", sandbox_format("%d", steps), "--size",
           sandbox_format("%dx%d", width, height), "--screenshot", "graft.png");
    const double unlike =
        share_unlike(expected, picture_read("graft.png"), background_of(map), allowed.level);
    stbi_image_free(expected);
    print_message("%s: %.4f%% of the pixels differ\n", viewed, 100 * unlike);
    if (unlike > allowed.share) {
        FAIL("%s differs from Tiled's picture in %.4f%% of its pixels", viewed, 100 * unlike);
    }
}

static void compare(const char *map, tolerance allowed) {
    compare_at(map, map, 1, allowed);
}

static void copy_examples(void) {
    run_ok("cp", "-r", EXAMPLES, "examples");
    run_ok("gunzip", "-r", "examples");
}

// Stretched, turned and translucent images are sampled and rounded a little otherwise than in Qt.
static tolerance tolerance_for(const char *map) {
    return strstr(map, "sticker-knight")   ? (tolerance){3, 0.004}
           : strstr(map, "hexagonal_tile") ? (tolerance){1, 0.0005}
           : strstr(map, "isometric")      ? (tolerance){1, 0.00001}
                                           : exact;
}

// tmxrasterizer reads no templates, so it gets a copy in which Tiled has written them out.
TEST(each_example_map_looks_as_tiled_draws_it) {
    copy_examples();
    const char *list = run_ok("find", "examples", "-name", "*.tmx", "-o", "-name", "*.json").out;
    assert_in_range(count_of(list, "\n"), 20, 100);
    for (const char *line = list; *line; line = strchr(line, '\n') + 1) {
        const char *map = sandbox_format("%.*s", (int)strcspn(line, "\n"), line), *copy = map;
        hide_shapes(map);
        if (strstr(sandbox_read(map), "template=")) {
            copy = sandbox_format("%s.tmx", map);
            run_ok("tiled", "--export-map", "--detach-templates", "tmx", map, copy);
        }
        compare_at(copy, map, 1, tolerance_for(map));
    }
}

// Each pixel of it has a colour of its own, so that no turn or shift goes unseen.
static void write_image(const char *name, int width, int height) {
    uint32_t colors[64 * 64];
    for (int i = 0; i < width * height; i++) {
        colors[i] = (uint32_t)(i % width * 4) << 16 | (uint32_t)(i / width * 4) << 8 |
                    (uint32_t)(i * 37 % 256);
    }
    picture_write(name, width, height, colors);
}

// Six tiles of 12 by 20 with a margin and spacing, of which the last is animated; then two of an
// image collection.
#define TILESETS \
    "<tileset firstgid='1' name='cut' tilewidth='12' tileheight='20' margin='2' spacing='1'>" \
    " <tileoffset x='1' y='2'/><image source='cut.png' width='42' height='45'/>" \
    " <tile id='5'><animation><frame tileid='0' duration='40'/><frame tileid='1' duration='30'/>" \
    "  <frame tileid='2' duration='200'/></animation></tile></tileset>" \
    "<tileset firstgid='7' name='loose' tilewidth='16' tileheight='16' objectalignment='center'>" \
    " <tile id='0'><image source='square.png' width='16' height='16'/></tile>" \
    " <tile id='3'><image source='small.png' width='6' height='4'/></tile></tileset>"

// Every combination of the three flips, on tiles that overlap.
#define CELLS \
    "<data encoding='csv'>1,2147483650,1073741827,3221225476,7, 536870913,2684354562,1610612739," \
    "3758096388,536870919, 10,0,6,5,3758096391, 1,2,3,4,2147483658</data>"

static void write_map(const char *attributes, const char *layers) {
    write_image("cut.png", 42, 45);
    write_image("square.png", 16, 16);
    write_image("small.png", 6, 4);
    sandbox_write("map.tmx",
                  sandbox_format("<map version='1.8' width='5' height='4' %s>" TILESETS "%s</map>",
                                 attributes, layers));
}

#define PLAIN_LAYER "<layer name='a' width='5' height='4'>" CELLS "</layer>"

TEST(flipped_tiles_overlap_in_tileds_order_in_every_kind_of_grid) {
    static const char *const grids[] = {"'orthogonal' renderorder='right-down'",
                                        "'orthogonal' renderorder='left-up'", "'isometric'",
                                        "'staggered' staggeraxis='x' staggerindex='even'",
                                        "'staggered' staggeraxis='y' staggerindex='even'"};
    for (size_t i = 0; i < GFT_COUNT(grids); i++) {
        write_map(sandbox_format("orientation=%s tilewidth='16' tileheight='8'", grids[i]),
                  PLAIN_LAYER);
        compare("map.tmx", exact);
    }
}

#define SQUARE_GRID "orientation='orthogonal' tilewidth='16' tileheight='16'"

TEST(an_animated_tile_shows_the_frame_of_its_time) {
    write_map(SQUARE_GRID, PLAIN_LAYER);
    compare_at("map.tmx", "map.tmx", 3, exact);
    compare_at("map.tmx", "map.tmx", 6, exact);
}

// Tiled makes its picture larger by the layers' offsets, so these are as large each way.
TEST(groups_image_layers_and_tile_objects_look_the_same_from_xml_and_from_json) {
    write_map(
        SQUARE_GRID,
        "<imagelayer name='sky' repeatx='1'><image source='small.png'/></imagelayer>"
        "<group name='g' offsetx='7' offsety='-3'>"
        " <imagelayer name='i' offsetx='-2' offsety='7'><image source='cut.png'/></imagelayer>"
        " <layer name='a' width='5' height='4' offsetx='-12' offsety='-1'>" CELLS "</layer>"
        " <group name='h' visible='0' offsetx='-7' offsety='3'>" PLAIN_LAYER "</group></group>"
        "<objectgroup name='o'><object id='1' gid='7' x='30' y='34' width='32' height='16'/>"
        " <object id='2' gid='2147483650' x='20' y='30' width='12' height='20'/>"
        " <object id='3' gid='1073741827' x='50' y='20' width='12' height='20' rotation='90'/>"
        "</objectgroup>");
    compare("map.tmx", exact);
    run_ok("tiled", "--export-map", "json", "map.tmx", "map.json");
    compare_at("map.tmx", "map.json", 1, exact);
}

TEST(tints_and_opacities_multiply_through_groups) {
    write_map(SQUARE_GRID,
              "<group name='g' tintcolor='#ff8040'><group name='h' tintcolor='#c0ffff'>" PLAIN_LAYER
              "</group></group>");
    compare("map.tmx", (tolerance){6, 0});
    write_map(SQUARE_GRID,
              "<group name='g' opacity='0.8'><group name='h' opacity='0.5'>" PLAIN_LAYER
              "</group></group>");
    compare("map.tmx", (tolerance){3, 0});
}

int main(void) {
    FILE *example = fopen(EXAMPLES "/desert.tmx", "r");
    if (!example) {
        return TEST_SKIPPED;
    }
    (void)fclose(example);
    setenv("QT_QPA_PLATFORM", "offscreen", 1);
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(each_example_map_looks_as_tiled_draws_it),
        WITH_PROCESSES(flipped_tiles_overlap_in_tileds_order_in_every_kind_of_grid),
        WITH_PROCESSES(an_animated_tile_shows_the_frame_of_its_time),
        WITH_PROCESSES(groups_image_layers_and_tile_objects_look_the_same_from_xml_and_from_json),
        WITH_PROCESSES(tints_and_opacities_multiply_through_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
