// Migrates live values, and logs each one that loses something, so that a later edit can undo it.
#ifndef TYPES_MIGRATION_H
#define TYPES_MIGRATION_H

#include "types/catalog.h"

// Whose values they are. The type is NULL for a module's state, whose struct may be renamed.
typedef struct migration_scope {
    gft_name module;
    const char *type;
} migration_scope;

// As gft_types->migrate, but for the `owner`. `ids` may be NULL for a single value.
bool migration_run(migration_scope scope, const gft_migration *migration);
// Migrates a module's state. Either type may be NULL, with its value, for a module that has none.
bool migration_of_state(gft_name module, const gft_type *to, void *out, const gft_type *from,
                        const void *in);

// While this is off, nothing is added to the log. It is for swaps that are no edits, but moves
// through history.
void migration_set_logging(bool logging);
// Begins the migrations of one edit.
void migration_begin(void);
// Ends them. If the edit has failed, what was logged for it is dropped.
void migration_end(bool succeeded);

// Notes the structs that these types point to. If one has another layout than when it was last
// noted, the pointers in the log are forgotten. False when memory runs out.
bool migration_note_pointers(const type_list *types);
// Nulls the pointers in the log, since what they point to may be gone.
void migration_forget_pointers(void);
// Empties a module's part of the log.
void migration_forget(gft_name module);
void migration_close(void);

#endif
