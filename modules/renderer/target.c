// The framebuffer that frames are drawn into. It stores sRGB, so shaders and blending are linear.
#include "target.h"

enum { FINE_SAMPLES = 4, PIXEL_BYTES = 4 };

static void free_buffers(renderer_target *target) {
    glDeleteFramebuffers(1, &target->drawn);
    glDeleteFramebuffers(1, &target->finished);
    glDeleteTextures(1, &target->picture);
    glDeleteRenderbuffers(1, &target->sampled_color);
    glDeleteRenderbuffers(1, &target->depth);
    *target = (renderer_target){0};
}

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static GLuint attach_storage(const renderer_target *target, GLenum attachment, GLenum format) {
    GLuint storage;
    glGenRenderbuffers(1, &storage);
    glBindRenderbuffer(GL_RENDERBUFFER, storage);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples, format,
                                     (GLsizei)target->width, (GLsizei)target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
    return storage;
}

static void bind_picture(const renderer_target *target) {
    glActiveTexture(GL_TEXTURE0 + UNIT_BASE_COLOR);
    glBindTexture(GL_TEXTURE_2D, target->picture);
}

static void make_buffers(renderer_target *target) {
    glGenTextures(1, &target->picture);
    bind_picture(target);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)target->width, (GLsizei)target->height,
                 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindTexture(GL_TEXTURE_2D, 0);
    target->drawn = target->finished = bind_new_framebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->picture, 0);
    if (target->samples) {
        target->drawn = bind_new_framebuffer();
        target->sampled_color = attach_storage(target, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
    }
    target->depth = attach_storage(target, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    target->complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool target_begin(gft_window_size size) {
    renderer_target *target = &renderer->target;
    const int samples = fine_quality() ? FINE_SAMPLES : 0;
    if (target->width != size.width || target->height != size.height ||
        target->samples != samples) {
        free_buffers(target);
        *target = (renderer_target){.width = size.width, .height = size.height, .samples = samples};
        make_buffers(target);
        if (!target->complete) {
            gft_log_error("the GPU cannot hold a picture of %ux%u; make it smaller", size.width,
                          size.height);
        }
    }
    glEnable(GL_FRAMEBUFFER_SRGB);
    return target->complete;
}

static void copy(const renderer_target *target, GLuint from, GLuint to) {
    const GLint width = (GLint)target->width, height = (GLint)target->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void target_resolve(void) {
    const renderer_target *target = &renderer->target;
    if (target->samples) {
        copy(target, target->drawn, target->finished);
    }
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void target_overwrite_top(const uint8_t *pixels, uint32_t height) {
    const renderer_target *target = &renderer->target;
    bind_picture(target);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)(target->height - height), (GLsizei)target->width,
                    (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glBindTexture(GL_TEXTURE_2D, 0);
}

void target_present(void) {
    if (!gft_host->options()->headless) {
        copy(&renderer->target, renderer->target.finished, 0);
    }
    // Drivers queue frames without end where nothing is swapped. Waiting for the one before keeps
    // both sides busy, and what is shown at most one frame old.
    GLsync previous = renderer->last_frame;
    renderer->last_frame = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    if (previous) {
        glClientWaitSync(previous, 0, UINT64_MAX);
        glDeleteSync(previous);
    }
}

// GL's rows run from the bottom, and an image's from the top.
static void turn_over(uint8_t *pixels, size_t row_bytes, size_t height) {
    for (size_t row = 0; row < height / 2; row++) {
        uint8_t *top = pixels + row * row_bytes, *bottom = pixels + (height - 1 - row) * row_bytes;
        for (size_t i = 0; i < row_bytes; i++) {
            const uint8_t kept = top[i];
            top[i] = bottom[i];
            bottom[i] = kept;
        }
    }
}

bool target_save(const char *path, gft_error *error) {
    const renderer_target *target = &renderer->target;
    if (!target->complete) {
        return gft_fail(error, "%s: no frame has been drawn", path);
    }
    const size_t row_bytes = (size_t)target->width * PIXEL_BYTES, size = row_bytes * target->height;
    uint8_t *pixels = gft_new(gft_memory->heap(), uint8_t, size);
    if (!pixels) {
        return gft_fail(error, "%s: out of memory", path);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->finished);
    glReadPixels(0, 0, (GLsizei)target->width, (GLsizei)target->height, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
    turn_over(pixels, row_bytes, target->height);
    for (size_t alpha = PIXEL_BYTES - 1; alpha < size; alpha += PIXEL_BYTES) {
        pixels[alpha] = UINT8_MAX;
    }
    const gft_image_data image = {target->width, target->height, pixels, true, NULL};
    const bool saved = gft_images->save_png(path, &image, error);
    gft_free(gft_memory->heap(), pixels, size);
    return saved;
}

void target_free(void) {
    free_buffers(&renderer->target);
    glDeleteSync(renderer->last_frame);
}
