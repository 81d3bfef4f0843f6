// Sparse components: values in pages by entity index, so that adding one moves nothing.
#include "runs.h"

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

void ecs_sparse_erase(ecs_component *component, uint32_t index) {
    ecs_sparse_unmark(component, index);
    if (component->type->has_containers) {
        gft_types->release(component->type, ecs_sparse_value(component, index), 1);
    }
}

// Takes all the memory that moving the table's values out will need.
static bool prepare_to_evict(uint32_t from, uint32_t component) {
    const uint32_t to = ecs_table_toggle(from, component);
    const ecs_table *table = &world->tables.items[from];
    bool ready = to != ECS_NONE && ecs_table_grow(&world->tables.items[to], table->count);
    for (uint32_t row = 0; ready && row < table->count; row++) {
        ready = ecs_sparse_reserve(ecs_component_at(component),
                                   ecs_table_entities(table)[row].index) != NULL;
    }
    return ready;
}

static void evict(uint32_t from, uint32_t component) {
    for (uint32_t row = world->tables.items[from].count; row-- > 0;) {
        const gft_entity entity = ecs_table_entities(&world->tables.items[from])[row];
        const ecs_place at = ecs_record(entity.index);
        ecs_component *entry = ecs_component_at(component);
        ecs_copy(ecs_sparse_value(entry, entity.index), ecs_value_at(entity, at, component),
                 entry->size);
        ecs_sparse_mark(entry, entity.index);
        ecs_move(entity, at, component);
    }
}

static bool holds(uint32_t table, uint32_t component) {
    return world->tables.items[table].count &&
           ecs_table_has(&world->tables.items[table], component);
}

static void list_as_sparse(uint32_t component) {
    uint32_t at = world->sparse.count++;
    for (; at && ecs_component_sorts_before(component, world->sparse.items[at - 1]); at--) {
        world->sparse.items[at] = world->sparse.items[at - 1];
    }
    world->sparse.items[at] = component;
    ecs_component_at(component)->sparse = true;
}

void ecs_make_sparse(const gft_type *type) {
    const uint32_t component =
        ecs_may_define("gft_ecs->make_sparse") ? ecs_component_claim(type) : ECS_NONE;
    if (component == ECS_NONE || ecs_component_at(component)->sparse ||
        !ecs_may_change("gft_ecs->make_sparse")) {
        return;
    }
    bool ready = gft_array_reserve(&world->sparse, (size_t)world->sparse.count + 1);
    for (uint32_t i = 0; ready && i < world->tables.count; i++) {
        ready = !holds(i, component) || prepare_to_evict(i, component);
    }
    if (!ready || !ecs_queries_reserve(component)) {
        gft_log_error("out of memory for making %s sparse; it stays in the tables", type->name);
        return;
    }
    for (uint32_t i = 0; i < world->tables.count; i++) {
        if (holds(i, component)) {
            evict(i, component);
        }
    }
    list_as_sparse(component);
    ecs_tables_review();
    ecs_queries_rematch(component);
}
