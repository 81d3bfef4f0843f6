// Queued events in saves and snapshots.
#include "saving.h"
#include "support/compile.h"

GFT_STRUCT(Hit, (gft_entity, target), (int, damage));
GFT_STRUCT(Heal, (int, amount));
GFT_STRUCT(Checkpoint, (bool, restore));
GFT_STRUCT(Reply, (foreign(int), answer));
GFT_STATE(Game, game, (int, story), (gft_snapshot, checkpoint));

static int news_heard;

GFT_LISTENER(on_hit, Hit, hit) {
    game->story = game->story * 10 + (gft_ecs->alive(hit->target) ? hit->damage : 0);
}

GFT_LISTENER(on_heal, Heal, heal) {
    game->story = game->story * 10 + heal->amount;
}

GFT_LISTENER(on_checkpoint, Checkpoint, checkpoint) {
    if (checkpoint->restore) {
        gft_scene->restore(game->checkpoint, NULL);
    } else {
        game->checkpoint = gft_scene->snapshot(NULL);
    }
}

GFT_LISTENER(on_reply, Reply, reply) {
    ++*reply->answer;
}

GFT_LISTENER(on_news, gft_news, news) {
    news_heard += strcmp(news->event.text, "test.news") == 0;
}

static void attach(void) {
    gft_events->listen(&on_hit);
    gft_events->listen(&on_heal);
    gft_events->listen(&on_checkpoint);
    gft_events->listen(&on_reply);
    gft_events->listen(&on_news);
}

static void start(void) {
    engine_start("{'modules': ['memory', 'resource', 'ecs', 'scene']}");
    gft_test_step(1);
}

static int story_after_a_frame(void) {
    gft_test_step(1);
    return game->story;
}

TEST(queued_events_come_back_in_order_in_place_of_those_of_the_abandoned_world) {
    start();
    const gft_entity orc = gft_scene->spawn("orc");
    gft_post(Hit, orc, 1);
    gft_post(Heal, 2);
    gft_post(Hit, orc, 3);
    const gft_snapshot checkpoint = gft_scene->snapshot(NULL);
    save_game();
    gft_post(Hit, orc, 4);
    assert_int_equal(story_after_a_frame(), 1234);
    gft_post(Heal, 9);
    assert_succeeds(gft_scene->restore(checkpoint, &error));
    assert_int_equal(story_after_a_frame(), 123);
    assert_true(gft_test_stop());
    start();
    gft_post(Heal, 9);
    open_game();
    save_game();
    open_game();
    assert_int_equal(story_after_a_frame(), 123);
    assert_int_equal(story_after_a_frame(), 123);
}

TEST(a_listener_captures_and_replaces_the_events_that_wait_behind_its_own) {
    start();
    gft_post(Heal, 1);
    gft_post(Checkpoint, .restore = false);
    gft_post(Heal, 2);
    assert_int_equal(story_after_a_frame(), 12);
    gft_post(Checkpoint, .restore = true);
    gft_post(Heal, 9);
    assert_int_equal(story_after_a_frame(), 12);
}

TEST(news_and_events_with_pointers_are_neither_saved_nor_dropped) {
    start();
    int answers = news_heard = 0;
    gft_host->announce("test.news", "test", NULL);
    gft_post(Reply, &answers);
    save_game();
    for (int i = 0; i < 2; i++) {
        open_game();
        gft_test_step(1);
        assert_true(news_heard == 1 && answers == 1);
    }
}

TEST(a_save_cannot_post_the_runtimes_news) {
    start();
    gft_post(Heal, 1);
    save_game();
    sandbox_edit("game.save", "\"Heal\"", "\"gft_module_change\"");
    gft_error error;
    assert_false(gft_scene->open_save(SAVE, &error));
    assert_contains(error.message, "cannot hold events of this type");
}

TEST(a_module_that_is_not_saved_keeps_its_events_and_saves_what_its_participant_captures) {
    compile("radio", CODE(
        GFT_STRUCT(Heal, (int, amount));
        GFT_STRUCT(Dial, (int, turns));
        GFT_STATE(Radio, radio, (int, frames));
        static bool capture(void *value) { ((Dial *)value)->turns = radio->frames; return true; }
        static void restore(const void *value) { gft_log_info("turned %d", ((const Dial *)value)->turns); }
        static void send(void) { if (++radio->frames <= 2) { gft_post(Heal, radio->frames); } }
        static void attach(void) {
            gft_scene->participant(&(gft_participant){.type = gft_type_of(Dial), .capture = capture,
                                                      .restore = restore});
            gft_frame->hook(GFT_PHASE_RELEASE, "send", send);
        }
        GFT_MODULE(radio, uses(scene), uses(events), uses(frame), state(radio), attach, not_saved);));
    const char *set = "{'modules': ['memory', 'resource', 'ecs', 'scene', 'radio']}";
    engine_start(set);
    gft_test_step(1);
    save_game();
    gft_test_step(1);
    open_game();
    assert_int_equal(story_after_a_frame(), 2);
    assert_true(gft_test_stop());
    start();
    open_game();
    save_game();
    assert_true(gft_test_stop());
    engine_start(set);
    open_game();
    assert_contains(gft_test_log(), "turned 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(queued_events_come_back_in_order_in_place_of_those_of_the_abandoned_world),
        WITH_ENGINE(a_listener_captures_and_replaces_the_events_that_wait_behind_its_own),
        WITH_ENGINE(news_and_events_with_pointers_are_neither_saved_nor_dropped),
        WITH_ENGINE(a_save_cannot_post_the_runtimes_news),
        WITH_ENGINE(
            a_module_that_is_not_saved_keeps_its_events_and_saves_what_its_participant_captures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(ecs), uses(scene), uses(events), state(game), attach);
