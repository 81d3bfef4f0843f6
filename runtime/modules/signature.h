// Compares two declarations of one interface.
#ifndef MODULES_SIGNATURE_H
#define MODULES_SIGNATURE_H

#include "types/catalog.h"

// Whether the two have the same types, whatever their spacing and their parameters' names.
bool signatures_agree(const char *a, const char *b);

// A described type that the signature names and the provider has changed other than by growth, or
// NULL.
const gft_type *signature_conflict(const char *signature, const type_list *user,
                                   const type_list *provider);

#endif
