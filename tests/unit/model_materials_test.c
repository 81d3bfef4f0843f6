// Specular-glossiness materials, and the warnings of what a model's materials lose.
#include "format_checks.h"

#define GLOSSY(members) "{'extensions': {'KHR_materials_pbrSpecularGlossiness': {" members "}}}"
#define BOTH_TEXTURES "'diffuseTexture': {'index': 0}, 'specularGlossinessTexture': {'index': 1}"

// Writes a new file with a primitive for each of two materials, and returns its name.
static const char *write_gltf(const char *first, const char *second, const char *more) {
    static int files;
    const char *name = sandbox_format("%d.gltf", files++);
    sandbox_write_json(
        name,
        sandbox_format(
            "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
            "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0},"
            "{'attributes': {'POSITION': 0}, 'material': 1}]}],"
            "'accessors': [{'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
            "'images': [{'uri': 'a.png'}, {'uri': 'b.png'}], 'materials': [%s, %s],"
            "'textures': [{'source': 0}, {'source': 1},"
            "{'extensions': {'KHR_texture_basisu': {'source': 0}}},"
            "{'source': 0, 'extensions': {'MSFT_texture_dds': {'source': 1}}}]%s}",
            first, second, more));
    return name;
}

static const char *twice(const char *material) {
    return write_gltf(material, material, "");
}

static void write_row(const char *name, uint32_t width, const uint8_t *pixels) {
    const gft_image_data image = {.width = width, .height = 1, .pixels = pixels};
    REQUIRE(gft_images->save_png(sandbox_path(name), &image, NULL));
}

// The left texel is brown plastic, a quarter glossy, and the right one polished gold.
static void start_with_textures(void) {
    engine_start(SET);
    write_row("a.png", 2, (const uint8_t[]){150, 90, 30, 77, 0, 0, 0, 255});
    write_row("b.png", 2, (const uint8_t[]){56, 56, 56, 64, 255, 226, 155, 255});
    gft_test_step(1);
}

static void assert_factors(const char *material, gft_vec3 color, float metallic, float roughness) {
    const gft_material_data *made = model_from(twice(material))->materials;
    assert_near(made->base_color.r, color.x, 2e-3);
    assert_near(made->base_color.g, color.y, 2e-3);
    assert_near(made->base_color.b, color.z, 2e-3);
    assert_near(made->metallic, metallic, 2e-3);
    assert_near(made->roughness, roughness, 1e-5);
}

TEST(glossy_factors_become_the_surface_that_they_stand_for) {
    engine_start(SET);
    assert_factors(GLOSSY("'diffuseFactor': [0.8, 0.1, 0.02, 1], 'glossinessFactor': 0.2,"
                          "'specularFactor': [0.04, 0.04, 0.04]"),
                   gft_vec3_make(0.8f, 0.1f, 0.02f), 0, 0.8f);
    assert_factors(GLOSSY("'diffuseFactor': [0, 0, 0, 1], 'specularFactor': [1, 0.77, 0.34]"),
                   gft_vec3_make(1, 0.77f, 0.34f), 1, 0);
    // Grey of 0.6 that is half metal reflects 0.32, and scatters 0.288 of the remaining 0.68.
    assert_factors(GLOSSY("'diffuseFactor': [0.42353, 0.42353, 0.42353, 1],"
                          "'specularFactor': [0.32, 0.32, 0.32]"),
                   gft_vec3_make(0.6f, 0.6f, 0.6f), 0.5f, 0);
    assert_string_equal(gft_test_log(), "");
}

