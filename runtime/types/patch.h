// Applies the difference between two described values to a third.
#ifndef TYPES_PATCH_H
#define TYPES_PATCH_H

#include <graft/type.h>

// Implements gft_types->patch.
bool value_patch(const gft_type *type, void *value, const void *before, const void *after);
// Patches one field, to which the three pointers point. False when memory runs out.
bool field_patch(const gft_field *field, char *value, const char *before, const char *after);

#endif
