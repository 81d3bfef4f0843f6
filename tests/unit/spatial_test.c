// Every spatial query against brute force, on boxes that include the awkward ones.
// Labels: arm64
#include "support/engine.h"
#include "support/swap.h"

#include <graft/graft.h>

enum { ITEMS = 600 };

#define SET "{'modules': ['memory', 'spatial']}"

typedef struct model {
    gft_space space;
    gft_space_item items[ITEMS]; // with no layers where there is none
    gft_proxy proxies[ITEMS];
} model;

typedef struct tally {
    uint64_t sum;
    uint32_t count;
} tally;

static uint64_t seed;

static uint32_t below(uint32_t limit) {
    return (uint32_t)(gft_hash_mix(++seed) % limit);
}

// Small whole numbers, so that boxes often touch and coincide, and the arithmetic is exact.
static gft_vec3 grid_point(uint32_t span, float offset) {
    const float x = (float)below(span) + offset;
    const float y = (float)below(span) + offset;
    return gft_vec3_make(x, y, (float)below(span) + offset);
}

static gft_box any_box(void) {
    const gft_vec3 corner = grid_point(40, -20);
    switch (below(40)) {
    case 0:
        return (gft_box){corner, {corner.x, NAN, corner.z}};
    case 1:
        return (gft_box){{-INFINITY, corner.y, corner.z}, {1e30f, corner.y + 1, corner.z}};
    case 2:
        return (gft_box){corner, {corner.x + 1, corner.y, corner.z - 1}};
    case 3:
    case 4:
    case 5:
        return (gft_box){{1, 1, 1}, {2, 2, 2}};
    default:
        return (gft_box){corner, gft_vec3_add(corner, grid_point(5, 0))}; // often flat
    }
}

static bool is_seen(const gft_space_item *item, uint32_t mask) {
    const gft_box b = item->box;
    return (item->layers & mask) && b.min.x <= b.max.x && b.min.y <= b.max.y && b.min.z <= b.max.z;
}

static double at(gft_vec3 v, int axis) {
    return fmax(fmin((double)(axis == 0 ? v.x : axis == 1 ? v.y : v.z), 1e18), -1e18);
}

static double gap(gft_box a, gft_box b) {
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        sum += pow(fmax(fmax(at(a.min, k) - at(b.max, k), at(b.min, k) - at(a.max, k)), 0), 2);
    }
    return sqrt(sum);
}

static double entry(gft_box box, const gft_ray *ray, gft_vec3 half) {
    double enter = 0;
    double leave = (double)ray->reach;
    for (int k = 0; k < 3; k++) {
        const double low = at(box.min, k) - at(half, k) - at(ray->origin, k);
        const double high = at(box.max, k) + at(half, k) - at(ray->origin, k);
        const double d = at(ray->direction, k);
        if (d == 0 && (low > 0 || high < 0)) {
            return INFINITY;
        }
        enter = d == 0 ? enter : fmax(enter, fmin(low / d, high / d));
        leave = d == 0 ? leave : fmin(leave, fmax(low / d, high / d));
    }
    return enter <= leave ? enter : (double)INFINITY;
}

static bool is_before(gft_box box, gft_vec4 plane) {
    const gft_vec3 n = {plane.x, plane.y, plane.z};
    double height = (double)plane.w;
    for (int k = 0; k < 3; k++) {
        height += fmax(at(n, k) * at(box.min, k), at(n, k) * at(box.max, k));
    }
    return height >= 0;
}

static bool count(uint64_t tag, void *context) {
    tally *t = context;
    t->sum += gft_hash_mix(tag + 1);
    return ++t->count;
}

static bool count_pair(uint64_t a, uint64_t b, void *context) {
    return count(a < b ? a * ITEMS + b : b * ITEMS + a, context);
}

static void assert_tally(tally found, tally expected) {
    assert_int_equal(found.count, expected.count);
    assert_int_equal(found.sum, expected.sum);
}

