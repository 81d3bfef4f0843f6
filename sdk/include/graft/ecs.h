// Entities, components, queries and observers. Any described struct is a component. Systems are in
// <graft/system.h>.
#ifndef GRAFT_ECS_H
#define GRAFT_ECS_H

#include <graft/frame.h>
#include <graft/log.h>

GFT_HANDLE(gft_entity);
GFT_HANDLE(gft_query);

// A component that holds nothing, and takes no memory.
#define GFT_TAG(Type) GFT_STRUCT(Type, (foreign(struct gft_tag), unused))

static inline bool gft_is_tag(const gft_type *type) {
    return type->count == 1 && type->fields && type->fields[0].target &&
           strcmp(type->fields[0].target, "struct gft_tag") == 0;
}

enum { GFT_MAX_TERMS = 16 };

typedef enum gft_access {
    GFT_ACCESS_READ,
    GFT_ACCESS_WRITE,
    GFT_ACCESS_WITH,        // the entity has it, and it is not looked at
    GFT_ACCESS_WITHOUT,     // the entity lacks it
    GFT_ACCESS_MAYBE_READ,  // the column is NULL where the entities lack it
    GFT_ACCESS_MAYBE_WRITE, // likewise
    GFT_ACCESS_CHANGED,     // as WITH, and it may have changed; of several such terms, any one
    GFT_ACCESS_SINGLETON,   // the column is the singleton's one value, for reading
    GFT_ACCESS_LOOKS_UP,    // matches all: a system reads it from other entities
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
    float dt;        // in a system: the time that its phase covers
    uint64_t cursor; // where the query goes on; 0 to begin
    uint64_t since;  // for CHANGED terms: a value of gft_ecs->checkpoint, or 0 for all
    const gft_entity *entities;
    void *columns[GFT_MAX_TERMS];
    const gft_type *types[GFT_MAX_TERMS]; // of the columns
    GFT_SPARE(2);
} gft_block;

typedef void (*gft_block_fn)(const gft_block *block);
typedef void (*gft_block_visit_fn)(const gft_block *block, void *context);

// What GFT_SYSTEM writes.
typedef struct gft_system {
    uint32_t struct_size;
    const char *name;
    const gft_term *terms;
    uint32_t term_count;
    gft_block_fn run;
    gft_block_fn run_avx2; // optional: the same results, compiled for AVX2
    gft_phase phase;       // from GFT_PHASE_INPUT to GFT_PHASE_RENDER; zero is GFT_PHASE_STEP
    bool serial;           // run on the main thread alone, in order
    const char *before;    // optional: the names of systems, separated by spaces
    const char *after;
} gft_system;
GFT_DESCRIPTOR(gft_system, after);

typedef struct gft_system_info {
    const char *name;
    gft_module owner;
    gft_phase phase;
    uint32_t wave;        // systems with the same one run together
    uint64_t nanoseconds; // that it took when it last ran, summed over the threads
    GFT_SPARE(2);
} gft_system_info;

typedef enum gft_observer_kind {
    GFT_ON_ADD,    // after the entity has gained the component
    GFT_ON_SET,    // after gft_set, gft_ecs->modified, or a batch that gives values
    GFT_ON_REMOVE, // before the entity loses it, or is destroyed
} gft_observer_kind;

// What GFT_OBSERVER writes.
typedef struct gft_observer {
    uint32_t struct_size;
    const char *name;
    const gft_type *const *type;
    gft_observer_kind kind;
    void (*notice)(const gft_entity *entities, void *values, uint32_t count);
} gft_observer;
GFT_DESCRIPTOR(gft_observer, notice);

// Entities in memory that belongs to the ECS.
typedef struct gft_entity_list {
    const gft_entity *items;
    uint32_t count;
} gft_entity_list;

typedef struct gft_batch_column {
    const gft_type *type;
    const void *values; // one for each entity, which are copied deeply; NULL for the defaults
} gft_batch_column;

// Entities to be made at once.
typedef struct gft_batch {
    uint32_t struct_size;
    uint32_t count;
    const gft_batch_column *columns;
    uint32_t column_count;
    bool unobserved;      // observers are not told
    gft_entity *entities; // optional: receives them
    gft_module owner;     // null is the calling module
} gft_batch;
GFT_DESCRIPTOR(gft_batch, owner);

