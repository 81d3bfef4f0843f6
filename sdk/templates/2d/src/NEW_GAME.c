// Save this file while the game runs: it is rebuilt and swapped in, and the world carries on.
// Run with the arrow keys, and jump with the space bar. The level is content/level.tmx, for Tiled.
#include <graft/graft.h>

// Components, which main.scene.json and the prefabs use. Lengths are in pixels, and Y runs down.
GFT_STRUCT(Hero, (float, speed, 90), (float, jump, 290), (gft_vec3, start));
GFT_STRUCT(Coin, (int, worth, 1));
GFT_TAG(Goal);

// What the game remembers. Keep it here, since a static variable would start afresh at each reload.
GFT_STATE(Game, game, (int, coins), (bool, has_won));

// Runs in each fixed step, for every entity that has all these components.
GFT_SYSTEM(steer, read(Hero, hero), write(gft_character, character), write(gft_sprite, sprite),
           write(gft_animator, animator), serial) {
    const float way = gft_actions->axis("run");
    character->move.x = way * hero->speed;
    if (gft_actions->pressed("jump") && character->grounded) {
        character->jump = hero->jump;
    } else if (gft_actions->released("jump") && character->momentum.y < 0) {
        character->momentum.y /= 2; // a short press is a low jump
    }
    sprite->flip_x = way == 0 ? sprite->flip_x : way < 0;
    gft_animator_set(animator, "speed", gft_abs(character->velocity.x));
    gft_animator_set(animator, "fall", character->velocity.y);
    gft_animator_set(animator, "grounded", character->grounded);
}

GFT_LISTENER(on_touch, gft_touch_began, touch) {
    if (!gft_read(touch->entity, Hero)) {
        return;
    }
    game->has_won |= gft_read(touch->other, Goal) != NULL;
    const Coin *coin = gft_read(touch->other, Coin);
    if (coin) {
        game->coins += coin->worth;
        gft_scene->destroy(touch->other);
    }
}

// Runs each time the code is loaded.
static void attach(void) {
    gft_ecs->system(&steer);
    gft_events->listen(&on_touch);
}

// Runs in each fixed step. It keeps the view within the map, and brings back a hero who falls off.
static void step(void) {
    const gft_tilemap *level = gft_read(gft_scene->find("level"), gft_tilemap);
    gft_camera_2d *camera = gft_get(gft_scene->find("view"), gft_camera_2d);
    if (!level || !camera) {
        return;
    }
    camera->bounds = gft_tilemap_file_get(level->map)->bounds;
    gft_each_read(Hero, hero, entity) {
        gft_transform *transform = gft_get(entity, gft_transform);
        if (transform->position.y > camera->bounds.y + camera->bounds.height + 64) {
            transform->position = hero->start;
            gft_scene->snap(entity);
            camera->placed = false;
            camera->shake = 5;
        }
    }
}

// Runs each frame.
static void update(void) {
    gft_text *score = gft_get(gft_scene->find("panel/score"), gft_text);
    if (score) {
        (void)snprintf(score->text, sizeof score->text, "%s %d",
                       game->has_won ? "Made it with" : "Coins:", game->coins);
    }
}

GFT_MODULE(NEW_GAME, uses(actions), uses(ecs), uses(events), uses(resource), uses(scene),
           state(game), attach, step, update);
