// Included before each source file of a built-in module, this makes the module list each type that
// a header declares once, and not once for each source file. That halves the size of the libraries,
// and makes them quicker to build and to load.
//
// The file that has the GFT_MODULE lists them, so it must include every header whose types the
// module uses. If it does not, linking fails for want of a `gft_bound_TYPE`.
#ifndef LIST_TYPES_ONCE_H
#define LIST_TYPES_ONCE_H

#include <graft/declare.h>

#define LISTING(Type) \
    GFT_LISTED static const gft_type_use gft_use_##Type = {gft_describe_##Type, &gft_bound_##Type}

#ifdef IS_MAIN_SOURCE
#define LIST_HEADERS_TYPE(Type) \
    const gft_type *gft_bound_##Type; \
    LISTING(Type)
#else
#define LIST_HEADERS_TYPE(Type) extern GFT_HIDDEN const gft_type *gft_bound_##Type
#endif

#define LIST_OWN_TYPE(Type) \
    static const gft_type *gft_bound_##Type; \
    LISTING(Type)
#define LIST_AT_LEVEL_0 ~, LIST_OWN_TYPE

#undef GFT_LIST_TYPE
#define GFT_LIST_TYPE(Type) GFT_MATCH(LIST_AT_LEVEL_, __INCLUDE_LEVEL__, LIST_HEADERS_TYPE)(Type)

#endif
