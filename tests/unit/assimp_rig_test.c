// FBX and Collada rigs and clips.
// Labels: only-linux needs-assimp
#include "model_checks.h"

// assimp 5.2 never frees its working copy of an FBX file's blend shape keys. The other tests of the
// module have none, and so still see any import that is not released.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
__attribute__((visibility("default"))) const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
    return "leak:libassimp.so";
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

#define RIGS TEST_SOURCE_DIR "/tests/fixtures/rigs/"

// Blender has exported one arm, whose upper half bends to +Z in a second.
TEST(a_rig_moves_as_the_same_one_in_gltf_does) {
    engine_start(
        "{'modules': ['memory', 'resource', 'model', 'assimp', 'ecs', 'scene', 'animation']}");
    const char *const files[] = {RIGS "arm.glb", RIGS "arm.fbx", RIGS "arm.dae"};
    for (size_t i = 0; i < GFT_COUNT(files) * GFT_COUNT(files); i++) {
        const char *shown = files[i % GFT_COUNT(files)], *source = files[i / GFT_COUNT(files)];
        assert_vec3(model_from(shown)->bounds.max, 0.25, 2, 0);
        const gft_entity arm = gft_scene->spawn(NULL);
        gft_set(arm, gft_drawable, .model = gft_model_load(shown));
        gft_set(arm, gft_animator, .source = gft_model_load(source), .time = 0.5f);
        gft_animator *animator = gft_get(arm, gft_animator);
        gft_box bounds;
        REQUIRE(animator && gft_animation->bounds(arm, &bounds));
        assert_near(bounds.max.y, 1 + sqrt(0.5), 1e-3);
        assert_near(bounds.max.z, sqrt(0.5), 1e-3);
        if (strstr(shown, ".dae")) {
            continue; // Blender leaves its morph targets out
        }
        assert_near(bounds.max.x, strstr(source, ".dae") ? 0.25 : 0.75, 1e-3);
        gft_animator_morph(animator, "Swell", 1);
        REQUIRE(gft_animation->bounds(arm, &bounds));
        assert_near(bounds.max.x, 1.25, 1e-3);
    }
    assert_string_equal(engine_log(), "");
}

TEST(a_collada_bone_is_not_taken_for_an_object_of_its_name) {
    sandbox_copy(RIGS "arm.dae", "arm.dae");
    sandbox_edit("arm.dae", "<node id=\"Armature\"",
                 "<node id=\"Other\" name=\"Lower\"><translate>5 0 0</translate></node><node "
                 "id=\"Armature\"");
    engine_start("{'modules': ['memory', 'resource', 'model', 'assimp'], 'content': ['.']}");
    assert_vec3(model_from("arm.dae")->bounds.max, 0.25, 2, 0);
    assert_contains(model_info("arm.dae").warnings, "two nodes are called \"Lower\"");
}

TEST(without_the_model_module_a_rig_is_left_out_with_a_warning) {
    engine_start("{'modules': ['memory', 'resource', 'assimp']}");
    assert_null(model_from(RIGS "arm.fbx")->rig);
    assert_contains(model_info(RIGS "arm.fbx").warnings, "its rig is left out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_rig_moves_as_the_same_one_in_gltf_does),
        WITH_ENGINE(a_collada_bone_is_not_taken_for_an_object_of_its_name),
        WITH_ENGINE(without_the_model_module_a_rig_is_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
