// Rounds what a drag gives, so that files get short numbers with or without snapping.
#include "state.h"

#include <math.h>

bool snap_is_on(void) {
    return editor->snaps != editor_has_control();
}

float snap_to(float value, float step) {
    const double decimal = round((double)step * 1e6) / 1e6;
    return decimal > 0 ? (float)(round(round((double)value / decimal) * decimal * 1e6) / 1e6) + 0.0f
                       : value;
}

static float snap_fine_step(const projection *seen, gft_vec3 at) {
    const float unit = projection_unit(seen, at);
    float step = 1e-4f;
    while (step * 10 <= 2 * unit && step < 1) {
        step *= 10;
    }
    return step;
}

float snap_length_step(const projection *seen, gft_vec3 at) {
    return !snap_is_on()   ? snap_fine_step(seen, at)
           : seen->is_flat ? settings->snap_pixels
                           : settings->snap_metres;
}
