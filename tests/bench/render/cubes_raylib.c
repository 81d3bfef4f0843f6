// raylib's side of render.submit: `bench_raylib FRAMES [SCREENSHOT]`.
#include "field.h"

#include <raylib.h>
#include <raymath.h>

#include <stdio.h>
#include <stdlib.h>

static void draw(Model cube, long frame) {
    BeginDrawing();
    ClearBackground(BLACK);
    BeginMode3D((Camera){.position.z = FIELD_DISTANCE, .up.y = 1, .fovy = FIELD_DEGREES});
    for (uint32_t i = 0; i < FIELD_CUBES; i++) {
        const gft_vec3 at = field_cube(i);
        const gft_color color = field_color(i);
        DrawModel(cube, (Vector3){at.x, at.y, field_wave(at, (float)frame / 60)}, 1,
                  ColorFromNormalized((Vector4){color.r, color.g, color.b, 1}));
    }
    EndMode3D();
}

int main(int count, char **arguments) {
    if (count < 2) {
        return 2;
    }
    const long timed = strtol(arguments[1], NULL, 10);
    SetTraceLogLevel(LOG_WARNING);
    InitWindow(FIELD_WIDTH, FIELD_HEIGHT, "raylib");
    Model cube = LoadModelFromMesh(GenMeshCube(1, 1, 1));
    const gft_quat tilt = field_tilt();
    cube.transform = QuaternionToMatrix((Quaternion){tilt.x, tilt.y, tilt.z, tilt.w});
    double began = 0;
    for (long frame = 0; frame < FIELD_WARM_FRAMES + timed; frame++) {
        began = frame == FIELD_WARM_FRAMES ? GetTime() : began;
        draw(cube, frame);
        EndDrawing();
    }
    printf(FIELD_RESULT "%f\n", (GetTime() - began) * 1000 / (double)timed);
    draw(cube, FIELD_WARM_FRAMES + timed);
    const bool saved = count < 3 || ExportImage(LoadImageFromScreen(), arguments[2]);
    CloseWindow();
    return !saved;
}
