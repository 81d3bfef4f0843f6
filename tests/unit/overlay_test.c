// The overlay, worked with the mouse and the keys.
#include "screen.h"
#include "support/swap.h"

#include <graft/graft.h>

#define assert_queen_has(part) assert_contains(reply_to("get", "{'entity': 'queen'}"), part)

GFT_STRUCT(Cell, (int, honey), (foreign(const char), keeper));
GFT_STRUCT(Door, (int, width));
GFT_STRUCT(Hive, (Door, door), (array(Cell), cells));

static int rival_food;

// It has the title and a label of the specimen's panel.
static void show_rival(gft_sheet *sheet) {
    (void)gft_sheet_value(sheet, "food", int, &rival_food);
}

static void add_rival_panel(GFT_UNUSED void *context) {
    gft_inspect->panel("Colony", show_rival);
}

static void start(gft_runtime_desc desc) {
    sandbox_install("specimen", 1);
    swap_prepare("overlay");
    sandbox_write_json(
        "main.scene.json",
        "{'entities': [{'name': 'eye', 'transform': {'position': [0, 0, 10]}, 'camera': {}},"
        " {'name': 'yard', 'children': [{'name': 'crate', 'transform': {'position': [2, 0, 0]},"
        "  'drawable': {'model': 'models/cube.obj'}}]},"
        " {'name': 'flag', 'transform': {'position': [900, 300, 0]}, 'sprite': {'size': [40, "
        "40]}}]}");
    desc.options = (gft_options){.width = WIDTH, .height = HEIGHT};
    engine_start_as("{'extends': 'game', 'remove': ['window', 'renderer', 'draw'],"
                    " 'modules': ['counter', 'specimen'],"
                    " 'settings': {'scene': {'file': 'main.scene.json'}}}",
                    desc);
    gft_test_step(2);
    assert_int_equal(shown.count, 0);
}

static void open_at(const char *tab) {
    start((gft_runtime_desc){0});
    press(GFT_KEY_F12);
    click(tab);
}

TEST(f12_opens_it_and_closes_it_and_gives_the_pointer_back) {
    open_at("Frames");
    await_text("|specimen|");
    assert_contains(screen_text(), " ms a frame");
    press(GFT_KEY_F12);
    assert_int_equal(shown.count, 0);
    gft_input->set_relative(true);
    press(GFT_KEY_F12);
    assert_true(gft_input->relative() && !gft_input->captures_pointer());
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_MOTION, .at = {900, 9}, .by = {5, 5}});
    gft_test_step(1);
    assert_near(gft_input->motion().x, 0, 0);
    press(GFT_KEY_F12);
    assert_true(gft_input->captures_pointer());
}

static void look_at_everything(void) {
    static const char *const texts[] = {"Modules",  "specimen", "Resources", "cube.obj",
                                        "Memory",   "Events",   "Log",       "Panels",
                                        "Commands", "Entities", "queen"};
    press(GFT_KEY_F12);
    for (size_t i = 0; i < GFT_COUNT(texts); i++) {
        click(texts[i]);
    }
    type_in("Find", "crate");
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_WHEEL, .amount = -1});
}

// The player moves the mouse on to the flag, and later presses a key.
static const char *play(gft_runtime_desc desc, bool looks) {
    start(desc);
    if (looks) {
        look_at_everything();
    }
    gft_test_step(100 - (int)gft_frame->time()->frame);
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_MOTION, .at = {910, 310}});
    if (looks) {
        press(GFT_MOUSE_LEFT);
        assert_contains(screen_text(), "|flag ");
    }
    gft_test_step(110 - (int)gft_frame->time()->frame);
    gft_input->feed(&(gft_input_event){.kind = GFT_INPUT_KEY, .key = GFT_KEY_W, .amount = 1});
    gft_test_step(desc.replay_file ? 1 : 3);
    assert_true(gft_input->held(GFT_KEY_W));
    REQUIRE(gft_scene->dump(sandbox_path("world.json"), NULL));
    gft_test_stop();
    return sandbox_read("world.json");
}

