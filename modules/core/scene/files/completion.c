// Resolves the references of a file that has been read to its end. One that leads to an entity that
// a module is going to make gets the last entry on its path, and a scene_late_reference.
#include "parser.h"

typedef struct completion {
    parser *from;
    const gft_type *component;            // in hand
    uint32_t number;                      // of its references so far
    GFT_ARRAY(scene_late_reference) late; // of the entry in hand
    bool found;
    bool has_room;
} completion;

static void note_if_late(completion *work, const char *path) {
    scene_path_index *paths = &work->from->paths;
    const char *rest;
    const uint32_t last = scene_path_index_last(paths, path, &rest);
    const char *step = rest;
    if (!last || !scene_gets_child(&paths->definition, &paths->definition.entries.items[last - 1],
                                   scene_path_step(&step))) {
        return;
    }
    const gft_entity below = {last, 1};
    const scene_late_reference late = {gft_names->intern(work->component->name), work->number,
                                       below, gft_names->intern(rest), below};
    uint32_t *known = gft_map_put(&paths->leaving, gft_hash_text(path));
    if (known) {
        *known = last;
    }
    work->has_room &= known && gft_array_push(&work->late, late);
}

static void complete_reference(const gft_type *type, gft_handle *handle, void *context) {
    completion *work = context;
    scene_path_index *paths = &work->from->paths;
    if (type->family != gft_type_of(gft_entity)->family) {
        return;
    }
    const char *path = scene_path_index_put_off(paths, *handle);
    if (path) {
        *handle = (gft_handle){scene_path_index_find(paths, 0, path, NULL), 1};
    }
    if (path && !handle->index) {
        note_if_late(work, path);
        work->found &= scene_path_index_refer(paths, path, handle, NULL);
    }
    work->number++;
}

// The entry may have some from its prefab. If not, its components move to the end to get one more.
static scene_late_references *late_references_of(parser *from, scene_entry *entry) {
    scene_definition *definition = &from->paths.definition;
    const gft_type *type = gft_type_of(scene_late_references);
    const scene_component *inherited = scene_definition_component(definition, entry, type);
    if (inherited) {
        return inherited->value;
    }
    const uint32_t first = definition->components.count;
    for (uint32_t i = 0; i < entry->component_count; i++) {
        const scene_component own = definition->components.items[entry->first_component + i];
        if (!gft_array_push(&definition->components, own)) {
            return NULL;
        }
    }
    scene_late_references *added = scene_add_component(from, type);
    entry->first_component = first;
    entry->component_count += added != NULL;
    return added;
}

static bool keep_late(const completion *work, scene_entry *entry) {
    scene_late_references *kept = late_references_of(work->from, entry);
    if (!kept) {
        return false;
    }
    bool pushed = true;
    kept->references.allocator = work->from->load->allocator;
    for (uint32_t i = 0; pushed && i < work->late.count; i++) {
        pushed = gft_array_push(&kept->references, work->late.items[i]);
    }
    kept->references.allocator = (gft_allocator){0}; // as for every container of a file
    return pushed;
}

bool scene_complete_references(parser *from, bool *found) {
    completion work = {
        .from = from, .late.allocator = from->load->scratch, .found = true, .has_room = true};
    const scene_definition *definition = &from->paths.definition;
    from->paths.is_growing = false;
    for (uint32_t e = 0; from->paths.put_off.count && e < definition->entries.count; e++) {
        scene_entry *entry = &definition->entries.items[e];
        work.late.count = 0;
        for (uint32_t i = 0; i < entry->component_count; i++) {
            const scene_component own = definition->components.items[entry->first_component + i];
            work.component = own.type;
            work.number = 0;
            gft_types->each_handle(own.type, own.value, complete_reference, &work);
        }
        work.has_room &= !work.late.count || keep_late(&work, entry);
    }
    *found = work.found;
    return work.has_room || out_of_memory(from);
}
