// Agents: how they reach their goals, pass one another, and say that they cannot.
// Labels: threaded needs-navigation
#include "maze.h"

GFT_STATE(Heard, heard, (text(32), statuses));

// Each status that an agent takes is noted as a digit.
GFT_LISTENER(on_change, gft_agent_changed, change) {
    const size_t length = strlen(heard->statuses);
    if (length + 1 < sizeof heard->statuses) {
        heard->statuses[length] = (char)('0' + change->status);
    }
}

static void attach(void) {
    gft_events->listen(&on_change);
}

static float distance_between(gft_vec3 a, gft_vec3 b) {
    return gft_vec2_length((gft_vec2){a.x - b.x, a.z - b.z});
}

#define GUARD AGENT("guard", "-5, 0.9, 0", "'destination': [5, 0, 0]")

TEST(an_agent_in_a_scene_file_walks_round_a_wall_and_stops) {
    start_maze(WALL GUARD);
    const int steps = steps_until("guard", GFT_AGENT_ARRIVED, 600);
    assert_near(steps, 17.2 / 3.5 * 60, 15);
    gft_test_step(30);
    assert_near(distance_between(*position_of("guard"), EAST), 0, 0.12);
    assert_string_equal(heard->statuses, "123");
    const gft_vec3 ahead =
        gft_quat_rotate(gft_get(named("guard"), gft_transform)->rotation, GFT_FORWARD);
    assert_near(ahead.x, 0.55, 0.1);
    assert_near(ahead.z, -0.83, 0.1);

    agent_named("guard")->destination = (gft_vec3){0};
    assert_int_equal(steps_until("guard", GFT_AGENT_UNREACHABLE, 1), 1);
    agent_named("guard")->destination = (gft_vec3){0.6f, 0, 0}; // beside the wall, off the mesh
    steps_until("guard", GFT_AGENT_ARRIVED, 120);
    assert_quiet();
}

TEST(an_idle_agent_stops_once_and_then_leaves_its_character_alone) {
    start_maze(GUARD);
    gft_test_step(10);
    agent_named("guard")->destination.x = GFT_NO_DESTINATION;
    steps_until("guard", GFT_AGENT_IDLE, 1);
    assert_near(gft_get(named("guard"), gft_character)->move.x, 0, 0);
    gft_get(named("guard"), gft_character)->move.z = 1;
    gft_test_step(60);
    assert_near(position_of("guard")->z, 1, 0.05);
}

TEST(it_follows_a_target_up_to_its_side_and_says_when_that_is_gone) {
    start_maze(WALL PERSON("player", "5, 0.9, 0", "")
                   AGENT("dog", "-5, 0.9, 0", "'target': 'player', 'stop_distance': 0.5"));
    steps_until("dog", GFT_AGENT_ARRIVED, 400);
    assert_near(distance_between(*position_of("dog"), *position_of("player")), 1.3, 0.07);
    gft_get(named("player"), gft_character)->move.z = -4;
    gft_test_step(120);
    assert_int_equal(agent_named("dog")->status, GFT_AGENT_MOVING);
    gft_get(named("player"), gft_character)->move.z = 0;
    steps_until("dog", GFT_AGENT_ARRIVED, 120);
    assert_near(distance_between(*position_of("dog"), *position_of("player")), 1.3, 0.07);
    gft_scene->destroy(named("player"));
    steps_until("dog", GFT_AGENT_UNREACHABLE, 1);
}

TEST(it_arrives_at_a_solid_thing_and_at_a_bare_marker) {
    start_maze(BLOCK(
        "table", "5, 0.5, 0", "3, 1, 3",
        "") ", {'name': 'mark', 'transform': {'position': [-5, 1, 7]}}" AGENT("guard", "-5, 0.9, 0",
                                                                              "'target': 'table'"));
    steps_until("guard", GFT_AGENT_ARRIVED, 300);
    assert_near(distance_between(*position_of("guard"), EAST), 2.1, 0.6);
    agent_named("guard")->target = named("mark");
    steps_until("guard", GFT_AGENT_ARRIVED, 300);
    assert_near(distance_between(*position_of("guard"), *position_of("mark")), 0, 0.12);
}

