// Recognises the files that Graft writes, by their content.
#ifndef FILES_OUTPUT_KINDS_H
#define FILES_OUTPUT_KINDS_H

#include <graft/host.h>

// Whether this release or an earlier one could have written `content` as an output of this kind.
bool output_kind_matches(gft_output_kind kind, gft_bytes content);
// The kind's name in messages, such as "screenshot".
const char *output_kind_name(gft_output_kind kind);

#endif
