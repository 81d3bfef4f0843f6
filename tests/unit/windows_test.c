// What only Windows does: locks on files, the search for DLLs, and its watcher's small buffer.
// Labels: only-windows
#include "support/compile.h"
#include "support/windows/wide.h"
#include "watch_changes.h"

#define SAYS(word) \
    "static void attach(void) { gft_log_info(\"" word "\"); } GFT_MODULE(game, attach);"

// As an editor or a virus scanner may: no other program can open it.
static HANDLE hold(const char *name) {
    HANDLE file = CreateFileW(wide(sandbox_path(name)).text, GENERIC_READ | GENERIC_WRITE, 0, NULL,
                              OPEN_EXISTING, 0, NULL);
    REQUIRE(file != INVALID_HANDLE_VALUE);
    return file;
}

// The pause is the input here, not a wait for something.
static DWORD WINAPI let_go_soon(HANDLE file) {
    Sleep(30);
    return CloseHandle(file) ? 0 : 1;
}

static void hold_briefly(const char *name) {
    CloseHandle(CreateThread(NULL, 0, let_go_soon, hold(name), 0, NULL));
}

static const char *loaded_copy(const char *name) {
    for (int generation = 1; generation < 100; generation++) {
        HMODULE module = GetModuleHandleA(sandbox_format("%s-%d.dll", name, generation));
        char path[MAX_PATH];
        if (module && GetModuleFileNameA(module, path, sizeof path)) {
            return sandbox_format("%s", path);
        }
    }
    FAIL("no copy of %s is loaded", name);
}

static const char *find_text(gft_bytes bytes, const char *text) {
    for (size_t at = 0; at + strlen(text) <= bytes.size; at++) {
        if (memcmp(bytes.data + at, text, strlen(text)) == 0) {
            return (const char *)bytes.data + at;
        }
    }
    return NULL;
}

TEST(a_running_dll_can_be_overwritten_and_deleted) {
    compile("game", SAYS("second"));
    const gft_bytes second = sandbox_read_bytes("game.dll");
    compile("game", SAYS("first"));
    HMODULE plainly = LoadLibraryW(wide(sandbox_path("game.dll")).text);
    REQUIRE(plainly);
    assert_null(machine_open(sandbox_path("game.dll"), "r+b")); // so this system does lock
    FreeLibrary(plainly);

    engine_start("{'modules': ['game']}");
    sandbox_write_bytes("game.dll", second);
    gft_test_await_news("module.reloaded");
    assert_contains(gft_test_log(), "second");
    sandbox_remove("game.dll");
}

TEST(a_debugger_is_led_to_a_copy_of_the_debug_file) {
    enum { RECORD_HEADER = 24 };
    process_succeeded(try_compile("debugged", "GFT_MODULE(debugged);", "-Wl,--pdb=debugged.pdb"));
    const char *record = find_text(sandbox_read_bytes("debugged.dll"), "RSDS");
    REQUIRE(record);
    assert_contains(record + RECORD_HEADER, "debugged.pdb");

    engine_start("{'modules': ['debugged']}");
    gft_path copy;
    REQUIRE(gft_path_join(&copy, "", loaded_copy("debugged")));
    record = find_text(sandbox_read_bytes(copy.text), "RSDS");
    REQUIRE(record && gft_path_beside(&copy, copy.text, record + RECORD_HEADER));
    assert_null(gft_path_below(sandbox_path("."), copy.text));
    const gft_bytes original = sandbox_read_bytes("debugged.pdb");
    assert_true(original.size > 0 && sandbox_read_bytes(copy.text).size == original.size);
    assert_memory_equal(sandbox_read_bytes(copy.text).data, original.data, original.size);
    sandbox_remove("debugged.pdb");
}

static void build_dll(const char *name, const char *source, const char *needed) {
    sandbox_write("dll.c", source);
    run_ok("cc", "-shared", "dll.c", "-o", name, needed);
}

TEST(a_missing_dll_is_named_also_when_another_dll_needs_it) {
    build_dll("deep.dll", "int deep(void) { return 42; }", NULL);
    build_dll("near.dll", "int deep(void); int middle(void) { return deep(); }", "deep.dll");
    process_succeeded(try_compile(
        "game", CODE(int middle(void); static void init(void) { gft_log_info("%d", middle()); }
                                       GFT_MODULE(game, init);), "near.dll"));
    sandbox_write_json("graft.json", "{'modules': ['game']}");
    assert_string_equal(run_ok(GRAFT, "run", ".", "--frames", "1").err, "[game] 42\n");

    sandbox_remove("deep.dll");
    assert_contains(run(GRAFT, "run", ".", "--frames", "1").err,
                    "it needs near.dll, and that needs deep.dll, which cannot be found");
    sandbox_remove("near.dll");
    const outcome result = run(GRAFT, "run", ".", "--frames", "1");
    assert_int_equal(result.status, 1);
    assert_contains(result.err, "game.dll: it needs near.dll, which cannot be found; put that");
}

