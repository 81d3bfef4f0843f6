// The module manager, which keeps the modules in the run in step with the set file.
#ifndef RELOAD_MANAGER_H
#define RELOAD_MANAGER_H

#include "base/names.h"

#include <graft/runtime.h>

// Reads the set.
bool manager_open(const gft_runtime_desc *desc, gft_error *error);
// Starts its modules: first its tools, then the rest with the host.
bool manager_start(gft_error *error);
// Stops every module, in reverse order.
void manager_close(void);

// Follows these changed files, if they are libraries or set files. Between frames.
void manager_follow(const name_list *changed);
// Whether manager_follow may swap a build or apply the set.
bool manager_is_concerned(const name_list *changed);
// Whether every module that the set names is running. If not, it says which is not.
bool manager_all_running(void);
// Lets a type take a new layout when no running module has values of the old one.
void manager_forget_unused_types(void);

#endif
