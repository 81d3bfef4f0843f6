// Buffers that are written through a mapping, and read in the same frame.
#ifndef RENDERER_STREAM_H
#define RENDERER_STREAM_H

#include "../state.h"

// Maps a buffer of at least `size` bytes, which is not 0, for writing alone. NULL if that fails.
void *stream_open(size_t size);
// Unmaps the buffer that stream_open mapped. Returns its name, which is valid until the frame ends.
GLuint stream_close(void);
// Copies the data into a streaming buffer, and returns its name; 0 on failure.
GLuint stream_copy(const void *data, size_t size);

// Gives the buffer fresh storage, and leaves it bound to GL_COPY_WRITE_BUFFER.
void buffer_allocate(renderer_buffer *buffer, size_t size, GLenum usage);
// Maps a range for writing without synchronising, so the GPU must not be reading it.
void *buffer_map(const renderer_buffer *buffer, size_t offset, size_t size);
void buffer_unmap(const renderer_buffer *buffer);

bool stream_is_in_use(void);
// Call when the frame has been submitted, and the GPU has finished the one before it.
void stream_end_frame(void);
void stream_free(void);

#endif
