// The player's files, and tuning files.
#include "support/process.h"
#include "support/swap.h"

#include <graft/graft.h>

#define MODULES "'modules': ['memory', 'resource', 'ecs', 'scene', 'sound', 'storage', 'tuning']"
#define SET "{" MODULES ", 'settings': {'storage': {'folder': 'kept'}}}"

GFT_STRUCT(Records, (int, best, 5), (array(int), times));
GFT_STRUCT(Weapon, (float, damage, 10), (float, range, 3), (array(int), costs));
GFT_STATE(Game, game, (Records, records), (int, score));

static bool read_records(gft_error *error) {
    return gft_storage->read("records.json", gft_type_of(Records), &game->records, error);
}

static bool write_records(gft_error *error) {
    return gft_storage->write("records.json", gft_type_of(Records), &game->records, error);
}

TEST(a_value_and_a_save_come_back_in_a_later_run) {
    engine_start(SET);
    assert_true(read_records(NULL));
    assert_int_equal(game->records.best, 5);
    assert_false(gft_storage->exists("records.json"));
    game->records.best = game->score = 90;
    assert_true(gft_array_push(&game->records.times, 12));
    assert_true(write_records(NULL) && gft_storage->save("slot 1.save", NULL));
    gft_test_stop();
    engine_start(SET);
    assert_true(read_records(NULL));
    assert_int_equal(game->records.best, 90);
    assert_int_equal(game->records.times.items[0], 12);
    assert_true(gft_storage->open_save("slot 1.save", NULL));
    assert_int_equal(game->score, 90);
    gft_storage->remove("slot 1.save");
    assert_false(gft_storage->open_save("slot 1.save", NULL));
    assert_contains(gft_test_log(), "slot 1.save");
}

TEST(the_files_go_to_the_users_data_folder) {
    machine_set_variable(TEST_ON_WINDOWS ? "APPDATA" : "XDG_DATA_HOME", sandbox_path("data"));
    engine_start("{" MODULES ", 'settings': {'storage': {'name': 'My Game'}}}");
    assert_true(write_records(NULL));
    assert_contains(sandbox_read("data/My Game/records.json"), "\"best\": 5");
}

TEST(a_file_that_cannot_be_understood_changes_nothing_and_is_kept) {
    engine_start(SET);
    const char *const texts[] = {"{'value': {'best': 7, 'times': [1, x]}}", "{'val",
                                 "{'version': 2, 'value': {'best': 7}}", "{}"};
    const char *const kept[] = {"damaged", "damaged2", "damaged3", "damaged4"};
    for (size_t i = 0; i < GFT_COUNT(texts); i++) {
        sandbox_write_json("kept/records.json", texts[i]);
        const char *before = sandbox_read("kept/records.json");
        gft_error error;
        assert_false(read_records(&error));
        assert_contains(error.message, "records.json:1:");
        assert_int_equal(game->records.best, 5);
        assert_true(write_records(NULL));
        assert_string_equal(sandbox_read(sandbox_format("kept/records.json.%s", kept[i])), before);
    }
}

TEST(a_name_that_could_leave_the_folder_or_a_folder_that_cannot_be_made_is_an_error) {
    sandbox_write("kept", "a file in the way");
    engine_start(SET);
    gft_error error;
    const char *const names[] = {"",    "../x", "a/b", "a\\b",     ".hidden",
                                 "c:x", "x.",   "nul", "COM1.txt", sandbox_format("%0101d", 1)};
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        assert_false(gft_storage->save(names[i], &error));
        assert_contains(error.message, "cannot name a player's file");
    }
    assert_false(write_records(&error));
    assert_contains(error.message, "cannot make the folder");
}

TEST(a_tuned_struct_follows_its_file_and_keeps_the_last_good_values) {
    swap_prepare("tuning");
    sandbox_write_json("gun.json", "{'damage': 25, 'costs': [1, 2]}");
    engine_start(SET);
    assert_near(gft_tuned(Weapon, "gun.json")->damage, 25, 0);
    assert_near(gft_tuned(Weapon, "gun.json")->range, 3, 0);
    sandbox_write_json("gun.json", "{'range': 8, 'costs': [4]}");
    gft_test_await_news("resource.reloaded");
    sandbox_write_json("gun.json", "{'damage': 1,\n 'rnage': 9}");
    assert_contains(gft_test_await_news("resource.failed"), "gun.json:2:");
    swap_module("tuning");
    const Weapon *gun = gft_tuned(Weapon, "gun.json");
    assert_near(gun->damage, 10, 0);
    assert_near(gun->range, 8, 0);
    assert_int_equal(gun->costs.items[0], 4);
}

