// What a release promised, in tests/released/VERSION, still holds. docs/compatibility.md says what
// that is, and how a release is added. Nothing there is ever edited.
// Labels: only-linux needs-audio needs-http
#include "support/compile.h"

#define RELEASED TEST_SOURCE_DIR "/tests/released"
#define DESCRIBE RELEASED "/describe"
#define HEADERS RELEASED "/1/include"

// Tables and descriptors grow at their ends, and so do those that only Graft allocates.
#define MAY_GROW \
    "^size gft_(\\w+_(api|desc)|loader|system|observer|batch|listener|json_reader|json_codec|" \
    "command|store|ui_panel|ui_table|time|type|load|call|draw_list|outbox|main_thread|" \
    "catalog_entry|" \
    "http_request|http_response|(model|font|shader|sound|music)_data) "

// The lines of the first file that the second lacks.
static const char *lost(const char *before, const char *now) {
    return run_ok("sh", "-c", "sort -u \"$0\" > .before; sort -u \"$1\" | comm -23 .before -",
                  before, now)
        .out;
}

static const char *broken_promises(const char *sdk) {
    run_ok("sh", "-c", "\"$0\" \"$1\" | grep -Ev \"$2\" > then.txt", DESCRIBE, HEADERS, MAY_GROW);
    assert_true(count_of(sandbox_read("then.txt"), "\n") > 2000);
    sandbox_write("now.txt", run_ok(DESCRIBE, sdk, TEST_SOURCE_DIR "/runtime/include").out);
    return lost("then.txt", "now.txt");
}

TEST(tables_layouts_constants_and_functions_have_only_been_added_to) {
    assert_string_equal(broken_promises(TEST_SOURCE_DIR "/sdk/include"), "");
}

TEST(a_change_of_any_of_those_would_be_noticed) {
    run_ok("cp", "-r", (TEST_SOURCE_DIR "/sdk/include"), "sdk");
    sandbox_edit("sdk/graft/frame.h", "(void, single_step, (void))",
                 "(void, single_step, (int n))");
    sandbox_edit("sdk/graft/frame.h", "GFT_PHASE_RELEASE,", "GFT_PHASE_NEW, GFT_PHASE_RELEASE,");
    sandbox_edit("sdk/graft/timer.h", "(uint64_t, end)", "(uint64_t, end), (int, more)");
    sandbox_edit("sdk/graft/scene.h", "gft_look_at(", "gft_face(");
    const char *broken = broken_promises("sdk");
    static const char *const noticed[] = {"single_step", "GFT_PHASE_RELEASE 7", "size gft_timer",
                                          "gft_look_at"};
    for (size_t i = 0; i < GFT_COUNT(noticed); i++) {
        assert_contains(broken, noticed[i]);
    }
}

// The members of descriptors that a released caller has but a size of 0 would not cover, or that
// lie in a released caller's padding.
static const char *misplaced_members(const char *sdk) {
    sandbox_write("released.txt", run_ok(DESCRIBE, HEADERS).out);
    sandbox_write("now.txt", run_ok(DESCRIBE, sdk, TEST_SOURCE_DIR "/runtime/include").out);
    return run_ok("awk",
                  "NR == FNR && $1 == \"size\" { size[$2] = substr($3, 9) + 0 }"
                  "NR == FNR && $NF == \"struct_size\" { is_descriptor[$2] = 1 }"
                  "NR == FNR && sub(/^GFT_FIRST_SIZE_/, \"\", $2) { first[$2] = $3 }"
                  "NR != FNR && $1 == \"member\" && is_descriptor[$2] && $3 >= first[$2] + 0 &&"
                  "    $3 < size[$2]",
                  "released.txt", "now.txt")
        .out;
}

TEST(descriptors_grow_only_past_their_released_size) {
    assert_string_equal(misplaced_members(TEST_SOURCE_DIR "/sdk/include"), "");
    run_ok("cp", "-r", (TEST_SOURCE_DIR "/sdk/include"), "sdk");
    sandbox_edit("sdk/graft/registry.h", "bool patient;",
                 "bool patient; bool hidden; size_t fine;");
    const char *misplaced = misplaced_members("sdk");
    assert_contains(misplaced, "hidden");
    assert_lacks(misplaced, "fine");
}

TEST(commands_options_sets_and_the_inspectors_commands_are_all_there) {
    sandbox_write("now.txt", run_ok(RELEASED "/describe_commands", GRAFT).out);
    assert_string_equal(lost(RELEASED "/1/commands.txt", "now.txt"), "");
}

static void build_game(void) {
    run_ok("cp", "-r", (RELEASED "/1/game"), "game");
    run_ok("cc", "-shared", "-fPIC", "-fvisibility=hidden", "-ffp-contract=off", ("-I" HEADERS),
           "game/keeper.c", "-o", "game/keeper.so");
}

