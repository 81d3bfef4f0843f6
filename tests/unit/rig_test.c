// Reading glTF's skins, clips and morph targets, and sampling them as its specification says.
// Labels: arm64
#include "puppet.h"

#define ONE_NODE "'scenes': [{'nodes': [0]}], 'nodes': [{'name': 'A'}], 'animations': [%s]"

static const char *next_name(void) {
    static int serial;
    return sandbox_format("%d.gltf", serial++);
}

// A model of one node, A, which one clip moves.
static gft_entity add_moved(const char *path, const char *how, int times, int values) {
    const char *name = next_name();
    gltf_write(name, sandbox_format(ONE_NODE, gltf_clip("Go", 0, path, how, times, values)));
    return add_animated(name, "Go");
}

static gft_transform node_at(gft_entity entity, float time) {
    return joint_of(hold_at(entity, time), "A");
}

static gft_vec3 x_axis_at(gft_entity entity, float time) {
    return gft_quat_rotate(node_at(entity, time).rotation, (gft_vec3){1, 0, 0});
}

static const char *error_of(const char *name) {
    return gft_resource->info(gft_handle_of(gft_model_load(name))).error;
}

TEST(a_model_has_its_nodes_skin_targets_and_clips) {
    write_puppet();
    engine_start(PUPPET_SET);
    const gft_model_data *model = gft_model_get(gft_model_load("puppet.gltf"));
    const gft_rig *rig = model->rig;
    REQUIRE(rig && rig->node_count == 6 && rig->skin_count == 1 && rig->clip_count == 6);
    assert_string_equal(rig->nodes[2].name.text, "Spine");
    assert_true(rig->nodes[2].parent == 1 && rig->nodes[2].end == 5);
    assert_string_equal(rig->weights[0].name.text, "Wide");
    assert_string_equal(rig->clips[1].name.text, "Rise");
    assert_near(rig->clips[1].duration, 2, 0);
    assert_at(model->bounds.min, -0.5, 1, 0);
    assert_at(model->bounds.max, 0.5, 4.5, 0);
    assert_string_equal(gft_test_log(), "");
}

TEST(step_and_linear_keys_hold_their_ends) {
    engine_start(PUPPET_SET);
    const char *const kinds[] = {"STEP", "LINEAR"};
    for (int i = 0; i < 2; i++) {
        const int times = gltf_floats(1, 1, 2, 4);
        const gft_entity moved =
            add_moved("translation", kinds[i], times, gltf_floats(3, 1, 0, 0, 3, 0, 0, 3, 8, 0));
        assert_at(node_at(moved, 0.5f).position, 1, 0, 0);
        assert_at(node_at(moved, 1.5f).position, i ? 2 : 1, 0, 0);
        assert_at(node_at(moved, 2).position, 3, 0, 0);
        assert_at(node_at(moved, 3.5f).position, 3, i ? 6 : 0, 0);
        assert_at(node_at(moved, 9).position, 3, 8, 0);
    }
}

// Halfway, the Hermite basis is 1/2, 1/8, 1/2 and -1/8, and the tangents count for the two seconds.
TEST(cubic_keys_scale_their_tangents_by_the_gap) {
    engine_start(PUPPET_SET);
    const int times = gltf_floats(1, 0, 2);
    const gft_entity moved =
        add_moved("translation", "CUBICSPLINE", times,
                  gltf_floats(3, 9, 9, 9, 0, 0, 0, 4, 0, 0, 0, 8, 0, 2, 0, 6, 9, 9, 9));
    assert_at(node_at(moved, 1).position, 1 + 1, -2, 3);
    assert_at(node_at(moved, 2).position, 2, 0, 6);
}

TEST(rotations_turn_at_an_even_rate_the_short_way_round) {
    engine_start(PUPPET_SET);
    const int times = gltf_floats(1, 0, 1);
    const float sine = sinf(gft_radians(80)), cosine = cosf(gft_radians(80));
    const gft_entity moved =
        add_moved("rotation", "LINEAR", times, gltf_floats(4, 0, 0, 0, 1, 0, 0, -sine, -cosine));
    for (int i = 0; i <= 8; i++) {
        const float angle = gft_radians(20 * (float)i);
        assert_at(x_axis_at(moved, (float)i / 8), cosf(angle), sinf(angle), 0);
    }
}

