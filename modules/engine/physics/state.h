// The physics module's lasting state. Bodies and joints keep theirs in their components.
//
// Of what is here, only the contacts, the sleepers and the gravity decide the future, and captures
// hold those. The rest follows from them and from the world, and no result depends on its history.
#ifndef PHYSICS_STATE_H
#define PHYSICS_STATE_H

#include <graft/bits.h>
#include <graft/capture.h>
#include <graft/jobs.h>
#include <graft/module.h>
#include <graft/physics.h>
#include <graft/shapes.h>

GFT_SETTINGS(physics_settings, settings,
    (gft_vec3, gravity, {0, -9.81f, 0}) help("In metres a second, each second"));

// Which of a contact's two colliders notice the other.
enum { FIRST_NOTICES = 1, SECOND_NOTICES = 2 };

// A manifold, as it was found. It serves again for as long as its colliders have hardly moved. One
// with no points says that they are apart. Those of one pair lie together, and so do those of one
// `first`, in the order of `second`.
GFT_STRUCT(physics_contact,
    (gft_entity, first), // a dynamic body's collider
    (gft_entity, second),
    (uint8_t, count),
    (uint8_t, noticers),
    (bool, is_touching),
    (bool, is_reusable),
    (uint32_t, forms),       // of the two colliders
    (gft_vec3, offset), // of the first's centre from the second's
    (fixed(gft_quat, 2), rotations),
    (gft_vec3, normal),
    (fixed(gft_vec3, GFT_MANIFOLD_POINTS), points), // from the first's centre
    (fixed(float, GFT_MANIFOLD_POINTS), gaps),
    // The forces of the last substep, with which the next begins.
    (fixed(float, GFT_MANIFOLD_POINTS), forces),
    (gft_vec3, friction),
    (float, twist));

// A body or a joint of a sleeping island. Those of one island lie together.
GFT_STRUCT(physics_sleeper,
    (gft_entity, entity), // null once it has woken
    (fixed(uint64_t, 2), fingerprints), // of its components and its colliders, when it fell asleep
    (uint32_t, island),        // the first sleeper of that
    (uint32_t, first_contact), // in physics_state.resting
    (uint32_t, contact_count),
    (bool, is_body));

// What the solver needs of a contact that has points, beside the contact itself.
GFT_STRUCT(physics_link,
    (fixed(uint32_t, 2), bodies), // the step's, or 0 for scenery
    (uint32_t, block),
    (uint32_t, contact),
    (fixed(gft_vec3, 2), shifts), // what to add to a point for its lever on each body
    (fixed(float, GFT_MANIFOLD_POINTS), gaps), // as they are now
    (float, friction),
    (float, restitution),
    (float, size),      // of the smaller collider
    (uint8_t, count),
    (uint8_t, was_noticed), // the sides that noticed a touch of the pair when the last step ended
    (bool, is_news),   // the pair may have events to post
    // The solver's results. The last is set only if it is news.
    (float, impulse),
    (float, speed), // of the approach
    (gft_vec3, point)); // where the impulse acted, as the contact's points are given

// A touch whose contacts have all gone.
GFT_STRUCT(physics_parting, (gft_entity, first), (gft_entity, second), (uint8_t, noticers));

// What belongs to some of a step's bodies. One worker fills it at a time.
GFT_STRUCT(physics_block,
    (array(physics_contact), contacts),
    (array(uint32_t), holders), // the indices of the contacts' first colliders
    (array(gft_collider_path), paths), // of the bodies' solid colliders
    (array(physics_link), links),
    (array(physics_parting), partings),
    (array(uint32_t), woken),   // the sleepers that the bodies have met
    (array(uint32_t), fast),    // the links between two bodies that meet at more than their size in a step
    (array(uint32_t), indices), // scratch
    (bool, out_of_memory));

// The contacts of one step. The first block has those that were restored or have woken.
GFT_STRUCT(physics_generation, (array(physics_block), blocks), (uint32_t, count));

// What is known of an entity, by its index.
GFT_STRUCT(physics_slot,
    // For an awake body and its solid colliders, while `pass` is the current one.
    (uint64_t, pass),
    (uint32_t, body),
    (bool, is_dynamic),
    (gft_box, path),
    (gft_vec3, motion), // that the collider is expected to make
    (float, margin),    // by how much that may be wrong
    // Where the contacts are of which it is the first, if there are any.
    (uint32_t, block),
    (uint32_t, first_contact),
    (uint32_t, contact_count),
    (uint32_t, sleeper), // plus one
    (gft_entity, reported)); // as having a body or a joint that cannot be simulated

