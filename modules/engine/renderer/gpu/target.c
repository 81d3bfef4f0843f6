// The framebuffers that a camera draws into. They store sRGB, so shaders and blending are linear.
#include "target.h"

#include "textures.h"

enum { FINE_SAMPLES = 4, PIXEL_BYTES = 4 };

static void free_picture(const renderer_texture_target *picture) {
    glDeleteFramebuffers(1, &picture->framebuffer);
    glDeleteTextures(1, &picture->texture);
}

void target_free(renderer_target *target) {
    glDeleteFramebuffers(1, &target->drawn);
    glDeleteRenderbuffers(1, &target->multisample_color);
    glDeleteRenderbuffers(1, &target->multisample_depth);
    free_picture(&target->pictures[0]);
    free_picture(&target->pictures[1]);
    free_picture(&target->depth);
    *target = (renderer_target){0};
}

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static void attach(GLenum attachment, GLuint texture) {
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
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

static renderer_texture_target make_picture(const renderer_target *target, bool depth) {
    renderer_texture_target picture = {.framebuffer = bind_new_framebuffer()};
    glGenTextures(1, &picture.texture);
    bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, picture.texture);
    glTexImage2D(GL_TEXTURE_2D, 0, depth ? GL_DEPTH_COMPONENT32F : GL_SRGB8_ALPHA8,
                 (GLsizei)target->width, (GLsizei)target->height, 0,
                 depth ? GL_DEPTH_COMPONENT : GL_RGBA, depth ? GL_FLOAT : GL_UNSIGNED_BYTE, NULL);
    attach(depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, picture.texture);
    if (depth) {
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    return picture;
}

static void make_buffers(renderer_target *target) {
    target->pictures[0] = make_picture(target, false);
    if (!target->samples) {
        target->depth = make_picture(target, true);
    }
    target->drawn = bind_new_framebuffer();
    if (target->samples) {
        target->multisample_color = attach_storage(target, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
        target->multisample_depth =
            attach_storage(target, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    } else {
        attach(GL_COLOR_ATTACHMENT0, target->pictures[0].texture);
        attach(GL_DEPTH_ATTACHMENT, target->depth.texture);
    }
    target->complete = glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool target_begin(renderer_target *target, gft_vec2 size) {
    const uint32_t width = (uint32_t)size.x, height = (uint32_t)size.y;
    const int wanted = settings->samples ? settings->samples : fine_quality() ? FINE_SAMPLES : 1;
    const int most = wanted < renderer->max_samples ? wanted : renderer->max_samples;
    const int samples = most > 1 ? most : 0;
    if (target->width != width || target->height != height || target->samples != samples) {
        target_free(target);
        *target = (renderer_target){.width = width, .height = height, .samples = samples};
        make_buffers(target);
        if (!target->complete) {
            gft_log_error("the GPU cannot hold a picture of %ux%u; make it smaller", width, height);
        }
    }
    target->swapped = false;
    target->frame = renderer->frame;
    return target->complete;
}

static const renderer_texture_target *latest(const renderer_target *target) {
    return &target->pictures[target->swapped];
}

static void copy(const renderer_target *target, GLuint from, GLuint to, GLbitfield what) {
    const GLint width = (GLint)target->width, height = (GLint)target->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, what, GL_NEAREST);
}

void target_resolve(const renderer_target *target) {
    if (target->samples) {
        copy(target, target->drawn, latest(target)->framebuffer, GL_COLOR_BUFFER_BIT);
    }
}

void target_bind(const renderer_target *target) {
    glBindFramebuffer(GL_FRAMEBUFFER, latest(target)->framebuffer);
    glViewport(0, 0, (GLsizei)target->width, (GLsizei)target->height);
}

GLuint target_swap(renderer_target *target) {
    const GLuint before = latest(target)->texture;
    if (!target->pictures[1].texture) {
        target->pictures[1] = make_picture(target, false);
    }
    target->swapped = !target->swapped;
    target_bind(target);
    return before;
}

GLuint target_depth(renderer_target *target) {
    if (!target->depth.texture) {
        target->depth = make_picture(target, true);
    }
    if (target->samples) {
        copy(target, target->drawn, target->depth.framebuffer, GL_DEPTH_BUFFER_BIT);
    }
    return target->depth.texture;
}

// The copy flips the picture vertically, and lets a camera see a surface that shows its own image.
bool target_copy_to_image(const renderer_target *target, gft_image image) {
    const GLuint texture = textures_change(image);
    if (!texture) {
        return false;
    }
    const GLint width = (GLint)target->width, height = (GLint)target->height;
    const GLuint framebuffer = bind_new_framebuffer();
    attach(GL_COLOR_ATTACHMENT0, texture);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, latest(target)->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDeleteFramebuffers(1, &framebuffer);
    return true;
}

uint64_t target_bytes(const renderer_target *target) {
    const int layers = 2 * target->samples + (target->pictures[0].texture != 0) +
                       (target->pictures[1].texture != 0) + (target->depth.texture != 0);
    return (uint64_t)target->width * target->height * PIXEL_BYTES * (uint64_t)layers;
}

static void copy_coarse(gft_rect place, bool enlarges) {
    const renderer_target *coarse = &renderer->coarse_target, *fine = &renderer->target;
    const GLint bottom = (GLint)fine->height - (GLint)(place.y + place.height);
    const GLint corners[2][4] = {
        {0, 0, (GLint)coarse->width, (GLint)coarse->height},
        {(GLint)place.x, bottom, (GLint)(place.x + place.width), bottom + (GLint)place.height}};
    const GLint *from = corners[!enlarges], *to = corners[enlarges];
    glBindFramebuffer(GL_READ_FRAMEBUFFER, latest(enlarges ? coarse : fine)->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, latest(enlarges ? fine : coarse)->framebuffer);
    glBlitFramebuffer(from[0], from[1], from[2], from[3], to[0], to[1], to[2], to[3],
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    target_bind(enlarges ? fine : coarse);
}

void target_begin_coarse(gft_vec2 size, gft_rect place) {
    renderer_target *coarse = &renderer->coarse_target;
    if (coarse->width != (uint32_t)size.x || coarse->height != (uint32_t)size.y) {
        target_free(coarse);
        *coarse = (renderer_target){.width = (uint32_t)size.x, .height = (uint32_t)size.y};
        coarse->pictures[0] = make_picture(coarse, false);
    }
    copy_coarse(place, false);
}

void target_end_coarse(gft_rect place) {
    copy_coarse(place, true);
}

void target_overwrite_top(const uint8_t *pixels, uint32_t height) {
    const renderer_target *target = &renderer->target;
    bind_to_unit(UNIT_UPLOADS, GL_TEXTURE_2D, latest(target)->texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)(target->height - height), (GLsizei)target->width,
                    (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

void target_present(void) {
    if (gft_host->options()->headless) {
        return;
    }
    const renderer_target *target = &renderer->target;
    const gft_viewport shown = gft_window->viewport();
    const bool scaled = shown.width != target->width || shown.height != target->height;
    glDisable(GL_FRAMEBUFFER_SRGB);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, latest(target)->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    if (scaled || shown.x != 0 || shown.y != 0) {
        glClearColor(0, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    // The viewport is in the middle, so its `y` serves from the bottom too.
    glBlitFramebuffer(0, 0, (GLint)target->width, (GLint)target->height, shown.x, shown.y,
                      shown.x + (GLint)shown.width, shown.y + (GLint)shown.height,
                      GL_COLOR_BUFFER_BIT, scaled ? GL_LINEAR : GL_NEAREST);
}

// GL's rows run from the bottom, and an image's from the top.
static void flip_rows(uint8_t *pixels, size_t row_bytes, size_t height) {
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
    glBindFramebuffer(GL_READ_FRAMEBUFFER, latest(target)->framebuffer);
    glReadPixels(0, 0, (GLsizei)target->width, (GLsizei)target->height, GL_RGBA, GL_UNSIGNED_BYTE,
                 pixels);
    flip_rows(pixels, row_bytes, target->height);
    for (size_t alpha = PIXEL_BYTES - 1; alpha < size; alpha += PIXEL_BYTES) {
        pixels[alpha] = UINT8_MAX;
    }
    const gft_image_data image = {.width = target->width,
                                  .height = target->height,
                                  .pixels = pixels,
                                  .opaque = true,
                                  .radiance = NULL};
    const bool saved = gft_images->save_png(path, &image, error);
    gft_free(gft_memory->heap(), pixels, size);
    return saved;
}
