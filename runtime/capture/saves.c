// Shows a capture's parts to the module that writes saves, and makes one from the parts it has
// read.
#include "capture/saves.h"

#include "capture/chunks.h"
#include "capture/participants.h"
#include "capture/queued.h"
#include "capture/restore.h"
#include "capture/take.h"
#include "services/clock.h"
#include "types/values.h"

#include <graft/map.h>

// The handles of one participant's that a game held, by their keys.
typedef struct handle_search {
    const char *family;
    bool is_adding; // or else removing
    GFT_MAP(gft_handle) handles;
} handle_search;

static const capture_part_kind kinds[] = {[GFT_PART_STATE] = PART_STATE,
                                          [GFT_PART_PARTICIPANT] = PART_PARTICIPANT,
                                          [GFT_PART_EVENTS] = PART_EVENTS};

static bool show_parts(const capture *c, gft_part_fn visit, void *context) {
    bool ok = true;
    for (size_t kind = 0; kind < GFT_COUNT(kinds); kind++) {
        for (uint32_t i = 0; ok && i < c->parts.count; i++) {
            const capture_part *part = &c->parts.items[i];
            ok = part->kind != kinds[kind] ||
                 visit(&(gft_part){(gft_part_kind)kind, part->count, part->module, part->type,
                                   part->values},
                       context);
        }
    }
    return ok;
}

bool saves_each_part(gft_part_fn visit, void *context, gft_error *error) {
    const capture *restoring = capture_being_restored();
    capture *taken = !restoring && capture_is_possible(GFT_CAPTURE_SAVE, "saving", error)
                         ? capture_take(GFT_CAPTURE_SAVE, error)
                         : NULL;
    const capture *shown = restoring ? restoring : taken;
    const bool ok =
        shown && (show_parts(shown, visit, context) || gft_fail(error, "out of memory"));
    capture_release(taken);
    return ok;
}

// NULL when memory runs out.
static capture *capture_of(const gft_saved_game *save) {
    capture *c = capture_create(GFT_CAPTURE_SAVE);
    clock_state clock = {.step = save->step};
    bool ok = c && capture_add_part(c, (capture_part){.kind = PART_CLOCK,
                                                      .type = gft_type_of(clock_state),
                                                      .values = (char *)&clock,
                                                      .count = 1});
    for (uint32_t i = 0; ok && i < save->part_count; i++) {
        const gft_part *part = &save->parts[i];
        GFT_ASSERT((size_t)part->kind < GFT_COUNT(kinds) && part->count);
        ok = capture_add_part(c, (capture_part){.kind = kinds[part->kind],
                                                .module = part->module,
                                                .type = part->type,
                                                .values = (char *)part->values,
                                                .count = part->count});
    }
    if (!ok) {
        capture_release(c);
    }
    return ok ? c : NULL;
}

static void note_handle(const gft_type *type, gft_handle *handle, void *context) {
    handle_search *search = context;
    if (type->family != search->family || gft_is_null(*handle)) {
        return;
    }
    gft_handle *noted =
        search->is_adding ? gft_map_put(&search->handles, gft_handle_key(*handle)) : NULL;
    if (noted) {
        *noted = *handle;
    } else {
        gft_map_remove(&search->handles, gft_handle_key(*handle));
    }
}

static void note_handles(handle_search *search, const gft_type *type, char *values, size_t count) {
    for (size_t i = 0; type->fields && i < count; i++) {
        value_each_handle(type, values + i * type->size, note_handle, search);
    }
}

// Tells a participant which of its handles have been lost to a save that lacks its value. Such a
// save has null for each, so only module state can have kept one from the running game.
static void report_orphans(module *owner, const capture *before) {
    handle_search search = {.family = owner->participant.handle_type->family, .is_adding = true};
    for (uint32_t i = 0; i < before->chunks.count; i++) {
        const chunk *held = chunk_of(before->chunks.items[i]);
        note_handles(&search, held->type, held->values, held->count);
    }
    for (uint32_t i = 0; i < before->parts.count; i++) {
        const capture_part *part = &before->parts.items[i];
        note_handles(&search, part->type, part->values,
                     part->kind == PART_PARTICIPANT ? 0 : part->count);
    }
    search.is_adding = false;
    for (uint32_t i = 0; i < modules.count; i++) {
        const module *m = modules.items[i];
        if (m->initialized && m->state && !m->code->desc.not_saved) {
            note_handles(&search, m->code->state_type, m->state, 1);
        }
    }
    for (uint32_t slot = 0; slot < search.handles.capacity; slot++) {
        if (gft_map_used(&search.handles, slot)) {
            participant_orphaned(owner, search.handles.items[slot]);
        }
    }
    gft_map_free(&search.handles);
}

bool saves_restore(const gft_saved_game *given, gft_error *error) {
    gft_saved_game save;
    gft_desc_copy(gft_saved_game, &save, given);
    GFT_ASSERT(save.fill && save.clear);
    if (!capture_is_possible(GFT_CAPTURE_SNAPSHOT, "opening a save", error)) {
        return false;
    }
    const size_t spare_limit = chunks_spare_limit();
    capture *before = capture_take(GFT_CAPTURE_SNAPSHOT, error);
    chunks_set_spare_limit(spare_limit); // no other capture of this world will follow
    capture *saved = before ? capture_of(&save) : NULL;
    bool is_replaced = false;
    const bool ok = saved ? capture_restore_save(saved, &save, before, &is_replaced, error)
                          : before && gft_fail(error, "out of memory");
    for (uint32_t i = 0; is_replaced && i < modules.count; i++) {
        module *m = modules.items[i];
        if (participant_takes_part(m, GFT_CAPTURE_SAVE) && m->participant.handle_type &&
            m->participant.orphaned && !capture_find(saved, PART_PARTICIPANT, m->name)) {
            report_orphans(m, before);
        }
    }
    capture_release(saved);
    capture_release(before);
    return ok;
}

const gft_type *saves_type_of(gft_name module_name) {
    const module *m = module_named(&modules, module_name);
    return m && participant_takes_part(m, GFT_CAPTURE_SAVE) ? m->participant.type : NULL;
}

bool saves_hold(const gft_type *type) {
    if (type->kind != GFT_KIND_HANDLE) {
        return queued_is_world_event(type);
    }
    const module *owner = participant_of_family(type->family);
    return owner && participant_takes_part(owner, GFT_CAPTURE_SAVE);
}
