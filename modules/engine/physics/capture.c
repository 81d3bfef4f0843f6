// Adds the contacts and the sleepers to saves, snapshots and keyframes.
#include "step.h"

#include <graft/types.h>

// A save has the arrays. Captures in memory have chunks, so that what sleeps is copied only once.
GFT_STRUCT(physics_capture,
    (gft_vec3, gravity),
    (fixed(uint32_t, 4), counts),
    (array(physics_contact), contacts),
    (array(physics_contact), resting),
    (array(physics_sleeper), sleepers),
    (gft_chunk_list, contact_chunks),
    (gft_chunk_list, resting_chunks),
    (gft_chunk_list, sleeper_chunks));

// The blocks' contacts count as one sequence.
static void copy_contacts(void *out, uint32_t first, uint32_t count,
                          GFT_UNUSED const void *context) {
    physics_contact *next = out;
    for (const physics_block *block = physics->last.blocks.items; count; block++) {
        const uint32_t skipped = first < block->contacts.count ? first : block->contacts.count;
        const uint32_t taken =
            block->contacts.count - skipped < count ? block->contacts.count - skipped : count;
        if (taken) {
            memcpy(next, block->contacts.items + skipped, taken * sizeof *next);
        }
        next += taken;
        first -= skipped;
        count -= taken;
    }
}

static bool add_chunks(gft_chunk_source source, gft_chunk_list *list) {
    source.struct_size = sizeof source;
    return gft_capture->add_chunks(&source, list);
}

static bool capture(void *value) {
    physics_capture *c = value;
    uint32_t count = 0;
    for (uint32_t i = 0; i < physics->last.count; i++) {
        count += physics->last.blocks.items[i].contacts.count;
    }
    c->gravity = physics->gravity;
    memcpy(c->counts, physics->counts, sizeof c->counts);
    const gft_type *contact = gft_type_of(physics_contact), *sleeper = gft_type_of(physics_sleeper);
    if (gft_capture->context()->kind != GFT_CAPTURE_SAVE) {
        return add_chunks(
                   (gft_chunk_source){.count = count, .type = contact, .fill = copy_contacts},
                   &c->contact_chunks) &&
               add_chunks((gft_chunk_source){.count = physics->resting.count,
                                             .type = contact,
                                             .values = physics->resting.items,
                                             .earlier = &physics->resting_chunks},
                          &c->resting_chunks) &&
               add_chunks((gft_chunk_source){.count = physics->sleepers.count,
                                             .type = sleeper,
                                             .values = physics->sleepers.items,
                                             .earlier = &physics->sleeper_chunks},
                          &c->sleeper_chunks);
    }
    if (!gft_array_resize(&c->contacts, count) ||
        !gft_array_resize(&c->resting, physics->resting.count) ||
        !gft_array_resize(&c->sleepers, physics->sleepers.count)) {
        return false;
    }
    copy_contacts(c->contacts.items, 0, count, NULL);
    return gft_types->convert(contact, c->resting.items, contact, physics->resting.items,
                              c->resting.count) &&
           gft_types->convert(sleeper, c->sleepers.items, sleeper, physics->sleepers.items,
                              c->sleepers.count);
}

// Fills an array from a save's, or from chunks. False if they are damaged, or memory ran out.
#define FILL(array, saved, chunks, Type) \
    fill((array), gft_type_of(Type), (saved)->items, (saved)->count, (chunks))

static bool fill(void *array, const gft_type *type, const void *saved, uint32_t saved_count,
                 const gft_chunk_list *chunks) {
    const uint32_t count = saved_count ? saved_count : gft_capture->count_values(chunks, type);
    gft_raw_array raw;
    memcpy(&raw, array, sizeof raw);
    if (count == UINT32_MAX ||
        (count > raw.capacity && !gft_raw_array_grow(&raw, type->size, count, GFT_SITE))) {
        return false;
    }
    const bool is_copied = saved_count ? gft_types->convert(type, raw.items, type, saved, count)
                                       : gft_capture->copy_chunks(chunks, type, raw.items);
    raw.count = is_copied ? count : 0;
    memcpy(array, &raw, sizeof raw);
    return is_copied;
}

static bool are_sound(const physics_contact *contacts, uint32_t count, uint32_t index_limit) {
    bool is_sound = true;
    for (uint32_t i = 0; i < count; i++) {
        is_sound &=
            contacts[i].count <= GFT_MANIFOLD_POINTS && contacts[i].first.index < index_limit;
    }
    return is_sound;
}

// A file may say anything. An island's sleepers lie together, and so do their contacts.
static bool is_sound(void) {
    const uint32_t limit = physics->slots.count;
    const physics_block *block = physics->last.blocks.items;
    uint64_t contacts = 0;
    for (uint32_t i = 0; i < physics->sleepers.count; i++) {
        const physics_sleeper *s = &physics->sleepers.items[i],
                              *before = i && s->island != i ? s - 1 : s;
        if (s->entity.index >= limit || s->island != before->island || s->island > i ||
            s->first_contact != contacts || gft_is_null(s->entity) != gft_is_null(before->entity)) {
            return false;
        }
        contacts += s->contact_count;
    }
    return contacts == physics->resting.count &&
           are_sound(block->contacts.items, block->contacts.count, limit) &&
           are_sound(physics->resting.items, physics->resting.count, limit);
}

static void capture_forget(void) {
    store_unindex();
    for (uint32_t i = 0; i < physics->sleepers.count; i++) {
        const gft_entity entity = physics->sleepers.items[i].entity;
        if (!gft_is_null(entity) && entity.index < physics->slots.count) {
            slot_of(entity)->sleeper = 0;
        }
    }
    store_open(&physics->last, 1);
    gft_bits_clear(&physics->polled);
    physics->sleepers.count = physics->resting.count = physics->woken_count =
        physics->sleeping_bodies = 0;
    physics->checkpoint = 0;
}

static void restore(const void *value) {
    const physics_capture *c = value;
    capture_forget();
    physics_block *block = physics->last.blocks.items;
    physics->gravity = c->gravity;
    memcpy(physics->counts, c->counts, sizeof c->counts);
    const bool is_trusted =
        !gft_capture->context()->is_foreign && gft_capture->context()->kind != GFT_CAPTURE_SAVE;
    if (!store_make_slots() ||
        !FILL(&block->contacts, &c->contacts, &c->contact_chunks, physics_contact) ||
        !FILL(&physics->resting, &c->resting, &c->resting_chunks, physics_contact) ||
        !FILL(&physics->sleepers, &c->sleepers, &c->sleeper_chunks, physics_sleeper) ||
        !gft_array_reserve(&block->holders, block->contacts.count) ||
        (!is_trusted && !is_sound())) {
        capture_forget();
        gft_log_error(
            "the bodies' contacts are damaged, or memory ran out; they will be found afresh");
        return;
    }
    store_index(0, 0);
    sleep_index();
    physics->is_restored = true;
}

// A save from before the set had this module has no part for it.
static void finish(void) {
    if (!physics->is_restored) {
        capture_forget();
    }
    physics->is_restored = false;
}

void capture_attach(void) {
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(physics_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .finish = finish});
}
