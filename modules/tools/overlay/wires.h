// The lines of the physics views. A frame has only so many, and keeps those nearest the camera.
#ifndef OVERLAY_WIRES_H
#define OVERLAY_WIRES_H

#include "state.h"

enum { WIRES_MOST = 30000, WIRES_BANDS = 128 };

// The drawing of one frame.
typedef struct wires {
    gft_view view;
    bool on_canvas; // the world is a 2D game's, with a canvas and no camera
    float unit;     // the size of a mark, such as a normal or an axis
    gft_color color;
    gft_pen outer;
    uint32_t drawn;
    uint32_t wanted[WIRES_BANDS]; // the lines in sight, by their distance
} wires;

wires wires_begin(void);
void wires_end(const wires *out);
bool wires_sees(const wires *out, gft_box box);

void wires_line(wires *out, gft_vec3 from, gft_vec3 to);
// The points `center + x * cos(angle) + y * sin(angle)`, for the angles between two in radians.
void wires_arc(wires *out, gft_vec3 center, gft_vec3 x, gft_vec3 y, float from, float to);
// `half` goes from the centre to the middles of three faces.
void wires_box(wires *out, gft_vec3 center, const gft_vec3 half[3]);
void wires_cross(wires *out, gft_vec3 at);

// colliders.c and joints.c

typedef enum collider_look {
    LOOK_STATIC,
    LOOK_KINEMATIC,
    LOOK_AWAKE,
    LOOK_ASLEEP,
    LOOK_TRIGGER,
    LOOKS
} collider_look;

gft_color overlay_collider_color(collider_look look);
void overlay_draw_colliders(wires *out);
void overlay_draw_joints(wires *out);

#endif
