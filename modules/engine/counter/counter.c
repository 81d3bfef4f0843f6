// The counter module: a renderer that draws nothing, and counts what there is to draw. It needs no
// window and no GL, so it serves tests and servers, and it is the place to start a renderer from.
#include <graft/animation.h>
#include <graft/draw_list.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/view.h>
#include <graft/window.h>

// What `update_mesh` has made of a mesh.
GFT_STRUCT(counter_mesh, (uint32_t, version), (uint32_t, triangles), (gft_box, bounds));

GFT_STATE(counter_state, counter,
    (map(counter_mesh), updated),
    (gft_render_counts, counts));

typedef struct tally {
    gft_render_counts counts;
    gft_bits hidden;
    GFT_MAP(bool) draws; // one for each mesh, material and image that a camera sees together
} tally;

static uint64_t key_of(gft_model model, uint32_t mesh) {
    return gft_hash_add(gft_handle_key(model), mesh);
}

static uint32_t triangles_of(const gft_mesh *mesh) {
    return mesh->topology == GFT_TOPOLOGY_TRIANGLES ? mesh->index_count / 3 : 0;
}

static counter_mesh measure_mesh(gft_model model, uint32_t index, const gft_mesh *mesh) {
    const counter_mesh *updated = gft_map_get(&counter->updated, key_of(model, index));
    return updated && updated->version == gft_resource->info(gft_handle_of(model)).version
               ? *updated
               : (counter_mesh){0, triangles_of(mesh), mesh->bounds};
}

static bool is_in_reach(const gft_view *view, const gft_affine *place, float reach) {
    const gft_box around = {{-reach, -reach, -reach}, {reach, reach, reach}};
    return isinf(reach) || gft_view_sees(view, gft_affine_box(place, around));
}

// `animated` is the entity, if it has an animator.
static void count_drawable(tally *sum, const gft_view *view, const gft_drawable *drawable,
                           const gft_affine *place, gft_entity animated) {
    const gft_model_data *model = gft_model_get(drawable->model);
    const float reach =
        gft_animation && !gft_is_null(animated) ? gft_animation->reach(animated) : 0;
    const gft_pose *pose = gft_animation && reach > 0 && is_in_reach(view, place, reach)
                               ? gft_animation->drawn_pose(animated)
                               : NULL;
    sum->counts.posed += pose != NULL;
    for (uint32_t i = 0; model && i < model->part_count; i++) {
        const gft_model_part *part = &model->parts[i];
        const gft_posed_part *posed = pose ? &pose->parts[i] : NULL;
        const counter_mesh mesh =
            measure_mesh(drawable->model, part->mesh, &model->meshes[part->mesh]);
        const gft_affine transformed =
            gft_affine_mul(place, posed ? &posed->transform : &part->transform);
        const gft_box bounds =
            posed && model->meshes[part->mesh].deformation ? posed->bounds : mesh.bounds;
        if ((posed ? posed->hidden : reach > 0) ||
            !gft_view_sees(view, gft_affine_box(&transformed, bounds))) {
            sum->counts.culled++;
            continue;
        }
        const uint64_t surface =
            gft_hash_add(gft_handle_key(drawable->material), gft_handle_key(drawable->image));
        gft_map_put(&sum->draws, gft_hash_add(surface, key_of(drawable->model, part->mesh)));
        sum->counts.instances++;
        sum->counts.triangles += mesh.triangles;
    }
}

static gft_query transformed(const gft_type *const *type) {
    const gft_term terms[] = {{type, GFT_ACCESS_READ}, GFT_TERM(READ, gft_world_transform)};
    return gft_ecs->query(terms, GFT_COUNT(terms));
}

static void count_lights(tally *sum, const gft_view *view) {
    const gft_query query = transformed(&gft_type_of(gft_light));
    uint32_t directional = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            if (gft_bits_has(&sum->hidden, block.entities[i].index)) {
                continue;
            }
            const gft_light *light = &gft_column(&block, gft_light, 0)[i];
            const gft_vec3 at =
                gft_affine_position(&gft_column(&block, gft_world_transform, 1)[i].matrix);
            const gft_vec3 reach = {light->range, light->range, light->range};
            sum->counts.lights += light->kind == GFT_LIGHT_DIRECTIONAL
                                      ? directional++ > 0
                                      : gft_view_sees(view, (gft_box){gft_vec3_sub(at, reach),
                                                                      gft_vec3_add(at, reach)});
        }
    }
}

