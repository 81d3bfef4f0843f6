// The second layer: scene files and prefabs, from their text to entities that follow each edit. It
// knows nothing of saves. Each of its files calls only those that are listed before it here.
#ifndef SCENE_FILES_H
#define SCENE_FILES_H

#include "../hierarchy/hierarchy.h"

#include <graft/scene_files.h>

static inline bool scene_is_container(gft_form form) {
    return form == GFT_FORM_ARRAY || form == GFT_FORM_MAP || form == GFT_FORM_TABLE;
}

// owners.c

// False if there is no module of that name in the run.
bool scene_module_named(gft_name name, gft_module_info *info);
// The module of that name. What belonged to one that is not in this run is the scene module's.
gft_module scene_owner_named(gft_name name);

// definition.c

// The type of this name as it is declared now, or the type itself if no module declares it.
const gft_type *scene_current_type(const gft_type *type);
// Whether the definition has exactly one entity at the top.
bool scene_definition_is_prefab(const scene_definition *definition);
// Copies a definition to an empty one, on that allocator. With `migrate`, the copy has the layouts
// that the components have now. Either way it is to be freed.
bool scene_definition_copy(scene_definition *copy, const scene_definition *original,
                           gft_allocator allocator, bool migrate);
// Appends a component to a copy: a deep copy of `value`, which is of that type. False if memory ran
// out.
bool scene_definition_add_component(scene_definition *copy, const gft_type *type,
                                    const void *value);
// The entry's component of the type's name, or NULL. The entry may be NULL.
const scene_component *scene_definition_component(const scene_definition *definition,
                                                  const scene_entry *entry, const gft_type *type);
// Turns the entries' numbers in a value into those entries' entities.
void scene_definition_resolve_value(const scene_definition *definition, const gft_type *type,
                                    void *value);
// Turns the entries' numbers in a copy's values into those entries' entities.
void scene_definition_resolve(scene_definition *copy);
// Whether each component has the type that it is declared with now.
bool scene_definition_is_current(const scene_definition *definition);
// Brings a copy's values to the layouts that the components have now.
bool scene_definition_migrate(scene_definition *copy);
void scene_definition_free(scene_definition *copy);

// path_index.c

// Appends an entry and gives it its identity. False when memory runs out.
bool scene_path_index_add(scene_path_index *paths, scene_entry entry);
// The number of the entry that a path below the entry `top`, or "#NUMBER", names; 0 on failure.
uint32_t scene_path_index_find(const scene_path_index *paths, uint32_t top, const char *path,
                               gft_error *error);
// Reads a reference to the entry that a path names. While the index is growing, it gets a
// provisional handle.
bool scene_path_index_refer(scene_path_index *paths, const char *path, gft_handle *handle,
                            gft_error *error);
// The path that a provisional handle stands for; NULL for any other handle.
const char *scene_path_index_put_off(const scene_path_index *paths, gft_handle handle);
// The number of the last entry on a path that goes on beyond the file, or 0. `rest` is what
// follows.
uint32_t scene_path_index_last(const scene_path_index *paths, const char *path, const char **rest);

// late_references.c: also the calls of <graft/scene_files.h>

void scene_makes_child(const gft_type *component, const char *name);
// Whether a module makes a child of that name for an entity with the entry's components.
bool scene_gets_child(const scene_definition *definition, const scene_entry *entry, gft_name name);
void scene_children_made(gft_entity parent);
bool scene_is_made_child(gft_entity entity);
void scene_lead_on(gft_scene_file file, uint32_t number, const gft_type *type, void *copy);

// retry.c

// A load that fails holds nothing, so this keeps its prefabs loaded until `user` is read again or
// freed. An edit of one of them may fix it.
void scene_keep_failed_prefabs(gft_handle user, const gft_scene_file_data *failed);
// Releases those prefabs, for each file that has since loaded or been freed.
void scene_release_failed_prefabs(void);
// Records what the file's latest load met that no module declares.
void scene_set_unknown(gft_handle file, scene_unknown unknown);
scene_unknown scene_unknown_of(gft_handle file);
// Reloads the files whose prefabs have been edited. After a change of the modules, it also reloads
// those that named an unknown component or field.
void scene_retry_files(bool modules_changed);

// parser.c, and then prefabs.c and completion.c: see parser.h

// loader.c and recognize.c: the functions of the gft_loader

