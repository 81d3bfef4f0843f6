// Warnings about what a reload cannot carry over.
#ifndef RELOAD_WARNINGS_H
#define RELOAD_WARNINGS_H

#include "modules/module.h"

// Names the writable variables of the module's build, other than those that `before` had too.
void warn_of_statics(const module *m, const module_build *before);
// Names the fields, of the module's state and of the components it declares, that point into the
// build that has been replaced.
void warn_of_stale_pointers(const module *m, const module_build *old);

#endif
