// Tumble: a playground of bodies and joints, all laid out in content/tumble/playground.scene.json.
// This file only steers the hero, turns the lift round, throws balls and starts again.
#include <graft/graft.h>

#define PLAYGROUND "playground.scene.json"

// A further ball takes the place of the oldest.
enum { MOST_BALLS = 24 };

GFT_STRUCT(Hero, (float, speed, 5), (float, jump_speed, 5.5f), (float, throw_speed, 28));
GFT_STRUCT(Follow, (gft_entity, target), (gft_vec3, offset), (float, eagerness, 3));
// On a joint with a motor and limits: it goes to and fro, and waits at each end.
GFT_STRUCT(Shuttle, (float, wait, 1.5f), (float, waited));

GFT_STATE(Tumble, game,
    (gft_scene_file, playground),
    (fixed(gft_entity, MOST_BALLS), balls),
    (uint32_t, thrown));

GFT_SYSTEM(steer, write(gft_character, character), write(gft_transform, t), read(Hero, hero)) {
    const gft_vec2 way = gft_actions->vector("right", "down");
    character->move = (gft_vec3){way.x * hero->speed, 0, way.y * hero->speed};
    if (character->grounded && gft_actions->pressed("jump")) {
        character->jump = hero->jump_speed;
    }
    if (way.x != 0 || way.y != 0) {
        t->rotation = gft_quat_slerp(t->rotation, gft_quat_look(character->move), 12 * dt);
    }
}

GFT_SYSTEM(shuttle, write(gft_joint, joint), write(Shuttle, s)) {
    const float end = joint->motor_speed > 0 ? joint->limits.y : joint->limits.x;
    s->waited = gft_abs(joint->travel - end) < 0.02f ? s->waited + dt : 0;
    if (s->waited > s->wait) {
        joint->motor_speed = -joint->motor_speed;
    }
}

GFT_SYSTEM(follow, write(gft_transform, t), read(Follow, f), serial) {
    const gft_transform *target = gft_read(f->target, gft_transform);
    if (target) {
        const gft_vec3 wanted = gft_vec3_add(target->position, f->offset);
        t->position = gft_vec3_lerp(t->position, wanted, f->eagerness * dt);
    }
}

static void destroy_ball(gft_entity ball) {
    if (gft_ecs->alive(ball)) {
        gft_scene->destroy(ball);
    }
}

// From just before the hero, the way that the hero faces and a little upwards.
static void throw_ball(void) {
    const gft_entity hero = gft_scene->find("hero");
    if (!gft_read(hero, Hero) || !gft_read(hero, gft_transform)) {
        return;
    }
    const gft_transform from = *gft_read(hero, gft_transform);
    const gft_vec3 way = gft_quat_rotate(from.rotation, (gft_vec3){0, 0.06f, -1});
    const gft_vec3 velocity = gft_vec3_scale(way, gft_read(hero, Hero)->throw_speed);
    gft_entity *ball = &game->balls[game->thrown++ % MOST_BALLS];
    destroy_ball(*ball);
    *ball = gft_scene->instantiate("ball.prefab.json");
    if (gft_get(*ball, gft_body) && gft_get(*ball, gft_transform)) {
        gft_get(*ball, gft_transform)->position = gft_vec3_add(from.position, way);
        gft_get(*ball, gft_body)->velocity = velocity;
    }
}

static void start(void) {
    for (uint32_t i = 0; i < MOST_BALLS; i++) {
        destroy_ball(game->balls[i]);
    }
    gft_scene->unload(game->playground);
    *game = (Tumble){.playground = gft_scene->load(PLAYGROUND)};
}

static void step(void) {
    if (gft_actions->pressed("reset")) {
        start();
    } else if (gft_actions->pressed("throw")) {
        throw_ball();
    }
}

static void init(void) {
    start();
}

static void attach(void) {
    gft_ecs->system(&steer);
    gft_ecs->system(&shuttle);
    gft_ecs->system(&follow);
}

GFT_MODULE(tumble, uses(ecs), uses(scene), uses(actions), uses(physics), state(game), init, attach,
           step);