// Main thread, systems and observers. The calls that change nothing, and `get`, also work in frame
// jobs. In a system or an observer, and after `defer`, the calls from `create` to `modified` are
// noted and carried out afterwards; whoever made them sees their result at once in `alive`, `get`
// and `read`.
// A pointer to a component lasts until an entity or component is next made or removed.
GFT_INTERFACE(ecs, 1,
    // An entity that belongs to the calling module; null if memory ran out.
    (gft_entity, create, (void)),
    // The same, straight into its final table, with one value or the defaults for each column.
    (gft_entity, create_with, (const gft_batch_column *columns, uint32_t count)),
    // Makes all of them in their final table, or none if memory ran out.
    (bool, create_batch, (const gft_batch *batch)),
    // A null entity is passed over; a stale one is an error in the log, as it is for `remove`.
    (void, destroy, (gft_entity entity)),
    // The component, added with its defaults if the entity lacked it. NULL, with an error in the
    // log, if the entity is stale or memory ran out.
    (void *, add, (gft_entity entity, const gft_type *type)),
    // Adds or replaces the component with a deep copy of `value`, which is not itself in the world.
    (bool, set, (gft_entity entity, const gft_type *type, const void *value)),
    (void, remove, (gft_entity entity, const gft_type *type)),
    // Tells the component's GFT_ON_SET observers of a write through a pointer.
    (void, modified, (gft_entity entity, const gft_type *type)),

    (bool, alive, (gft_entity entity)),
    // NULL if the entity lacks it or is stale. `get` counts as a change of the component, so write
    // through its pointer at once, and do not keep it for a later frame.
    (void *, get, (gft_entity entity, const gft_type *type)),
    (const void *, read, (gft_entity entity, const gft_type *type)),
    // The type of the entity's component number `index`, in the order of their names; NULL past the
    // last.
    (const gft_type *, component, (gft_entity entity, uint32_t index)),
    // Null for a stale entity.
    (gft_module, owner, (gft_entity entity)),
    (uint32_t, count, (void)),
    // The component of the one entity that has it. If none has, one is made, which no module owns;
    // but while changes are deferred the result is then NULL.
    (void *, singleton, (const gft_type *type)),
    // Keeps the component outside the tables from now on, which makes adding and removing it quick,
    // and queries of it slower. Call from `init` or `attach`.
    (void, make_sparse, (const gft_type *type)),

    // A cached query, which lasts as long as the world. Equal terms give the same one. With no
    // terms it matches every entity.
    (gft_query, query, (const gft_term *terms, uint32_t count)),
    // Fills in the next block that matches: `for (gft_block b = {0}; gft_ecs->next(query, &b);)`.
    (bool, next, (gft_query query, gft_block *block)),
    // Visits every block that matches, now, on all workers and under the rules of a system. `since`
    // is as in gft_block. False if a visit did not return normally.
    (bool, parallel_each, (gft_query query, uint64_t since, gft_block_visit_fn visit,
                           void *context)),
    // A moment, for asking later what has changed since.
    (uint64_t, checkpoint, (void)),

    // Call these two from `attach`.
    (void, system, (const gft_system *system)),
    (void, observe, (const gft_observer *observer)),
    // The systems in the order they run; false past the last.
    (bool, system_at, (uint32_t index, gft_system_info *info)),

    // Changes made between these two wait for `apply`, so a loop over `next` may make them. The
    // pairs nest. Main thread.
    (void, defer, (void)),
    (void, apply, (void)),
    (bool, deferring, (void)),
    // Changes whenever entities or components come, go or move. While it stays the same, pointers
    // to components stay good.
    (uint64_t, version, (void)),
    // Whether the world's structure may be changed here and at once. If not, an error that names
    // `action`, a string literal, is logged. For modules that keep structure of their own.
    (bool, may_change, (const char *action)),

    // For saves. Every entity's index is below this.
    (uint32_t, index_limit, (void)),
    // The id that the creation after `skipped` others will reuse; null if it will take a new index.
    (gft_entity, vacancy, (uint32_t skipped)),
    // Destroys every entity, unobserved, and has the next `count` creations give these ids. False,
    // with the world as it was, if an id is repeated or impossible or memory ran out.
    (bool, rewind, (const gft_entity *ids, uint32_t count, gft_error *error)),
    // The entity that has this index now, or null.
    (gft_entity, entity_at, (uint32_t index)),

    // What gft_set calls: as `set`, after gft_types->complete has filled in the defaults of the
    // fields that `initializer` leaves out. With NULL for that, it is `set`.
    (bool, set_fields, (gft_entity entity, const gft_type *type, void *value,
                        const char *initializer)),
    // Has an entity go and return with a module that is leaving the run, whoever owns it. Call it
    // only from a `leave` hook of <graft/parking.h>. False if either is stale or memory ran out.
    (bool, park, (gft_module module, gft_entity entity)),
    // Lists the entities that have lost the component, or been destroyed with it, since a value of
    // `checkpoint`. One may be listed twice, or have gained it again. False if that cannot be told:
    // on the first call for a type, after the world was replaced, or if `since` is more than 16
    // frames and 1,024 removals ago. Then forget what you know of the component's entities, and read
    // them all again. The list is valid until the next removal. Main thread, outside systems.
    (bool, removed, (const gft_type *type, uint64_t since, gft_entity_list *list)));

