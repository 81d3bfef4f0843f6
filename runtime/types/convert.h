// Converts values from one description to another, by field name.
#ifndef TYPES_CONVERT_H
#define TYPES_CONVERT_H

#include "types/fields.h"

typedef enum convert_mode {
    CONVERT_LIVE,    // a value that equals its old default takes the new one
    CONVERT_STORED,  // it stays as it is
    CONVERT_TO_HEAP, // it stays too, and containers are copied onto the runtime's heap
} convert_mode;

// Implements gft_types->convert.
bool value_convert(const gft_type *to, void *out, const gft_type *from, const void *in,
                   size_t count);
// Implements gft_types->copy_to_heap.
bool value_copy_to_heap(const gft_type *type, void *out, const void *in, size_t count);
// A deep copy on the heap, for value_delete to free. NULL if memory ran out.
void *value_clone(const gft_type *type, const void *value);
// Converts as gft_types->convert does, in any mode.
bool value_convert_as(convert_mode mode, const gft_type *to, void *out, const gft_type *from,
                      const void *in, size_t count);
// Converts one field over another that holds its default. False when memory runs out.
bool field_convert(field_view to, field_view from, convert_mode mode);
// Writes a container of `to` over an empty one, from a container of the same form.
bool container_convert(const gft_field *to, void *out, const gft_field *from, const void *in,
                       convert_mode mode);

#endif
