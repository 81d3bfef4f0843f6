// Sparse components: values in pages by entity index, so that adding one moves nothing.
#include "storage.h"

static size_t page_bytes(uint32_t size) {
    return ECS_COLUMN_ALIGNMENT + (size_t)ECS_GROUP * (size ? size : 1);
}

uint8_t *ecs_page_make(uint32_t size) {
    uint8_t *data = gft_allocate(world->allocator, page_bytes(size), ECS_COLUMN_ALIGNMENT);
    if (data) {
        memset(data, 0, page_bytes(0));
        ecs_stamp_now((ecs_stamp *)(void *)data);
    }
    return data;
}

void ecs_pages_free(ecs_page *pages, uint32_t count, const gft_type *type) {
    const uint32_t size = gft_is_tag(type) ? 0 : type->size;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t slot = 0; type->has_containers && slot < ECS_GROUP; slot++) {
            if (ecs_page_has(&pages[i], slot)) {
                gft_types->release(type, ecs_page_value(pages[i], slot, size), 1);
            }
        }
        if (pages[i].data) {
            gft_memory->release(world->allocator, pages[i].data, page_bytes(size),
                                ECS_COLUMN_ALIGNMENT);
        }
        pages[i] = (ecs_page){0};
    }
}

uint8_t *ecs_sparse_reserve(ecs_component *component, uint32_t index) {
    const uint32_t number = index / ECS_GROUP;
    if (number >= component->pages.count &&
        !gft_array_resize(&component->pages, (size_t)number + 1)) {
        return NULL;
    }
    ecs_page *page = &component->pages.items[number];
    if (!page->data) {
        page->data = ecs_page_make(component->size);
    }
    return page->data ? ecs_sparse_value(component, index) : NULL;
}

void ecs_sparse_erase(ecs_component *component, gft_entity entity) {
    ecs_sparse_unmark(component, entity.index);
    ecs_note_removal(component, entity);
    if (component->type->has_containers) {
        gft_types->release(component->type, ecs_sparse_value(component, entity.index), 1);
    }
}
