// The reader of Tiled's maps: its syntaxes and encodings, its messages and its limits.
// Labels: needs-tiled
#include "support/manual.h"
#include "tiling.h"

#define SET "{'modules': ['memory', 'resource', 'image', 'ecs', 'scene', 'tiled']}"

// The cells 1, 2, 0 and 3 mirrored, as Tiled writes them.
#define PLAIN "AQAAAAIAAAAAAAAAAwAAgA=="
#define ZLIB "eJxjZGBgYGKAAGYGhgYAAMQAhw=="
#define GZIP "H4sIAAAAAAACA2NkYGBgYoAAZgaGBgCVaOVREAAAAA=="
#define ZSTD "KLUv/SAQgQAAAQAAAAIAAAAAAAAAAwAAgA=="

#define GRID "width='2' height='2' tilewidth='16' tileheight='16'"
#define TILESET "<tileset firstgid='1' source='tiles.tsx'/>"

static void start(void) {
    write_tileset();
    engine_start(SET);
}

// Each is a file of its own, as the resource module keeps what it has read.
static gft_tilemap_file load_bytes(const char *extension, gft_bytes bytes) {
    static int count;
    const char *name = sandbox_format("%d-map.%s", count++, extension);
    sandbox_write_bytes(name, bytes);
    const gft_handle file = gft_resource->load(NULL, name);
    return gft_handle_as(gft_tilemap_file, file);
}

// `body` begins on line 3.
static gft_tilemap_file load_xml(const char *attributes, const char *body) {
    return load_bytes(
        "tmx", gft_bytes_of(sandbox_format("<map %s>\n" TILESET "\n%s</map>", attributes, body)));
}

static const char *json_of(const char *layers) {
    return replaced(
        sandbox_format("{'height': 2, 'layers': [\n%s], 'tileheight': 16, 'tilewidth': 16,"
                       "'tilesets': [{'firstgid': 1, 'source': 'tiles.tsx'}], 'width': 2}",
                       layers),
        "'", "\"");
}

static gft_tilemap_file load_json(const char *layers) {
    return load_bytes("json", gft_bytes_of(json_of(layers)));
}

static const char *error_of(gft_tilemap_file file) {
    return gft_resource->info(gft_handle_of(file)).error;
}

static const gft_tilemap_data *map_of(gft_tilemap_file file) {
    if (error_of(file)) {
        FAIL("%s", error_of(file));
    }
    return gft_tilemap_file_get(file);
}

static gft_tile cell_of(const gft_tilemap_data *map, int x, int y) {
    const gft_tile_layer *layer = map->layers.items;
    gft_tile_chunk *const *chunk =
        gft_map_get(&layer->chunks, gft_tile_chunk_key(layer->id, (gft_cell){x, y}));
    return chunk ? (*chunk)->tiles[gft_tile_chunk_index((gft_cell){x, y})] : GFT_NO_TILE;
}

static void assert_cells(gft_tilemap_file file, int x, int y) {
    const gft_tilemap_data *map = map_of(file);
    assert_int_equal(cell_of(map, x, y), 1);
    assert_int_equal(cell_of(map, x + 1, y), 2);
    assert_int_equal(cell_of(map, x, y + 1), GFT_NO_TILE);
    assert_int_equal(cell_of(map, x + 1, y + 1), 3 | GFT_TILE_FLIP_X);
}

static const char *packed(const char *compression, const char *data) {
    return sandbox_format("<layer><data encoding='base64' compression='%s'>\n %s\n</data></layer>",
                          compression, data);
}

TEST(every_encoding_gives_the_same_cells_in_xml_and_in_json) {
    static const char *const ways[][2] = {
        {"", PLAIN}, {"zlib", ZLIB}, {"gzip", GZIP}, {"zstd", ZSTD}};
    start();
    const gft_tilemap_file first =
        load_xml(GRID, "<layer><data encoding='csv'>\r\n1,2,\r\n0, 2147483651\r\n</data></layer>");
    assert_cells(first, 0, 0);
    assert_cells(load_xml(GRID, "<layer><data><tile gid='1'/><tile gid='2'/><tile/><tile "
                                "gid='2147483651'/></data></layer>"),
                 0, 0);
    assert_cells(load_json("{'type': 'tilelayer', 'data': [1, 2, 0, 2147483651]}"), 0, 0);
    for (size_t i = 0; i < GFT_COUNT(ways); i++) {
        assert_cells(load_xml(GRID, packed(ways[i][0], ways[i][1])), 0, 0);
        const gft_tilemap_file file = load_json(sandbox_format(
            "{'type': 'tilelayer', 'encoding': 'base64', 'compression': '%s', 'data': '%s'}",
            ways[i][0], ways[i][1]));
        assert_cells(file, 0, 0);
        assert_int_equal(map_of(file)->fingerprint, map_of(first)->fingerprint);
    }
}

