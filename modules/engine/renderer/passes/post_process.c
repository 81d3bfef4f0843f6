// Post-processing: sends the window's picture through the world's gft_screen_pass components.
#include "post_process.h"

#include "../gpu/materials.h"
#include "../gpu/programs.h"
#include "../gpu/target.h"

#include <graft/sort.h>

// A pass whose shader does not compile is skipped. False if memory ran out.
static bool run_pass(const gft_screen_pass *pass) {
    const gft_material_data *material =
        gft_is_null(pass->material) ? NULL : gft_material_get(pass->material);
    const gft_shader shader =
        gft_is_null(pass->shader) && material ? material->shader : pass->shader;
    const renderer_program *program = programs_find(shader, fine_quality() ? FEATURE_FINE : 0);
    bindings bound = {0};
    if (!program) {
        return true;
    }
    bind_program(&bound, program->name);
    if (!materials_bind_parameters(&bound, program, material ? material->parameter_list : NULL)) {
        return !bound.out_of_memory;
    }
    const sampling plain = {GFT_WRAP_CLAMP, GFT_WRAP_CLAMP, .unmipped = true};
    if (program->reads_depth) {
        bind_sampled(&bound, UNIT_EMISSIVE, target_depth(&renderer->target),
                     (sampling){GFT_WRAP_CLAMP, GFT_WRAP_CLAMP, .nearest = true, .unmipped = true});
    }
    const GLuint before = target_swap(&renderer->target);
    if (program->reads_blurred) {
        bind_sampled(&bound, UNIT_FINISH, before,
                     (sampling){GFT_WRAP_CLAMP, GFT_WRAP_CLAMP, .smooth = true});
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    bind_sampled(&bound, UNIT_BASE_COLOR, before, plain);
    glUniform4f(program->arguments, pass->values.x, pass->values.y, pass->values.z, pass->values.w);
    draw_fullscreen_triangle(&bound);
    return !bound.out_of_memory;
}

bool post_process_run(bool over_2d) {
    GFT_ARRAY(gft_screen_pass) passes = {.allocator = gft_memory->frame()};
    GFT_ARRAY(gft_sort_item) order = {.allocator = gft_memory->frame()};
    const gft_term term = GFT_TERM(READ, gft_screen_pass);
    const gft_query query = gft_ecs->query(&term, 1);
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t i = 0; i < block.count; i++) {
            const gft_screen_pass *pass = &gft_column(&block, gft_screen_pass, 0)[i];
            const uint64_t rank = (uint64_t)((int64_t)pass->order - INT32_MIN);
            const gft_sort_item item = {rank << 32 | block.entities[i].index, passes.count};
            if (pass->over_2d == over_2d &&
                !(gft_array_push(&passes, *pass) && gft_array_push(&order, item))) {
                return false;
            }
        }
    }
    if (passes.count == 0) {
        return true;
    }
    gft_sort_item *spare = frame_items(gft_sort_item, order.count);
    const gft_sort_item *sorted = spare ? gft_sort(order.items, spare, order.count) : NULL;
    bool complete = sorted != NULL;
    for (uint32_t i = 0; sorted && i < order.count; i++) {
        complete &= run_pass(&passes.items[sorted[i].value]);
    }
    return complete;
}
