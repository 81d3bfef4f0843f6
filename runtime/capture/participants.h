// The calls into participants, and what the participants make of each family of handles. Main
// thread.
#ifndef CAPTURE_PARTICIPANTS_H
#define CAPTURE_PARTICIPANTS_H

#include "modules/module.h"

// Implements gft_capture->participant.
void participant_add(const gft_participant *given);

// Whether the module has a participant that can be called, and that takes part in this kind.
bool participant_takes_part(const module *m, gft_capture_kind kind);
// The module whose participant restores handles of this family, or NULL.
module *participant_of_family(const char *family);

// Whether every participant in this kind can be captured or restored just now.
bool participants_ready(gft_capture_kind kind, gft_error *error);
bool participant_capture(module *m, void *value, gft_error *error);
// These take a frozen value of any type, which is converted to the participant's.
bool participant_restore(module *m, const gft_type *type, void *value, gft_error *error);
void participant_release(module *m, const gft_type *type, void *value);
gft_handle participant_translate(module *m, const gft_type *type, void *value, gft_handle handle);
void participant_locate(module *m, const gft_type *type, void *value, gft_chunk chunk,
                        uint32_t index, gft_capture_place *place);
bool participant_finish(module *m, gft_error *error);
uint64_t participant_identify(module *m, gft_handle handle);
void participant_orphaned(module *m, gft_handle handle);

#endif