static void check_volumes(const model *m, uint32_t mask) {
    const gft_vec3 point = grid_point(40, -20);
    const gft_box box = {point, gft_vec3_add(point, grid_point(15, 0))};
    const float radius = (float)below(10);
    const gft_vec3 n = grid_point(5, -2);
    const gft_vec4 planes[] = {{n.x, n.y, n.z, 3}, {0, -1, 1, point.x}};
    tally found[3] = {0};
    tally expected[3] = {0};
    gft_spatial->in_box(m->space, box, mask, count, &found[0]);
    gft_spatial->in_sphere(m->space, point, radius, mask, count, &found[1]);
    gft_spatial->in_frustum(m->space, planes, 2, mask, count, &found[2]);
    for (const gft_space_item *item = m->items; item < m->items + ITEMS; item++) {
        const bool meets[] = {gap(item->box, box) == 0,
                              gap(item->box, (gft_box){point, point}) <= (double)radius,
                              is_before(item->box, planes[0]) && is_before(item->box, planes[1])};
        for (int i = 0; i < 3; i++) {
            if (is_seen(item, mask) && meets[i]) {
                count(item->tag, &expected[i]);
            }
        }
    }
    for (int i = 0; i < 3; i++) {
        assert_tally(found[i], expected[i]);
    }
}

static void check_closest(const model *m, uint32_t mask) {
    const gft_ray ray = {grid_point(60, -30), grid_point(5, -2), below(2) ? INFINITY : 8};
    const gft_vec3 halves[] = {{0, 0, 0}, grid_point(3, 0)};
    const gft_space_hit hits[] = {gft_spatial->ray(m->space, &ray, mask),
                                  gft_spatial->sweep(m->space, &ray, halves[1], mask),
                                  gft_spatial->nearest(m->space, ray.origin, ray.reach, mask)};
    for (int h = 0; h < 3; h++) {
        double least = INFINITY;
        double of_hit = INFINITY;
        for (const gft_space_item *item = m->items; item < m->items + ITEMS; item++) {
            const double d = h < 2 ? entry(item->box, &ray, halves[h])
                                   : gap(item->box, (gft_box){ray.origin, ray.origin});
            if (is_seen(item, mask) && d <= (double)ray.reach) {
                least = fmin(least, d);
                of_hit = item->tag == hits[h].tag ? d : of_hit;
            }
        }
        assert_int_equal(hits[h].found, least < (double)INFINITY);
        if (hits[h].found) {
            assert_near(hits[h].distance, least, 1e-5);
            assert_near(of_hit, least, 0);
        }
    }
}

static void check_pairs(const model *m, uint32_t first, uint32_t second) {
    tally found = {0};
    tally expected = {0};
    gft_spatial->pairs(m->space, first, second, count_pair, &found);
    for (const gft_space_item *a = m->items; a < m->items + ITEMS; a++) {
        for (const gft_space_item *b = m->items; b < a; b++) {
            if (((is_seen(a, first) && is_seen(b, second)) ||
                 (is_seen(b, first) && is_seen(a, second))) &&
                gap(a->box, b->box) == 0) {
                count_pair(a->tag, b->tag, &expected);
            }
        }
    }
    assert_true(expected.count > 0);
    assert_tally(found, expected);
}

static void change_one(model *m) {
    const uint32_t i = below(ITEMS);
    gft_space_item *item = &m->items[i];
    if (!item->layers) {
        assert_false(gft_spatial->update(m->space, m->proxies[i], item));
        *item = (gft_space_item){any_box(), 1 + below(7), i};
        assert_true(gft_spatial->add(m->space, item, 1, &m->proxies[i]));
    } else if (below(4) == 0) {
        item->layers = 0;
        assert_true(gft_spatial->remove(m->space, m->proxies[i]));
    } else {
        const gft_vec3 step = grid_point(3, -1);
        item->box = below(2) ? any_box()
                             : (gft_box){gft_vec3_add(item->box.min, step),
                                         gft_vec3_add(item->box.max, step)};
        item->layers = 1 + below(7);
        assert_true(gft_spatial->update(m->space, m->proxies[i], item));
    }
}

TEST(every_query_agrees_with_brute_force_through_changes_and_a_swap) {
    static model m;
    swap_prepare("spatial");
    for (int portable = 0; portable < 2; portable++) {
        engine_start_with(SET, (gft_options){.no_avx2 = portable});
        seed = 0;
        m.space = gft_spatial->create();
        for (uint32_t i = 0; i < ITEMS; i++) {
            m.items[i] = (gft_space_item){any_box(), 1 + below(7), i};
        }
        assert_true(gft_spatial->add(m.space, m.items, ITEMS, m.proxies));
        for (int round = 0; round < 400; round++) {
            check_volumes(&m, 1 + below(7));
            check_closest(&m, 1 + below(7));
            for (int i = 0; i < 30; i++) {
                change_one(&m);
            }
            if (round % 200 == 0) {
                check_pairs(&m, GFT_ALL_LAYERS, GFT_ALL_LAYERS);
                check_pairs(&m, 1, 6);
                swap_module("spatial");
            }
        }
        gft_test_stop();
    }
}

