// Which fields and enum constants of two descriptions of one type stand for each other.
#ifndef TYPES_MATCHING_H
#define TYPES_MATCHING_H

#include <graft/type.h>

// The field of `from` whose value `field` of `to` takes over, or NULL.
const gft_field *field_source(const gft_type *to, const gft_field *field, const gft_type *from);
// The field of `to` that takes over the value of `field` of `from`, or NULL.
const gft_field *field_target(const gft_type *to, const gft_field *field, const gft_type *from);
// Whether values of one can become values of the other, judged at their own level alone.
bool field_converts(const gft_field *to, const gft_field *from);
bool type_converts(const gft_type *to, const gft_type *from);
// Whether it is a text(N) or one gft_name.
bool field_holds_text(const gft_field *field);
// The constant of `to` that stands for constant `index` of `from`, or -1.
int constant_target(const gft_type *to, const gft_type *from, int index);

#endif
