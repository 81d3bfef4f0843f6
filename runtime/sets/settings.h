// A module's settings: its defaults, then each layer of the set, then the command line.
#ifndef SETS_SETTINGS_H
#define SETS_SETTINGS_H

#include "sets/set.h"

// Takes a copy of the overrides, each "module.key=value", having checked that the set has the
// modules.
bool settings_open(const module_set *set, const char *const *overrides, uint32_t count,
                   gft_error *error);
void settings_close(void);

// Gives a value for value_delete; or NULL, with success, if `type` is NULL and nothing is set.
bool settings_read(const module_set *set, gft_name module, const gft_type *type, void **value,
                   gft_error *error);

// Reads what the set and the overrides give for the module over an existing `value`.
bool settings_read_over(const module_set *set, gft_name module, const gft_type *type, void *value,
                        gft_error *error);

// The two parts of settings_read_over: what one file says, and what the command line does.
bool settings_read_layer(const set_layer *layer, gft_name module, const gft_type *type, void *value,
                         gft_error *error);
bool settings_read_overrides(gft_name module, const gft_type *type, void *value, gft_error *error);

#endif
