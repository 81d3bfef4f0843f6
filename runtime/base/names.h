// Lists of interned names, and freeing all names when the runtime ends.
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include <graft/array.h>
#include <graft/name.h>

typedef GFT_ARRAY(gft_name) name_list;

bool name_list_has(const name_list *list, gft_name name);
// Adds the name unless it is there. False when memory runs out, and for the empty name.
bool name_list_add(name_list *list, gft_name name);

// Frees every name.
void names_close(void);

#endif
