// The material module: material files and shaders, with no GPU.
#include "support/engine.h"

#include <graft/graft.h>

#include "support/picture.h"

static void start(void) {
    engine_start("{'modules': ['memory', 'resource', 'image', 'material'], 'content': ['.']}");
}

#define info_of(handle) gft_resource->info(gft_handle_of(handle))

// Writes the file, and returns why it does not load.
static const char *failure_of(const char *name, const char *text) {
    sandbox_write_json(name, text);
    const gft_handle handle = gft_resource->load(NULL, name);
    gft_test_until(gft_resource->info(handle).state != GFT_RESOURCE_LOADING);
    assert_int_equal(gft_resource->info(handle).state, GFT_RESOURCE_FAILED);
    return sandbox_format("%s", gft_resource->info(handle).error);
}

TEST(a_material_file_sets_its_keys_and_leaves_the_rest) {
    picture_write("art/two.png", 2, 1, (const uint32_t[]){0xff0000, 0x00ff00});
    sandbox_write_json(
        "art/a.material.json",
        "{'version': 1, 'base_color': '#ff0000', 'metallic': 1, 'alpha_mode': 'mask',"
        " 'base_color_texture': {'image': 'two.png', 'wrap_v': 'clamp'}}");
    start();
    const gft_material_data *material = gft_material_get(gft_material_load("art/a.material.json"));
    assert_near(material->base_color.r, 1, 1e-6);
    assert_near(material->base_color.g, 0, 0);
    assert_near(material->metallic, 1, 0);
    assert_near(material->roughness, 0.6, 1e-6);
    assert_int_equal(material->alpha_mode, GFT_ALPHA_MASK);
    assert_int_equal(material->base_color_texture.wrap_u, GFT_WRAP_REPEAT);
    assert_int_equal(material->base_color_texture.wrap_v, GFT_WRAP_CLAMP);
    assert_near(material->base_color_texture.scale.x, 1, 0);
    assert_int_equal(gft_image_get(material->base_color_texture.image)->width, 2);
}

TEST(a_bad_material_is_explained) {
    start();
    const char *error = failure_of("key.material.json", "{\n'rougness': 1}");
    assert_contains(error, "key.material.json:2:");
    assert_contains(error, "did you mean \"roughness\"");
    error = failure_of("range.material.json", "{\n\n'metallic': 50}");
    assert_contains(error, "range.material.json:3:");
    assert_contains(error, "from 0 to 1");
    assert_contains(failure_of("new.material.json", "{'version': 2}"), "version");
    assert_contains(failure_of("cut.material.json", "{'metallic': "), "cut.material.json:1:");
}

TEST(a_missing_material_is_magenta_and_a_missing_shader_is_empty) {
    start();
    const gft_material_data *material = gft_material_get(gft_material_load("no.material.json"));
    assert_true(material->unlit);
    assert_near(material->base_color.r - material->base_color.g + material->base_color.b, 2, 0);
    assert_int_equal(gft_shader_get(gft_shader_load("no.glsl"))->line_count, 0);
}

static const char *origin(const gft_shader_data *shader, uint32_t index) {
    REQUIRE(index < shader->line_count);
    return sandbox_format("%s:%u", shader->lines[index].file.text, shader->lines[index].number);
}

TEST(includes_are_expanded_and_every_line_knows_its_origin) {
    sandbox_write("main.glsl", "one\n  #  include \"lib/outer.glsl\"\nfive");
    sandbox_write("lib/outer.glsl", "two\n#include \"inner.glsl\"\nfour\n");
    sandbox_write("lib/inner.glsl", "three");
    start();
    const gft_shader_data *shader = gft_shader_get(gft_shader_load("main.glsl"));
    assert_string_equal(shader->source, "one\ntwo\nthree\nfour\nfive\n");
    assert_int_equal(shader->line_count, 5);
    assert_string_equal(origin(shader, 2), "lib/inner.glsl:1");
    assert_string_equal(origin(shader, 3), "lib/outer.glsl:3");
    assert_string_equal(origin(shader, 4), "main.glsl:3");
}

TEST(comments_marks_and_carriage_returns_are_blanked) {
    sandbox_write("main.glsl", "\xef\xbb\xbf"
                               "a//é\r\n/*\n#include \"no.glsl\"*/b\\\r\n//\rc");
    start();
    assert_string_equal(gft_shader_get(gft_shader_load("main.glsl"))->source,
                        "a    \n  \n                    b\\\n  \nc\n");
}

