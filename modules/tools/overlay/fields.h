// What the rows of fields and their pickers share.
#ifndef OVERLAY_FIELDS_H
#define OVERLAY_FIELDS_H

#include "state.h"

// What a value is compared with for its mark.
enum { TWIN_EDITED, TWIN_STATED, TWIN_INHERITED, TWINS };

// A value that is being shown: the target's part at the path `within`, or one field of that part.
typedef struct place {
    const overlay_target *target;
    const char *within;
    const gft_field *field; // NULL for the part itself
    const gft_type *type;   // for a field that is a list, that of its items; NULL for a text
    const void *value;
    const char *twins[TWINS];     // each may be NULL
    const gft_field_notes *notes; // may be NULL
} place;

// Tells a field from all others on the screen.
static inline uint64_t field_key(place at) {
    const uint64_t parts[] = {gft_hash_text(at.target->arguments), gft_hash_text(at.within),
                              at.field ? gft_hash_text(at.field->name) : 0};
    return gft_hash_bytes(parts, sizeof parts);
}

// fields.c

// Queues the command that sets the value to this JSON.
void field_submit(place at, const char *json);

// tips.c

// Shows the field's help and range while the pointer is on its label.
void field_show_tip(const gft_field_notes *notes, gft_rect label);

// pickers.c. A picker opens below its field's row.

// Opens or closes the field's picker if `toggles`, and returns whether it is open.
bool picker_is_open(place at, bool toggles);
void picker_show_constants(place at);
void picker_show_handles(place at);
void picker_show_color(place at);
// The colour as "#rrggbb" or "#rrggbbaa"; NULL if it is brighter than that can say.
const char *picker_hex(gft_color color);

#endif
