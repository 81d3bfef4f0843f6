// An actions file, as a resource.
#ifndef ACTIONS_BINDINGS_H
#define ACTIONS_BINDINGS_H

#include <graft/input.h>
#include <graft/resource.h>

enum { MAX_KEYS = 16, MAX_BINDINGS = 1024 };

GFT_STRUCT(actions_keys, (fixed(uint16_t, MAX_KEYS), items), (uint32_t, count));

// An action has `more` alone.
GFT_STRUCT(actions_binding, (gft_name, name), (actions_keys, less), (actions_keys, more));

GFT_STRUCT(actions_bindings, (pointer(actions_binding), items), (uint32_t, count));

GFT_RESOURCE(actions_file, actions_bindings);

bool actions_load(gft_load *load);
bool actions_make_empty(gft_load *load);
// NULL if there is none of that name.
const actions_binding *actions_find(const actions_bindings *bindings, const char *name);

#endif
