// The viewer's lasting state and its settings.
#ifndef VIEWER_STATE_H
#define VIEWER_STATE_H

#include <graft/graft.h>

GFT_STATE(viewer_state, viewer,
    (gft_name, path), // of `file`
    (gft_handle, file),
    (gft_scene_file, scene), // if it is one
    (gft_entity, subject),   // shows a file of any other kind, or stands in for a broken scene
    (gft_entity, camera),
    (gft_model, quad),
    (gft_model, sphere),
    (gft_material, unlit),
    (gft_vec3, opening),
    (uint32_t, opening_version), // of the file, plus one
    // What the mouse has added to the framing.
    (float, yaw),
    (float, pitch),
    (float, zoom, 1));

GFT_SETTINGS(viewer_settings, settings,
    (gft_name, file),
    (gft_vec3, eye)); // looks from here at the origin, unless it is the origin

// The direction in which a room is open, or zero for any other model.
gft_vec3 room_opening(const gft_model_data *model);

// Moves the camera, once everything else is in its place. A flat subject is seen square on.
void framing_update(bool flat);

#endif
