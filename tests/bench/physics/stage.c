// Lays out the scenes of the physics rows.
#include "stage.h"

#include <graft/log.h>
#include <graft/random.h>

#include <stdlib.h>

enum { FLOOR_SIDE = 800, BOWL_SIDE = 64, HILLS_SIDE = 128, PILE_SIDE = 25, ROCK_RING = 5 };

static void *resized(void *items, size_t count, size_t size) {
    void *grown = realloc(items, count * size);
    GFT_ASSERT(grown);
    return grown;
}

static uint32_t side_for(uint32_t count) {
    return (uint32_t)ceil(sqrt(count));
}

// The place of item `number` in a square of `side` by `side` that is centred on the origin.
static gft_vec3 grid_place(uint32_t number, uint32_t side, float spacing) {
    const uint32_t column = number % side, row = number / side % side;
    const float middle = (float)(side - 1) / 2;
    return gft_vec3_make(((float)column - middle) * spacing, 0, ((float)row - middle) * spacing);
}

static void add_box(stage *scene, gft_vec3 position, bool can_sleep) {
    scene->bodies[scene->count++] =
        (stage_body){STAGE_BOX, position, gft_quat_identity(), can_sleep};
}

static void add_triangle(stage_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    mesh->indices[mesh->index_count++] = a;
    mesh->indices[mesh->index_count++] = b;
    mesh->indices[mesh->index_count++] = c;
}

static stage_mesh mesh_with_room(uint32_t vertices, uint32_t triangles) {
    return (stage_mesh){.vertices = resized(NULL, vertices, sizeof(gft_vec3)),
                        .indices = resized(NULL, 3 * triangles, sizeof(uint32_t)),
                        .vertex_count = vertices};
}

// Squares of a metre, `side` of them each way.
static stage_mesh make_ground(uint32_t side, float (*height)(float x, float z)) {
    const uint32_t row = side + 1;
    stage_mesh mesh = mesh_with_room(row * row, 2 * side * side);
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        const gft_vec3 at = grid_place(i, row, 1);
        mesh.vertices[i] = gft_vec3_make(at.x, height(at.x, at.z), at.z);
        if (i % row < side && i / row < side) {
            add_triangle(&mesh, i, i + row, i + 1);
            add_triangle(&mesh, i + 1, i + row, i + row + 1);
        }
    }
    return mesh;
}

// A squashed icosahedron: two rings, and a pole above and below them.
static stage_mesh make_rock(void) {
    const uint32_t top = 2 * ROCK_RING, bottom = top + 1;
    stage_mesh mesh = mesh_with_room(bottom + 1, 4 * ROCK_RING);
    mesh.vertices[top] = gft_vec3_make(0, 0.5f, 0);
    mesh.vertices[bottom] = gft_vec3_make(0, -0.5f, 0);
    for (uint32_t i = 0; i < top; i++) {
        const float angle = GFT_TAU * (float)i / (float)top;
        const bool is_upper = i % 2 == 0;
        const uint32_t next = (i + 1) % top, after = (i + 2) % top;
        mesh.vertices[i] =
            gft_vec3_make(0.62f * gft_cos(angle), is_upper ? 0.22f : -0.22f, 0.5f * gft_sin(angle));
        if (is_upper) {
            add_triangle(&mesh, top, after, i);
            add_triangle(&mesh, i, after, next);
        } else {
            add_triangle(&mesh, bottom, i, after);
            add_triangle(&mesh, i, next, after);
        }
    }
    return mesh;
}

stage stage_pyramids(uint32_t count, uint32_t rows) {
    stage scene = {.bodies = resized(NULL, count * rows * (rows + 1) / 2, sizeof(stage_body)),
                   .floor = {FLOOR_SIDE, 2, FLOOR_SIDE}};
    for (uint32_t i = 0; i < count; i++) {
        const gft_vec3 base = grid_place(i, side_for(count), (float)rows + 1);
        for (uint32_t row = 0; row < rows; row++) {
            const float left = base.x - (float)(rows - row - 1) / 2;
            for (uint32_t box = 0; box < rows - row; box++) {
                add_box(&scene, gft_vec3_make(left + (float)box, (float)row + 0.5f, base.z), false);
            }
        }
    }
    return scene;
}

void stage_add_sleepers(stage *scene, uint32_t count) {
    const uint32_t stacks = count / 2, side = side_for(stacks);
    const float spacing = 2, gap = 20;
    scene->bodies = resized(scene->bodies, scene->count + count, sizeof(stage_body));
    for (uint32_t i = 0; i < stacks; i++) {
        const gft_vec3 at = grid_place(i, side, spacing);
        const float x = at.x + (float)side * spacing / 2 + gap;
        add_box(scene, gft_vec3_make(x, 0.5f, at.z), true);
        add_box(scene, gft_vec3_make(x, 1.5f, at.z), true);
    }
}

// Flat in the middle and steep at the rim, so that what falls in stays in.
float stage_bowl_height(float x, float z) {
    const float out = (x * x + z * z) / (BOWL_SIDE * BOWL_SIDE / 4.0f);
    return 14 * out * out + 0.3f * gft_sin(0.9f * x) * gft_cos(0.7f * z);
}

stage stage_pile(uint32_t count) {
    const float spacing = 1.8f; // more than a box's diagonal
    stage scene = {.bodies = resized(NULL, count, sizeof(stage_body)),
                   .count = count,
                   .ground = make_ground(BOWL_SIDE, stage_bowl_height),
                   .rock = make_rock()};
    gft_random random = gft_random_seeded(1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t layer = i / (PILE_SIDE * PILE_SIDE);
        const stage_shape shape = (stage_shape)gft_random_int(&random, 0, STAGE_SHAPES - 1);
        const gft_vec3 axis = gft_random_direction(&random);
        const float angle = gft_random_float(&random, 0, GFT_TAU);
        gft_vec3 at = grid_place(i, PILE_SIDE, spacing);
        at.y = stage_bowl_height(at.x, at.z) + 2.5f + (float)layer * spacing;
        scene.bodies[i] = (stage_body){shape, at, gft_quat_from_axis(axis, angle), true};
    }
    return scene;
}

// No slope is over 35 degrees.
float stage_hills_height(float x, float z) {
    return 2 * gft_sin(0.15f * x) * gft_cos(0.12f * z) + 0.2f * gft_sin(0.9f * x + 0.7f * z);
}

stage stage_walkers(uint32_t count) {
    stage scene = {.walkers = resized(NULL, count, sizeof(stage_walker)),
                   .count = count,
                   .ground = make_ground(HILLS_SIDE, stage_hills_height)};
    gft_random random = gft_random_seeded(1);
    for (uint32_t i = 0; i < count; i++) {
        const float heading = gft_random_float(&random, 0, GFT_TAU);
        gft_vec3 at = grid_place(i, side_for(count), 3);
        at.y = stage_hills_height(at.x, at.z) + STAGE_WALKER_HEIGHT / 2 + 0.2f;
        scene.walkers[i] = (stage_walker){
            at, {STAGE_WALKER_SPEED * gft_cos(heading), 0, STAGE_WALKER_SPEED * gft_sin(heading)}};
    }
    return scene;
}

void stage_free(stage *scene) {
    free(scene->bodies);
    free(scene->walkers);
    free(scene->ground.vertices);
    free(scene->ground.indices);
    free(scene->rock.vertices);
    free(scene->rock.indices);
    *scene = (stage){0};
}
