// Entities, components and queries. Any described struct is a component. Systems are in
// <graft/system.h>.
#ifndef GRAFT_ECS_H
#define GRAFT_ECS_H

#include <graft/frame.h>
#include <graft/log.h>

GFT_HANDLE(gft_entity);
GFT_HANDLE(gft_query);

enum { GFT_MAX_TERMS = 16 };

typedef enum gft_access {
    GFT_ACCESS_READ,
    GFT_ACCESS_WRITE,
    GFT_ACCESS_WITH,    // the entity has it, and it is not looked at
    GFT_ACCESS_WITHOUT, // the entity lacks it
} gft_access;

typedef struct gft_term {
    const gft_type *const *type; // &gft_type_of(Component)
    gft_access access;
} gft_term;

#define GFT_TERM(access, Component) \
    { &gft_type_of(Component), GFT_ACCESS_##access }

// Entities that lie together, with a column for each term that is read or written.
typedef struct gft_block {
    uint32_t count;
    uint32_t cursor; // where the query goes on; 0 to begin
    float dt;        // in a system: the time that its phase covers
    const gft_entity *entities;
    void *columns[GFT_MAX_TERMS];
    const gft_type *types[GFT_MAX_TERMS]; // of the columns
} gft_block;

typedef void (*gft_block_fn)(const gft_block *block);
typedef void (*gft_block_visit_fn)(const gft_block *block, void *context);

// What GFT_SYSTEM writes.
typedef struct gft_system {
    uint32_t size;
    const char *name;
    const gft_term *terms;
    uint32_t term_count;
    gft_block_fn run;
    gft_block_fn run_avx2; // optional: the same results, compiled for AVX2
    bool every_frame;      // run in GFT_PHASE_UPDATE instead of in each fixed step
    bool serial;           // run on the main thread alone, in order
} gft_system;

// Main thread. `alive`, `get`, `component`, `count` and `next` also work in systems and frame jobs.
// Entities, components and queries cannot be made or removed while a system runs: post an event
// and do it in a listener.
// A pointer to a component lasts until an entity or component is next made or removed.
GFT_INTERFACE(ecs, 1,
    // An entity that belongs to the calling module; null if memory ran out.
    (gft_entity, create, (void)),
    // A null entity is passed over; a stale one is an error in the log, as it is for `remove`.
    (void, destroy, (gft_entity entity)),
    (bool, alive, (gft_entity entity)),
    // The component, added with its defaults if the entity lacked it. NULL, with an error in the
    // log, if the entity is stale or memory ran out.
    (void *, add, (gft_entity entity, const gft_type *type)),
    (void, remove, (gft_entity entity, const gft_type *type)),
    // NULL if the entity lacks it or is stale.
    (void *, get, (gft_entity entity, const gft_type *type)),
    // The type of the entity's component number `index`, in the order of their names; NULL past the
    // last.
    (const gft_type *, component, (gft_entity entity, uint32_t index)),
    (uint32_t, count, (void)),

    // A cached query, which lasts as long as the world. Equal terms give the same one. With no
    // terms it matches every entity.
    (gft_query, query, (const gft_term *terms, uint32_t count)),
    // Fills in the next block that matches: `for (gft_block b = {0}; gft_ecs->next(query, &b);)`.
    (bool, next, (gft_query query, gft_block *block)),

    // Systems run in the order they were registered, each spread over all workers. Call from
    // `attach`.
    (void, system, (const gft_system *system)),

    // Visits every block that matches, now, on all workers and under the rules of a system. False
    // if a visit did not return normally.
    (bool, parallel_each, (gft_query query, gft_block_visit_fn visit, void *context)),
    // Changes whenever entities or components come, go or move. While it stays the same, pointers
    // to components stay good.
    (uint64_t, version, (void)),
    // Whether the world's structure may be changed here and now. If not, an error that names
    // `action`, a string literal, is logged. For modules that keep structure of their own.
    (bool, may_change, (const char *action)));

#define gft_add(entity, Component) ((Component *)gft_ecs->add(entity, gft_type_of(Component)))
#define gft_get(entity, Component) ((Component *)gft_ecs->get(entity, gft_type_of(Component)))
#define gft_remove(entity, Component) gft_ecs->remove(entity, gft_type_of(Component))

// The column of term number `term`. Naming the wrong type fails an assertion.
#define gft_column(block, Component, term) \
    (GFT_ASSERT((block)->types[term]->layout == gft_type_of(Component)->layout), \
     (Component *)(block)->columns[term])

#endif
