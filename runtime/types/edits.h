// What an edit to a declaration means for the values that exist.
#ifndef TYPES_EDITS_H
#define TYPES_EDITS_H

#include "types/catalog.h"

// Fails, naming the field, if values of `from` cannot become values of `to`. Otherwise `summary`,
// which may be NULL, lists what changes for them; it is empty if nothing does.
bool edits_check(const gft_type *to, const gft_type *from, gft_error *summary, gft_error *error);

// Fails if a struct behind a pointer has another layout in `to`, since nothing can migrate it.
bool edits_check_pointers(const type_list *to, const type_list *from, gft_error *error);

#endif
