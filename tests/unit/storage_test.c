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
    engine_stop();
    engine_start(SET);
    assert_true(read_records(NULL));
    assert_int_equal(game->records.best, 90);
    assert_int_equal(game->records.times.items[0], 12);
    assert_true(gft_storage->open_save("slot 1.save", NULL));
    assert_int_equal(game->score, 90);
    gft_storage->remove("slot 1.save");
    assert_false(gft_storage->open_save("slot 1.save", NULL));
    assert_contains(engine_log(), "slot 1.save");
}

TEST(the_files_go_to_the_users_data_folder) {
    machine_set_variable(TEST_ON_WINDOWS ? "APPDATA" : "XDG_DATA_HOME", sandbox_path("data"));
    engine_start("{" MODULES ", 'settings': {'storage': {'name': 'My Game'}}}");
    assert_true(write_records(NULL));
    assert_contains(sandbox_read("data/My Game/records.json"), "\"best\": 5");
}

TEST(a_file_that_cannot_be_understood_changes_nothing_and_is_kept) {
    engine_start(SET);
    const char *const texts[] = {"{'value': {'best': 7, 'times': [1, 'x']}}", "{'val",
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
    engine_await("resource.reloaded");
    sandbox_write_json("gun.json", "{'damage': 1,\n 'rnage': 9}");
    assert_contains(engine_await("resource.failed"), "gun.json:2:");
    swap_module("tuning");
    const Weapon *gun = gft_tuned(Weapon, "gun.json");
    assert_near(gun->damage, 10, 0);
    assert_near(gun->range, 8, 0);
    assert_int_equal(gun->costs.items[0], 4);
}

TEST(a_missing_tuning_file_gives_the_defaults_until_it_comes) {
    engine_start(SET);
    assert_near(gft_tuned(Weapon, "gun.json")->damage, 10, 0);
    assert_contains(engine_log(), "gun.json");
    sandbox_write_json("gun.json", "{'damage': 2}");
    engine_step_until(gft_tuned(Weapon, "gun.json")->damage == 2);
    assert_int_equal(gft_tuned(Records, "gun.json")->best, 5);
    assert_contains(engine_log(), "is read as Weapon, and cannot also be Records");
}

static void use_files(GFT_UNUSED gft_range range, void *damage) {
    *(float *)damage = gft_tuned(Weapon, "gun.json")->damage;
    write_records(NULL);
}

TEST(a_parallel_loop_is_told_that_it_cannot_open_files) {
    sandbox_write_json("gun.json", "{'damage': 25}");
    engine_start(SET);
    float damage = 0;
    for (int i = 0; i < 3; i++) {
        assert_true(gft_jobs->parallel_for(1, 1, use_files, &damage));
    }
    assert_near(damage, 10, 0);
    assert_int_equal(count_of(engine_log(), "gun.json is first asked for in a parallel system"), 1);
    assert_contains(engine_log(), "a parallel system cannot use records.json");
    assert_false(gft_storage->exists("records.json"));
    assert_near(gft_tuned(Weapon, "gun.json")->damage, 25, 0);
    assert_true(gft_jobs->parallel_for(1, 1, use_files, &damage));
    assert_near(damage, 25, 0);
}

TEST(a_write_removes_the_temporary_files_of_runs_that_are_gone) {
    process other = process_start(
        (const char *const[]){GRAFT, "run", "server", "--frames", "100000", "--fps", "10", NULL});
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
        WITH_ENGINE(a_parallel_loop_is_told_that_it_cannot_open_files),
        WITH_ENGINE(a_write_removes_the_temporary_files_of_runs_that_are_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(storage), uses(tuning), uses(jobs), state(game));