TEST(a_saved_file_is_reported_once_its_editor_lets_go) {
    start_watching("file");
    HANDLE file = hold("file");
    DWORD written = 0;
    REQUIRE(WriteFile(file, "other", 5, &written, NULL) && FlushFileBuffers(file));
    drain();
    assert_int_equal(changes_of("file"), 0);
    CloseHandle(file);
    await_content("other");
    assert_int_equal(changes_of("file"), 1);
}

TEST(reading_and_writing_outlast_a_brief_hold_and_explain_a_long_one) {
    start_watching("file");
    gft_file file;
    gft_error error;
    hold_briefly("file");
    assert_true(gft_platform->read_file(sandbox_path("file"), (gft_allocator){0}, &file, &error));
    assert_string_equal((const char *)file.data, "first");
    gft_file_free(&file);
    hold_briefly("file");
    assert_true(gft_platform->write_file(sandbox_path("file"), gft_bytes_of("second"), &error));

    HANDLE held = hold("file");
    assert_false(gft_platform->read_file(sandbox_path("file"), (gft_allocator){0}, &file, &error));
    assert_contains(error.message, "another program keeps it to itself");
    assert_false(gft_platform->write_file(sandbox_path("file"), gft_bytes_of("third"), &error));
    CloseHandle(held);
    assert_string_equal(sandbox_read("file"), "second");
}

// The hints about these names are many times what a folder's buffer holds.
TEST(a_change_behind_a_flood_of_others_is_found) {
    start_watching("file");
    for (int i = 0; i < 1600; i++) {
        sandbox_write(sandbox_format("%0150d", i), "noise");
    }
    sandbox_write("file", "after the flood");
    await_content("after the flood");
}

// Windows refuses to rename a folder while one below it is open. Wine allows that, but does refuse
// to open a folder for one's own use while another handle is open on it.
static bool is_held_open(const char *folder) {
    HANDLE handle = CreateFileW(wide(sandbox_path(folder)).text, GENERIC_READ, 0, NULL,
                                OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return handle == INVALID_HANDLE_VALUE || !CloseHandle(handle);
}

TEST(no_folder_below_a_root_is_held_open) {
    sandbox_write("assets/art/trees/oak", "first");
    sandbox_write("game/src/ai/paths/find.c", "first");
    engine_start("{}");
    watch("assets/art/trees/oak");
    gft_watch->folder(sandbox_path("game/src"));
    drain();
    const char *const folders[] = {"assets/art", "assets/art/trees", "game/src/ai",
                                   "game/src/ai/paths"};
    for (size_t i = 0; i < GFT_COUNT(folders); i++) {
        assert_false(is_held_open(folders[i]));
    }
    assert_true(is_held_open("."));
    sandbox_write("assets/art/trees/oak", "grown");
    await_content("grown");
    sandbox_move("game/src/ai", "game/src/minds");
    gft_test_until(changes_of("game/src/minds/paths/find.c") == 1);
    sandbox_write("game/src/minds/paths/find.c", "edited");
    await_content("edited");
}

TEST(a_content_folder_outside_the_project_is_a_root) {
    sandbox_write("assets/art/trees/oak", "first");
    sandbox_write_json("game/graft.json",
                       "{'modules': ['memory', 'resource', 'game'], 'content': ['../assets']}");
    compile("game", CODE(
        static void init(void) { gft_resource->load(NULL, "art/trees/oak"); }
        static void update(void) {
            if (gft_frame->time()->frame == 5) { gft_log_info("settled"); }
        }
        GFT_MODULE(game, uses(resource), uses(frame), init, update);));
    sandbox_move("game.dll", "game/game.dll");
    process game = launch(GRAFT, "run", "game");
    process_await_log(&game, "settled");
    assert_true(is_held_open("assets"));
    assert_false(is_held_open("assets/art") || is_held_open("assets/art/trees"));
    process_stop(&game);
}

TEST(a_cache_with_a_small_drive_letter_is_left_alone) {
    char *build = (char *)sandbox_format("%s", sandbox_path("build"));
    build[0] = (char)(build[0] | ' ');
    const char *cache = sandbox_format("# A cache\nCMAKE_CACHEFILE_DIR:INTERNAL=%s\nMINE:BOOL=ON\n"
                                       "graft_DIR:PATH=" TEST_BINARY_DIR "/lib/cmake/graft\n",
                                       build);
    sandbox_write("build/CMakeCache.txt", cache);
    sandbox_write("build/build.ninja", "");
    sandbox_write_json("graft.json",
                       "{'tools': ['builder'], 'settings': {'builder': {'cmake': 'build'}}}");
    assert_contains(run_ok(GRAFT, "run", ".", "--frames", "1").err, "built in");
    assert_string_equal(sandbox_read("build/CMakeCache.txt"), cache);
}

TEST(a_path_may_have_backslashes_and_letters_in_any_case) {
    compile("game", SAYS("first"));
    sandbox_write_json("Sub/graft.json", "{'modules': ['..\\\\game']}");
    char *path = _strlwr((char *)sandbox_format("%s", sandbox_path("Sub/")));
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash, '/')) {
        *slash = '\\';
    }
    assert_int_equal(path[1], ':');
    process game = launch(GRAFT, "run", path);
    compile("game", SAYS("second"));
    process_await_log(&game, "second");
    process_succeeded(process_stop(&game));
}

