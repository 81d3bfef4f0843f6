// A cube that spins, and turns round when space is pressed. Edit it while it runs.
#include <graft/graft.h>

GFT_STRUCT(Spin, (float, speed, 90));
GFT_STATE(Game, game, (gft_entity, cube));

GFT_SYSTEM(spin, write(gft_transform, t), read(Spin, s)) {
    gft_turn(t, GFT_UP, s->speed * dt);
}

static void init(void) {
    game->cube = gft_scene->spawn("cube");
    gft_add(game->cube, gft_drawable)->model = gft_model_load("models/cube.obj");
    gft_add(game->cube, Spin);
}

static void attach(void) {
    gft_ecs->system(&spin);
}

static void update(void) {
    if (gft_input->pressed(GFT_KEY_SPACE)) {
        gft_get(game->cube, Spin)->speed *= -1;
    }
}

GFT_MODULE(spinner, uses(ecs), uses(scene), uses(resource), uses(input), state(game), init, attach,
           update);
