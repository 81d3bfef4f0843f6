// Whether a list of modules can run together, each as its `planned` build, and in which order.
#ifndef MODULES_WIRING_H
#define MODULES_WIRING_H

#include "modules/module.h"

typedef struct wiring_problem {
    gft_error error;
    module *between[2]; // the modules concerned; either may be NULL
    gft_name missing;   // the interface, if the problem is that nobody provides one
    bool is_layout;     // only a struct differs, which rebuilding the other module mends
} wiring_problem;

// Checks providers, requirements and signatures, then reorders the list as little as it must for
// each module to follow those that it needs. On failure the list is unchanged.
bool wiring_order(module_list *list, wiring_problem *problem);

// Whether the build has this role for an interface that `provider` now provides.
bool wiring_has_role(const module_build *code, gft_role role, const module *provider);

static inline bool wiring_needs(const module_build *code, const module *provider) {
    return wiring_has_role(code, GFT_ROLE_USES, provider);
}

#endif
