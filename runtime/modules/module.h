// The runtime's record of each module in the run.
#ifndef MODULES_MODULE_H
#define MODULES_MODULE_H

#include "modules/build.h"

#include <graft/capture.h>

#include <stdatomic.h>

enum { MAX_MODULES = 1024 };

typedef struct module {
    gft_module handle; // renewed at each fresh start, so that what the last one owned can be freed
    gft_name name;
    gft_name path; // of its library; empty for the host
    module_build *code;
    module_build *previous;       // what a fault goes back to, or NULL
    module_build *waiting;        // a newer build that has not been swapped in, or NULL
    module_build *planned;        // `code`, except while a change is being checked
    const void *planned_settings; // of `planned`, in place of what the set gives; or NULL
    handed_module *record;        // what the supervisor knows of it, or NULL
    void *state;
    void *settings;
    gft_participant participant; // its `type` is NULL if the last `attach` registered none
    uint32_t swap;               // the number of the swap that brought `code`
    uint64_t asked_hash; // of the library at a reload by request, which the watcher may yet report
    uint64_t rejection_hash; // the hash of the last reason given for keeping `waiting` out
    uint32_t reloads;        // this field and the next four are for gft_module_status
    uint64_t reloaded_in;
    gft_name rejection;
    const char *_Atomic fault;
    _Atomic uint64_t faulted_in;
    bool is_tool; // the set lists it among its tools
    bool initialized;
    bool attached;
    bool broken;          // suspended until its next build
    atomic_bool runnable; // attached and not broken, as are all that it needs
    atomic_bool faulted;  // has crashed, and has not been dealt with yet
} module;

typedef GFT_ARRAY(module *) module_list;

// The modules in the run, each after those that it needs.
extern module_list modules;

// A record that is in no list yet; it takes over `code`. NULL at the limit.
module *module_create(gft_name path, module_build *code, gft_error *error);
void module_destroy(module *m);
void module_renew_handle(module *m);

// Any thread. NULL for a stale handle.
module *module_of(gft_module handle);
const char *module_name_of(gft_module handle);

// Whether it is part of the game itself: no tool, and not machinery that says `not_saved`.
bool module_is_game(const module *m);
// Whether it is part of the game, or is machinery that keeps something of the game's.
bool module_decides_world(const module *m);

// Whether its library is one of Graft's own.
bool module_is_built_in(const module *m);

// The first of the modules that has faulted and has not been dealt with, or NULL.
module *module_first_faulted(void);

module *module_named(const module_list *list, gft_name name);
bool module_list_has(const module_list *list, const module *m);

// `type`, or the declaration that extends it furthest among the modules' running builds.
const gft_type *modules_longest_type(const gft_type *type);
// The same among their planned builds.
const gft_type *modules_longest_planned_type(const gft_type *type);

#endif
