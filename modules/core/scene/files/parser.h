// The reading of one scene file, which loader.c, prefabs.c and completion.c share.
#ifndef SCENE_PARSER_H
#define SCENE_PARSER_H

#include "files.h"

// The entry of a prefab that an entry of the file is made from. All zero if there is none.
typedef struct source {
    uint32_t override; // the number from 1 of the member of "overrides" that is for it, or 0
    const scene_definition *prefab;
    uint32_t original; // its number in the prefab
    uint32_t shift;    // from the prefab's numbers to the file's
} source;

typedef struct parser {
    gft_load *load;
    gft_json_reader reader;
    scene_path_index paths;
    gft_scene_file_data file;
    GFT_ARRAY(source) sources;           // one for each entry
    GFT_MAP(const gft_type *) types;     // by the hash of a key; NULL for one that is skipped
    GFT_ARRAY(const gft_type *) seen;    // among the keys of the entity in hand
    GFT_ARRAY(gft_json_value) overrides; // of the entity in hand
    uint32_t within;                     // the entry whose "children" are being read, or 0
    uint32_t entries_read;
    uint8_t *block; // where the next component's value goes
    size_t block_room;
    scene_unknown unknown;
    bool is_import;         // of text that another loader has made, which nobody can look at
    gft_name named;         // in an import: the entity in hand
    gft_name imported_from; // in an import: what its GFT_IMPORTED_FROM says
} parser;

// Puts the node's place before the load's error.
static inline bool locate_error(const parser *from, gft_json_value node) {
    return gft_json->locate(from->reader.document, node, &from->load->error);
}

static inline bool fail_at(const parser *from, gft_json_value node, const char *cause) {
    return gft_fail(&from->load->error, "%s", cause) || locate_error(from, node);
}

static inline bool out_of_memory(const parser *from) {
    return gft_fail(&from->load->error, "out of memory");
}

// parser.c

// Offers the reserved keys as corrections of a misspelt one.
void scene_consider_reserved(gft_spelling *spelling);
// Appends an entry, and where it comes from. False, with the load's error, when memory runs out.
bool scene_list_entry(parser *from, source place, scene_entry entry);
// The value of a new component, at its defaults; NULL on failure.
void *scene_add_component(parser *from, const gft_type *type);
// Sets the allocator of each container in the value, without moving its items. False if it points
// into a document.
bool scene_mark_containers(const gft_type *type, uint8_t *value, gft_allocator allocator);

// prefabs.c

// Lists the entry as the top of its "prefab", then the rest of that, and notes its "overrides".
bool scene_list_prefab(parser *from, gft_json_value entity, scene_entry entry);
// Gives the entry in hand a copy of each of its original's components.
bool scene_inherit_components(parser *from, const source *place);

// completion.c

// Ends the growth of the paths, and turns the provisional handles into entries' numbers. `found`
// says whether each path names exactly one. False, with the load's error, when memory runs out.
bool scene_complete_references(parser *from, bool *found);

#endif
