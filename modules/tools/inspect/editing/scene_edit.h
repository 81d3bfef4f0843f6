// One edit of a scene file's text. Those that return a bool fail with the edit's error.
#ifndef INSPECT_SCENE_EDIT_H
#define INSPECT_SCENE_EDIT_H

#include "editing.h"

// What an entry is in the text, which stays so however it is renamed or moved.
typedef struct entry_id {
    gft_json_value object; // its own, or that of the prefab's instance; NULL if it has been deleted
    uint32_t inner;        // how far it is after the top of the prefab
} entry_id;

typedef struct outline_entry {
    entry_id id;
    gft_name name;
    uint32_t parent;
} outline_entry;

typedef struct name_group {
    uint32_t first;
    uint32_t count;
} name_group;

// The entries of a text, numbered as the scene module numbers them.
typedef struct outline {
    GFT_ARRAY(outline_entry) entries;
    GFT_MAP(uint32_t) numbers;  // by the address of an object
    GFT_MAP(name_group) groups; // by parent and name
} outline;

// What is known of an entity's object, by its address.
typedef struct object_facts {
    gft_scene_file prefab;
    bool is_copy; // its references go by `copies`
} object_facts;

typedef struct scene_edit {
    place at;       // of any entry of the file
    uint32_t level; // the load's index among the levels, if it is one
    gft_name path;
    gft_json_draft *draft;
    gft_json_value top; // the array of entities
    GFT_MAP(object_facts) facts;
    outline before;
    outline after;              // from scene_edit_settle on
    GFT_ARRAY(entry_id) ids;    // by the number before, less one: what each entry has become
    GFT_ARRAY(entry_id) copies; // the same as a copy sees it
    bool has_settled;
    bool names_entities; // a reference has been written
    gft_error *error;
} scene_edit;

static inline uint64_t key_of_object(gft_json_value object) {
    return (uint64_t)(uintptr_t)object;
}

static inline uint64_t outline_group_key(uint32_t parent, gft_name name) {
    return gft_hash_add(parent, gft_name_key(name));
}

static inline const outline_entry *outline_at(const outline *entries, uint32_t number) {
    return &entries->entries.items[number - 1];
}

static inline const outline *current_outline(const scene_edit *edit) {
    return edit->has_settled ? &edit->after : &edit->before;
}

// outline.c

// Opens the file of a place, which stage_locate has found. It is to be closed either way.
bool scene_edit_open(scene_edit *edit, const place *at, gft_error *error);
void scene_edit_close(scene_edit *edit);
// The entry that a path below `top`, or a number, names; 0 if there is not exactly one.
uint32_t outline_find(const outline *entries, uint32_t top, const char *path);
// The entry's number; 0 if it is not there.
uint32_t outline_number(const outline *entries, entry_id id);
// Writes its path below `top`. False if no path leads to it alone.
bool outline_path(const outline *entries, uint32_t top, uint32_t number, gft_path *path);
// What the edit has made of the entry that a reference named before it; NULL if that named none.
const entry_id *scene_edit_target(const scene_edit *edit, const char *reference, bool is_in_copy);
// Lists the entries of a text as the edit has left it. One whose "parent" would come after it is
// moved to the end.
bool scene_edit_list(scene_edit *edit, gft_json_draft *draft, gft_json_value top, outline *entries);
void outline_free(outline *entries);

// references.c

// Sets or adds a member whose value is a text.
void scene_put_text(gft_json_draft *draft, gft_json_slot slot, const char *text);
// How a file with these entries names one: by its path, or else by its number.
void outline_spell(const outline *entries, uint32_t number, gft_path *text);
// Has each reference in a text lead where it did before the edit. With `must_lead_within`, one
// whose entity is not there is an error, and otherwise it becomes null.
bool scene_respell(scene_edit *edit, gft_json_draft *draft, const outline *entries,
                   bool must_lead_within);
// Call it once the entities have been added, moved and removed.
bool scene_edit_settle(scene_edit *edit);
// How the edited file names a resource or an entity: a gft_json_spell_fn, whose context is the
// edit.
bool scene_spell(const gft_type *type, gft_handle handle, gft_path *text, void *context,
                 gft_error *error);
// How a file names a resource.
bool edit_spell_resource(gft_name file, gft_handle resource, gft_path *text, gft_error *error);

// splices.c

// Has the file say `after` of an entry's component, in place of `before`. `inherited` is what it
// would be if the file left it out.
typedef struct component_change {
    inspect_value inherited, before, after;
} component_change;
void scene_free_change(component_change *change);
bool scene_splice(scene_edit *edit, entry_id id, const component_change *change);
// Removes from the text what it says of the fields in which the two differ.
void scene_unsplice(scene_edit *edit, entry_id id, inspect_value a, inspect_value b);
// The slot for a new member of an entity's object, before its overrides and its children.
gft_json_slot scene_member_slot(gft_json_value object, const char *key);
// The edited text.
bool scene_edit_print(scene_edit *edit, gft_json_draft *draft, uint64_t *text);
// Makes it the file's draft, which the world follows.
bool scene_edit_commit(scene_edit *edit);

// arrangement.c. The numbers are those of `before`.

// Fails if the entity is of another load.
bool scene_find_number(scene_edit *edit, gft_entity entity, uint32_t *number);
// The numbers of those entities that are not below others of them, in the order of the file. Fails
// if one is of another load, or within an instance of a prefab. The result is to be freed.
typedef GFT_ARRAY(uint32_t) number_list;
bool scene_find_tops(scene_edit *edit, const inspect_entity_list *entities, number_list *tops);
// The end of an object's "children", which are added if need be, or for NULL of the file's
// entities.
gft_json_slot scene_child_slot(scene_edit *edit, gft_json_value object);
// Moves an object to below an entry, or to the top for 0, and before one of its children or last.
void scene_move_object(scene_edit *edit, gft_json_value object, uint32_t parent, uint32_t before);
// The identity if it has none.
gft_transform scene_stated_transform(const scene_edit *edit, uint32_t number);
// Where the file puts the entry of that number in the world; the identity for 0.
gft_affine scene_stated_matrix(const scene_edit *edit, uint32_t number);
// Writes the transform that keeps an entry of `before` where it is, below a parent with this
// matrix.
bool scene_keep_pose(scene_edit *edit, uint32_t number, const gft_affine *parent);
// A name that no child of that parent has, nor one in `taken`, to which it is added.
typedef GFT_MAP(bool) name_set;
gft_name scene_unused_name(const scene_edit *edit, uint32_t parent, const char *wanted,
                           name_set *taken);

// The entities that a command is given, in the open draft of their level.
typedef struct selection {
    scene_edit edit;
    number_list tops;
    number_list
        top_of; // by the number of each entry: the one of `tops` that it is or is below, or 0
} selection;
// `entities` is one, or a list. It is to be closed either way.
bool scene_open_selection(selection *chosen, gft_json_value entities, gft_error *error);
void scene_close_selection(selection *chosen);
// Whether the entry is in the selection, and has an object that is within no other of those.
bool scene_stands_apart(const selection *chosen, uint32_t number);

void scene_remove_object(scene_edit *edit, gft_json_value object);
// Notes the copy, in any draft, of an object and its "children".
bool scene_note_copy(scene_edit *edit, gft_json_value original, gft_json_value copy);
// After a commit: marks the entity that an entry has become as edited, and adds its id to the
// reply.
void scene_report_entry(const scene_edit *edit, entry_id id, gft_json_writer *reply,
                        const char *key);

#endif
