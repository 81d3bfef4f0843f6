// Finds where two of a set's bases disagree.
#ifndef SETS_CONFLICTS_H
#define SETS_CONFLICTS_H

#include "sets/layers.h"

// Fails if two files, of which neither extends the other, say different things of one module or
// setting, and no file that extends them has the last word. The settings of tools are exempt.
bool conflicts_check(const layer_list *layers, gft_error *error);

#endif
