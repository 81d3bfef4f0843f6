// Breakout: the paddle, the balls, the bricks and the gifts. What they look like and where they
// stand is in content/breakout, and any of it can be edited during a game.
#include "breakout.h"

enum { WALLS = 1, BRICKS = 2, PADDLES = 4 }; // the collision layers that are solid

GFT_STRUCT(Paddle, (float, left, 160), (float, right, 1120), (float, width, 128));
GFT_STRUCT(Ball, (gft_vec2, heading), (float, speed)); // with no speed, it rides on the paddle
GFT_STRUCT(Brick, (int, hits, 1), (int, points, 10));
GFT_ENUM(GiftKind, GIFT_WIDE, GIFT_BALLS);
GFT_STRUCT(Gift, (GiftKind, kind), (float, speed, 190));

GFT_STRUCT(Bounce, (gft_entity, ball), (gft_entity, other), (float, x));

void write_records(void) {
    gft_storage->write("records.json", gft_type_of(Records), &game->records, NULL);
}

void save_best_score(void) {
    if (game->score > game->records.best) {
        game->records.best = game->score;
        write_records();
    }
}

void show_screen(Screen screen) {
    if (screen == WON || screen == LOST) {
        gft_log_info("%s with %d points", screen == WON ? "won" : "lost", game->score);
    }
    save_best_score();
    game->screen = screen;
    gft_frame->set_paused(screen != PLAYING);
}

static void play_at(gft_sound sound, float x) {
    gft_audio->play(sound, &(gft_voice_desc){.pan = (x - 640) / 800});
}

static gft_vec2 upward(float degrees) {
    return gft_vec2_make(gft_sin(gft_radians(degrees)), -gft_cos(gft_radians(degrees)));
}

static gft_entity spawn_prefab(const char *prefab, gft_vec3 position) {
    const gft_entity entity = gft_scene->instantiate(prefab);
    if (gft_get(entity, gft_transform)) {
        gft_get(entity, gft_transform)->position = position;
    }
    return entity;
}

static void new_ball(void) {
    gft_destroy_all(Ball);
    gft_destroy_all(Gift);
    game->wide = (gft_timer){0};
    spawn_prefab("ball.prefab.json", gft_vec3_make(640, 640, 0));
}

static void start_level(int level) {
    if (level >= (int)rules()->levels.count) {
        show_screen(WON);
        return;
    }
    gft_scene->unload(game->bricks);
    game->level = level;
    game->bricks = gft_scene->load(gft_name_text(rules()->levels.items[level]));
    new_ball();
}

void start_game(void) {
    game->score = 0;
    game->lives = rules()->lives;
    show_screen(PLAYING);
    start_level(0);
}

GFT_SYSTEM(steer, write(gft_transform, t), read(Paddle, paddle), write(gft_sprite, sprite),
           write(gft_collider, collider), serial) {
    const float width = paddle->width * (gft_timer_running(game->wide) ? 1.6f : 1);
    collider->size.x = sprite->size.x = gft_lerp(sprite->size.x, width, 0.2f);
    float x = t->position.x + gft_actions->axis("steer") * rules()->paddle_speed * dt;
    if (gft_input->motion().x != 0) {
        x = gft_draw->convert(gft_input->pointer(), GFT_PLANE_WINDOW, GFT_PLANE_CANVAS).x;
    }
    const float half = sprite->size.x / 2;
    t->position.x = gft_clamp(x, paddle->left + half, paddle->right - half);
}

// The further from its middle a ball meets the paddle, the flatter it leaves.
static gft_vec2 rebound(gft_vec2 heading, float x, gft_slide hit) {
    if (gft_read(hit.other, Paddle) && hit.normal.y < 0) {
        const float across = x - gft_read(hit.other, gft_transform)->position.x;
        return upward(gft_clamp(120 * across / gft_read(hit.other, gft_collider)->size.x, -60, 60));
    }
    const gft_vec2 normal = {hit.normal.x, hit.normal.y};
    gft_vec2 out = gft_vec2_sub(heading, gft_vec2_scale(normal, 2 * gft_vec2_dot(heading, normal)));
    // Never level, or it would not come down.
    out.y = out.y < 0 ? gft_min(out.y, -0.3f) : gft_max(out.y, 0.3f);
    return gft_vec2_scale(out, 1 / gft_vec2_length(out));
}

