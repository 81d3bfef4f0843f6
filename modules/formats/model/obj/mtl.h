// The material libraries of an OBJ file. Whatever is wrong with one is a warning; these calls fail
// only when memory runs out.
#ifndef MODEL_MTL_H
#define MODEL_MTL_H

#include "../builder.h"
#include "lines.h"

#include <graft/map.h>

enum { MTL_BASE_COLOR, MTL_NORMAL, MTL_ROUGHNESS, MTL_EMISSIVE, MTL_OCCLUSION, MTL_MAPS };

typedef struct mtl_material {
    const char *name;
    const char *maps[MTL_MAPS]; // as seen from the OBJ file, or NULL
    const char *alpha_map;      // the same, of "map_d"
    uint32_t omitted_maps;      // a bit for each kind that it has and we do not draw
    gft_material_data data;
    bool has_roughness; // from "Pr", which outranks what "Ns" and "Ks" imply
    bool has_opacity;   // from "d", which outranks "Tr"
    bool is_matte;      // "Ks" is black
    bool is_described;  // it has a statement after its name
    bool is_faulty;
} mtl_material;

typedef struct mtl_library {
    GFT_ARRAY(mtl_material) materials;
    GFT_MAP(uint32_t) by_name; // by model_name_key
    GFT_MAP(bool) files;       // that have been named, by model_name_key
    bool incomplete;           // a file could not be read
} mtl_library;

// maps.c

// A path with a drive letter is from the artist's machine. Such a file is looked for by its name.
const char *mtl_portable_path(const char *path);
// Reads the rest of the statement if its keyword is for a map. False, with the lines' error, if
// that is faulty.
bool mtl_read_map(model_lines *lines, model_word keyword, gft_allocator scratch,
                  mtl_material *material);
// Asks for the maps, for the material that will be added next, and warns of those that are left
// out.
bool mtl_request_maps(const mtl_material *material, model_builder *builder);

// mtl.c

// Reads the files that an "mtllib" statement names.
bool mtl_read_files(mtl_library *library, gft_load *load, model_word names);

// The material's index in the library. With a warning, `materials.count` if there is no such one.
uint32_t mtl_find(const mtl_library *library, gft_load *load, const char *name);

// Adds the material to the model, as its last. For `materials.count`, the default one.
bool mtl_add_to_model(const mtl_library *library, model_builder *builder, uint32_t index);

#endif
