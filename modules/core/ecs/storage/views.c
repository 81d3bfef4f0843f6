// Keeps the views through which gft_get and gft_read find a value with no call. They show only what
// those calls would return with nothing to note: see gft_find_component in <graft/ecs.h>.
#include "storage.h"

// A view has an entry for each table up to the last with its component, so later ones are left out.
enum { FIRST_TABLES = 16, MOST_TABLES = 4096 };

ecs_view *ecs_view_make(void) {
    ecs_view *view = gft_new(world->allocator, ecs_view, 1);
    if (view) {
        view->shown.entities = &world->record_view->shown;
    }
    return view;
}

static void free_columns(const ecs_view *view) {
    gft_delete(world->allocator, (gft_column_view *)view->shown.columns, view->capacity);
}

static bool reach(ecs_view *view, uint32_t table) {
    uint32_t capacity = FIRST_TABLES;
    while (capacity <= table) {
        capacity *= 2;
    }
    gft_column_view *columns =
        table < MOST_TABLES ? gft_new(world->allocator, gft_column_view, capacity) : NULL;
    if (!columns) {
        return false;
    }
    for (uint32_t i = 0; i < view->capacity; i++) {
        columns[i] = view->shown.columns[i];
    }
    free_columns(view);
    view->shown.columns = columns;
    view->shown.count = view->capacity = capacity;
    return true;
}

void ecs_view_show_column(uint32_t table, const ecs_column *column) {
    ecs_view *view = world->components.items[column->component].view;
    char *data = column->size ? (char *)column->data : NULL;
    if (view && (table < view->capacity || (data && reach(view, table)))) {
        ((gft_column_view *)view->shown.columns)[table] =
            (gft_column_view){data, column->stamps ? NULL : data};
    }
}

void ecs_view_bind(const gft_type *type, const ecs_view *view) {
    const ecs_viewed_type viewed = {(gft_type *)type};
    if (view && !type->view && gft_array_push(&world->viewed_types, viewed)) {
        viewed.type->view = &view->shown;
    }
}

void ecs_view_unbind(const ecs_view *view) {
    for (uint32_t i = world->viewed_types.count; view && i-- > 0;) {
        gft_type *type = world->viewed_types.items[i].type;
        if (type->view == &view->shown) {
            type->view = NULL;
            gft_array_swap_remove(&world->viewed_types, i);
        }
    }
}

void ecs_views_free(void) {
    while (world->viewed_types.count) {
        gft_array_pop(&world->viewed_types).type->view = NULL;
    }
    for (uint32_t i = 0; i < world->components.count; i++) {
        ecs_view *view = world->components.items[i].view;
        if (view) {
            free_columns(view);
            gft_delete(world->allocator, view, 1);
        }
    }
    gft_delete(world->allocator, world->record_view, 1);
}
