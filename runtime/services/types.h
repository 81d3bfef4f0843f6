// The stores that modules have registered with the types interface.
#ifndef SERVICES_TYPES_H
#define SERVICES_TYPES_H

#include <graft/types.h>

bool stores_migrate(const gft_type *from, const gft_type *to, gft_error *error);
void stores_end_migration(bool succeeded);
void stores_each(const gft_type *type, gft_values_fn visit, void *context);

#endif
