// Sprite sheets: reading Aseprite's files and plain grids, and playing them with an animator.
// Labels: threaded
#include "support/engine.h"
#include "support/picture.h"

#include <graft/graft.h>

static void start(void) {
    static const uint32_t colors[64 * 32];
    picture_write("hero.png", 64, 32, colors);
    engine_start(
        "{'content': ['.'], 'modules': ['memory', 'resource', 'image', 'material', 'model',"
        " 'ecs', 'scene', 'animation']}");
}

// A frame of 16 by 16 that is trimmed to 8 by 10, with an inner padding of 1.
static const char *frame_keys(int place, int milliseconds) {
    return sandbox_format("'frame': {'x': %d, 'y': 2, 'w': 10, 'h': 12}, 'rotated': false,"
                          " 'trimmed': true, 'spriteSourceSize': {'x': 3, 'y': 6, 'w': 8, 'h': 10},"
                          " 'sourceSize': {'w': 16, 'h': 16}, 'duration': %d",
                          12 * place, milliseconds);
}

// It has four frames with these numbers, which last 50, 100, 50 and 200 ms.
static void write_export(const char *name, bool as_array, const int numbers[4], const char *tags) {
    const int milliseconds[] = {50, 100, 50, 200};
    const char *frames = "";
    for (int i = 0; i < 4; i++) {
        frames = sandbox_format("%s%s\n%s'hero %d.aseprite'%s%s}", frames, i ? "," : "",
                                as_array ? "{'filename': " : "", numbers[i],
                                as_array ? ", " : ": {", frame_keys(i, milliseconds[i]));
    }
    sandbox_write_json(name,
                       sandbox_format("{ 'frames': %c%s%c,\n'meta': {'image': 'hero.png',"
                                      " 'scale': '1', 'frameTags': [\n%s]}}",
                                      as_array ? '[' : '{', frames, as_array ? ']' : '}', tags));
}

static const int in_order[] = {0, 1, 2, 3};
static const char usual_tags[] =
    "{'name': 'Run', 'from': 0, 'to': 3, 'direction': 'forward', 'color': '#000000ff'},"
    "{'name': 'Back', 'from': 1, 'to': 3, 'direction': 'reverse'},"
    "{'name': 'Sway', 'from': 0, 'to': 3, 'direction': 'pingpong'},"
    "{'name': 'Yaws', 'from': 0, 'to': 2, 'direction': 'pingpong_reverse', 'repeat': '3'},"
    "{'name': 'Die', 'from': 2, 'to': 3, 'direction': 'forward', 'repeat': '1'}";

static const gft_sprite_sheet *load_sheet(const char *name) {
    const gft_sprite_sheet *sheet = gft_image_get(gft_image_load(name))->sheet;
    if (!sheet) {
        FAIL("%s", gft_test_log());
    }
    return sheet;
}

static const char *frames_of(const gft_sprite_clip *clip) {
    const char *text = "";
    for (uint32_t i = 0; i < clip->key_count; i++) {
        text = sandbox_format("%s%u", text, clip->keys[i].frame);
    }
    return text;
}

static gft_entity add_hero(const char *file, const char *clip) {
    const gft_entity hero = gft_scene->spawn("hero");
    gft_set(hero, gft_sprite, .image = gft_image_load(file));
    gft_add(hero, gft_animator)->clip = gft_names->intern(clip);
    return hero;
}

// The frame after each of so many steps.
static const char *watch(gft_entity hero, int steps) {
    const char *text = "";
    for (int i = 0; i < steps; i++) {
        gft_test_step(1);
        text = sandbox_format("%s%d", text, gft_read(hero, gft_sprite)->frame);
    }
    return text;
}

