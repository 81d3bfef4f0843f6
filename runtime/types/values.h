// Work on described values. <graft/types.h> gives the contracts.
#ifndef TYPES_VALUES_H
#define TYPES_VALUES_H

#include <graft/types.h>

// A value on the heap that holds its defaults, or NULL. The second frees it with its containers.
void *value_new(const gft_type *type);
void value_delete(const gft_type *type, void *value);

void value_release(const gft_type *type, void *values, size_t count);
bool value_equal(const gft_type *type, const void *a, const void *b);
bool value_patch(const gft_type *type, void *value, const void *before, const void *after);
void value_each_handle(const gft_type *type, void *value, gft_handle_fn visit, void *context);
bool value_convert(const gft_type *to, void *out, const gft_type *from, const void *in,
                   size_t count);

// These take the address of the field itself.
void field_release(const gft_field *field, void *value);
// Writes a container of `to` over an empty one, from a container of the same form.
bool container_convert(const gft_field *to, void *out, const gft_field *from, const void *in);

// The field of `from` whose value `field` of `to` takes over, or NULL.
const gft_field *field_source(const gft_type *to, const gft_field *field, const gft_type *from);
// Whether it can: the two are alike enough at their own level.
bool field_converts(const gft_field *to, const gft_field *from);
// The constant of `to` that stands for constant `index` of `from`, or -1.
int constant_target(const gft_type *to, const gft_type *from, int index);

#endif
