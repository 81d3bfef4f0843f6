// The deterministic maths, against libm's doubles and against known values.
// Labels: arm64
#include "support/check.h"

#include <graft/hash.h>
#include <graft/math.h>

static void assert_vec3(gft_vec3 v, double x, double y, double z) {
    assert_near(v.x, x, 1e-5);
    assert_near(v.y, y, 1e-5);
    assert_near(v.z, z, 1e-5);
}

TEST(sine_and_cosine_keep_their_stated_error) {
    for (int i = -200000; i <= 200000; i++) {
        const float angle = (float)i * (i % 2 ? 0.05f : 0.00005f);
        assert_near(gft_sin(angle), sin((double)angle), 3e-7);
        assert_near(gft_cos(angle), cos((double)angle), 3e-7);
    }
}

TEST(the_inverse_functions_keep_their_stated_error) {
    for (int y = -100; y <= 100; y++) {
        for (int x = -100; x <= 100; x++) {
            assert_near(gft_atan2((float)y, (float)x), atan2(y, x), 1e-6);
        }
        assert_near(gft_asin((float)y / 100), asin((double)((float)y / 100)), 1e-6);
        assert_near(gft_acos((float)y / 100), acos((double)((float)y / 100)), 1e-6);
    }
    assert_near(gft_acos(1.5f), 0, 0);
}

// The hash was taken once. Every compiler and optimisation level must reproduce it.
TEST(results_have_the_same_bits_in_every_build) {
    uint64_t hash = 0;
    gft_quat q = gft_quat_identity();
    for (int i = 0; i < 1000; i++) {
        const float t = (float)i * 0.37f;
        q = gft_quat_normalize(
            gft_quat_mul(q, gft_quat_from_euler(t, gft_atan2(t, 50), gft_sin(t))));
        const gft_affine m = gft_affine_make(gft_vec3_make(t, 1, 2), q, gft_vec3_make(1, 2, 3));
        const gft_affine squared = gft_affine_mul(&m, &m);
        hash = gft_hash_add(hash, gft_hash_bytes(&squared, sizeof squared));
    }
    assert_int_equal(hash, 0x66897421a1b469e4u);
}

TEST(rotations_are_right_handed) {
    const gft_quat left = gft_quat_from_axis(GFT_UP, gft_radians(90));
    assert_vec3(gft_quat_rotate(left, GFT_FORWARD), -1, 0, 0);
    assert_vec3(gft_quat_rotate(gft_quat_inverse(left), GFT_FORWARD), 1, 0, 0);
    assert_vec3(gft_quat_rotate(gft_quat_from_euler(GFT_PI / 2, 0, 0), GFT_FORWARD), 0, 1, 0);
    assert_vec3(gft_quat_rotate(gft_quat_look(gft_vec3_make(2, 3, 6)), GFT_FORWARD), 2 / 7.0,
                3 / 7.0, 6 / 7.0);
    assert_vec3(gft_quat_rotate(gft_quat_lerp(gft_quat_identity(), left, 0.5f), GFT_FORWARD),
                -sqrt(0.5), 0, -sqrt(0.5));
    assert_vec3(gft_vec3_cross(GFT_RIGHT, GFT_UP), 0, 0, 1);
}

TEST(an_affine_transform_scales_rotates_then_moves_and_can_be_undone) {
    const gft_affine m = gft_affine_make(
        gft_vec3_make(10, 0, 0), gft_quat_from_axis(GFT_UP, GFT_PI / 2), gft_vec3_make(2, 3, 4));
    assert_vec3(gft_affine_point(&m, gft_vec3_make(1, 1, 1)), 14, 3, -2);
    gft_affine inverse = gft_affine_identity();
    assert_true(gft_affine_invert(&inverse, &m));
    const gft_affine both = gft_affine_mul(&inverse, &m);
    assert_vec3(gft_affine_point(&both, gft_vec3_make(5, 6, 7)), 5, 6, 7);
    const gft_box box = gft_affine_box(&m, (gft_box){{-1, -1, -1}, {1, 1, 1}});
    assert_vec3(box.min, 6, -3, -2);
    assert_vec3(box.max, 14, 3, 2);
    const gft_affine flat = gft_affine_make(GFT_UP, gft_quat_identity(), gft_vec3_make(1, 0, 1));
    assert_false(gft_affine_invert(&inverse, &flat));
}

TEST(zero_normalises_to_something_usable) {
    assert_vec3(gft_vec3_normalize(gft_vec3_make(0, 0, 0)), 0, 0, 0);
    assert_near(gft_quat_normalize((gft_quat){0}).w, 1, 0);
}

TEST(srgb_becomes_linear_light) {
    for (int i = 11; i <= 255; i++) {
        assert_near(gft_srgb_to_linear((float)i / 255), pow((i / 255.0 + 0.055) / 1.055, 2.4),
                    1e-6);
    }
    assert_near(gft_color_hex(0x0a0000).r, 10 / 255.0 / 12.92, 1e-8);
}

TEST(the_exponential_keeps_its_stated_error) {
    for (int i = -8700; i <= 8800; i += 7) {
        const float x = (float)i / 100;
        assert_near((double)gft_exp(x) / exp((double)x), 1, 3e-7);
    }
    assert_near(gft_exp(0), 1, 0);
    assert_near(gft_exp(-INFINITY), 0, 1e-37);
}

TEST(moving_toward_a_point_ends_exactly_there) {
    const gft_vec3 to = {3, 4, 0};
    assert_near(gft_vec3_distance((gft_vec3){0, 0, 12}, to), 13, 0);
    assert_vec3(gft_vec3_move_toward((gft_vec3){0}, to, 2.5f), 1.5f, 2, 0);
    assert_near(gft_vec3_distance(gft_vec3_move_toward((gft_vec3){0}, to, 9), to), 0, 0);
    assert_vec3(gft_vec3_move_toward(to, to, 0), 3, 4, 0);
    assert_near(gft_vec2_move_toward((gft_vec2){1, 1}, (gft_vec2){1, -9}, 4).y, -3, 1e-6);
    assert_near(gft_move_toward(5, 0, 2), 3, 0);
    assert_near(gft_move_toward(5, 6, 2), 6, 0);
}

TEST(damping_does_not_depend_on_the_frame_rate) {
    const gft_vec2 to = {100, 0};
    gft_vec2 often = {0};
    for (int i = 0; i < 144; i++) {
        often = gft_vec2_damp(often, to, 1, 1.0f / 144);
    }
    assert_near(often.x, 63.212, 2e-3);
    assert_near(gft_vec3_damp((gft_vec3){0}, (gft_vec3){100, 0, 0}, 1, 1).x, 63.212, 1e-3);
    assert_near(gft_damp(0, 100, 1000, 1), 100, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_and_cosine_keep_their_stated_error),
        cmocka_unit_test(the_inverse_functions_keep_their_stated_error),
        cmocka_unit_test(results_have_the_same_bits_in_every_build),
        cmocka_unit_test(rotations_are_right_handed),
        cmocka_unit_test(an_affine_transform_scales_rotates_then_moves_and_can_be_undone),
        cmocka_unit_test(zero_normalises_to_something_usable),
        cmocka_unit_test(srgb_becomes_linear_light),
        cmocka_unit_test(the_exponential_keeps_its_stated_error),
        cmocka_unit_test(moving_toward_a_point_ends_exactly_there),
        cmocka_unit_test(damping_does_not_depend_on_the_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
