// FBX and Collada rigs and clips.
// Labels: only-linux needs-assimp
#include "format_checks.h"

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
    assert_string_equal(gft_test_log(), "");
}

// In a binary file the value follows the key and three more strings, and a letter for its type.
static void set_binary_axis(gft_bytes file, const char *key, int32_t value) {
    const char *start = sandbox_format("%sS", key);
    size_t at = 0;
    while (memcmp(file.data + at, start, strlen(start)) != 0 ||
           file.data[at + strlen(start)] != 3) {
        REQUIRE(++at + 64 < file.size);
    }
    at += strlen(key) + 3 * 5 + strlen("intInteger") + 1;
    memcpy((uint8_t *)file.data + at, &value, sizeof value);
}

// Read with Z up, the arm lies along -Z and bends upwards.
TEST(a_rig_and_its_clips_turn_with_the_axes) {
    const gft_bytes arm = sandbox_read_bytes(RIGS "arm.fbx");
    set_binary_axis(arm, "UpAxis", 2);
    set_binary_axis(arm, "FrontAxis", 1);
    set_binary_axis(arm, "FrontAxisSign", -1);
    sandbox_write_bytes("arm.fbx", arm);
    engine_start(SET_WITH(ANIMATION ", 'assimp'"));
    assert_vec3(model_from("arm.fbx")->bounds.min, -0.25, 0, -2);
    const gft_box bounds = bounds_halfway("arm.fbx");
    assert_near(bounds.max.x, 0.75, 1e-3);
    assert_near(bounds.max.y, sqrt(0.5), 1e-3);
    assert_near(bounds.min.z, -1 - sqrt(0.5), 1e-3);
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
        WITH_ENGINE(a_rig_and_its_clips_turn_with_the_axes),
        WITH_ENGINE(a_collada_bone_is_not_taken_for_an_object_of_its_name),
        WITH_ENGINE(without_the_model_module_a_rig_is_left_out_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
