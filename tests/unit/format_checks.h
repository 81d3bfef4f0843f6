// What the tests of compressed and converted formats share.
#ifndef TEST_FORMAT_CHECKS_H
#define TEST_FORMAT_CHECKS_H

#include "model_checks.h"

#define FORMATS TEST_SOURCE_DIR "/tests/fixtures/formats/"

// `more` is the text of further modules, each after a comma.
#define SET_WITH(more) \
    "{'modules': ['memory', 'resource', 'image', 'model'" more "], 'content': ['.']}"
#define ANIMATION ", 'ecs', 'scene', 'animation'"

static inline gft_resource_info image_info(const char *name) {
    return gft_resource->info(gft_resource->load(gft_type_of(gft_image), name));
}

static inline void assert_texel(const gft_image_data *image, uint32_t x, uint32_t y, uint32_t rgba,
                                int tolerance) {
    REQUIRE(x < image->width && y < image->height);
    for (uint32_t i = 0; i < 4; i++) {
        assert_near(image->pixels[((size_t)y * image->width + x) * 4 + i],
                    rgba >> (24 - 8 * i) & 255, tolerance);
    }
}

// Red and green, above blue and yellow.
static inline void assert_quarters(const gft_image_data *image, int tolerance) {
    static const uint32_t colors[] = {0xff0000ff, 0x00ff00ff, 0x0000ffff, 0xffff00ff};
    for (uint32_t i = 0; i < GFT_COUNT(colors); i++) {
        assert_texel(image, image->width * (1 + i % 2 * 2) / 4, image->height * (1 + i / 2 * 2) / 4,
                     colors[i], tolerance);
    }
}

static inline const gft_image_data *base_image(const gft_model_data *model) {
    return gft_image_get(model->materials[0].base_color_texture.image);
}

// A cube of one metre, each face of which shows the whole of an image in quarters.
static inline void assert_cube(const gft_model_data *model) {
    assert_int_equal(model->triangles, 12);
    assert_near(gft_vec3_length(gft_vec3_add(model->bounds.min, model->bounds.max)), 0, 1e-3);
    assert_near(gft_vec3_length(gft_box_size(model->bounds)), sqrt(3), 1e-3);
    const gft_mesh *mesh = &model->meshes[0];
    const float side = gft_box_size(mesh->bounds).x;
    assert_near(front_area(mesh) / (side * side), 6, 1e-2);
    const gft_vec2 scale = model->materials[0].base_color_texture.scale;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        assert_near(gft_abs(mesh->vertices[i].uv.x * scale.x - 0.5f), 0.5, 1e-3);
        assert_near(gft_abs(mesh->vertices[i].uv.y * scale.y - 0.5f), 0.5, 1e-3);
    }
    assert_quarters(base_image(model), 8); // one is lossy
}

// The bounds of a model half a second into its first clip.
static inline gft_box bounds_halfway(const char *name) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_set(entity, gft_drawable, .model = gft_model_load(name));
    gft_set(entity, gft_animator, .source = gft_model_load(name), .time = 0.5f);
    gft_box bounds;
    REQUIRE(gft_animation->bounds(entity, &bounds));
    return bounds;
}

// Halfway, the arm of tests/fixtures/rigs has bent by 45 degrees and swollen by half a metre.
static inline void assert_arm(const char *name) {
    assert_near(model_from(name)->bounds.max.y, 2, 1e-3);
    const gft_box bounds = bounds_halfway(name);
    assert_near(bounds.max.x, 0.75, 2e-3);
    assert_near(bounds.max.y, 1 + sqrt(0.5), 2e-3);
    assert_near(bounds.max.z, sqrt(0.5), 2e-3);
}

// Edits the running set, and runs frames until the edit has taken effect.
static inline void change_set(const char *set) {
    sandbox_write_json("graft.json", set);
    gft_test_await_news("set.reloaded");
    gft_test_step(1);
}

// The error of a copy of the file in which the first `old_text` has been replaced.
static inline const char *error_after_edit(const char *file, const char *old_text,
                                           const char *new_text) {
    static int copies;
    const char *name = sandbox_format("edited-%d.gltf", copies++);
    sandbox_copy(file, name);
    sandbox_edit(name, old_text, new_text);
    return model_info(name).error;
}

// Changes each of a file's last `count` bytes in turn, and returns how many copies were refused.
static inline int count_refused_when_damaged(const char *file, size_t count) {
    assert_int_equal(
        gft_resource->info(gft_resource->create(NULL, "whole", sandbox_read_bytes(file), NULL))
            .state,
        GFT_RESOURCE_READY);
    int refused = 0;
    for (size_t i = 1; i <= count; i++) {
        const gft_bytes bytes = sandbox_read_bytes(file);
        ((uint8_t *)bytes.data)[bytes.size - i] ^= 0x55;
        const gft_handle copy = gft_resource->create(NULL, sandbox_format("%zu", i), bytes, NULL);
        assert_lacks(gft_resource->info(copy).error, "crashed");
        refused += gft_resource->info(copy).state == GFT_RESOURCE_FAILED;
    }
    return refused;
}

#endif
