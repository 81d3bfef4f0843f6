// The modules that a set asks for, loaded and checked, before any of them takes effect.
#ifndef RELOAD_SET_PLAN_H
#define RELOAD_SET_PLAN_H

#include "modules/module.h"
#include "sets/set.h"

typedef struct set_plan_request {
    const module_set *set;
    module *host; // or NULL
    bool tools_only;
    bool may_lack_libraries; // they are awaited, instead of being an error
    name_list *awaited;      // receives the paths at which a missing library would do, now watched
} set_plan_request;

typedef struct set_plan {
    module_list order;          // those in the run already, and new records
    GFT_ARRAY(void *) settings; // for each of them
} set_plan;

// Loads, orders and checks the modules, and reads their settings. Free `out` whatever the result.
bool set_plan_prepare(set_plan *out, const set_plan_request *request, gft_error *error);
// Frees the settings that have not been taken, and the records that have not joined the run.
void set_plan_free(set_plan *plan);

#endif
