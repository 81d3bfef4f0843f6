// Which items of an array are which, after the game may have added, removed and changed some.
#ifndef TYPES_ARRAY_MATCHING_H
#define TYPES_ARRAY_MATCHING_H

#include "types/fields.h"

#define NO_SLOT UINT32_MAX

// Writes, for each item of `now`, its index in `then` or NO_SLOT. Items are followed by whichever
// field identifies most of them, such as an id. If that shows none to have moved, and the array
// is no shorter, they are where they were. False when memory runs out.
bool array_match_items(const field_items *now, const field_items *then, uint32_t *slots);

#endif
