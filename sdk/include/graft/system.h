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

// How it works. You need none of this to write a system. The example above expands to:
//
//     GFT_INLINE void fall_row(float dt, gft_entity entity, Velocity *v, const Mass *m);
//
//     static void fall_block(const gft_block *gft_in) {
//         void *const *gft_next = gft_in->columns;      // one column for each term, in order
//         Velocity *v = (Velocity *)*gft_next++;        // write(Velocity, v)
//         const Mass *m = (const Mass *)*gft_next++;    // read(Mass, m)
//         gft_next++;                                   // without(Anchor) has no data
//         const gft_entity *gft_entities = gft_in->entities;
//         const size_t gft_count = gft_in->count;
//         const float gft_dt = gft_in->dt;
//         for (size_t gft_row = 0; gft_row < gft_count; gft_row++) {
//             fall_row(gft_dt, gft_entities[gft_row], v + gft_row, m + gft_row);
//         }
//     }
//     static void fall_avx2(const gft_block *gft_in) { /* that loop again, compiled for AVX2 */ }
//
//     static const gft_term fall_terms[] = {
//         GFT_TERM(WRITE, Velocity), GFT_TERM(READ, Mass), GFT_TERM(WITHOUT, Anchor),
//     };
//     static const gft_system fall = {
//         sizeof(gft_system), "fall", fall_terms, 3, fall_block, fall_avx2,
//         0 /* phase */, false /* serial */, "" /* before */, "" /* after */};
//
//     GFT_INLINE void fall_row(float dt, gft_entity entity, Velocity *v, const Mass *m)
//
// The braces that you write after the macro become the body of that last line. It is inlined into
// the loop, so the ECS makes one call for each block, and the compiler can vectorise across rows.
//
// One clause adds text in several of those places. So each clause is a macro, named GFT_SYSTEM_ and
// its keyword, that gives a list of seven parts. Each part is in parentheses, since it may hold
// commas, and `()` adds nothing:
//
//     Part       Goes into                  write(Velocity, v) gives
//     PARAMETER  fall_row's parameters      , Velocity *v
//     COLUMN     the lines before the loop  Velocity *v = (Velocity *)*gft_next++;
//     ARGUMENT   the call of fall_row       , v + gft_row
//     TERM       fall_terms                 GFT_TERM(WRITE, Velocity),
//     FLAG       `phase` and `serial`       nothing; `serial` gives | 1
//     BEFORE     `before`                   nothing; before(land) gives "land" " "
//     AFTER      `after`                    nothing; after(jump) gives "jump" " "
//
// GFT_SYSTEM_PARTS(PART, clauses) writes out one part of every clause. For one clause, it goes:
//
//     GFT_SYSTEM_PART(GFT_PICK_ARGUMENT, write(Velocity, v))    pastes GFT_SYSTEM_ to the clause
//     GFT_CALL(GFT_PICK_ARGUMENT, GFT_SYSTEM_write(Velocity, v))    expands that to seven parts
//     GFT_PICK_ARGUMENT((...), (...), (, v + gft_row), (...), (), (), ())    keeps the third
//     , v + gft_row
//
// The flags are or-ed into one number, whose lowest bit is `serial` and whose other bits are the
// phase. The names after `before` and `after` are adjacent string literals, which C joins into one.
// A misspelt clause shows in the compiler's errors as a GFT_PICK_ macro with too few arguments.

// clang-format off

// Defines the gft_system `name`, whose body follows in braces and runs for each entity that matches
// the clauses. The body sees `dt`, `entity`, and a pointer for each clause that names one. It runs
// on many threads at once, so it writes only through those pointers, unless it is `serial`. Use it
// at file scope, and register it in `attach` with `gft_ecs->system(&name)`. The clauses are listed
// at the top of <graft/system.h>.
#define GFT_SYSTEM(name, ...) \
    GFT_INLINE void name##_row(float dt, gft_entity entity \
                               GFT_SYSTEM_PARTS(PARAMETER, __VA_ARGS__)); \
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

// Internal: the body of a system's block function. It names the columns, and calls the row function
// for each entity.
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
// Internal: defines a second block function, which is compiled for AVX2.
#define GFT_SYSTEM_AVX2(name, ...) \
    __attribute__((target("avx2"))) static void name##_avx2(const gft_block *gft_in) { \
        GFT_SYSTEM_LOOP(name, __VA_ARGS__) \
    }
// Internal: the system's `run_avx2`.
#define GFT_SYSTEM_AVX2_NAME(name) name##_avx2
#else
// Internal: this build has no block function for AVX2.
#define GFT_SYSTEM_AVX2(name, ...)
// Internal: the system's `run_avx2`, which this build lacks.
#define GFT_SYSTEM_AVX2_NAME(name) NULL
#endif

