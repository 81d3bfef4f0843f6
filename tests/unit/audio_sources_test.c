// The sound_source and listener components, judged by the mix.
// Labels: threaded needs-audio
#include "hearing.h"
#include "rewinding.h"
#include "saving.h"

static void write_scene(const char *entities) {
    sandbox_write_json("a.scene.json", sandbox_format("{'entities': [%s]}", entities));
}

static void start_scene(const char *entities) {
    hum_file("hum.wav");
    tone_file("beep.wav", 1200);
    write_scene(entities);
    start_with(WORLD_SET);
    gft_scene->load("a.scene.json");
}

static gft_sound_source *source_of(const char *path) {
    gft_sound_source *source = gft_get(gft_scene->find(path), gft_sound_source);
    REQUIRE(source);
    return source;
}

// In all that has been mixed, and all that has been asked for so far.
static double seconds_of_beeps(void) {
    gft_test_step(1);
    double energy = 0;
    for (long frame = 0, end = captured() + RATE; frame < end; frame += WINDOW) {
        hear_from(frame);
        for (int i = 0; i < WINDOW; i++) {
            energy += heard[i][0] * heard[i][0];
        }
    }
    return energy / RATE / 0.125;
}

TEST(a_lamp_hums_from_its_place_in_the_world_with_no_code) {
    start_scene("{'name': 'room', 'transform': {'position': [3, 0, 0]}, 'children': ["
                "{'transform': {'position': [2, 0, 0]}, 'sound_source': {'sound': 'hum.wav'}}]}");
    assert_levels(200, 0, 0.28);
    gft_get(gft_scene->find("room"), gft_transform)->position.x = -12;
    assert_levels(200, 0.125, 0);
    gft_get(gft_scene->find("room"), gft_transform)->position.x = 30;
    assert_levels(200, 0, 0);
    gft_get(gft_scene->find("room"), gft_transform)->position.x = -2;
    assert_levels(200, 0.5, 0.5);
    gft_scene->destroy(gft_scene->find("room"));
    assert_levels(200, 0, 0);
    assert_no_click();
    assert_lacks(gft_test_log(), "error");
}

TEST(an_entity_hears_before_a_set_listener_and_that_before_the_camera) {
    start_scene("{'sound_source': {'sound': 'hum.wav'}},"
                "{'camera': {}, 'transform': {'position': [5, 0, 0]}},"
                "{'name': 'ears', 'listener': {}, 'transform': {'position': [10, 0, 0], "
                "'rotation': [0, 180, 0]}},"
                "{'name': 'spy', 'listener': {'priority': 1}}");
    assert_levels(200, 0.5, 0.5);
    gft_scene->destroy(gft_scene->find("spy"));
    assert_levels(200, 0, 0.125);
    gft_remove(gft_scene->find("ears"), gft_audio_listener);
    assert_levels(200, 0.28, 0);
    gft_audio->set_listener((gft_vec3){-5, 0, 0}, gft_quat_identity());
    assert_levels(200, 0, 0.28);
    gft_add(gft_scene->find("ears"), gft_audio_listener);
    assert_levels(200, 0, 0.125);
}

TEST(a_voice_is_heard_from_the_origin_wherever_the_camera_is) {
    start_scene("{'camera': {}, 'transform': {'position': [50, 0, 0]}}");
    gft_audio->play(gft_sound_load("hum.wav"), &(gft_voice_desc){.loop = true, .range = 5});
    assert_levels(200, 0.5, 0.5);
}

TEST(edits_of_the_scene_file_apply_while_it_plays) {
    start_scene("{'name': 'a', 'sound_source': {'sound': 'hum.wav'}}");
    assert_levels(200, 0.5, 0.5);
    write_scene("{'name': 'a', 'sound_source': {'sound': 'hum.wav', 'pitch': 0.5, 'volume': 0.5}}");
    gft_test_until(source_of("a")->pitch < 1);
    assert_levels(100, 0.25, 0.25);
    write_scene("{'name': 'a', 'sound_source': {'sound': 'hum.wav', 'enabled': false}}");
    gft_test_until(!source_of("a")->enabled);
    assert_near(loudest(0, 100) + loudest(0, 200), 0, 0.03);
    assert_no_click();
    write_scene("{'name': 'a', 'transform': {'position': [99, 0, 0]},"
                "'sound_source': {'sound': 'beep.wav', 'range': 0}}");
    gft_test_until(source_of("a")->enabled);
    assert_levels(1200, 0.5, 0.5);
    tone_file("beep.wav", 2000);
    gft_test_until(loudest(0, 2000) > 0.49);
    source_of("a")->loop = false;
    gft_test_step(1);
    hear_from(captured() + RATE);
    assert_near(level(0, 2000), 0, 0);
}

