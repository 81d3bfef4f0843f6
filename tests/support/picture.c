// PNG files in the sandbox, and what their pixels show.
#include "support/picture.h"

#include <stb_image.h>
#include <stb_image_write.h>

static uint8_t *last_pixels;

picture picture_read(const char *name) {
    picture image = {0};
    stbi_image_free(last_pixels);
    last_pixels = stbi_load(sandbox_path(name), &image.width, &image.height, NULL, 3);
    if (!last_pixels) {
        FAIL("cannot read the picture %s: %s", name, stbi_failure_reason());
    }
    image.pixels = last_pixels;
    return image;
}

static int channel(uint32_t color, int index) {
    return (int)(color >> (16 - 8 * index) & 255);
}

static void write_encoded(void *name, void *data, int size) {
    sandbox_write_bytes(*(const char **)name, (gft_bytes){data, (size_t)size});
}

void picture_write(const char *name, int width, int height, const uint32_t *colors) {
    uint8_t *pixels = calloc((size_t)width * (size_t)height, 4);
    REQUIRE(pixels);
    for (int i = 0; i < width * height; i++) {
        for (int c = 0; c < 3; c++) {
            pixels[4 * i + c] = (uint8_t)channel(colors[i], c);
        }
        pixels[4 * i + 3] = (uint8_t)(255 - (colors[i] >> 24));
    }
    const int written = stbi_write_png_to_func(write_encoded, &name, width, height, 4, pixels, 0);
    free(pixels);
    REQUIRE(written);
}

static uint32_t color_of(picture image, int index) {
    const uint8_t *pixel = image.pixels + 3 * index;
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

uint32_t picture_at(picture image, double x, double y) {
    REQUIRE(x >= 0 && x < 1 && y >= 0 && y < 1);
    return color_of(image, (int)(y * image.height) * image.width + (int)(x * image.width));
}

bool color_near(uint32_t color, uint32_t expected, int tolerance) {
    for (int c = 0; c < 3; c++) {
        if (abs(channel(color, c) - channel(expected, c)) > tolerance) {
            return false;
        }
    }
    return true;
}

int color_brightness(uint32_t color) {
    return (channel(color, 0) + channel(color, 1) + channel(color, 2)) / 3;
}

char color_hue(uint32_t color) {
    for (int c = 0; c < 3; c++) {
        const int lowered = channel(color, c) * 3 / 4 - 8;
        if (lowered > channel(color, (c + 1) % 3) && lowered > channel(color, (c + 2) % 3)) {
            return "rgb"[c];
        }
    }
    return '-';
}

double picture_share_near(picture image, uint32_t color, int tolerance) {
    int count = 0;
    for (int i = 0; i < image.width * image.height; i++) {
        count += color_near(color_of(image, i), color, tolerance);
    }
    return (double)count / (image.width * image.height);
}

double picture_share_of_hue(picture image, char hue) {
    int count = 0;
    for (int i = 0; i < image.width * image.height; i++) {
        count += color_hue(color_of(image, i)) == hue;
    }
    return (double)count / (image.width * image.height);
}

void picture_limit_driver(void) {
    machine_set_variable("MESA_GL_VERSION_OVERRIDE", "3.3");
    machine_set_variable("MESA_GLSL_VERSION_OVERRIDE", "330");
    machine_set_variable("LIBGL_ALWAYS_SOFTWARE", "1");
}
