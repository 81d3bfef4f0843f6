// What a set's modules offer: as JSON, and that JSON as text for people.
#ifndef LAUNCHER_DESCRIPTION_H
#define LAUNCHER_DESCRIPTION_H

#include "commands.h"

// Writes one running module as an object.
void description_write(gft_json_writer *out, const gft_module_offer *offer);
// Prints such an object.
void description_print(const gft_json_document *document, gft_json_value module);

#endif
