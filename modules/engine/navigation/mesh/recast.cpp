// The calls of Recast: from triangles to voxels, regions, contours and polygons.
#include "recast.h"

#include "arena.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>
#include <RecastAlloc.h>

namespace {

constexpr int SMALLEST_ISLAND = 16;   // in cells
constexpr float CONTOUR_ERROR = 1.1f; // in cells
constexpr float HEIGHT_SAMPLING = 6;  // in cells
constexpr float HEIGHT_ERROR = 2;     // in cell heights

bool create_field(rcContext &context, const tile_bake &tile, rcHeightfield &field) {
    const grid &layout = *tile.layout;
    const int side = TILE_CELLS + 2 * layout.border;
    const int x = tile.column * TILE_CELLS - layout.border;
    const int z = tile.row * TILE_CELLS - layout.border;
    const float low[3] = {layout.origin.x + float(x) * layout.cell_size, layout.origin.y,
                          layout.origin.z + float(z) * layout.cell_size};
    const float high[3] = {low[0] + float(side) * layout.cell_size, layout.top,
                           low[2] + float(side) * layout.cell_size};
    return rcCreateHeightfield(&context, field, side, side, low, high, layout.cell_size,
                               layout.cell_height);
}

// A mesh collider is solid from both sides, so either side of a triangle may be its top.
unsigned char area_of(const grid &layout, const gft_vec3 corners[3]) {
    const gft_vec3 normal =
        gft_vec3_cross(gft_vec3_sub(corners[1], corners[0]), gft_vec3_sub(corners[2], corners[0]));
    return gft_abs(normal.y) > layout.least_up * gft_vec3_length(normal) ? RC_WALKABLE_AREA
                                                                         : RC_NULL_AREA;
}

// Recast would let the area of a span that is buried count as that of the top above it.
bool is_buried(const rcSpan *column, int top, int climb) {
    for (; column; column = column->next) {
        if (int(column->smin) <= top && int(column->smax) > top + climb) {
            return true;
        }
    }
    return false;
}

// Moves the surface of one convex collider into the field, with its inside filled. Left hollow, it
// would have a floor within it.
bool add_filled(rcContext &context, int climb, rcHeightfield &surface, rcHeightfield &field) {
    bool ok = true;
    for (int cell = 0; ok && cell < surface.width * surface.height; cell++) {
        const rcSpan *lowest = surface.spans[cell], *highest = lowest;
        if (!lowest) {
            continue;
        }
        while (highest->next) {
            highest = highest->next;
        }
        const unsigned char area = is_buried(field.spans[cell], int(highest->smax), climb)
                                       ? RC_NULL_AREA
                                       : (unsigned char)highest->area;
        ok = rcAddSpan(&context, field, cell % surface.width, cell / surface.width, lowest->smin,
                       highest->smax, area, climb);
        surface.spans[cell] = nullptr;
    }
    return ok;
}

bool rasterize(rcContext &context, const tile_bake &tile, rcHeightfield &field) {
    const int climb = tile.layout->climb; // a riser that is so low counts as part of its step
    rcHeightfield surface;
    bool ok = create_field(context, tile, field) && create_field(context, tile, surface);
    for (uint32_t i = 0; ok && i < tile.chosen_count; i++) {
        const navigation_triangle &triangle = tile.triangles[tile.chosen[i]];
        const gft_vec3 *corners = triangle.corners;
        ok = rcRasterizeTriangle(&context, &corners[0].x, &corners[1].x, &corners[2].x,
                                 area_of(*tile.layout, corners), triangle.solid ? surface : field,
                                 triangle.solid ? 1 : climb);
        const bool is_last = i + 1 == tile.chosen_count ||
                             tile.triangles[tile.chosen[i + 1]].solid != triangle.solid;
        ok = ok && (!triangle.solid || !is_last || add_filled(context, climb, surface, field));
    }
    if (ok) {
        rcFilterLowHangingWalkableObstacles(&context, climb, field);
        rcFilterWalkableLowHeightSpans(&context, tile.layout->height, field);
    }
    return ok;
}

// It is widened so that the thinnest door covers the middles of cells, and it also takes the ground
// on which an agent's head would meet it.
void carve(rcContext &context, const grid &layout, const gft_footprint &box,
           rcCompactHeightfield &open) {
    const float margin = layout.cell_size * 0.75f;
    const gft_vec3 along = gft_vec3_scale({box.axis.x, 0, box.axis.y}, box.half.x + margin);
    const gft_vec3 across = gft_vec3_scale({-box.axis.y, 0, box.axis.x}, box.half.z + margin);
    const gft_vec3 ahead = gft_vec3_add(box.center, along),
                   behind = gft_vec3_sub(box.center, along);
    const gft_vec3 corners[4] = {gft_vec3_add(ahead, across), gft_vec3_sub(ahead, across),
                                 gft_vec3_sub(behind, across), gft_vec3_add(behind, across)};
    const float low = box.center.y - box.half.y - float(layout.height) * layout.cell_height;
    rcMarkConvexPolyArea(&context, &corners[0].x, 4, low,
                         box.center.y + box.half.y + layout.cell_height, RC_NULL_AREA, open);
}

void clip_to_bounds(const grid &layout, rcCompactHeightfield &open) {
    for (int i = 0; i < open.width * open.height; i++) {
        const int column = i % open.width, row = i / open.width;
        const float x = open.bmin[0] + (float(column) + 0.5f) * open.cs;
        const float z = open.bmin[2] + (float(row) + 0.5f) * open.cs;
        if (x < layout.bounds.min.x || x > layout.bounds.max.x || z < layout.bounds.min.z ||
            z > layout.bounds.max.z) {
            memset(open.areas + open.cells[i].index, RC_NULL_AREA, open.cells[i].count);
        }
    }
}

bool find_regions(rcContext &context, const tile_bake &tile, rcCompactHeightfield &open) {
    const grid &layout = *tile.layout;
    rcHeightfield field;
    if (!rasterize(context, tile, field) ||
        !rcBuildCompactHeightfield(&context, layout.height, layout.climb, field, open)) {
        return false;
    }
    clip_to_bounds(layout, open);
    for (uint32_t i = 0; i < tile.carved_count; i++) {
        carve(context, layout, tile.carved[i], open);
    }
    return rcErodeWalkableArea(&context, layout.radius, open) &&
           rcBuildLayerRegions(&context, open, layout.border, SMALLEST_ISLAND);
}

bool pack(tile_bake &tile, const rcPolyMesh &mesh, const rcPolyMeshDetail &detail) {
    for (int i = 0; i < mesh.npolys; i++) {
        mesh.flags[i] = 1; // or no query would pass it
    }
    dtNavMeshCreateParams packing = {};
    packing.verts = mesh.verts;
    packing.vertCount = mesh.nverts;
    packing.polys = mesh.polys;
    packing.polyFlags = mesh.flags;
    packing.polyAreas = mesh.areas;
    packing.polyCount = tile.polygons = mesh.npolys;
    packing.nvp = mesh.nvp;
    packing.detailMeshes = detail.meshes;
    packing.detailVerts = detail.verts;
    packing.detailVertsCount = detail.nverts;
    packing.detailTris = detail.tris;
    packing.detailTriCount = detail.ntris;
    packing.tileX = tile.column;
    packing.tileY = tile.row;
    rcVcopy(packing.bmin, mesh.bmin);
    rcVcopy(packing.bmax, mesh.bmax);
    packing.walkableHeight = float(tile.layout->height) * mesh.ch;
    packing.walkableRadius = float(tile.layout->radius) * mesh.cs;
    packing.walkableClimb = float(tile.layout->climb) * mesh.ch;
    packing.cs = mesh.cs;
    packing.ch = mesh.ch;
    packing.buildBvTree = true;
    return dtCreateNavMeshData(&packing, &tile.data, &tile.size);
}

void *allocate(size_t size, rcAllocHint) {
    return arena_allocate(size);
}

} // namespace

void recast_use_arenas(bool use) {
    rcAllocSetCustom(use ? allocate : nullptr, use ? arena_release : nullptr);
}

bool recast_bake_tile(void *context) {
    tile_bake &tile = *static_cast<tile_bake *>(context);
    rcContext silent(false);
    rcCompactHeightfield open;
    rcContourSet contours;
    rcPolyMesh mesh;
    rcPolyMeshDetail detail = {};
    if (!find_regions(silent, tile, open) ||
        !rcBuildContours(&silent, open, CONTOUR_ERROR, 0, contours)) {
        return false;
    }
    if (!contours.nconts) {
        return true;
    }
    return rcBuildPolyMesh(&silent, contours, DT_VERTS_PER_POLYGON, mesh) &&
           (!mesh.npolys || (rcBuildPolyMeshDetail(&silent, mesh, open, HEIGHT_SAMPLING * mesh.cs,
                                                   HEIGHT_ERROR * mesh.ch, detail) &&
                             pack(tile, mesh, detail)));
}
