// File names whose accents are composed in one place and decomposed in another.
// Labels: needs-utf8proc
#include "format_checks.h"

// An accented folder, and a name in Hangul.
#define COMPOSED "caf\xc3\xa9/\xed\x95\x9c.png"
#define DECOMPOSED "cafe\xcc\x81/\xe1\x84\x92\xe1\x85\xa1\xe1\x86\xab.png"

static uint8_t red_of(const char *name) {
    return gft_image_get(gft_image_load(name))->pixels[0];
}

TEST(either_form_finds_the_other_as_one_resource_and_follows_it) {
    engine_start(SET);
    write_png("mac/" DECOMPOSED, 1);
    write_png("linux/" COMPOSED, 2);
    assert_int_equal(red_of("mac/" COMPOSED), 1);
    assert_int_equal(red_of("linux/" DECOMPOSED), 2);
    assert_true(gft_same(gft_image_load("mac/" COMPOSED), gft_image_load("mac/" DECOMPOSED)));
    gft_test_step(1);
    assert_string_equal(gft_test_log(), "");
    write_png("mac/" DECOMPOSED, 3);
    gft_test_until(red_of("mac/" COMPOSED) == 3);
}

TEST(a_missing_file_may_appear_in_the_other_form) {
    engine_start(SET);
    gft_test_step(1);
    const gft_image composed = gft_image_load("mac/" COMPOSED);
    const gft_image decomposed = gft_image_load("linux/" DECOMPOSED);
    gft_test_step(1);
    write_png("mac/" DECOMPOSED, 1);
    write_png("linux/" COMPOSED, 2);
    gft_test_until(gft_image_get(composed)->pixels[0] == 1 &&
                   gft_image_get(decomposed)->pixels[0] == 2);
}

TEST(the_form_matters_less_than_the_letter_case) {
    if (TEST_ON_WINDOWS) {
        skip(); // where two files cannot differ only in case
    }
    engine_start(SET);
    write_png("e\xcc\x81.png", 1);
    write_png("\xc3\x89.png", 2);
    write_png("O\xcc\x88.png", 3);
    assert_int_equal(red_of("\xc3\xa9.png"), 1);
    assert_string_equal(gft_test_log(), "");
    assert_int_equal(red_of("\xc3\xb6.png"), 3);
    assert_contains(gft_test_log(), "wrong letter case");
    assert_int_not_equal(image_info("e.png").state, GFT_RESOURCE_READY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(either_form_finds_the_other_as_one_resource_and_follows_it),
        WITH_ENGINE(a_missing_file_may_appear_in_the_other_form),
        WITH_ENGINE(the_form_matters_less_than_the_letter_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), optional(images), optional(ecs), optional(scene),
           optional(animation));
