// Input just past a limit that the manual states is refused by name, in 2 GB of address space.
// The time that each refusal took is printed.
// Labels: only-linux only-plain
#include "support/compile.h"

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

TEST(a_rig_or_a_state_machine_that_is_too_large) {
    write_repeated("keys.gltf",
                   GLTF("1000000") "'nodes': [{}], 'animations': [{'samplers': [{'input': 0, "
                                   "'output': 0}], 'channels': [",
                   "{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}},", 17, "]}]}");
    assert_refused("keys.gltf", "16000000 keys");
    write_repeated("joints.gltf",
                   GLTF("3") "'nodes': [{'mesh': 0}], 'meshes': [{'primitives': [{'attributes': {",
                   "'JOINTS_%d': 0, 'WEIGHTS_%d': 0,", 65, "'POSITION': 0}}]}]}");
    assert_refused("joints.gltf", "256 joints");
    write_repeated(
        "part", GLTF("3") "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'targets': [",
        "{},", 1001, "]}]}], 'nodes': [");
    write_repeated("weights.gltf", sandbox_read("part"), "{'mesh': 0, 'children': [%n]},", 1000,
                   "{}]}");
    assert_refused("weights.gltf", "1000000 morph targets");
    write_repeated("deep.gltf", GLTF("3") "'nodes': [", "{'children': [%n]},", 200, "{}]}");
    sandbox_write_json("deep.scene.json", "{'entities': [{'prefab': 'deep.gltf'}]}");
    assert_refused("deep.scene.json", "200 deep");
    write_repeated("states.animator.json", "{'states': {", "'s%d': 'A',", 1025, "}}");
    assert_refused("states.animator.json", "1024");
    write_repeated("layers.animator.json", "{'layers': {", "'l%d': {'states': {'a': 'A'}},", 16,
                   "}}");
    assert_refused("layers.animator.json", "15");
}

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
    write_repeated("morphs.gltf",
                   GLTF("3000000") "'nodes': [{'mesh': 0}], 'meshes': [{'weights': [1, 1, 1, 1, 1, "
                                   "1, 1, 1, 1, 1, 1],"
                                   " 'primitives': [{'attributes': {'POSITION': 0}, 'targets': [",
                   "{'POSITION': 0},", 11, "]}]}]}");
    assert_refused("morphs.gltf", "30000000");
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

static void write_wave(const char *name, uint32_t rate, uint32_t samples) {
    uint8_t header[45] = "RIFF\0\0\0\0WAVEfmt \20\0\0\0\1\0\1\0rate\0\0\0\0\1\0\10\0datasize";
    memcpy(header + 24, &rate, sizeof rate);
    memcpy(header + 40, &samples, sizeof samples);
    sandbox_write_bytes(name, (gft_bytes){header, sizeof header - 1});
    REQUIRE(truncate(sandbox_path(name), (off_t)sizeof header - 1 + samples) == 0);
}

TEST(a_sound_that_is_too_fast_or_too_long) {
    write_wave("fast.wav", 768001, 2);
    assert_refused("fast.wav", "768000 Hz");
    write_wave("long.wav", 48000, (1 << 28) + 2);
    assert_refused("long.wav", "268435456 samples");
}

// `count` copies of a text, for files that are too large to write letter by letter.
static void write_copies(const char *name, const char *head, const char *item, int count) {
    FILE *file = machine_open(sandbox_path(name), "wb");
    REQUIRE(file && fputs(head, file) >= 0);
    for (int i = 0; i < count; i++) {
        REQUIRE(fputs(item, file) >= 0);
    }
    REQUIRE(fclose(file) == 0);
}

TEST(an_obj_of_too_many_vertices_or_triangles) {
    write_copies("part", "", "vt\n", 10000);
    write_copies("a.obj", "vt\n", sandbox_read("part"), 5000);
    assert_refused("a.obj", "at most 50000000 vertices");
    write_repeated("part", "f", " 1", 10000, "\n");
    write_copies("a.obj", "v 0 0 0\n", sandbox_read("part"), 5002);
    assert_refused("a.obj", "50000000 triangles");
}

TEST(a_shader_or_a_material_that_is_too_large) {
    write_copies("large.glsl", " ", "    ", 1 << 20);
    assert_refused("large.glsl", "over 4 MiB");
    sandbox_write("part.glsl", "");
    write_repeated("many.glsl", "", "#include 'part.glsl'\n", 1025, "");
    assert_refused("many.glsl", "more than 1024 includes");
    write_repeated("a.material.json", "{'parameters': {", "'p%d': 1,", 257, "}}");
    assert_refused("a.material.json", "up to 256 values");
}

// Builds a module whose `init` has this body, which sees a `gft_error error`.
static void compile_attempt(const char *body) {
    compile("attempt", sandbox_format("static void init(void) { gft_error error = {\"\"}; %s\n"
                                      "    gft_module_fail(\"%%s\", error.message); }\n"
                                      "GFT_MODULE(attempt, uses(ecs), uses(scene), uses(memory), "
                                      "uses(spatial), uses(types), init);\n",
                                      body));
    sandbox_write_json("graft.json",
                       "{'modules': ['memory', 'resource', 'ecs', 'scene', 'spatial', 'attempt']}");
}

static void assert_attempt_refused(const char *name, const char *reason) {
    const double start = seconds_spent();
    assert_refusal(name, start, run(CAPPED, "run", ".", "--headless", "--frames", "1"), reason);
}

#define SAVE "{'roster': {}, 'groups': [], 'types': [{'name': 'i', 'kind': 'int', 'size': 4},"
#define STRUCT(fields) "{'name': 'T%d', 'kind': 'struct', 'defaults': {}, 'fields': [" fields "]},"
#define TEXT(bytes) "{'name': 'a', 'form': 'text', 'count': " bytes "},"

