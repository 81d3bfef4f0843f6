// Sets the references that lead from a file to entities which a module makes, such as the objects
// of a tile map. What is due follows from the components alone.
#include "files.h"

#include <graft/memory.h>

void scene_makes_child(const gft_type *component, const char *name) {
    gft_name *kept = gft_map_put(&scene->files.made_children, gft_hash_text(component->name));
    if (kept) {
        *kept = gft_names->intern(name);
    } else {
        gft_module_fail("out of memory");
    }
}

bool scene_gets_child(const scene_definition *definition, const scene_entry *entry, gft_name name) {
    for (uint32_t i = 0; i < entry->component_count; i++) {
        const gft_type *type = definition->components.items[entry->first_component + i].type;
        const gft_name *made = gft_map_get(&scene->files.made_children, gft_hash_text(type->name));
        if (made && made->text == name.text) {
            return true;
        }
    }
    return false;
}

typedef struct field_search {
    uint32_t to_pass;
    gft_entity *field;
} field_search;

static void count_to_field(const gft_type *type, gft_handle *handle, void *context) {
    field_search *search = context;
    if (type->family == gft_type_of(gft_entity)->family && search->to_pass-- == 0) {
        search->field = (gft_entity *)handle;
    }
}

static bool is_due(const scene_late_reference *late, gft_entity parent) {
    return gft_same(late->below, parent) &&
           (gft_same(late->value, parent) ||
            (!gft_ecs->alive(late->value) &&
             !gft_is_null(scene_find_below(parent, gft_name_text(late->path)))));
}

// What the game or an override has pointed elsewhere stays. After an edit of the path, the field
// still has what the old one led to.
static bool may_be_set(const scene_late_reference *late, gft_entity field) {
    if (!gft_same(late->value, late->below)) {
        return gft_same(field, late->value);
    }
    while (gft_ecs->alive(field) && !gft_same(field, late->below)) {
        field = scene_parent(field);
        if (gft_is_null(field)) {
            return false;
        }
    }
    return true;
}

static void set_reference(gft_entity entity, scene_late_reference *late) {
    const char *path = gft_name_text(late->path);
    const gft_type *type = gft_types->find(gft_name_text(late->component), NULL);
    void *component = type ? gft_ecs->get(entity, type) : NULL;
    field_search search = {late->number, NULL};
    if (component) {
        gft_types->each_handle(type, component, count_to_field, &search);
    }
    const bool is_set = search.field && may_be_set(late, *search.field);
    late->value = scene_find_below(late->below, path);
    if (!is_set) {
        return;
    }
    if (gft_is_null(late->value)) {
        gft_log_error("the %s of \"%s\" refers to \"%s/%s\", but there is no such entity",
                      type->name, scene_name(entity), scene_name(late->below), path);
    }
    *search.field = late->value;
    gft_ecs->modified(entity, type);
}

// The index of the entity's first reference that is due, plus one; 0 if it has none.
static uint32_t first_due(const scene_late_references *all, gft_entity parent) {
    for (uint32_t i = 0; all && i < all->references.count; i++) {
        if (is_due(&all->references.items[i], parent)) {
            return i + 1;
        }
    }
    return 0;
}

// Observers may do anything, so the entities are listed first.
void scene_children_made(gft_entity parent) {
    GFT_ARRAY(gft_entity) due = {.allocator = gft_memory->frame()};
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, scene_late_references), 1);
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        for (uint32_t row = 0; row < block.count; row++) {
            if (first_due(&gft_column(&block, scene_late_references, 0)[row], parent)) {
                (void)gft_array_push(&due, block.entities[row]); // or else at the next call
            }
        }
    }
    for (uint32_t i = 0; i < due.count; i++) {
        const gft_entity entity = due.items[i];
        for (uint32_t number, done = 0;
             (number = first_due(gft_read(entity, scene_late_references), parent)) > done;
             done = number) {
            set_reference(entity,
                          &gft_get(entity, scene_late_references)->references.items[number - 1]);
        }
    }
}
