// The picture's size on the timeline.
// Labels: needs-window
#include "rewinding.h"

static uint32_t window_width(void) {
    const gft_viewport shown = gft_window->viewport();
    return 2 * (uint32_t)shown.x + shown.width;
}

TEST(a_seek_gives_the_picture_the_size_of_its_time_and_leaves_the_window_alone) {
    start_with_history(
        "{'modules': ['window'], 'settings': {'window': {'width': 100, 'height': 80}}}");
    gft_test_step(40);
    gft_window->resize((gft_window_size){200, 80});
    gft_test_until(gft_window->size().width == 200);
    const uint64_t resized = present_frame();
    gft_test_step(5);
    seek_frame(35);
    assert_int_equal(gft_window->size().width, 100);
    assert_int_equal(gft_window->viewport().width, 100);
    assert_int_equal(window_width(), 200);
    seek_frame(resized);
    assert_int_equal(gft_window->size().width, 200);
    seek_frame(10);
    go_on();
    assert_int_equal(gft_window->size().width, 200);
    seek_frame(10);
    assert_int_equal(gft_window->size().width, 100);
    seek_frame(11);
    assert_int_equal(gft_window->size().width, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_seek_gives_the_picture_the_size_of_its_time_and_leaves_the_window_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(window), uses(frame), uses(timeline));