static void assert_ends_as(const char *recording, const char *expected) {
    assert_string_equal(
        run_ok(GRAFT, "run", "game", "--headless", "--replay", recording, "--dump", "now.json").err,
        "");
    assert_string_equal(sandbox_read("now.json"), sandbox_read(expected));
}

TEST(a_module_of_those_headers_loads_and_its_recording_ends_in_the_same_world) {
    build_game();
    assert_string_equal(run_ok(GRAFT, "check", "game/keeper.so").out, "game/keeper.so: ok\n");
    assert_ends_as("game/yard.replay", "game/played.scene.json");
}

// The recording holds the save as the player had it, and presses the key that opens it.
TEST(its_save_opens_and_carries_on_to_the_same_world) {
    build_game();
    assert_ends_as("game/continue.replay", "game/continued.scene.json");
}

TEST(a_module_of_those_headers_is_given_every_interface) {
    sandbox_write(
        "all.c",
        CODE(
        static void init(void) { gft_log_info("all are there"); }
        GFT_MODULE(all, uses(actions), uses(audio), uses(collision), uses(draw), uses(ecs), uses(events), uses(frame),
            uses(host), uses(http), uses(images), uses(input), uses(inspect), uses(jobs), uses(journal), uses(json),
            uses(memory), uses(models), uses(platform), uses(profile), uses(registry), uses(renderer), uses(resource),
            uses(scene), uses(spatial), uses(storage), uses(tuning), uses(types), uses(ui), uses(watch), uses(window), init);));
    run_ok("sh", "-c",
           "for h in \"$0\"/graft/*.h; do echo \"#include <graft/${h##*/}>\"; done > all.h",
           (HEADERS));
    run_ok("cc", "-shared", "-fPIC", "-fvisibility=hidden", ("-I" HEADERS), "-include", "all.h",
           "all.c", "-o", "all.so");
    sandbox_write_json("graft.json", "{'extends': 'graft:kit', 'modules': ['http', 'all']}");
    assert_contains(run_ok(GRAFT, "run", ".", "--headless", "--frames", "1").err, "all are there");
}

#define GAUGE "GFT_INTERFACE(gauge, 1, (Reading, read, (void)));\n"
#define FIRST_UNIT "GFT_ENUM(Unit, METRES, FEET);\n"
#define FIRST_READING \
    "GFT_STRUCT(Reading, (int, value), (Unit, unit), (fixed(uint64_t, 2), spare));\n"

static outcome run_with_gauge(const char *types) {
    compile(
        "meter",
        sandbox_format(
            "%s" GAUGE "%s", types,
            CODE(
        static Reading take(void) { return (Reading){.value = 7}; }
        static const gft_gauge_api gauge = {take};
        GFT_MODULE(meter, provides(gauge, gauge));)));
    return run(GRAFT, "run", ".", "--headless", "--frames", "1");
}

TEST(a_user_keeps_an_interface_whose_types_have_only_grown) {
    compile("user", FIRST_UNIT FIRST_READING GAUGE CODE(
        static void init(void) { gft_log_info("it reads %d", gft_gauge->read().value); }
        GFT_MODULE(user, uses(gauge), init);));
    sandbox_write_json("graft.json", "{'modules': ['meter', 'user']}");
    static const char *const grown[] = {
        "GFT_ENUM(Unit, METRES, FEET, MILES);" FIRST_READING, FIRST_UNIT
        "GFT_STRUCT(Reading, (int, value), (Unit, unit), (double, error), (uint64_t, spare));"};
    static const char *const changed[] = {
        "GFT_ENUM(Unit, MILES, METRES, FEET);" FIRST_READING,
        "GFT_ENUM(Unit, METRES);" FIRST_READING,
        FIRST_UNIT
        "GFT_STRUCT(Reading, (float, value), (Unit, unit), (fixed(uint64_t, 2), spare));",
        FIRST_UNIT "GFT_STRUCT(Reading, (int, value), (Unit, unit), (fixed(uint64_t, 3), spare));"};
    for (size_t i = 0; i < GFT_COUNT(grown); i++) {
        assert_contains(run_with_gauge(grown[i]).err, "it reads 7");
    }
    for (size_t i = 0; i < GFT_COUNT(changed); i++) {
        assert_contains(run_with_gauge(changed[i]).err, "different layouts");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(tables_layouts_constants_and_functions_have_only_been_added_to),
        WITH_PROCESSES(a_change_of_any_of_those_would_be_noticed),
        WITH_PROCESSES(descriptors_grow_only_past_their_released_size),
        WITH_PROCESSES(commands_options_sets_and_the_inspectors_commands_are_all_there),
        WITH_PROCESSES(a_module_of_those_headers_loads_and_its_recording_ends_in_the_same_world),
        WITH_PROCESSES(its_save_opens_and_carries_on_to_the_same_world),
        WITH_PROCESSES(a_module_of_those_headers_is_given_every_interface),
        WITH_PROCESSES(a_user_keeps_an_interface_whose_types_have_only_grown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
