// The world and the scene in keyframes, under a game that depends on all that it can see of them.
// Labels: threaded
#include "support/compile.h"
#include "support/engine.h"

#include <graft/graft.h>

#define MODULES "'content': ['.'], 'modules': ['memory', 'resource', 'ecs', 'scene'"
#define SET "{" MODULES ", 'spatial', 'collision', 'nosy']}"

enum { FRAMES = 200, MOST_FRAMES = 100000 };

// It mixes into its state what it finds of world transforms, changes, colliders and names, and
// changes the world in every phase, the last one too.
static void compile_game(void) {
    sandbox_write_json("pair.prefab.json", "{'entities': [{'name': 'top', 'Mover': {}, 'collider':"
                                           " {}, 'children': [{'name': 'a', 'Score': {}}]}]}");
    compile("nosy", sandbox_format("%s%s", CODE(
        GFT_STRUCT(Mover, (float, speed, 1));
        GFT_STRUCT(Score, (uint32_t, points), (uint32_t, noticed), (array(int), past));
        GFT_STRUCT(Glow, (int, heat));
        GFT_STATE(Nosy, nosy, (uint64_t, seed), (uint64_t, order), (uint64_t, matrices), (uint64_t, changes), (uint64_t, nearest), (uint64_t, named), (uint64_t, seen));
        static uint32_t roll(uint32_t sides) { return gft_hash_mix(++nosy->seed) % sides; }
        static gft_entity any(void) { return gft_ecs->entity_at(roll(gft_ecs->index_limit() + 1)); }
        static void mix(uint64_t *sum, uint64_t value) { *sum = gft_hash_add(*sum, value); }
        GFT_SYSTEM(move, read(Mover, mover), write(gft_transform, place)) {
            place->position.x += mover->speed * dt;
        }
        GFT_SYSTEM(notice, write(Score, score), changed(Glow)) { score->noticed++; }
        GFT_SYSTEM(fade, write(Mover, mover), phase(UPDATE)) { mover->speed *= 0.999f; }
        static void look(void) {
            const gft_query all = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_world_transform), 1);
            for (gft_block block = {0}; gft_ecs->next(all, &block);) {
                mix(&nosy->order, gft_hash_bytes(block.entities, block.count * sizeof(gft_entity)));
                mix(&nosy->matrices, gft_hash_bytes(block.columns[0], block.count * sizeof(gft_world_transform)));
            }
            const gft_query glowing = gft_ecs->query(&(gft_term)GFT_TERM(CHANGED, Glow), 1);
            for (gft_block block = {.since = nosy->seen}; gft_ecs->next(glowing, &block);) {
                mix(&nosy->changes, block.count);
            }
            nosy->seen = gft_ecs->checkpoint();
            const gft_entity near = gft_collision->nearest((gft_vec3){3, 0, 0}, 50, ~0u).entity;
            const gft_entity named = gft_scene->find("top/a");
            mix(&nosy->nearest, gft_handle_key(near));
            mix(&nosy->named, gft_handle_key(named));
        }), CODE(
        static void change(void) {
            const gft_entity entity = any(), other = any();
            const uint32_t kind = gft_ecs->count() < 40 ? roll(3) : roll(14);
            if (kind == 0) {
                gft_scene->instantiate("pair.prefab.json");
            } else if (kind == 1) {
                gft_scene->spawn("a");
            } else if (kind == 2) {
                gft_add(gft_ecs->create(), gft_transform)->position.y = 2;
            } else if (gft_is_null(entity)) {
                return;
            } else if (kind < 7) {
                (kind < 5 ? gft_ecs->destroy : gft_scene->destroy)(entity);
            } else if (kind == 7) {
                gft_scene->set_parent(entity, other, NULL);
            } else if (kind == 8) {
                gft_scene->snap(entity);
            } else if (kind == 9) {
                gft_add(entity, Glow)->heat++;
                (void)gft_array_push(&gft_add(entity, Score)->past, 1);
            } else if (kind == 10) {
                gft_remove(entity, gft_transform);
            } else {
                gft_add(entity, gft_transform)->position.x = (float)roll(9);
            }
        }
        static void step(void) { look(); change(); }
        static void update(void) { look(); if (roll(2)) { change(); } }
        static void late(void) { if (roll(3) == 0) { change(); } }
        static void attach(void) {
            gft_ecs->system(&move);
            gft_ecs->system(&notice);
            gft_ecs->system(&fade);
            gft_frame->hook(GFT_PHASE_RELEASE, "late", late);
        }
        GFT_MODULE(nosy, uses(ecs), uses(scene), uses(collision), uses(frame), state(nosy), attach,
                   step, update);)));
}