TEST(a_source_that_does_not_loop_plays_once_each_time_that_it_is_enabled) {
    start_scene("{'name': 'a', 'sound_source': {'sound': 'beep.wav', 'loop': false}}");
    gft_test_step(40);
    assert_near(seconds_of_beeps(), 0.5, 0.004);
    source_of("a")->enabled = false;
    gft_test_step(1);
    source_of("a")->enabled = true;
    assert_near(seconds_of_beeps(), 1, 0.008);
}

TEST(a_save_has_its_loops_and_does_not_play_again_what_had_ended) {
    write_scene("{'name': 'a', 'sound_source': {'sound': 'beep.wav', 'loop': false}},"
                "{'name': 'b', 'transform': {'position': [5, 0, 0]},"
                "'sound_source': {'sound': 'hum.wav'}}");
    hum_file("hum.wav");
    tone_file("beep.wav", 1200);
    machine_set_variable("SDL_AUDIODRIVER", "dummy");
    engine_start(WORLD_SET);
    gft_scene->load("a.scene.json");
    gft_test_step(40);
    save_game();
    assert_true(gft_test_stop());
    start_with(WORLD_SET);
    open_game();
    assert_levels(200, 0, 0.28);
    assert_near(seconds_of_beeps(), 0, 0);
    assert_lacks(gft_test_log(), "warning");
}

TEST(a_loop_goes_on_through_a_restoration_and_what_came_later_stops) {
    start_scene("{'sound_source': {'sound': 'hum.wav'}}");
    gft_test_step(1);
    const long began = onset_after(0);
    const gft_snapshot before = gft_scene->snapshot(NULL);
    for (int i = 0; i < 3; i++) {
        hear();
        assert_succeeds(gft_scene->restore(before, &error));
    }
    hear();
    for (long frame = began + WINDOW, end = captured(); frame < end; frame += WINDOW) {
        hear_from(frame);
        assert_in_range(all_but(200), 85, 200);
    }
    gft_set(gft_ecs->create(), gft_sound_source, .sound = gft_sound_load("beep.wav"));
    assert_levels(1200, 0.5, 0.5);
    assert_succeeds(gft_scene->restore(before, &error));
    assert_levels(1200, 0, 0);
    assert_levels(200, 0.5, 0.5);
}

static bool plays_by_the_frame;

static void update(void) {
    if (plays_by_the_frame && present_frame() == 20) {
        gft_set(gft_ecs->create(), gft_sound_source, .sound = gft_sound_load("hum.wav"));
    }
}

TEST(sources_are_silent_while_held_and_go_back_with_the_timeline) {
    hum_file("hum.wav");
    capture_mix();
    start_with_history(WORLD_SET);
    plays_by_the_frame = true;
    gft_test_step(40);
    assert_levels(200, 0.5, 0.5);
    seek_frame(30);
    assert_levels(200, 0, 0);
    go_on();
    assert_levels(200, 0.5, 0.5);
    seek_frame(10);
    plays_by_the_frame = false;
    go_on();
    assert_levels(200, 0, 0);
    assert_lacks(gft_test_log(), "diverged");
    assert_no_click();
}

TEST(the_loudest_sources_are_heard_and_none_takes_a_voice) {
    start_scene("");
    const gft_sound beep = gft_sound_load("beep.wav");
    for (int i = 0; i < 500; i++) {
        gft_set(gft_ecs->create(), gft_sound_source, .sound = beep, .volume = 0.005f);
    }
    gft_set(gft_ecs->create(), gft_sound_source, .sound = gft_sound_load("hum.wav"));
    hear();
    assert_near(level(0, 200), 0.5, 0.001);
    assert_near(level(0, 1200), (GFT_MAX_VOICES - 1) * 0.0025, 0.001);
    for (int i = 0; i < GFT_MAX_VOICES; i++) {
        assert_true(gft_audio->playing(gft_audio->play(beep, &(gft_voice_desc){.loop = true})));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_lamp_hums_from_its_place_in_the_world_with_no_code),
        WITH_ENGINE(an_entity_hears_before_a_set_listener_and_that_before_the_camera),
        WITH_ENGINE(a_voice_is_heard_from_the_origin_wherever_the_camera_is),
        WITH_ENGINE(edits_of_the_scene_file_apply_while_it_plays),
        WITH_ENGINE(a_source_that_does_not_loop_plays_once_each_time_that_it_is_enabled),
        WITH_ENGINE(a_save_has_its_loops_and_does_not_play_again_what_had_ended),
        WITH_ENGINE(a_loop_goes_on_through_a_restoration_and_what_came_later_stops),
        WITH_ENGINE(sources_are_silent_while_held_and_go_back_with_the_timeline),
        WITH_ENGINE(the_loudest_sources_are_heard_and_none_takes_a_voice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(audio), uses(ecs), uses(scene), uses(frame), uses(timeline),
           update);
