// Input, the UI, drawing, tuning and the player's files under seeks, holds, loops and replays.
#include "rewinding.h"
#include "support/picture.h"

#define SET \
    "{'modules': ['memory', 'resource', 'image', 'model', 'material', 'ecs', 'scene', 'draw'," \
    " 'input', 'actions', 'ui', 'tuning', 'storage'], 'content': ['.']," \
    " 'settings': {'storage': {'folder': 'kept'}}}"

enum { MOST_FRAMES = 2000 };

GFT_STRUCT(Records, (int, best));
GFT_STRUCT(Jump, (int, height, 1));
GFT_STRUCT(Bag, (array(int), numbers));
GFT_STATE(Game, game,
    (uint64_t, seen), // a hash of all that it has found
    (bool, checked),
    (float, amount),
    (text(16), name),
    (int, item),
    (gft_image, image),
    (gft_image, portrait),
    (array(Bag), bags),
    (gft_allocator, heap));

static void (*on_update)(void);
static void (*on_step)(void);
static void (*on_render)(void);
static uint64_t first_seen[MOST_FRAMES];
static int differences, reruns;
static uint64_t first_difference;

static void see(double number) {

    game->seen = gft_hash_add(game->seen, gft_hash_bytes(&number, sizeof number));
}

static void update(void) {
    const gft_time *time = gft_frame->time();
    if (on_update) {
        on_update();
    }
    if (time->frame < MOST_FRAMES && gft_journal->mode() != GFT_JOURNAL_REPLAYING) {
        first_seen[time->frame] = game->seen;
    } else if (time->frame < MOST_FRAMES && !time->looping) {
        if (first_seen[time->frame] != game->seen && !differences++) {
            first_difference = time->frame;
        }
        reruns++;
    }
}

static void step(void) {
    if (on_step) {
        on_step();
    }
}

static void render(void) {
    if (on_render) {
        on_render();
    }
}

static int tool_events;

static bool count_for_tool(GFT_UNUSED const gft_input_event *event) {
    tool_events++;
    return false;
}

static void init(void) {
    game->heap =
        gft_memory->create(&(gft_allocator_desc){.name = "numbers", .freed_whole = true}, NULL);
}

static void attach(void) {
    gft_frame->hook(GFT_PHASE_RENDER, "render", render);
    gft_input->intercept_for_tool("count", count_for_tool);
}

static void start(void (*updating)(void)) {
    on_update = updating;
    on_step = on_render = NULL;
    differences = reruns = tool_events = 0;
    start_with_history(SET);
}

static void assert_reruns_agree(void) {
    assert_true(reruns > 0);
    if (differences) {
        FAIL("frame %d differs; the log is:\n%s", (int)first_difference, gft_test_log());
    }
    assert_lacks(gft_test_log(), "warning");
    assert_lacks(gft_test_log(), "error");
}

static void feed_event(void *event) {
    gft_input->feed(event);
}

static void from_device(gft_input_event event) {
    run_outside_game(feed_event, &event);
}

static void press(gft_key key, bool down) {
    from_device((gft_input_event){.key = (int)key, .amount = down});
}

static const gft_key keys[] = {GFT_KEY_W,     GFT_KEY_TAB,       GFT_KEY_ENTER, GFT_KEY_DOWN,
                               GFT_KEY_RIGHT, GFT_KEY_BACKSPACE, GFT_MOUSE_LEFT};

static void read_input(void) {
    for (size_t i = 0; i < GFT_COUNT(keys); i++) {
        see(gft_input->pressed(keys[i]) + 2 * gft_input->held(keys[i]) +
            4 * gft_input->released(keys[i]));
    }
    see(gft_input->pointer().x + gft_input->motion().y + gft_input->wheel());
    see((double)strlen(gft_input->text()));
}

static void play_with_a_menu(void) {
    static const char *const items[] = {"a", "b", "c", "d", "e", "f", "g"};
    read_input();
    if (present_frame() % 50 < 40 && gft_ui->begin("menu", &(gft_ui_panel){.menu = true})) {
        see(gft_ui->button("Go") + 2 * gft_ui->checkbox("On", &game->checked));
        see(gft_ui->slider("Amount", &game->amount, 0, 10) ? game->amount : -1);
        see((int)gft_ui->text_field("Name", game->name, sizeof game->name) +
            (double)strlen(game->name));
        see(gft_ui->list("items", items, GFT_COUNT(items), &game->item, 3) + game->item);
        gft_ui->end();
    }
}

