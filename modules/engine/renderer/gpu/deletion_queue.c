// The deletion queue holds GL objects behind a fence, since deleting one that is in use stalls some
// drivers.
#include "deletion_queue.h"

static void delete_objects(renderer_object_kind kind, const uint32_t *names, uint32_t count) {
    if (kind == RENDERER_VERTEX_ARRAY) {
        glDeleteVertexArrays((GLsizei)count, names);
    } else if (kind == RENDERER_BUFFER) {
        glDeleteBuffers((GLsizei)count, names);
    } else if (kind == RENDERER_TEXTURE) {
        glDeleteTextures((GLsizei)count, names);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            glDeleteProgram(names[i]);
        }
    }
}

void deletion_queue_add(renderer_object_kind kind, uint32_t *name) {
    renderer->retired.kinds[kind].list.allocator = renderer->heap;
    if (*name && !gft_array_push(&renderer->retired.kinds[kind].list, *name)) {
        delete_objects(kind, name, 1);
    }
    *name = 0;
}

static void delete_batch(renderer_deletion_queue *group) {
    for (size_t kind = 0; kind < GFT_COUNT(group->kinds); kind++) {
        renderer_gl_names *names = &group->kinds[kind];
        delete_objects((renderer_object_kind)kind, names->list.items, names->list.count);
        gft_array_free(&names->list);
    }
}

static uint32_t count_of(const renderer_deletion_queue *group) {
    uint32_t count = 0;
    for (size_t kind = 0; kind < GFT_COUNT(group->kinds); kind++) {
        count += group->kinds[kind].list.count;
    }
    return count;
}

void deletion_queue_step(void) {
    if (renderer->fence &&
        glClientWaitSync(renderer->fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0) == GL_TIMEOUT_EXPIRED) {
        return;
    }
    if (renderer->fence || count_of(&renderer->fenced)) {
        glDeleteSync(renderer->fence);
        renderer->fence = NULL;
        delete_batch(&renderer->fenced);
    }
    if (count_of(&renderer->retired)) {
        renderer->fenced = renderer->retired;
        memset(&renderer->retired, 0, sizeof renderer->retired);
        renderer->fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
}

void deletion_queue_flush(void) {
    glDeleteSync(renderer->fence);
    delete_batch(&renderer->fenced);
    delete_batch(&renderer->retired);
}

uint32_t deletion_queue_count(void) {
    return count_of(&renderer->retired) + count_of(&renderer->fenced);
}