TEST(looking_changes_neither_the_recording_nor_the_world) {
    const char *world = play((gft_runtime_desc){.record_file = sandbox_path("plain")}, false);
    assert_string_equal(play((gft_runtime_desc){.record_file = sandbox_path("looked")}, true),
                        world);
    assert_int_equal(count_of(sandbox_read("plain"), "gft_input_event"), 2);
    assert_string_equal(sandbox_read("looked"), sandbox_read("plain"));
    assert_string_equal(play((gft_runtime_desc){.replay_file = sandbox_path("plain")}, true),
                        world);
}

TEST(the_game_is_paused_and_stepped) {
    open_at("Frames");
    click("Pause");
    const uint64_t step = gft_frame->time()->step;
    click("Step");
    gft_test_step(3);
    assert_int_equal(gft_frame->time()->step, step + 1);
    click("Resume");
    assert_true(gft_frame->time()->step > step + 1);
    click_beside("1.00", 30);
    assert_in_range(gft_frame->time()->scale * 10, 14, 18);
}

TEST(every_kind_of_field_is_edited) {
    open_at("Entities");
    click("queen");
    assert_contains(screen_text(), "|egg|");
    type_in("legs", "8");
    type_in("speed", "0");
    type_in("motto", "say \"hi\"");
    type_in("spots", "[1, 2]");
    type_in("shell", "#f0f");
    click("calm");
    click("angry");
    click_beside("asleep", 120);
    assert_queen_has(
        "\"speed\": 0, \"legs\": 8, \"asleep\": false, \"mood\": \"angry\", \"shell\": "
        "[1, 0, 1, 1], \"motto\": \"say \\\"hi\\\"\", \"spots\": [1, 2]");
    type_in("position", "4");
    type_in("rotation", "90");
    assert_queen_has("\"position\": [4, 0, 0], \"rotation\": [0.7071");
    type_in("legs", "many");
    assert_contains(screen_text(), "expected");
    assert_queen_has("\"legs\": 8");
    type_in("Add a component", "light");
    assert_queen_has("\"light\": {");
    click("Destroy");
    assert_true(gft_is_null(gft_scene->find("queen")));
}

TEST(components_are_removed_and_nested_fields_and_items_of_long_lists_are_edited) {
    open_at("Entities");
    const gft_entity yard = gft_scene->find("yard");
    Hive *hive = gft_add(yard, Hive);
    REQUIRE(gft_array_resize(&hive->cells, 200));
    hive->cells.items[0].keeper = "Ada";
    hive->cells.items[1].honey = 3;
    click("yard");
    type_in("width", "5 // a comment");
    type_in("honey", "7");
    hive = gft_get(yard, Hive);
    assert_int_equal(hive->door.width, 5);
    assert_int_equal(hive->cells.count, 200);
    assert_true(hive->cells.items[0].honey == 7 && hive->cells.items[1].honey == 3);
    assert_string_equal(hive->cells.items[0].keeper, "Ada");
    type_in("width", "6}, \"transform\": {\"scale\": 2");
    assert_int_equal(gft_read(yard, Hive)->door.width, 5);
    assert_near(gft_read(yard, gft_transform)->scale.x, 1, 0);
    type_in("width", "0.5");
    assert_contains(screen_text(), "width: expected a whole number");
    click("×");
    assert_null(gft_read(yard, Hive));
    type_in("Add a component", "Hiev");
    assert_contains(screen_text(), "there is no component \"Hiev\"");
}

TEST(set_refuses_a_part_that_the_value_lacks) {
    start((gft_runtime_desc){0});
    reply_to("set", "{'entity': 'queen', 'components': {'Beetle': {'spots': [1, 2]}}}");
    reply_to("set", "{'entity': 'queen', 'components': {'Beetle': 9}, 'within': 'spots[1]'}");
    const char *const parts[] = {"spots[2]",     "spots[-1]", "spots[]", "spots[0",
                                 "spots[0]legs", "spots",     "legs[0]", "legs.knee",
                                 "motto[0]",     "motto",     "leg",     "."};
    for (size_t i = 0; i < GFT_COUNT(parts); i++) {
        const char *json = sandbox_format(
            "{\"entity\": \"queen\", \"components\": {\"Beetle\": 4}, \"within\": \"%s\"}",
            parts[i]);
        gft_error error;
        gft_json_text reply = {0};
        gft_json_document *document = gft_json->parse(gft_bytes_of(json), NULL, &error);
        assert_false(gft_inspect->run("set", document, gft_json->root(document), &reply, &error));
        assert_contains(error.message, "Beetle has no part");
        gft_json->close(document);
        gft_array_free(&reply);
    }
    assert_queen_has("\"spots\": [1, 9]");
}

