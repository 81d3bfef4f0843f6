// Each allocation of a short life fails in turn, in a process of its own: start, load, reload,
// migration, save, stop. Of those that are made from one place, only the first fails,
// unless GRAFT_THOROUGH is set.
// Labels: only-linux only-plain
// Shifted: ecs
#include "failing_memory.h"
#include "support/picture.h"
#include "support/process.h"

#include <graft/runtime.h>

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

GFT_STRUCT(Stop, (gft_entity, at), (array(int), marks), (map(gft_name), notes));
GFT_STRUCT(Whistle, (int, pitch));
GFT_STATE(Trip, trip, (array(Stop), route), (gft_model, made), (gft_model, outside));

#define SET \
    "{'modules': ['memory', 'resource', 'image', 'model', 'material', 'ecs', 'scene', 'draw'," \
    " 'counter', 'cargo', 'spatial', 'collision', 'physics']," \
    " 'settings': {'memory': {'track_sites': true}," \
    " 'scene': {'file': 'a.scene.json'}}}"
#define SCENE(marks) \
    "{'entities': [{'name': 'a', 'Cargo': {'position': [1, 2, 3]}," \
    " 'drawable': {'model': 'a.obj', 'material': 'a.material.json'}," \
    " 'Stop': {'at': 'b/c', 'marks': [" marks "], 'notes': {'1': 'one'}}}," \
    " {'prefab': 'yard.prefab.json'}," \
    " {'name': 'b', 'prefab': 'b.prefab.json', 'overrides': {'c': {'Cargo': {'velocity': 4}}}}]}"

// What a child tells its parent.
typedef struct account {
    uint64_t places[MOST_PLACES];
    uint32_t count;
    int complaints; // errors and warnings
    char log[1 << 14];
    uint64_t world; // a hash of its dump
} account;

static account *told;

static void init(void) {
    wrap_memory_module();
}

// This and the next two also run in a signal's handler, and so keep away from stdio.
static void note(const char *text) {
    strncat(told->log, text, sizeof told->log - 1 - strlen(told->log));
    strncat(told->log, "\n", sizeof told->log - 1 - strlen(told->log));
}

static void show_failed_allocation(void) {
    failing.counting = false;
    note("The allocation that failed:");
    if (write(STDERR_FILENO, told->log, strlen(told->log)) > 0) {
        backtrace_symbols_fd(failing.trace, failing.trace_depth, STDERR_FILENO);
    }
}

static void insist(bool condition, const char *otherwise) {
    if (!condition) {
        note(otherwise);
        show_failed_allocation();
        _exit(1);
    }
}

static void hear(gft_log_level level, const char *module, const char *message, void *context) {
    (void)context;
    told->complaints += level >= GFT_LOG_WARNING;
    if (level >= GFT_LOG_WARNING || strcmp(module, "runtime") == 0) {
        note(message);
    }
    insist(!strstr(message, "faulted") && !strstr(message, "leak"), "That must not happen.");
}

static void succeed_or_explain(bool succeeded, const gft_error *error) {
    if (!succeeded) {
        insist(error->message[0], "It failed with no error.");
        hear(GFT_LOG_ERROR, "", error->message, NULL);
    }
}

static void unseen(void (*work)(void)) {
    failing.counting = false;
    work();
    failing.counting = true;
}

static void edit_files(void) {
    sandbox_install("cargo", 2);
    sandbox_copy(TEST_FIXTURE_DIR "/shifted/ecs.so", "ecs.so");
    sandbox_write_json("a.scene.json", SCENE("1, 2, 3, 4"));
    sandbox_edit("a.mtl", "Kd 1", "Kd 0.5");
}

