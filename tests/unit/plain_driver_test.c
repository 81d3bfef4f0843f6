// The renderer on a driver that has no more than OpenGL 3.3 promises. The test stands between the
// renderer and Mesa: it reports the least limits, and gives each shader to glslang, the reference
// compiler, as well.
// Labels: only-linux needs-renderer
#include "stage.h"
#include "support/process.h"

#include <dlfcn.h>
#include <epoxy/gl.h>

enum { LEAST_SAMPLERS = 16, LEAST_TEXELS = 65536, MOST_SOURCES = 128 };

// Each vertex shader is followed by its fragment shader.
static const char *sources[MOST_SOURCES];
static int source_count;

static PFNGLSHADERSOURCEPROC *source_slot, real_source;
static PFNGLGETINTEGERVPROC *integer_slot, real_integer;

// libepoxy looks a function up at its first call, and stores it in its pointer. So these two step
// out of that pointer for the call.
static void keep_source(GLuint shader, GLsizei count, const GLchar *const *strings,
                        const GLint *lengths) {
    REQUIRE(count == 1 && !lengths && source_count < MOST_SOURCES);
    sources[source_count++] = sandbox_format("%s", strings[0]);
    *source_slot = real_source;
    real_source(shader, count, strings, lengths);
    real_source = *source_slot;
    *source_slot = keep_source;
}

static void give_least_limits(GLenum name, GLint *value) {
    *integer_slot = real_integer;
    real_integer(name, value);
    real_integer = *integer_slot;
    *integer_slot = give_least_limits;
    *value = name == GL_MAX_TEXTURE_IMAGE_UNITS   ? LEAST_SAMPLERS
             : name == GL_MAX_TEXTURE_BUFFER_SIZE ? LEAST_TEXELS
                                                  : *value;
}

static void stand_between(void) {
    void *epoxy = dlopen("libepoxy.so.0", RTLD_NOW);
    REQUIRE(epoxy);
    source_slot = dlsym(epoxy, "epoxy_glShaderSource");
    integer_slot = dlsym(epoxy, "epoxy_glGetIntegerv");
    REQUIRE(source_slot && integer_slot);
    real_source = *source_slot;
    real_integer = *integer_slot;
    *source_slot = keep_source;
    *integer_slot = give_least_limits;
}

static gft_entity start(const char *quality) {
    if (run("sh", "-c", "command -v glslangValidator").status != 0) {
        skip();
    }
    source_count = 0;
    return start_stage_with(sandbox_format("'quality': '%s'", quality));
}

// Returns the most samplers that a fragment shader uses.
static int validate_sources(void) {
    int most = 0;
    assert_true(source_count > 0 && source_count % 2 == 0);
    for (int i = 0; i < source_count; i += 2) {
        sandbox_write("a.vert", sources[i]);
        sandbox_write("a.frag", sources[i + 1]);
        const outcome linked = run("glslangValidator", "-l", "-q", "a.vert", "a.frag");
        if (linked.status != 0) {
            FAIL("%s\nin:\n%.600s", linked.out, sources[i + 1]);
        }
        // The types of sampler2D, samplerCube, sampler2DArrayShadow, and the two of buffers.
        static const char *const types[] = {"8b5e", "8b60", "8dc4", "8dc2", "8dd8"};
        int samplers = -count_of(linked.out, "\ninstances:"); // which is the vertex shader's
        for (size_t type = 0; type < GFT_COUNT(types); type++) {
            samplers += count_of(linked.out, sandbox_format("type %s,", types[type]));
        }
        most = samplers > most ? samplers : most;
    }
    return most;
}

#define MAP(name, image) "'" name "_texture': {'image': '" image ".png'},"
// clang-format off
#define ALL_MAPS \
    MAP("base_color", "white") MAP("metallic_roughness", "white") MAP("emissive", "white") \
    MAP("normal", "flat") MAP("occlusion", "white") MAP("clearcoat", "white") \
    MAP("clearcoat_roughness", "white") MAP("clearcoat_normal", "flat") \
    "'clearcoat': 0.5, 'clearcoat_roughness': 0.5"
// clang-format on

// A panorama, a sun that casts shadows, a lamp and a spot light.
static void light_in_every_way(gft_entity stage) {
    picture_write("white.png", 1, 1, (const uint32_t[]){WHITE});
    picture_write("flat.png", 1, 1, (const uint32_t[]){0x8080ff});
    const gft_image panorama = gft_image_load("white.png");
    *gft_get(stage, gft_sky) = (gft_sky){.image = panorama, .ambient = 1, .brightness = 0.05f};
    gft_get(stage, gft_camera)->background.a = 0;
    add_light((gft_vec3){0, 1, 1}, sun_of(0.05f, 30));
    gft_light lamp = {.color = {1, 0, 0, 1}, .intensity = 2, .range = 20, .outer_cone = 60};
    add_light((gft_vec3){0, 0, 2}, lamp);
    lamp.kind = GFT_LIGHT_SPOT;
    add_light((gft_vec3){0, 0, 4}, lamp);
}

