// Stored registrations: how a provider keeps other modules' callbacks without pointing into their
// code. Only modules that accept callbacks need this.
//
// The provider declares a struct for what it keeps beside each registration; that struct also names
// the kind. A registration belongs to the calling module. If that module's next generation makes it
// again, it keeps its handle, its place in the order and its data; if not, it goes.
#ifndef GRAFT_REGISTRY_H
#define GRAFT_REGISTRY_H

#include <graft/jobs.h>
#include <graft/log.h>

GFT_HANDLE(gft_registration);

enum { GFT_REGISTRATION_FUNCTIONS = 4 };

typedef struct gft_registration_desc {
    uint32_t struct_size;
    gft_module provider;  // gft_self
    const gft_type *kind; // the provider's struct
    // Registering a name again replaces the calling module's earlier one. But within one `attach`,
    // as when two source files use one name, one with other `functions` or another `variant` stands
    // beside it.
    const char *name;
    gft_function functions[GFT_REGISTRATION_FUNCTIONS];
    bool patient; // its calls may take long, as a loader's do: the watchdog waits 20 times as long
    uint64_t variant; // what else tells it from one with the same functions, such as a hook's phase
    // It is called by its name, so two cannot stand side by side: the second fails the `attach`.
    bool unique;
    const char *site; // optional: a GFT_SITE for that error, which is the function's otherwise
} gft_registration_desc;
GFT_DESCRIPTOR(gft_registration_desc, patient);

// The registrations of one kind, oldest first. Valid until one of that kind is added or goes.
typedef struct gft_registration_list {
    const gft_registration *items;
    uint32_t count;
    uint32_t version; // changes whenever one is added, made again or removed
} gft_registration_list;

// The provider's own function, which casts one of `functions` back to its type and calls it.
typedef void (*gft_invoke_fn)(const gft_function *functions, void *context);

// `add` and `remove` are for the main thread, outside jobs. The rest also work in frame jobs.
GFT_INTERFACE(registry, 1,
    // Null, with an error in the log, if memory ran out or the descriptor lacks a part.
    (gft_registration, add, (const gft_registration_desc *desc)),
    (void, remove, (gft_registration registration)),
    (gft_registration_list, list, (gft_module provider, const gft_type *kind)),
    // The provider's struct, first set to its defaults. It moves only when the provider reloads,
    // and its containers are freed with it. These three give NULL or null for a stale handle.
    (void *, data, (gft_registration registration)),
    (const char *, name, (gft_registration registration)),
    (gft_module, owner, (gft_registration registration)),
    // Runs `call` on behalf of the owner. Call it once a batch, with no lock held. False if the
    // registration has gone or its code did not return normally.
    (bool, invoke, (gft_registration registration, gft_invoke_fn call, void *context)),
    // The same as a background job, under the rules of gft_jobs->start: neither the caller nor the
    // owner is swapped until it has ended. `call` is to note in `context` that it has returned.
    // Null if `invoke` would refuse, or if memory ran out. Main thread.
    (gft_job, start, (gft_registration registration, gft_invoke_fn call, void *context)));

#endif
