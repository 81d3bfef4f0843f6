// Walks a capture's handles three times: to replace the runtime's own, to ask the participants
// about theirs while their values still have the file's, and to put in their answers.
#include "capture/translation.h"

#include "capture/chunks.h"
#include "capture/frozen.h"
#include "capture/participants.h"
#include "types/values.h"

typedef enum pass { PASS_OWN, PASS_ASK, PASS_APPLY } pass;

typedef struct translation {
    pass pass;
    const capture *capture; // that is being walked
    const handle_map *chunks;
    const handle_map *module_handles;
    handle_map answers;   // by the family and the handle
    GFT_MAP(pass) walked; // by a chunk's handle: the next pass that it is to have
    bool ok;
} translation;

static gft_handle look_up(const handle_map *map, uint64_t key) {
    const gft_handle *found = gft_map_get(map, key);
    return found ? *found : (gft_handle){0};
}

static void ask(translation *t, module *translator, uint64_t key, gft_handle handle) {
    const capture_part *own = capture_find(t->capture, PART_PARTICIPANT, translator->name);
    if (!gft_map_get(&t->answers, key)) {
        const gft_handle answer =
            own ? participant_translate(translator, own->type, own->values, handle)
                : (gft_handle){0};
        gft_handle *kept = gft_map_put(&t->answers, key);
        t->ok = t->ok && kept;
        *(kept ? kept : &handle) = answer;
    }
}

static void visit(const gft_type *type, gft_handle *handle, void *context) {
    translation *t = context;
    const bool is_chunk = type->family == gft_type_of(gft_chunk)->family;
    if (gft_is_null(*handle) || is_chunk || type->family == gft_type_of(gft_module)->family) {
        if (t->pass == PASS_OWN) {
            *handle = look_up(is_chunk ? t->chunks : t->module_handles, gft_handle_key(*handle));
        }
        return;
    }
    module *translator = t->pass == PASS_OWN ? NULL : participant_of_family(type->family);
    const uint64_t key =
        gft_hash_add(gft_name_key((gft_name){type->family}), gft_handle_key(*handle));
    if (translator && translator->participant.translate && t->pass == PASS_ASK) {
        ask(t, translator, key, *handle);
    } else if ((translator ? translator->participant.translate != NULL
                           : type->family == gft_type_of(gft_allocator)->family) &&
               t->pass == PASS_APPLY) {
        *handle = look_up(&t->answers, key);
    }
}

static gft_allocator visit_allocator(gft_allocator allocator, void *context) {
    gft_handle handle = gft_handle_of(allocator);
    visit(gft_type_of(gft_allocator), &handle, context);
    return gft_handle_as(gft_allocator, handle);
}

static void walk_values(translation *t, const gft_type *type, char *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        value_each_handle(type, values + i * type->size, visit, t);
    }
    frozen_map_allocators(type, values, count, visit_allocator, t);
}

static void walk(translation *t, const capture *c) {
    t->capture = c;
    for (uint32_t i = 0; i < c->parts.count; i++) {
        const capture_part *part = &c->parts.items[i];
        walk_values(t, part->type, part->values, part->count);
    }
    for (uint32_t i = 0; t->ok && i < c->chunks.count; i++) {
        pass *next = gft_map_put(&t->walked, gft_handle_key(c->chunks.items[i]));
        t->ok = next != NULL;
        if (next && *next == t->pass) {
            *next = (pass)(t->pass + 1);
            const chunk *held = chunk_of(c->chunks.items[i]);
            walk_values(t, held->type, held->values, held->count);
        }
    }
    for (uint32_t slot = 0; slot < c->snapshots.capacity; slot++) {
        if (gft_table_used(&c->snapshots, slot)) {
            walk(t, c->snapshots.items[slot].taken);
        }
    }
}

bool capture_translate(capture *c, const handle_map *chunks, const handle_map *module_handles) {
    translation t = {.chunks = chunks, .module_handles = module_handles, .ok = true};
    for (int next = PASS_OWN; t.ok && next <= PASS_APPLY; next++) {
        t.pass = (pass)next;
        walk(&t, c);
    }
    gft_map_free(&t.answers);
    gft_map_free(&t.walked);
    return t.ok;
}
