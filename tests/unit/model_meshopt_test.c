// glTF buffer views that are compressed with meshopt.
// Labels: needs-meshopt
#include "format_checks.h"

#define MODES FORMATS "modes-meshopt.gltf"

TEST(a_compressed_cube_has_its_triangles_normals_and_coordinates) {
    engine_start(SET_WITH(", 'meshopt'"));
    assert_cube(model_from(FORMATS "cube-meshopt.glb"));
    assert_string_equal(gft_test_log(), "");
}

TEST(compressed_skins_morph_targets_and_clips_play) {
    engine_start(SET_WITH(ANIMATION ", 'meshopt'"));
    assert_arm(FORMATS "arm-meshopt.glb");
}

TEST(each_mode_and_filter_gives_its_values) {
    engine_start(SET_WITH(", 'meshopt'"));
    const gft_mesh *meshes = model_from(MODES)->meshes;
    assert_vec3(corner_of(&meshes[0], 1)->position, 3, 0, 0);
    assert_near(corner_of(&meshes[0], 1)->normal.x, 0.6, 1e-3);
    assert_near(corner_of(&meshes[0], 1)->normal.z, 0.8, 1e-3);
    REQUIRE(meshes[1].topology == GFT_TOPOLOGY_LINES);
    assert_vec3(corner_of(&meshes[1], 0)->position, 0, 5, 0);
    assert_vec3(corner_of(&meshes[1], 1)->position, 3, 0, 0);
}

TEST(the_fallback_buffer_serves_until_the_module_comes) {
    engine_start(SET_WITH(""));
    assert_vec3(model_from(MODES)->bounds.max, 1.5, 2.5, 0);
    assert_null(model_info(MODES).warnings);
    change_set(SET_WITH(", 'meshopt'"));
    assert_vec3(model_from(MODES)->bounds.max, 3, 5, 0);
}

TEST(a_layout_that_cannot_be_decoded_is_refused) {
    engine_start(SET_WITH(", 'meshopt'"));
    gft_test_step(1);
    assert_contains(error_after_edit(MODES, "EXPONENTIAL", "QUATERNION"), "filter \"QUATERNION\"");
    assert_contains(error_after_edit(MODES, "EXPONENTIAL", "OCTAHEDRAL"), "of 12 bytes");
    assert_contains(error_after_edit(MODES, "\"ATTRIBUTES\"", "\"INDICES\""), "mode \"INDICES\"");
    assert_contains(error_after_edit(MODES, "\"INDICES\"", "\"TRIANGLES\""), "decode 2 elements");
    assert_contains(error_after_edit(MODES, "\"TRIANGLES\"", "\"INDICES\""), "damaged");
    assert_contains(error_after_edit(MODES, "12,\"count\":3", "12,\"count\":4"), "do not make");
    sandbox_copy(MODES, "huge.gltf");
    sandbox_edit("huge.gltf", "\"byteLength\":36", "\"byteLength\":3600000000");
    assert_contains(error_after_edit("huge.gltf", "12,\"count\":3", "12,\"count\":300000000"),
                    "cannot hold 3600000000");
    assert_true(count_refused_when_damaged(FORMATS "cube-meshopt.glb", 304) > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_compressed_cube_has_its_triangles_normals_and_coordinates),
        WITH_ENGINE(compressed_skins_morph_targets_and_clips_play),
        WITH_ENGINE(each_mode_and_filter_gives_its_values),
        WITH_ENGINE(the_fallback_buffer_serves_until_the_module_comes),
        WITH_ENGINE(a_layout_that_cannot_be_decoded_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
