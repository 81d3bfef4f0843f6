// What is said of a file that nothing in the set can load.
#include "format_checks.h"

static const char *error_of(const char *name, const char *text) {
    sandbox_write(name, text);
    return gft_resource->info(gft_resource->load(NULL, name)).error;
}

TEST(a_format_with_no_loader_is_named_by_its_extension_or_its_first_bytes) {
    static const char *const cases[][4] = {
        {"ktx2", "\xabKTX 20\xbb\r\n", "KTX2", "PNG"}, {"DDS", "DDS |", "DDS", "PNG"},
        {"svg", "<svg xmlns", "SVG", "PNG"},           {"blend", "BLENDER-v304", "Blender", "glTF"},
        {"psd", "8BPS", "Photoshop", "PNG"},           {"avif", "....ftypavif", "AVIF", "PNG"},
        {"usdz", "PXR-USDC", "USD", "glTF"},           {"mid", "MThd", "MIDI", "Ogg Vorbis"},
    };
    engine_start(SET);
    gft_test_step(1);
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const char *const errors[] = {error_of(sandbox_format("a.%s", cases[i][0]), "other bytes"),
                                      error_of(sandbox_format("%zu.data", i), cases[i][1]),
                                      error_of(sandbox_format("%zu.png", i), cases[i][1])};
        for (size_t k = 0; k < GFT_COUNT(errors); k++) {
            assert_contains(errors[k], "which Graft does not read");
            assert_contains(errors[k], cases[i][2]);
            assert_contains(errors[k], cases[i][3]);
        }
    }
    assert_contains(error_of("a.data", "other bytes"), "no loader knows");
}

static bool refuse(gft_load *load) {
    return gft_fail(&load->error, "it has no mipmaps");
}

TEST(a_games_own_loader_of_such_a_format_keeps_its_error) {
    engine_start(SET);
    gft_resource->loader(&(gft_loader){
        .name = "dds", .type = gft_type_of(gft_image), .extensions = ".dds", .decode = refuse});
    gft_test_step(1);
    assert_string_equal(error_of("a.dds", "DDS |"), "it has no mipmaps");
}

TEST(a_module_that_the_set_lacks_is_named_with_its_library) {
    static const char *const cases[][4] = {
        {"cube-draco.glb", "KHR_draco_mesh_compression", "\"draco\"", "libdraco"},
        {"cube-meshopt.glb", "EXT_meshopt_compression", "\"meshopt\"", "meshoptimizer"},
        {"cube-webp.glb", "EXT_texture_webp", "\"webp\"", "libwebp"},
        {"quarters.webp", "WebP", "\"webp\"", "libwebp"},
        {"spire.fbx", "FBX", "\"assimp\"", "built with assimp"},
    };
    engine_start(SET);
    gft_test_step(1);
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const gft_handle file = gft_resource->load(NULL, sandbox_format(FORMATS "%s", cases[i][0]));
        for (size_t k = 1; k < GFT_COUNT(cases[i]); k++) {
            assert_contains(gft_resource->info(file).error, cases[i][k]);
        }
    }
}

TEST(compressed_data_with_no_fallback_is_refused_even_if_it_is_not_required) {
    engine_start(SET);
    gft_test_step(1);
    assert_contains(error_after_edit(FORMATS "points-draco.gltf", "\"bufferView\":1,", ""),
                    "needs the module \"draco\"");
    assert_contains(
        error_after_edit(FORMATS "modes-meshopt.gltf", "true}},\"uri\"", "true}},\"name\""),
        "needs the module \"meshopt\"");
}

TEST(a_gltf_file_that_requires_other_textures_names_their_format) {
    engine_start(SET);
    const char *error =
        error_of("a.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"extensionsRequired\": "
                           "[\"KHR_texture_basisu\", \"MSFT_texture_dds\"]}");
    assert_contains(error, "KTX2 images (\"KHR_texture_basisu\")");
    assert_contains(error, "DDS images (\"MSFT_texture_dds\")");
    assert_contains(error, "as PNG, JPEG or WebP");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_format_with_no_loader_is_named_by_its_extension_or_its_first_bytes),
        WITH_ENGINE(a_games_own_loader_of_such_a_format_keeps_its_error),
        WITH_ENGINE(a_module_that_the_set_lacks_is_named_with_its_library),
        WITH_ENGINE(compressed_data_with_no_fallback_is_refused_even_if_it_is_not_required),
        WITH_ENGINE(a_gltf_file_that_requires_other_textures_names_their_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
