// Finds a file on the disk, also in the wrong case or after a rename. Any thread.
#ifndef RESOURCE_LOCATE_H
#define RESOURCE_LOCATE_H

#include "paths.h"

typedef struct resource_location {
    gft_name file;  // empty if there is none
    gft_name rival; // a second file that differs from the path, and from `file`, only in case
    bool miscased;
} resource_location;

// The first of the places that has something in it, or else that does in another case. With an
// `as_of` other than 0 it may rely on the survey; see survey.h.
resource_location resource_locate(const resource_paths *places, uint64_t as_of);
// Where the file that was seen has gone, within the folders that `origin` may use; or empty.
gft_name resource_locate_renamed(const resource_origin *origin, resource_sighting seen,
                                 uint64_t as_of);
// Empty if memory ran out.
gft_name resource_real_file(gft_name file);

void resource_explain_case(const resource_origin *origin, const char *asked, gft_name file,
                           gft_error *warning);

#endif
