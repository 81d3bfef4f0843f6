// A glTF file as a scene file: an entity for each node, and a small model for each that shows
// something. A call that returns false has written the load's error.
//
// Nodes that must be posed together, as the joints of a skin or the nodes of a clip must, form a
// group. Its topmost node gets an animator, and a model with the group's rig and clips.
#ifndef MODEL_LEVEL_H
#define MODEL_LEVEL_H

#include "../gltf/file.h"

// Number 0 is the entity above them all, and the others are the rig's nodes, one later.
typedef struct level_node {
    const gft_node *source;
    uint32_t parent;
    uint32_t end;
    uint32_t first_part;
    uint32_t part_count;
    uint32_t group;    // the topmost node of its group; GFT_NO_INDEX if it is in none
    uint32_t drawn_by; // the group whose model has its parts; GFT_NO_INDEX if it has its own
    uint32_t in_group; // its index in the rig of the group in hand
    bool is_top;       // of a group, unless it is also held
    bool is_held;      // it is in the same group as its parent
    bool is_joint;
    bool is_socket;    // it is below a joint
    bool is_moved;     // some clip changes its transform
    bool has_animator; // among its custom properties
    bool has_prefab;   // among its custom properties, which its own mesh only stands in for
    gft_name model;    // "#label" of what it shows, or empty
    gft_name rig_name; // by which its group's rig knows it
} level_node;

typedef struct level {
    gft_load *load;
    const model_builder *builder;
    const gft_model_data *model;
    gltf_details details;
    level_node *nodes;
    uint32_t node_count;
} level;

// groups.c

// Lists the nodes, and divides them among groups.
bool level_find_groups(level *whole);

// pieces.c

// Embeds the nodes' models in the load. Main thread.
bool level_embed_pieces(level *whole);

// entities.c

// Writes the scene file. Main thread.
bool level_write_entities(const level *whole, gft_json_text *text);

#endif
