// raylib's side of animation.crowd: `bench_raylib_knights FRAMES [SCREENSHOT]`. It skins on the
// GPU, for which raylib must be built with SUPPORT_GPU_SKINNING, and sends a knight's bones once
// for all of its meshes.
#include "parade.h"
#include "raylib_side.h"

#include <raymath.h>

#include <string.h>

enum { FRAMES_A_SECOND = 60 }; // at which raylib samples a glTF clip

static const char vertex_shader[] =
    "#version 330\n"
    "in vec3 vertexPosition;\n"
    "in vec4 vertexBoneIndices, vertexBoneWeights;\n"
    "uniform mat4 mvp, boneMatrices[64];\n"
    "void main() {\n"
    "    mat4 skin = mat4(0);\n"
    "    for (int i = 0; i < 4; i++) {\n"
    "        skin += vertexBoneWeights[i] * boneMatrices[int(vertexBoneIndices[i])];\n"
    "    }\n"
    "    gl_Position = mvp * skin * vec4(vertexPosition, 1);\n"
    "}\n";
static const char fragment_shader[] = "#version 330\n"
                                      "out vec4 color;\n"
                                      "void main() { color = vec4(1, 0, 0, 1); }\n";

static Model model;
static ModelAnimation clip;
static Material material;

static void draw(long frame) {
    BeginDrawing();
    ClearBackground(BLACK);
    BeginMode3D((Camera){.position.z = PARADE_DISTANCE, .up.y = 1, .fovy = FIELD_DEGREES});
    for (uint32_t i = 0; i < PARADE_KNIGHTS; i++) {
        const float at = (float)frame + 1 + knight_phase(i) / 2 * FRAMES_A_SECOND;
        UpdateModelAnimation(model, clip, fmodf(at, (float)clip.keyframeCount - 1));
        rlEnableShader(material.shader.id);
        rlSetUniformMatrices(material.shader.locs[SHADER_LOC_MATRIX_BONETRANSFORMS],
                             model.boneMatrices, model.skeleton.boneCount);
        const gft_vec3 place = parade_place(i);
        const Matrix placement = MatrixTranslate(place.x, place.y, place.z);
        for (int mesh = 0; mesh < model.meshCount; mesh++) {
            DrawMesh(model.meshes[mesh], material, placement);
        }
    }
    EndMode3D();
}

static bool prepare(void) {
    const knight_source knight = knight_find();
    model = LoadModel(knight.path.text);
    int clips = 0, index = 0;
    const ModelAnimation *all = LoadModelAnimations(knight.path.text, &clips);
    while (index < clips && strcmp(all[index].name, knight.run) != 0) {
        index++;
    }
    if (index == clips) {
        return false;
    }
    clip = all[index];
    material = LoadMaterialDefault();
    material.shader = LoadShaderFromMemory(vertex_shader, fragment_shader);
    return true;
}

int main(int count, char **arguments) {
    return raylib_side_run(count, arguments, prepare, draw);
}