TEST(glossy_textures_are_converted_texel_by_texel_and_follow_their_files) {
    start_with_textures();
    const char *name = twice(GLOSSY(BOTH_TEXTURES));
    const gft_material_data *made = model_from(name)->materials;
    const gft_image_data *surfaces = gft_image_get(made->metallic_roughness_texture.image);
    assert_true(made->metallic == 1 && made->roughness == 1 && made->base_color.g == 1);
    assert_texel(base_image(model_from(name)), 0, 0, 0x965a1e4d, 1);
    assert_texel(base_image(model_from(name)), 1, 0, 0xffe29bff, 1);
    assert_texel(surfaces, 0, 0, 0xffbf00ff, 1);
    assert_texel(surfaces, 1, 0, 0xff00ffff, 1);
    assert_true(gft_same(made[0].base_color_texture.image, made[1].base_color_texture.image));

    sandbox_write("a.png", "half written");
    gft_test_until(model_info(name).state == GFT_RESOURCE_STALE);
    assert_contains(model_info(name).error, "cannot convert images[0]");
    assert_texel(base_image(gft_model_get(gft_model_load(name))), 0, 0, 0x965a1e4d, 1);
    write_row("a.png", 1, (const uint8_t[]){10, 200, 10, 255});
    gft_test_until(model_info(name).state == GFT_RESOURCE_READY);
    assert_texel(base_image(model_from(name)), 0, 0, 0x0ac80aff, 1);
}

TEST(converted_textures_are_freed_with_their_model) {
    start_with_textures();
    const gft_model model = gft_model_load(twice(GLOSSY(BOTH_TEXTURES)));
    REQUIRE(base_image(gft_model_get(model))->width == 2);
    gft_resource->release(gft_handle_of(model));
    gft_resource->trim();
    gft_test_step(1);
    assert_true(gft_is_null(gft_resource->next((gft_handle){0})));
}

TEST(a_diffuse_texture_serves_as_it_is_where_it_cannot_or_need_not_be_converted) {
    start_with_textures();
    const gft_image_data *diffuse = gft_image_get(gft_image_load("a.png"));
    const char *name = twice(GLOSSY("'diffuseTexture': {'index': 0}, 'specularFactor': [0, 0, 0]"));
    assert_ptr_equal(base_image(model_from(name)), diffuse);
    assert_null(model_info(name).warnings);
    name = twice(GLOSSY("'diffuseTexture': {'index': 0},"
                        "'specularGlossinessTexture': {'index': 1, 'texCoord': 1}"));
    assert_ptr_equal(base_image(model_from(name)), diffuse);
    assert_true(model_from(name)->materials->metallic_roughness_texture.second_uvs);
    assert_contains(model_info(name).warnings, "a specular colour is left out");
}

TEST(an_unlit_glossy_material_has_its_diffuse_colour) {
    start_with_textures();
    const char *name =
        twice("{'extensions': {'KHR_materials_unlit': {}, 'KHR_materials_pbrSpecularGlossiness':"
              "{'diffuseFactor': [1, 0.5, 1, 1], 'diffuseTexture': {'index': 0}}}}");
    assert_ptr_equal(base_image(model_from(name)), gft_image_get(gft_image_load("a.png")));
    assert_near(model_from(name)->materials->base_color.g, 0.5, 0);
}

TEST(a_material_extension_gets_one_warning_and_only_if_it_would_show) {
    static const char *const cases[][3] = {
        {"anisotropy", "'anisotropyRotation': 1", "'anisotropyStrength': 0.5"},
        {"diffuse_transmission", "'diffuseTransmissionFactor': 0",
         "'diffuseTransmissionFactor': 1"},
        {"dispersion", "", "'dispersion': 0.1"},
        {"ior", "'ior': 1.45", "'ior': 2.4"},
        {"iridescence", "'iridescenceIor': 2", "'iridescenceFactor': 1"},
        {"sheen", "'sheenColorFactor': [0, 0, 0]", "'sheenColorFactor': [0, 0, 1]"},
        {"specular", "'specularColorFactor': [1, 1, 1]", "'specularTexture': {'index': 0}"},
        {"specular", "'specularFactor': 1", "'specularFactor': 0"},
        {"transmission", "'transmissionFactor': 1",
         "'transmissionFactor': 1, 'transmissionTexture': {'index': 0}"},
        {"transmission", "'transmissionTexture': {'index': 0}",
         "'transmissionFactor': 0.5, 'transmissionTexture': {'index': 0}"},
        {"volume", "'thicknessFactor': 0", "'thicknessFactor': 0.2"},
    };
    engine_start(SET);
    for (size_t i = 0; i < 2 * GFT_COUNT(cases); i++) {
        const char *extension = sandbox_format("KHR_materials_%s", cases[i / 2][0]);
        const char *material = sandbox_format("{'name': 'Lid', 'extensions': {'%s': {%s}}}",
                                              extension, cases[i / 2][1 + i % 2]);
        const char *used = sandbox_format(", 'extensionsUsed': ['%s']", extension);
        gft_test_clear_log();
        model_from(write_gltf(material, material, used));
        assert_int_equal(count_of(gft_test_log(), "\n"), i % 2);
        assert_int_equal(count_of(gft_test_log(), sandbox_format("%s is left out, first in the "
                                                                 "material \"Lid\"",
                                                                 extension)),
                         i % 2);
    }
}

