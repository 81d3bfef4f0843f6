// The arena is played while its content, its set and its library are edited at random, well and
// badly, and its history is sought. GRAFT_SOAK_SECONDS makes that go on for so long, and
// GRAFT_SOAK_SEED changes the choices.
// Labels: only-linux only-plain needs-audio
#include "support/engine.h"
#include "support/process.h"

#include <graft/graft.h>

#include <malloc.h>

enum { EDITS_IN_ROUND = 40, WARM_UP = 2, USUAL_ROUNDS = 5, MOST_FILES = 32 };
// What the dynamic loader keeps for each old library, and the interned name of its fault or
// refusal.
enum { BYTES_FOR_A_LIBRARY = 2500, SLACK = 256 << 10 };

// The double-free check is off, since its tables double at moments that depend on addresses.
// unit_double_free shows that they are bounded.
#define SET(modules, settings) \
    "{'extends': 'arena', 'remove': ['window', 'renderer'], 'content': ['arena']," \
    " 'watchdog': 0.5, 'history': 16, 'modules': ['counter'" modules "]," \
    " 'settings': {'storage': {'folder': 'mine'}, 'memory': {'check_frees': false}" settings "}}"

static const char *const sets[] = {SET("", ""),
                                   SET(", 'sparks'", ", 'sparks': {'count': 200}"),
                                   SET("", ", 'audio': {'volume': 0.5}, 'ui': {'accent': '#f00'}"),
                                   SET(", 'nothing'", ""),
                                   SET("", ", 'audio': {'volum': 1}"),
                                   "{'modules': ['memory', 'arena']}",
                                   "{"};

// Each but the first changes the source: a file, a text in it, and what takes its place.
static const char *const builds[][3] = {
    {"arena.h", "", ""},
    {"arena.h", "GFT_STRUCT(Enemy, ", "GFT_STRUCT(Enemy, (double, rage, 2), (array(int), scars), "},
    {"arena.h", "(int, score),", "(text(40), motto, \"on\"), (int, score), (fixed(Hero, 3), old),"},
    {"arena.c", "    fight(wave);", "    *(volatile int *)8 = 1;"},
    {"arena.c", "    fight(wave);", "    for (volatile int i = 1; i;) {}"},
    {"arena.c", "    attach_fight();", "    gft_module_fail(\"not today\");"},
};

// A file that is edited, and the versions that it can take. The first is the good one.
typedef struct subject {
    const char *path;
    gft_bytes versions[8];
    int version_count;
    bool is_edited;
} subject;

typedef struct level {
    size_t heap; // the C library's
    size_t live; // the memory module's
    int descriptors;
    int threads;
    int libraries;
} level;

static subject subjects[MOST_FILES];
static int subject_count;
static gft_random chance;
static int seeks;
static gft_bytes no_history; // the first set, but for that
static int news_counts[GFT_MODULE_REMOVED + 1];

GFT_LISTENER(count_news, gft_module_change, change) {
    news_counts[change->event]++;
}

static void attach(void) {
    gft_events->listen(&count_news);
}

static void add_content(const char *name, GFT_UNUSED void *context) {
    const char *source = sandbox_format(TEST_SOURCE_DIR "/content/arena/%s", name);
    if (gft_platform->entry_kind(source) == GFT_ENTRY_FILE) {
        REQUIRE(subject_count < MOST_FILES);
        subjects[subject_count++] = (subject){
            sandbox_path(sandbox_format("arena/%s", name)), {sandbox_read_bytes(source)}, 1, false};
    }
}

static void prepare_subjects(void) {
    subject *library = &subjects[subject_count++], *set = &subjects[subject_count++];
    *library = (subject){.path = sandbox_path("arena.so")};
    for (size_t i = 0; i < GFT_COUNT(builds); i++) {
        run_ok("cp", "-r", (TEST_SOURCE_DIR "/modules/samples/arena/."), "source");
        sandbox_edit(sandbox_format("source/%s", builds[i][0]), builds[i][1], builds[i][2]);
        run_ok("sh", "-c",
               "cat source/*.c | cc -xc - -shared -fPIC -Isource -I\"$0\" -o arena.so -lm",
               (TEST_SOURCE_DIR "/sdk/include"));
        library->versions[library->version_count++] = sandbox_read_bytes("arena.so");
    }
    sandbox_write_bytes("arena.so", library->versions[0]);
    *set = (subject){.path = sandbox_path("graft.json")};
    for (size_t i = 0; i < GFT_COUNT(sets); i++) {
        sandbox_write_json("graft.json", sets[i]);
        set->versions[set->version_count++] = sandbox_read_bytes("graft.json");
    }
    sandbox_write_json("graft.json", sets[0]);
    sandbox_edit("graft.json", "16", "0");
    no_history = sandbox_read_bytes("graft.json");
    run_ok("cp", "-r", (TEST_SOURCE_DIR "/content/arena"), "arena");
}

