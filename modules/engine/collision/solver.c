// gft_shapes, and the calls of the module that has registered there to move bodies.
#include "state.h"

#include <graft/registry.h>

#include <stdlib.h>

enum { STEP, TOUCHING };

GFT_STRUCT(collision_solver, (bool, unused));

static gft_registration_list solvers(void) {
    return gft_registry->list(gft_self, gft_type_of(collision_solver));
}

static void add_solver(const gft_solver *given) {
    gft_solver solver;
    gft_desc_copy(gft_solver, &solver, given);
    GFT_ASSERT(solver.step && solver.touching);
    gft_registry->add(&(gft_registration_desc){
        .provider = gft_self,
        .kind = gft_type_of(collision_solver),
        .name = "solver",
        .functions = {
            [STEP] = (gft_function)solver.step, [TOUCHING] = (gft_function)solver.touching}});
}

bool collision_has_solver(void) {
    return solvers().count > 0;
}

static void call_step(const gft_function *functions, GFT_UNUSED void *context) {
    functions[STEP]();
}

void collision_run_solver(void) {
    gft_registry->invoke(solvers().items[0], call_step, NULL);
}

typedef struct touch_question {
    collision_pair pair;
    bool answer;
} touch_question;

static void call_touching(const gft_function *functions, void *context) {
    touch_question *question = context;
    question->answer = ((bool (*)(gft_entity, gft_entity))functions[TOUCHING])(
        question->pair.entity, question->pair.other);
}

bool collision_solver_touching(gft_entity entity, gft_entity other) {
    touch_question question = {{entity, other}, false};
    return collision_has_solver() &&
           gft_registry->invoke(solvers().items[0], call_touching, &question) && question.answer;
}

static gft_collider_table colliders(void) {
    return (gft_collider_table){collision->index->placed.items, collision->index->placed.count};
}

static void nearby(gft_box box, gft_found_fn found, void *context) {
    collision_in_box(COLLISION_SOLIDS, box, GFT_ALL_LAYERS, found, context);
    collision_in_box(COLLISION_SENSORS, box, GFT_ALL_LAYERS, found, context);
}

static int order_indices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

// The order of a node's children depends on its history, so they are sorted.
static uint32_t parts(gft_entity body, uint32_t *indices, uint32_t capacity) {
    const collision_node *root = collision_node_of(body);
    uint32_t count = 0;
    for (const collision_node *node = root; node;) {
        const bool belongs = node == root || node->mobility == GFT_MOBILITY_STATIC;
        if (belongs && !gft_is_null(collision_entry_at(node->entity.index)->entity) &&
            count++ < capacity) {
            indices[count - 1] = node->entity.index;
        }
        node = collision_next_node(node, root, belongs);
    }
    if (count > 1 && count <= capacity) {
        qsort(indices, count, sizeof *indices, order_indices);
    }
    return count;
}

// The list is not written to before the next refresh, so it can be emptied now.
static gft_collider_changes changes(void) {
    collision_index *index = collision->index;
    const gft_collider_changes list = {index->log.items, index->log.count, index->is_log_complete};
    index->log.count = 0;
    index->log_number++;
    index->is_log_complete = true;
    return list;
}

const gft_shapes_api collision_shapes_api = {
    .colliders = colliders,
    .nearby = nearby,
    .parts = parts,
    .collide = colliders_collide,
    .moments = collision_moments,
    .triangles = volume_triangles,
    .solver = add_solver,
    .changes = changes,
    .announce = collision_announce,
    .physics_2d = collision_physics_2d,
};