static void count_view(tally *sum, const gft_view *view) {
    const gft_term terms[] = {GFT_TERM(READ, gft_drawable), GFT_TERM(READ, gft_world_transform),
                              GFT_TERM(MAYBE_READ, gft_animator)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_drawable *drawables = gft_column(&block, gft_drawable, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        const bool animated = gft_column(&block, gft_animator, 2) != NULL;
        for (uint32_t i = 0; i < block.count; i++) {
            if (!gft_bits_has(&sum->hidden, block.entities[i].index)) {
                count_drawable(sum, view, &drawables[i], &places[i].matrix,
                               animated ? block.entities[i] : (gft_entity){0});
            }
        }
    }
    sum->counts.draws += sum->draws.count;
    gft_map_free(&sum->draws);
    count_lights(sum, view);
}

static void count_other_cameras(tally *sum) {
    const gft_query query = transformed(&gft_type_of(gft_camera));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            gft_view view;
            if (gft_view_of_target(&gft_column(&block, gft_camera, 0)[i],
                                   &gft_column(&block, gft_world_transform, 1)[i].matrix, &view)) {
                count_view(sum, &view);
            }
        }
    }
}

static gft_window_size picture_size(void) {
    const gft_options *options = gft_host->options();
    return gft_window ? gft_window->size()
                      : (gft_window_size){options->width ? options->width : GFT_USUAL_WIDTH,
                                          options->height ? options->height : GFT_USUAL_HEIGHT};
}

static void render(void) {
    if (gft_frame->time()->resimulating && !gft_frame->time()->looping) {
        return;
    }
    const gft_window_size size = picture_size();
    const gft_view view = gft_view_of_world((gft_vec2){(float)size.width, (float)size.height});
    const gft_draw_list *flat =
        gft_draw ? gft_draw->compose(size.width, size.height, view.view_projection) : NULL;
    tally sum = {.hidden = gft_hidden_indices(), .draws.allocator = gft_memory->frame()};
    count_other_cameras(&sum);
    if (!flat || flat->backdrop.a < 1) {
        count_view(&sum, &view);
    }
    sum.counts.quads = flat ? flat->quad_count : 0;
    sum.counts.quad_draws = flat ? flat->batch_count : 0;
    counter->counts = sum.counts;
}

static bool screenshot(const char *path, gft_error *error) {
    return gft_fail(error, "%s: the counter module draws no picture; use the renderer module",
                    path);
}

// Whatever shows a banner has logged it too.
static void banner(const char *topic, const char *text) {
    gft_log_debug("banner \"%s\": %s", topic, text ? text : "cleared");
}

static uint32_t banner_height(void) {
    return 0;
}

static gft_render_counts count(void) {
    return counter->counts;
}

static gft_gpu_copy gpu_copy(gft_handle resource) {
    (void)resource;
    return (gft_gpu_copy){.state = GFT_GPU_ABSENT, .bytes = 0};
}

static bool update_mesh(gft_model model, uint32_t index, const gft_mesh *mesh, gft_error *error) {
    gft_box bounds = {0};
    if (!gft_mesh_update_check(model, index, mesh, &bounds, error)) {
        return false;
    }
    counter_mesh *updated = gft_map_put(&counter->updated, key_of(model, index));
    if (!updated) {
        return gft_fail(error, "out of memory");
    }
    *updated = (counter_mesh){gft_resource->info(gft_handle_of(model)).version, triangles_of(mesh),
                              bounds};
    return true;
}

static void init(void) {
    counter->updated.allocator = gft_memory->heap();
}

static void attach(void) {
    gft_frame->hook(GFT_PHASE_RENDER, "render", render);
}

static const gft_renderer_api functions = {
    screenshot, banner, count, gpu_copy, gft_image_patch_check, update_mesh, banner_height};

GFT_MODULE(counter, uses(memory), uses(resource), uses(ecs), uses(frame), optional(draw),
           optional(window), optional(animation), provides(renderer, functions), state(counter),
           init, attach, not_saved, optional(scene),
           components(gft_drawable, gft_camera, gft_light, gft_sky, gft_screen_pass));