// Internal: writes out one of the seven parts, such as PARAMETER, of every clause.
#define GFT_SYSTEM_PARTS(part, ...) GFT_EACH(GFT_SYSTEM_PART, GFT_PICK_##part, __VA_ARGS__)
// Internal: expands one clause to its seven parts, and has the macro `pick` keep one of them.
#define GFT_SYSTEM_PART(pick, clause) GFT_CALL(pick, GFT_SYSTEM_##clause)
// Internal: keeps what a clause adds to the row function's parameters.
#define GFT_PICK_PARAMETER(parameter, column, argument, term, flag, before, after) \
    GFT_UNWRAP parameter
// Internal: keeps the statement by which a clause takes or skips its column.
#define GFT_PICK_COLUMN(parameter, column, argument, term, flag, before, after) \
    GFT_UNWRAP column
// Internal: keeps what a clause adds to the call of the row function.
#define GFT_PICK_ARGUMENT(parameter, column, argument, term, flag, before, after) \
    GFT_UNWRAP argument
// Internal: keeps the gft_term that a clause adds to the query.
#define GFT_PICK_TERM(parameter, column, argument, term, flag, before, after) \
    GFT_UNWRAP term
// Internal: keeps the bits that a clause adds for `phase` and `serial`.
#define GFT_PICK_FLAG(parameter, column, argument, term, flag, before, after) \
    GFT_UNWRAP flag
// Internal: keeps the name that a clause adds to `before`.
#define GFT_PICK_BEFORE(parameter, column, argument, term, flag, before, after) \
    GFT_UNWRAP before
// Internal: keeps the name that a clause adds to `after`.
#define GFT_PICK_AFTER(parameter, column, argument, term, flag, before, after) \
    GFT_UNWRAP after

// The clause read(T, name): the entity has T, and the body sees it as `const T *name`.
#define GFT_SYSTEM_read(T, name)  GFT_SYSTEM_DATA(const T, name, T, READ, name + gft_row)
// The clause write(T, name): the entity has T, and the body sees it as `T *name`.
#define GFT_SYSTEM_write(T, name) GFT_SYSTEM_DATA(T, name, T, WRITE, name + gft_row)
// The clause maybe_read(T, name): the body sees `const T *name`, or NULL if the entity lacks T.
#define GFT_SYSTEM_maybe_read(T, name) \
    GFT_SYSTEM_DATA(const T, name, T, MAYBE_READ, name ? name + gft_row : NULL)
// The clause maybe_write(T, name): the body sees `T *name`, or NULL if the entity lacks T.
#define GFT_SYSTEM_maybe_write(T, name) \
    GFT_SYSTEM_DATA(T, name, T, MAYBE_WRITE, name ? name + gft_row : NULL)
// The clause singleton(T, name): the body sees the singleton T as `const T *name`. It is made if
// there is none.
#define GFT_SYSTEM_singleton(T, name) GFT_SYSTEM_DATA(const T, name, T, SINGLETON, name)
// Internal: the seven parts of a clause that gives the body a pointer, which is `argument`.
#define GFT_SYSTEM_DATA(Qualified, name, T, access, argument) \
    (, Qualified *name), (Qualified *name = (Qualified *)*gft_next++;), (, argument), \
    (GFT_TERM(access, T),), (), (), ()

// The clause with(T): the entity has T, which the body does not see.
#define GFT_SYSTEM_with(T)     GFT_SYSTEM_FILTER(T, WITH)
// The clause without(T): the entity lacks T.
#define GFT_SYSTEM_without(T)  GFT_SYSTEM_FILTER(T, WITHOUT)
// The clause changed(T): the entity has T, and it may have changed since the system last ran.
#define GFT_SYSTEM_changed(T)  GFT_SYSTEM_FILTER(T, CHANGED)
// The clause looks_up(T): the body reads T from other entities, with gft_read.
#define GFT_SYSTEM_looks_up(T) GFT_SYSTEM_FILTER(T, LOOKS_UP)
// Internal: the seven parts of a clause that adds a term, but gives the body no pointer.
#define GFT_SYSTEM_FILTER(T, access) (), (gft_next++;), (), (GFT_TERM(access, T),), (), (), ()

// The clause phase(P): the system runs once a frame, in INPUT, UPDATE, TRANSFORMS or RENDER,
// instead of in each fixed step.
#define GFT_SYSTEM_phase(name)  (), (), (), (), (| GFT_PHASE_##name * 2), (), ()
// The clause serial: the system runs on the main thread alone, and may write to other entities.
#define GFT_SYSTEM_serial       (), (), (), (), (| 1), (), ()
// The clause before(system): this system runs before any module's system of that name.
#define GFT_SYSTEM_before(name) (), (), (), (), (), (#name " "), ()
// The clause after(system): this system runs after any module's system of that name.
#define GFT_SYSTEM_after(name)  (), (), (), (), (), (), (#name " ")
// clang-format on

#endif
