// Work on described values. <graft/types.h> gives the contracts.
#ifndef TYPES_VALUES_H
#define TYPES_VALUES_H

#include <graft/types.h>

// A value on the heap that holds its defaults, or NULL.
void *value_new(const gft_type *type);
// Frees what value_new gave, with its containers. NULL is accepted.
void value_delete(const gft_type *type, void *value);

void value_release(const gft_type *type, void *values, size_t count);
bool value_equal(const gft_type *type, const void *a, const void *b);

void value_each_handle(const gft_type *type, void *value, gft_handle_fn visit, void *context);

// Whether the type has a pointer or a gft_json_value, outside containers.
bool type_has_pointers(const gft_type *type);
// Whether any of `count` values has a pointer that is not null, at any depth.
bool value_has_pointers(const gft_type *type, const void *values, size_t count);

// The bytes that a value's containers take, at every depth.
size_t value_container_bytes(const gft_type *type, const void *value);

// Whether handles of this type are still to be trusted.
typedef bool (*handle_test_fn)(const gft_type *type);
// Takes the value's pointers, and the handles that `is_valid` rejects, from the same places in
// `fresh`. Where that is NULL or lacks the place, they become null. A NULL test accepts all.
void value_refresh(const gft_type *type, void *value, const void *fresh, handle_test_fn is_valid);

// These take the address of the field itself.
void field_release(const gft_field *field, void *value);
bool field_equal(const gft_field *field, const char *a, const char *b);

#endif