static gft_space_item cube_at(gft_vec3 corner, uint64_t tag) {
    return (gft_space_item){{corner, gft_vec3_add(corner, gft_vec3_make(1, 1, 1))}, 1, tag};
}

TEST(a_tree_whose_boxes_drift_apart_stays_near_a_fresh_one) {
    engine_start(SET);
    static gft_space_item items[2000];
    static gft_proxy proxies[2000];
    for (uint32_t i = 0; i < GFT_COUNT(items); i++) {
        items[i] = cube_at(grid_point(100, 0), i);
    }
    const gft_space moved = gft_spatial->create();
    assert_true(gft_spatial->add(moved, items, GFT_COUNT(items), proxies));
    for (int frame = 0; frame < 25; frame++) {
        for (uint32_t i = 0; i < GFT_COUNT(items); i++) {
            const float angle = (float)i;
            items[i] = cube_at(
                gft_vec3_add(items[i].box.min, gft_vec3_make(gft_sin(angle), gft_cos(angle), 0)),
                i);
            gft_spatial->update(moved, proxies[i], &items[i]);
        }
    }
    const gft_space fresh = gft_spatial->create();
    assert_true(gft_spatial->add(fresh, items, GFT_COUNT(items), NULL));
    assert_true(gft_spatial->cost(moved) < 1.5f * gft_spatial->cost(fresh));
}

// Each of these orders would make a chain of a tree that only ever inserted.
TEST(boxes_added_in_a_row_or_in_one_spot_are_all_found) {
    engine_start(SET);
    for (int order = 0; order < 3; order++) {
        const gft_space space = gft_spatial->create();
        for (uint32_t i = 0; i < 20000; i++) {
            const float x = order == 0 ? 0 : order == 1 ? (float)i : exp2f((float)i / 400);
            const gft_space_item item = cube_at(gft_vec3_make(x, 0, 0), i);
            REQUIRE(gft_spatial->add(space, &item, 1, NULL));
        }
        tally found = {0};
        gft_spatial->in_frustum(space, NULL, 0, 1, count, &found);
        assert_int_equal(found.count, 20000);
        gft_spatial->destroy(space);
        assert_false(gft_spatial->nearest(space, GFT_UP, INFINITY, 1).found);
    }
}

static gft_entity place(const char *path, float z) {
    const gft_entity entity = gft_scene->spawn(NULL);
    gft_add(entity, gft_drawable)->model = gft_model_load(path);
    gft_get(entity, gft_transform)->position.z = z;
    return entity;
}

static void start_picking(void) {
    engine_start(
        "{'modules': ['memory', 'resource', 'image', 'model', 'ecs', 'scene', 'spatial']}");
}

TEST(a_pick_goes_down_to_the_triangle) {
    sandbox_write("corner.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -1 0 0\nf 1 3 4\nf 1 2 3\n");
    start_picking();
    const gft_entity front = place("corner.obj", -2);
    const gft_entity back = place("models/cube.obj", -6);
    gft_get(back, gft_transform)->scale = gft_vec3_make(4, 4, 2);
    gft_add(back, gft_layers)->mask = 2;
    gft_test_step(1);
    const gft_ray through = {{0.25f, 0.25f, 0}, {0, 0, -1}, INFINITY};
    const gft_ray past = {{0.75f, 0.75f, 0}, {0, 0, -1}, INFINITY}; // within the front one's box
    const gft_pick hit = gft_spatial->pick(&through, GFT_ALL_LAYERS);
    assert_true(gft_same(hit.entity, front));
    assert_int_equal(hit.triangle, 1);
    assert_near(hit.point.z, -2, 1e-6);
    assert_near(hit.normal.z, 1, 1e-6);
    assert_near(gft_spatial->pick(&past, GFT_ALL_LAYERS).distance, 5, 1e-6);
    assert_true(gft_is_null(gft_spatial->pick(&past, 1).entity));

    gft_scene->destroy(front);
    gft_get(back, gft_transform)->position.z = -10;
    gft_test_step(1);
    assert_near(gft_spatial->pick(&through, GFT_ALL_LAYERS).distance, 9, 1e-6);
}