// Unlike the sandbox's helpers, this keeps no memory. It changes the byte at `digit`, if any.
static void put(subject *s, gft_bytes bytes, size_t digit) {
    FILE *file = fopen(s->path, "wb");
    REQUIRE(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size);
    if (digit < bytes.size) {
        REQUIRE(fseek(file, (long)digit, SEEK_SET) == 0);
        REQUIRE(fputc(gft_random_int(&chance, '1', '9'), file) != EOF);
    }
    REQUIRE(fclose(file) == 0);
    s->is_edited = true;
}

static void edit_something(void) {
    const int pick = gft_random_int(&chance, 0, 3), how = gft_random_int(&chance, 0, 7);
    subject *s = &subjects[pick < 2 ? pick : gft_random_int(&chance, 2, subject_count - 1)];
    const gft_bytes bytes = s->versions[gft_random_int(&chance, 0, s->version_count - 1)];
    size_t at = (size_t)gft_random_int(&chance, 0, (int)bytes.size);
    if (how == 0) {
        put(s, (gft_bytes){bytes.data, at}, SIZE_MAX);
    } else if (how == 1) {
        (void)remove(s->path);
        s->is_edited = true;
    } else {
        while (at < bytes.size && (bytes.data[at] < '0' || bytes.data[at] > '9')) {
            at++;
        }
        put(s, bytes, pick < 2 || how == 2 ? SIZE_MAX : at);
    }
}

// Enter takes a menu's first button, which always leads back into a game.
static void play(int frames) {
    static const gft_key keys[] = {GFT_KEY_W,     GFT_KEY_A,     GFT_KEY_S,    GFT_KEY_D,
                                   GFT_KEY_SPACE, GFT_KEY_ENTER, GFT_KEY_ENTER};
    for (int frame = 0; frame < frames; frame++) {
        const gft_key key = keys[gft_random_int(&chance, 0, (int)GFT_COUNT(keys) - 1)];
        gft_test_push(key, (float)gft_random_int(&chance, 0, 1));
        gft_test_step(1);
    }
    for (const char *c = gft_test_log(); (c = strstr(c, "the module \"")); c++) {
        const char *end = strchr(c + strlen("the module \""), '"');
        if (strncmp(end, "\" faulted", 9) == 0 && strncmp(c, "the module \"arena\"", 18) != 0) {
            FAIL("%s", c);
        }
    }
    assert_lacks(gft_test_log(), "not deterministic");
    gft_test_clear_log();
}

// It may have been waiting for a build, which it then finds again.
static void seek_about(void) {
    for (int left = gft_random_int(&chance, -6, 3); left > 0; left--) {
        const gft_timeline_status status = gft_timeline->status();
        const int back = gft_random_int(&chance, 0, (int)(status.last_frame - status.first_frame));
        seeks += gft_timeline->seek_frame(status.last_frame - (uint64_t)back % 300, NULL);
        play(2);
        if (left == 1) {
            gft_frame->set_paused(false);
        }
    }
}

static bool all_is_well(void) {
    gft_module_info info;
    gft_module_status status;
    for (uint32_t i = 0; gft_host->module_at(i, &info); i++) {
        if (!gft_host->module_status(info.module, &status) || status.refusal.text ||
            status.state != GFT_MODULE_STATE_RUNNING || strcmp(info.name, "sparks") == 0 ||
            (strcmp(info.name, "arena") == 0 && info.state_type->count != 12)) {
            return false;
        }
    }
    return !gft_inspect->problem_at(0);
}

static void count_entry(GFT_UNUSED const char *name, void *count) {
    ++*(int *)count;
}