static uint64_t checksums[MOST_FRAMES];

static uint64_t checksum_now(void) {
    return gft_capture->checksum((gft_snapshot){0});
}

// Frames take the time that they take, so each has any number of steps, and transforms are blended.
static void start_in_real_time(gft_runtime_desc desc) {
    desc.struct_size = sizeof desc;
    desc.timeline = true;
    desc.options.fps = 2000;
    engine_start_in_real_time(SET, desc);
}

static uint64_t play(void) {
    compile_game();
    start_in_real_time((gft_runtime_desc){0});
    for (uint64_t frame = 1; frame < MOST_FRAMES; frame++) {
        const float steps = frame % 50 < 25 ? 0.3f : 2.5f; // in a frame, on a machine of any speed
        gft_frame->set_scale(steps / (GFT_STEPS_PER_SECOND * gft_frame->time()->real_dt + 0.001f));
        gft_test_step(1);
        checksums[frame] = checksum_now();
        if (frame >= FRAMES && gft_frame->time()->step >= FRAMES) {
            return frame;
        }
    }
    FAIL("no time passes");
}

static void seek_frame(uint64_t frame) {
    REQUIRE(gft_timeline->seek_frame(frame, NULL));
    gft_test_step(3);
    assert_string_equal(gft_test_log(), "");
    assert_int_equal(gft_frame->time()->frame, frame);
    assert_int_equal(checksum_now(), checksums[frame]);
}

TEST(frames_that_are_run_again_find_the_same_world_transforms_changes_and_colliders) {
    const uint64_t last = play();
    for (uint64_t turn = 1; turn <= 40; turn++) {
        seek_frame(1 + gft_hash_mix(turn) % last);
    }
}

TEST(a_frame_that_was_held_between_two_steps_goes_on_as_it_did) {
    const uint64_t last = play(), last_step = gft_frame->time()->step;
    for (uint64_t step = last_step - 1; step > last_step - 30; step--) {
        REQUIRE(gft_timeline->seek(step, NULL));
        gft_test_step(3);
        const uint64_t next = gft_frame->time()->frame + 1;
        seek_frame(next < last ? next : last);
    }
}

TEST(a_recording_that_begins_from_a_keyframe_gives_the_same_world_in_another_run) {
    uint64_t last = play();
    gft_timeline->edited("so that the recording begins here");
    for (const uint64_t end = last + 40; last < end; last++) {
        gft_test_step(1);
    }
    const uint64_t checksum = checksum_now();
    gft_path written;
    REQUIRE(gft_timeline->keep(sandbox_path("last.replay"), &written, NULL));
    assert_true(gft_test_stop());

    start_in_real_time((gft_runtime_desc){.replay_file = written.text});
    gft_test_step(1);
    assert_in_range(gft_frame->time()->frame, FRAMES, last);
    gft_test_step((int)(last - gft_frame->time()->frame) - 1);
    gft_test_run_to_end();
    assert_int_equal(checksum_now(), checksum);
    assert_null(strstr(gft_test_log(), "error"));
}

TEST(a_table_that_grows_has_its_rows_count_as_changed_in_a_rerun_too) {
    compile("grower", CODE(
        GFT_STRUCT(Seed, (int, number));
        GFT_STRUCT(Visits, (int, count));
        GFT_SYSTEM(visit, write(Visits, visits), changed(Seed)) { visits->count++; }
        static void attach(void) { gft_ecs->system(&visit); }
        static void step(void) {
            const gft_batch_column columns[] = {{gft_type_of(Seed)}, {gft_type_of(Visits)}};
            for (int i = 0; i < 10; i++) {
                gft_ecs->create_with(columns, 2);
            }
        }
        GFT_MODULE(grower, uses(ecs), attach, step);));
    engine_start_as("{" MODULES ", 'grower']}",
                    (gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc), .timeline = true});
    for (int frame = 1; frame <= 70; frame++) {
        gft_test_step(1);
        checksums[frame] = checksum_now();
    }
    seek_frame(55);
    seek_frame(28);
}