TEST(it_waits_at_a_shut_door_and_goes_on_when_that_opens) {
    start_maze(DOORWAY BLOCK("end", "0, 1.5, 8", "1, 3, 4", "") DOOR GUARD);
    assert_int_equal(agent_named("guard")->status, GFT_AGENT_UNREACHABLE);
    gft_test_step(200);
    assert_near(position_of("guard")->x, -0.9, 0.3);
    position_of("door")->y = 9;
    steps_until("guard", GFT_AGENT_ARRIVED, 200);
    assert_string_equal(heard->statuses, "1423");
}

TEST(it_takes_another_way_when_a_door_shuts_or_it_is_thrown_off_its_own) {
    start_maze(DOORWAY BLOCK("door", "0, 9, 0", "0.05, 3, 3", ", 'obstacle': {}") GUARD);
    gft_test_step(10);
    position_of("door")->y = 1.5f;
    gft_test_until(position_of("guard")->x > 2);
    assert_true(position_of("guard")->z > 3);
    *position_of("guard") = (gft_vec3){-3, 0.9f, -8};
    steps_until("guard", GFT_AGENT_ARRIVED, 500);
    assert_string_equal(heard->statuses, "123");
}

TEST(a_way_with_more_corners_than_its_plan_holds_is_walked_to_the_end) {
    const char *walls = "";
    for (int i = 0; i < 6; i++) {
        walls = sandbox_format("%s" BLOCK("wall", "%g, 1.5, %d", "0.2, 3, 16", ""), walls,
                               -6.5 + 2.6 * i, i % 2 ? 2 : -2);
    }
    start_maze(
        sandbox_format("%s" AGENT("guard", "-8, 0.9, 0", "'destination': [8, 0, 0]"), walls));
    assert_true(agent_named("guard")->plan.goes_on);
    const float length = route_between((gft_vec3){-8, 0, 0}, (gft_vec3){8, 0, 0}).length;
    assert_near(steps_until("guard", GFT_AGENT_ARRIVED, 2000), length / 3.5 * 60, 45);
    assert_string_equal(heard->statuses, "123");
}

TEST(it_climbs_stairs_to_a_floor_above_where_it_began) {
    const char *stairs = "";
    for (int i = 0; i < 10; i++) {
        stairs = sandbox_format("%s" BLOCK("stair", "%g, 0, 0", "0.4, %g, 3", ""), stairs,
                                1.8 - 0.4 * i, 0.5 * (i + 1));
    }
    start_maze(sandbox_format("%s" BLOCK("gallery", "-5, 2.4, 0", "6, 0.2, 3", "")
                                  AGENT("guard", "-5, 0.9, 0", "'destination': [-5, 2.5, 0]"),
                              stairs));
    steps_until("guard", GFT_AGENT_ARRIVED, 600);
    assert_near(position_of("guard")->y, 3.4, 0.1);
    assert_string_equal(heard->statuses, "123");
}

TEST(it_steers_round_an_obstacle_that_does_not_carve) {
    start_maze(", {'transform': {'position': [0, 1, 0]}, 'obstacle': {'carve': false}, "
               "'collider': {'size': [2, 2, 3], 'trigger': true}}" GUARD);
    for (int i = 0; i < 300; i++) {
        gft_test_step(1);
        const gft_vec3 at = *position_of("guard");
        assert_true(gft_abs(at.x) > 1.39f || gft_abs(at.z) > 1.89f);
    }
    assert_string_equal(heard->statuses, "123");
}

TEST(two_that_meet_head_on_pass_without_touching) {
    start_maze(GUARD AGENT("other", "5, 0.9, 0", "'destination': [-5, 0, 0]"));
    for (int i = 0; i < 200; i++) {
        gft_test_step(1);
        assert_true(distance_between(*position_of("guard"), *position_of("other")) > 0.83f);
    }
    assert_string_equal(heard->statuses, "112233");
}

