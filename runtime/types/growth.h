// Which descriptions differ only by constants at the ends of their enums. Their values are the same
// bytes, so modules that were built before and after such an addition can share them.
#ifndef TYPES_GROWTH_H
#define TYPES_GROWTH_H

#include <graft/type.h>

// Whether `longer` has the layout of `shorter`, or that with more constants at the ends of enums,
// at any depth. Any thread.
bool type_extends(const gft_type *longer, const gft_type *shorter);
// Whether either extends the other. Any thread.
bool types_agree(const gft_type *a, const gft_type *b);
// `candidate`, which may be NULL, if it has all the constants of `type` and more; otherwise `type`.
const gft_type *type_longer(const gft_type *type, const gft_type *candidate);

#endif