// With every file repaired, and the world as it was at the start.
static level settle(gft_snapshot start) {
    for (int i = 0; i < subject_count; i++) {
        if (subjects[i].is_edited) {
            put(&subjects[i], subjects[i].versions[0], SIZE_MAX);
        }
        subjects[i].is_edited = false;
    }
    play(20);
    gft_test_until(all_is_well());
    REQUIRE(gft_scene->restore(start, NULL));
    gft_test_step(180); // until the sounds have ended, since a voice keeps its clip
    assert_in_range(gft_timeline->status().bytes, 1, 16 << 20);
    // History comes and goes within its budget, so the level is taken without it.
    const gft_bytes set = subjects[1].versions[0];
    put(&subjects[1], no_history, SIZE_MAX);
    gft_test_until(gft_timeline->status().mode == GFT_TIMELINE_OFF);
    gft_resource->trim();
    gft_test_step(5);
    const struct mallinfo2 heap = mallinfo2();
    level now = {.heap = heap.uordblks + heap.hblkhd};
    const char *const domains[] = {GFT_DOMAIN_GENERAL, GFT_DOMAIN_WORLD, GFT_DOMAIN_RESOURCES};
    for (size_t i = 0; i < GFT_COUNT(domains); i++) {
        now.live += gft_memory->domain_usage(domains[i]).live;
    }
    gft_platform->list_folder("/proc/self/fd", count_entry, &now.descriptors);
    gft_platform->list_folder("/proc/self/task", count_entry, &now.threads);
    now.libraries = news_counts[GFT_MODULE_RELOADED] + news_counts[GFT_MODULE_REJECTED] +
                    news_counts[GFT_MODULE_ADDED];
    put(&subjects[1], set, SIZE_MAX);
    return now;
}

// Arrays keep the room that they have once needed, and how far a game gets is a matter of chance.
// So the first level is taken after a crowd larger than the last wave, whose members notice each
// other as an edited prefab's may.
static void gather_a_crowd(void) {
    gft_test_push(GFT_KEY_ENTER, 1);
    gft_test_until(!gft_frame->time()->paused);
    gft_test_push(GFT_KEY_ENTER, 0);
    for (int row = 0; row < 64; row++) {
        for (int column = 0; column < 64; column++) {
            const gft_entity grunt = gft_scene->instantiate("grunt.prefab.json");
            gft_transform *place = gft_get(grunt, gft_transform);
            gft_collider *collider = gft_get(grunt, gft_collider);
            REQUIRE(place && collider);
            collider->notices = collider->layers;
            place->position = (gft_vec3){(float)column / 2 - 16, 0.5f, (float)row / 2 - 16};
        }
    }
    gft_timeline->edited("crowd");
    gft_test_step(3);
}

static long number_from(const char *variable, long otherwise) {
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : otherwise;
}

TEST(memory_and_descriptors_stay_level_through_random_edits) {
    chance = gft_random_seeded((uint64_t)number_from("GRAFT_SOAK_SEED", 1));
    prepare_subjects();
    engine_start_as(sets[0], (gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc),
                                                .options = {.threads = 2, .fps = 1000000},
                                                .timeline = true});
    gft_platform->list_folder(TEST_SOURCE_DIR "/content/arena", add_content, NULL);
    gft_test_step(1);
    const gft_snapshot start = gft_scene->snapshot(NULL);
    gather_a_crowd();
    REQUIRE(gft_scene->restore(start, NULL));
    const double end = engine_clock() + (double)number_from("GRAFT_SOAK_SECONDS", 0);
    level first = {0};
    for (int round = 1; round <= USUAL_ROUNDS || engine_clock() < end; round++) {
        for (int edit = 0; edit < EDITS_IN_ROUND; edit++) {
            edit_something();
            seek_about();
            play(gft_random_int(&chance, 0, 60));
        }
        const level now = settle(start);
        first = round <= WARM_UP ? now : first;
        print_message("round %d: heap %zu, live %zu, descriptors %d, libraries %d, faults %d\n",
                      round, now.heap, now.live, now.descriptors, now.libraries,
                      news_counts[GFT_MODULE_FAULTED]);
        assert_int_equal(now.descriptors, first.descriptors);
        assert_int_equal(now.threads, first.threads);
        assert_in_range(now.live, 0, first.live + 2 * (size_t)SLACK);
        assert_in_range(now.heap, 0,
                        first.heap + SLACK +
                            (size_t)(now.libraries - first.libraries) * BYTES_FOR_A_LIBRARY);
    }
    assert_true(seeks && news_counts[GFT_MODULE_RELOADED] && news_counts[GFT_MODULE_REJECTED] &&
                news_counts[GFT_MODULE_FAULTED]);
    assert_true(gft_test_stop());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(memory_and_descriptors_stay_level_through_random_edits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(platform), uses(events), uses(memory), uses(resource), uses(scene),
           uses(input), uses(inspect), uses(ecs), uses(frame), uses(timeline), attach);
