// Works out which entities are hidden. Nothing is kept, so nothing can go stale.
#include "hierarchy.h"

#include <graft/memory.h>

static bool mark_tree(gft_bits *hidden, gft_entity top) {
    if (gft_bits_has(hidden, top.index)) {
        return true;
    }
    bool marked = gft_bits_add(hidden, top.index);
    const uint32_t root = scene_linked_node_of(top);
    for (uint32_t number = root != SCENE_TOP ? scene_node_after(root, root) : SCENE_TOP;
         marked && number != SCENE_TOP; number = scene_node_after(number, root)) {
        marked = gft_bits_add(hidden, scene_node_at(number)->entity.index);
    }
    return marked;
}

gft_bits scene_hidden(void) {
    gft_bits hidden = {.words.allocator = gft_memory->frame()};
    bool marked = true;
    gft_each_read(gft_hidden, tag, entity) {
        marked = marked && mark_tree(&hidden, entity);
    }
    if (!marked) {
        gft_log_error("some hidden entities are shown: out of memory");
    }
    return hidden;
}
