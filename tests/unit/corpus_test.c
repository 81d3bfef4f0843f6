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

GFT_STRUCT(expected_pose, (uint32_t, clip), (float, time), (fixed(gft_vec3, 2), bounds));
GFT_STRUCT(expected_poses, (uint32_t, clips), (fixed(gft_vec3, 2), rest), (array(expected_pose), poses));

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
    gft_test_step(1);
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

// To a thousandth of its size, since some files' rotations have only three digits.
static void check_box(const char *name, float time, gft_box box, const gft_vec3 *expected) {
    const float off = gft_max(gft_vec3_length(gft_vec3_sub(box.min, expected[0])),
                              gft_vec3_length(gft_vec3_sub(box.max, expected[1])));
    if (!(off <= 1e-3f * gft_vec3_length(gft_vec3_sub(expected[1], expected[0])))) {
        FAIL("%s at %g s is from %g %g %g to %g %g %g", name, time, box.min.x, box.min.y, box.min.z,
             box.max.x, box.max.y, box.max.z);
    }
}

static void check_poses(const char *name, const expected_poses *expected) {
    const gft_entity entity = gft_scene->spawn(NULL);
    const gft_model model = gft_model_load(sandbox_format("%s/%s", corpus, name));
    REQUIRE(gft_set(entity, gft_drawable, .model = model) && gft_model_get(model)->rig);
    assert_int_equal(gft_model_get(model)->rig->clip_count, expected->clips);
    check_box(name, -1, gft_model_get(model)->bounds, expected->rest);
    for (uint32_t i = 0; i < expected->poses.count; i++) {
        const expected_pose *pose = &expected->poses.items[i];
        gft_set(entity, gft_animator, .clip = gft_names->intern(sandbox_format("#%u", pose->clip)),
                .time = pose->time, .loop = false);
        gft_box bounds;
        REQUIRE(gft_animation->bounds(entity, &bounds));
        check_box(name, pose->time, bounds, pose->bounds);
        const float reach = gft_animation->reach(entity);
        assert_true(reach >= gft_max(bounds.max.x, gft_max(bounds.max.y, bounds.max.z)));
        assert_true(-reach <= gft_min(bounds.min.x, gft_min(bounds.min.y, bounds.min.z)));
    }
}

TEST(every_animated_model_has_the_expected_poses) {
    engine_start_with(
        "{'modules': ['memory', 'resource', 'image', 'model', 'ecs', 'scene', 'animation']}",
        (gft_options){.no_watch = true});
    gft_json_document *document = parse(sandbox_format("%s/poses.json", corpus));
    const gft_json_reader reader = {.document = document};
    int count = 0;
    for (gft_json_value row = gft_json->first(gft_json->root(document)); row;
         row = gft_json->next(row), count++) {
        expected_poses expected = {0};
        REQUIRE(gft_json->read(&reader, row, gft_type_of(expected_poses), &expected, NULL));
        check_poses(gft_json->key(row), &expected);
        gft_array_free(&expected.poses);
        const gft_entity level =
            gft_scene->instantiate(sandbox_format("%s/%s", corpus, gft_json->key(row)));
        assert_false(gft_is_null(level));
    }
    gft_json->close(document);
    assert_lacks(gft_test_log(), "error");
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
        WITH_ENGINE(every_animated_model_has_the_expected_poses),
        WITH_ENGINE(every_pngsuite_image_is_within_one_of_its_pixels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(resource), uses(json), uses(platform), optional(ecs), optional(scene),
           optional(animation));
