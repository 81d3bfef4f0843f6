// raylib's side of flat.sprites: `bench_raylib_sprites FRAMES [SCREENSHOT]`. It draws as raylib's
// own bunnymark does, with one call for each sprite, which raylib batches.
#include "swarm.h"

#include <raylib.h>
#include <rlgl.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct sprite {
    gft_vec2 place, velocity;
    Color tint;
} sprite;

static sprite sprites[SWARM_SPRITES];

static void draw(Texture2D image) {
    BeginDrawing();
    ClearBackground(BLACK);
    for (sprite *s = sprites; s < sprites + SWARM_SPRITES; s++) {
        swarm_move(&s->place.x, &s->velocity.x, FIELD_WIDTH);
        swarm_move(&s->place.y, &s->velocity.y, FIELD_HEIGHT);
        DrawTextureV(image, (Vector2){s->place.x, s->place.y}, s->tint);
    }
}

int main(int count, char **arguments) {
    if (count < 2) {
        return 2;
    }
    const long timed = strtol(arguments[1], NULL, 10);
    SetTraceLogLevel(LOG_WARNING);
    InitWindow(FIELD_WIDTH, FIELD_HEIGHT, "raylib");
    const Texture2D image = LoadTextureFromImage(GenImageColor(SWARM_SIDE, SWARM_SIDE, WHITE));
    gft_random dice = gft_random_seeded(1);
    for (uint32_t i = 0; i < SWARM_SPRITES; i++) {
        const gft_color tint = field_color(i);
        sprites[i].place = swarm_place(&dice);
        sprites[i].velocity = swarm_velocity(&dice);
        sprites[i].tint = ColorFromNormalized((Vector4){tint.r, tint.g, tint.b, 1});
    }
    double began = 0;
    for (long frame = 0; frame < FIELD_WARM_FRAMES + timed; frame++) {
        began = frame == FIELD_WARM_FRAMES ? GetTime() : began;
        draw(image);
        EndDrawing();
    }
    printf(FIELD_RESULT "%f\n", (GetTime() - began) * 1000 / (double)timed);
    draw(image);
    rlDrawRenderBatchActive();
    const bool saved = count < 3 || ExportImage(LoadImageFromScreen(), arguments[2]);
    CloseWindow();
    return !saved;
}
