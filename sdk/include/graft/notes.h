// For tools that show a field's help and range.
#ifndef GRAFT_NOTES_H
#define GRAFT_NOTES_H

#include <graft/json.h>

// Whether the field has a range. `notes` may be NULL.
static inline bool gft_notes_have_range(const gft_field_notes *notes) {
    return notes && notes->most > notes->least;
}

// Adds "help", "minimum" and "maximum", as far as the field has them, to the object that is being
// written.
static inline void gft_json_write_notes(gft_json_writer *writer, const gft_field_notes *notes) {
    if (notes->help) {
        gft_json->write_text(writer, "help", notes->help);
    }
    if (gft_notes_have_range(notes) && notes->least > -(double)INFINITY) {
        gft_json->write(writer, "minimum", gft_type_of(double), &notes->least);
    }
    if (gft_notes_have_range(notes) && notes->most < (double)INFINITY) {
        gft_json->write(writer, "maximum", gft_type_of(double), &notes->most);
    }
}

#endif