#define gft_add(entity, Component) ((Component *)gft_ecs->add(entity, gft_type_of(Component)))
#define gft_get(entity, Component) ((Component *)gft_ecs->get(entity, gft_type_of(Component)))
#define gft_read(entity, Component) \
    ((const Component *)gft_ecs->read(entity, gft_type_of(Component)))
#define gft_remove(entity, Component) gft_ecs->remove(entity, gft_type_of(Component))
#define gft_singleton(Component) ((Component *)gft_ecs->singleton(gft_type_of(Component)))
// Adds or replaces the component, from an initialiser: `gft_set(e, gft_transform, .position = p)`.
// The fields that it leaves out take their defaults, at every depth.
#ifdef __cplusplus
#define gft_set(entity, Component, ...) \
    gft_ecs->set_fields( \
        entity, gft_type_of(Component), gft_address_of(Component{__VA_ARGS__}), \
        sizeof gft_is_copy<Component>({{__VA_ARGS__}}, 0) > 1 ? NULL : GFT_QUOTE(__VA_ARGS__))
template <class T> T *gft_address_of(T &&temporary) {
    return &temporary;
}
// C++ also takes one whole value as an initialiser, which leaves nothing out. Only that can make a
// gft_copy_of, and so chooses the overload whose result is larger.
template <class T> struct gft_copy_of {
    template <class U, char = sizeof(char[__is_base_of(T, U) ? 1 : -1])> gft_copy_of(const U &);
};
template <class T> struct gft_braced { T value; };
template <class T> int gft_is_copy(gft_braced<gft_copy_of<T>>, int);
template <class T> char gft_is_copy(gft_braced<T>, long);
#else
#define gft_set(entity, Component, ...) \
    gft_ecs->set_fields(entity, gft_type_of(Component), &(Component){__VA_ARGS__}, \
                        GFT_QUOTE(__VA_ARGS__))
#endif

// The number of entities that have the component. Main thread, outside systems.
#define gft_how_many(Component) gft_how_many_of(&gft_type_of(Component))
static inline uint32_t gft_how_many_of(const gft_type *const *type) {
    const gft_term term = {type, GFT_ACCESS_WITH};
    const gft_query matching = gft_ecs->query(&term, 1);
    uint32_t count = 0;
    gft_block block;
    memset(&block, 0, sizeof block);
    while (gft_ecs->next(matching, &block)) {
        count += block.count;
    }
    return count;
}

// The column of term number `term`. Naming the wrong type fails an assertion.
#define gft_column(block, Component, term) \
    (GFT_ASSERT((block)->types[term]->layout == gft_type_of(Component)->layout), \
     (Component *)(block)->columns[term])

// Defines the observer `name`, where `change` is ADD, SET or REMOVE. The body that follows sees
// `entity` and `Component *value`.
#define GFT_OBSERVER(name, change, Component, value) \
    GFT_INLINE void name##_one(gft_entity entity, Component *value); \
    static void name##_batch(const gft_entity *entities, void *values, uint32_t count) { \
        const size_t step = count > 1 && !gft_is_tag(gft_type_of(Component)); \
        for (uint32_t i = 0; i < count; i++) { \
            name##_one(entities[i], (Component *)values + i * step); \
        } \
    } \
    static const gft_observer name = {sizeof(gft_observer), #name, &gft_type_of(Component), \
                                      GFT_ON_##change, name##_batch}; \
    GFT_INLINE void name##_one(GFT_UNUSED gft_entity entity, GFT_UNUSED Component *value)

#endif
