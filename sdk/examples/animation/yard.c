// A robot in a yard that was laid out in Blender. The arrows walk, Shift runs and Space jumps. It
// looks at the nearest coin, and waves when it has picked one up.
#include <graft/graft.h>

GFT_STRUCT(Coin, (int, worth, 1)); // a custom property in Blender: "Coin.worth"
GFT_STRUCT(Hero, (float, walk, 1.5f), (float, run, 4), (int, score));
GFT_STATE(Game, game, (gft_entity, coin), (float, distance, INFINITY)); // the nearest to the hero

static float axis(gft_key less, gft_key more) {
    return (float)(gft_input->held(more) - gft_input->held(less));
}

GFT_SYSTEM(steer, write(gft_transform, t), write(gft_animator, animator), read(Hero, hero),
           serial) {
    const gft_vec3 way = {axis(GFT_KEY_LEFT, GFT_KEY_RIGHT), 0, axis(GFT_KEY_UP, GFT_KEY_DOWN)};
    const float pace = gft_input->held(GFT_KEY_LEFT_SHIFT) ? hero->run : hero->walk;
    const bool moves = gft_vec3_length(way) > 0;
    if (moves) {
        const gft_vec3 ahead = gft_vec3_normalize(way);
        t->position = gft_vec3_add(t->position, gft_vec3_scale(ahead, pace * dt));
        // A glTF model faces +Z, which is the opposite of where a camera looks.
        t->rotation =
            gft_quat_slerp(t->rotation, gft_quat_look(gft_vec3_scale(ahead, -1)), 12 * dt);
    }
    gft_animator_set(animator, "speed", moves ? pace : 0);
    if (gft_input->pressed(GFT_KEY_SPACE)) {
        gft_animator_fire(animator, "jump");
    }
    gft_animator_morph(animator, "Blink", gft_frame->time()->step % 200 < 8 ? 1 : 0);
}

GFT_SYSTEM(spin, write(gft_transform, t), with(Coin), looks_up(gft_transform), serial) {
    gft_turn(t, GFT_UP, 120 * dt);
    const gft_transform *hero = gft_read(gft_scene->find("hero"), gft_transform);
    const float distance =
        hero ? gft_vec3_length(gft_vec3_sub(hero->position, t->position)) : INFINITY;
    if (distance < game->distance) {
        *game = (Game){entity, distance};
    }
}

GFT_SYSTEM(collect, write(gft_animator, animator), write(Hero, hero), after(spin), serial) {
    gft_aim *gaze = gft_animator_look_at(animator, "Head");
    if (gaze) {
        gaze->target = game->coin;
        gaze->weight = gft_clamp(4 - game->distance, 0, 1);
    }
    if (game->distance < 1.1f) {
        hero->score += gft_read(game->coin, Coin)->worth;
        gft_log_info("the score is %d", hero->score);
        gft_animator_fire(animator, "wave");
        gft_scene->destroy(game->coin);
    }
    *game = gft_defaults(Game);
}

GFT_LISTENER(on_event, gft_animation_event, event) {
    gft_log_info("%s, in %s", gft_name_text(event->name), gft_name_text(event->clip));
}

static void init(void) {
    gft_scene->load("yard.scene.json");
    const gft_transform *start = gft_read(gft_scene->find("yard/Start"), gft_transform);
    if (start) {
        gft_set(gft_scene->find("hero"), gft_transform, .position = start->position);
    }
}

static void attach(void) {
    gft_ecs->system(&steer);
    gft_ecs->system(&spin);
    gft_ecs->system(&collect);
    gft_events->listen(&on_event);
}

GFT_MODULE(yard, uses(ecs), uses(scene), uses(input), uses(events), uses(frame), state(game), init,
           attach);
