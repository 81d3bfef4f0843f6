// The files that the running set is made of, one by one, for a tool that builds its modules.
#ifndef GRAFT_SETS_H
#define GRAFT_SETS_H

#include <graft/log.h>
#include <graft/name.h>

// One set file, as gft_sets->file_at gives it. Its names last as long as the runtime.
typedef struct gft_set_file {
    gft_name path;
    gft_name folder;
    // The folders of headers that it and its bases offer. The list is valid until the frame ends.
    const gft_name *headers;
    uint32_t header_count;
    uint64_t bases; // a bit for the index of each file that it extends, however indirectly
    GFT_SPARE(2);
} gft_set_file;

// Says that the libraries which a set names in one folder are built in another. Both are absolute.
GFT_STRUCT(gft_redirect, (gft_name, from), (gft_name, to));

// The set's files. While a saved set waits for a library, they are that set's, so that the library
// can be built. A module gets `gft_sets` by listing `uses(sets)` in GFT_MODULE.
GFT_INTERFACE(sets, 1,
    // Describes one of the files, which are numbered so that each comes after those that it extends.
    // False past the last. Main thread.
    (bool, file_at, (uint32_t index, gft_set_file *file)),
    // Reads over `value` the settings that this file alone gives the calling module. The index past
    // the last stands for the command line. The caller frees the value's containers. False if they
    // do not fit `type`. Main thread.
    (bool, read_settings, (uint32_t index, const gft_type *type, void *value, gft_error *error)),
    // Replaces the list of redirects, which is copied. Running modules whose libraries have thereby
    // moved are swapped before the next frame. False if memory ran out. Main thread.
    (bool, redirect, (const gft_redirect *redirects, uint32_t count)));

#endif