TEST(the_chunks_of_an_infinite_map_may_lie_anywhere) {
    start();
    const gft_tilemap_file file = load_xml(
        GRID " infinite='1'", "<layer><data encoding='base64' compression='zstd'><chunk x='-17' "
                              "y='-1' width='2' height='2'>" ZSTD "</chunk>"
                              "<chunk x='900000' y='0' width='2' height='2'>" ZSTD
                              "</chunk></data></layer><layer><data encoding='csv'/></layer>");
    assert_cells(file, -17, -1);
    assert_cells(file, 900000, 0);
    assert_point(map_of(file)->bounds, -512, -256);
    assert_in_range(gft_resource->cost(gft_handle_of(file)).bytes, 1, 1 << 20);
}

TEST(a_file_may_have_a_byte_order_mark_or_be_utf16_or_latin1) {
    start();
    const char *text =
        "<?xml version='1.0' encoding='UTF-8'?><map " GRID "><objectgroup name='\xe9'/></map>";
    uint8_t wide[512] = {0xff, 0xfe};
    for (size_t i = 0; text[i]; i++) {
        wide[2 + 2 * i] = (uint8_t)text[i];
    }
    const gft_bytes forms[] = {
        {wide, 2 + 2 * strlen(text)},
        gft_bytes_of(replaced(text, "UTF-8", "ISO-8859-1")),
        gft_bytes_of(sandbox_format("\xef\xbb\xbf%s", replaced(text, "\xe9", "\xc3\xa9")))};
    for (size_t i = 0; i < GFT_COUNT(forms); i++) {
        assert_string_equal(map_of(load_bytes("tmx", forms[i]))->layers.items->name.text,
                            "\xc3\xa9");
    }
}

TEST(a_tileset_in_another_folder_has_its_images_and_files_beside_it) {
    start();
    sandbox_copy(sandbox_path("tiles.png"), "art/sheet.png");
    sandbox_write_json("art/sets/a.tsj",
                       "{'type': 'tileset', 'name': 'tiles', 'tilewidth': 16, 'tileheight': 16, "
                       "'image': '../sheet.png',"
                       "'tilerendersize': 'grid', 'fillmode': 'preserve-aspect-fit', 'tiles': "
                       "[{'id': 1, 'class': 'sign',"
                       "'properties': [{'name': 'sound', 'type': 'file', 'value': 'creak.wav'},"
                       "{'name': 'loot', 'type': 'class', 'value': {'gold': 3, 'rare': true}}]}]}");
    const gft_tilemap_data *map =
        map_of(load_xml("width='2' height='2' tilewidth='32' tileheight='8'",
                        "<tileset firstgid='7' source='art/sets/a.tsj'/>"));
    const gft_tile_data *tile = gft_tilemap_tile(map, 8);
    REQUIRE(tile);
    assert_string_equal(tile->tileset.text, "tiles 2");
    assert_string_equal(tile->class_name.text, "sign");
    assert_string_equal(gft_resource->info(gft_handle_of(tile->image)).path, "art/sheet.png");
    assert_point(tile->region, 16, 0);
    assert_point(tile->size, 8, 8);
    assert_point(tile->offset, 12, 0);
    assert_string_equal(gft_tile_property_named(&tile->properties, "sound")->text.text,
                        "art/sets/creak.wav");
    assert_near(gft_tile_property_named(&tile->properties, "loot.gold")->number, 3, 0);
    assert_near(gft_tile_property_named(&tile->properties, "loot.rare")->number, 1, 0);
}

