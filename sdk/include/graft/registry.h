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

// A handle to a stored callback. It stays the same across reloads of its module.
GFT_HANDLE(gft_registration);

// The most functions that one registration holds.
enum { GFT_REGISTRATION_FUNCTIONS = 4 };

// The arguments of gft_registry->add. `provider`, `kind` and `name` must be set.
typedef struct gft_registration_desc {
    uint32_t struct_size;
    gft_module provider;  // gft_self
    const gft_type *kind; // the provider's struct
    // Registering a name again replaces the calling module's earlier one. But within one `attach`,
    // as when two source files use one name, one with other `functions` or another `variant` stands
    // beside it.
    const char *name;
    // The calling module's callbacks, in an order that the provider chooses. Unused ones are NULL.
    gft_function functions[GFT_REGISTRATION_FUNCTIONS];
    bool patient; // its calls may take long, as a loader's do: the watchdog waits 20 times as long
    uint64_t variant; // what else tells it from one with the same functions, such as a hook's phase
    // Set this if it is looked up by name: a second of that name then fails the `attach`.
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

// Stored callbacks. A provider gets `gft_registry` by listing `uses(registry)` in GFT_MODULE.
GFT_INTERFACE(registry, 1,
    // Stores a registration for the calling module, or renews its earlier one of that name. The
    // runtime removes it when the owner or the provider leaves. Null, with an error in the log, if
    // memory ran out or the descriptor lacks a part. Main thread, outside jobs.
    (gft_registration, add, (const gft_registration_desc *desc)),
    // Removes a registration and frees its data. A stale handle is ignored. Main thread, outside
    // jobs.
    (void, remove, (gft_registration registration)),
    // The provider's registrations of one kind, oldest first. The runtime owns the list, which is
    // valid until one of that kind is added or removed. Main thread and parallel loops.
    (gft_registration_list, list, (gft_module provider, const gft_type *kind)),
    // The provider's struct for this registration, first set to its defaults. It moves only when
    // the provider reloads, and the runtime frees it with its containers. NULL for a stale handle.
    // Main thread and parallel loops.
    (void *, data, (gft_registration registration)),
    // The registration's name, which lives as long as the runtime. NULL for a stale handle. Main
    // thread and parallel loops.
    (const char *, name, (gft_registration registration)),
    // The module that made the registration. Null for a stale handle. Main thread and parallel
    // loops.
    (gft_module, owner, (gft_registration registration)),
    // Runs `call` with the registration's functions, on behalf of its owner and guarded against
    // faults. Call it once a batch, with no lock held. False if the registration has gone, its
    // owner is not running, or its code did not return normally. Main thread and parallel loops.
    (bool, invoke, (gft_registration registration, gft_invoke_fn call, void *context)),
    // Runs `call` with the registration's functions as a background job, under the rules of
    // gft_jobs->start: neither the caller nor the owner is swapped until it has ended. It may fault
    // or be skipped, so have it note in `context` that it has returned. Null if the registration
    // has gone, its owner is not running, or memory ran out. Main thread.
    (gft_job, start, (gft_registration registration, gft_invoke_fn call, void *context)),
    // Faults the running module call with this cause, as the watchdog would, and does not return. A
    // provider calls it, with no lock held, when its caller is in a loop with no end. It does return
    // in `init`, `shutdown` and migrations, with no watchdog, or under a debugger. Any thread.
    (void, stop_runaway, (const char *cause)),
    // Counts one more request that a provider has refused in the running module call, and returns
    // how many there have been in that call. Very many are a sign of a loop with no end. Any thread.
    (uint32_t, count_refusal, (void)));

#endif