TEST(both_layouts_give_trimmed_frames_without_their_padding_and_tags_in_their_directions) {
    start();
    for (int as_array = 0; as_array < 2; as_array++) {
        const char *name = as_array ? "array.json" : "hash.json";
        write_export(name, as_array, in_order, usual_tags);
        const gft_sprite_sheet *sheet = load_sheet(name);
        assert_int_equal(sheet->frame_count, 4);
        const gft_sprite_frame expected = {{25, 3, 8, 10}, {3, 6}, {16, 16}, {0}};
        assert_memory_equal(&sheet->frames[2], &expected, sizeof expected);
        assert_string_equal(frames_of(&sheet->clips[0]), "0123");
        assert_string_equal(frames_of(&sheet->clips[1]), "321");
        assert_string_equal(frames_of(&sheet->clips[2]), "012321");
        assert_string_equal(frames_of(&sheet->clips[3]), "2101210");
        assert_near(sheet->clips[2].duration, 0.55, 1e-6);
    }
    assert_string_equal(gft_test_log(), "");
}

TEST(frames_that_were_left_out_as_empty_keep_their_places_in_tags) {
    start();
    write_export("hero.json", false, (const int[]){0, 1, 3, 4},
                 "{'name': 'Blink', 'from': 1, 'to': 3}, {'name': 'Vanish', 'from': 4, 'to': 6}");
    const gft_sprite_sheet *sheet = load_sheet("hero.json");
    assert_int_equal(sheet->frame_count, 7);
    assert_string_equal(frames_of(&sheet->clips[1]), "456");
    assert_near(sheet->frames[6].region.width, 0, 0);
    assert_near(sheet->frames[2].region.width, 0, 0);
    assert_near(sheet->frames[3].region.x, 25, 0);
    assert_contains(gft_test_log(), "without Ignore Empty");
}

TEST(tags_in_an_export_of_several_layers_get_a_warning) {
    start();
    write_export("hero.json", true, (const int[]){0, 1, 0, 1},
                 "{'name': 'Run', 'from': 0, 'to': 1}");
    assert_string_equal(frames_of(&load_sheet("hero.json")->clips[0]), "01");
    assert_contains(gft_test_log(), "without Split Layers");
}

TEST(an_export_with_no_tags_and_a_path_of_the_artists_plays_all_its_frames) {
    start();
    write_export("other.json", true, (const int[]){1, 2, 3, 4}, "");
    sandbox_edit("other.json", "hero.png", "C:\\\\art\\\\hero.png");
    const gft_sprite_sheet *sheet = load_sheet("other.json");
    assert_string_equal(sheet->clips[0].name.text, "all");
    assert_string_equal(frames_of(&sheet->clips[0]), "0123");
}

TEST(a_grid_has_a_margin_padding_and_named_ranges) {
    start();
    sandbox_write_json(
        "hero.sheet.json",
        "{'image': 'hero.png', 'grid': [12, 13], 'margin': 2, 'padding': 4, 'rate': 20,"
        " 'clips': {'idle': 5, 'run': [1, 4], 'wave': {'frames': [7, 0, 3], 'rate': 5,"
        " 'direction': 'pingpong'}}}");
    const gft_sprite_sheet *sheet = load_sheet("hero.sheet.json");
    assert_int_equal(sheet->frame_count, 8);
    assert_memory_equal(&sheet->frames[6].region, (&(gft_rect){34, 19, 12, 13}), sizeof(gft_rect));
    assert_string_equal(frames_of(&sheet->clips[0]), "5");
    assert_string_equal(frames_of(&sheet->clips[2]), "7030");
    assert_near(sheet->clips[2].duration, 0.8, 1e-6);
    assert_string_equal(watch(add_hero("hero.sheet.json", "run"), 13), "1122233344411");
}

static void assert_refused(const char *name, const char *part) {
    const gft_resource_info info = gft_resource->info(gft_handle_of(gft_image_load(name)));
    assert_int_equal(info.state, GFT_RESOURCE_FAILED);
    assert_contains(info.error, part);
}

