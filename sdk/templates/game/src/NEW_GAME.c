// Save this file while the game runs: it is rebuilt and swapped in, and the world carries on.
#include <graft/graft.h>

// A component. Change the default, or add a field, and save.
GFT_STRUCT(Spin, (float, speed, 90));

// What the game remembers. Keep it here, since a static variable would start afresh at each reload.
GFT_STATE(Game, game, (gft_entity, cube), (int, flips));

// Runs in each fixed step, for every entity that has both components.
GFT_SYSTEM(spin, write(gft_transform, transform), read(Spin, s)) {
    gft_turn(transform, GFT_UP, s->speed * dt);
}

// Runs once. `graft reset` runs it again, in a fresh world.
static void init(void) {
    game->cube = gft_scene->spawn("cube");
    gft_add(game->cube, gft_drawable)->model = gft_model_load("models/cube.obj");
    gft_get(game->cube, gft_drawable)->material = gft_material_load("cube.material.json");
    gft_add(game->cube, Spin);
}

// Runs each time the code is loaded.
static void attach(void) {
    gft_ecs->system(&spin);
}

// Runs each frame.
static void update(void) {
    if (gft_input->pressed(GFT_KEY_SPACE)) {
        gft_get(game->cube, Spin)->speed *= -1;
        gft_log_info("flip number %d", ++game->flips);
    }
}

GFT_MODULE(NEW_GAME, uses(ecs), uses(input), uses(resource), uses(scene), state(game), init, attach,
           update);
