// Sequences of values that are cut into chunks. These implement the calls of gft_capture.
#ifndef CAPTURE_CHUNK_LISTS_H
#define CAPTURE_CHUNK_LISTS_H

#include <graft/capture.h>

bool chunk_list_add(const gft_chunk_source *source, gft_chunk_list *list);
bool chunk_list_share(const gft_chunk_list *earlier, gft_chunk_list *list);
uint32_t chunk_list_count(const gft_chunk_list *list, const gft_type *type);
bool chunk_list_copy(const gft_chunk_list *list, const gft_type *type, void *out);

#endif