TEST(a_mistake_is_named_with_its_place_and_remedy) {
    start();
    const char *const edits[][3] = {
        {"\"from\": 0", "\"from\": 4",
         ":7:1: meta.frameTags[0]: the tag \"Run\" is from frame 4 to 3"},
        {"\"x\": 36", "\"x\": 56", "but the image is 64 by 32; export the image and"},
        {"false", "true", "export it without rotation"},
        {"\"w\": 10", "\"w\": 7", "even padding"},
        {"forward", "forwards", "\"forward\""},
        {"\"3\"", "\"999999\"", "repeat them less"},
        {"hero.png", "gone.png", "gone.png"},
        {"]}}", "", ":7:"}};
    for (size_t i = 0; i < GFT_COUNT(edits); i++) {
        const char *name = sandbox_format("%zu.json", i);
        write_export(name, false, in_order, usual_tags);
        sandbox_edit(name, edits[i][0], edits[i][1]);
        assert_refused(name, edits[i][2]);
    }
    write_export("mixed.json", true, (const int[]){3, 2, 1, 0},
                 "{'name': 'Run', 'from': 0, 'to': 4}");
    assert_refused("mixed.json", "is from frame 0 to 4, but the sheet has 0 to 3");
    const char *const grids[][2] = {
        {"'grid': [0, 8]", "no frame of 0 by 8 fits"},
        {"'grid': [32, 32], 'clips': {'a': [0, 2]}", "the grid has 0 to 1"},
        {"'grid': [8, 8], 'clips': {'a': [2, 0]}", "swap the two"},
        {"'grid': [8, 8], 'clips': {'a': {}}", "either \"from\""},
        {"'grid': [8, 8], 'rate': 0", "frames a second"},
        {"'grid': [8, 8], 'paddin': 1", "\"padding\""}};
    for (size_t i = 0; i < GFT_COUNT(grids); i++) {
        const char *name = sandbox_format("%zu.sheet.json", i);
        sandbox_write_json(name, sandbox_format("{'image': 'hero.png', %s}", grids[i][0]));
        assert_refused(name, grids[i][1]);
    }
}

static int endings, footfalls;

GFT_LISTENER(count_ending, gft_animation_ended, ended) {
    endings += strcmp(ended->clip.text, "Die") == 0;
}

GFT_LISTENER(count_footfall, gft_animation_event, event) {
    footfalls += strcmp(event->name.text, "foot") == 0;
}

static void attach(void) {
    endings = footfalls = 0;
    gft_events->listen(&count_ending);
    gft_events->listen(&count_footfall);
}

TEST(each_frame_shows_for_its_duration_and_a_tag_with_repeats_ends) {
    start();
    write_export("hero.json", false, in_order, usual_tags);
    const gft_entity hero = add_hero("hero.json", "Run");
    assert_string_equal(watch(hero, 28), "0011111122233333333333300011");
    gft_animator_play(gft_get(hero, gft_animator), "Die");
    assert_string_equal(watch(hero, 20), "22333333333333333333");
    assert_true(gft_read(hero, gft_animator)->ended);
    assert_int_equal(endings, 1);

    gft_animator_play_once(gft_get(hero, gft_animator), "Sway");
    gft_test_step(40);
    assert_string_equal(watch(hero, 2), "00");
    assert_string_equal(gft_test_log(), "");
}

TEST(a_state_machine_plays_a_sheet_with_its_blends_events_and_transitions) {
    start();
    sandbox_write_json("hero.sheet.json",
                       "{'image': 'hero.png', 'grid': [16, 16], 'rate': 30, 'clips':"
                       " {'left': [0, 1], 'right': [2, 3], 'hit': [4, 5]}}");
    sandbox_write_json(
        "hero.animator.json",
        "{'parameters': {'way': -1}, 'triggers': ['hit'], 'states': {"
        " 'walk': {'blend': 'way', 'events': [{'name': 'foot', 'at': 0.4}],"
        "  'clips': [{'clip': 'left', 'at': -1}, {'clip': 'right', 'at': 1}]},"
        " 'hurt': {'clip': 'hit', 'loop': false}},"
        " 'transitions': [{'to': 'hurt', 'when': 'hit'}, {'from': 'hurt', 'to': 'walk'}]}");
    const gft_entity hero = add_hero("hero.sheet.json", "");
    gft_get(hero, gft_animator)->machine = gft_state_machine_load("hero.animator.json");
    assert_string_equal(watch(hero, 5), "01100");
    gft_animator_set(gft_get(hero, gft_animator), "way", 0.3f);
    assert_string_equal(watch(hero, 4), "3322");
    assert_int_equal(footfalls, 2);
    gft_animator_fire(gft_get(hero, gft_animator), "hit");
    assert_string_equal(watch(hero, 7), "4555233");
    assert_string_equal(gft_test_log(), "");
}

