// The scene module's state and settings. A module has one state, so this gathers each layer's data.
#ifndef SCENE_STATE_H
#define SCENE_STATE_H

#include "files.h"
#include "hierarchy.h"
#include "saves.h"

#include <graft/module.h>

GFT_STATE(scene_state, scene,
    (gft_allocator, allocator),
    (scene_hierarchy, hierarchy),
    (scene_files, files),
    (scene_saves, saves));

GFT_SETTINGS(scene_settings, settings,
    (gft_name, file) help("The first scene"),
    (bool, skip_unknown_components)
        help("An unknown component is a warning, unless it looks misspelt"),
    (bool, interpolate, true) help("Draws what moves between its last two fixed steps"));

#endif