static void use_devices(uint64_t bits, bool *down) {
    const size_t key = bits / 8 % GFT_COUNT(keys);
    if (bits % 8 < 5) {
        press(keys[key], down[key] = !down[key]);
    } else if (bits % 8 == 5) {
        from_device((gft_input_event){GFT_INPUT_MOTION,
                                      .at = {(float)(bits / 8 % 400), (float)(bits / 4096 % 260)},
                                      .by = {1, 2}});
    } else {
        from_device(bits % 8 == 6 ? (gft_input_event){GFT_INPUT_WHEEL, .amount = -1}
                                  : (gft_input_event){GFT_INPUT_TEXT, .text = "x"});
    }
}

TEST(any_input_to_a_menu_comes_again_in_a_rerun_and_no_key_sticks) {
    start(play_with_a_menu);
    on_step = read_input;
    bool down[GFT_COUNT(keys)] = {0};
    gft_test_step(1);
    for (uint64_t turn = 1; turn < 1500; turn++) {
        const uint64_t bits = gft_hash_mix(turn), last = gft_timeline->status().last_frame;
        use_devices(bits >> 8, down);
        if (bits % 32 == 0) {
            seek_frame(last - (bits >> 32) % (last < 70 ? last : 70));
        } else if (bits % 32 < 8) {
            go_on();
        } else if (bits % 32 < 24) {
            gft_test_step(1);
        }
    }
    seek_frame(gft_timeline->status().last_frame / 2);
    for (size_t i = 0; i < GFT_COUNT(keys); i++) {
        press(keys[i], false);
    }
    gft_test_step(1);
    go_on();
    gft_test_step(10);
    for (size_t i = 0; i < GFT_COUNT(keys); i++) {
        assert_false(gft_input->held(keys[i]));
    }
    assert_reruns_agree();
}

static void capture_pointer_and_walk(void) {
    gft_input->set_relative(true);
    if (present_frame() == 2) {
        gft_test_push(GFT_KEY_A, 1);
    }
}

TEST(the_devices_reach_only_tools_in_a_hold_or_a_loop_and_the_game_catches_up) {
    start(capture_pointer_and_walk);
    press(GFT_KEY_W, true);
    gft_test_step(10);
    assert_true(gft_input->captures_pointer());
    begin_loop(4, 8);
    const int before = tool_events;
    press(GFT_KEY_W, false);
    gft_test_step(1);
    assert_false(gft_input->captures_pointer());
    seek_frame(5);
    press(GFT_KEY_S, true);
    gft_test_step(1);
    assert_int_equal(tool_events, before + 2);
    assert_false(gft_input->captures_pointer());
    assert_true(gft_input->held(GFT_KEY_W) && !gft_input->held(GFT_KEY_S));
    go_on();
    for (int pass = 0; pass < 2; pass++) {
        assert_true(!gft_input->held(GFT_KEY_W) && gft_input->held(GFT_KEY_S));
        assert_true(gft_input->held(GFT_KEY_A));
        seek_frame(6);
    }
}

static int extra_presses, extra_holds, presses;

static void count_presses(void) {
    const bool is_extra = gft_frame->time()->extra_step;
    *(is_extra ? &extra_presses : &presses) += gft_input->pressed(GFT_KEY_W);
    extra_holds += is_extra && gft_input->held(GFT_KEY_W);
    if (is_extra) {
        gft_storage->write("records.json", gft_type_of(Records), &(Records){1}, NULL);
    }
}

TEST(an_extra_step_sees_held_keys_but_takes_no_press_and_writes_no_file) {
    start(NULL);
    on_step = count_presses;
    press(GFT_KEY_W, true);
    press(GFT_KEY_W, false);
    press(GFT_KEY_W, true);
    gft_test_step(1);
    assert_true(gft_capture->run_steps(3, NULL));
    gft_test_step(2);
    assert_int_equal(extra_presses, 0);
    assert_int_equal(extra_holds, 3);
    assert_int_equal(presses, 2);
    assert_false(gft_storage->exists("records.json"));
}

static void jump_and_rebind(void) {
    see(gft_tuned(Jump, "jump.json")->height);
    if (present_frame() % 35 == 0) {
        gft_actions->use(present_frame() % 70 ? "s.actions.json" : "w.actions.json");
    }
    see(present_frame() && gft_actions->held("jump"));
}

