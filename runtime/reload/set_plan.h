// The modules that a set asks for, loaded and checked, before any of them takes effect.
#ifndef RELOAD_SET_PLAN_H
#define RELOAD_SET_PLAN_H

#include "modules/module.h"
#include "sets/set.h"

typedef struct lineup_request {
    const module_set *set;
    module *host; // or NULL
    bool tools_only;
    bool may_lack_libraries; // they are awaited, instead of being an error
    name_list *awaited;      // receives the paths at which a missing library would do, now watched
} lineup_request;

typedef struct lineup {
    module_list order;          // those in the run already, and new records
    GFT_ARRAY(void *) settings; // for each of them
} lineup;

bool lineup_prepare(lineup *out, const lineup_request *request, gft_error *error);
// Frees the settings that have not been taken, and the records that have not joined the run.
void lineup_free(lineup *l);

#endif
