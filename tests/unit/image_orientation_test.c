// A JPEG's EXIF orientation.
#include "format_checks.h"

#include <stb_image_write.h>

enum { BLOCK = 8, WIDTH = 3 * BLOCK, HEIGHT = 2 * BLOCK, EXIF_SIZE = 36 };

// Blocks of grey, numbered 1 2 3 above 4 5 6, with this segment after the start marker.
static void write_jpeg(const char *name, gft_bytes segment) {
    uint8_t greys[WIDTH * HEIGHT], file[4096];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        greys[i] = (uint8_t)(40 * (1 + i / WIDTH / BLOCK * 3 + i % WIDTH / BLOCK));
    }
    REQUIRE(stbi_write_jpg(sandbox_path("plain"), WIDTH, HEIGHT, 1, greys, 100));
    const gft_bytes plain = sandbox_read_bytes("plain");
    REQUIRE(plain.size + segment.size <= sizeof file);
    memcpy(file, plain.data, 2);
    memcpy(file + 2, segment.data, segment.size);
    memcpy(file + 2 + segment.size, plain.data + 2, plain.size - 2);
    sandbox_write_bytes(name, (gft_bytes){file, plain.size + segment.size});
}

static uint8_t *exif_segment(uint8_t orientation, bool big_endian) {
    static uint8_t segment[EXIF_SIZE];
    memcpy(segment,
           big_endian ? "\xff\xe1\0\42Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\0\0\0\0\0\0"
                      : "\xff\xe1\0\42Exif\0\0II*\0\10\0\0\0\1\0\22\1\3\0\1\0\0\0\0\0\0\0\0\0\0",
           EXIF_SIZE);
    segment[28 + big_endian] = orientation;
    return segment;
}

// The blocks' numbers, with a slash after each row.
static const char *blocks_of(const gft_image_data *image) {
    const char *text = "";
    for (size_t y = BLOCK / 2; y < image->height; y += BLOCK) {
        for (size_t x = BLOCK / 2; x < image->width; x += BLOCK) {
            text =
                sandbox_format("%s%d", text, (image->pixels[(y * image->width + x) * 4] + 20) / 40);
        }
        text = sandbox_format("%s/", text);
    }
    return text;
}

static const char *blocks_in(const char *name) {
    return blocks_of(gft_image_get(gft_image_load(name)));
}

TEST(each_orientation_is_applied_in_both_byte_orders) {
    static const char *const upright[] = {"123/456/",  "123/456/",  "321/654/",  "654/321/",
                                          "456/123/",  "14/25/36/", "41/52/63/", "63/52/41/",
                                          "36/25/14/", "123/456/"};
    engine_start(SET);
    for (size_t i = 0; i < 2 * GFT_COUNT(upright); i++) {
        const char *name = sandbox_format("%zu.jpg", i);
        write_jpeg(name, (gft_bytes){exif_segment((uint8_t)(i / 2), i % 2), EXIF_SIZE});
        assert_string_equal(blocks_in(name), upright[i / 2]);
    }
    const gft_image_data *photo = gft_image_get(gft_image_load(FORMATS "quarters-turned.jpg"));
    REQUIRE(photo->width == 32 && photo->height == 64);
    assert_quarters(photo, 8);
}

TEST(damaged_exif_data_leaves_the_image_as_it_is_stored) {
    engine_start(SET);
    // These are in the signature, the byte order, the directory's offset, the tag and its type.
    static const size_t places[] = {4, 10, 12, 14, 17, 20, 23};
    for (size_t i = 0; i < GFT_COUNT(places); i++) {
        uint8_t *segment = exif_segment(6, true);
        segment[places[i]] = 0xfe;
        write_jpeg(sandbox_format("%zu.jpg", i), (gft_bytes){segment, EXIF_SIZE});
        assert_string_equal(blocks_in(sandbox_format("%zu.jpg", i)), "123/456/");
    }
    for (uint8_t size = 4; size < 30; size++) {
        uint8_t *segment = exif_segment(6, true);
        segment[3] = size - 2;
        write_jpeg(sandbox_format("cut-%d.jpg", size), (gft_bytes){segment, size});
        assert_string_equal(blocks_in(sandbox_format("cut-%d.jpg", size)), "123/456/");
    }
}

static void write_gltf(const char *name, const char *uri) {
    sandbox_write_json(
        name,
        sandbox_format(
            "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
            "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}],"
            "'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
            "'materials': [{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],"
            "'textures': [{'source': 0}], 'images': [{'uri': '%s'}]}",
            uri));
}

TEST(a_models_texture_is_used_as_it_is_stored) {
    write_jpeg("a.jpg", (gft_bytes){exif_segment(6, false), EXIF_SIZE});
    char digits[8192];
    gft_base64_encode(sandbox_read_bytes("a.jpg"), digits);
    write_gltf("inside.gltf", sandbox_format("data:image/jpeg;base64,%s", digits));
    write_gltf("beside.gltf", "a.jpg");
    sandbox_write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n");
    sandbox_write("a.mtl", "newmtl m\nmap_Kd misnamed.png\n");
    sandbox_copy("a.jpg", "misnamed.png");
    engine_start(SET);
    assert_string_equal(blocks_in("a.jpg"), "41/52/63/");
    assert_string_equal(blocks_of(base_image(model_from("inside.gltf"))), "123/456/");
    assert_string_equal(blocks_of(base_image(model_from("beside.gltf"))), "123/456/");
    assert_string_equal(blocks_of(base_image(model_from("a.obj"))), "123/456/");

    // Once it asks for no turn, the model shares the file's own resource.
    write_jpeg("a.jpg", (gft_bytes){exif_segment(1, false), EXIF_SIZE});
    gft_test_until(base_image(model_from("beside.gltf")) == gft_image_get(gft_image_load("a.jpg")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_orientation_is_applied_in_both_byte_orders),
        WITH_ENGINE(damaged_exif_data_leaves_the_image_as_it_is_stored),
        WITH_ENGINE(a_models_texture_is_used_as_it_is_stored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