TEST(rotations_come_in_every_component_type) {
    engine_start(PUPPET_SET);
    for (int i = 0; i < 4; i++) {
        const int times = gltf_floats(1, 0, 1);
        const int values =
            i == 0   ? gltf_normalized(4, GLTF_BYTE, int8_t, 0, 0, 0, 127, 0, 0, -90, 90)
            : i == 1 ? gltf_normalized(4, GLTF_SHORT, int16_t, 0, 0, 0, 32767, 0, 0, -23170, 23170)
            : i == 2
                ? gltf_normalized(4, GLTF_UBYTE, uint8_t, 0, 0, 0, 255, 0, 0, 180, 180)
                : gltf_normalized(4, GLTF_USHORT, uint16_t, 0, 0, 0, 65535, 0, 0, 46340, 46340);
        assert_at(x_axis_at(add_moved("rotation", "LINEAR", times, values), 1), 0, i < 2 ? -1 : 1,
                  0);
    }
}

// One point at the origin, in eight equal shares of joints that stand at X = 0 to 7.
TEST(a_skin_may_have_eight_weights_and_no_inverse_bind_matrices) {
    engine_start(PUPPET_SET);
    gltf_floats(3, 0, 0, 0);
    gltf_bytes(4, 0, 1, 2, 3);
    gltf_accessor(4, GLTF_USHORT, "", GLTF_ARRAY(uint16_t, 4, 5, 6, 7));
    gltf_normalized(4, GLTF_UBYTE, uint8_t, 32, 32, 32, 32);
    gltf_normalized(4, GLTF_USHORT, uint16_t, 8224, 8224, 8224, 8224);
    const char *nodes = "";
    for (int i = 0; i < 8; i++) {
        nodes = sandbox_format("%s{'translation': [%d, 0, 0]},", nodes, i);
    }
    gltf_write(
        "a.gltf",
        sandbox_format(
            "'scenes': [{'nodes': [0, 1, 2, 3, 4, 5, 6, 7, 8]}], 'skins': [{'joints': [0, 1, 2, 3, "
            "4, 5, 6, 7]}],"
            "'nodes': [%s {'mesh': 0, 'skin': 0, 'translation': [0, 50, 0], 'scale': [9, 9, 9]}],"
            "'meshes': [{'primitives': [{'mode': 0, 'attributes': {'POSITION': 0, 'JOINTS_0': 1,"
            " 'JOINTS_1': 2, 'WEIGHTS_0': 3, 'WEIGHTS_1': 4}}]}]",
            nodes));
    assert_at(gft_model_get(gft_model_load("a.gltf"))->bounds.max, 3.5, 0, 0);
    assert_at(posed_bounds(add_animated("a.gltf", "")).max, 3.5, 0, 0);
}

TEST(skins_share_a_mesh_and_a_skeleton) {
    write_puppet_among("puppet.gltf", "0, 6", "{'name': 'Twin', 'mesh': 0, 'skin': 1}");
    sandbox_edit("puppet.gltf", "\"skins\": [", "\"skins\": [{\"joints\": [3, 3, 3]}, ");
    engine_start(PUPPET_SET);
    assert_at(gft_model_get(gft_model_load("puppet.gltf"))->bounds.max, 0.5, 6, 0);
    const gft_box bounds = posed_bounds(hold_at(add_puppet("Bend"), 1));
    assert_at(bounds.min, -4, 1, 0);
    assert_at(bounds.max, 0.5, 2.5, 0);
}

// As Mixamo's files are: in centimetres, and with Z up below the armature.
TEST(the_rest_pose_is_skinned) {
    write_puppet();
    sandbox_edit("puppet.gltf", "\"name\": \"Spine\",",
                 "\"name\": \"Spine\", \"rotation\": [0, 0, 0.70710678, 0.70710678],");
    sandbox_edit("puppet.gltf", "\"name\": \"Body\", \"mesh\"",
                 "\"scale\": [0.01, 0.01, 0.01], \"mesh\"");
    engine_start(PUPPET_SET);
    const gft_box bounds = gft_model_get(gft_model_load("puppet.gltf"))->bounds;
    assert_at(bounds.min, -2.5, 1, 0);
    assert_at(bounds.max, 0.5, 2.5, 0);
}

TEST(a_nodes_weights_win_over_its_meshs_and_a_clips_over_both) {
    write_puppet();
    sandbox_edit("puppet.gltf", "\"Body\", \"extras\"", "\"Body\", \"weights\": [1], \"extras\"");
    sandbox_copy("puppet.gltf", "own.gltf");
    sandbox_edit("own.gltf", "\"skin\": 0", "\"skin\": 0, \"weights\": [0.5]");
    engine_start(PUPPET_SET);
    assert_near(gft_model_get(gft_model_load("puppet.gltf"))->bounds.max.x, 1.5, 1e-6);
    assert_near(gft_model_get(gft_model_load("own.gltf"))->bounds.max.x, 1, 1e-6);
    assert_near(posed_bounds(add_animated("own.gltf", "Poke")).max.x, 1, 1e-6);
    assert_near(posed_bounds(hold_at(add_animated("own.gltf", "Grow"), 0.25f)).max.x, 0.75, 1e-6);
}

