// The spatial module: spaces behind handles.
#include "query.h"
#include "state.h"

#include <graft/memory.h>
#include <graft/platform.h>
#include <graft/registry.h>
#include <graft/scene.h>
#include <graft/types.h>

static spatial_tree *tree_of(gft_space space) {
    return gft_table_get(&spatial->spaces, space);
}

static query query_of(gft_space space, uint32_t mask) {
    return (query){tree_of(space), mask, spatial->avx2};
}

static gft_space create(void) {
    const gft_handle handle = gft_table_add(&spatial->spaces);
    const gft_space space = gft_handle_as(gft_space, handle);
    spatial_tree *tree = tree_of(space);
    if (tree) {
        tree_open(tree, spatial->allocator);
        tree->owner = gft_host->caller();
    }
    return space;
}

static void destroy(gft_space space) {
    spatial_tree *tree = tree_of(space);
    if (tree) {
        gft_types->release(gft_type_of(spatial_tree), tree, 1);
        gft_table_remove(&spatial->spaces, space);
    }
}

static bool add(gft_space space, const gft_space_item *items, uint32_t count, gft_proxy *proxies) {
    spatial_tree *tree = tree_of(space);
    return tree && tree_add(tree, items, count, proxies);
}

static bool update_item(gft_space space, gft_proxy proxy, const gft_space_item *item) {
    spatial_tree *tree = tree_of(space);
    return tree && tree_update(tree, proxy, item);
}

static bool remove_item(gft_space space, gft_proxy proxy) {
    spatial_tree *tree = tree_of(space);
    return tree && tree_remove(tree, proxy);
}

static float cost(gft_space space) {
    const spatial_tree *tree = tree_of(space);
    return tree ? (float)tree_cost(tree) : 0;
}

static void in_box(gft_space space, gft_box box, uint32_t mask, gft_found_fn found, void *context) {
    query_near(query_of(space, mask), box, 0, found, context);
}

static void in_sphere(gft_space space, gft_vec3 center, float radius, uint32_t mask,
                      gft_found_fn found, void *context) {
    query_near(query_of(space, mask), (gft_box){center, center}, radius, found, context);
}

static void in_frustum(gft_space space, const gft_vec4 *planes, uint32_t plane_count, uint32_t mask,
                       gft_found_fn found, void *context) {
    query_planes(query_of(space, mask), planes, plane_count, found, context);
}

static void pairs(gft_space space, uint32_t mask_a, uint32_t mask_b, gft_pair_fn found,
                  void *context) {
    query_pairs(query_of(space, mask_a), mask_b, found, context);
}

static gft_space_hit trace(gft_space space, const gft_ray *ray, gft_vec3 half_size, uint32_t mask,
                           gft_refine_fn refine, void *context) {
    return query_ray(query_of(space, mask), ray, half_size, refine, context);
}

static gft_space_hit sweep(gft_space space, const gft_ray *ray, gft_vec3 half_size, uint32_t mask) {
    return trace(space, ray, half_size, mask, NULL, NULL);
}

static gft_space_hit cast_ray(gft_space space, const gft_ray *ray, uint32_t mask) {
    return sweep(space, ray, gft_vec3_make(0, 0, 0), mask);
}

static gft_space_hit nearest(gft_space space, gft_vec3 point, float reach, uint32_t mask) {
    return query_nearest(query_of(space, mask), point, reach);
}

static const gft_spatial_api api = {
    .create = create,
    .destroy = destroy,
    .add = add,
    .update = update_item,
    .remove = remove_item,
    .cost = cost,
    .in_box = in_box,
    .in_sphere = in_sphere,
    .in_frustum = in_frustum,
    .pairs = pairs,
    .ray = cast_ray,
    .sweep = sweep,
    .nearest = nearest,
    .pick = spatial_pick,
    .pickable = spatial_add_pickable,
    .trace = trace,
};

GFT_LISTENER(on_module_change, gft_module_change, change) {
    for (uint32_t slot = 0; slot < spatial->spaces.capacity; slot++) {
        if (gft_table_used(&spatial->spaces, slot) &&
            !gft_host->module_name(spatial->spaces.items[slot].owner)) {
            destroy(gft_handle_as(gft_space, gft_table_handle(&spatial->spaces, slot)));
        }
    }
}

static void count_render(void) {
    spatial->render_count++;
}

static void init(void) {
    gft_error error;
    spatial->allocator = gft_memory->domain(
        &(gft_allocator_desc){.name = GFT_DOMAIN_WORLD, .owner = gft_self}, &error);
    if (gft_is_null(spatial->allocator)) {
        gft_module_fail("%s", error.message);
        return;
    }
    spatial->spaces.allocator = spatial->allocator;
    spatial->avx2 = gft_platform->has_avx2();
}

// The next pick then finds the restored world, and not the one that it replaced.
GFT_LISTENER(on_news, gft_coded_news, news) {
    if (news->code == GFT_NEWS_WORLD_RESTORED) {
        count_render();
    }
}

static void attach(void) {
    gft_events->listen(&on_news);
    gft_events->listen(&on_module_change);
    gft_frame->hook(GFT_PHASE_RENDER, "count_render", count_render);
}

GFT_MODULE(spatial, provides(spatial, api), uses(memory), uses(events), uses(frame), uses(platform),
           uses(types), uses(registry), optional(ecs), state(spatial), not_saved, init, attach,
           optional(scene), components(gft_layers));
