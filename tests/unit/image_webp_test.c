// WebP images, alone and in glTF files.
// Labels: needs-webp
#include "format_checks.h"
#include "gltf_writer.h"

TEST(a_webp_file_is_read_whatever_its_name) {
    sandbox_copy(FORMATS "quarters.webp", "misnamed.png");
    engine_start(SET_WITH(", 'webp'"));
    const gft_image_data *image = gft_image_get(gft_image_load("misnamed.png"));
    REQUIRE(image->width == 64 && image->height == 32 && image->opaque);
    assert_quarters(image, 0);
    image = gft_image_get(gft_image_load(FORMATS "lossy.webp"));
    assert_texel(image, 1, 1, 0xc8643280, 3);
    assert_false(image->opaque);
    assert_cube(model_from(FORMATS "cube-webp.glb"));
    assert_string_equal(gft_test_log(), "");
}

TEST(an_animation_shows_its_first_frame_and_says_so) {
    engine_start(SET_WITH(", 'webp'"));
    assert_texel(gft_image_get(gft_image_load(FORMATS "animated.webp")), 1, 1, 0xc8643280, 0);
    assert_contains(image_info(FORMATS "animated.webp").warnings, "the first of its 2 frames");
}

TEST(a_half_written_file_keeps_the_last_good_version) {
    sandbox_copy(FORMATS "quarters.webp", "a.webp");
    engine_start(SET_WITH(", 'webp'"));
    const gft_image image = gft_image_load("a.webp");
    const gft_bytes whole = sandbox_read_bytes("a.webp");
    gft_test_step(1);
    sandbox_write_bytes("a.webp", (gft_bytes){whole.data, whole.size - 2});
    assert_contains(gft_test_await_news("resource.failed"), "cut short");
    assert_quarters(gft_image_get(image), 0);
    assert_true(count_refused_when_damaged(FORMATS "quarters.webp", 50) > 10);
    assert_true(count_refused_when_damaged(FORMATS "animated.webp", 130) > 10);
}

TEST(the_size_is_checked_before_decoding) {
    const gft_bytes bytes = sandbox_read_bytes(FORMATS "animated.webp");
    ((uint8_t *)bytes.data)[26] = 1; // the highest byte of the canvas's width
    sandbox_write_bytes("wide.webp", bytes);
    engine_start(SET_WITH(", 'webp'"));
    assert_contains(image_info("wide.webp").error, "65538 by 2 pixels");
}

TEST(a_textures_fallback_serves_until_the_module_comes) {
    sandbox_copy(FORMATS "quarters.webp", "a.webp");
    gltf_floats(3, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    gltf_write("a.gltf",
               "'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}], 'meshes': [{'primitives': "
               "[{'attributes': {'POSITION': 0}, 'material': 0}]}], 'materials': "
               "[{'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}], 'textures': "
               "[{'source': 0, 'extensions': {'EXT_texture_webp': {'source': 1}}}], 'images': "
               "[{'uri': 'a.png'}, {'uri': 'a.webp'}], 'extensionsUsed': ['EXT_texture_webp']");
    engine_start(SET_WITH(""));
    write_png("a.png", 9);
    gft_test_step(1);
    assert_texel(base_image(model_from("a.gltf")), 0, 0, 0x090000ff, 0);
    assert_null(model_info("a.gltf").warnings);
    assert_int_equal(image_info("a.webp").state, GFT_RESOURCE_FAILED);
    change_set(SET_WITH(", 'webp'"));
    assert_quarters(base_image(model_from("a.gltf")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_webp_file_is_read_whatever_its_name),
        WITH_ENGINE(an_animation_shows_its_first_frame_and_says_so),
        WITH_ENGINE(a_half_written_file_keeps_the_last_good_version),
        WITH_ENGINE(the_size_is_checked_before_decoding),
        WITH_ENGINE(a_textures_fallback_serves_until_the_module_comes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
