// Keeps retired GL objects behind a fence. Deleting one that is in use makes some drivers wait.
#include "deletion_queue.h"

static void delete_objects(renderer_object_kind kind, const uint32_t *names, uint32_t count) {
    if (kind == RENDERER_LAYOUT) {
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

void disposal_retire(renderer_object_kind kind, uint32_t *name) {
    renderer->retired.kinds[kind].list.allocator = renderer->heap;
    if (*name && !gft_array_push(&renderer->retired.kinds[kind].list, *name)) {
        delete_objects(kind, name, 1);
    }
    *name = 0;
}

static void delete_batch(renderer_refuse *group) {
    for (size_t kind = 0; kind < GFT_COUNT(group->kinds); kind++) {
        renderer_names *names = &group->kinds[kind];
        delete_objects((renderer_object_kind)kind, names->list.items, names->list.count);
        gft_array_free(&names->list);
    }
}

static uint32_t count_of(const renderer_refuse *group) {
    uint32_t count = 0;
    for (size_t kind = 0; kind < GFT_COUNT(group->kinds); kind++) {
        count += group->kinds[kind].list.count;
    }
    return count;
}

void disposal_step(void) {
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

void disposal_free_all(void) {
    glDeleteSync(renderer->fence);
    delete_batch(&renderer->fenced);
    delete_batch(&renderer->retired);
}

uint32_t disposal_count(void) {
    return count_of(&renderer->retired) + count_of(&renderer->fenced);
}
