// What the overlay lends to other tools: its fields for any described value, and its picking.
#ifndef GRAFT_OVERLAY_H
#define GRAFT_OVERLAY_H

#include <graft/draw.h>
#include <graft/ecs.h>

// A struct to be shown as fields, and the command that applies an edit of one. That command's
// arguments are `arguments`, which ends where the edit's JSON goes, then that JSON, then `closing`,
// and last "within".
typedef struct gft_fields {
    uint32_t struct_size;
    const gft_type *type;
    const void *value;
    const char *command;
    const char *arguments; // such as: "entity": "ship", "components": {"light":
    const char *closing;   // such as: }
    // These three are optional values of the same type. A field is marked where `edited` differs
    // from `stated`, where that differs from `inherited`, and where `value` differs from `edited`.
    const void *edited, *stated, *inherited;
} gft_fields;
GFT_DESCRIPTOR(gft_fields, inherited);

// The colours of those three marks, as 0xRRGGBB.
enum { GFT_MARK_UNKEPT = 0xf0b95c, GFT_MARK_OVERRIDE = 0x6cb2ff, GFT_MARK_PLAYED = 0x8a93a3 };

// The overlay. A tool gets it with `uses(overlay)`.
GFT_INTERFACE(overlay, 1,
    // Shows a row of controls for each field. An edit's command runs when GFT_PHASE_UPDATE ends. Main
    // thread, in `update`, within a panel.
    (void, fields, (const gft_fields *fields)),
    // Why the last edit of a field was refused, or "". It is valid until the next call, and is given
    // only once. Main thread.
    (const char *, take_error, (void)),
    // The sprite or the model that is drawn at this pixel of the window, or null. Main thread.
    (gft_entity, pick, (gft_vec2 pixel)),
    // Writes the box around the entity's sprite or model, in its own space. False if it has neither.
    // Main thread.
    (bool, bounds, (gft_entity entity, gft_box *bounds)),
    // Draws that box where the entity is, or else its name. Main thread, before GFT_PHASE_RENDER.
    (void, outline, (gft_entity entity, gft_color color)),
    // Whether the overlay's own panels are on the screen. Main thread.
    (bool, is_open, (void)));

#endif