// The other file's rig has a prefix, another order, and centimetres under a scaled root.
TEST(clips_of_another_file_bind_by_name_in_any_units) {
    write_puppet();
    const int times = gltf_floats(1, 0, 1);
    const char *clip = gltf_clip("mixamo.com", 0, "translation", "LINEAR", times,
                                 gltf_floats(3, 0, 100, 0, 0, 100, 300));
    gltf_write(
        "walk.gltf",
        sandbox_format("'scenes': [{'nodes': [1]}], 'nodes': [{'name': 'mixamorig:Hips', "
                       "'translation': [0, 100, 0]},"
                       " {'scale': [0.01, 0.01, 0.01], 'children': [0]}], 'animations': [%s]",
                       clip));
    engine_start(PUPPET_SET);
    const gft_entity puppet = add_puppet("");
    animator_of(puppet)->source = gft_model_load("walk.gltf");
    gft_test_step(30);
    assert_joint(puppet, "Hand", 0, 3, 1.5);
    assert_string_equal(gft_test_log(), "");
    edit_and_reload("walk.gltf", "mixamorig:Hips", "Tail");
    gft_test_step(1);
    assert_joint(puppet, "Hand", 0, 3, 0);
    assert_contains(gft_test_log(), "the clips of walk.gltf do not fit puppet.gltf");
}

TEST(another_rigs_bone_lengths_are_not_imposed) {
    write_puppet();
    const int times = gltf_floats(1, 0, 1);
    const char *clip =
        gltf_clip("Still", 0, "translation", "CUBICSPLINE", times,
                  gltf_floats(3, 0, 0, 0, 0, 7, 0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 0));
    gltf_write("giant.gltf",
               sandbox_format("'scenes': [{'nodes': [0]}], 'animations': [%s],"
                              " 'nodes': [{'name': 'Hand', 'translation': [0, 7, 0]}]",
                              clip));
    engine_start(PUPPET_SET);
    const gft_entity puppet = add_puppet("");
    animator_of(puppet)->source = gft_model_load("giant.gltf");
    assert_joint(hold_at(puppet, 0.5f), "Hand", 0, 3, 0);
}

TEST(a_broken_skin_or_clip_is_refused_with_its_cause) {
    static const char *const edits[][3] = {
        {"\"joints\": [1, 2, 3]", "\"joints\": [1, 2]", "joint"},
        {"\"joints\": [1, 2, 3]", "\"joints\": [1, 2, 30]", "30"},
        {"\"joints\": [1, 2, 3]", "\"joints\": [1, 2, 3, 4]", "inverse bind matrices"},
        {"\"skin\": 0", "\"skin\": 4", "skin"},
        {"\"sampler\": 0", "\"sampler\": 1", "sampler"},
        {"LINEAR", "CUBICSPLINE", "need 6 values"},
        {"LINEAR", "SMOOTH", "none of LINEAR"},
    };
    engine_start(PUPPET_SET);
    for (size_t i = 0; i < GFT_COUNT(edits); i++) {
        const char *name = next_name();
        write_puppet_among(name, "0", "");
        sandbox_edit(name, edits[i][0], edits[i][1]);
        assert_contains(error_of(name), edits[i][2]);
    }
    const int backwards = gltf_floats(1, 1, 0);
    gltf_write("back.gltf", sandbox_format(ONE_NODE, gltf_clip("Go", 0, "scale", "STEP", backwards,
                                                               gltf_floats(3, 1, 1, 1, 2, 2, 2))));
    assert_contains(error_of("back.gltf"), "\"Go\" has times that are out of order");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_model_has_its_nodes_skin_targets_and_clips),
        WITH_ENGINE(step_and_linear_keys_hold_their_ends),
        WITH_ENGINE(cubic_keys_scale_their_tangents_by_the_gap),
        WITH_ENGINE(rotations_turn_at_an_even_rate_the_short_way_round),
        WITH_ENGINE(rotations_come_in_every_component_type),
        WITH_ENGINE(a_skin_may_have_eight_weights_and_no_inverse_bind_matrices),
        WITH_ENGINE(skins_share_a_mesh_and_a_skeleton),
        WITH_ENGINE(the_rest_pose_is_skinned),
        WITH_ENGINE(a_nodes_weights_win_over_its_meshs_and_a_clips_over_both),
        WITH_ENGINE(clips_of_another_file_bind_by_name_in_any_units),
        WITH_ENGINE(another_rigs_bone_lengths_are_not_imposed),
        WITH_ENGINE(a_broken_skin_or_clip_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(animation));
