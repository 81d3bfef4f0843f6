// A glTF file as it is being read. Its objects are read when something refers to them, so what no
// scene uses takes no memory, though every mesh counts towards the limits. A call that returns
// false has written the load's error.
//
// Described structs spell their fields as glTF spells its keys.
#ifndef MODEL_GLTF_FILE_H
#define MODEL_GLTF_FILE_H

#include "../builder.h"

#include <graft/json.h>

// The default of an index that the file may leave out.
enum { GLTF_NONE = -1 };

#define GLTF_DRACO "KHR_draco_mesh_compression"
#define GLTF_MESHOPT "EXT_meshopt_compression"
#define GLTF_WEBP "EXT_texture_webp"

// The arrays at the top of the file, which objects refer into by index.
typedef enum gltf_list {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_BUFFER_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_LIGHTS, // within KHR_lights_punctual
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_LIST_COUNT,
} gltf_list;

// A material of the model, and what it needs of the meshes that use it.
typedef struct gltf_material_use {
    uint32_t material;
    uint32_t second_uv_set; // 0 if no texture goes by another than the first
    bool needs_tangents;
    bool tangents_by_second_uvs;
} gltf_material_use;

// The model's meshes that one glTF mesh became.
typedef struct gltf_mesh_range {
    uint32_t first;
    uint32_t count;
    uint32_t weight_count; // of its morph targets
    const gft_morph_weight *weights;
} gltf_mesh_range;

// Which of a scene's nodes or skins one of the file's is.
typedef struct gltf_scene_member {
    uint32_t scene; // the last one that it was met in
    uint32_t number;
} gltf_scene_member;

// One object of a list, and what has been made of it.
typedef struct gltf_item {
    gft_json_value json;
    bool done;
    union {
        const uint8_t *replaced; // a sparse accessor's elements, packed
        gft_bytes buffer;        // also of a buffer view that has been decompressed
        model_image image;
        gltf_scene_member in_scene;
        gltf_material_use surface;
        gltf_mesh_range meshes;
    };
} gltf_item;

typedef struct gltf_elements gltf_elements;

// The two images that were made of one specular-glossiness material's.
typedef struct gltf_converted_images {
    model_image base_color;
    model_image metallic_roughness;
} gltf_converted_images;

typedef struct gltf_file {
    gft_load *load;
    gft_json_reader reader;
    gft_bytes binary; // a GLB's own buffer
    GFT_ARRAY(gltf_item) lists[GLTF_LIST_COUNT];
    gltf_item default_material;
    uint64_t node_visits;
    uint64_t patched_elements;
    uint64_t deformed_elements;
    uint64_t counted_weights;
    uint64_t decompressed_bytes;
    uint64_t converted_pixels;
    uint32_t reported_omissions;                 // a bit for each kind that has had its warning
    GFT_MAP(const gltf_elements *) decompressed; // by accessor, for the primitive in hand
    GFT_MAP(gltf_converted_images) converted;    // by a hash of what they were made from
    GFT_MAP(const float *) decoded;              // by accessor, for clips
    const int32_t *parents;                      // by node in the file; NULL until it is needed
    bool is_default_scene;
    bool is_level;                      // so what only another scene has is left out
    uint32_t first_camera, first_light; // of the scene in hand, in the builder
    // The rig of the scene in hand.
    GFT_ARRAY(gft_node) nodes;
    GFT_ARRAY(gft_affine) places; // of the nodes, in the model's space
    GFT_ARRAY(gft_rig_part) parts;
    GFT_ARRAY(gft_skin) skins;
    GFT_ARRAY(gft_morph_weight) weights;
    model_builder builder;
    GFT_ARRAY(gft_name) mesh_names; // for each of the builder's, until they are posed
} gltf_file;

// What a level needs of a file, beside its model.
typedef struct gltf_details {
    const gft_name *mesh_names;
    uint32_t mesh_name_count;
    bool is_from_blender;
} gltf_details;

// Decodes the file as the load's model. Only a level asks for `details`, which are in the load's
// scratch.
bool gltf_decode_with(gft_load *load, gltf_details *details);

static inline bool gltf_is_in_scene(const gltf_file *file, const gltf_item *item) {
    return item->done && item->in_scene.scene == file->builder.scenes.count;
}

static inline void gltf_add_to_scene(const gltf_file *file, gltf_item *item, uint32_t number) {
    item->done = true;
    item->in_scene = (gltf_scene_member){file->builder.scenes.count, number};
}

// Fails with the place of `json` in the file.
GFT_PRINTF(3, 4) void gltf_report(gltf_file *file, gft_json_value json, const char *format, ...);
#define gltf_fail(file, json, ...) (gltf_report(file, json, __VA_ARGS__), false)

