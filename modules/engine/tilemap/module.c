// The tilemap module: draws tile maps, makes their objects and colliders, and lets games change
// them.
#include "state.h"

static void refresh(void) {
    if (gft_ecs->may_change("gft_tilemaps->refresh")) {
        tilemap_update_parts();
    }
}

// A game that is held stays as it is, unless a level is being edited.
static void follow_world(void) {
    if (!gft_frame->time()->held || gft_frame->time()->editing) {
        tilemap_update_parts();
    }
}

// Changes that a tool has written, or that have been removed, may be anywhere in the map.
static void forget_source(const gft_entity *entities, GFT_UNUSED void *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        tilemap_parts *parts = gft_get(entities[i], tilemap_parts);
        if (parts) {
            parts->source = 0;
        }
    }
}

static void attach(void) {
    const gft_term leftovers[] = {GFT_TERM(WITH, tilemap_parts), GFT_TERM(WITHOUT, gft_tilemap)};
    const gft_term sprites[] = {GFT_TERM(READ, gft_tile_sprite),
                                GFT_TERM(READ, gft_world_transform), GFT_TERM(WITHOUT, gft_sprite)};
    const gft_term texts[] = {GFT_TERM(READ, gft_tile_text), GFT_TERM(READ, gft_text)};
    tilemap->texts = gft_ecs->query(texts, GFT_COUNT(texts));
    tilemap->maps = gft_ecs->query(&(gft_term)GFT_TERM(WITH, gft_tilemap), 1);
    tilemap->leftovers = gft_ecs->query(leftovers, GFT_COUNT(leftovers));
    tilemap->sprites = gft_ecs->query(sprites, GFT_COUNT(sprites));
    gft_ecs->observe(&(gft_observer){.name = "changes_set",
                                     .type = &gft_type_of(gft_tile_changes),
                                     .kind = GFT_ON_SET,
                                     .notice = forget_source});
    gft_ecs->observe(&(gft_observer){.name = "changes_removed",
                                     .type = &gft_type_of(gft_tile_changes),
                                     .kind = GFT_ON_REMOVE,
                                     .notice = forget_source});
    gft_scene_files->makes_child(gft_type_of(gft_tilemap), GFT_TILE_OBJECTS);
    gft_frame->bracket(GFT_PHASE_RELOAD, "follow_files", NULL, follow_world);
    gft_frame->bracket(GFT_PHASE_STEP, "follow_steps", tilemap_update_parts, NULL);
    gft_frame->bracket(GFT_PHASE_UPDATE, "follow_update", NULL, follow_world);
    gft_frame->bracket(GFT_PHASE_TRANSFORMS, "draw", NULL, tilemap_draw);
}

static const gft_tilemaps_api api = {tilemap_get,  tilemap_set,  tilemap_cell_at, tilemap_center_of,
                                     tilemap_tile, tilemap_find, tilemap_info,    refresh};

GFT_MODULE(tilemap, provides(tilemaps, api), uses(resource), uses(memory), uses(ecs), uses(scene),
           uses(scene_files), uses(frame), uses(types), optional(draw), optional(collision),
           state(tilemap), attach, not_saved,
           components(gft_tilemap, gft_tile_changes, gft_tile_object, gft_tile_sprite,
                      gft_tile_text),
           shipped_for("tilewidth gft_tilemaps"));