TEST(unknown_extensions_lost_textures_and_invisible_materials_are_named) {
    start_with_textures();
    const char *warnings =
        model_info(write_gltf("{}", "{}", ", 'extensionsUsed': ['ACME_fur', 'KHR_xmp_json_ld']"))
            .warnings;
    assert_contains(warnings, "\"ACME_fur\"");
    assert_lacks(warnings, "xmp");
    assert_null(model_info(write_gltf("{}", "{}", ", 'extensionsUsed': null")).error);
    assert_contains(model_info(twice("{'emissiveTexture': {'index': 2}}")).warnings, "KTX2 images");
    assert_null(model_info(twice("{'emissiveTexture': {'index': 3}}")).warnings);
#define CLEAR "'pbrMetallicRoughness': {'baseColorFactor': [1, 1, 1, 0]}"
    warnings =
        model_info(write_gltf("{" CLEAR "}", "{'alphaMode': 'BLEND', " CLEAR "}", "")).warnings;
    assert_contains(warnings, "materials[1] is wholly transparent");
    assert_lacks(warnings, "materials[0]");
}

static const char *warnings_of_mtl(const char *statements) {
    static int files;
    const char *name = sandbox_format("%d.obj", ++files);
    sandbox_write(name, sandbox_format("mtllib %d.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                       "usemtl m\nf 1 2 3\nusemtl n\nf 3 2 1\n",
                                       files));
    sandbox_write(sandbox_format("%d.mtl", files),
                  sandbox_format("newmtl unused\nd 0\ndisp a.png\nnewmtl m\n%s\nnewmtl n\n%s\n",
                                 statements, statements));
    return model_info(name).warnings;
}

TEST(what_an_mtl_file_loses_is_named_once) {
    start_with_textures();
    assert_null(warnings_of_mtl("map_Kd a.png\nmap_Ka a.png\nmap_d -clamp on a.png\nd 0.1"));
    assert_contains(warnings_of_mtl("d 0.000000"), "the material \"m\" is wholly transparent");
    assert_contains(warnings_of_mtl("Tr 1"), "wholly transparent");
    assert_contains(warnings_of_mtl("map_Kd a.png\nmap_d b.png"), "opacity maps (map_d)");
    assert_int_equal(count_of(warnings_of_mtl("map_Ks a.png"), "specular maps (map_Ks)"), 1);
}

TEST(a_texture_that_an_mtl_file_names_in_another_encoding_is_explained) {
    start_with_textures();
    sandbox_copy("a.png", "caf\xc3\xa9.png");
    const char *warnings = warnings_of_mtl("map_Kd caf\xe9.png");
    assert_contains(warnings, "its name is not UTF-8");
    assert_contains(warnings, "MTL");
    warnings = warnings_of_mtl("map_Kd th\xc3\xa9.png");
    assert_contains(warnings, "no such file");
    assert_lacks(warnings, "UTF-8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(glossy_factors_become_the_surface_that_they_stand_for),
        WITH_ENGINE(glossy_textures_are_converted_texel_by_texel_and_follow_their_files),
        WITH_ENGINE(converted_textures_are_freed_with_their_model),
        WITH_ENGINE(a_diffuse_texture_serves_as_it_is_where_it_cannot_or_need_not_be_converted),
        WITH_ENGINE(an_unlit_glossy_material_has_its_diffuse_colour),
        WITH_ENGINE(a_material_extension_gets_one_warning_and_only_if_it_would_show),
        WITH_ENGINE(unknown_extensions_lost_textures_and_invisible_materials_are_named),
        WITH_ENGINE(what_an_mtl_file_loses_is_named_once),
        WITH_ENGINE(a_texture_that_an_mtl_file_names_in_another_encoding_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