TEST(edit_reads_json_over_a_value_or_leaves_it_alone) {
    start((gft_runtime_desc){0});
    Door door = {1};
    assert_true(gft_inspect->edit(gft_type_of(Door), &door, "{\"width\": 2}", NULL));
    assert_false(gft_inspect->edit(gft_type_of(Door), &door, "{\"width\": 3, \"x\": 1}", NULL));
    assert_int_equal(door.width, 2);
}

TEST(a_module_is_reloaded_and_reset_and_a_resource_reloaded) {
    open_at("Modules");
    click("specimen");
    type_in("food", "9");
    click("Reload");
    await_text("|specimen|running|2|");
    assert_contains(reply_to("get", "{'module': 'specimen'}"), "\"food\": 9");
    click("Reset");
    assert_contains(reply_to("get", "{'module': 'specimen'}"), "\"food\": 40");
    click("Resources");
    click("cube.obj");
    click("Reload");
    gft_test_until(count_of(reply_to("loads", "{}"), "models/cube.obj") == 2);
}

TEST(of_two_panels_with_one_title_the_one_that_is_used_is_changed) {
    open_at("Panels");
    rival_food = 0;
    gft_host->run_as(gft_self, add_rival_panel, NULL);
    gft_test_step(3);
    // Only the rival's texts, which come last, are left to be found.
    for (int i = 0; strcmp(shown.texts[i].text, "seed") != 0; i++) {
        shown.texts[i].text[0] = '\0';
    }
    type_in("food", "3");
    assert_int_equal(rival_food, 3);
    assert_contains(reply_to("get", "{'module': 'specimen'}"), "\"food\": 40");
}

TEST(a_click_in_the_scene_picks_a_model_or_a_sprite) {
    open_at("Entities");
    assert_lacks(screen_text(), "crate");
    const gft_view view = gft_view_of_world((gft_vec2){WIDTH, HEIGHT});
    gft_vec2 pixel;
    REQUIRE(gft_view_project(&view, (gft_vec3){2, 0, 0}, &pixel));
    click_at(pixel);
    assert_contains(screen_text(), "|crate|");
    assert_int_equal(shown.lines, 12);
    type_in("model", "models/sphere.obj");
    assert_contains(reply_to("get", "{'entity': 'yard/crate'}"), "models/sphere.obj");
    gft_test_step(3);
    assert_int_equal(
        gft_resource
            ->info(gft_handle_of(gft_read(gft_scene->find("yard/crate"), gft_drawable)->model))
            .state,
        GFT_RESOURCE_READY);
    click_at((gft_vec2){910, 310});
    assert_contains(screen_text(), "|flag ");
    click_at((gft_vec2){990, 1390});
    assert_contains(screen_text(), "Choose an entity");
}

// tests/unit/draw_test.c shows that these are the ones that are drawn in front.
TEST(a_click_picks_the_front_one_of_sprites_on_a_layer) {
    open_at("Entities");
    const gft_entity flag = gft_scene->find("flag"), badge = gft_scene->spawn("badge");
    *gft_get(badge, gft_transform) = *gft_read(flag, gft_transform);
    gft_add(badge, gft_sprite)->size = (gft_vec2){40, 40};
    REQUIRE(badge.index > flag.index);
    gft_add(flag, gft_flipbook); // the tables that they lie in make no difference
    gft_test_step(1);
    click_at((gft_vec2){910, 310});
    assert_contains(screen_text(), "|badge ");
    gft_remove(flag, gft_flipbook);
    gft_add(badge, gft_flipbook);
    gft_get(flag, gft_sprite)->image = gft_image_load("textures/planet.png");
    click_at((gft_vec2){910, 310});
    assert_contains(screen_text(), "|flag ");
}

