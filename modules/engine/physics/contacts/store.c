// Keeps the contacts from one step to the next, in the blocks in which they were found.
#include "../state.h"

bool store_make_slots(void) {
    const uint32_t count = gft_ecs->index_limit();
    return count <= physics->slots.count || (gft_bits_reserve(&physics->bodies, count) &&
                                             gft_bits_reserve(&physics->joints, count) &&
                                             gft_bits_reserve(&physics->polled, count) &&
                                             gft_bits_reserve(&physics->abandoned, count) &&
                                             gft_array_resize(&physics->slots, count));
}

// Blocks that are left over keep their memory, for when the bodies wake again.
bool store_open(physics_generation *generation, uint32_t block_count) {
    if (block_count > generation->blocks.count &&
        !gft_array_resize(&generation->blocks, block_count)) {
        return false;
    }
    for (uint32_t i = 0; i < block_count; i++) {
        physics_block *b = &generation->blocks.items[i];
        if (gft_is_null(b->contacts.allocator)) {
            b->contacts.allocator = b->holders.allocator = b->paths.allocator = b->links.allocator =
                physics->heap;
            b->fast.allocator = b->partings.allocator = b->woken.allocator = b->indices.allocator =
                physics->heap;
        }
        b->contacts.count = b->holders.count = b->paths.count = b->links.count = 0;
        b->fast.count = b->partings.count = b->woken.count = 0;
        b->out_of_memory = false;
    }
    generation->count = block_count;
    return true;
}

void store_index(uint32_t block, uint32_t first) {
    physics_block *b = &physics->last.blocks.items[block];
    uint32_t kept = first;
    for (uint32_t i = first; i < b->contacts.count; i++) {
        const gft_entity holder = b->contacts.items[i].first;
        if (gft_is_null(holder)) {
            continue;
        }
        physics_slot *slot = slot_of(holder);
        if (kept == first || holder.index != b->contacts.items[kept - 1].first.index) {
            b->holders.items[b->holders.count++] = holder.index;
            slot->block = block;
            slot->first_contact = kept;
            slot->contact_count = 0;
        }
        slot->contact_count++;
        if (kept++ != i) {
            b->contacts.items[kept - 1] = b->contacts.items[i];
        }
    }
    b->contacts.count = kept;
}

void store_unindex(void) {
    for (uint32_t i = 0; i < physics->last.count; i++) {
        const physics_block *b = &physics->last.blocks.items[i];
        for (uint32_t k = 0; k < b->holders.count; k++) {
            physics->slots.items[b->holders.items[k]].contact_count = 0;
        }
    }
}

contact_span store_contacts_of(uint32_t index) {
    const physics_slot *slot = index < physics->slots.count ? &physics->slots.items[index] : NULL;
    if (!slot || !slot->contact_count) {
        return (contact_span){0};
    }
    return (contact_span){physics->last.blocks.items[slot->block].contacts.items +
                              slot->first_contact,
                          slot->contact_count};
}

void *buffer_reserve(physics_buffer *buffer, size_t size) {
    if (size + 64 > buffer->bytes.capacity) {
        gft_array_free(&buffer->bytes); // so that nothing is copied
        buffer->bytes.allocator = physics->heap;
        if (!gft_array_reserve(&buffer->bytes, size + size / 4 + 64)) {
            return NULL;
        }
    }
    return buffer->bytes.items + (64 - (uintptr_t)buffer->bytes.items % 64) % 64;
}