TEST(an_object_has_its_templates_tile_and_properties_below_its_own) {
    start();
    sandbox_copy(sandbox_path("tiles.tsx"), "more.tsx");
    sandbox_write("things/a.tx", "<template><tileset firstgid='3' source='../more.tsx'/><object "
                                 "name='a' gid='7' width='8' height='4'>"
                                 "<properties><property name='p' value='one'/><property name='q' "
                                 "value='two'/></properties></object></template>");
    const gft_tilemap_data *map = map_of(load_xml(
        GRID,
        "<objectgroup><object id='1' template='things/a.tx' x='10' y='10'><properties><property "
        "name='q'>two\nlines</property>"
        "</properties></object><object id='2' name='t' x='1' y='2' width='40' height='20'><text "
        "halign='right' valign='center' wrap='1'>Hi</text></object></objectgroup>"));
    gft_scene->instantiate(gft_resource->info(gft_handle_of(map->objects)).path);
    const gft_tile_object *object = gft_read(found("objects/a"), gft_tile_object);
    assert_string_equal(object->class_name.text, "grass");
    assert_int_equal(object->properties.count, 3);
    assert_string_equal(gft_tile_property_named(&object->properties, "p")->text.text, "one");
    assert_string_equal(gft_tile_property_named(&object->properties, "q")->text.text, "two\nlines");
    assert_int_equal(gft_read(found("objects/a"), gft_tile_sprite)->tile, SOLID + GRASS);
    assert_point(gft_read(found("objects/a"), gft_transform)->position, 14, 8);
    assert_string_equal(gft_read(found("objects/t"), gft_text)->text, "Hi");
    assert_point(gft_read(found("objects/t"), gft_transform)->position, 41, 12);
}

TEST(an_isometric_map_projects_its_objects) {
    start();
    const gft_tilemap_data *map = map_of(
        load_xml("orientation='isometric' width='2' height='2' tilewidth='32' tileheight='16'",
                 "<objectgroup><object name='cell' x='16' width='16' height='16'/><object "
                 "name='tile' gid='1' x='16' y='16'/></objectgroup>"));
    gft_scene->instantiate(gft_resource->info(gft_handle_of(map->objects)).path);
    assert_point(gft_read(found("objects/cell"), gft_transform)->position, 48, 16);
    assert_point(gft_read(found("objects/tile"), gft_transform)->position, 32, 8);
}

TEST(a_mistake_gives_its_file_line_and_cause) {
    static const char *const cases[][2] = {
        {"<layer><data encoding='csv'>1,2,\n3,x4</data></layer>",
         ".tmx:4: \"x4\" is not the number of a tile"},
        {"<layer><data encoding='csv'>1,2,\n\n3,70</data></layer>",
         ".tmx:5: it uses the tile 70, but the map's tilesets end at 6"},
        {"<layer>\n<data encoding='csv'>1,2,3</data></layer>",
         ".tmx:4: it holds 3 cells, but its width and height make 4"},
        {"<layer><data encoding='csv'>1,2,3,4,5</data></layer>",
         ".tmx:3: it holds more cells than the 4"},
        {"<layer><data encoding='base64'>AQ!A</data></layer>", ".tmx:3: its data is not Base64"},
        {"<layer><data encoding='base64' compression='lz4'/></layer>",
         "is \"lz4\"; make it one of \"none\", \"zlib\", \"gzip\", \"zstd\""},
        {"<layer opacity='0,5'/>",
         ".tmx:3: the opacity of this <layer> is \"0,5\"; make it a number from 0 to 1"},
        {"<group tintcolor='red'/>", "make it a colour"},
        {"<layer/>", ".tmx:3: the layer has no <data>"},
        {"<group>\n</layer>", ".tmx:4:3: the XML is broken: mismatched tag"},
        {"<tileset firstgid='9' source='gone.tsx'/>",
         ".tmx:3: cannot read gone.tsx: there is no such file"},
        {"<tileset firstgid='9' source='bad.tsx'/>",
         "bad.tsx:2: the width of this <image> is \"-1\""},
        {TILESET, ".tmx:3: its firstgid is not above"},
        {"<objectgroup><object template='tiles.tsx'/></objectgroup>",
         ".tmx:3: tiles.tsx is not a template"},
        {"<objectgroup><object><polygon points='0,0 1;2'/></object></objectgroup>",
         "point 2 is not two numbers"}};
    start();
    sandbox_write("bad.tsx", "<tileset>\n<image source='tiles.png' width='-1'/></tileset>");
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        assert_contains(error_of(load_xml(GRID, cases[i][0])), cases[i][1]);
    }
    assert_contains(error_of(load_xml("width='2'", "")), ".tmx:1: the map has no height");
    assert_contains(error_of(load_json("{'type': 'tilelayer',\n'data': [1, -2, 0, 0]}")),
                    ".json:3:13: layers[0].data[1]: expected the number of a tile");
    assert_contains(error_of(load_bytes("tmx", gft_bytes_of("<html/>"))),
                    "neither a map nor a tileset");
}

