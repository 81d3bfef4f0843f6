// Files are saved under a running launcher, and the picture follows.
// Labels: needs-renderer
#include "support/picture.h"
#include "support/process.h"

enum { RED = 0xff0000, GREEN = 0x00ff00, BLUE = 0x0000ff, WHITE = 0xffffff };

static const char square[] = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";

// A white square in the middle of the picture, made by five files that can each change it.
static void write_square(void) {
    sandbox_write("square.obj", square);
    picture_write("paint.png", 1, 1, (const uint32_t[]){WHITE});
    sandbox_write_json("paint.material.json",
                       "{'unlit': true, 'base_color': '#ffffff', 'shader': 'paint.glsl',"
                       " 'base_color_texture': {'image': 'paint.png'}}");
    sandbox_write_json("paint.glsl", "#include 'shaders/surface.glsl'\n#include 'filter.glsl'\n"
                                     "#ifdef FRAGMENT\n"
                                     "void shade(inout Surface s) { s.color *= passed(); }\n"
                                     "#endif\n");
    sandbox_write("filter.glsl", "vec3 passed() {\n\n    return vec3(1, 1, 1);\n}\n");
    sandbox_write_json("stage.scene.json",
                       "{'entities': [{'name': 'square', 'drawable': {'model': 'square.obj',"
                       " 'material': 'paint.material.json', 'tint': '#ffffff'}}]}");
}

static process show_square(void) {
    write_square();
    return launch(GRAFT, "view", "stage.scene.json", "--eye", "0,0,6", "--headless", "--size",
                  "64x64", "--screenshot", "shot.png");
}

static void await_news(process *child, const char *event, const char *file) {
    while (!strstr(process_await(child, event), file)) {
    }
}

// Breaks the file, which must be reported and change nothing, and returns the last picture.
static picture break_and_stop(process *child, const char *file, const char *text) {
    sandbox_write(file, text);
    await_news(child, "resource.failed", file);
    assert_contains(process_succeeded(process_stop(child)).err, file);
    return picture_read("shot.png");
}

TEST(a_material_changes_and_survives_a_broken_save) {
    process child = show_square();
    sandbox_edit("paint.material.json", "#ffffff", "#ff0000");
    await_news(&child, "resource.reloaded", "paint.material.json");
    assert_pixel(break_and_stop(&child, "paint.material.json", "{\"unlit\": "), 0.5, 0.5, RED);
}

TEST(a_texture_changes_and_survives_a_broken_save) {
    process child = show_square();
    picture_write("paint.png", 2, 1, (const uint32_t[]){GREEN, GREEN});
    await_news(&child, "resource.reloaded", "paint.png");
    assert_pixel(break_and_stop(&child, "paint.png", "\x89PNG\r\n\x1a\n"), 0.5, 0.5, GREEN);
}

TEST(a_shader_changes_and_a_compile_error_names_its_real_line) {
    process child = show_square();
    sandbox_edit("filter.glsl", "vec3(1, 1, 1)", "vec3(0, 0, 1)");
    await_news(&child, "resource.reloaded", "paint.glsl");
    const char *broken = "vec3 passed() {\n\n    return undeclared;\n}\n";
    assert_pixel(break_and_stop(&child, "filter.glsl", broken), 0.5, 0.5, BLUE);
    assert_contains(sandbox_read(child.err_path), "filter.glsl:3: error: `undeclared'");
}

TEST(a_scene_changes_and_survives_a_broken_save) {
    process child = show_square();
    sandbox_edit("stage.scene.json", "#ffffff", "#00ff00");
    await_news(&child, "resource.reloaded", "stage.scene.json");
    assert_pixel(break_and_stop(&child, "stage.scene.json", "{\"entities\": [{"), 0.5, 0.5, GREEN);
}

TEST(a_model_changes_and_survives_a_broken_save) {
    process child = show_square();
    sandbox_edit("square.obj", "v -1 -1 0\nv 1 -1 0", "v -1 0 0\nv 1 0 0");
    await_news(&child, "resource.reloaded", "square.obj");
    const picture shot = break_and_stop(&child, "square.obj", "v 0 0 0\nf 1 2 3\n");
    assert_pixel(shot, 0.5, 0.4, WHITE);
    assert_pixel(shot, 0.5, 0.6, 0x808080);
}

TEST(the_modules_behind_the_picture_are_swapped_in_mid_run) {
    static const char *const files[] = {"window" DOT_LIBRARY, "renderer" DOT_LIBRARY,
                                        "material" DOT_LIBRARY, "viewer" DOT_LIBRARY};
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        sandbox_copy(sandbox_format(TEST_MODULE_DIR "/%s", files[i]), files[i]);
    }
    write_square();
    sandbox_write_json("graft.json", "{'extends': 'view'}");
    process child = launch(GRAFT, "run", "graft.json", "--set",
                           sandbox_format("viewer.file=%s", sandbox_path("stage.scene.json")),
                           "--headless", "--size", "64x64", "--screenshot", "shot.png");
    for (size_t i = 0; i < GFT_COUNT(files); i++) {
        const gft_bytes library = sandbox_read_bytes(files[i]); // which a zero follows
        sandbox_write_bytes(files[i], (gft_bytes){library.data, library.size + 1});
        process_await(&child, "module.reloaded");
    }
    // The new code is the one that loads, compiles and draws this.
    sandbox_edit("filter.glsl", "vec3(1, 1, 1)", "vec3(1, 0, 0)");
    await_news(&child, "resource.reloaded", "paint.glsl");
    assert_lacks(process_succeeded(process_stop(&child)).err, "error");
    assert_pixel(picture_read("shot.png"), 0.5, 0.5, RED);
}

int main(void) {
    picture_limit_driver();
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_material_changes_and_survives_a_broken_save),
        WITH_PROCESSES(a_texture_changes_and_survives_a_broken_save),
        WITH_PROCESSES(a_shader_changes_and_a_compile_error_names_its_real_line),
        WITH_PROCESSES(a_scene_changes_and_survives_a_broken_save),
        WITH_PROCESSES(a_model_changes_and_survives_a_broken_save),
        WITH_PROCESSES(the_modules_behind_the_picture_are_swapped_in_mid_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
