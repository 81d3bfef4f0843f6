// What shows where things are: a grid on the ground, and the edge of a canvas.
#include "state.h"

enum { GRID_CELLS = 20, GRID_LINES = 2 * (2 * GRID_CELLS + 1) };

gft_entity guides_own_entity(const gft_type *const *tag, const char *name) {
    const gft_query tagged = gft_ecs->query(&(gft_term){tag, GFT_ACCESS_WITH}, 1);
    for (gft_block block = {0}; gft_ecs->next(tagged, &block);) {
        if (block.count) {
            return block.entities[0];
        }
    }
    const gft_entity entity = gft_scene->spawn(name);
    return !gft_is_null(entity) && gft_ecs->set(entity, *tag, (*tag)->defaults) ? entity
                                                                                : (gft_entity){0};
}

// It is a model, so that the level hides it.
static gft_drawable make_grid(void) {
    static const char material[] = "{\"unlit\": true, \"alpha_mode\": \"blend\"}";
    gft_vertex vertices[2 * GRID_LINES];
    uint32_t indices[GFT_COUNT(vertices)];
    for (uint32_t i = 0; i < GFT_COUNT(vertices); i++) {
        const int line = (int)(i / 4) - GRID_CELLS;
        const float across = (float)line, along = i & 1 ? GRID_CELLS : -GRID_CELLS;
        vertices[i] = (gft_vertex){.position = i & 2 ? gft_vec3_make(across, 0, along)
                                                     : gft_vec3_make(along, 0, across),
                                   .normal = GFT_UP,
                                   .color = {255, 255, 255, line % 10 ? 90 : 255}};
        indices[i] = i;
    }
    const gft_handle look = gft_resource->create(gft_type_of(gft_material), "grid.material.json",
                                                 gft_bytes_of(material), NULL);
    return (gft_drawable){
        .model = gft_models->create("grid", &(gft_mesh){.vertices = vertices,
                                                        .indices = indices,
                                                        .vertex_count = GFT_COUNT(vertices),
                                                        .index_count = GFT_COUNT(indices),
                                                        .topology = GFT_TOPOLOGY_LINES}),
        .material = gft_handle_as(gft_material, look),
        .tint = {1, 1, 1, 0.25f}};
}

void guides_place_grid(gft_vec3 about, float distance, bool is_shown) {
    const gft_entity grid = gft_models
                                ? guides_own_entity(&gft_type_of(editor_grid), "editor's grid")
                                : (gft_entity){0};
    if (gft_is_null(grid)) {
        return;
    }
    gft_add(grid, editor_guide);
    if (!is_shown) {
        gft_remove(grid, gft_drawable);
        return;
    }
    if (!gft_resource_has_loaded(gft_handle_of(editor->grid.model))) {
        editor->grid = make_grid();
    }
    float cell = 1;
    while (cell * 2 * GRID_CELLS < distance) {
        cell *= 10;
    }
    const gft_transform place = {{10 * cell * gft_round(about.x / (10 * cell)), -cell / 100,
                                  10 * cell * gft_round(about.z / (10 * cell))},
                                 gft_quat_identity(),
                                 {cell, cell, cell}};
    if (!gft_read(grid, gft_drawable) ||
        !gft_types->equal(gft_type_of(gft_transform), gft_read(grid, gft_transform), &place)) {
        *gft_get(grid, gft_transform) = place;
        gft_ecs->set(grid, gft_type_of(gft_drawable), &editor->grid);
    }
}

void guides_draw_canvas(void) {
    const gft_vec2 corner = gft_draw->convert((gft_vec2){0}, GFT_PLANE_FIXED, GFT_PLANE_WINDOW);
    const gft_vec2 far_corner =
        gft_draw->convert(gft_draw->size(GFT_PLANE_FIXED), GFT_PLANE_FIXED, GFT_PLANE_WINDOW);
    projection_pen();
    gft_draw->outline(
        (gft_rect){corner.x, corner.y, far_corner.x - corner.x, far_corner.y - corner.y},
        (gft_color){0.3f, 0.4f, 0.9f, 0.8f}, 0, editor_pixels(1));
}
