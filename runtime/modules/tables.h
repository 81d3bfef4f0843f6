// The interface registry: the tables that the runtime owns, and who fills each.
#ifndef MODULES_TABLES_H
#define MODULES_TABLES_H

#include "modules/module.h"

enum { MAX_FUNCTIONS = 256 };

// Fills the tables of the interfaces that the runtime itself provides.
bool tables_open(gft_error *error);
// The runtime's own interfaces and types, in the form of a module's build.
const module_build *tables_of_runtime(void);
void tables_close(void);

// A hash of the interface's name and version.
uint64_t interface_key(const gft_interface_decl *decl);

// Makes the tables that the build provides, so that nothing can fail from here on.
bool tables_reserve(const module_build *code, gft_error *error);
// Copies the module's functions into the tables that it provides.
void tables_publish(module *provider);
// Marks the module's tables as having no provider.
void tables_withdraw(const module *provider);

// Points the module's hidden globals at its tables, its state and its settings.
void tables_bind(const module *m);
// The module that fills the table; NULL for the runtime's own, and if nobody does.
module *tables_provider(const gft_interface_use *use);

#endif
