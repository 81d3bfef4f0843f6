// Lists of interned names, and freeing all names when the runtime ends.
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include <graft/array.h>
#include <graft/map.h>
#include <graft/name.h>

typedef GFT_ARRAY(gft_name) name_list;

bool name_list_has(const name_list *list, gft_name name);
// Adds the name unless it is there. False when memory runs out, and for the empty name.
bool name_list_add(name_list *list, gft_name name);

typedef GFT_MAP(gft_name) name_map;
// Adds every name to the map, under its gft_name_key. False if memory ran out. Any thread.
bool names_by_key(name_map *map);

// Frees every name.
void names_close(void);

#endif
