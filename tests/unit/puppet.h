// A small rigged model whose poses are easy to work out by hand. The test's module needs `ecs`,
// `scene`, `resource` and `animation`.
//
// Its joints Hips, Spine and Hand stand above each other, at heights of 1, 2 and 3. The white strip
// Body, one wide, faces +Z and follows them, and the white square Hat rides on the hand, from a
// height of 3.5 to 4.5. The morph target Wide makes the body three wide.
#ifndef TEST_PUPPET_H
#define TEST_PUPPET_H

#include "gltf_writer.h"
#include "support/engine.h"

#include <graft/graft.h>

#define HALF_ROOT_2 0.70710678f
#define PUPPET_MODULES "'memory', 'resource', 'model', 'ecs', 'scene', 'animation'"
#define PUPPET_SET "{'modules': [" PUPPET_MODULES "], 'content': ['.']}"

#define assert_at(v, wanted_x, wanted_y, wanted_z) \
    do { \
        const gft_vec3 checked_point = (v); \
        assert_near(checked_point.x, wanted_x, 1e-3); \
        assert_near(checked_point.y, wanted_y, 1e-3); \
        assert_near(checked_point.z, wanted_z, 1e-3); \
    } while (0)

static inline const char *puppet_meshes(void) {
    const int strip =
        gltf_floats(3, -0.5f, 1, 0, 0.5f, 1, 0, -0.5f, 2, 0, 0.5f, 2, 0, -0.5f, 3, 0, 0.5f, 3, 0);
    const int triangles = gltf_bytes(1, 0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5);
    const int joints =
        gltf_bytes(4, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0);
    const int weights =
        gltf_floats(4, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    const int wide = gltf_floats(3, -1, 0, 0, 1, 0, 0, -1, 0, 0, 1, 0, 0, -1, 0, 0, 1, 0, 0);
    const int square = gltf_floats(3, -0.5f, -0.5f, 0, 0.5f, -0.5f, 0, -0.5f, 0.5f, 0, -0.5f, 0.5f,
                                   0, 0.5f, -0.5f, 0, 0.5f, 0.5f, 0);
#define PUPPET_BIND(y) 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1
    const int binds = gltf_floats(16, PUPPET_BIND(-1), PUPPET_BIND(-2), PUPPET_BIND(-3));
    return sandbox_format(
        "'materials': [{'extensions': {'KHR_materials_unlit': {}}}],\n"
        "'meshes': [{'name': 'Body', 'extras': {'targetNames': ['Wide']}, 'primitives': "
        "[{'material': 0,"
        " 'attributes': {'POSITION': %d, 'JOINTS_0': %d, 'WEIGHTS_0': %d}, 'indices': %d,"
        " 'targets': [{'POSITION': %d}]}]},\n"
        " {'name': 'Square', 'primitives': [{'material': 0, 'attributes': {'POSITION': %d}}]}],\n"
        "'skins': [{'joints': [1, 2, 3], 'inverseBindMatrices': %d}]",
        strip, joints, weights, triangles, wide, square, binds);
}

// Each takes a second, but for Rise, which takes two.
//   Slide  the hips go 2 along X           Rise  the hips go 2 up
//   Bend   the spine turns 90 degrees to -X  Poke  the hand goes 1 along Z
//   Grow   Wide goes from 0 to 1           Spin  the hips turn 90 degrees about Y
static inline const char *puppet_clips(void) {
    const int second = gltf_floats(1, 0, 1), two = gltf_floats(1, 0, 2);
    const int slide = gltf_floats(3, 0, 1, 0, 2, 1, 0), rise = gltf_floats(3, 0, 1, 0, 0, 3, 0);
    const int bend = gltf_floats(4, 0, 0, 0, 1, 0, 0, HALF_ROOT_2, HALF_ROOT_2);
    const int spin = gltf_floats(4, 0, 0, 0, 1, 0, HALF_ROOT_2, 0, HALF_ROOT_2);
    const int poke = gltf_floats(3, 0, 1, 0, 0, 1, 1);
    return sandbox_format("'animations': [%s,\n%s,\n%s,\n%s,\n%s,\n%s]",
                          gltf_clip("Slide", 1, "translation", "LINEAR", second, slide),
                          gltf_clip("Rise", 1, "translation", "LINEAR", two, rise),
                          gltf_clip("Bend", 2, "rotation", "LINEAR", second, bend),
                          gltf_clip("Poke", 3, "translation", "LINEAR", second, poke),
                          gltf_clip("Grow", 5, "weights", "LINEAR", second, second),
                          gltf_clip("Spin", 1, "rotation", "LINEAR", second, spin));
}

// `more_nodes` are numbered from 6, and `roots` are those of the scene.
static inline void write_puppet_among(const char *name, const char *roots, const char *more_nodes) {
    const char *meshes = puppet_meshes(), *clips = puppet_clips();
    gltf_write(name,
               sandbox_format("'scenes': [{'nodes': [%s]}],\n"
                              "'nodes': [{'name': 'Armature', 'children': [1, 5]},\n"
                              " {'name': 'Hips', 'translation': [0, 1, 0], 'children': [2]},\n"
                              " {'name': 'Spine', 'translation': [0, 1, 0], 'children': [3]},\n"
                              " {'name': 'Hand', 'translation': [0, 1, 0], 'children': [4]},\n"
                              " {'name': 'Hat', 'translation': [0, 1, 0], 'mesh': 1},\n"
                              " {'name': 'Body', 'mesh': 0, 'skin': 0},\n%s],\n%s,\n%s",
                              roots, more_nodes, meshes, clips));
}

static inline void write_puppet(void) {
    write_puppet_among("puppet.gltf", "0", "");
}

static inline gft_animator *animator_of(gft_entity entity) {
    gft_animator *animator = gft_get(entity, gft_animator);
    REQUIRE(animator);
    return animator;
}

static inline gft_entity add_animated(const char *model, const char *clip) {
    const gft_entity entity = gft_scene->spawn(NULL);
    REQUIRE(gft_set(entity, gft_drawable, .model = gft_model_load(model)));
    REQUIRE(gft_add(entity, gft_animator));
    gft_animator_play(animator_of(entity), clip);
    return entity;
}

static inline gft_entity add_puppet(const char *clip) {
    return add_animated("puppet.gltf", clip);
}

// It stands still, at that time of the clip.
static inline gft_entity hold_at(gft_entity entity, float time) {
    gft_animator *animator = animator_of(entity);
    animator->loop = false;
    animator->speed = 0;
    animator->time = time;
    return entity;
}

static inline gft_transform joint_of(gft_entity entity, const char *name) {
    gft_transform place;
    if (!gft_animation->joint(entity, name, &place)) {
        FAIL("there is no joint \"%s\"; the log is:\n%s", name, gft_test_log());
    }
    return place;
}

#define assert_joint(entity, name, x, y, z) assert_at(joint_of(entity, name).position, x, y, z)

static inline gft_box posed_bounds(gft_entity entity) {
    gft_box bounds;
    if (!gft_animation->bounds(entity, &bounds)) {
        FAIL("it cannot be posed; the log is:\n%s", gft_test_log());
    }
    return bounds;
}

// Edits a file that is in use, and waits until it has been loaded again.
static inline void edit_and_reload(const char *name, const char *old_text, const char *new_text) {
    sandbox_edit(name, old_text, new_text);
    gft_test_until(strstr(gft_test_await_news("resource.reloaded"), name));
}

#endif
