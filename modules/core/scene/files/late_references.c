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

static bool brings_child(const gft_type *component, const char *name) {
    const gft_name *made = gft_map_get(&scene->files.made_children, gft_hash_text(component->name));
    return made && strcmp(made->text, name) == 0;
}

bool scene_gets_child(const scene_definition *definition, const scene_entry *entry, gft_name name) {
    bool gets = false;
    for (uint32_t i = 0; i < entry->component_count; i++) {
        gets |= brings_child(definition->components.items[entry->first_component + i].type,
                             gft_name_text(name));
    }
    return gets;
}

bool scene_is_made_child(gft_entity entity) {
    const gft_entity parent = scene_parent(entity);
    bool is_made = false;
    const gft_type *type;
    for (uint32_t i = 0; !gft_is_null(parent) && (type = gft_ecs->component(parent, i)) != NULL;
         i++) {
        is_made |= brings_child(type, scene_name(entity));
    }
    return is_made;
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

// NULL if the component has no reference of that number. It may be NULL itself.
static gft_entity *field_of(const gft_type *type, void *component, uint32_t number) {
    field_search search = {number, NULL};
    if (component) {
        gft_types->each_handle(type, component, count_to_field, &search);
    }
    return search.field;
}

// An override may have pointed one of its prefab's elsewhere.
void scene_lead_on(gft_scene_file file, uint32_t number, const gft_type *type, void *copy) {
    const scene_definition *definition = &gft_scene_file_get(file)->definition;
    const scene_entry *entry =
        number - 1 < definition->entries.count ? &definition->entries.items[number - 1] : NULL;
    const scene_component *listed = scene_definition_component(definition, entry,
                                                               gft_type_of(scene_late_references)),
                          *stated = scene_definition_component(definition, entry, type);
    const scene_late_references *all = listed && stated ? listed->value : NULL;
    for (uint32_t i = 0; all && i < all->references.count; i++) {
        const scene_late_reference *late = &all->references.items[i];
        const gft_entity *as_stated = field_of(stated->type, stated->value, late->number);
        gft_entity *field = field_of(type, copy, late->number);
        if (strcmp(gft_name_text(late->component), type->name) == 0 && field && as_stated &&
            gft_same(*as_stated, late->below)) {
            *field = scene_find_below(*field, gft_name_text(late->path));
        }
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
    gft_entity *field = field_of(type, type ? gft_ecs->get(entity, type) : NULL, late->number);
    const bool is_set = field && may_be_set(late, *field);
    late->value = scene_find_below(late->below, path);
    if (!is_set) {
        return;
    }
    if (gft_is_null(late->value)) {
        gft_log_error("the %s of \"%s\" refers to \"%s/%s\", but there is no such entity",
                      type->name, scene_name(entity), scene_name(late->below), path);
    }
    *field = late->value;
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