TEST(a_save_that_is_too_large_or_whose_types_are) {
    static const struct {
        const char *type;
        int count;
        const char *reason;
    } cases[] = {
        {"{},", 16384, "at most 16384 types"},
        {STRUCT(TEXT("16777216") TEXT("1")), 1, "larger than 16 MiB"},
        {STRUCT(TEXT("16777216")), 16000, "more than 256 MiB"},
        {STRUCT("{'name': 'a', 'form': 'plain', 'count': 1, 'type': %n}"), 16000,
         "more than 64 deep"},
        {STRUCT("{'name': 'a', 'form': 'array', 'count': 1, 'type': %n}"), 16000,
         "more than 64 deep"},
    };
    compile_attempt("gft_scene->open_save(\"a.save\", &error);");
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        write_repeated("a.save", SAVE, cases[i].type, cases[i].count, "]}");
        assert_attempt_refused("a.save", cases[i].reason);
    }
    write_repeated("a.save", SAVE "{'name': 'T', 'kind': 'struct', 'fields': [",
                   "{'name': 'a%d', 'form': 'array', 'count': 1, 'type': 2},", 513, "]}]}");
    assert_attempt_refused("a.save", "more than 262144 fields");
    write_repeated("a.save", "{'types': [" STRUCT(TEXT("1048576")) "], 'roster': {'ids': [",
                   "'%d:1',", 4097,
                   "]}, 'groups': [{'count': 4097, 'components': [{'type': 1}]}]}");
    assert_attempt_refused("a.save", "at most 4 GiB");
    REQUIRE(truncate(sandbox_path("a.save"), ((off_t)1 << 31) + 1) == 0);
    assert_attempt_refused("a.save", "2 GiB");
}

TEST(a_world_of_too_many_entities) {
    compile_attempt("gft_ecs->create_batch(&(gft_batch){.count = 268435456});");
    assert_attempt_refused("entities", "at most 268435455 entities");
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

TEST(a_compressed_sound_that_is_too_large) {
    sandbox_write("large.ogg", "OggS");
    REQUIRE(truncate(sandbox_path("large.ogg"), ((off_t)1 << 31) + 1) == 0);
    assert_refused("large.ogg", "2 GiB");
}

TEST(a_space_of_too_many_boxes) {
    compile_attempt("gft_spatial->add(gft_spatial->create(), NULL, (1 << 28) + 1, NULL);");
    assert_attempt_refused("boxes", "at most 268435456 boxes");
}

TEST(too_many_allocators) {
    compile_attempt(CODE(
        const gft_allocator_desc desc = {sizeof desc, GFT_ALLOCATOR_ARENA, "one"};
        while (!gft_is_null(gft_memory->create(&desc, &error))) {}));
    assert_attempt_refused("allocators", "1048576 exist already");
}

// An entity walks the Gray code of 17 components, so that each step needs a new table.
TEST(a_world_of_too_many_tables) {
    compile_attempt(CODE(
        const gft_type *tags[17];
        for (int i = 0; i < 17; i++) {
            const char name[] = {'T', (char)('a' + i), 0};
            tags[i] = gft_types->declare(&(gft_type_decl){
                .name = name, .kind = GFT_KIND_STRUCT, .size = 1, .alignment = 1});
        }
        const gft_entity entity = gft_ecs->create();
        for (unsigned step = 1; step <= 100000; step++) {
            const int bit = __builtin_ctz(step);
            if ((step ^ step >> 1) >> bit & 1) {
                gft_ecs->add(entity, tags[bit]);
            } else {
                gft_ecs->remove(entity, tags[bit]);
            }
        }));
    assert_attempt_refused("tables", "at most 100000 combinations");
}

TEST(parts_past_the_measured_vertices_are_still_within_the_bounds) {
    write_repeated("far.gltf",
                   GLTF("999999") "'meshes': [{'primitives': [" PRIMITIVE "]}], 'nodes': [",
                   "{'mesh': 0, 'translation': [1, 0, 0], 'children': [%n]},", 250, "{}]}");
    const outcome result = run(CAPPED, "check", "--json", "far.gltf");
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "[250, 0, 0]");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROCESSES(a_file_or_a_path_that_is_too_long),
        WITH_PROCESSES(json_that_is_too_deep_or_has_too_long_a_number),
        WITH_PROCESSES(a_set_of_too_many_modules_or_layers),
        WITH_PROCESSES(prefabs_that_multiply_or_nest_too_far),
        WITH_PROCESSES(shader_includes_that_nest_too_far),
        WITH_PROCESSES(a_rig_or_a_state_machine_that_is_too_large),
        WITH_PROCESSES(a_model_that_is_too_large),
        WITH_PROCESSES(an_image_a_sound_or_actions_that_are_too_large),
        WITH_PROCESSES(a_sound_that_is_too_fast_or_too_long),
        WITH_PROCESSES(an_obj_of_too_many_vertices_or_triangles),
        WITH_PROCESSES(a_shader_or_a_material_that_is_too_large),
        WITH_PROCESSES(a_save_that_is_too_large_or_whose_types_are),
        WITH_PROCESSES(a_world_of_too_many_entities),
        WITH_PROCESSES(a_recording_with_too_long_a_line_or_frame),
        WITH_PROCESSES(a_compressed_sound_that_is_too_large),
        WITH_PROCESSES(a_space_of_too_many_boxes),
        WITH_PROCESSES(too_many_allocators),
        WITH_PROCESSES(a_world_of_too_many_tables),
        WITH_PROCESSES(parts_past_the_measured_vertices_are_still_within_the_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