bool scene_parse(gft_load *load);
bool scene_import(gft_load *load, gft_bytes text);
bool scene_placeholder(gft_load *load);
// Whether the first few kilobytes show that the file is a scene.
bool scene_recognize(gft_bytes bytes);
// Whether the whole file is a scene, or broken JSON that may be meant as one.
bool scene_probe(gft_bytes bytes);

// matching.c, and then moves.c: see matcher.h

// For each entry of `after`, the number of the entry of `before` that is the same entity, or 0.
// `earlier` starts as zeros. False if memory ran out.
bool scene_match_entries(const scene_definition *before, const scene_definition *after,
                         uint32_t *earlier);
// Matches as scene_match_entries does, for a `before` of which only the identities are known.
bool scene_match_identities(const scene_definition *before, const scene_definition *after,
                            uint32_t *earlier);

// difference.c

// Changes the entity's component by what differs between `before`, which may be NULL, and `after`.
// False if memory ran out.
bool scene_apply_value(gft_entity entity, const void *before, const scene_component *after);
// Changes the world by what differs between `applied` and `file`, and then updates `applied` and
// `origin`. If `applied` is only bindings, the entities in both are left as they are. False if
// memory ran out.
bool scene_apply(scene_definition *applied, const scene_definition *file, scene_origin *origin);
// Makes the entities again that have gone, and gives all what the file says of them. `applied` must
// be of this version of the file. False if memory ran out.
bool scene_reapply(scene_definition *applied, const scene_definition *file);
// Destroys what is left of the definition's entities.
void scene_destroy_entries(const scene_definition *applied);

// templates.c. Those that return a bool fail when memory runs out.

// Makes a template, which is to be freed either way, from a parsed file.
bool scene_template_make(scene_template *prepared, const scene_definition *file);
// Prepares it again, after the ECS's schema has changed but none of its own types has.
bool scene_template_prepare(scene_template *prepared);
// Makes the entities, and writes them into the definition's entries. On failure none is left.
bool scene_template_build(scene_template *prepared);
// Frees all of the template but its definition.
scene_definition scene_template_take_definition(scene_template *prepared);
void scene_template_free(scene_template *prepared);

// instances.c

// Appends an instance that has not been applied yet. It takes over the scene module's reference to
// the file. NULL, with that reference released, if memory ran out.
scene_instance *scene_instance_add(gft_scene_file file, gft_module owner);
// Applies the file to the instance, if it has loaded and has changed since it was last applied.
void scene_instance_follow(uint32_t index);
// Whether all that has been applied is what the file says now.
bool scene_instance_is_as_file(const scene_instance *instance);
// Removes the instance, and leaves its entities in the world.
void scene_instance_forget(uint32_t index);
gft_scene_file scene_load(const char *path);
void scene_unload(gft_scene_file file);
// Loads the scene that the `file` setting names, in place of the one that it named before.
void scene_follow_setting(void);
// Unloads the files of modules that have left the run.
void scene_unload_ownerless(void);

// spawners.c. All but the first are called on the scene module's own behalf.

gft_entity scene_instantiate(const char *path);
// Frees a spawner and releases its file, but leaves it in its list.
void scene_spawner_free(scene_spawner *spawner);
// Frees the spawners that have no instances left. Those whose file, types or owner are no longer
// as they were give their instances a scene_instance each.
void scene_spawners_update(void);
// Gives each prefab instance of the module, or of all if that is null, a scene_instance.
void scene_spawners_dissolve(gft_module owner);
// Frees every spawner, and leaves the entities in the world.
void scene_spawners_clear(void);
// Applies the edits of every loaded file.
void scene_follow_edits(void);

// origins.c: the calls of <graft/scene_files.h>

bool scene_level_at(uint32_t index, gft_scene_origin *origin);
bool scene_origin_of(gft_entity entity, gft_scene_origin *origin);
gft_entity scene_entity_of(const gft_scene_origin *origin, uint32_t number);
bool scene_entry_at(gft_scene_file file, uint32_t number, gft_scene_entry *entry);
const void *scene_stated_component(gft_scene_file file, uint32_t number, uint32_t index,
                                   const gft_type **type);
void scene_follow_now(void);
bool scene_reset_levels(void);

// parking.c

void scene_attach_parking(void);
void scene_free_parked(void);

// capture.c

// False when memory runs out.
bool scene_capture_files(scene_captured_files *captured);
// Replaces the instances and the spawners with the capture's, which are yet to follow their files.
// False if one is damaged or memory ran out, and then the others have been restored.
bool scene_restore_files(const scene_captured_files *captured, gft_error *error);

#endif
