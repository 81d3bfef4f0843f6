// Entities, components, queries and observers. Any described struct is a component. Systems are in
// <graft/system.h>.
#ifndef GRAFT_ECS_H
#define GRAFT_ECS_H

#include <graft/frame.h>
#include <graft/log.h>

// An entity. The handle is stale once the entity has been destroyed, and zero is null.
GFT_HANDLE(gft_entity);
// A cached query, from gft_ecs->query. It lasts as long as the world, and is never freed.
GFT_HANDLE(gft_query);

// Declares a tag: a component that holds nothing, and takes no memory. Use it at file scope.
#define GFT_TAG(Type) GFT_STRUCT(Type, (foreign(struct gft_tag), unused))

// Whether the type was declared with GFT_TAG.
static inline bool gft_is_tag(const gft_type *type) {
    return type->count == 1 && type->fields && type->fields[0].target &&
           strcmp(type->fields[0].target, "struct gft_tag") == 0;
}

// The most terms that a query or a system may have.
enum { GFT_MAX_TERMS = 16 };

// What a term of a query asks of a component.
typedef enum gft_access {
    GFT_ACCESS_READ,        // the entity has it, and its column is read
    GFT_ACCESS_WRITE,       // the entity has it, and its column is written
    GFT_ACCESS_WITH,        // the entity has it, and it is not looked at
    GFT_ACCESS_WITHOUT,     // the entity lacks it
    GFT_ACCESS_MAYBE_READ,  // optional, for reading: the column is NULL where entities lack it
    GFT_ACCESS_MAYBE_WRITE, // optional, for writing: the column is NULL where entities lack it
    GFT_ACCESS_CHANGED,     // the entity has it, and it or another CHANGED one may have changed
    GFT_ACCESS_SINGLETON,   // the column is the singleton's one value, for reading
    GFT_ACCESS_LOOKS_UP,    // matches every entity: a system reads it from other entities
} gft_access;

// One condition of a query: a component, and how it is used. GFT_TERM makes one.
typedef struct gft_term {
    const gft_type *const *type; // &gft_type_of(Component)
    gft_access access;
} gft_term;

