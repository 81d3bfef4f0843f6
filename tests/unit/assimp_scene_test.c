// The axes of FBX and Collada files, Collada's white space, and the textures that they lose.
// Labels: only-linux needs-assimp
#include "format_checks.h"

static const char *const axis_keys[] = {"UpAxis",        "UpAxisSign", "FrontAxis",
                                        "FrontAxisSign", "CoordAxis",  "CoordAxisSign"};

// The spire, with its tip at (1, 2, 3) metres and these values for `axis_keys`.
static const char *spire_with(const int values[6]) {
    static const int former[] = {2, 1, 1, -1, 0, 1};
    static int files;
    const char *name = sandbox_format("%d.fbx", files++);
    sandbox_copy(FORMATS "spire.fbx", name);
    sandbox_edit(name, "0,0,300", "100,200,300");
    for (size_t i = 0; i < GFT_COUNT(axis_keys); i++) {
        const char *start = sandbox_format("\"%s\", \"int\", \"Integer\", \"\",", axis_keys[i]);
        sandbox_edit(name, sandbox_format("%s%d", start, former[i]),
                     sandbox_format("%s%d", start, values[i]));
    }
    return name;
}

// Its triangles must also face outwards, which gives them a positive volume.
static void assert_tip(const char *name, gft_vec3 tip) {
    const gft_mesh *mesh = model_from(name)->meshes;
    assert_vec3(corner_of(mesh, 2)->position.x == tip.x ? corner_of(mesh, 2)->position
                                                        : corner_of(mesh, 0)->position,
                tip.x, tip.y, tip.z);
    float volume = 0;
    for (uint32_t i = 0; i < mesh->index_count; i += 3) {
        volume += gft_vec3_dot(corner_of(mesh, i)->position,
                               gft_vec3_cross(corner_of(mesh, i + 1)->position,
                                              corner_of(mesh, i + 2)->position)) /
                  6;
    }
    assert_near(volume, 1, 1e-4);
    front_area(mesh);
}

TEST(an_fbx_file_stands_whatever_its_axes) {
    engine_start(SET_WITH(", 'assimp'"));
    assert_vec3(model_from(FORMATS "spire.fbx")->bounds.min, -0.5, 0, -0.5);
    assert_vec3(model_from(FORMATS "spire.fbx")->bounds.max, 0.5, 3, 0.5);
    assert_tip(spire_with((int[]){1, 1, 2, 1, 0, 1}), gft_vec3_make(1, 2, 3));
    assert_tip(spire_with((int[]){2, 1, 1, -1, 0, 1}), gft_vec3_make(1, 3, -2));
    assert_tip(spire_with((int[]){2, 1, 1, 1, 0, -1}), gft_vec3_make(-1, 3, 2));
    assert_tip(spire_with((int[]){2, -1, 1, 1, 0, 1}), gft_vec3_make(1, -3, 2));
    assert_tip(spire_with((int[]){0, 1, 1, 1, 2, 1}), gft_vec3_make(3, 1, 2));
    assert_tip(spire_with((int[]){1, 1, 2, -1, 0, 1}), gft_vec3_make(1, 2, -3)); // left-handed
    assert_tip(spire_with((int[]){2, 1, 2, 1, 0, 1}), gft_vec3_make(1, 3, -2));  // front is up
    assert_string_equal(gft_test_log(), "");
    assert_contains(model_info(spire_with((int[]){7, 1, 2, 1, 0, 1})).warnings, "its UpAxis");
}

static const gft_model_data *collada_with(const char *old_text, const char *new_text) {
    static int files;
    const char *name = sandbox_format("%d.dae", files++);
    sandbox_copy(FORMATS "spaced.dae", name);
    sandbox_edit(name, old_text, new_text);
    return model_from(name);
}

TEST(collada_values_may_have_white_space_around_them) {
    engine_start(SET_WITH(", 'assimp'"));
    const gft_model_data *model = model_from(FORMATS "spaced.dae");
    const gft_color color = model->materials[model->meshes->material].base_color;
    assert_true(model->triangles == 1 && color.r == 1 && color.g == 0 && color.b == 0);
    assert_vec3(collada_with("Y_UP", "\n  Z_UP\n")->bounds.min, 0, 0, -1);
    assert_vec3(collada_with("Y_UP", " X_UP ")->bounds.min, -1, 0, 0);
    model = collada_with("<node id=\"n\">", "<!-- it's <a> note --><node id=\"n\" name='a > b'>\n"
                                            "<translate>\r\n\t1 2 3\r\n</translate>");
    assert_vec3(model->bounds.min, 1, 2, 3);
}

TEST(a_texture_that_is_not_kept_is_named) {
    engine_start(SET_WITH(", 'assimp'"));
    collada_with("</diffuse>",
                 "</diffuse><specular><texture texture=\"shine\" texcoord=\"uv\"/></specular>");
    assert_int_equal(count_of(gft_test_log(), "warning"), 1);
    assert_contains(gft_test_log(), "specular maps are left out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(an_fbx_file_stands_whatever_its_axes),
        WITH_ENGINE(collada_values_may_have_white_space_around_them),
        WITH_ENGINE(a_texture_that_is_not_kept_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