// Fills the file's `lists` from the arrays in its root object.
bool gltf_gather_lists(gltf_file *file, gft_json_value root);
// Sets `value` to its type's defaults, and reads `json` over it unless that is absent.
bool gltf_read(gltf_file *file, gft_json_value json, const gft_type *type, void *value);
// The item that `referrer` names; NULL, with an error, if there is none.
gltf_item *gltf_item_at(gltf_file *file, gltf_list list, int32_t index, gft_json_value referrer);
// Finds the item as gltf_item_at does, and reads it into `value` as gltf_read does.
gltf_item *gltf_read_item(gltf_file *file, gltf_list list, int32_t index, gft_json_value referrer,
                          const gft_type *type, void *value);
// The object's whole number of that key, for a check of limits. It gives `otherwise` where that is
// absent or wrong, which is reported when the object is read.
uint32_t gltf_peek(gltf_file *file, gft_json_value object, const char *key, uint32_t otherwise);
// The count of the accessor that the key names, in the same way.
uint32_t gltf_peek_count(gltf_file *file, gft_json_value object, const char *key,
                         uint32_t otherwise);
// The object's extension of that name, or NULL.
gft_json_value gltf_extension(gft_json_value object, const char *name);

// Refuses a file that requires what the set cannot read, and warns of unknown extensions.
bool gltf_check_extensions(gltf_file *file, gft_json_value root);
// The decompressor for one of the extensions that need one; NULL if the set lacks it.
gft_function gltf_find_decompressor(const gltf_file *file, const char *name);
// Fails with the module that one of those extensions needs.
bool gltf_fail_for_module(gltf_file *file, gft_json_value json, const char *name);
// Counts data that is about to be decompressed towards its limit.
bool gltf_count_decompressed(gltf_file *file, uint64_t bytes, gft_json_value json);
// Warns of a texture that has no image in a format that the set can read.
void gltf_warn_of_texture(const gltf_file *file, gft_json_value texture, int32_t index);
// Warns of what the material has and `converted` lacks, where that shows.
void gltf_warn_of_material(gltf_file *file, int32_t index, const gft_material_data *converted);

// What a "uri" holds: the bytes of a data URI, or else a path.
typedef struct gltf_uri {
    const char *path;
    gft_bytes bytes;
} gltf_uri;

// The memory is the load's scratch.
bool gltf_read_uri(gltf_file *file, gft_json_value json, gltf_uri *uri);
// A buffer view's bytes, and its stride or 0.
bool gltf_read_view(gltf_file *file, int32_t index, gft_json_value referrer, gft_bytes *bytes,
                    uint32_t *stride);

// Reads how a material uses a texture, which `json` may lack, into one of its slots. `image` is
// what the caller is to request for it, or NULL if there is none.
bool gltf_read_texture(gltf_file *file, gft_json_value json, gft_material_data *material,
                       size_t slot, gltf_material_use *surface, const model_image **image);
// Sets the material's base colour, metalness and roughness, with their textures, from the
// extension.
bool gltf_read_specular_glossiness(gltf_file *file, gft_json_value json,
                                   gft_material_data *material, gltf_material_use *surface);
// `index` may be GLTF_NONE.
bool gltf_read_material(gltf_file *file, int32_t index, gft_json_value referrer,
                        gltf_material_use *surface);
// Refuses a file whose meshes are too large together, before memory is taken for any.
bool gltf_check_mesh_limits(gltf_file *file);
bool gltf_read_mesh(gltf_file *file, int32_t index, gft_json_value referrer,
                    gltf_mesh_range *meshes);
// Adds the camera and the light that a node may have.
bool gltf_read_camera_and_light(gltf_file *file, gft_json_value node, const gft_affine *transform);
// Lists the nodes of a scene and places their meshes, in place of those of the scene before.
bool gltf_walk_scene(gltf_file *file, const int32_t *roots, uint32_t count, gft_json_value json);
// Gives the node's number in the scene in hand. One that is not in it is added, with its whole tree
// but none of that tree's meshes.
bool gltf_find_node(gltf_file *file, int32_t index, gft_json_value referrer, uint32_t *number);
// Counts nodes or joints towards their limit.
bool gltf_count_nodes(gltf_file *file, uint32_t count, gft_json_value json);
// From 16 numbers, column by column.
gft_affine gltf_affine_of(const float *matrix);
// Refuses a file whose clips are too large together, before memory is taken for any.
bool gltf_check_clip_limits(gltf_file *file);
bool gltf_read_clips(gltf_file *file, gft_rig *rig);
bool gltf_read_scenes(gltf_file *file, gft_json_value root);

#endif
