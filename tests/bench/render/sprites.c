// Graft's side of flat.sprites, as a game's module.
#include "swarm.h"

#include <graft/graft.h>

GFT_STATE(sprites_state, sprites, (uint64_t, began));

GFT_STRUCT(sprites_drift, (gft_vec2, velocity));

GFT_SYSTEM(bounce, write(gft_transform, t), write(sprites_drift, drift)) {
    swarm_move(&t->position.x, &drift->velocity.x, FIELD_WIDTH);
    swarm_move(&t->position.y, &drift->velocity.y, FIELD_HEIGHT);
}

static void init(void) {
    uint8_t white[SWARM_SIDE * SWARM_SIDE * 4];
    memset(white, UINT8_MAX, sizeof white);
    const gft_image image =
        gft_images->create("white", &(gft_image_data){SWARM_SIDE, SWARM_SIDE, .pixels = white});
    gft_set(gft_scene->spawn(NULL), gft_canvas, .size = {FIELD_WIDTH, FIELD_HEIGHT},
            .background = {0, 0, 0, 1});
    gft_random dice = gft_random_seeded(1);
    for (uint32_t i = 0; i < SWARM_SPRITES; i++) {
        const gft_entity entity = gft_scene->spawn(NULL);
        const gft_vec2 at = swarm_place(&dice);
        gft_set(entity, gft_transform, .position = {at.x, at.y, 0});
        gft_set(entity, gft_sprite, .image = image, .pivot = {0, 0}, .tint = field_color(i));
        gft_set(entity, sprites_drift, swarm_velocity(&dice));
    }
}

static void attach(void) {
    gft_ecs->system(&bounce);
}

static void update(void) {
    const uint64_t frame = gft_frame->time()->frame;
    if (frame == FIELD_WARM_FRAMES) {
        sprites->began = gft_platform->now();
    } else if (frame > FIELD_WARM_FRAMES && frame + 1 == gft_host->options()->frames) {
        GFT_ASSERT(gft_renderer->counts().quads == SWARM_SPRITES);
        gft_log_info(FIELD_RESULT "%f", (double)(gft_platform->now() - sprites->began) / 1e6 /
                                            (double)(frame - FIELD_WARM_FRAMES));
    }
}

GFT_MODULE(sprites, uses(resource), uses(images), uses(ecs), uses(scene), uses(frame),
           uses(platform), uses(renderer), state(sprites), init, attach, update);
