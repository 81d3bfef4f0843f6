// The interface registry: the tables that the runtime owns, and who fills each.
#ifndef MODULES_TABLES_H
#define MODULES_TABLES_H

#include "modules/module.h"

enum { MAX_FUNCTIONS = 256 };

// The runtime's own services and types, in the shape of a module's build.
bool tables_open(gft_error *error);
const generation *tables_of_runtime(void);
void tables_close(void);

uint64_t interface_key(const gft_interface_decl *decl);

// Makes the tables that the build provides, so that nothing can fail from here on.
bool tables_reserve(const generation *code, gft_error *error);
// Copies the module's functions into them, or marks them as having no provider.
void tables_publish(module *provider);
void tables_withdraw(const module *provider);

// Points the module's hidden globals at its tables, its state and its settings.
void tables_bind(const module *m);
// The module that fills the table; NULL for the runtime's own, and if nobody does.
module *tables_provider(const gft_interface_use *use);

#endif