GFT_SYSTEM(fly, write(gft_transform, t), write(Ball, ball), after(steer), serial) {
    if (ball->speed == 0) {
        const gft_transform *paddle = gft_read(gft_scene->find("paddle"), gft_transform);
        t->position = paddle ? gft_vec3_add(paddle->position, (gft_vec3){0, -24, 0}) : t->position;
        if (gft_actions->pressed("serve")) {
            *ball = (Ball){upward(gft_random_float(&game->random, -25, 25)), rules()->ball_speed};
        }
        return;
    }
    const gft_vec2 way = gft_vec2_scale(ball->heading, ball->speed * dt);
    const gft_slide hit =
        gft_collision->slide(entity, t, (gft_vec3){way.x, way.y, 0}, WALLS | BRICKS | PADDLES);
    if (way.x * hit.normal.x + way.y * hit.normal.y < 0) {
        ball->heading = rebound(ball->heading, t->position.x, hit);
        gft_post(Bounce, entity, hit.other, t->position.x);
    }
}

GFT_SYSTEM(fall, write(gft_transform, t), read(Gift, gift)) {
    t->position.y += gift->speed * dt;
}

static void break_brick(gft_entity brick, gft_vec3 where) {
    game->score += gft_read(brick, Brick)->points;
    gft_scene->destroy(brick);
    if (gft_how_many(Brick) == 0) {
        gft_audio->play(rules()->fanfare, NULL);
        start_level(game->level + 1);
    } else if (gft_random_chance(&game->random, rules()->gift_chance)) {
        spawn_prefab(gft_random_chance(&game->random, 0.5f) ? "wide.prefab.json"
                                                            : "balls.prefab.json",
                     where);
    }
}

GFT_LISTENER(on_bounce, Bounce, bounce) {
    Brick *brick = gft_get(bounce->other, Brick);
    Ball *ball = gft_get(bounce->ball, Ball);
    gft_sprite *sprite = gft_get(bounce->other, gft_sprite);
    play_at(brick ? rules()->crack : rules()->bounce, bounce->x);
    if (!brick || !ball) {
        return;
    }
    ball->speed += rules()->ball_gain;
    if (--brick->hits <= 0) {
        break_brick(bounce->other, gft_read(bounce->ball, gft_transform)->position);
    } else if (sprite) {
        sprite->frame++; // more cracks
    }
}

static void take_gift(GiftKind kind, gft_vec3 where) {
    game->score += 25;
    play_at(rules()->gift, where.x);
    if (kind == GIFT_WIDE) {
        game->wide = gft_timer_in(rules()->wide_seconds);
        return;
    }
    for (int side = -1; side <= 1; side += 2) {
        const gft_entity ball =
            spawn_prefab("ball.prefab.json", (gft_vec3){where.x, where.y - 24, 0});
        gft_set(ball, Ball, upward(20 * (float)side), rules()->ball_speed);
    }
}

static void lose_life(void) {
    gft_audio->play(rules()->miss, NULL);
    if (--game->lives > 0) {
        new_ball();
    } else {
        show_screen(LOST);
    }
}

// Balls and gifts notice the pit, and gifts the paddle too.
GFT_LISTENER(on_touch, gft_touch_began, touch) {
    if (!gft_ecs->alive(touch->entity)) {
        return;
    }
    const bool is_ball = gft_read(touch->entity, Ball);
    const Gift *gift = gft_read(touch->entity, Gift);
    if (gift && gft_read(touch->other, Paddle)) {
        take_gift(gift->kind, gft_read(touch->entity, gft_transform)->position);
    }
    gft_scene->destroy(touch->entity);
    if (is_ball && gft_how_many(Ball) == 0) {
        lose_life();
    }
}

void attach_play(void) {
    gft_ecs->system(&steer);
    gft_ecs->system(&fly);
    gft_ecs->system(&fall);
    gft_events->listen(&on_bounce);
    gft_events->listen(&on_touch);
}