// Memory that is used afresh in each step.
GFT_STRUCT(physics_buffer, (array(uint8_t), bytes));

GFT_STATE(physics_state, physics,
    (physics_generation, last), // the contacts as the last step left them
    (physics_generation, next),
    (array(physics_sleeper), sleepers),
    (array(physics_contact), resting), // the sleepers' contacts
    (gft_vec3, gravity),               // under which they fell asleep
    (uint32_t, woken_count),                // of the sleepers that are null
    (uint32_t, sleeping_bodies),
    (array(physics_slot), slots),
    (gft_bits, bodies), // the entities that may be awake bodies
    (gft_bits, joints), // the entities that may be awake joints
    (gft_bits, polled), // the sleepers of whose disturbance nothing tells
    (gft_bits, abandoned), // scratch: the colliders whose contacts have all gone in this step
    (uint64_t, pass),
    (uint64_t, checkpoint), // the ECS's, when the components were last looked at; 0 to look at all
    (physics_buffer, body_buffer),
    (physics_buffer, joint_buffer),
    (physics_buffer, island_buffer),
    (array(physics_buffer), batch_buffers), // two for each worker
    (gft_chunk_list, sleeper_chunks),
    (gft_chunk_list, resting_chunks),
    (fixed(uint32_t, 4), counts), // awake bodies, contacts, joints and islands
    (gft_allocator, heap),
    (bool, is_restored), // from a part of its own, in the restoration that is under way
    (bool, avx2));

static inline physics_slot *slot_of(gft_entity entity) {
    return &physics->slots.items[entity.index];
}

// NULL if the entity is awake, or nothing to the solver.
static inline const physics_sleeper *sleeper_of(gft_entity entity) {
    const uint32_t number = entity.index < physics->slots.count ? slot_of(entity)->sleeper : 0;
    const physics_sleeper *sleeper = number ? &physics->sleepers.items[number - 1] : NULL;
    return sleeper && !gft_is_null(entity) && gft_same(sleeper->entity, entity) ? sleeper : NULL;
}

// NULL if the entity has no valid collider.
static inline const gft_placed_collider *placed_in(gft_collider_table table, gft_entity entity) {
    return entity.index < table.count && !gft_is_null(entity) &&
                   gft_same(table.items[entity.index].entity, entity)
               ? &table.items[entity.index]
               : NULL;
}

// A run of contacts.
typedef struct contact_span {
    const physics_contact *items;
    uint32_t count;
} contact_span;

// Takes the contacts of the first pair off a span that has some.
static inline contact_span contacts_take_pair(contact_span *span) {
    contact_span run = {span->items, 1};
    while (run.count < span->count && gft_same(run.items[run.count].second, run.items->second) &&
           gft_same(run.items[run.count].first, run.items->first)) {
        run.count++;
    }
    *span = (contact_span){span->items + run.count, span->count - run.count};
    return run;
}

// The sides that notice a touch, by the contacts of one pair.
static inline uint8_t contacts_noticed(contact_span run) {
    uint8_t noticers = 0;
    for (uint32_t i = 0; i < run.count; i++) {
        noticers |= run.items[i].is_touching ? run.items[i].noticers : 0;
    }
    return noticers;
}

// contacts/store.c

// Gives every entity a slot. False if memory ran out.
bool store_make_slots(void);
// Has the generation list this many blocks, all empty. False if memory ran out.
bool store_open(physics_generation *generation, uint32_t block_count);
// Drops the null contacts of a block of `last`, from `first` on, and points the slots to the rest.
// Its `holders` have room for them all.
void store_index(uint32_t block, uint32_t first);
// Has no slot point into `last` any more.
void store_unindex(void);
// The last step's contacts of which the collider with this index is the first, if it was awake.
contact_span store_contacts_of(uint32_t index);
// Room for `size` bytes, aligned to 64, which is not cleared. NULL if memory ran out.
void *buffer_reserve(physics_buffer *buffer, size_t size);

// capture.c

void capture_attach(void);

// queries.c

extern const gft_physics_api physics_api;
bool physics_touching(gft_entity entity, gft_entity other);

// step.c

void physics_step(void);

#endif