TEST(a_click_picks_by_y_on_a_sorted_layer_and_finds_any_copy_of_a_repeat) {
    open_at("Entities");
    const gft_entity flag = gft_scene->find("flag"), badge = gft_scene->spawn("badge");
    *gft_get(badge, gft_transform) = *gft_read(flag, gft_transform);
    gft_get(badge, gft_transform)->position.y -= 1;
    gft_add(badge, gft_sprite)->size = (gft_vec2){40, 40};
    gft_add(badge, gft_canvas_layer)->sort_by_y = true;
    gft_test_step(1);
    click_at((gft_vec2){910, 310});
    assert_contains(screen_text(), "|flag ");
    gft_add(badge, gft_repeat)->endless_y = true;
    click_at((gft_vec2){910, 1390});
    assert_contains(screen_text(), "|badge ");
}

TEST(a_large_world_is_paged_and_searched) {
    open_at("Entities");
    reply_to("hatch", "{'count': 50000}");
    await_text("|Next|");
    click("Next");
    await_text("|Previous|");
    assert_lacks(screen_text(), "queen");
    type_in("Find", "straggler");
    await_text("|straggler|straggler|");
}

TEST(a_modules_reloads_faults_and_state_are_shown) {
    open_at("Modules");
    assert_contains(screen_text(), "|specimen|running|1|never|never|");
    sandbox_install("specimen", 2);
    await_text("|specimen|running|2|frame ");
    click("specimen");
    type_in("food", "9");
    assert_contains(reply_to("get", "{'module': 'specimen'}"), "\"food\": 9");
    gft_test_await_news("module.reloaded");
    swap_module("overlay");
    click("Commands");
    click("crash");
    click("Run");
    assert_contains(screen_text(), "has faulted");
    click("Modules");
    await_text("colony->food < 0");
}

TEST(resources_and_their_failures_are_listed) {
    open_at("Resources");
    assert_contains(screen_text(), "|cube.obj|model|2: ecs, main.scene.json|absent|");
    assert_contains(screen_text(), "|models/cube.obj|");
    click("Only failures");
    assert_lacks(screen_text(), "|models/cube.obj|");
    sandbox_write("main.scene.json", "{");
    await_text("|main.scene.json:1:");
    type_in("Find", "Cube");
    assert_lacks(screen_text(), "scene_file");
    click("cube.obj");
    assert_contains(screen_text(), "|Used by main.scene.json|");
}

TEST(memory_is_shown_by_domain_and_by_module) {
    open_at("Memory");
    assert_contains(screen_text(), "|world|");
    reply_to("hoard", "{'count': 8388608}");
    await_text("grew by 8.0 MiB"); // which moves what is below it
    click("By module");
    await_text("|specimen|8.0 MiB|");
}

TEST(a_modules_panel_events_and_log_are_shown) {
    open_at("Panels");
    assert_contains(screen_text(), "|Colony|build 1|");
    type_in("food", "12");
    click("Chirp");
    click("Events");
    assert_contains(screen_text(), "|Chirp|1|{\"pitch\": 440}|");
    click("Log");
    assert_contains(screen_text(), "|specimen|food is now 12|");
    click("food is now 12");
    assert_int_equal(count_of(screen_text(), "food is now 12"), 2);
    click("food is now 12");
    click("Only warnings and errors");
    assert_contains(screen_text(), "|a beetle chirps|");
    assert_lacks(screen_text(), "food is now");
}

TEST(a_field_shows_its_help_and_a_drag_stops_at_its_range) {
    open_at("Entities");
    click("queen");
    assert_lacks(screen_text(), "That it walks on");
    click("legs");
    assert_contains(screen_text(), "|That it walks on\nFrom 2 to 8|");
    const gft_vec2 label = gft_ui->tool_pointer().at;
    gft_test_point((gft_vec2){label.x + 140, label.y}, (gft_vec2){0});
    gft_test_push(GFT_MOUSE_LEFT, 1);
    gft_test_step(3);
    gft_test_point((gft_vec2){label.x + 240, label.y}, (gft_vec2){0});
    gft_test_step(3);
    gft_test_push(GFT_MOUSE_LEFT, 0);
    gft_test_step(3);
    assert_queen_has("\"legs\": 8");
}

