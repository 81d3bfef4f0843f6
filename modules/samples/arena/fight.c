// The fight: how the hero and the enemies move, and how they hurt each other.
#include "arena.h"

enum { MAX_IN_NOVA = 1024, MAX_BITING = 6 };

GFT_STRUCT(Bolt, (float, speed, 32), (int, hits, 3), (float, seconds, 0.7f));
// Grows or shrinks, dims, and then goes.
GFT_STRUCT(Fade, (float, seconds, 0.25f), (float, growth, -9));
// Where the enemies are heading.
GFT_STRUCT(Prey, (gft_vec3, position));

GFT_SYSTEM(walk, write(gft_transform, t), read(Hero, hero)) {
    const gft_vec2 stick = gft_actions->vector("right", "down");
    const gft_vec3 way = gft_vec3_scale((gft_vec3){stick.x, 0, stick.y}, hero->speed * dt);
    gft_collision->slide(entity, t, way, WALLS);
}

// Each gives way to its neighbours by a part of their overlap, and to the walls wholly.
GFT_SYSTEM(chase, write(gft_transform, t), read(Enemy, enemy), singleton(Prey, prey)) {
    const gft_vec3 to_prey = gft_vec3_sub(prey->position, t->position);
    const float stride = gft_vec3_length(to_prey) > 0.8f ? enemy->speed * dt : 0;
    gft_transform jostled = *t;
    gft_collision->slide(entity, &jostled, (gft_vec3){0}, ENEMIES);
    gft_vec3 way = gft_vec3_scale(gft_vec3_sub(jostled.position, t->position), 0.3f);
    way = gft_vec3_add(way, gft_vec3_scale(gft_vec3_normalize(to_prey), stride));
    way.y = HEIGHT - t->position.y;
    const gft_slide hit = gft_collision->slide(entity, t, way, WALLS);
    if (!gft_is_null(hit.other)) { // half of them go round to the left, and half to the right
        const float aside = entity.index % 2 ? 2 * stride : -2 * stride;
        gft_collision->slide(entity, t, gft_vec3_scale(gft_vec3_cross(hit.normal, GFT_UP), aside),
                             WALLS);
    }
    gft_turn(t, GFT_UP, 60 * enemy->speed * dt);
}

GFT_SYSTEM(speed_on, write(gft_transform, t), write(Bolt, bolt)) {
    const gft_vec3 ahead = gft_quat_rotate(t->rotation, GFT_FORWARD);
    t->position = gft_vec3_add(t->position, gft_vec3_scale(ahead, bolt->speed * dt));
    if ((bolt->seconds -= dt) <= 0) {
        gft_scene->destroy(entity);
    }
}

GFT_SYSTEM(fade, write(gft_transform, t), write(Fade, f), write(gft_drawable, drawable),
           maybe_write(gft_light, light)) {
    const float left = gft_max(1 - dt / f->seconds, 0);
    t->scale = gft_vec3_scale(t->scale, 1 + f->growth * dt);
    drawable->tint.a *= left;
    if (light) {
        light->intensity *= left;
    }
    if ((f->seconds -= dt) <= 0) {
        gft_scene->destroy(entity);
    }
}

static void damage_enemy(gft_entity entity, int damage) {
    Enemy *enemy = gft_get(entity, Enemy);
    if (!enemy || (enemy->health -= damage) > 0) {
        return;
    }
    game->score += enemy->points;
    if (gft_random_chance(&game->random, 0.2f)) { // a whole crowd's would be noise
        const gft_vec3 where = gft_read(entity, gft_transform)->position;
        gft_audio->play(rules()->shatter, &(gft_voice_desc){.range = 45, .position = where});
    }
    gft_remove(entity, Enemy);
    gft_remove(entity, gft_collider);
    gft_add(entity, Fade);
    if (gft_get(entity, gft_drawable)) {
        gft_get(entity, gft_drawable)->tint = (gft_color){4, 4, 4, 1};
    }
}

// Only bolts notice anything.
GFT_LISTENER(on_touch, gft_touch_began, touch) {
    Bolt *bolt = gft_get(touch->entity, Bolt);
    const gft_collider *other = gft_read(touch->other, gft_collider);
    if (bolt && other) {
        if (other->layers == WALLS || --bolt->hits <= 0) {
            gft_scene->destroy(touch->entity);
        }
        damage_enemy(touch->other, 1);
    }
}

// The hero aims for you.
static void shoot(int bolts, float sight) {
    const gft_vec3 from = hero_position();
    const gft_contact target = gft_collision->nearest(from, sight, ENEMIES);
    if (gft_is_null(target.entity) || gft_timer_running(game->volley)) {
        return;
    }
    game->volley = gft_timer_in(rules()->volley_seconds);
    gft_audio->play(rules()->shot, NULL);
    const gft_vec3 aim = gft_vec3_sub(gft_read(target.entity, gft_transform)->position, from);
    for (int i = 0; i < bolts; i++) {
        gft_transform *t = gft_get(spawn_prefab("bolt.prefab.json", from), gft_transform);
        if (t) {
            t->rotation = gft_quat_look((gft_vec3){aim.x, 0, aim.z});
            gft_turn(t, GFT_UP, rules()->spread * ((float)i - (float)(bolts - 1) / 2));
        }
    }
}

static void nova(void) {
    gft_entity caught[MAX_IN_NOVA];
    const uint32_t count =
        gft_collision->within(hero_position(), rules()->nova_radius, ENEMIES, caught, MAX_IN_NOVA);
    for (uint32_t i = 0; i < count; i++) {
        damage_enemy(caught[i], 4);
    }
    spawn_prefab("nova.prefab.json", hero_position());
    gft_audio->play(rules()->nova, NULL);
    game->nova = gft_timer_in(rules()->nova_seconds);
}

static void damage_hero(Hero *hero) {
    gft_entity biting[MAX_BITING];
    const uint32_t count =
        gft_collision->within(hero_position(), 0.6f, ENEMIES, biting, MAX_BITING);
    for (uint32_t i = 0; i < count; i++) {
        const Enemy *enemy = gft_read(biting[i], Enemy);
        hero->health -= enemy ? enemy->bite * gft_frame->time()->dt : 0;
    }
    if (count && !gft_timer_running(game->pain)) {
        gft_audio->play(rules()->hurt, NULL);
        game->pain = gft_timer_in(0.3f);
    }
    if (hero->health <= 0) {
        show_screen(LOST);
    }
}

void fight(const Wave *wave) {
    gft_singleton(Prey)->position = hero_position();
    gft_audio->set_listener(hero_position(), gft_quat_identity());
    Hero *hero = gft_get(game->hero, Hero);
    if (!hero) {
        return;
    }
    damage_hero(hero);
    shoot(wave->bolts, hero->sight);
    if (gft_actions->pressed("nova") && !gft_timer_running(game->nova)) {
        nova();
    }
}

void attach_fight(void) {
    gft_ecs->system(&walk);
    gft_ecs->system(&chase);
    gft_ecs->system(&speed_on);
    gft_ecs->system(&fade);
    gft_events->listen(&on_touch);
}
