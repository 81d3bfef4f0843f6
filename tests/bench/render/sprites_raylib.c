// raylib's side of flat.sprites: `bench_raylib_sprites FRAMES [SCREENSHOT]`. It draws as raylib's
// own bunnymark does, with one call for each sprite, which raylib batches.
#include "raylib_side.h"
#include "swarm.h"

typedef struct sprite {
    gft_vec2 place, velocity;
    Color tint;
} sprite;

static sprite sprites[SWARM_SPRITES];
static Texture2D image;

static void draw(GFT_UNUSED long frame) {
    BeginDrawing();
    ClearBackground(BLACK);
    for (sprite *s = sprites; s < sprites + SWARM_SPRITES; s++) {
        swarm_move(&s->place.x, &s->velocity.x, FIELD_WIDTH);
        swarm_move(&s->place.y, &s->velocity.y, FIELD_HEIGHT);
        DrawTextureV(image, (Vector2){s->place.x, s->place.y}, s->tint);
    }
}

static bool prepare(void) {
    image = LoadTextureFromImage(GenImageColor(SWARM_SIDE, SWARM_SIDE, WHITE));
    gft_random dice = gft_random_seeded(1);
    for (uint32_t i = 0; i < SWARM_SPRITES; i++) {
        const gft_color tint = field_color(i);
        sprites[i].place = swarm_place(&dice);
        sprites[i].velocity = swarm_velocity(&dice);
        sprites[i].tint = ColorFromNormalized((Vector4){tint.r, tint.g, tint.b, 1});
    }
    return true;
}

int main(int count, char **arguments) {
    return raylib_side_run(count, arguments, prepare, draw);
}