static void reload_all(gft_runtime *runtime) {
    unseen(edit_files);
    gft_module_info info;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (strcmp(info.name, "cargo") == 0 || strcmp(info.name, "ecs") == 0) {
            gft_host->reload(info.module);
        }
    }
    gft_runtime_step(runtime);
    for (gft_handle r = {0}; gft_resource && !gft_is_null(r = gft_resource->next(r));) {
        gft_resource->reload(r);
    }
    gft_runtime_step(runtime);
    gft_runtime_step(runtime);
}

static void hash_dump(void) {
    const gft_bytes dump = sandbox_read_bytes("dump.json");
    told->world = gft_hash_bytes(dump.data, dump.size);
}

// An event, a model to be packed, and one whose files are to be embedded.
static void add_to_save(void) {
    const gft_vertex vertex = {0};
    const uint32_t index = 0;
    const gft_mesh point = {.vertices = &vertex,
                            .indices = &index,
                            .vertex_count = 1,
                            .index_count = 1,
                            .topology = GFT_TOPOLOGY_POINTS};
    gft_post(Whistle, 440);
    if (gft_models) {
        trip->made = gft_models->create("point", &point);
        trip->outside = gft_model_load(TEST_SOURCE_DIR "/tests/fixtures/lid.obj");
    }
}

static void save_and_restore(gft_runtime *runtime) {
    gft_error error = {""};
    add_to_save();
    succeed_or_explain(gft_scene->save("a.save", &error), &error);
    succeed_or_explain(gft_scene->open_save("a.save", &error), &error);
    const gft_snapshot snapshot = gft_scene->snapshot(&error);
    succeed_or_explain(!gft_is_null(snapshot) && gft_scene->restore(snapshot, &error), &error);
    gft_scene->discard(snapshot);
    gft_runtime_step(runtime);
    succeed_or_explain(gft_scene->dump("dump.json", &error), &error);
    unseen(hash_dump);
}

static void crash(GFT_UNUSED int signal_number) {
    insist(false, "It crashed or hung.");
}

static _Noreturn void live(void) {
    insist(chdir(sandbox_path(".")) == 0, "It has no folder.");
    const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM};
    for (size_t i = 0; i < GFT_COUNT(signals); i++) {
        sigaction(signals[i], &(struct sigaction){.sa_handler = crash}, NULL);
    }
    alarm(60);
    const gft_runtime_desc desc = {.set = "graft.json",
                                   .host = gft_module_entry,
                                   .log = hear,
                                   .options = {.headless = true, .threads = 1, .lockstep = true}};
    gft_error error = {""};
    failing.counting = true;
    gft_runtime *runtime = gft_runtime_create(&desc, &error);
    succeed_or_explain(runtime, &error);
    if (runtime && gft_runtime_step(runtime)) {
        reload_all(runtime);
        if (gft_scene) {
            save_and_restore(runtime);
        }
    }
    if (runtime) {
        insist(gft_runtime_destroy(runtime) || told->complaints, "It ended badly in silence.");
    }
    told->count = failing.count;
    insist(failing.block_count == 0, "It left blocks of the C library's behind.");
    if (failing.victim && !told->complaints && told->world != told->places[0]) {
        insist(false, "It made another world, and said nothing.");
    }
    _exit(0);
}

static void undo_edits(void) {
    sandbox_install("cargo", 1);
    sandbox_copy("stripped/ecs.so", "ecs.so");
    sandbox_write_json("a.scene.json", SCENE("1"));
    sandbox_write("a.mtl", "newmtl a\nKd 1 0 0\nmap_Kd a.png\n");
}

static bool survives(uint32_t victim) {
    told->complaints = 0;
    told->world = 0;
    told->log[0] = '\0';
    const int child = machine_fork();
    if (child == 0) {
        undo_edits();
        failing.victim = victim;
        failing.places = victim ? NULL : told->places;
        live();
    }
    return machine_wait(child) == 0;
}

static bool is_first_from_its_place(uint32_t victim) {
    uint32_t other = 1;
    while (told->places[other] != told->places[victim]) {
        other++;
    }
    return other == victim;
}

