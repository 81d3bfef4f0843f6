// GFT_SYSTEM: a function that runs for every entity with certain components.
//
//     GFT_SYSTEM(fall, write(Velocity, v), read(Mass, m), without(Anchor)) {
//         v->y -= m->weight * dt;
//     }
//     gft_ecs->system(&fall); // in attach
//
// The body sees a pointer for each `read` (const) and `write`, and also `dt` and `entity`. It runs
// in each fixed step, on many threads at once, so it writes only to its own entity. Add the clause
// `every_frame` to run it once a frame instead, or `serial` to keep it on the main thread.
// In optimised x86-64 builds the loop is compiled twice, and AVX2 is used where there is any.
#ifndef GRAFT_SYSTEM_H
#define GRAFT_SYSTEM_H

#include <graft/ecs.h>

// clang-format off
#define GFT_SYSTEM(name, ...) \
    GFT_INLINE void name##_row(float dt, gft_entity entity GFT_SYSTEM_PARTS(PARAMETER, __VA_ARGS__)); \
    static void name##_block(const gft_block *gft_in) { GFT_SYSTEM_LOOP(name, __VA_ARGS__) } \
    GFT_SYSTEM_AVX2(name, __VA_ARGS__) \
    static const gft_term name##_terms[] = {GFT_SYSTEM_PARTS(TERM, __VA_ARGS__)}; \
    static const gft_system name = { \
        sizeof(gft_system), #name, name##_terms, GFT_COUNT(name##_terms), name##_block, \
        GFT_SYSTEM_AVX2_NAME(name), (0 GFT_SYSTEM_PARTS(FLAG, __VA_ARGS__)) % 2 != 0, \
        (0 GFT_SYSTEM_PARTS(FLAG, __VA_ARGS__)) / 2 != 0}; \
    GFT_INLINE void name##_row(GFT_UNUSED float dt, GFT_UNUSED gft_entity entity \
                               GFT_SYSTEM_PARTS(PARAMETER, __VA_ARGS__))

#define GFT_SYSTEM_LOOP(name, ...) \
    void *const *gft_next = gft_in->columns; \
    GFT_SYSTEM_PARTS(COLUMN, __VA_ARGS__) \
    (void)gft_next; \
    const gft_entity *gft_entities = gft_in->entities; \
    const size_t gft_count = gft_in->count; \
    const float gft_dt = gft_in->dt; \
    for (size_t gft_row = 0; gft_row < gft_count; gft_row++) { \
        name##_row(gft_dt, gft_entities[gft_row] GFT_SYSTEM_PARTS(ARGUMENT, __VA_ARGS__)); \
    }

#if defined(__x86_64__) && defined(__GNUC__) && defined(__OPTIMIZE__)
#define GFT_SYSTEM_AVX2(name, ...) \
    __attribute__((target("avx2"))) static void name##_avx2(const gft_block *gft_in) { \
        GFT_SYSTEM_LOOP(name, __VA_ARGS__) \
    }
#define GFT_SYSTEM_AVX2_NAME(name) name##_avx2
#else
#define GFT_SYSTEM_AVX2(name, ...)
#define GFT_SYSTEM_AVX2_NAME(name) NULL
#endif

// A clause has five parts, which the macros above pick by name.
#define GFT_SYSTEM_PARTS(part, ...) GFT_EACH(GFT_SYSTEM_PART, GFT_PICK_##part, __VA_ARGS__)
#define GFT_SYSTEM_PART(pick, clause) GFT_CALL(pick, GFT_SYSTEM_##clause)
#define GFT_PICK_PARAMETER(parameter, column, argument, term, flag) GFT_UNWRAP parameter
#define GFT_PICK_COLUMN(parameter, column, argument, term, flag) GFT_UNWRAP column
#define GFT_PICK_ARGUMENT(parameter, column, argument, term, flag) GFT_UNWRAP argument
#define GFT_PICK_TERM(parameter, column, argument, term, flag) GFT_UNWRAP term
#define GFT_PICK_FLAG(parameter, column, argument, term, flag) GFT_UNWRAP flag

#define GFT_SYSTEM_read(Type, name) GFT_SYSTEM_DATA(const Type, name, Type, READ)
#define GFT_SYSTEM_write(Type, name) GFT_SYSTEM_DATA(Type, name, Type, WRITE)
#define GFT_SYSTEM_DATA(Qualified, name, Type, access) \
    (, Qualified *name), (Qualified *name = (Qualified *)*gft_next++;), (, name + gft_row), \
    (GFT_TERM(access, Type),), ()
#define GFT_SYSTEM_with(Type)    (), (gft_next++;), (), (GFT_TERM(WITH, Type),), ()
#define GFT_SYSTEM_without(Type) (), (gft_next++;), (), (GFT_TERM(WITHOUT, Type),), ()
#define GFT_SYSTEM_every_frame   (), (), (), (), (| 1)
#define GFT_SYSTEM_serial        (), (), (), (), (| 2)
// clang-format on

#endif
