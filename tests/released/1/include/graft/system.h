// GFT_SYSTEM: a function that runs for every entity with certain components.
//
//     GFT_SYSTEM(fall, write(Velocity, v), read(Mass, m), without(Anchor)) {
//         v->y -= m->weight * dt;
//     }
//     gft_ecs->system(&fall); // in attach
//
// The body sees `dt`, `entity`, and a pointer for each clause that names one. It runs on many
// threads at once, so it writes only through those pointers. The clauses are:
//
//     read(T, name), write(T, name)              the entity has T
//     maybe_read(T, name), maybe_write(T, name)  NULL if the entity lacks T
//     with(T), without(T)                        the entity has, or lacks, T
//     changed(T)           T may have changed since the system last ran
//     singleton(T, name)   the singleton, for reading
//     looks_up(T)          the body reads T from other entities, with gft_read
//     phase(UPDATE)        INPUT, UPDATE, TRANSFORMS or RENDER, instead of each fixed step
//     before(system), after(system)
//     serial               on the main thread alone, where it may also write to other entities
//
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
        GFT_SYSTEM_AVX2_NAME(name), (gft_phase)((0 GFT_SYSTEM_PARTS(FLAG, __VA_ARGS__)) / 2), \
        (0 GFT_SYSTEM_PARTS(FLAG, __VA_ARGS__)) % 2 != 0, \
        "" GFT_SYSTEM_PARTS(BEFORE, __VA_ARGS__), "" GFT_SYSTEM_PARTS(AFTER, __VA_ARGS__)}; \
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

// A clause has seven parts, which the macros above pick by name.
#define GFT_SYSTEM_PARTS(part, ...) GFT_EACH(GFT_SYSTEM_PART, GFT_PICK_##part, __VA_ARGS__)
#define GFT_SYSTEM_PART(pick, clause) GFT_CALL(pick, GFT_SYSTEM_##clause)
#define GFT_PICK_PARAMETER(parameter, column, argument, term, flag, before, after) GFT_UNWRAP parameter
#define GFT_PICK_COLUMN(parameter, column, argument, term, flag, before, after) GFT_UNWRAP column
#define GFT_PICK_ARGUMENT(parameter, column, argument, term, flag, before, after) GFT_UNWRAP argument
#define GFT_PICK_TERM(parameter, column, argument, term, flag, before, after) GFT_UNWRAP term
#define GFT_PICK_FLAG(parameter, column, argument, term, flag, before, after) GFT_UNWRAP flag
#define GFT_PICK_BEFORE(parameter, column, argument, term, flag, before, after) GFT_UNWRAP before
#define GFT_PICK_AFTER(parameter, column, argument, term, flag, before, after) GFT_UNWRAP after

#define GFT_SYSTEM_read(T, name)  GFT_SYSTEM_DATA(const T, name, T, READ, name + gft_row)
#define GFT_SYSTEM_write(T, name) GFT_SYSTEM_DATA(T, name, T, WRITE, name + gft_row)
#define GFT_SYSTEM_maybe_read(T, name) \
    GFT_SYSTEM_DATA(const T, name, T, MAYBE_READ, name ? name + gft_row : NULL)
#define GFT_SYSTEM_maybe_write(T, name) \
    GFT_SYSTEM_DATA(T, name, T, MAYBE_WRITE, name ? name + gft_row : NULL)
#define GFT_SYSTEM_singleton(T, name) GFT_SYSTEM_DATA(const T, name, T, SINGLETON, name)
#define GFT_SYSTEM_DATA(Qualified, name, T, access, argument) \
    (, Qualified *name), (Qualified *name = (Qualified *)*gft_next++;), (, argument), \
    (GFT_TERM(access, T),), (), (), ()

#define GFT_SYSTEM_with(T)     GFT_SYSTEM_FILTER(T, WITH)
#define GFT_SYSTEM_without(T)  GFT_SYSTEM_FILTER(T, WITHOUT)
#define GFT_SYSTEM_changed(T)  GFT_SYSTEM_FILTER(T, CHANGED)
#define GFT_SYSTEM_looks_up(T) GFT_SYSTEM_FILTER(T, LOOKS_UP)
#define GFT_SYSTEM_FILTER(T, access) (), (gft_next++;), (), (GFT_TERM(access, T),), (), (), ()

#define GFT_SYSTEM_phase(name)  (), (), (), (), (| GFT_PHASE_##name * 2), (), ()
#define GFT_SYSTEM_serial       (), (), (), (), (| 1), (), ()
#define GFT_SYSTEM_before(name) (), (), (), (), (), (#name " "), ()
#define GFT_SYSTEM_after(name)  (), (), (), (), (), (), (#name " ")
// clang-format on

#endif
