// Input just past a limit that the manual states is refused by name, in 2 GB of address space.
// The time that each refusal took is printed.
// Labels: only-linux only-plain
#include "support/process.h"

#include <sys/resource.h>
#include <unistd.h>

#define CAPPED "prlimit", "--as=2000000000", GRAFT

// By the processor, for the children that have ended.
static double seconds_spent(void) {
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void assert_refusal(const char *name, double start, outcome result, const char *reason) {
    print_message("%-24s %.2f s\n", name, seconds_spent() - start);
    assert_contains(sandbox_format("%s%s", result.out, result.err), reason);
    assert_int_equal(result.status, 1);
}

static void assert_refused(const char *name, const char *reason) {
    const double start = seconds_spent();
    assert_refusal(name, start, run(CAPPED, "check", name), reason);
}

// JSON with ' for ": the head, `count` items with their numbers in place of each %d and the next in
// place of each %n, and the tail.
static void write_repeated(const char *name, const char *head, const char *item, int count,
                           const char *tail) {
    FILE *file = machine_open(sandbox_path(name), "wb");
    REQUIRE(file);
    for (int i = -1; i <= count; i++) {
        for (const char *c = i < 0 ? head : i < count ? item : tail; *c; c++) {
            if (*c == '%') {
                (void)fprintf(file, "%d", i + (*++c == 'n'));
            } else {
                (void)fputc(*c == '\'' ? '"' : *c, file);
            }
        }
    }
    REQUIRE(fclose(file) == 0);
}

TEST(a_file_or_a_path_that_is_too_long) {
    sandbox_write("huge.obj", "v 0 0 0\n");
    REQUIRE(truncate(sandbox_path("huge.obj"), ((off_t)1 << 31) + 1) == 0);
    assert_refused("huge.obj", "2 GiB");
    write_repeated("path.scene.json", "{'entities': [{'prefab': '", "a/", 2048, "'}]}");
    assert_refused("path.scene.json", "longer than 4095 bytes");
}

TEST(json_that_is_too_deep_or_has_too_long_a_number) {
    write_repeated("deep.scene.json", "", "[", 1000000, "");
    assert_refused("deep.scene.json", "512");
    write_repeated("number.scene.json", "{'version': 1.", "0", 63, "}");
    assert_refused("number.scene.json", "63");
}

TEST(a_set_of_too_many_modules_or_layers) {
    write_repeated("many.json", "{'modules': [", "'m%d',", 100000, "]}");
    assert_refused("many.json", "1024");
    for (int i = 0; i <= 33; i++) {
        sandbox_write_json(sandbox_format("%d.json", i),
                           sandbox_format("{'extends': '%d.json'}", i + 1));
    }
    assert_refused("0.json", "more than 32 sets");
}

TEST(prefabs_that_multiply_or_nest_too_far) {
    for (int i = 0; i < 7; i++) {
        write_repeated(sandbox_format("%d.prefab.json", i), "{'entities': [{'children': [",
                       i == 6 ? "{}," : sandbox_format("{'prefab': '%d.prefab.json'},", i + 1), 20,
                       "]}]}");
    }
    assert_refused("0.prefab.json", "more than 65536 entities");
    write_repeated("a.scene.json", "{'entities': [", "{'prefab': '4.prefab.json'},", 500, "]}");
    assert_refused("a.scene.json", "more than 2097152 entities");
    for (int i = 0; i < 40; i++) {
        sandbox_write_json(sandbox_format("n%d.prefab.json", i),
                           sandbox_format("{'entities': [{'prefab': 'n%d.prefab.json'}]}", i + 1));
    }
    assert_refused("n0.prefab.json", "more than 32 deep");
}

TEST(shader_includes_that_nest_too_far) {
    for (int i = 0; i < 200; i++) {
        write_repeated(sandbox_format("%d.glsl", i), "",
                       sandbox_format("#include '%d.glsl'\n", i + 1), 2, "");
    }
    assert_refused("0.glsl", "deep");
}

#define GLTF(accessor_count) \
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}]," \
    " 'accessors': [{'componentType': 5126, 'type': 'VEC3', 'count': " accessor_count "}],"