TEST(a_file_that_is_cut_anywhere_is_refused_with_a_line) {
    start();
    const char *wholes[] = {
        sandbox_format("<map " GRID ">" TILESET "%s</map>", packed("zlib", ZLIB)),
        json_of("{'type': 'tilelayer', 'data': [1, 2, 0, 3]}")};
    for (size_t i = 0; i < GFT_COUNT(wholes); i++) {
        for (size_t size = 0; size < strlen(wholes[i]); size += 7) {
            const char *error =
                error_of(load_bytes("tmj", (gft_bytes){(const uint8_t *)wholes[i], size}));
            assert_contains(error, ".tmj:");
            assert_in_range(strstr(error, ".tmj:")[5], '1', '9');
        }
    }
}

TEST(compressed_data_must_be_whole_and_of_just_its_layers_size) {
    static const char *const ways[][2] = {{"zlib", ZLIB}, {"gzip", GZIP}, {"zstd", ZSTD}};
    start();
    for (size_t i = 0; i < GFT_COUNT(ways); i++) {
        const char *layer = packed(ways[i][0], ways[i][1]);
        assert_contains(error_of(load_xml(GRID, replaced(layer, "<layer", "<layer height='1'"))),
                        "more cells than the 2 ");
        assert_contains(error_of(load_xml(GRID, replaced(layer, "<layer", "<layer height='3'"))),
                        "fewer cells than the 6 ");
        assert_contains(
            error_of(load_xml(GRID, packed(ways[i][0], sandbox_format("%.16s", ways[i][1])))),
            ".tmx:3: its compressed data is damaged");
    }
}

TEST(what_is_past_a_limit_is_refused_before_it_takes_memory) {
    start();
    assert_contains(error_of(load_xml("width='100000' height='100000' tilewidth='1' tileheight='1'",
                                      packed("zlib", ZLIB))),
                    "over 33554432 cells in all");
    assert_contains(
        error_of(load_xml(GRID, "<tileset firstgid='9' tilewidth='1' tileheight='1'>"
                                "<image source='a.png' width='16384' height='16384'/></tileset>")),
        "numbered past 262143");
    assert_contains(error_of(load_xml(GRID, repeated("<group>", 70))), "nested more than 64 deep");
    assert_contains(error_of(load_xml(GRID, repeated(repeated("<objectgroup/>", 33), 32))),
                    "over 1024 layers");
    assert_contains(error_of(load_bytes(
                        "tmx", gft_bytes_of("<!DOCTYPE map [<!ENTITY a 'aaaa'>]><map>&a;</map>"))),
                    "DOCTYPE has declarations");
}

TEST(a_missing_image_or_a_removed_tile_is_only_a_warning) {
    start();
    const gft_tilemap_file file = load_xml(
        GRID, "<tileset firstgid='7'><tile id='1'><image source='gone.png' width='4' height='4'/>"
              "</tile></tileset>\n<layer><data encoding='csv'>7,8,0,0</data></layer>");
    assert_int_equal(cell_of(map_of(file), 0, 0), GFT_NO_TILE);
    assert_int_equal(cell_of(map_of(file), 1, 0), 8);
    const char *warnings = gft_resource->info(gft_handle_of(file)).warnings;
    assert_contains(warnings, ".tmx:4: it uses the tile 7, which its tileset no longer has");
    assert_contains(warnings, "cannot load gone.png");
}

TEST(a_tileset_alone_is_a_map_of_its_tiles) {
    start();
    const gft_tilemap_data *map = map_of(gft_tilemap_file_load("tiles.tsx"));
    assert_point(map->cells, 6, 1);
    assert_int_equal(cell_of(map, 5, 0), SOLID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(every_encoding_gives_the_same_cells_in_xml_and_in_json),
        WITH_ENGINE(the_chunks_of_an_infinite_map_may_lie_anywhere),
        WITH_ENGINE(a_file_may_have_a_byte_order_mark_or_be_utf16_or_latin1),
        WITH_ENGINE(a_tileset_in_another_folder_has_its_images_and_files_beside_it),
        WITH_ENGINE(an_object_has_its_templates_tile_and_properties_below_its_own),
        WITH_ENGINE(an_isometric_map_projects_its_objects),
        WITH_ENGINE(a_mistake_gives_its_file_line_and_cause),
        WITH_ENGINE(a_file_that_is_cut_anywhere_is_refused_with_a_line),
        WITH_ENGINE(compressed_data_must_be_whole_and_of_just_its_layers_size),
        WITH_ENGINE(what_is_past_a_limit_is_refused_before_it_takes_memory),
        WITH_ENGINE(a_missing_image_or_a_removed_tile_is_only_a_warning),
        WITH_ENGINE(a_tileset_alone_is_a_map_of_its_tiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene));
