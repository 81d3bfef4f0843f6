// Tells which of a module's types are its own, and what each is for.
#ifndef TOOLS_DESCRIBE_OFFERS_H
#define TOOLS_DESCRIBE_OFFERS_H

#include "modules/build.h"

// One of a set's modules.
typedef struct offerer {
    module_build *code;
    bool is_built_in;
} offerer;

// Each comes after those that it extends or needs.
typedef GFT_ARRAY(offerer) offerer_list;

// One item of a clause: `TYPE`, or `NAME = TYPE`.
typedef struct clause_item {
    char name[128];
    const gft_type *type; // NULL, with a warning in the log, if the module declares none such
} clause_item;

// Takes the next item from the text of one of the module's clauses, which may be NULL. False at
// its end.
bool offers_next_item(const module_build *code, const char **clause, clause_item *item);
// Each of these returns false if memory ran out.
// Adds the types that a clause names.
bool offers_add_listed(const module_build *code, const char *clause, type_list *types);
// Adds the structs that a scene file may give for the module at `index`: those of its `components`
// clause, or else all that no module before it declares.
bool offers_add_structs(const offerer_list *all, uint32_t index, type_list *types);

#endif
