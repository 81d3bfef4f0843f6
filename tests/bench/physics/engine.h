// What the physics rows ask of an engine. Each has one world at a time.
#ifndef BENCH_PHYSICS_ENGINE_H
#define BENCH_PHYSICS_ENGINE_H

#include "stage.h"

// How a body or a walker is doing.
typedef struct engine_sample {
    gft_vec3 position;
    gft_vec3 velocity;
    bool awake;    // of a body
    bool grounded; // of a walker
} engine_sample;

typedef struct engine {
    void (*open)(const stage *scene);
    void (*step)(void);
    engine_sample (*sample)(uint32_t number);
    void (*close)(void);
    // Optional: copies all that decides the future into memory, and goes back to the last copy.
    void (*capture)(void);
    void (*restore)(void);
} engine;

#ifdef __cplusplus
extern "C" {
#endif
extern const engine engine_graft, engine_box3d, engine_jolt;
#ifdef __cplusplus
}
#endif

#endif
