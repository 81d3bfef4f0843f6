// The viewer's lasting state and its settings.
#ifndef VIEWER_STATE_H
#define VIEWER_STATE_H

#include <graft/graft.h>

enum { PANEL_WIDTH = 260, LISTED_ROWS = 12 };

GFT_STATE(viewer_state, viewer,
    (gft_name, path), // of `file`
    (gft_handle, file),
    (gft_scene_file, scene), // if it is one
    (gft_entity, subject),   // shows a file of any other kind, or stands in for a broken scene
    (gft_entity, sprite),    // plays a sprite sheet
    (gft_entity, camera),
    (gft_model, quad),
    (gft_model, sphere),
    (gft_material, unlit),
    (gft_vec3, opening),
    (uint32_t, opening_version), // of the file, plus one
    (gft_name, source_path),
    (gft_model, source),
    (uint64_t, asked),        // a hash of the settings that the animator was last set from
    (uint64_t, logged_clips), // a hash of their names
    (gft_name, measured),     // the clip that `swept` is of
    (gft_box, swept),
    (bool, skeleton),
    // What the mouse has added to the framing.
    (float, yaw),
    (float, pitch),
    (float, zoom, 1),
    (float, map_zoom, 1),
    (gft_vec2, pan));

GFT_SETTINGS(viewer_settings, settings,
    (gft_name, file) help("To show"),
    (gft_vec3, eye) help("Looks from here at the origin, unless it is the origin"),
    (gft_name, clip) help("To play; empty is the first"),
    (gft_name, source) help("Optional: the path of another model, to take the clips from"),
    (bool, skeleton) help("Draws the model's skeleton over it"),
    (bool, list) help("Shows the list of clips in a headless picture too"));

// The direction in which a room is open, or zero for any other model.
gft_vec3 room_opening(const gft_model_data *model);

// Keeps the subject's animator playing what has been asked for or chosen, and lists the clips.
void clips_update(gft_model model);
// Draws the skeleton, and returns the box that the clip has moved the model through, or an empty
// one.
gft_box clips_follow(void);

// Begins the panel that lists the clips, if it is to be shown.
bool clips_begin_panel(void);
// Logs the names of the file's clips, unless they are those that were last logged.
void clips_log(const char *const *names, uint32_t count);

// Plays a sprite sheet's clip above its whole image. A null image ends that.
void sheet_update(gft_image image);
// Has the subject show a tile map.
void maps_show(gft_tilemap_file file);

// Moves the camera, once everything else is in its place, to take in `also` too. A flat subject is
// seen square on.
void framing_update(bool flat, gft_box also);

#endif