TEST(a_ring_of_agents_crosses_through_its_middle) {
    enum { AGENTS = 16 };
    const char *ring = "";
    for (int i = 0; i < AGENTS; i++) {
        const double x = 8 * gft_cos(GFT_TAU * (float)i / AGENTS);
        const double z = 8 * gft_sin(GFT_TAU * (float)i / AGENTS);
        ring = sandbox_format("%s" AGENT("a%d", "%g, 0.9, %g", "'destination': [%g, 0, %g]"), ring,
                              i, x, z, -x, -z);
    }
    start_maze(ring);
    gft_test_step(600);
    for (int i = 0; i < AGENTS; i++) {
        steps_until(sandbox_format("a%d", i), GFT_AGENT_ARRIVED, 1);
    }
}

TEST(one_whose_place_is_taken_is_stuck_and_stands_beside_it) {
    start_maze(PERSON("sitter", "5, 0.9, 0", "") GUARD);
    steps_until("guard", GFT_AGENT_STUCK, 600);
    gft_test_step(120);
    const gft_vec3 before = *position_of("guard");
    assert_near(distance_between(before, EAST), 1.2, 0.4);
    for (int i = 0; i < 240; i++) {
        gft_test_step(1);
        assert_near(distance_between(before, *position_of("guard")), 0, 0.01);
    }
    gft_scene->destroy(named("sitter"));
    steps_until("guard", GFT_AGENT_ARRIVED, 60);
}

TEST(it_is_stuck_at_a_wall_that_the_mesh_lacks_until_that_goes) {
    start_maze(GUARD);
    const gft_entity wall = gft_scene->spawn("wall");
    gft_set(wall, gft_collider, .size = {1, 6, 20});
    assert_near(steps_until("guard", GFT_AGENT_STUCK, 400), 4.1 / 3.5 * 60 + 120, 10);
    gft_scene->destroy(wall);
    steps_until("guard", GFT_AGENT_ARRIVED, 200);
    assert_string_equal(heard->statuses, "12523");
}

TEST(a_mistake_in_an_agent_is_named_once_and_the_others_go_on) {
    start_maze(", {'name': 'ghost', 'agent': {'destination': [1, 0, 1]}}" AGENT(
        "crab", "0, 0.9, 8", "'destination': [1, 0, 1], 'speed': -1")
                   AGENT("dreamer", "0, 0.9, -8", "") GUARD);
    agent_named("dreamer")->destination = (gft_vec3){NAN, 0, 0};
    agent_named("guard")->plan.count = 1000;
    steps_until("guard", GFT_AGENT_ARRIVED, 200);
    assert_contains(gft_test_log(), "\"ghost\" cannot walk: it needs a \"character\"");
    assert_contains(gft_test_log(), "\"crab\" cannot walk: its \"speed\"");
    assert_contains(gft_test_log(), "\"dreamer\" cannot walk: its \"destination\"");
    assert_int_equal(count_of(gft_test_log(), "cannot walk"), 3);
    assert_near(position_of("dreamer")->x, 0, 1e-3);
}

GFT_MODULE(test, uses(navigation), uses(ecs), uses(scene), uses(events), state(heard), attach);

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(an_agent_in_a_scene_file_walks_round_a_wall_and_stops),
        WITH_ENGINE(an_idle_agent_stops_once_and_then_leaves_its_character_alone),
        WITH_ENGINE(it_follows_a_target_up_to_its_side_and_says_when_that_is_gone),
        WITH_ENGINE(it_arrives_at_a_solid_thing_and_at_a_bare_marker),
        WITH_ENGINE(it_waits_at_a_shut_door_and_goes_on_when_that_opens),
        WITH_ENGINE(it_takes_another_way_when_a_door_shuts_or_it_is_thrown_off_its_own),
        WITH_ENGINE(a_way_with_more_corners_than_its_plan_holds_is_walked_to_the_end),
        WITH_ENGINE(it_climbs_stairs_to_a_floor_above_where_it_began),
        WITH_ENGINE(it_steers_round_an_obstacle_that_does_not_carve),
        WITH_ENGINE(two_that_meet_head_on_pass_without_touching),
        WITH_ENGINE(a_ring_of_agents_crosses_through_its_middle),
        WITH_ENGINE(one_whose_place_is_taken_is_stuck_and_stands_beside_it),
        WITH_ENGINE(it_is_stuck_at_a_wall_that_the_mesh_lacks_until_that_goes),
        WITH_ENGINE(a_mistake_in_an_agent_is_named_once_and_the_others_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