TEST(a_frame_that_is_run_again_writes_no_save_and_no_dump) {
    compile("writer", sandbox_format(
        "#define SAVE \"%s\"\n#define DUMP \"%s\"\n%s", sandbox_path("a.save"), sandbox_path("a.json"),
        CODE(
            GFT_STATE(Writer, writer, (int, written));
            static void update(void) {
                if (gft_frame->time()->frame == 5) {
                    writer->written = gft_scene->save(SAVE, NULL) + gft_scene->dump(DUMP, NULL);
                }
            }
            GFT_MODULE(writer, uses(scene), uses(frame), state(writer), update);)));
    engine_start_as("{" MODULES ", 'writer']}",
                    (gft_runtime_desc){.struct_size = sizeof(gft_runtime_desc), .timeline = true});
    gft_test_step(8);
    checksums[8] = checksum_now();
    gft_test_step(2);
    assert_contains(sandbox_read("a.save"), "roster");
    sandbox_write("a.save", "untouched");
    sandbox_write("a.json", "untouched");
    seek_frame(8);
    assert_string_equal(sandbox_read("a.save"), "untouched");
    assert_string_equal(sandbox_read("a.json"), "untouched");
}

static void compile_keeper(const char *fields) {
    compile("keeper", sandbox_format("GFT_STRUCT(Dense, %s); GFT_STRUCT(Thin, %s);\n%s", fields,
                                     fields, CODE(
        static void init(void) {
            gft_ecs->make_sparse(gft_type_of(Thin));
            for (int i = 0; i < 3000; i++) {
                const gft_entity entity = gft_scene->spawn(NULL);
                (void)gft_array_push(&gft_add(entity, Dense)->items, i);
                gft_add(entity, Thin)->number = gft_get(entity, Dense)->number = i;
            }
        }
        static void update(void) {
            gft_get(gft_ecs->entity_at(2999), Dense)->number++;
            gft_get(gft_ecs->entity_at(2999), Thin)->number++;
        }
        GFT_MODULE(keeper, uses(ecs), uses(scene), init, update);)));
}

static void assert_last_entity_has(const char *component, const char *json) {
    const gft_type *type = gft_types->find(component, NULL);
    gft_json_text text = {0};
    gft_json_writer *writer = gft_json->open_text(&text, 256);
    gft_json->write(writer, NULL, type, gft_ecs->read(gft_ecs->entity_at(2999), type));
    REQUIRE(gft_json->finish(writer, NULL));
    assert_contains(text.items, json);
    gft_array_free(&text);
}

TEST(a_snapshot_follows_an_edit_of_its_components) {
    compile_keeper("(int, number), (array(int), items)");
    engine_start("{" MODULES ", 'keeper']}");
    const gft_snapshot before = gft_capture->take(NULL);
    compile_keeper("(double, first, 7), (array(int64_t), items), (int64_t, number)");
    gft_test_await_news("module.reloaded");
    gft_test_step(1);
    assert_true(gft_capture->restore(before, NULL));
    assert_last_entity_has("Dense", "\"items\": [2999]");
    assert_last_entity_has("Dense", "\"number\": 2999");
    assert_last_entity_has("Thin", "\"number\": 2999");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(frames_that_are_run_again_find_the_same_world_transforms_changes_and_colliders),
        WITH_ENGINE(a_frame_that_was_held_between_two_steps_goes_on_as_it_did),
        WITH_ENGINE(a_recording_that_begins_from_a_keyframe_gives_the_same_world_in_another_run),
        WITH_ENGINE(a_frame_that_is_run_again_writes_no_save_and_no_dump),
        WITH_ENGINE(a_table_that_grows_has_its_rows_count_as_changed_in_a_rerun_too),
        WITH_ENGINE(a_snapshot_follows_an_edit_of_its_components),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(world_timeline_test, uses(ecs), uses(capture), uses(timeline), uses(frame), uses(types),
           uses(json));