TEST(a_missing_tuning_file_gives_the_defaults_until_it_comes) {
    engine_start(SET);
    assert_near(gft_tuned(Weapon, "gun.json")->damage, 10, 0);
    assert_contains(gft_test_log(), "gun.json");
    sandbox_write_json("gun.json", "{'damage': 2}");
    gft_test_until(gft_tuned(Weapon, "gun.json")->damage == 2);
    assert_int_equal(gft_tuned(Records, "gun.json")->best, 5);
    assert_contains(gft_test_log(), "is read as Weapon, and cannot also be Records");
}

static void use_files(gft_range range, void *damages) {
    ((float *)damages)[range.block] = gft_tuned(Weapon, "gun.json")->damage;
    write_records(NULL);
}

TEST(a_parallel_loop_cannot_use_the_players_files_but_gets_a_tuning_file_at_once) {
    sandbox_write_json("gun.json", "{'damage': 25}");
    engine_start_with(SET, (gft_options){.threads = 4});
    float damages[8] = {0};
    for (int i = 0; i < 3; i++) {
        assert_true(gft_jobs->parallel_for(GFT_COUNT(damages), 1, use_files, damages));
    }
    assert_near(damages[0], 25, 0);
    assert_near(damages[7], 25, 0);
    assert_contains(gft_test_log(), "a parallel system cannot use records.json");
    assert_false(gft_storage->exists("records.json"));
    gft_test_step(1);
    assert_lacks(gft_test_log(), "gun.json");
    assert_true(gft_jobs->parallel_for(GFT_COUNT(damages), 1, use_files, damages));
    assert_near(damages[7], 25, 0);
}

TEST(a_serial_loop_uses_the_players_files_and_tuning_files) {
    sandbox_write_json("gun.json", "{'damage': 25}");
    engine_start(SET);
    float damage = 0;
    assert_true(gft_jobs->parallel_for(1, 1, use_files, &damage));
    assert_near(damage, 25, 0);
    assert_true(gft_storage->exists("records.json"));
}

GFT_ENUM(Arm, ARM_NONE, ARM_LONG_SWORD, ARM_BOW);
GFT_STRUCT(Profile,
    (Arm, arm),
    (Arm, spare),
    (uint8_t, level),
    (int, renamed(gold, coins, money)),
    (text(4), title),
    (gft_vec3, home),
    (fixed(int, 2), slots),
    (array(int), times),
    (map(int), debts),
    (bool, seen),
    (int, lives, 100),
    (int, best));

static const char *const old_profile =
    "{'value': {'arm': 'sword', 'spare': 'bow', 'level': 300, 'gold': 12, 'title': 'Sir Bob',"
    " 'home': [1, 2], 'slots': [4, 5, 6], 'times': [1, 'x', 3], 'debts': {'0:1': 4}, 'seen': 1,"
    " 'lives': 0, 'pet': 'cat', 'best': 77}}";

static Profile read_profile(void) {
    Profile profile = gft_defaults(Profile);
    assert_true(gft_storage->read("me.json", gft_type_of(Profile), &profile, NULL));
    return profile;
}

static bool write_and_free(Profile *profile, gft_error *error) {
    const bool written = gft_storage->write("me.json", gft_type_of(Profile), profile, error);
    gft_array_free(&profile->times);
    return written;
}

