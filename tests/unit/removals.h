// Every way in which an entity can stop being drawn or collided with. A test of a module that
// follows gft_ecs->removed says how to equip an entity, and how to check the module against the
// world.
#ifndef TEST_REMOVALS_H
#define TEST_REMOVALS_H

#include "support/compile.h"
#include "support/swap.h"

#include <graft/graft.h>

// Entities stand in a row of slots, one metre apart and centred on the origin.
enum { SLOTS = 10 };

typedef struct follower {
    const char *module;
    const char *set; // its members, ending within the list of modules
    const gft_type *const *component;
    void (*start)(void);
    void (*equip)(gft_entity entity);
    // Runs a frame, and requires the module to know exactly the slots whose bits are set.
    void (*check)(uint32_t slots);
} follower;

static const follower *subject;
static gft_entity in_slot[SLOTS];

static float slot_x(int slot) {
    return (float)slot - (SLOTS - 1) / 2.0f;
}

static void fill_slot(int slot) {
    in_slot[slot] = gft_scene->spawn(NULL);
    gft_get(in_slot[slot], gft_transform)->position.x = slot_x(slot);
    subject->equip(in_slot[slot]);
}

static void start_following(const follower *given, uint32_t slots) {
    subject = given;
    swap_prepare(subject->module);
    swap_prepare("ecs");
    engine_start_with(sandbox_format("{%s]}", subject->set),
                      (gft_options){.width = 200, .height = 200});
    subject->start();
    for (int slot = 0; slot < SLOTS; slot++) {
        if (slots >> slot & 1) {
            fill_slot(slot);
        }
    }
    subject->check(slots);
    subject->check(slots);
}

static void follow_components_and_reused_indices(const follower *given) {
    start_following(given, 0x1f);
    gft_ecs->remove(in_slot[0], *subject->component);
    gft_scene->destroy(in_slot[1]);
    subject->check(0x1c);
    gft_remove(in_slot[2], gft_transform);
    gft_remove(in_slot[2], gft_world_transform);
    subject->check(0x18);
    // Between two updates, one index is used by three entities in turn.
    gft_scene->destroy(in_slot[3]);
    fill_slot(5);
    gft_scene->destroy(in_slot[5]);
    fill_slot(6);
    REQUIRE(in_slot[6].index == in_slot[3].index);
    subject->check(0x50);
    gft_ecs->remove(in_slot[4], *subject->component);
    subject->equip(in_slot[4]);
    subject->equip(in_slot[0]);
    gft_ecs->remove(in_slot[0], *subject->component);
    subject->check(0x50);
    gft_ecs->make_sparse(*subject->component);
    gft_ecs->remove(in_slot[4], *subject->component);
    gft_ecs->remove(in_slot[6], *subject->component);
    subject->equip(in_slot[6]);
    subject->check(0x40);
    gft_scene->destroy(in_slot[6]);
    subject->check(0);
    assert_lacks(gft_test_log(), "error");
}

static void follow_snapshots_and_saves(const follower *given) {
    start_following(given, 0x07);
    const gft_snapshot snapshot = gft_scene->snapshot(NULL);
    REQUIRE(gft_scene->save(sandbox_path("a.save"), NULL));
    for (int from_file = 0; from_file < 2; from_file++) {
        gft_scene->destroy(gft_ecs->entity_at(in_slot[0].index));
        fill_slot(3);
        fill_slot(4);
        subject->check(0x1e);
        REQUIRE(from_file ? gft_scene->open_save(sandbox_path("a.save"), NULL)
                          : gft_scene->restore(snapshot, NULL));
        subject->check(0x07);
    }
    gft_ecs->remove(in_slot[1], *subject->component);
    subject->check(0x05);
    assert_lacks(gft_test_log(), "error");
}

static void fill_last_slot(GFT_UNUSED void *context) {
    fill_slot(SLOTS - 1);
}

static void save_set_with(const char *more_modules) {
    sandbox_write_json("graft.json", sandbox_format("{%s%s]}", subject->set, more_modules));
    gft_test_await_news("set.reloaded");
}

static void follow_a_parked_module(const follower *given) {
    compile("game", "GFT_MODULE(game, uses(ecs));");
    start_following(given, 0x01);
    save_set_with(", 'game'");
    gft_module_info game;
    for (uint32_t i = 0; gft_host->module_at(i, &game) && strcmp(game.name, "game") != 0;) {
        i++;
    }
    gft_host->run_as(game.module, fill_last_slot, NULL);
    subject->check(0x201);
    save_set_with("");
    subject->check(0x001);
    save_set_with(", 'game'");
    subject->check(0x201);
    gft_frame->set_paused(true); // so that no fixed step sees it gone
    save_set_with("");
    save_set_with(", 'game'");
    gft_frame->set_paused(false);
    subject->check(0x201);
    assert_lacks(gft_test_log(), "error");
}

static void follow_across_reloads(const follower *given) {
    start_following(given, 0x1f);
    const char *const modules[] = {subject->module, "ecs"};
    uint32_t slots = 0x1f;
    for (int i = 0; i < 2; i++) {
        gft_frame->set_paused(true); // so that the first fixed step to see it is the new build's
        gft_scene->destroy(in_slot[i]);
        swap_module(modules[i]);
        gft_frame->set_paused(false);
        subject->check(slots &= ~(1u << i));
        gft_ecs->remove(in_slot[i + 2], *subject->component);
        subject->check(slots &= ~(4u << i));
    }
    assert_lacks(gft_test_log(), "error");
}

// Makes and destroys entities in each frame, until the ECS has forgotten what was removed before.
static void outrun_the_removal_log(void) {
    const uint64_t before = gft_ecs->checkpoint();
    for (gft_entity_list list; gft_ecs->removed(*subject->component, before, &list);) {
        REQUIRE(list.count < 100000);
        for (int i = 0; i < 100; i++) {
            fill_slot(SLOTS - 1);
            gft_scene->destroy(in_slot[SLOTS - 1]);
        }
        gft_test_step(1);
    }
}

#endif
