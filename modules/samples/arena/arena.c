// The arena: a hero among walls, against wave after wave. This file brings the waves in and keeps
// the camera on the hero. The stage, the prefabs and the rules are in content/arena.
#include "arena.h"

GFT_STRUCT(Follow, (gft_vec3, offset, {0, 20, 13}), (float, eagerness, 5));

GFT_SYSTEM(follow, write(gft_transform, t), read(Follow, f), serial) {
    const gft_vec3 wanted = gft_vec3_add(hero_position(), f->offset);
    t->position = gft_vec3_lerp(t->position, wanted, f->eagerness * dt);
    t->rotation = gft_quat_look(gft_vec3_scale(f->offset, -1));
}

// From any point of a circle just inside the walls.
static void spawn_enemy(const Wave *wave) {
    const float angle = gft_random_float(&game->random, 0, GFT_TAU);
    const int kind = gft_random_int(&game->random, 0, (int)wave->prefabs.count - 1);
    const float distance = rules()->gate_distance;
    if (wave->prefabs.count) {
        spawn_prefab(gft_name_text(wave->prefabs.items[kind]),
                     (gft_vec3){distance * gft_sin(angle), HEIGHT, distance * gft_cos(angle)});
    }
    game->entered++;
}

static void step(void) {
    if (game->screen != PLAYING) {
        return;
    }
    if (game->wave >= (int)rules()->waves.count) {
        show_screen(WON);
        return;
    }
    const Wave *wave = &rules()->waves.items[game->wave];
    for (int i = 0;
         i < wave->per_step && game->entered < wave->count && !gft_timer_running(game->rest); i++) {
        spawn_enemy(wave);
    }
    fight(wave);
    if (game->entered >= wave->count && gft_how_many(Enemy) == 0) {
        gft_audio->play(rules()->fanfare, NULL);
        game->wave++;
        game->entered = 0;
        game->rest = gft_timer_in(rules()->rest_seconds);
    }
}

static void init(void) {
    game->random = gft_random_seeded(gft_host->options()->seed);
    read_records();
    gft_scene->load("stage.scene.json");
    start_game();
    show_screen(TITLE);
}

static void attach(void) {
    attach_fight();
    gft_ecs->system(&follow);
    gft_frame->hook(GFT_PHASE_UPDATE, "update_screen", update_screen);
}

static void shutdown(void) {
    save_best_score();
}

GFT_MODULE(arena, uses(ecs), uses(scene), uses(events), uses(frame), uses(actions), uses(collision),
           uses(draw), uses(ui), uses(audio), uses(tuning), uses(storage), state(game), init,
           attach, step, shutdown, formats(rules = Rules));