TEST(a_file_is_read_field_by_field_and_kept_before_a_write_would_lose_the_rest) {
    sandbox_write_json("kept/me.json", old_profile);
    const char *original = sandbox_read("kept/me.json");
    engine_start(SET);
    Profile profile = read_profile();
    assert_true(profile.arm == ARM_NONE && profile.spare == ARM_BOW && profile.level == 255);
    assert_true(profile.money == 12 && profile.slots[1] == 5 && profile.seen);
    assert_true(profile.times.count == 3 && profile.times.items[2] == 3);
    assert_true(profile.lives == 0 && profile.best == 77);
    assert_string_equal(profile.title, "Sir");
    assert_near(profile.home.y, 2, 0);
    const char *const places[] = {"arm", "level", "title", "slots", "times[1]", "debts", "pet"};
    for (size_t i = 0; i < GFT_COUNT(places); i++) {
        assert_contains(gft_test_log(), sandbox_format("value.%s: ", places[i]));
    }
    assert_true(write_and_free(&profile, NULL));
    assert_string_equal(sandbox_read("kept/me.json.old"), original);
    gft_test_clear_log();
    profile = read_profile();
    assert_true(profile.best == 77 && write_and_free(&profile, NULL));
    assert_string_equal(gft_test_log(), "");
    assert_false(gft_storage->exists("me.json.old2"));
}

TEST(reading_part_of_a_file_and_writing_all_of_it_makes_no_copy) {
    engine_start(SET);
    Profile profile = {.best = 8};
    assert_true(write_and_free(&profile, NULL));
    assert_true(gft_storage->read("me.json", gft_type_of(Records), &game->records, NULL));
    assert_int_equal(game->records.best, 8);
    assert_true(write_and_free(&profile, NULL));
    assert_false(gft_storage->exists("me.json.old"));
}

TEST(a_field_that_is_lost_between_reading_and_writing_leaves_a_copy) {
    sandbox_write_json("kept/me.json", "{'value': {'best': 8, 'lives': 3}}");
    engine_start(SET);
    assert_int_equal(read_profile().lives, 3);
    assert_true(gft_storage->write("me.json", gft_type_of(Records), &game->records, NULL));
    assert_contains(sandbox_read("kept/me.json.old"), "\"lives\": 3");
}

TEST(no_copy_of_a_damaged_file_is_ever_replaced) {
    enum { EARLIER = 120 };
    sandbox_write("kept/records.json.damaged", "1");
    for (int i = 2; i <= EARLIER; i++) {
        sandbox_write(sandbox_format("kept/records.json.damaged%d", i), "earlier");
    }
    sandbox_write("kept/records.json", "{oops");
    engine_start(SET);
    assert_false(read_records(NULL));
    assert_string_equal(sandbox_read("kept/records.json.damaged100"), "earlier");
    assert_string_equal(sandbox_read("kept/records.json.damaged121"), "{oops");
}

TEST(a_write_removes_the_temporary_files_of_runs_that_are_gone) {
    process other = process_start((const char *const[]){GRAFT, "run", "server", "--no-watch",
                                                        "--frames", "100000", "--fps", "10", NULL});
    const char *temporary = sandbox_format("kept/.graft-%d-0.tmp", other.id);
    sandbox_write(temporary, "half");
    engine_start(SET);
    const bool written = write_records(NULL);
    const char *while_it_ran = sandbox_read(temporary);
    machine_kill(other.id);
    process_wait(&other);
    assert_true(written && write_records(NULL));
    assert_string_equal(while_it_ran, "half");
    assert_string_equal(sandbox_read(temporary), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_value_and_a_save_come_back_in_a_later_run),
        WITH_ENGINE(the_files_go_to_the_users_data_folder),
        WITH_ENGINE(a_file_that_cannot_be_understood_changes_nothing_and_is_kept),
        WITH_ENGINE(a_name_that_could_leave_the_folder_or_a_folder_that_cannot_be_made_is_an_error),
        WITH_ENGINE(a_tuned_struct_follows_its_file_and_keeps_the_last_good_values),
        WITH_ENGINE(a_missing_tuning_file_gives_the_defaults_until_it_comes),
        WITH_ENGINE(a_parallel_loop_cannot_use_the_players_files_but_gets_a_tuning_file_at_once),
        WITH_ENGINE(a_serial_loop_uses_the_players_files_and_tuning_files),
        WITH_ENGINE(a_file_is_read_field_by_field_and_kept_before_a_write_would_lose_the_rest),
        WITH_ENGINE(reading_part_of_a_file_and_writing_all_of_it_makes_no_copy),
        WITH_ENGINE(a_field_that_is_lost_between_reading_and_writing_leaves_a_copy),
        WITH_ENGINE(no_copy_of_a_damaged_file_is_ever_replaced),
        WITH_ENGINE(a_write_removes_the_temporary_files_of_runs_that_are_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(storage), uses(tuning), uses(jobs), state(game));
