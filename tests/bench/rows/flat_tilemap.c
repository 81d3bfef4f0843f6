// A frame of a map of 1,000 by 100 cells in three layers, with colliders, against one of a map that
// is only the screen in sight. The renderer is the one that counts, so the time is Graft's alone.
#include "bench.h"
#include "workshop.h"

// The tiles repeat from one screen to the next, so both sides draw the same.
enum { TILE = 16, SCREEN_COLUMNS = 40, SCREEN_ROWS = 22, LAYERS = 3, TILES = 64 };

static gft_entity level;

static void write_layer(FILE *file, int layer, int columns, int rows) {
    (void)fprintf(file, "<layer width='%d' height='%d'><data encoding='csv'>", columns, rows);
    for (int i = 0; i < columns * rows; i++) {
        const int x = i % columns % SCREEN_COLUMNS, y = i / columns % SCREEN_ROWS;
        const bool is_ground = layer == 1 && y > 14 + x / 8;
        (void)fprintf(file, "%s%d", i ? "," : "",
                      is_ground ? 1 : 2 + (x * 7 + y + layer) % (TILES - 1));
    }
    (void)fputs("</data></layer>", file);
}

static void write_map(const char *name, int columns, int rows) {
    FILE *file = fopen(workshop_path(name).text, "w");
    GFT_ASSERT(file);
    (void)fprintf(
        file,
        "<map width='%d' height='%d' tilewidth='16' tileheight='16'>"
        "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='tiles.png'/>"
        "<tile id='0'><objectgroup><object width='16' height='16'/></objectgroup></tile></tileset>",
        columns, rows);
    for (int layer = 0; layer < LAYERS; layer++) {
        write_layer(file, layer, columns, rows);
    }
    GFT_ASSERT(fputs("</map>", file) >= 0 && fclose(file) == 0);
}

static void make_set(GFT_UNUSED const char *folder) {
    workshop_shell("echo '{\"extends\": \"counted\", \"remove\": [\"demo\"],"
                   " \"modules\": [\"collision\", \"tiled\", \"tilemap\"]}' >graft.json");
    write_map("long.tmx", 1000, 100);
    write_map("screen.tmx", SCREEN_COLUMNS, SCREEN_ROWS);
}

static void open_world(void) {
    static const uint8_t pixels[TILES * TILE * TILE * 4];
    const gft_image_data image = {.width = TILES * TILE, .height = TILE, .pixels = pixels};
    if (!gft_ecs->alive(level)) {
        GFT_ASSERT(gft_images->save_png(workshop_path("tiles.png").text, &image, NULL));
        level = gft_scene->spawn("level");
    }
}

static void show(const char *map, gft_vec2 screens) {
    const gft_vec2 size = {SCREEN_COLUMNS * TILE, SCREEN_ROWS * TILE};
    gft_set(level, gft_canvas, .size = size, .scroll = {screens.x * size.x, screens.y * size.y});
    gft_set(level, gft_tilemap, .map = gft_tilemap_file_load(map));
    bench_frame();
    bench_frame();
}

static void show_long(void) {
    show("long.tmx", (gft_vec2){12, 2});
}

static void show_screen(void) {
    show("screen.tmx", (gft_vec2){0, 0});
}

static void run_frames(void) {
    for (uint32_t i = 0; i < bench_items(); i++) {
        bench_frame();
    }
}

static uint64_t count_quads(void) {
    bench_side_in_hand()->before();
    const uint64_t quads = gft_renderer->counts().quads;
    GFT_ASSERT(quads == LAYERS * SCREEN_COLUMNS * SCREEN_ROWS);
    return quads;
}

static const bench_side ours = {"Graft", open_world, run_frames, count_quads, show_long};
static const bench_side peer = {"a map of one screen", open_world, run_frames, count_quads,
                                show_screen};

const bench_row bench_flat_tilemap = {.id = "flat.tilemap",
                                      .unit = "ns/frame",
                                      .items = 20,
                                      .threads = 1,
                                      .ours = &ours,
                                      .peer = &peer,
                                      .make_set = make_set,
                                      .width = SCREEN_COLUMNS * TILE,
                                      .height = SCREEN_ROWS * TILE};