static void add_every_material(void) {
    static const char *const materials[] = {"",
                                            "'unlit': true, 'alpha_mode': 'blend'",
                                            "'transmission': 1",
                                            ALL_MAPS ", 'alpha_mode': 'mask'",
                                            "'shader': 'shaders/lake.glsl', 'unlit': true",
                                            "'shader': 'shaders/lamp.glsl', 'unlit': true",
                                            "'shader': 'shaders/planet.glsl'"};
    for (size_t i = 0; i < GFT_COUNT(materials); i++) {
        add_quad(make_material(materials[i]), (gft_vec3){(float)i - 3, 0, 0}, 0.5f, WHITE);
    }
    static const char *const passes[] = {"shaders/glow.glsl", "shaders/vignette.glsl"};
    for (size_t i = 0; i < GFT_COUNT(passes); i++) {
        const gft_shader shader = gft_shader_load(passes[i]);
        gft_add(gft_scene->spawn(NULL), gft_screen_pass)->shader = shader;
    }
    const gft_image image = gft_image_load("white.png");
    gft_add(gft_scene->spawn(NULL), gft_sprite)->image = image;
}

static void check_built_in_shaders(const char *quality) {
    light_in_every_way(start(quality));
    add_every_material();
    gft_test_step(2);
    assert_string_equal(gft_test_log(), "");
    assert_int_equal(validate_sources(), 12);
}

TEST(the_built_in_shaders_are_valid_at_the_fast_quality) {
    check_built_in_shaders("fast");
}

TEST(the_built_in_shaders_are_valid_at_the_fine_quality) {
    check_built_in_shaders("fine");
}

TEST(a_material_with_every_map_and_six_images_is_lit_alike_with_16_samplers) {
    light_in_every_way(start("fast"));
    sandbox_write_json("six.glsl",
                       "#include 'shaders/surface.glsl'\n#ifdef FRAGMENT\n"
                       "uniform sampler2D a, b, c, d, e, f;\n"
                       "void shade(inout Surface s) {\n"
                       "    s.color *= (texture(a, s.uv) * texture(b, s.uv) * texture(c, s.uv) *\n"
                       "        texture(d, s.uv) * texture(e, s.uv) * texture(f, s.uv)).rgb;\n"
                       "}\n#endif\n");
    add_quad(make_material(ALL_MAPS), (gft_vec3){-1, 0, 0}, 1, WHITE);
    add_quad(make_material(ALL_MAPS ", 'shader': 'six.glsl', 'parameters': {'a': 'white.png',"
                                    "'b': 'white.png', 'c': 'white.png', 'd': 'white.png',"
                                    "'e': 'white.png', 'f': 'white.png'}"),
             (gft_vec3){1, 0, 0}, 1, WHITE);
    const picture shot = shoot();
    assert_hue(shot, 0.6, 0.5, 'r');
    assert_pixel(shot, 0.601, 0.5, picture_at(shot, 0.399, 0.5));
    assert_string_equal(gft_test_log(), "");
    assert_int_equal(validate_sources(), LEAST_SAMPLERS);
}

TEST(nothing_is_sampled_after_a_discard) {
    light_in_every_way(start("fine"));
    add_quad(make_material(ALL_MAPS ", 'alpha_mode': 'mask'"), (gft_vec3){0}, 1, WHITE);
    gft_test_step(1);
    int discards = 0;
    for (int i = 1; i < source_count; i += 2) {
        sandbox_write("a.frag", sources[i]);
        const char *discard = strstr(run_ok("glslangValidator", "-E", "a.frag").out, "discard");
        if (discard) {
            // The next parenthesis is past the end of `main`.
            assert_ptr_equal(strchr(discard, '('), strchr(strstr(discard, "void shade"), '('));
            discards++;
        }
    }
    assert_int_equal(discards, 2); // in the picture, and in the shadow map
}

// The renderer finds a file's line from the one that the driver names.
TEST(the_reference_compiler_counts_lines_as_the_renderer_expects) {
    start("fast");
    gft_test_step(1);
    sandbox_write_json("typo.glsl", "#include 'shaders/surface.glsl'\n#ifdef FRAGMENT\n"
                                    "void shade(inout Surface s) { s.color = oops; }\n#endif\n");
    gft_shader_load("typo.glsl");
    assert_contains(gft_test_log(), "typo.glsl:3: ");
    const char *source = sources[source_count - 1];
    const char *before = sandbox_format("%.*s", (int)(strstr(source, "oops") - source), source);
    sandbox_write("a.frag", source);
    assert_contains(run("glslangValidator", "a.frag").out,
                    sandbox_format("ERROR: 0:%d: 'oops'", count_of(before, "\n") + 1));
}

TEST(all_4095_lamps_shine_with_the_smallest_buffer_textures) {
    source_count = 0;
    start_stage();
    assert_many_lamps_add_up(1e6f);
}

int main(void) {
    picture_limit_driver();
    stand_between();
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(the_built_in_shaders_are_valid_at_the_fast_quality),
        WITH_ENGINE(the_built_in_shaders_are_valid_at_the_fine_quality),
        WITH_ENGINE(a_material_with_every_map_and_six_images_is_lit_alike_with_16_samplers),
        WITH_ENGINE(nothing_is_sampled_after_a_discard),
        WITH_ENGINE(the_reference_compiler_counts_lines_as_the_renderer_expects),
        WITH_ENGINE(all_4095_lamps_shine_with_the_smallest_buffer_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(renderer));
