// What can be known of edits to the structs and classes behind `foreign` pointers.
#ifndef RELOAD_FOREIGN_H
#define RELOAD_FOREIGN_H

#include "modules/module.h"

// Fails if the debug information of the module's running and planned builds gives one of them
// different layouts.
bool foreign_check_layouts(const module *m, gft_error *error);
// Call this when the module has been swapped. The first time, it says what becomes of C++ objects.
void foreign_advise(const module *m);

#endif
