// Finds what a conversion has lost, by comparing its result with its source.
#ifndef TYPES_LOSSES_H
#define TYPES_LOSSES_H

#include "types/convert.h"

#include <graft/types.h>

// Calls `lost` for each field of `in` that converting `out` back would not give. With
// CONVERT_LIVE, a dropped field that held its default is no loss.
void losses_find(convert_mode mode, const gft_type *to, const void *out, const gft_type *from,
                 const void *in, size_t count, gft_loss_fn lost, void *context);

// As gft_types->convert_stored.
bool value_convert_stored(const gft_type *to, void *out, const gft_type *from, const void *in,
                          size_t count, gft_loss_fn lost, void *context);

// Whether converting `now` back gives `then`. Both are one number, enum, vector, handle, pointer
// or text.
bool leaf_round_trips(field_view now, field_view then, convert_mode mode);
// Whether two fields have one type, size and default, so that converting either is copying it.
bool fields_are_alike(field_view a, field_view b);

#endif
