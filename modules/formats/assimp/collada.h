// Prepares a Collada file for assimp, which misreads a value that has white space around it.
#ifndef ASSIMP_COLLADA_H
#define ASSIMP_COLLADA_H

#include <graft/resource.h>

// Replaces `text` with a copy in the load's scratch, as UTF-8 and with no white space at either end
// of any element's content. False, with the load's error, if that cannot be made.
bool assimp_trim_collada(gft_load *load, gft_bytes *text);

#endif
