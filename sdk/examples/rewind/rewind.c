// A ball that bounces. Space kicks it, R turns time back for as long as it is held, and Enter shows
// a rollback: the same steps, run twice from one snapshot, give the same world.
#include <graft/graft.h>

enum { KEPT_FRAMES = 600, ROLLBACK_STEPS = 30 };

GFT_STRUCT(Bounce, (float, speed)); // upwards, in metres a second

// Restoring a snapshot leaves the handles of snapshots as they are, so `past` survives a rewind.
GFT_STATE(Game, game, (gft_entity, ball), (fixed(gft_snapshot, KEPT_FRAMES), past)); // newest first

GFT_SYSTEM(bounce, write(gft_transform, t), write(Bounce, b)) {
    b->speed -= 9.81f * dt;
    t->position.y += b->speed * dt;
    if (t->position.y < 0) {
        t->position.y = 0;
        b->speed *= -0.8f;
    }
}

static void remember(void) {
    gft_capture->discard(game->past[KEPT_FRAMES - 1]);
    memmove(game->past + 1, game->past, (KEPT_FRAMES - 1) * sizeof *game->past);
    game->past[0] = gft_capture->take(NULL);
}

// The oldest snapshot stays, so that time stands still once it has been reached.
static void turn_back(void) {
    if (gft_capture->restore(game->past[0], NULL) && !gft_is_null(game->past[1])) {
        gft_capture->discard(game->past[0]);
        memmove(game->past, game->past + 1, (KEPT_FRAMES - 1) * sizeof *game->past);
        game->past[KEPT_FRAMES - 1] = (gft_snapshot){0};
    }
}

// The checksum of the world some steps after the snapshot, to which it then goes back; 0 on
// failure.
static uint64_t look_ahead(gft_snapshot from) {
    const bool ran = gft_capture->run_steps(ROLLBACK_STEPS, NULL);
    const uint64_t checksum = gft_capture->checksum((gft_snapshot){0});
    return gft_capture->restore(from, NULL) && ran ? checksum : 0;
}

static void show_rollback(void) {
    const gft_snapshot now = gft_capture->take(NULL);
    if (gft_is_null(now)) {
        return;
    }
    const uint64_t first = look_ahead(now), second = look_ahead(now);
    gft_log_info("%d steps from %016llx gave %016llx, and then %s", ROLLBACK_STEPS,
                 (unsigned long long)gft_capture->checksum(now), (unsigned long long)first,
                 first && first == second ? "the same world again" : "another world");
    gft_capture->discard(now);
}

static void init(void) {
    game->ball = gft_scene->spawn("ball");
    gft_set(game->ball, gft_drawable, .model = gft_model_load("models/ball.obj"));
    gft_set(game->ball, Bounce, .speed = 5);
}

static void attach(void) {
    gft_ecs->system(&bounce);
}

static void update(void) {
    if (gft_input->held(GFT_KEY_R)) {
        turn_back();
        return;
    }
    if (gft_input->pressed(GFT_KEY_SPACE)) {
        gft_set(game->ball, Bounce, .speed = 5);
    }
    if (gft_input->pressed(GFT_KEY_ENTER)) {
        show_rollback();
    }
    remember();
}

GFT_MODULE(rewind, uses(capture), uses(ecs), uses(scene), uses(resource), uses(input), state(game),
           init, attach, update);
