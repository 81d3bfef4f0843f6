// raylib's side of render.submit: `bench_raylib FRAMES [SCREENSHOT]`. It draws each colour in one
// instanced call, and keeps the matrices, of which a frame writes only what changes.
#include "raylib_side.h"

#include <raymath.h>

enum { COLORS = 3, MOST_OF_A_COLOR = FIELD_CUBES / COLORS + 1 };

static const char vertex_shader[] =
    "#version 330\n"
    "in vec3 vertexPosition;\n"
    "in mat4 instanceTransform;\n"
    "uniform mat4 mvp;\n"
    "void main() {\n"
    "    gl_Position = mvp * instanceTransform * vec4(vertexPosition, 1);\n"
    "}\n";
static const char fragment_shader[] = "#version 330\n"
                                      "uniform vec4 colDiffuse;\n"
                                      "out vec4 color;\n"
                                      "void main() { color = colDiffuse; }\n";

static Matrix matrices[COLORS][MOST_OF_A_COLOR];
static int counts[COLORS];
static Mesh cube;
static Material material;

static void place_cubes(void) {
    const gft_quat tilt = field_tilt();
    const Matrix turn = QuaternionToMatrix((Quaternion){tilt.x, tilt.y, tilt.z, tilt.w});
    for (uint32_t i = 0; i < FIELD_CUBES; i++) {
        const gft_vec3 at = field_cube(i);
        matrices[i % COLORS][counts[i % COLORS]++] =
            MatrixMultiply(turn, MatrixTranslate(at.x, at.y, at.z));
    }
}

static void draw(long frame) {
    BeginDrawing();
    ClearBackground(BLACK);
    BeginMode3D((Camera){.position.z = FIELD_DISTANCE, .up.y = 1, .fovy = FIELD_DEGREES});
    for (uint32_t i = 0; i < COLORS; i++) {
        for (Matrix *m = matrices[i]; m < matrices[i] + counts[i]; m++) {
            m->m14 = field_wave((gft_vec3){m->m12, m->m13, 0}, (float)frame / 60);
        }
        const gft_color color = field_color(i);
        material.maps[MATERIAL_MAP_DIFFUSE].color =
            ColorFromNormalized((Vector4){color.r, color.g, color.b, 1});
        DrawMeshInstanced(cube, material, matrices[i], counts[i]);
    }
    EndMode3D();
}

static bool prepare(void) {
    cube = GenMeshCube(1, 1, 1);
    material = LoadMaterialDefault();
    material.shader = LoadShaderFromMemory(vertex_shader, fragment_shader);
    place_cubes();
    return true;
}

int main(int count, char **arguments) {
    return raylib_side_run(count, arguments, prepare, draw);
}