// The initialiser of a gft_term. `access` is a gft_access without its prefix: `GFT_TERM(READ,
// gft_transform)`.
#define GFT_TERM(access, Component) \
    { &gft_type_of(Component), GFT_ACCESS_##access }

// Entities that match a query and lie together in memory, with a column for each term that is read
// or written. The ECS owns what it points to, which is valid until gft_ecs->version changes.
typedef struct gft_block {
    uint32_t count;
    float dt;                     // in a system: the time that its phase covers
    uint64_t cursor;              // where the query goes on; 0 to begin
    uint64_t since;               // for CHANGED terms: a value of gft_ecs->checkpoint, or 0 for all
    const gft_entity *entities;   // `count` of them
    void *columns[GFT_MAX_TERMS]; // by term; gft_column gives one its type
    const gft_type *types[GFT_MAX_TERMS]; // of the columns, as gft_types->shortest gives them
    GFT_SPARE(2);
} gft_block;

// A system's loop over one block. It runs on any worker, unless the system is serial.
typedef void (*gft_block_fn)(const gft_block *block);
// What gft_ecs->parallel_each calls for each block, on any worker, with the caller's `context`.
typedef void (*gft_block_visit_fn)(const gft_block *block, void *context);

// Describes a system for gft_ecs->system. GFT_SYSTEM, in <graft/system.h>, writes one for you.
typedef struct gft_system {
    uint32_t struct_size;
    const char *name;
    const gft_term *terms;
    uint32_t term_count;
    gft_block_fn run;      // called for each block that matches the terms
    gft_block_fn run_avx2; // optional: the same results, compiled for AVX2
    gft_phase phase;       // from GFT_PHASE_INPUT to GFT_PHASE_RENDER; zero is GFT_PHASE_STEP
    bool serial;           // run on the main thread alone, in order
    const char *before;    // optional: the systems that this one runs before, separated by spaces
    const char *after;     // optional: the systems that this one runs after, separated by spaces
} gft_system;
GFT_DESCRIPTOR(gft_system, after);

// What gft_ecs->system_at reports of one system.
typedef struct gft_system_info {
    const char *name;
    gft_module owner;
    gft_phase phase;
    uint32_t wave;        // systems with the same one run together
    uint64_t nanoseconds; // that it took when it was last timed, summed over the threads
    GFT_SPARE(2);
} gft_system_info;

// The change of a component that an observer is called for.
typedef enum gft_observer_kind {
    GFT_ON_ADD,    // after the entity has gained the component
    GFT_ON_SET,    // after gft_set, gft_ecs->modified, or a batch that gives values
    GFT_ON_REMOVE, // before the entity loses it, or is destroyed
} gft_observer_kind;

// Describes an observer for gft_ecs->observe. GFT_OBSERVER writes one for you.
typedef struct gft_observer {
    uint32_t struct_size;
    const char *name;
    const gft_type *const *type; // &gft_type_of(Component)
    gft_observer_kind kind;
    // Called on the main thread with `count` entities and an array of their values, which last for
    // the call. Its changes to the world are deferred until it has returned.
    void (*notice)(const gft_entity *entities, void *values, uint32_t count);
} gft_observer;
GFT_DESCRIPTOR(gft_observer, notice);

// A change of the hierarchy that gft_ecs->enqueue defers. Only the hierarchy's module gives its
// members a meaning.
typedef struct gft_hierarchy_change {
    gft_entity entity;
    gft_entity parent;
    const char *name; // interned
    uint32_t kind;
} gft_hierarchy_change;

// The callbacks of the one module that keeps a hierarchy of the entities, as `scene` does. Games do
// not need this. They run on the main thread, and their changes to the world are deferred until
// they have returned.
typedef struct gft_hierarchy_hooks {
    uint32_t struct_size;
    // Carries out changes that gft_ecs->enqueue has deferred. It is called before any later
    // destruction or observer, but later additions may have been made. An entity may have gone.
    void (*apply)(const gft_hierarchy_change *changes, uint32_t count);
    // Destroys what is below a linked entity that was given to gft_ecs->destroy_tree.
    void (*destroy_below)(gft_entity entity);
    // Is told of a linked entity that is about to go, after its observers have been.
    void (*unlink)(gft_entity entity);
    // Optional, and read only if `struct_size` is set: a component whose values the module works
    // out from others. Checksums leave them out.
    const gft_type *derived;
    // Whether the module could work out all values of `derived` again as they are now, so that the
    // capture that is being taken can do without them. It must be set if `derived` is.
    bool (*can_derive)(void);
    const gft_type *member; // optional: the tag of the entities that the module keeps data for
    uint32_t member_bytes;  // about how much, which counts towards the `spawn_limit` setting
} gft_hierarchy_hooks;
GFT_DESCRIPTOR(gft_hierarchy_hooks, unlink);

// A list of entities, in memory that belongs to the ECS.
typedef struct gft_entity_list {
    const gft_entity *items;
    uint32_t count;
} gft_entity_list;

// One component of the entities that gft_ecs->create_batch or gft_ecs->create_with makes.
typedef struct gft_batch_column {
    const gft_type *type;
    const void *values; // one for each entity, which are copied deeply; NULL for the defaults
} gft_batch_column;

// Describes the entities that gft_ecs->create_batch makes. They all have the same components.
typedef struct gft_batch {
    uint32_t struct_size;
    uint32_t count;
    const gft_batch_column *columns;
    uint32_t column_count;
    bool unobserved;      // observers are not called
    gft_entity *entities; // optional: receives the `count` new entities
    gft_module owner;     // null is the calling module
} gft_batch;
GFT_DESCRIPTOR(gft_batch, owner);

// The world: its entities, their components, and the systems and observers that work on them. A
// module gets it with `uses(ecs)`. A call that is made where it is not allowed logs an error, and
// fails.
GFT_INTERFACE(ecs, 1,
    // Makes an entity with no components. It belongs to the calling module, and leaves the run with
    // it. Null, with an error in the log, if memory ran out. Main thread, systems and observers; it
    // may be deferred (see gft_ecs->defer).
    (gft_entity, create, (void)),
    // Makes an entity with `count` components, each from one value or from its defaults. That is
    // quicker than adding them one by one. It belongs to the calling module. Null, with an error in
    // the log, if a component is named twice or memory ran out. Main thread, systems and observers;
    // it may be deferred (see gft_ecs->defer).
    (gft_entity, create_with, (const gft_batch_column *columns, uint32_t count)),
    // Makes many entities with the same components. False, with an error in the log, if a component
    // is named twice or memory ran out; then none has been made, unless the call was deferred. Main
    // thread, systems and observers; it may be deferred (see gft_ecs->defer).
    (bool, create_batch, (const gft_batch *batch)),
    // Destroys the entity, and frees the containers in its components. Its children become roots;
    // gft_scene->destroy destroys them too. A null entity is ignored, and a stale one logs an
    // error. Main thread, systems and observers; it may be deferred (see gft_ecs->defer).
    (void, destroy, (gft_entity entity)),
    // Returns the entity's component, first adding it with its defaults if the entity lacks it. The
    // pointer is valid until an entity or a component is next made or removed. NULL, with an error
    // in the log, if the entity is stale or memory ran out. Main thread, systems and observers; it
    // may be deferred (see gft_ecs->defer).
    (void *, add, (gft_entity entity, const gft_type *type)),
    // Adds or replaces the component with a deep copy of `value`, which must not point into the
    // world, and calls its GFT_ON_SET observers. False, with an error in the log, if the entity is
    // stale or memory ran out. Main thread, systems and observers; it may be deferred (see
    // gft_ecs->defer).
    (bool, set, (gft_entity entity, const gft_type *type, const void *value)),
    // Removes the component, if the entity has it, and frees the containers in it. A null or stale
    // entity logs an error. Main thread, systems and observers; it may be deferred (see
    // gft_ecs->defer).
    (void, remove, (gft_entity entity, const gft_type *type)),
    // Calls the component's GFT_ON_SET observers, after you have written to it through a pointer.
    // It does nothing if the entity lacks the component. Main thread, systems and observers; it may
    // be deferred (see gft_ecs->defer).
    (void, modified, (gft_entity entity, const gft_type *type)),

    // Whether the entity exists, counting the changes that the caller has deferred. False for null.
    // Main thread, systems and frame jobs.
    (bool, alive, (gft_entity entity)),
    // The entity's component, for writing; NULL if the entity lacks it or is stale. The call counts
    // as a change, so write at once, and do not keep the pointer for a later frame. It is valid
    // until an entity or a component is next made or removed. Main thread, systems and frame jobs.
    (void *, get, (gft_entity entity, const gft_type *type)),
    // The entity's component, for reading; NULL if the entity lacks it or is stale. The pointer is
    // valid until an entity or a component is next made or removed. Main thread, systems and frame
    // jobs.
    (const void *, read, (gft_entity entity, const gft_type *type)),
    // The type of the entity's component number `index`, in the order of their names. NULL past the
    // last, or if the entity is stale. Deferred changes do not count. Main thread, systems and
    // frame jobs.
    (const gft_type *, component, (gft_entity entity, uint32_t index)),
    // The module that the entity belongs to. Null if the entity is stale, or belongs to no module.
    // Main thread, systems and frame jobs.
    (gft_module, owner, (gft_entity entity)),
    // The number of entities in the world. Deferred changes do not count. Main thread, systems and
    // frame jobs.
    (uint32_t, count, (void)),
    // The component of the one entity that has it, for writing. If none has it, an entity is made,
    // which no module owns. The pointer is valid until an entity or a component is next made or
    // removed. NULL if memory ran out, or if there is none and changes are being deferred. Main
    // thread, systems and observers.
    (void *, singleton, (const gft_type *type)),
    // Stores the component outside the archetype tables from now on. That makes adding and removing
    // it quick, and queries of it slower. If memory runs out, it logs an error and the component
    // stays in the tables. Call it from `init` or `attach`.
    (void, make_sparse, (const gft_type *type)),

    // The cached query for these terms, which are copied. Equal terms give the same query, and no
    // terms match every entity. Null, with an error in the log, if there are more than
    // GFT_MAX_TERMS, a term reads or writes a tag, or memory ran out. Main thread, outside systems.
    (gft_query, query, (const gft_term *terms, uint32_t count)),
    // Fills in the next block that matches: `for (gft_block b = {0}; gft_ecs->next(query, &b);)`.
    // False after the last, and for a null query. To add or remove entities or components in such a
    // loop, put it between `defer` and `apply`. Main thread, systems and frame jobs.
    (bool, next, (gft_query query, gft_block *block)),
    // Calls `visit` for every block that matches, on all workers and under the rules of a system,
    // and returns when all are done. CHANGED terms match what has changed after `since`, which is a
    // value of `checkpoint`, or 0 for everything. False if the query is null, a visit faulted or
    // memory ran out. Main thread, outside systems, observers and `defer`.
    (bool, parallel_each, (gft_query query, uint64_t since, gft_block_visit_fn visit,
                           void *context)),
    // Marks this moment, for asking later what has changed or been removed since. Pass the result
    // as a `since`. Main thread, outside systems.
    (uint64_t, checkpoint, (void)),

    // Registers a system of the calling module, which then runs in each of its phases. The
    // descriptor is copied. An invalid one logs an error, and does not run. Call it from `attach`,
    // so that each new build registers it again.
    (void, system, (const gft_system *system)),
    // Registers an observer of the calling module. The descriptor is copied. An invalid one logs an
    // error, and is never called. Call it from `attach`, so that each new build registers it again.
    (void, observe, (const gft_observer *observer)),
    // Describes system number `index`, in the order in which they run. False past the last. Systems
    // are timed in one frame of 64, and in each of the 64 frames after this call. Main thread.
    (bool, system_at, (uint32_t index, gft_system_info *info)),

    // Starts deferring changes until the matching `apply`; the pairs nest. Creating, destroying,
    // adding, setting and removing are then recorded and carried out later, as they always are in
    // systems and observers. Whoever made a change sees it at once through `alive`, `get` and
    // `read`. Main thread; in a system it does nothing.
    (void, defer, (void)),
    // Ends a `defer`. The outermost one carries out the deferred changes, in order. With no `defer`
    // to end, it logs an error. Main thread; in a system it does nothing.
    (void, apply, (void)),
    // Whether a change that was asked for here would not be made at once, as in a system, in an
    // observer, or after `defer`. Main thread, systems and frame jobs.
    (bool, deferring, (void)),
    // A number that changes whenever entities or components are made, removed or moved. While it
    // stays the same, pointers to components stay valid. Main thread, systems and frame jobs.
    (uint64_t, version, (void)),
    // Whether entities and components may be made or removed here, and at once. If not, it logs an
    // error that names `action`, which must be a string literal. It is for modules that keep
    // structure of their own in step with the world. Any thread.
    (bool, may_change, (const char *action)),

    // A number above the index of every entity, for sizing an array that is indexed by entity. Main
    // thread, systems and frame jobs.
    (uint32_t, index_limit, (void)),
    // Peeks at the free list: the id that would be reused after `skipped` others. Null if the list
    // is not that long. Saves use it. Main thread.
    (gft_entity, vacancy, (uint32_t skipped)),
    // Destroys every entity without calling observers, and has the next `count` creations return
    // these ids, in order. Restoring a save uses it. False, with the world as it was, if an id is
    // repeated or impossible, or memory ran out. Main thread, outside systems, observers and
    // `defer`.
    (bool, rewind, (const gft_entity *ids, uint32_t count, gft_error *error)),
    // The living entity that has this index; null if there is none. Main thread, systems and frame
    // jobs.
    (gft_entity, entity_at, (uint32_t index)),

    // What gft_set calls. It gives their defaults to the fields of `value` that the source text
    // `initializer` leaves out, and then does what `set` does. With a NULL `initializer` it uses
    // `value` as it is. False, with an error in the log, if the entity is stale or memory ran out.
    // Main thread, systems and observers; it may be deferred (see gft_ecs->defer).
    (bool, set_fields, (gft_entity entity, const gft_type *type, void *value,
                        const char *initializer)),
    // Has an entity leave and return with a module that is leaving the run, whoever owns the
    // entity. False if either is stale, or memory ran out. Call it only from a `leave` hook of
    // <graft/parking.h>.
    (bool, park, (gft_module module, gft_entity entity)),
    // Lists the entities that have lost the component, or been destroyed with it, since a value of
    // `checkpoint`. One may be listed twice, or have gained it again. False if that cannot be told:
    // on the first call for a type, after the world was replaced, or if `since` is more than 16
    // frames and 1,024 removals ago. Then forget what you know of those entities, and read them all
    // again. The list is valid until the next removal. Main thread, outside systems.
    (bool, removed, (const gft_type *type, uint64_t since, gft_entity_list *list)),

    // Registers the calling module as the one that keeps the hierarchy. The descriptor is copied,
    // and one that lacks a callback fails an assertion. If another module is registered, it logs an
    // error. Call it from `attach`.
    (void, hierarchy, (const gft_hierarchy_hooks *hooks)),
    // Defers a change of the hierarchy, in order with the world's. False, with an error in the log,
    // if memory ran out. Systems, observers and after `defer`.
    (bool, enqueue, (const gft_hierarchy_change *change)),
    // Has the hierarchy's hooks called when this living entity is destroyed. Entities that were never
    // linked cost the hierarchy nothing then. It is never deferred. False if memory ran out. Main
    // thread, outside systems.
    (bool, link, (gft_entity entity)),
    // Does what `destroy` does, but first has the hierarchy destroy all that is below the entity.
    // gft_scene->destroy calls it. Main thread, systems and observers; it may be deferred (see
    // gft_ecs->defer).
    (void, destroy_tree, (gft_entity entity)),
    // Whether an observer may be called when an entity gains the component. Main thread.
    (bool, is_observed, (const gft_type *type)),
    // A number that changes whenever a component's struct is edited or an observer is registered.
    // What was worked out from those stays right while it stays the same. Main thread.
    (uint64_t, schema_version, (void)),
    // Says that the caller is about to make this many entities one by one, as a load does, so that
    // it is not taken for a loop with no end. Main thread, outside systems, observers and `defer`.
    (void, expect, (uint32_t count)),
    // As `checkpoint`, for a module that keeps the result where no capture holds it. It stays good
    // when the timeline goes back, but is another each time that a frame is run. Main thread,
    // outside systems.
    (uint64_t, moment, (void)),
    // Lists the entities that have the component now, as gft_each does. The list stays as it is,
    // whatever becomes of them, until the frame ends or a call gives the same `owner`, which is any
    // address. It is empty, with an error in the log, if memory ran out. Main thread, outside systems.
    (gft_entity_list, having, (const gft_type *type, void *owner)));

// Internal to gft_get and gft_read: the entities' records. Each has the generation in its lowest 16
// bits, the table in the next 20, and the row in the rest.
typedef struct gft_record_view {
    const uint64_t *records;
    uint32_t limit; // only lower indices may be looked up here; it is read atomically
} gft_record_view;

// Internal to gft_get and gft_read: one table's column.
typedef struct gft_column_view {
    char *readable; // NULL if it must be asked for
    char *writable; // the same, or NULL if writing must be noted
} gft_column_view;

// Internal to gft_get and gft_read: where a component's values are. The ECS shows only what may be
// taken with no more ado, and is free to show nothing.
typedef struct gft_component_view {
    const gft_record_view *entities;
    const gft_column_view *columns; // by table
    uint32_t count;
} gft_component_view;

// What gft_get and gft_read call. It finds most values with no call of gft_ecs->get or `read`.
GFT_INLINE void *gft_find_component(gft_entity entity, const gft_type *type, size_t size,
                                    bool writes) {
#if defined(__GNUC__) && !defined(__clang_analyzer__)
    const gft_component_view *view = type->view;
    if (GFT_LIKELY(view &&
                   entity.index < __atomic_load_n(&view->entities->limit, __ATOMIC_RELAXED))) {
        const uint64_t record = view->entities->records[entity.index];
        const uint32_t table = (uint32_t)(record >> 16) & 0xfffff;
        if (GFT_LIKELY((uint16_t)record == entity.generation && table < view->count)) {
            char *column = writes ? view->columns[table].writable : view->columns[table].readable;
            if (GFT_LIKELY(column != NULL)) {
                return column + (record >> 36) * size;
            }
        }
    }
#endif
    (void)size;
    return writes ? gft_ecs->get(entity, type) : (void *)gft_ecs->read(entity, type);
}

// Returns the entity's `Component *`, first adding it with its defaults if the entity lacks it.
// NULL if the entity is stale or memory ran out. See gft_ecs->add.
#define gft_add(entity, Component) ((Component *)gft_ecs->add(entity, gft_type_of(Component)))
// The entity's `Component *`, for writing at once; NULL if it lacks one. See gft_ecs->get.
#define gft_get(entity, Component) \
    ((Component *)gft_find_component(entity, gft_type_of(Component), sizeof(Component), true))
// The entity's `const Component *`; NULL if it lacks one. See gft_ecs->read.
#define gft_read(entity, Component) \
    ((const Component *)gft_find_component(entity, gft_type_of(Component), sizeof(Component), \
                                           false))
// Removes the component, if the entity has it. See gft_ecs->remove.
#define gft_remove(entity, Component) gft_ecs->remove(entity, gft_type_of(Component))
// The `Component *` of the one entity that has it, which is made if there is none. See
// gft_ecs->singleton.
#define gft_singleton(Component) ((Component *)gft_ecs->singleton(gft_type_of(Component)))

#ifdef __cplusplus
// Adds or replaces the component, from an initialiser: `gft_set(e, gft_transform, .position = p)`.
// The fields that it leaves out take their defaults, at every depth. False if the entity is stale
// or memory ran out. See gft_ecs->set.
#define gft_set(entity, Component, ...) \
    gft_ecs->set_fields( \
        entity, gft_type_of(Component), gft_address_of(Component{__VA_ARGS__}), \
        sizeof gft_is_copy<Component>({{__VA_ARGS__}}, 0) > 1 ? NULL : GFT_QUOTE(__VA_ARGS__))
// Internal to gft_set: the address of a temporary, which lasts until the statement ends.
template <class T> T *gft_address_of(T &&temporary) {
    return &temporary;
}
// Internal to gft_set: can be made only from a whole T. C++ takes one whole value as an initialiser
// too, and then no field is left out.
template <class T> struct gft_copy_of {
    template <class U, char = sizeof(char[__is_base_of(T, U) ? 1 : -1])> gft_copy_of(const U &);
};
// Internal to gft_set: lets an initialiser in braces be tried as a T.
template <class T> struct gft_braced { T value; };
// Internal to gft_set: the overload for a whole value, which is known by its larger result.
template <class T> int gft_is_copy(gft_braced<gft_copy_of<T>>, int);
// Internal to gft_set: the overload for a list of fields.
template <class T> char gft_is_copy(gft_braced<T>, long);
#else
// Adds or replaces the component, from an initialiser: `gft_set(e, gft_transform, .position = p)`.
// The fields that it leaves out take their defaults, at every depth. False if the entity is stale
// or memory ran out. See gft_ecs->set.
#define gft_set(entity, Component, ...) \
    gft_ecs->set_fields(entity, gft_type_of(Component), &(Component){__VA_ARGS__}, \
                        GFT_QUOTE(__VA_ARGS__))
#endif

// The number of entities that have the component. Main thread, outside systems.
#define gft_how_many(Component) gft_how_many_of(&gft_type_of(Component))
// What gft_how_many calls: counts the entities that have the component `*type`. Main thread,
// outside systems.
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

// Runs the body that follows for each entity that has the component, which it sees as
// `Component *value`. A third argument names the entity: `gft_each(Enemy, enemy, entity) { ... }`.
// The body may make and destroy anything, and may break or return. What it makes is not visited,
// nor is what it has destroyed. Every value counts as changed. Main thread, outside systems.
#define gft_each(Component, ...) GFT_EACH_WITH(Component, , true, __VA_ARGS__, gft_unnamed, ~)
// As gft_each, but the body sees `const Component *value`, and nothing counts as changed.
#define gft_each_read(Component, ...) \
    GFT_EACH_WITH(Component, const, false, __VA_ARGS__, gft_unnamed, ~)
// Internal: the loops of gft_each. The outer two run once, and only declare variables.
#define GFT_EACH_WITH(Component, qualifier, writes, value, entity, ...) \
    for (gft_each_cursor value##_cursor = {gft_ecs->having(gft_type_of(Component), \
                                                           &value##_cursor), \
                                           0, false}; \
         !value##_cursor.has_ended; value##_cursor.has_ended = true) \
        for (gft_entity GFT_EACH_ENTITY(value, entity) = {0, 0}; !value##_cursor.has_ended; \
             value##_cursor.has_ended = true) \
            for (qualifier Component *value = NULL; \
                 (value = \
                      (Component *)gft_each_next(&value##_cursor, &GFT_EACH_ENTITY(value, entity), \
                                                 gft_type_of(Component), writes)) != NULL;)
// Internal: the name of gft_each's entity, which is one of its own if the caller gives none.
#define GFT_EACH_ENTITY(value, entity) GFT_MATCH(GFT_EACH_IS_, entity(value), entity)
// Internal: the name of an entity that gft_each's caller has not named.
#define GFT_EACH_IS_gft_unnamed(value) ~, value##_entity

// Internal: where a gft_each has come to.
typedef struct gft_each_cursor {
    gft_entity_list entities;
    uint32_t next;
    bool has_ended;
} gft_each_cursor;

// Internal: the next of a gft_each's values, or NULL after the last.
GFT_INLINE void *gft_each_next(gft_each_cursor *cursor, gft_entity *entity, const gft_type *type,
                               bool writes) {
    void *value = NULL;
    while (!value && cursor->next < cursor->entities.count) {
        *entity = cursor->entities.items[cursor->next++];
        value = gft_find_component(*entity, type, type->size, writes);
    }
    return value;
}

// The block's array of `Component` for term number `term`, with one item for each entity. It is
// NULL for an optional component that the entities lack. Naming the wrong type fails an assertion.
#define gft_column(block, Component, term) \
    (GFT_ASSERT((block)->types[term]->name == gft_type_of(Component)->name), \
     (Component *)(block)->columns[term])

// Defines the observer `name`, where `change` is ADD, SET or REMOVE. The body that follows sees
// `entity` and `Component *value`, and runs on the main thread with its changes deferred. Register
// it in `attach`, with `gft_ecs->observe(&name)`.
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
