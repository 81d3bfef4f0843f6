// Parking: a module that is taken out of the set gets its data back when it is put back. The
// runtime parks its state. Only a module that keeps things for others, as the ECS keeps their
// entities, needs this header.
#ifndef GRAFT_PARKING_H
#define GRAFT_PARKING_H

#include <graft/host.h>

// What a provider does as other modules go and come. The calls are made on the main thread, and
// never for a module that says `not_saved` or in a run that does not watch its set.
typedef struct gft_parking_hooks {
    uint32_t struct_size;
    const char *name; // identifies these hooks among their module's, across reloads
    // Optional: the family of handles that these hooks keep valid while a module is away. Handles
    // of other families are treated as pointers are.
    const char *family;
    // The module is about to get its `shutdown` and leave. Copy what it owns, and keep the copy
    // under its name. Providers are called in the reverse order of their start.
    void (*leave)(const gft_module_info *module);
    // Optional: a module that was parked is about to get its `init`.
    void (*arrive)(const gft_module_info *module);
    // A module's `init` has returned, and its `attach` comes next. If it was parked, its state is
    // back already: replace what `init` made with the copy.
    void (*start)(const gft_module_info *module);
    // The module of this name will not return: free the copy, if there is one.
    void (*discard)(gft_name module);
} gft_parking_hooks;
GFT_DESCRIPTOR(gft_parking_hooks, discard);

// Keeps the data of modules that are taken out of the set. A module gets `gft_parking` by listing
// `uses(parking)` in GFT_MODULE.
GFT_INTERFACE(parking, 1,
    // Registers the calling module's hooks, and copies the descriptor. `leave`, `start` and
    // `discard` must be set. Call it from `attach`, on the main thread.
    (void, hooks, (const gft_parking_hooks *hooks)),
    // Repairs a value that comes back from parking: its pointers, and its handles that were not
    // kept valid, are taken from the same places in `fresh`, which `init` made. Where that is NULL
    // or lacks the place, they become null. Call it from a `start` hook, on the main thread.
    (void, refresh, (const gft_type *type, void *value, const void *fresh)));

#endif
