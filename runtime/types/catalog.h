// The runtime's copies of type declarations, and which of them modules share.
#ifndef TYPES_CATALOG_H
#define TYPES_CATALOG_H

#include <graft/array.h>
#include <graft/types.h>

typedef GFT_ARRAY(const gft_type *) type_list;

// The description for a declaration, made if no equal one has been seen. NULL when memory runs
// out. Main thread.
const gft_type *type_intern(const gft_type_decl *decl);
// Describes each type in a module's list and stores the description where the module wants it.
// `found`, which may be NULL, receives each description once.
bool types_bind(const gft_type_use *begin, const gft_type_use *end, type_list *found);
void types_close(void);

const gft_type *type_list_find(const type_list *list, const char *name);
// Adds the type unless the list has one of its name. False if memory ran out.
bool type_list_add(type_list *list, const gft_type *type);

// Whether values of this name and layout, but for the length of its enums, cross modules.
bool type_is_shared(const gft_type *type);
bool type_share(const gft_type *type, gft_error *error);
// If `from` is shared, `to` is from now on in its place.
void type_reshare(const gft_type *from, const gft_type *to);
// Forgets every shared type that `is_declared` no longer knows, or all of them if that is NULL.
void types_unshare(bool (*is_declared)(const gft_type *type));

#endif