TEST(bindings_and_tuning_go_back_in_a_seek_and_a_loop_has_the_newest_tuning) {
    sandbox_write_json("jump.json", "{'height': 2}");
    sandbox_write_json("w.actions.json", "{'actions': {'jump': 'w'}}");
    sandbox_write_json("s.actions.json", "{'actions': {'jump': 's'}}");
    start(jump_and_rebind);
    press(GFT_KEY_W, true);
    gft_test_step(45);
    sandbox_write_json("jump.json", "{'height': 3}");
    gft_test_until(gft_tuned(Jump, "jump.json")->height == 3);
    seek_frame(33);
    assert_true(gft_actions->held("jump"));
    assert_int_equal(gft_tuned(Jump, "jump.json")->height, 2);
    seek_frame(gft_timeline->status().last_frame);
    assert_reruns_agree();
    begin_loop(10, 20);
    assert_int_equal(gft_tuned(Jump, "jump.json")->height, 3);
}

static void draw_one(float x) {
    gft_draw->rect((gft_rect){x, 0, 10, 10}, (gft_color){1, 1, 1, 1}, 0);
}

static void draw_the_frame(void) {
    for (uint64_t i = 0; i <= present_frame(); i++) {
        draw_one(10);
    }
    gft_draw->text("score", (gft_vec2){50, 50}, NULL);
}

static void draw_a_step(void) {
    draw_one(20);
}

static uint32_t quads;

static void draw_and_count(void) {
    draw_one(30);
    quads = gft_draw->compose(200, 200, NULL)->quad_count;
}

TEST(a_held_game_keeps_its_last_drawing_once) {
    start(draw_the_frame);
    on_step = draw_a_step;
    on_render = draw_and_count;
    gft_test_step(7);
    const uint32_t then = quads;
    gft_test_step(40);
    assert_int_equal(quads, then + 40);
    for (int pass = 0; pass < 2; pass++) {
        seek_frame(7);
        assert_int_equal(quads, then);
        gft_test_step(3);
        assert_int_equal(quads, then);
        seek_frame(40);
        assert_int_equal(quads, then + 33);
    }
    go_on();
    assert_int_equal(quads, then + 34);
}

static void use_files(void) {
    const uint64_t bits = gft_hash_mix(present_frame());
    const char *name = bits & 64 ? "a.json" : "b.json";
    Records records = {-1};
    gft_path path;
    if (bits % 16 < 4) {
        see(gft_storage->read(name, gft_type_of(Records), &records, NULL) + 2 * records.best);
    } else if (bits % 16 < 7) {
        see(gft_storage->exists(name));
    } else if (bits % 16 == 7) {
        gft_storage->write(name, gft_type_of(Records), &(Records){(int)present_frame()}, NULL);
    } else if (bits % 64 == 8) {
        gft_storage->remove(name);
    } else if (bits % 16 == 9 && gft_storage->path("log", &path, NULL)) {
        gft_file log = {0};
        gft_platform->append_file(path.text, gft_bytes_of("x"), NULL);
        gft_platform->read_file(path.text, (gft_allocator){0}, &log, NULL);
        see((double)log.size);
        gft_file_free(&log);
    }
}

static const char *real_files(void) {
    return sandbox_format("%s|%s|%s", sandbox_read("kept/a.json"), sandbox_read("kept/b.json"),
                          sandbox_read("kept/log"));
}

TEST(a_rerun_finds_the_players_files_as_they_were_and_changes_none) {
    start(use_files);
    for (uint64_t turn = 1; turn < 120; turn++) {
        const uint64_t bits = gft_hash_mix(turn * 7919);
        go_on();
        gft_test_step((int)(bits % 25));
        if (bits / 32 % 3 == 0) {
            sandbox_write_json(
                bits & 1024 ? "kept/a.json" : "kept/b.json",
                sandbox_format("{'value': {'best': %d}}%*s", (int)turn, (int)turn, ""));
            continue;
        }
        const char *before = real_files();
        const uint64_t last = gft_timeline->status().last_frame;
        const uint64_t place = last - 1 - (bits >> 32) % (last < 40 ? last : 40);
        begin_loop(place, last);
        gft_test_step(20);
        seek_frame(place / 2);
        seek_frame(place + 1);
        assert_string_equal(real_files(), before);
    }
    assert_reruns_agree();
}

static bool is_faulty;
static int found_best;

static void raise_the_record(void) {
    Records records = {0};
    if (present_frame() % 10 == 5) {
        gft_storage->read("a.json", gft_type_of(Records), &records, NULL);
        found_best = records.best++;
        gft_storage->write("a.json", gft_type_of(Records), &records, NULL);
    }
    GFT_ASSERT(!is_faulty || present_frame() != 45 || gft_tuned(Jump, "jump.json")->height == 3);
}

