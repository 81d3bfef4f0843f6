// What `check` found out about one file, and how it is printed.
#ifndef LAUNCHER_CHECK_RESULT_H
#define LAUNCHER_CHECK_RESULT_H

#include <graft/rig.h>
#include <graft/tilemap_data.h>

typedef struct check_result {
    const char *path;
    const char *error;        // NULL if it loads
    const char *warnings;     // a line each, or NULL
    const char *game_warning; // why its game had no say, or NULL
    const gft_image_data *image;
    const gft_tilemap_data *map;
    const char *object_warnings; // of a map's objects: a line each, or NULL
    const gft_model_data *model;
    gft_box bounds; // of the model, at rest or in the pose that was asked for
} check_result;

// JSON needs a runtime, with the launcher's module in it.
void check_result_print(const check_result *result, bool as_json);

#endif
