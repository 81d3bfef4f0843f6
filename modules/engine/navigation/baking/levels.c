// Keeps the last few levels, and runs the one background job that bakes them.
#include "baking.h"

static void stop_job(void) {
    if (navigation->pending) {
        navigation->pending->interrupted = true;
    }
    gft_jobs->wait(navigation->job);
    navigation->job = (gft_job){0};
}

static void start_job(level *l) {
    obstacles_carve(l);
    if (l->is_baked) {
        return;
    }
    l->interrupted = false;
    l->failure = (gft_error){""};
    navigation->job = gft_jobs->start(level_bake, l);
    if (gft_is_null(navigation->job)) {
        gft_fail(&l->failure, "out of memory");
    }
}

// Puts the level first in place of number `index`, and moves those before it back.
static level *move_to_front(uint32_t index, level *l) {
    memmove(navigation->kept + 1, navigation->kept, index * sizeof *navigation->kept);
    return navigation->kept[0].level = l;
}

level *levels_find(uint64_t hash) {
    for (uint32_t i = 0; i < KEPT_LEVELS; i++) {
        level *l = navigation->kept[i].level;
        if (l && l->hash == hash) {
            return move_to_front(i, l);
        }
    }
    return NULL;
}

level *levels_keep(level_input *input, gft_error *error) {
    level *l = levels_find(level_hash_of(input));
    if (l) {
        gft_array_free(&input->triangles);
        return l;
    }
    l = level_create(input, error);
    if (!l) {
        return NULL;
    }
    uint32_t last = KEPT_LEVELS - 1;
    while (navigation->kept[last].level && (navigation->kept[last].level == navigation->current ||
                                            navigation->kept[last].level == navigation->pending)) {
        last--;
    }
    level_destroy(navigation->kept[last].level);
    return move_to_front(last, l);
}

void levels_set_pending(level *l) {
    if (l == navigation->pending) {
        return;
    }
    stop_job();
    navigation->pending = l;
    if (l) {
        start_job(l);
    }
}

bool levels_use(level *l, gft_error *error) {
    levels_set_pending(l);
    gft_jobs->wait(navigation->job);
    levels_set_pending(NULL);
    if (!l->is_baked || !queries_prepare()) {
        return gft_fail(error, "%s", l->is_baked ? "out of memory" : l->failure.message);
    }
    navigation->current = l;
    obstacles_carve(l);
    return true;
}

void levels_close(void) {
    levels_set_pending(NULL);
    navigation->current = NULL;
    for (uint32_t i = 0; i < KEPT_LEVELS; i++) {
        level_destroy(navigation->kept[i].level);
        navigation->kept[i].level = NULL;
    }
}
