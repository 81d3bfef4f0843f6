// Other people's models and images, against what independent readers make of them. The files are
// not part of the project: GRAFT_CORPUS names their folder.
#include "support/engine.h"

#include <graft/graft.h>

#define SET "{'modules': ['memory', 'resource', 'image', 'model']}"

GFT_STRUCT(expectation,
    (bool, ok),
    (uint64_t, triangles),
    (array(gft_vec3), bounds),
    (text(128), names)); // a word that the error must hold

static const char *corpus;

static gft_json_document *parse(const char *path) {
    gft_error error;
    gft_json_document *document = gft_json->parse(sandbox_read_bytes(path), path, &error);
    if (!document) {
        FAIL("%s", error.message);
    }
    return document;
}

// The figures have six significant digits.
static bool is_near(gft_vec3 point, gft_vec3 expected) {
    return gft_vec3_length(gft_vec3_sub(point, expected)) <=
           1e-5f * (1 + gft_vec3_length(expected));
}

static void check_model(const char *name, const expectation *expected) {
    const gft_handle handle = gft_resource->load(NULL, sandbox_format("%s/%s", corpus, name));
    const gft_resource_info info = gft_resource->info(handle);
    const gft_model_data *model = gft_model_get(gft_handle_as(gft_model, handle));
    const gft_box box = model->bounds;
    if (!expected->ok) {
        assert_contains(info.error, expected->names);
    } else if (info.state != GFT_RESOURCE_READY) {
        FAIL("%s", info.error);
    } else if (model->triangles != expected->triangles ||
               (expected->bounds.count == 2 && !(is_near(box.min, expected->bounds.items[0]) &&
                                                 is_near(box.max, expected->bounds.items[1])))) {
        FAIL("%s has %llu triangles, from %g %g %g to %g %g %g", name,
             (unsigned long long)model->triangles, box.min.x, box.min.y, box.min.z, box.max.x,
             box.max.y, box.max.z);
    }
    if (strncmp(name, "gltf/", 5) == 0) {
        assert_lacks(info.warnings, "cannot load");
    }
    gft_resource->release(handle);
    engine_step(1);
}

TEST(every_model_has_the_expected_triangles_and_bounds) {
    engine_start_with(SET, (gft_options){.no_watch = true});
    gft_json_document *document = parse(sandbox_format("%s/expected.json", corpus));
    const gft_json_reader reader = {.document = document};
    int count = 0;
    for (gft_json_value row = gft_json->first(gft_json->root(document)); row;
         row = gft_json->next(row), count++) {
        expectation expected = {0};
        REQUIRE(gft_json->read(&reader, row, gft_type_of(expectation), &expected, NULL));
        check_model(gft_json->key(row), &expected);
        gft_array_free(&expected.bounds);
    }
    gft_json->close(document);
    print_message("%d models\n", count);
    assert_true(count > 0);
}

// The expected pixels of a file whose name ends in 16 have 16 bits a channel.
static void check_png(const char *path) {
    const gft_image_data *image = gft_image_get(gft_image_load(path));
    const char *name = gft_path_name(path);
    const double scale = gft_path_ends_with(name, "16.png") ? 257 : 1;
    gft_json_document *document = parse(
        sandbox_format("%s/png/expected-rgba/%.*s.json", corpus, (int)strlen(name) - 4, name));
    const gft_json_reader reader = {.document = document};
    gft_json_value channel = gft_json->first(gft_json->root(document));
    for (size_t i = 0; i < (size_t)image->width * image->height * 4; i++) {
        int expected = 0;
        REQUIRE(channel && gft_json->read(&reader, channel, gft_type_of(int), &expected, NULL));
        if (fabs(image->pixels[i] - expected / scale) > 1) {
            FAIL("%s: byte %zu is %d, not %g", name, i, image->pixels[i], expected / scale);
        }
        channel = gft_json->next(channel);
    }
    assert_null(channel);
    gft_json->close(document);
}

static void check_if_png(const char *name, void *count) {
    if (gft_path_ends_with(name, ".png")) {
        check_png(sandbox_format("%s/png/%s", corpus, name));
        ++*(int *)count;
    }
}

TEST(every_pngsuite_image_is_within_one_of_its_pixels) {
    engine_start_with(SET, (gft_options){.no_watch = true});
    int count = 0;
    REQUIRE(gft_platform->list_folder(sandbox_format("%s/png", corpus), check_if_png, &count));
    print_message("%d images\n", count);
    assert_true(count > 0);
}

int main(void) {
    const char *named = getenv("GRAFT_CORPUS");
    if (!named || !*named) {
        print_message("GRAFT_CORPUS is not set\n");
        return TEST_SKIPPED;
    }
    static gft_path absolute;
    if (!gft_runtime_absolute_path(&absolute, named)) {
        return 1;
    }
    corpus = absolute.text;
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(every_model_has_the_expected_triangles_and_bounds),
        WITH_ENGINE(every_pngsuite_image_is_within_one_of_its_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(json), uses(platform));