// How far down -Z, from (x, 0.25), the next frame's pick meets something; 0 if it does not.
static float depth_at(float x, uint32_t mask) {
    gft_test_step(1);
    return gft_spatial->pick(&(gft_ray){{x, 0.25f, 0}, {0, 0, -1}, INFINITY}, mask).distance;
}

TEST(a_pick_follows_each_kind_of_change) {
    sandbox_write("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    start_picking();
    const gft_entity wall = place("wall.obj", -2);
    assert_near(depth_at(0.25f, 1), 2, 0);
    const gft_snapshot before = gft_scene->snapshot(NULL);
    gft_add(wall, gft_layers)->mask = 2;
    assert_near(depth_at(0.25f, 1), 0, 0);
    gft_remove(wall, gft_layers);
    assert_near(depth_at(0.25f, 1), 2, 0);
    gft_get(wall, gft_transform)->position.x = 10;
    assert_near(depth_at(10.25f, 1), 2, 0);
    gft_remove(wall, gft_drawable);
    assert_near(depth_at(10.25f, 1), 0, 0);
    gft_scene->destroy(wall);
    assert_true(gft_scene->restore(before, NULL));
    assert_near(depth_at(0.25f, 1), 2, 0);
    sandbox_write("wall.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n");
    gft_test_await_news("resource.reloaded");
    assert_near(depth_at(5, 1), 2, 0);
}

TEST(a_pick_follows_removals_that_the_ecs_has_forgotten) {
    sandbox_write("wall.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    start_picking();
    const gft_entity near = place("wall.obj", -2), far = place("wall.obj", -3);
    gft_add(far, gft_layers)->mask = 2;
    assert_near(depth_at(0.25f, 1), 2, 0);
    const uint64_t before = gft_ecs->checkpoint();
    gft_scene->destroy(near);
    gft_remove(far, gft_layers);
    for (gft_entity_list list; gft_ecs->removed(gft_type_of(gft_world_transform), before, &list);) {
        REQUIRE(list.count < 100000);
        for (int i = 0; i < 100; i++) {
            gft_scene->destroy(gft_scene->spawn(NULL));
        }
        gft_test_step(1);
    }
    assert_near(depth_at(0.25f, 1), 3, 0);
}

GFT_STRUCT(Sheet, (float, half_size, 1));

static uint32_t bounds_asked;

static bool sheet_bounds(const void *component, gft_box *bounds) {
    const float half = ((const Sheet *)component)->half_size;
    *bounds = (gft_box){{-half, -half, 0}, {half, half, 0}};
    bounds_asked++;
    return true;
}

static bool cast_at_sheet(GFT_UNUSED const void *component, const gft_affine *world,
                          const gft_ray *ray, gft_pick *hit) {
    hit->distance = ray->origin.z - gft_affine_position(world).z;
    return true;
}

TEST(a_component_of_ones_own_is_picked_among_drawables_and_read_only_when_it_changes) {
    start_picking();
    gft_spatial->pickable(&(gft_pickable){
        .type = gft_type_of(Sheet), .bounds = sheet_bounds, .cast_ray = cast_at_sheet});
    place("models/cube.obj", -5.5f);
    const gft_entity sheet = gft_scene->spawn(NULL);
    gft_add(sheet, Sheet);
    gft_get(sheet, gft_transform)->position.z = -7;
    assert_near(depth_at(0, 1), 5, 1e-6);
    assert_near(depth_at(0.9f, 1), 7, 0);
    gft_get(sheet, gft_transform)->position.z = -3;
    assert_near(depth_at(0, 1), 3, 0);
    assert_near(depth_at(0, 1), 3, 0);
    bounds_asked = 0;
    assert_near(depth_at(0, 1), 3, 0);
    assert_int_equal(bounds_asked, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_ENGINE(every_query_agrees_with_brute_force_through_changes_and_a_swap),
        WITH_ENGINE(a_tree_whose_boxes_drift_apart_stays_near_a_fresh_one),
        WITH_ENGINE(boxes_added_in_a_row_or_in_one_spot_are_all_found),
        WITH_ENGINE(a_pick_goes_down_to_the_triangle),
        WITH_ENGINE(a_pick_follows_each_kind_of_change),
        WITH_ENGINE(a_pick_follows_removals_that_the_ecs_has_forgotten),
        WITH_ENGINE(
            a_component_of_ones_own_is_picked_among_drawables_and_read_only_when_it_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

GFT_MODULE(test, uses(spatial), optional(ecs), optional(resource), optional(scene));
