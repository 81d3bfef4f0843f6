// An outline is what a scene file says: its entities in order, and their components as values.
#ifndef SCENE_OUTLINE_H
#define SCENE_OUTLINE_H

#include <graft/array.h>
#include <graft/json.h>
#include <graft/map.h>
#include <graft/scene.h>
#include <graft/types.h>

// Of the file format.
enum { SCENE_VERSION = 1 };

// A component's value. A description lasts for ever, so the value stays readable however its
// struct is edited later.
GFT_STRUCT(scene_part, (foreign(const gft_type), type), (foreign(void), value));

// Entries are numbered from 1 in the order of the file, and 0 is none. A parent precedes its
// children. In a parsed file, a gft_entity within a part holds an entry's number as its index.
GFT_STRUCT(scene_entry,
    (gft_name, name),
    (uint32_t, parent),
    (uint64_t, identity), // equal for the same entity in two saves of a file
    (uint32_t, first_part),
    (uint32_t, part_count),
    (gft_entity, entity)); // null in a parsed file

GFT_STRUCT(scene_outline, (array(scene_entry), entries), (array(scene_part), parts));

GFT_STRUCT(scene_prefab_use, (gft_handle, prefab), (uint32_t, version));

struct gft_scene_file_data {
    scene_outline outline; // with its prefabs written out
    GFT_ARRAY(scene_prefab_use) prefabs;
};

// The children of one parent that have one name.
GFT_STRUCT(scene_namesakes, (uint32_t, first), (uint32_t, count));

// An outline being made, whose entries can be found by path.
GFT_STRUCT(scene_directory,
    (scene_outline, outline),
    (map(scene_namesakes), namesakes),
    (foreign(const gft_json_document), document), // when reading
    (array(uint32_t), number_of)); // when writing: by entity index

// outline.c

// The type of this name as it is declared now, or the type itself if no module declares it.
const gft_type *scene_current_type(const gft_type *type);
// Whether the outline has exactly one entity at the top.
bool scene_outline_is_prefab(const scene_outline *outline);
// Copies an outline to an empty one, on that allocator. With `migrate`, the copy has the layouts
// that the components have now. Either way it is to be freed.
bool scene_outline_copy(scene_outline *copy, const scene_outline *original, gft_allocator allocator,
                        bool migrate);
// Appends a part to a copy: a deep copy of `value`, which is of that type. False if memory ran out.
bool scene_outline_add_part(scene_outline *copy, const gft_type *type, const void *value);
// The entry's part of the type's name, or NULL. The entry may be NULL.
const scene_part *scene_outline_part(const scene_outline *outline, const scene_entry *entry,
                                     const gft_type *type);
// Turns the entries' numbers in a copy's values into those entries' entities.
void scene_outline_resolve(scene_outline *copy);
// Brings a copy's values to the layouts that the components have now.
bool scene_outline_migrate(scene_outline *copy);
void scene_outline_free(scene_outline *copy);

// references.c

// Appends an entry and gives it its identity. False when memory runs out.
bool scene_directory_add(scene_directory *directory, scene_entry entry);
// The number of the entry that a path below the entry `top`, or "#NUMBER", names; 0 on failure.
uint32_t scene_directory_find(const scene_directory *directory, uint32_t top, const char *path,
                              gft_error *error);
// Interns nothing: the name is empty if nobody has it. Moves `path` to the slash or end after it.
gft_name scene_path_step(const char **path);

// parse.c

// Whether an entity's key of this name means something other than a component.
bool scene_is_reserved(const char *key);

#endif
