// The runtime's share of a save. These implement the calls of gft_capture. Main thread.
#ifndef CAPTURE_SAVES_H
#define CAPTURE_SAVES_H

#include <graft/capture.h>

bool saves_each_part(gft_part_fn visit, void *context, gft_error *error);
bool saves_restore(const gft_saved_game *given, gft_error *error);
const gft_type *saves_type_of(gft_name module_name);
bool saves_hold(const gft_type *type);

#endif