#define PRIMITIVE "{'attributes': {'POSITION': 0}},"

TEST(a_model_that_is_too_large) {
    sandbox_write_json("vertices.gltf", GLTF("50000001") "'meshes': [{'primitives': [" PRIMITIVE
                                                         "]}], 'nodes': [{'mesh': 0}]}");
    assert_refused("vertices.gltf", "50000000");
    write_repeated("meshes.gltf",
                   GLTF("999999") "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [", PRIMITIVE,
                   51, "]}]}");
    assert_refused("meshes.gltf", "50000000");
    write_repeated("part", GLTF("3") "'meshes': [{'primitives': [", PRIMITIVE, 1001,
                   "]}], 'nodes': [");
    write_repeated("placed.gltf", sandbox_read("part"), "{'mesh': 0, 'children': [%n]},", 1000,
                   "{}]}");
    assert_refused("placed.gltf", "1000000");
    write_repeated("part", "{'asset': {'version': '2.0'}, 'nodes': [", "{'children': [%n]},", 2000,
                   "{}], 'scenes': [");
    write_repeated("nodes.gltf", sandbox_read("part"), "{'nodes': [0]},", 2000, "]}");
    assert_refused("nodes.gltf", "4000000");
    write_repeated("face.obj", "v 0 0 0\nf", " 1", 10001, "\n");
    assert_refused("face.obj", "10000");
}

TEST(an_image_a_sound_or_actions_that_are_too_large) {
    static const uint8_t image[18] = {0, 0, 2, [12] = 1, 64, 1, 64, 32};
    sandbox_write_bytes("wide.tga", (gft_bytes){image, sizeof image});
    assert_refused("wide.tga", "16384");
    static const char wave[] =
        "RIFF\x24\0\0\0WAVEfmt \20\0\0\0\1\0\41\0\x80\x3e\0\0\0\0\0\0\41\0\10\0"
        "data\0\0\0";
    sandbox_write_bytes("many.wav", (gft_bytes){(const uint8_t *)wave, sizeof wave});
    assert_refused("many.wav", "32");
    write_repeated("many.actions.json", "{'actions': {", "'a%d': [],", 100000, "}}");
    assert_refused("many.actions.json", "1024");
    write_repeated("keys.actions.json", "{'actions': {'a': [", "'a',", 17, "]}}");
    assert_refused("keys.actions.json", "16 keys");
}

static void assert_replay_refused(const char *name, const char *reason) {
    sandbox_write_json("graft.json", "{'modules': ['memory']}");
    const double start = seconds_spent();
    assert_refusal(name, start, run(CAPPED, "run", ".", "--headless", "--replay", name), reason);
}

TEST(a_recording_with_too_long_a_line_or_frame) {
    write_repeated("line.replay", "{'format': 'graft-replay'}\n", " ", 32 << 20, "1\n");
    assert_replay_refused("line.replay", "longer than 33554432");
    write_repeated("frame.replay", "{'format': 'graft-replay'}\n", "{}\n", (1 << 20) + 1, "1\n");
    assert_replay_refused("frame.replay", "too many entries");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_file_or_a_path_that_is_too_long),
        WITH_PROCESSES(json_that_is_too_deep_or_has_too_long_a_number),
        WITH_PROCESSES(a_set_of_too_many_modules_or_layers),
        WITH_PROCESSES(prefabs_that_multiply_or_nest_too_far),
        WITH_PROCESSES(shader_includes_that_nest_too_far),
        WITH_PROCESSES(a_model_that_is_too_large),
        WITH_PROCESSES(an_image_a_sound_or_actions_that_are_too_large),
        WITH_PROCESSES(a_recording_with_too_long_a_line_or_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
