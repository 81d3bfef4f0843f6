// glTF meshes that are compressed with Draco.
// Labels: needs-draco threaded
#include "format_checks.h"

#define POINTS FORMATS "points-draco.gltf"

TEST(a_compressed_cube_has_its_triangles_normals_and_coordinates) {
    engine_start(SET_WITH(", 'draco'"));
    assert_cube(model_from(FORMATS "cube-draco.glb"));
    assert_string_equal(gft_test_log(), "");
}

TEST(a_strip_has_the_triangles_of_its_compressed_data) {
    engine_start(SET_WITH(", 'draco'"));
    assert_cube(model_from(FORMATS "strip-draco.gltf"));
}

TEST(a_compressed_mesh_keeps_its_skin_and_morph_targets) {
    engine_start(SET_WITH(ANIMATION ", 'draco'"));
    assert_arm(FORMATS "arm-draco.glb");
}

TEST(points_keep_their_normalised_colours) {
    engine_start(SET_WITH(", 'draco'"));
    const gft_mesh *mesh = model_from(POINTS)->meshes;
    REQUIRE(mesh->topology == GFT_TOPOLOGY_POINTS && mesh->index_count == 3);
    assert_vec3(corner_of(mesh, 1)->position, 0, 2, 0);
    assert_memory_equal(corner_of(mesh, 1)->color, ((uint8_t[]){0, 128, 0, 255}), 4);
    assert_memory_equal(corner_of(mesh, 2)->color, ((uint8_t[]){0, 0, 51, 255}), 4);
}

TEST(files_load_again_when_the_module_comes_is_rebuilt_and_goes) {
    sandbox_copy(FORMATS "cube-draco.glb", "cube.glb");
    sandbox_copy(POINTS, "points.gltf");
    sandbox_write("plain.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    swap_prepare("draco");
    engine_start(SET_WITH(""));
    gft_test_step(1);
    const uint32_t plain = model_info("plain.obj").version;
    assert_int_equal(model_info("cube.glb").state, GFT_RESOURCE_FAILED);
    assert_vec3(model_from("points.gltf")->bounds.max, 0, 0, 0);

    change_set(SET_WITH(", 'draco'"));
    assert_cube(model_from("cube.glb"));
    assert_vec3(model_from("points.gltf")->bounds.max, 1, 2, 3);

    const uint32_t before = model_info("cube.glb").version;
    swap_module("draco");
    gft_test_step(1);
    assert_int_not_equal(model_info("cube.glb").version, before);
    assert_cube(model_from("cube.glb"));

    change_set(SET_WITH(""));
    assert_int_equal(model_info("cube.glb").state, GFT_RESOURCE_STALE);
    assert_contains(model_info("cube.glb").error, "needs the module \"draco\"");
    assert_vec3(model_from("points.gltf")->bounds.max, 0, 0, 0);
    assert_int_equal(model_info("plain.obj").version, plain);
}

TEST(background_loads_outlast_a_swap_of_the_module) {
    swap_prepare("draco");
    engine_start_with("{'modules': ['memory', 'resource', 'image', 'model', 'draco'], 'content': "
                      "['.'], 'settings': {'resource': {'pacing': 'stream', 'budget_count': 1}}}",
                      (gft_options){.threads = 3});
    gft_model cubes[24];
    for (size_t i = 0; i < GFT_COUNT(cubes); i++) {
        sandbox_copy(FORMATS "cube-draco.glb", sandbox_format("%zu.glb", i));
        cubes[i] = gft_model_request(sandbox_format("%zu.glb", i));
    }
    gft_test_step(2);
    swap_module("draco");
    gft_test_until(gft_resource->progress().done == gft_resource->progress().total);
    for (size_t i = 0; i < GFT_COUNT(cubes); i++) {
        assert_cube(gft_model_get(cubes[i]));
    }
}

TEST(a_stream_that_does_not_match_its_accessors_is_refused) {
    engine_start(SET_WITH(", 'draco'"));
    gft_test_step(1);
    // The count of points in the stream's header becomes 0x7f000003.
    assert_contains(error_after_edit(POINTS, "AAADAAAAAQ", "AAADAAB/AQ"), "2130706435 vertices");
    assert_contains(error_after_edit(POINTS, "\"count\":3", "\"count\":1"), "far more than");
    assert_contains(error_after_edit(POINTS, "\"COLOR_0\":1}}", "\"COLOR_0\":7}}"),
                    "no attribute 7");
    assert_contains(error_after_edit(POINTS, "\"byteLength\":95", "\"byteLength\":30"), "damaged");
    assert_contains(error_after_edit(POINTS, "RFJBQ08C", "RFJBQ08B"), "of version 1.3");
    assert_true(count_refused_when_damaged(FORMATS "cube-draco.glb", 196) > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_compressed_cube_has_its_triangles_normals_and_coordinates),
        WITH_ENGINE(a_strip_has_the_triangles_of_its_compressed_data),
        WITH_ENGINE(a_compressed_mesh_keeps_its_skin_and_morph_targets),
        WITH_ENGINE(points_keep_their_normalised_colours),
        WITH_ENGINE(files_load_again_when_the_module_comes_is_rebuilt_and_goes),
        WITH_ENGINE(background_loads_outlast_a_swap_of_the_module),
        WITH_ENGINE(a_stream_that_does_not_match_its_accessors_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
