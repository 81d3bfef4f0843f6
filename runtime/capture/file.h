// Captures as files, for another process to read. docs/timeline.md gives the format.
#ifndef CAPTURE_FILE_H
#define CAPTURE_FILE_H

#include "capture/capture.h"

#include <graft/platform.h>

// A file begins with this text, and ends with a hash of all before that.
#define CAPTURE_MAGIC "graft-capture 1\n"
// The hash is that of each block of this size in turn.
enum { CAPTURE_BLOCK_BYTES = 1 << 16 };

// A capture with all that it takes to write it while the game goes on.
typedef struct capture_image capture_image;
// Is given a file's bytes in pieces, and returns whether to go on.
typedef bool (*capture_sink_fn)(gft_bytes piece, void *context);

// It holds a reference to the capture. Both calls are for the main thread; NULL is accepted.
capture_image *capture_image_make(capture *c, gft_error *error);
void capture_image_free(capture_image *image);
// False if the sink was, or memory ran out. Any thread.
bool capture_image_write(const capture_image *image, capture_sink_fn sink, void *context);

// Whether the file has all its bytes as they were written. Any thread.
bool capture_file_is_whole(gft_bytes file);
// Reads a file, which is not trusted, and has the participants translate its handles. The capture
// has one reference. Main thread, between frames.
capture *capture_read(gft_bytes file, gft_error *error);

#endif
