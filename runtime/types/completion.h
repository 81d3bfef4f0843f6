// Gives their defaults to the fields that an initialiser left out.
#ifndef TYPES_COMPLETION_H
#define TYPES_COMPLETION_H

#include <graft/type.h>

// As gft_types->complete.
bool value_complete(const gft_type *type, void *value, const char *initializer);
void completions_close(void);

#endif
