// Keeps the snapshots that modules hold, by handle.
#include "capture/snapshots.h"

// Marks the index of a handle in `of_tools`.
#define TOOL_BIT 0x80000000u

static snapshot_table of_game;
static snapshot_table of_tools;

gft_snapshot snapshots_add(capture *taken, const module *owner) {
    snapshot_table *table = owner && module_decides_world(owner) ? &of_game : &of_tools;
    const gft_handle handle = gft_table_add(table);
    if (gft_is_null(handle)) {
        capture_release(taken);
        return (gft_snapshot){0};
    }
    table->items[handle.index] = (held_snapshot){taken, owner ? owner->name : (gft_name){0}};
    capture_count_snapshot(taken, true);
    return (gft_snapshot){handle.index | (table == &of_tools ? TOOL_BIT : 0), handle.generation};
}

static snapshot_table *table_of(gft_snapshot *snapshot) {
    snapshot_table *table = snapshot->index & TOOL_BIT ? &of_tools : &of_game;
    snapshot->index &= ~TOOL_BIT;
    return table;
}

capture *snapshots_get(gft_snapshot snapshot) {
    const snapshot_table *table = table_of(&snapshot);
    return gft_table_has(table, snapshot) ? table->items[snapshot.index].taken : NULL;
}

static void remove_slot(snapshot_table *table, uint32_t slot) {
    capture *taken = table->items[slot].taken;
    gft_table_remove(table, gft_table_handle(table, slot));
    capture_count_snapshot(taken, false);
    capture_release(taken);
}

void snapshots_discard(gft_snapshot snapshot) {
    snapshot_table *table = table_of(&snapshot);
    if (gft_table_has(table, snapshot)) {
        remove_slot(table, snapshot.index);
    }
}

// With no owner, all go.
static void drop_from(snapshot_table *table, const module *owner) {
    for (uint32_t slot = 0; slot < table->capacity; slot++) {
        if (gft_table_used(table, slot) &&
            (!owner || table->items[slot].owner.text == owner->name.text)) {
            remove_slot(table, slot);
        }
    }
}

void snapshots_drop(const module *owner) {
    drop_from(&of_game, owner);
    drop_from(&of_tools, owner);
}

bool snapshots_capture(capture *keyframe) {
    capture_add_bytes(keyframe,
                      of_game.capacity * (sizeof(held_snapshot) + sizeof(gft_table_slot)));
    return snapshot_table_copy(&keyframe->snapshots, &of_game);
}

bool snapshots_restore(const capture *keyframe) {
    snapshot_table copy;
    if (!snapshot_table_copy(&copy, &keyframe->snapshots)) {
        return false;
    }
    drop_from(&of_game, NULL);
    gft_table_free(&of_game);
    of_game = copy;
    for (uint32_t slot = 0; slot < of_game.capacity; slot++) {
        if (gft_table_used(&of_game, slot)) {
            capture_count_snapshot(of_game.items[slot].taken, true);
        }
    }
    return true;
}

void snapshots_close(void) {
    snapshots_drop(NULL);
    gft_table_free(&of_game);
    gft_table_free(&of_tools);
}