TEST(the_timeline_is_dragged_stepped_and_looped) {
    start((gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc), .timeline = true});
    reply_to("set", "{'entity': 'queen', 'components': {'Beetle': {'asleep': false}}}");
    press(GFT_KEY_F12);
    click("Entities");
    click("queen");
    gft_test_step(100);
    click("Hold");
    const uint64_t last = gft_timeline->status().last_frame, held = gft_frame->time()->frame;
    assert_int_equal(gft_timeline->status().mode, GFT_TIMELINE_SOUGHT);
    click("Back");
    assert_int_equal(gft_frame->time()->frame, held - 1);
    click("Forward");
    assert_int_equal(gft_frame->time()->frame, held);
    click("Loop from here");
    click_beside(sandbox_format("%d", (int)held), 0);
    assert_in_range(gft_frame->time()->frame, last / 2 - 1, last / 2 + 1);
    assert_contains(screen_text(), "Playing on drops the ");
    click("Loop to here");
    gft_test_until(gft_inspect->paths().latest_count);
    gft_test_step(1);
    assert_true(shown.lines >= (int)(held - last / 2) - 3);
    click("End loop");
    assert_int_equal(gft_frame->time()->frame, held);
    click("Play on");
    assert_int_equal(gft_timeline->status().mode, GFT_TIMELINE_LIVE);
}

TEST(shift_and_f12_keep_a_recording) {
    start((gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc), .timeline = true});
    gft_input->feed(&(gft_input_event){.key = GFT_KEY_LEFT_SHIFT, .amount = 1});
    press(GFT_KEY_F12);
    assert_contains(screen_text(), "|Kept: ");
    assert_lacks(screen_text(), "Frames");
    const char *path = strstr(gft_test_log(), "--replay ") + strlen("--replay ");
    assert_contains(sandbox_read(sandbox_format("%.*s", (int)strcspn(path, "\n"), path)),
                    "recorded_capture");
}

GFT_MODULE(test, provides(draw, recorder), uses(input), uses(inspect), uses(ecs), uses(scene),
           uses(resource), uses(frame), uses(json), uses(timeline), optional(ui));

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(f12_opens_it_and_closes_it_and_gives_the_pointer_back),
        WITH_ENGINE(looking_changes_neither_the_recording_nor_the_world),
        WITH_ENGINE(the_game_is_paused_and_stepped),
        WITH_ENGINE(every_kind_of_field_is_edited),
        WITH_ENGINE(components_are_removed_and_nested_fields_and_items_of_long_lists_are_edited),
        WITH_ENGINE(set_refuses_a_part_that_the_value_lacks),
        WITH_ENGINE(edit_reads_json_over_a_value_or_leaves_it_alone),
        WITH_ENGINE(a_module_is_reloaded_and_reset_and_a_resource_reloaded),
        WITH_ENGINE(of_two_panels_with_one_title_the_one_that_is_used_is_changed),
        WITH_ENGINE(a_click_in_the_scene_picks_a_model_or_a_sprite),
        WITH_ENGINE(a_click_picks_the_front_one_of_sprites_on_a_layer),
        WITH_ENGINE(a_click_picks_by_y_on_a_sorted_layer_and_finds_any_copy_of_a_repeat),
        WITH_ENGINE(a_large_world_is_paged_and_searched),
        WITH_ENGINE(a_modules_reloads_faults_and_state_are_shown),
        WITH_ENGINE(resources_and_their_failures_are_listed),
        WITH_ENGINE(memory_is_shown_by_domain_and_by_module),
        WITH_ENGINE(a_modules_panel_events_and_log_are_shown),
        WITH_ENGINE(a_field_shows_its_help_and_a_drag_stops_at_its_range),
        WITH_ENGINE(the_timeline_is_dragged_stepped_and_looped),
        WITH_ENGINE(shift_and_f12_keep_a_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