TEST(a_second_ctrl_c_ends_a_run_that_the_first_could_not) {
    compile("game", CODE(static void shutdown(void) { gft_log_info("stuck"); for (volatile bool on = true; on;) {} }
                         GFT_MODULE(game, shutdown);));
    sandbox_write_json("graft.json", "{'modules': ['game'], 'watchdog': 0}");
    process game = launch(GRAFT, "run", ".");
    machine_interrupt(game.id);
    process_await_log(&game, "stuck");
    machine_nap(1100); // within a second, two count as one
    assert_false(machine_has_ended(game.id));
    machine_interrupt(game.id);
    process_wait(&game);
}

TEST(a_new_game_is_built_and_rebuilt_by_child_processes) {
    if (!sandbox_read_bytes(TEST_MODULE_DIR "/renderer.dll").size) {
        skip();
    }
    run_ok(GRAFT, "new", "mon \xc3\xa9t\xc3\xa9");
    const char *source = "mon \xc3\xa9t\xc3\xa9/src/mon_t.c";
    process game = launch(GRAFT, "run", "mon \xc3\xa9t\xc3\xa9", "--headless", "--size", "160x90",
                          "--fps", "10", "--dump", "world.json");
    sandbox_edit(source, "90));", "45), oops);");
    assert_contains(process_await(&game, "build.failed"), "mon_t.c:");
    sandbox_edit(source, "), oops);", "));");
    process_await(&game, "module.reloaded");
    machine_interrupt(game.id);
    process_succeeded(process_wait(&game));
    assert_contains(sandbox_read("world.json"), "\"Spin\": {\"speed\": 45}");
}

// Clang takes the SDK's branches for MSVC here. It borrows MinGW's headers and linker. Outside GCC
// their INFINITY is a variable, so it gets the constant that Microsoft's headers have.
TEST(a_module_compiled_for_microsofts_abi_lists_its_types_and_runs) {
    if (!TEST_DRIVE[0]) {
        skip(); // the headers' place is known only in the cross build
    }
    sandbox_write(
        "game.c",
        "#include <math.h>\n#undef __attribute__\n"
        "#undef INFINITY\n#define INFINITY ((float)(1e300 * 1e300))\n#include <graft/graft.h>\n"
        "#ifdef _MSC_VER\nint _fltused;\n" CODE(GFT_STRUCT(Count, (int, steps, 40));
             GFT_SYSTEM(count, write(Count, c)) { c->steps++; }
             static void init(void) { gft_add(gft_scene->spawn("one"), Count); }
             static void attach(void) { gft_ecs->system(&count); }
             GFT_MODULE(game, uses(ecs), uses(scene), init, attach);) "#endif\n");
    run_ok("clang", "--target=x86_64-pc-windows-msvc", "-std=c17", "-O2", "-isystem",
           "/usr/x86_64-w64-mingw32/include", ("-I" TEST_SOURCE_DIR "/sdk/include"), "-c",
           "game.c");
    run_ok("cc", "-shared", "game.o", "-o", "game.dll");
    sandbox_write_json("graft.json", "{'modules': ['memory', 'resource', 'ecs', 'scene', 'game']}");
    run_ok(GRAFT, "run", ".", "--frames", "2", "--dump", "world.json");
    assert_contains(sandbox_read("world.json"), "\"Count\": {\"steps\": 42}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(a_running_dll_can_be_overwritten_and_deleted),
        WITH_ENGINE(a_debugger_is_led_to_a_copy_of_the_debug_file),
        WITH_PROCESSES(a_missing_dll_is_named_also_when_another_dll_needs_it),
        WITH_ENGINE(a_saved_file_is_reported_once_its_editor_lets_go),
        WITH_ENGINE(reading_and_writing_outlast_a_brief_hold_and_explain_a_long_one),
        WITH_ENGINE(a_change_behind_a_flood_of_others_is_found),
        WITH_PROCESSES(a_path_may_have_backslashes_and_letters_in_any_case),
        WITH_PROCESSES(a_second_ctrl_c_ends_a_run_that_the_first_could_not),
        WITH_PROCESSES(a_new_game_is_built_and_rebuilt_by_child_processes),
        WITH_PROCESSES(a_module_compiled_for_microsofts_abi_lists_its_types_and_runs),
        WITH_ENGINE(no_folder_below_a_root_is_held_open),
        WITH_PROCESSES(a_content_folder_outside_the_project_is_a_root),
        WITH_PROCESSES(a_cache_with_a_small_drive_letter_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(events), uses(platform), uses(watch), state(changes), attach);
