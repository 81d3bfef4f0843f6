// A game as its author left it at SDK version 1. It is built with that version's headers, and never
// changes.
#include <graft/graft.h>

GFT_ENUM(Mood, MOOD_CALM, MOOD_ANGRY);
GFT_STRUCT(Stop, (gft_entity, at), (text(16), note, "none"));
GFT_STRUCT(Keeper,
    (float, speed, 2),
    (uint64_t, serial),
    (Mood, mood),
    (gft_name, title),
    (fixed(int8_t, 3), marks),
    (array(Stop), route),
    (map(int), debts),
    (table(Stop), bays));
GFT_STRUCT(Score, (int, touches), (int, jumps), (int, births), (int, luck), (int, best),
    (uint32_t, letters), (uint32_t, triangles), (float, roughness), (float, wall), (int, clicks));
GFT_STRUCT(Rules, (int, prize, 1), (gft_material, paint));
GFT_SETTINGS(Options, options, (int, lives, 3));
GFT_STATE(Game, game, (gft_random, random), (gft_timer, clock), (gft_entity, keeper));
GFT_RESOURCE(Poem, char);

static bool decode_poem(gft_load *load) {
    char *text = gft_new(load->allocator, char, load->bytes.size + 1);
    load->data = text ? memcpy(text, load->bytes.data, load->bytes.size) : NULL;
    return text || gft_fail(&load->error, "out of memory");
}

GFT_SYSTEM(walk, write(gft_transform, t), read(Keeper, keeper)) {
    const gft_vec3 way = {gft_actions->axis("walk") * keeper->speed * dt, 0, 0};
    gft_collision->slide(entity, t, way, 1);
    gft_turn(t, GFT_UP, 30 * dt);
}

GFT_LISTENER(on_touch, gft_touch_began, touch) {
    gft_singleton(Score)->touches += gft_same(touch->entity, game->keeper);
}

GFT_OBSERVER(on_birth, ADD, gft_light, light) {
    gft_singleton(Score)->births++;
}

static void init(void) {
    game->random = gft_random_seeded(gft_host->options()->seed);
    gft_storage->read("score.json", gft_type_of(Score), gft_singleton(Score), NULL);
    gft_scene->load("yard.scene.json");
    game->keeper = gft_scene->find("keeper");
}

static void attach(void) {
    gft_ecs->system(&walk);
    gft_ecs->observe(&on_birth);
    gft_events->listen(&on_touch);
    gft_resource->loader(&(gft_loader){
        .name = "poem", .type = gft_type_of(Poem), .extensions = ".poem", .decode = decode_poem});
}

static void step(void) {
    const Rules *rules = gft_tuned(Rules, "rules.json");
    if (gft_actions->pressed("jump")) {
        gft_singleton(Score)->jumps += rules->prize * options->lives;
        gft_scene->instantiate("lamp.prefab.json");
    }
    Score *score = gft_singleton(Score);
    if (gft_timer_repeat(&game->clock, 0.1f)) {
        score->luck += gft_random_int(&game->random, 1, 100);
    }
    score->roughness = gft_material_get(rules->paint)->roughness;
    score->wall = gft_collision->ray(&(gft_ray){{-5, 0, 0}, {1, 0, 0}, 99}, 1).distance;
}

static void update(void) {
    if (gft_input->pressed(GFT_KEY_F5)) {
        gft_storage->save("yard.save", NULL);
    }
    if (gft_input->pressed(GFT_KEY_F9)) {
        gft_storage->open_save("yard.save", NULL);
    }
    Score *score = gft_singleton(Score);
    score->letters = (uint32_t)strlen(Poem_get(Poem_load("short.poem")));
    score->triangles = (uint32_t)gft_model_get(gft_model_load("models/cube.obj"))->triangles;
    gft_draw->text("Keeper", (gft_vec2){400, 9}, &(gft_text_style){.size = 20});
    if (gft_ui->begin("menu", &(gft_ui_panel){.menu = true})) {
        score->clicks += gft_ui->button("Wave");
        gft_ui->end();
    }
}

GFT_MODULE(keeper, uses(ecs), uses(scene), uses(events), uses(frame), uses(resource), uses(input),
           uses(actions), uses(collision), uses(tuning), uses(storage), uses(draw), uses(ui),
           state(game), settings(options), init, attach, step, update);