TEST(an_export_reaches_the_running_game_and_a_half_written_one_does_not) {
    start();
    write_export("hero.json", false, in_order, "{'name': 'Run', 'from': 0, 'to': 0}");
    const gft_entity hero = add_hero("hero.json", "Run");
    const gft_image image = gft_read(hero, gft_sprite)->image;
    sandbox_write("hero.json", "{ \"frames\": {\n\"hero 0");
    gft_test_until(gft_resource->info(gft_handle_of(image)).state == GFT_RESOURCE_STALE);
    assert_contains(gft_test_log(), "hero.json:2:");
    assert_string_equal(watch(hero, 2), "00");

    write_export("hero.json", false, in_order, "{'name': 'Run', 'from': 3, 'to': 3}");
    gft_test_until(gft_read(hero, gft_sprite)->frame == 3);
    static const uint32_t colors[80 * 32];
    picture_write("hero.png", 80, 32, colors);
    gft_test_until(gft_image_get(image)->width == 80);
    assert_non_null(gft_image_get(image)->sheet);
}

TEST(a_clip_goes_on_from_a_save_and_across_a_swap) {
    start();
    write_export("hero.json", false, in_order, usual_tags);
    const gft_entity hero = add_hero("hero.json", "Sway");
    gft_test_step(10);
    REQUIRE(gft_scene->save(sandbox_path("game.save"), NULL));
    const char *first = watch(hero, 40);
    engine_reload("image");
    engine_reload("animation");
    gft_test_step(1);
    REQUIRE(gft_scene->open_save(sandbox_path("game.save"), NULL));
    assert_string_equal(watch(hero, 40), first);
}

TEST(a_missing_clip_and_a_plain_image_are_each_logged_once) {
    start();
    write_export("hero.json", false, in_order, usual_tags);
    add_hero("hero.json", "run");
    add_hero("hero.png", "Run");
    gft_test_step(5);
    assert_int_equal(count_of(gft_test_log(), "hero.json has no clip \"run\""), 1);
    assert_contains(gft_test_log(), "\"Run\"");
    assert_int_equal(count_of(gft_test_log(), "is no sprite sheet"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(
            both_layouts_give_trimmed_frames_without_their_padding_and_tags_in_their_directions),
        WITH_ENGINE(frames_that_were_left_out_as_empty_keep_their_places_in_tags),
        WITH_ENGINE(tags_in_an_export_of_several_layers_get_a_warning),
        WITH_ENGINE(an_export_with_no_tags_and_a_path_of_the_artists_plays_all_its_frames),
        WITH_ENGINE(a_grid_has_a_margin_padding_and_named_ranges),
        WITH_ENGINE(a_mistake_is_named_with_its_place_and_remedy),
        WITH_ENGINE(each_frame_shows_for_its_duration_and_a_tag_with_repeats_ends),
        WITH_ENGINE(a_state_machine_plays_a_sheet_with_its_blends_events_and_transitions),
        WITH_ENGINE(an_export_reaches_the_running_game_and_a_half_written_one_does_not),
        WITH_ENGINE(a_clip_goes_on_from_a_save_and_across_a_swap),
        WITH_ENGINE(a_missing_clip_and_a_plain_image_are_each_logged_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(ecs), uses(scene), uses(events), attach);