TEST(a_saved_file_ends_a_wait_and_the_frame_of_the_fault_writes_once) {
    sandbox_write_json("jump.json", "{'height': 2}");
    start(raise_the_record);
    is_faulty = true;
    gft_test_until(gft_timeline->status().mode == GFT_TIMELINE_WAITING);
    assert_int_equal(present_frame(), 45);
    sandbox_remove("kept/a.json");
    press(GFT_KEY_W, true);
    sandbox_write_json("jump.json", "{'height': 3}");
    gft_test_until(present_frame() > 46);
    is_faulty = false;
    assert_int_equal(found_best, 4);
    assert_contains(sandbox_read("kept/a.json"), "\"best\": 5");
    assert_true(gft_input->held(GFT_KEY_W));
}

static void poll_a_file(void) {
    Records records;
    see(gft_storage->read("a.json", gft_type_of(Records), &records, NULL) +
        gft_storage->exists("large.save"));
}

TEST(a_file_that_is_polled_is_journaled_once_and_one_that_only_exists_not_at_all) {
    sandbox_write_json("kept/a.json", "{'value': {'best': 4711}}");
    sandbox_write("kept/large.save", "its bytes");
    on_update = poll_a_file;
    start_with_history_as(SET, (gft_runtime_desc){.record_file = sandbox_path("run.replay")});
    gft_test_step(100);
    seek_frame(50);
    go_on();
    gft_test_step(10);
    gft_test_stop();
    assert_int_equal(count_of(sandbox_read("run.replay"), "4711"), 1);
    assert_lacks(sandbox_read("run.replay"), "its bytes");
}

static void use_everything(void) {
    use_files();
    play_with_a_menu();
    jump_and_rebind();
    if (present_frame() == 1) {
        game->portrait = gft_image_load("player:me.png");
    }
    see(gft_image_get(game->portrait)->width);
    if (present_frame() % 100 == 3) {
        const uint8_t pixel[4] = {(uint8_t)present_frame(), 2, 3, 4};
        game->image =
            gft_images->create("made", &(gft_image_data){.width = 1, .height = 1, .pixels = pixel});
        see(gft_array_push(&game->bags, (Bag){.numbers.allocator = game->heap}) &&
            gft_array_push(&gft_array_last(&game->bags).numbers, 1));
    }
    see(gft_image_get(game->image)->pixels[0] +
        (double)(game->bags.count && gft_same(game->bags.items[0].numbers.allocator, game->heap)));
}

TEST(a_recording_from_the_middle_of_a_run_plays_without_the_players_files) {
    sandbox_write_json("jump.json", "{'height': 2}");
    sandbox_write_json("w.actions.json", "{'actions': {'jump': 'w'}}");
    sandbox_write_json("s.actions.json", "{'actions': {'jump': 's'}}");
    sandbox_write("kept/.keep", "");
    picture_write("kept/me.png", 3, 1, (const uint32_t[3]){0});
    start(use_everything);
    bool down[GFT_COUNT(keys)] = {0};
    for (uint64_t frame = 0; frame < 1500; frame++) {
        use_devices(gft_hash_mix(frame), down);
        gft_test_step(1);
    }
    gft_path written;
    assert_true(gft_timeline->keep(sandbox_path("kept.replay"), &written, NULL));
    const uint64_t end = present_frame();
    gft_test_stop();
    sandbox_remove("kept");
    engine_start_as(SET, (gft_runtime_desc){.replay_file = written.text});
    gft_test_step(1);
    assert_true(present_frame() > 100);
    gft_test_step((int)(end - present_frame()) - 1);
    assert_reruns_agree();
    assert_string_equal(real_files(), "||");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(any_input_to_a_menu_comes_again_in_a_rerun_and_no_key_sticks),
        WITH_ENGINE(the_devices_reach_only_tools_in_a_hold_or_a_loop_and_the_game_catches_up),
        WITH_ENGINE(an_extra_step_sees_held_keys_but_takes_no_press_and_writes_no_file),
        WITH_ENGINE(bindings_and_tuning_go_back_in_a_seek_and_a_loop_has_the_newest_tuning),
        WITH_ENGINE(a_held_game_keeps_its_last_drawing_once),
        WITH_ENGINE(a_rerun_finds_the_players_files_as_they_were_and_changes_none),
        WITH_ENGINE(a_saved_file_ends_a_wait_and_the_frame_of_the_fault_writes_once),
        WITH_ENGINE(a_file_that_is_polled_is_journaled_once_and_one_that_only_exists_not_at_all),
        WITH_ENGINE(a_recording_from_the_middle_of_a_run_plays_without_the_players_files),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(input), uses(actions), uses(ui), uses(draw), uses(tuning), uses(storage),
           uses(resource), uses(images), uses(memory), uses(platform), uses(frame), uses(capture),
           uses(journal), uses(timeline), state(game), init, attach, step, update);
