// Streaming buffers, which are written through a mapping and read in the same frame. Frames ask for
// similar sizes in the same order, so each request takes the next buffer of a list.
#include "stream.h"

enum { MIN_BYTES = 4096, SPARE_BYTES = 1 << 20 };

static renderer_stream *current_stream(void) {
    return &renderer->streams[renderer->frame % FRAMES_IN_FLIGHT];
}

void buffer_allocate(renderer_buffer *buffer, size_t size, GLenum usage) {
    if (!buffer->name) {
        glGenBuffers(1, &buffer->name);
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, usage);
    buffer->size = size;
}

void *buffer_map(const renderer_buffer *buffer, size_t offset, size_t size) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    return glMapBufferRange(GL_COPY_WRITE_BUFFER, (GLintptr)offset, (GLsizeiptr)size,
                            GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
}

void buffer_unmap(const renderer_buffer *buffer) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    glUnmapBuffer(GL_COPY_WRITE_BUFFER);
}

void *stream_open(size_t size) {
    renderer_stream *stream = current_stream();
    stream->buffers.allocator = renderer->heap;
    if (stream->used == stream->buffers.count &&
        !gft_array_push(&stream->buffers, (renderer_buffer){0})) {
        return NULL;
    }
    renderer_buffer *buffer = &stream->buffers.items[stream->used++];
    if (buffer->size < size || buffer->size > 4 * size + SPARE_BYTES) {
        buffer_allocate(buffer, size + (size < SPARE_BYTES ? size : SPARE_BYTES) / 2 + MIN_BYTES,
                        GL_STREAM_DRAW);
    }
    void *mapped = buffer_map(buffer, 0, size);
    buffer->size = mapped ? buffer->size : 0;
    renderer->counting.uploaded_bytes += mapped ? size : 0;
    return mapped;
}

GLuint stream_close(void) {
    const renderer_stream *stream = current_stream();
    const renderer_buffer *buffer = &stream->buffers.items[stream->used - 1];
    buffer_unmap(buffer);
    return buffer->name;
}

GLuint stream_copy(const void *data, size_t size) {
    void *mapped = stream_open(size);
    if (!mapped) {
        return 0;
    }
    memcpy(mapped, data, size);
    return stream_close();
}

bool stream_is_in_use(void) {
    return current_stream()->used > 0;
}

static void shorten(renderer_stream *stream, uint32_t count) {
    while (stream->buffers.count > count) {
        glDeleteBuffers(1, &gft_array_pop(&stream->buffers).name);
    }
    stream->used = 0;
}

void stream_end_frame(void) {
    renderer->frame++;
    shorten(current_stream(), current_stream()->used);
}

void stream_free(void) {
    for (size_t i = 0; i < FRAMES_IN_FLIGHT; i++) {
        shorten(&renderer->streams[i], 0);
    }
}
