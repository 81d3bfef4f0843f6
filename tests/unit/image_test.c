// Loading and saving images.
#include "support/swap.h"

#include <graft/graft.h>

#include <stb_image_write.h>

#define SET "{'modules': ['memory', 'resource', 'image'], 'content': ['.']}"

enum { WIDTH = 9, HEIGHT = 5 };

// Red rises to the right and green downwards.
static const uint8_t *gradient(int channels, uint8_t alpha) {
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const uint8_t pixel[] = {(uint8_t)(i % WIDTH * 20), (uint8_t)(i / WIDTH * 30), 200, alpha};
        memcpy(pixels + i * channels, pixel, (size_t)channels);
    }
    return pixels;
}

static const char *const names[] = {"a.png", "a.jpg", "a.bmp", "a.tga", "plain.tga"};

static void write_each_format(void) {
    const uint8_t *pixels = gradient(3, 0);
    REQUIRE(stbi_write_png(sandbox_path("a.png"), WIDTH, HEIGHT, 3, pixels, 0));
    REQUIRE(stbi_write_jpg(sandbox_path("a.jpg"), WIDTH, HEIGHT, 3, pixels, 100));
    REQUIRE(stbi_write_bmp(sandbox_path("a.bmp"), WIDTH, HEIGHT, 3, pixels));
    stbi_write_tga_with_rle = 0;
    REQUIRE(stbi_write_tga(sandbox_path("plain.tga"), WIDTH, HEIGHT, 3, pixels));
    stbi_write_tga_with_rle = 1;
    REQUIRE(stbi_write_tga(sandbox_path("a.tga"), WIDTH, HEIGHT, 3, pixels));
}

static void assert_gradient(const gft_image_data *image, uint8_t alpha, int tolerance) {
    REQUIRE(image->width == WIDTH && image->height == HEIGHT);
    const uint8_t *expected = gradient(4, alpha);
    for (size_t i = 0; i < WIDTH * HEIGHT * 4; i++) {
        assert_near(image->pixels[i], expected[i], tolerance);
    }
    assert_int_equal(image->opaque, alpha == 255);
}

static const char *error_of(const char *name, gft_bytes bytes) {
    sandbox_write_bytes(name, bytes);
    return gft_resource->info(gft_resource->load(gft_type_of(gft_image), name)).error;
}

TEST(each_format_decodes_top_row_first) {
    write_each_format();
    sandbox_copy("a.jpg", "really a JPEG.PNG");
    engine_start(SET);
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        assert_gradient(gft_image_get(gft_image_load(names[i])), 255,
                        strstr(names[i], "jpg") ? 4 : 0);
    }
    assert_gradient(gft_image_get(gft_image_load("really a JPEG.PNG")), 255, 4);
}

TEST(a_file_cut_short_anywhere_is_refused) {
    write_each_format();
    engine_start_with(SET, (gft_options){.no_watch = true});
    for (size_t i = 0; i < GFT_COUNT(names); i++) {
        const gft_bytes whole = sandbox_read_bytes(names[i]);
        for (size_t size = 0; size < whole.size; size++) {
            const char *name = sandbox_format("%zu-%s", size, names[i]);
            const char *error = error_of(name, (gft_bytes){whole.data, size});
            assert_contains(error, size < 18 ? "" : "cut short");
        }
    }
}

TEST(sizes_are_checked_before_decoding) {
    write_each_format();
    engine_start(SET);
    const struct {
        const char *name;
        size_t high_byte_of_width;
    } cases[] = {{"a.png", 18}, {"a.jpg", 161}, {"a.bmp", 19}, {"a.tga", 13}};
    for (size_t i = 0; i < GFT_COUNT(cases); i++) {
        const gft_bytes bytes = sandbox_read_bytes(cases[i].name);
        ((uint8_t *)bytes.data)[cases[i].high_byte_of_width] = 64;
        assert_contains(error_of(cases[i].name, bytes),
                        "16393 by 5 pixels, and each side must be from 1 to 16384");
    }
    assert_contains(error_of("text.png", gft_bytes_of("<html>Not found, sorry</html>")),
                    "it is not a PNG, JPEG, WebP, TGA, BMP or HDR file");
}

TEST(the_placeholder_is_a_magenta_and_black_checker) {
    engine_start(SET);
    const gft_image_data *image = gft_image_get(gft_image_load("absent.png"));
    REQUIRE(image->width == 32 && image->height == 32 && image->opaque);
    assert_memory_equal(image->pixels, "\xff\0\xff\xff", 4);
    assert_memory_equal(image->pixels + 8 * 4, "\0\0\0\xff", 4);
    assert_memory_equal(image->pixels + (8 * 32 + 8) * 4, "\xff\0\xff\xff", 4);
}

TEST(a_saved_png_reloads_exactly_also_after_a_swap_of_the_module) {
    swap_prepare("image");
    engine_start(SET);
    gft_image_data saved = {.width = WIDTH,
                            .height = HEIGHT,
                            .pixels = gradient(4, 128),
                            .opaque = false,
                            .radiance = NULL};
    gft_error error;
    REQUIRE(gft_images->save_png(sandbox_path("a.png"), &saved, &error));
    const gft_image image = gft_image_load("a.png");
    swap_module("image");
    assert_gradient(gft_image_get(image), 128, 0);
    saved.pixels = gradient(4, 255);
    REQUIRE(gft_images->save_png(sandbox_path("a.png"), &saved, &error));
    gft_test_await_news("resource.reloaded");
    assert_gradient(gft_image_get(image), 255, 0);
    assert_false(gft_images->save_png(sandbox_path("a.png/b.png"), &saved, &error));
    assert_contains(error.message, "a.png/b.png");
}

TEST(an_hdr_file_keeps_its_light_and_is_refused_when_cut_short) {
    float light[WIDTH * HEIGHT * 3];
    for (size_t i = 0; i < GFT_COUNT(light); i++) {
        light[i] = i < 3 ? 0.5f : 16;
    }
    engine_start_with(SET, (gft_options){.no_watch = true});
    for (int width = 4; width <= WIDTH; width += 5) { // only the wider one is packed
        const char *name = sandbox_format("%d.hdr", width);
        REQUIRE(stbi_write_hdr(sandbox_path(name), width, HEIGHT, 3, light));
        const gft_image_data *image = gft_image_get(gft_image_load(name));
        REQUIRE(image->radiance && image->width == (uint32_t)width);
        assert_true(image->radiance[0] == 0.5f && image->radiance[5] == 16);
        assert_memory_equal(image->pixels, "\xbc\xbc\xbc\xff\xff\xff\xff\xff", 8);
        const gft_bytes whole = sandbox_read_bytes(name);
        for (size_t size = 11; size < whole.size; size++) {
            const char *cut = sandbox_format("%zu-%s", size, name);
            assert_contains(error_of(cut, (gft_bytes){whole.data, size}), "cut short");
        }
    }
    assert_contains(error_of("huge.hdr", gft_bytes_of("#?RGBE\n\n-Y 99999 +X 2\n")), "2 by 99999");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(each_format_decodes_top_row_first),
        WITH_ENGINE(a_file_cut_short_anywhere_is_refused),
        WITH_ENGINE(sizes_are_checked_before_decoding),
        WITH_ENGINE(the_placeholder_is_a_magenta_and_black_checker),
        WITH_ENGINE(a_saved_png_reloads_exactly_also_after_a_swap_of_the_module),
        WITH_ENGINE(an_hdr_file_keeps_its_light_and_is_refused_when_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(images));
