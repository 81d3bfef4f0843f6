// The calls of Detour.
#include "detour.h"

#include "arena.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <new>

struct tiled_mesh : dtNavMesh {};

struct searcher {
    dtNavMeshQuery query;
    dtQueryFilter filter;
};

namespace {

constexpr int MAX_SEARCHED = 16384; // polygons, in one search
constexpr int MAX_CROSSED = 2048;   // polygons, in one path

void *allocate(size_t size, dtAllocHint) {
    return arena_allocate(size);
}

bool comes_before(const dtNavMesh &mesh, const dtLink &a, const dtLink &b) {
    return a.edge != b.edge ? a.edge < b.edge
                            : mesh.decodePolyIdPoly(a.ref) < mesh.decodePolyIdPoly(b.ref);
}

// Detour lists a polygon's links in the order in which tiles were added, and that order decides
// between equal paths. Sorted, they depend on the tiles alone.
void sort_links(const dtNavMesh &mesh, const dtMeshTile &tile) {
    for (int i = 0; i < tile.header->polyCount; i++) {
        unsigned rest = tile.polys[i].firstLink;
        tile.polys[i].firstLink = DT_NULL_LINK;
        while (rest != DT_NULL_LINK) {
            const unsigned taken = rest;
            rest = tile.links[taken].next;
            unsigned *place = &tile.polys[i].firstLink;
            while (*place != DT_NULL_LINK &&
                   comes_before(mesh, tile.links[*place], tile.links[taken])) {
                place = &tile.links[*place].next;
            }
            tile.links[taken].next = *place;
            *place = taken;
        }
    }
}

const dtLink *link_across(const dtMeshTile &tile, const dtPoly &polygon, int edge) {
    for (unsigned i = polygon.firstLink; i != DT_NULL_LINK; i = tile.links[i].next) {
        if (tile.links[i].edge == edge) {
            return &tile.links[i];
        }
    }
    return nullptr;
}

gft_vec3 corner_of(const dtMeshTile &tile, const dtPoly &polygon, int index) {
    const float *corner = tile.verts + size_t{3} * polygon.verts[index % polygon.vertCount];
    return {corner[0], corner[1], corner[2]};
}

} // namespace

void detour_use_arenas(bool use) {
    dtAllocSetCustom(use ? allocate : nullptr, use ? arena_release : nullptr);
}

tiled_mesh *detour_create_mesh(const grid *layout, int max_polygons_in_tile) {
    const float side = layout->cell_size * float{TILE_CELLS};
    const dtNavMeshParams shape = {{layout->origin.x, layout->origin.y, layout->origin.z},
                                   side,
                                   side,
                                   int(layout->columns * layout->rows),
                                   max_polygons_in_tile};
    tiled_mesh *mesh = new (arena_allocate(sizeof(tiled_mesh))) tiled_mesh;
    return dtStatusSucceed(mesh->init(&shape)) ? mesh : nullptr;
}

bool detour_set_tile(tiled_mesh *mesh, int column, int row, uint8_t *data, int size) {
    const dtTileRef former = mesh->getTileRefAt(column, row, 0);
    if (former) {
        mesh->removeTile(former, nullptr, nullptr);
    }
    const bool ok = !data || dtStatusSucceed(mesh->addTile(data, size, 0, 0, nullptr));
    for (int i = 0; i < 9; i++) {
        const dtMeshTile *tile = mesh->getTileAt(column + i % 3 - 1, row + i / 3 - 1, 0);
        if (tile) {
            sort_links(*mesh, *tile);
        }
    }
    return ok;
}

void detour_edges(const tiled_mesh *mesh, int column, int row, gft_edge_fn visit, void *context) {
    const dtMeshTile *tile = mesh->getTileAt(column, row, 0);
    for (int i = 0; tile && i < tile->header->polyCount; i++) {
        const dtPoly &polygon = tile->polys[i];
        for (int edge = 0; edge < polygon.vertCount; edge++) {
            const gft_vec3 from = corner_of(*tile, polygon, edge);
            const gft_vec3 to = corner_of(*tile, polygon, edge + 1);
            const bool is_border = !link_across(*tile, polygon, edge);
            // The polygon on the other side has the edge the other way round.
            if (is_border || from.x < to.x || (from.x == to.x && from.z < to.z)) {
                visit(from, to, is_border, context);
            }
        }
    }
}

searcher *detour_create_searcher(void) {
    searcher *search = new (arena_allocate(sizeof(searcher))) searcher;
    return dtStatusSucceed(search->query.init(nullptr, MAX_SEARCHED)) ? search : nullptr;
}

void detour_bind(searcher *search, const tiled_mesh *mesh) {
    if (search->query.getAttachedNavMesh() != mesh) {
        search->query.init(mesh, MAX_SEARCHED);
    }
}

mesh_place detour_nearest(const searcher *search, gft_vec3 point, gft_vec3 half) {
    mesh_place found = {point, 0};
    search->query.findNearestPoly(&point.x, &half.x, &search->filter, &found.polygon,
                                  &found.point.x);
    return found;
}

gft_route detour_path(searcher *search, mesh_place from, mesh_place to, gft_vec3 *points,
                      uint32_t capacity) {
    dtPolyRef crossed[MAX_CROSSED];
    int length = 0, count = 0;
    const dtStatus searched =
        search->query.findPath(from.polygon, to.polygon, &from.point.x, &to.point.x,
                               &search->filter, crossed, &length, MAX_CROSSED);
    gft_route route = {};
    if (dtStatusFailed(searched) || !length) {
        return route;
    }
    const bool is_there = crossed[length - 1] == to.polygon;
    gft_vec3 end = to.point;
    if (!is_there) {
        search->query.closestPointOnPoly(crossed[length - 1], &to.point.x, &end.x, nullptr);
    }
    if (dtStatusFailed(search->query.findStraightPath(
            &from.point.x, &end.x, crossed, length, &points->x, nullptr, nullptr, &count,
            capacity <= MAX_CROSSED ? int(capacity) : MAX_CROSSED + 1)) ||
        !count) {
        return route;
    }
    // Detour says that the buffer was too small also when it was just large enough.
    const bool has_end =
        uint32_t(count) < capacity || gft_vec3_length(gft_vec3_sub(points[count - 1], end)) < 0.01f;
    const bool gave_up =
        !is_there && dtStatusDetail(searched, DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL);
    route.count = uint32_t(count);
    route.result = !has_end || gave_up ? GFT_ROUTE_CUT
                   : is_there          ? GFT_ROUTE_COMPLETE
                                       : GFT_ROUTE_BLOCKED;
    return route;
}

bool detour_walk(const searcher *search, mesh_place from, gft_vec3 to, gft_vec3 *stop) {
    dtPolyRef crossed[MAX_CROSSED];
    int length = 0;
    float share = 0;
    gft_vec3 normal;
    *stop = from.point;
    if (dtStatusFailed(search->query.raycast(from.polygon, &from.point.x, &to.x, &search->filter,
                                             &share, &normal.x, crossed, &length, MAX_CROSSED)) ||
        !length) {
        return false;
    }
    const gft_vec3 end = share < 1 ? gft_vec3_lerp(from.point, to, share) : to;
    search->query.closestPointOnPoly(crossed[length - 1], &end.x, &stop->x, nullptr);
    return share >= 1;
}
