// Gives a capture that has been read from a file this process's handles. Main thread.
#ifndef CAPTURE_TRANSLATION_H
#define CAPTURE_TRANSLATION_H

#include "capture/capture.h"

// This process's handles, by the keys of the file's.
typedef GFT_MAP(gft_handle) handle_map;

// The runtime has translated the chunks' and the modules' handles; participants do the rest. False
// if memory ran out.
bool capture_translate(capture *c, const handle_map *chunks, const handle_map *module_handles);

#endif
