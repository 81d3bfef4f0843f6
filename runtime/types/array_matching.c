// Follows an array's items by the field that serves best as their key.
#include "types/array_matching.h"

#include "types/matching.h"

#include <stdlib.h>

// A field that both arrays' items have.
typedef struct key_field {
    const gft_field *now;
    const gft_field *then;
} key_field;

// The items that have one key: how many on each side, and the last such slot of the older array.
typedef struct key_use {
    uint32_t now;
    uint32_t then;
    uint32_t slot;
} key_use;

typedef GFT_MAP(key_use) key_index;

static uint64_t key_at(const field_items *items, uint32_t slot, const gft_field *field) {
    const char *value = field_item(items, slot) + field->offset;
    const char *end = field->form == GFT_FORM_TEXT ? memchr(value, 0, field->size) : NULL;
    return gft_hash_bytes(value, end ? (size_t)(end - value) : field->size);
}

static bool can_be_key(key_field key) {
    if (!key.then || key.now->form != key.then->form || key.now->size != key.then->size) {
        return false;
    }
    return !key.now->type || (form_is_by_value(key.now->form) && !key.now->type->fields &&
                              key.now->type->layout == key.then->type->layout);
}

// Pairs the items whose key occurs once on each side. False when memory runs out.
static bool pair_by(key_field key, const field_items *now, const field_items *then,
                    uint32_t *slots) {
    key_index index = {0};
    bool ok = true;
    for (uint32_t slot = 0; ok && slot < then->slots; slot++) {
        key_use *use = gft_map_put(&index, key_at(then, slot, key.then));
        ok = use != NULL;
        if (use) {
            *use = (key_use){0, use->then + 1, slot};
        }
    }
    for (uint32_t slot = 0; ok && slot < now->slots; slot++) {
        key_use *use = gft_map_get(&index, key_at(now, slot, key.now));
        if (use) {
            use->now++;
        }
    }
    for (uint32_t slot = 0; slot < now->slots; slot++) {
        const key_use *use = gft_map_get(&index, key_at(now, slot, key.now));
        slots[slot] = use && use->now == 1 && use->then == 1 ? use->slot : NO_SLOT;
    }
    gft_map_free(&index);
    return ok;
}

// More pairs are better, and of as many, those that have stayed in place.
static uint64_t quality_of(const uint32_t *slots, uint32_t count) {
    uint64_t quality = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        quality += slots[slot] == NO_SLOT ? 0 : ((uint64_t)1 << 32) + (slots[slot] == slot);
    }
    return quality;
}

bool array_match_items(const field_items *now, const field_items *then, uint32_t *slots) {
    const gft_type *type = now->field->type, *older = then->field->type;
    const gft_field whole = field_of_type(type), older_whole = field_of_type(older);
    uint32_t *trial = malloc(((size_t)now->slots + 1) * sizeof *trial);
    bool ok = trial != NULL;
    uint64_t best = 0;
    memset(slots, 0xff, now->slots * sizeof *slots);
    for (uint32_t f = 0; ok && f < (type->fields ? type->count : 1); f++) {
        const key_field key =
            type->fields
                ? (key_field){&type->fields[f], field_source(type, &type->fields[f], older)}
                : (key_field){&whole, &older_whole};
        if (!can_be_key(key)) {
            continue;
        }
        ok = pair_by(key, now, then, trial);
        if (quality_of(trial, now->slots) > best) {
            best = quality_of(trial, now->slots);
            memcpy(slots, trial, now->slots * sizeof *slots);
        }
    }
    free(trial);
    const bool none_moved = best >> 32 == (uint32_t)best;
    for (uint32_t slot = 0; none_moved && now->slots >= then->slots && slot < then->slots; slot++) {
        slots[slot] = slot;
    }
    return ok;
}
