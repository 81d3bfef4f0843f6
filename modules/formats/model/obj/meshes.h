// Makes meshes of an OBJ file's faces, whose corners index positions, texture coordinates and
// normals separately. A call that returns false has written the load's error.
#ifndef MODEL_OBJ_MESH_H
#define MODEL_OBJ_MESH_H

#include "../builder.h"
#include "polygon.h"

#include <graft/map.h>

#define OBJ_NONE UINT32_MAX

typedef struct obj_point {
    gft_vec3 position;
    uint8_t color[4];
    uint32_t newest_use; // into `uses`, or OBJ_NONE
} obj_point;

// Indices from zero, all in range. The last two may be OBJ_NONE.
typedef struct obj_corner {
    uint32_t point;
    uint32_t uv;
    uint32_t normal;
} obj_corner;

// A vertex that other faces may share.
typedef struct obj_use {
    obj_corner corner;
    uint32_t smoothing; // the group whose faces make its normal, or 0 if the file gives one
    uint32_t geometry;
    uint32_t vertex;
    uint32_t older_use; // of the same point
} obj_use;

typedef struct obj_mesher {
    model_builder builder;
    GFT_ARRAY(obj_point) points;
    GFT_ARRAY(gft_vec2) uvs;
    GFT_ARRAY(gft_vec3) normals;
    GFT_ARRAY(model_geometry) geometries; // one for each material and topology in use
    GFT_ARRAY(obj_use) uses;
    GFT_MAP(gft_vec3) normal_sums; // by point and smoothing group
    GFT_ARRAY(polygon_corner) polygon;
} obj_mesher;

obj_mesher obj_begin_meshes(gft_load *load);
// Adds a geometry, at the end, for the material that the model got last. Each has its own.
bool obj_add_geometry(obj_mesher *mesher, gft_topology topology);
// Adds the corners to a geometry of points, or a line through them to one of lines.
bool obj_add_points_or_line(obj_mesher *mesher, uint32_t geometry, const obj_corner *corners,
                            uint32_t count);
// Corners with no normal are flat if `smoothing` is 0, and otherwise blend within that group.
bool obj_add_face(obj_mesher *mesher, uint32_t geometry, uint32_t smoothing,
                  const obj_corner *corners, uint32_t count);
// Sets the load's data.
bool obj_finish_meshes(obj_mesher *mesher);

#endif
