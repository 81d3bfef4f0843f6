// Builds, counts and frees captures.
#include "capture/capture.h"

#include "capture/chunks.h"
#include "capture/frozen.h"
#include "capture/participants.h"

#include <stdlib.h>

static size_t history_bytes;

capture *capture_create(gft_capture_kind kind) {
    capture *c = calloc(1, sizeof *c);
    if (c) {
        c->kind = kind;
        c->references = 1;
        capture_add_bytes(c, sizeof *c);
    }
    return c;
}

void capture_add_bytes(capture *c, size_t bytes) {
    c->own_bytes += bytes;
    history_bytes += bytes;
}

bool capture_adopt_part(capture *c, capture_part part, size_t container_bytes) {
    if (!gft_array_push(&c->parts, part)) {
        frozen_release(part.type, part.values, part.count);
        free(part.values);
        return false;
    }
    capture_add_bytes(c, sizeof part + (size_t)part.count * part.type->size + container_bytes);
    return true;
}

bool capture_add_part(capture *c, capture_part part) {
    char *values = malloc((size_t)part.count * part.type->size);
    size_t bytes = 0;
    if (!values || !frozen_copy(part.type, values, part.values, part.count, &bytes)) {
        free(values);
        return false;
    }
    part.values = values;
    return capture_adopt_part(c, part, bytes);
}

bool capture_adopt_chunk(capture *c, gft_chunk handle) {
    if (!gft_array_push(&c->chunks, handle)) {
        chunk_release(handle);
        return false;
    }
    c->chunk_bytes += chunk_of(handle)->bytes;
    capture_add_bytes(c, sizeof handle);
    return true;
}

const capture_part *capture_find(const capture *c, capture_part_kind kind, gft_name whose) {
    for (uint32_t i = 0; i < c->parts.count; i++) {
        if (c->parts.items[i].kind == kind && c->parts.items[i].module.text == whose.text) {
            return &c->parts.items[i];
        }
    }
    return NULL;
}

capture *capture_hold(capture *c) {
    c->references++;
    return c;
}

void capture_release(capture *c) {
    if (!c || --c->references) {
        return;
    }
    for (uint32_t i = c->parts.count; i-- > 0;) {
        const capture_part *part = &c->parts.items[i];
        module *owner = part->kind == PART_PARTICIPANT ? module_of(part->owner) : NULL;
        if (owner) {
            participant_release(owner, part->type, part->values);
        }
        frozen_release(part->type, part->values, part->count);
        free(part->values);
    }
    for (uint32_t i = c->chunks.count; i-- > 0;) { // so that blocks are reused in their order
        chunk_release(c->chunks.items[i]);
    }
    snapshot_table_free(&c->snapshots);
    gft_array_free(&c->parts);
    gft_array_free(&c->chunks);
    history_bytes -= c->own_bytes;
    free(c);
}

void capture_count_snapshot(capture *c, bool counted) {
    history_bytes = counted ? history_bytes - c->own_bytes : history_bytes + c->own_bytes;
    for (uint32_t i = 0; i < c->chunks.count; i++) {
        chunk_count_snapshot(c->chunks.items[i], counted);
    }
}

size_t captures_history_bytes(void) {
    return history_bytes + chunks_history_bytes();
}

bool snapshot_table_copy(snapshot_table *copy, const snapshot_table *table) {
    *copy = (snapshot_table){0};
    if (!gft_table_reserve(copy, table->capacity)) {
        return false;
    }
    // A first reservation may be larger than was asked for, but then so was the original's.
    GFT_ASSERT(copy->capacity == table->capacity);
    copy->count = table->count;
    copy->first_free = table->first_free;
    for (uint32_t slot = 0; slot < table->capacity; slot++) {
        copy->slots[slot] = table->slots[slot];
        if (gft_table_used(table, slot)) {
            copy->items[slot] = table->items[slot];
            capture_hold(table->items[slot].taken);
        }
    }
    return true;
}

void snapshot_table_free(snapshot_table *table) {
    for (uint32_t slot = 0; slot < table->capacity; slot++) {
        if (gft_table_used(table, slot)) {
            capture_release(table->items[slot].taken);
        }
    }
    gft_table_free(table);
}