static void write_content(void) {
    static const float triangle[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    sandbox_write_json("graft.json", SET);
    // Most of a start would otherwise go to copying debug information.
    run_ok("sh", "-c",
           ("mkdir stripped && for m in memory resource image model material ecs scene draw "
            "counter spatial"
            " collision physics;"
            "do strip -g -o stripped/$m.so \"$0/$m.so\" && cp stripped/$m.so . || exit; done"),
           TEST_MODULE_DIR);
    picture_write("a.png", 1, 1, &(const uint32_t){0xff0000});
    sandbox_write("a.obj",
                  "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nusemtl a\nf 1 2 3 4\n");
    sandbox_write("a.glsl", "#include \"b.glsl\"\n");
    sandbox_write("b.glsl", "uniform float speed;\n");
    sandbox_write_json("a.material.json", "{'shader': 'a.glsl', 'parameters': {'speed': 2}}");
    sandbox_write_json("b.prefab.json", "{'entities': [{'children': [{'name': 'c', 'Cargo': {},"
                                        " 'drawable': {'model': 'a.gltf'}}]}]}");
    // A crate falls asleep on a mesh, and is woken by a hull that flies through a trigger.
    sandbox_write_json(
        "yard.prefab.json",
        "{'entities': [{'children': ["
        "{'collider': {'shape': 'mesh'}, 'collider_model': {'model': 'models/plane.obj'}},"
        "{'transform': {'position': [0, 0.5, 0]}, 'collider': {}, 'body': {'rest_time': 1}},"
        "{'transform': {'position': [0, 3.6, 0]}, 'collider': {'shape': 'hull'},"
        " 'collider_model': {'model': 'models/cube.obj'}, 'body': {'velocity': [0, -70, 0]},"
        " 'joint': {'kind': 'slider'}},"
        "{'transform': {'position': [0, 2.5, 0]}, 'collider': {'trigger': true, 'size': 0.01}},"
        "{'transform': {'position': [1, 0.5, 0]}, 'collider': {}, 'character': {}}]}]}");
    sandbox_write_bytes("a.bin", (gft_bytes){(const uint8_t *)triangle, sizeof triangle});
    sandbox_write_json(
        "a.gltf",
        "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], 'accessors':"
        " [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
        " 'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
        " 'buffers': [{'uri': 'a.bin', 'byteLength': 36}]}");
}

TEST(any_one_allocation_can_fail_with_no_crash_no_leak_and_no_silent_loss) {
    told = mmap(NULL, sizeof *told, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(told != MAP_FAILED && backtrace(failing.trace, 1) == 1); // which loads its library
    write_content();
    REQUIRE(survives(0));
    assert_contains(told->log, "migrated Cargo: added mass");
    assert_contains(told->log, "reloaded ecs");
    assert_int_equal(told->complaints, 0);
    const uint32_t count = told->count;
    REQUIRE(count > 1000 && count < MOST_PLACES);
    told->places[0] = told->world;
    uint32_t tried = 0, failures = 0, explained = 0;
    for (uint32_t victim = 1; victim <= count; victim++) {
        if (getenv("GRAFT_THOROUGH") || is_first_from_its_place(victim)) {
            tried++;
            if (!survives(victim)) {
                (void)fprintf(stderr, "That was allocation %u.\n\n", victim);
                failures++;
            }
            explained += told->complaints > 0;
        }
    }
    print_message("%u of %u allocations failed in turn, %u with a message\n", tried, count,
                  explained);
    assert_int_equal(failures, 0);
    assert_true(explained > tried / 2);
}

int main(void) {
    if (machine_memory_folder()) {
        machine_set_variable("TMPDIR",
                             machine_memory_folder()); // there, a save does not wait for a disk
    }
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(any_one_allocation_can_fail_with_no_crash_no_leak_and_no_silent_loss)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(memory), optional(resource), optional(scene), optional(models), uses(events),
           state(trip), init);