TEST(a_bad_shader_is_explained) {
    start();
    const char *error = failure_of("missing.glsl", "\n#include 'gone.glsl'");
    assert_contains(error, "missing.glsl:2: ");
    assert_contains(error, "gone.glsl");
    assert_contains(failure_of("angle.glsl", "#include <a>"), "angle.glsl:1: write an include as");
    assert_contains(failure_of("version.glsl", "#version 330"), "version.glsl:1: remove this");
    assert_contains(failure_of("open.glsl", "\n\n/* a"), "open.glsl:3: this comment is never");
    assert_contains(failure_of("empty.glsl", ""), "the file is empty");
    sandbox_write_bytes("binary.glsl", (gft_bytes){(const uint8_t *)"ab\0c", 4});
    assert_contains(failure_of("user.glsl", "#include 'binary.glsl'"), "save it as UTF-8");
    sandbox_write_bytes("utf16.glsl", (gft_bytes){(const uint8_t *)"\xff\xfex\0;\0", 6});
    assert_contains(gft_shader_get(gft_shader_load("utf16.glsl"))->source, "x;");
}

TEST(a_cycle_of_includes_is_named) {
    sandbox_write_json("b.glsl", "#include 'c.glsl'");
    sandbox_write_json("c.glsl", "\n#include 'b.glsl'");
    start();
    const char *error = failure_of("a.glsl", "#include 'b.glsl'");
    assert_contains(error, "c.glsl:2: ");
    assert_contains(error, "(b.glsl -> c.glsl -> b.glsl)");
}

TEST(includes_are_limited_in_depth_and_number) {
    for (int i = 0; i < 16; i++) {
        sandbox_write_json(sandbox_format("deep%d.glsl", i),
                           sandbox_format("#include 'deep%d.glsl'", i + 1));
        sandbox_write_json(
            sandbox_format("wide%d.glsl", i),
            sandbox_format("#include 'wide%d.glsl'\n#include 'wide%d.glsl'", i + 1, i + 1));
    }
    sandbox_write("deep16.glsl", "end");
    sandbox_write("wide16.glsl", "end");
    start();
    assert_string_equal(gft_shader_get(gft_shader_load("deep0.glsl"))->source, "end\n");
    assert_contains(failure_of("deeper.glsl", "#include 'deep0.glsl'"), "more than 16 deep");
    assert_contains(failure_of("wider.glsl", "#include 'wide1.glsl'"), "more than 1024 includes");
}

TEST(saving_an_include_reloads_the_shader) {
    sandbox_write_json("main.glsl", "#include 'part.glsl'");
    sandbox_write("part.glsl", "old");
    start();
    const gft_shader shader = gft_shader_load("main.glsl");
    const uint32_t version = info_of(shader).version;
    sandbox_write("part.glsl", "new");
    gft_test_until(info_of(shader).version != version);
    assert_string_equal(gft_shader_get(shader)->source, "new\n");
}

TEST(only_a_parameter_that_is_no_uniform_gets_a_warning) {
    sandbox_write("a.glsl", "uniform\tfloat\tspeed;");
    sandbox_write_json("a.material.json",
                       "{'shader': 'a.glsl', 'parameters': {'speed': 1, 'sped': 2}}");
    start();
    const gft_material material = gft_material_load("a.material.json");
    assert_string_equal(info_of(material).warnings,
                        "the parameter \"sped\" is no uniform of a.glsl; did you mean \"speed\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_material_file_sets_its_keys_and_leaves_the_rest),
        WITH_ENGINE(a_bad_material_is_explained),
        WITH_ENGINE(a_missing_material_is_magenta_and_a_missing_shader_is_empty),
        WITH_ENGINE(includes_are_expanded_and_every_line_knows_its_origin),
        WITH_ENGINE(comments_marks_and_carriage_returns_are_blanked),
        WITH_ENGINE(a_bad_shader_is_explained),
        WITH_ENGINE(a_cycle_of_includes_is_named),
        WITH_ENGINE(includes_are_limited_in_depth_and_number),
        WITH_ENGINE(saving_an_include_reloads_the_shader),
        WITH_ENGINE(only_a_parameter_that_is_no_uniform_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource));
