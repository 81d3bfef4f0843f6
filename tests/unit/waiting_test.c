// A game that waits for its next build, after a fault that an edit of content led to.
// Labels: only-linux only-plain
#include "rewinding.h"
#include "support/compile.h"

// Each try of the frame has the scene read again for its prefab, which is no reason for another.
TEST(a_fault_on_an_edited_prefab_is_not_tried_again_for_ever) {
    // clang-format off
    compile("touchy", CODE(
        GFT_LISTENER(on_change, gft_resource_change, change) {
            GFT_ASSERT(strcmp(gft_resource->info(change->resource).path, "coin.json") != 0);
        }
        static void init(void) { gft_scene->load("a.scene.json"); }
        static void attach(void) { gft_events->listen(&on_change); }
        GFT_MODULE(touchy, uses(resource), uses(scene), uses(events), init, attach);));
    // clang-format on
    sandbox_write_json("coin.json", "{'entities': [{'name': 'penny'}]}");
    sandbox_write_json("a.scene.json", "{'entities': [{'prefab': 'coin.json'}]}");
    start_with_history(
        "{'modules': ['memory', 'resource', 'ecs', 'scene', 'touchy'], 'content': ['.']}");
    gft_test_step(5);
    sandbox_edit("coin.json", "penny", "pound");
    gft_test_await_news("module.suspended");
    gft_test_step(20);
    gft_test_clear_log();
    gft_test_step(20);
    assert_string_equal(gft_test_log(), "");
    assert_int_equal(gft_timeline->status().mode, GFT_TIMELINE_WAITING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_fault_on_an_edited_prefab_is_not_tried_again_for_ever),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(timeline), uses(frame));
