// Holds the set that is in force.
#include "sets/active.h"

static module_set active;

const module_set *active_set(void) {
    return &active;
}

void active_set_replace(module_set next) {
    set_free(&active);
    active = next;
}
