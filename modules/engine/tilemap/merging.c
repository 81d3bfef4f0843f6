// Merges edges, by sweeping along each line that any of them lie on.
#include "borders.h"

#include <stdlib.h>

// An end of an edge.
typedef struct line_event {
    border_point way; // of the line, in its lowest terms, and to the right or else down
    int64_t distance; // of the line from the origin, times the length of `way`
    border_point at;
    border_kind kind;
    int8_t change;    // 1 where the edge begins along the line, and -1 where it ends
    bool is_reversed; // the edge runs against `way`
} line_event;

// It is never 0.
static int64_t common_divisor(int64_t a, int64_t b) {
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a + (a == 0);
}

static void list_ends(border_edge edge, line_event ends[2]) {
    const border_point along = {edge.to.x - edge.from.x, edge.to.y - edge.from.y};
    const bool is_reversed = along.x < 0 || (along.x == 0 && along.y < 0);
    const int64_t divisor = common_divisor(along.x, along.y) * (is_reversed ? -1 : 1);
    const border_point way = {along.x / divisor, along.y / divisor};
    ends[0] = ends[1] =
        (line_event){way, way.x * edge.from.y - way.y * edge.from.x, edge.from, edge.kind,
                     1,   is_reversed && edge.kind == BORDER_SOLID};
    ends[1].at = edge.to;
    ends[!is_reversed].change = -1;
}

static int compare_numbers(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

// By their lines, and then along those.
static int compare_events(const void *first, const void *second) {
    const line_event *a = first, *b = second;
    int order = compare_numbers(a->kind, b->kind);
    order = order ? order : compare_numbers(a->way.x, b->way.x);
    order = order ? order : compare_numbers(a->way.y, b->way.y);
    order = order ? order : compare_numbers(a->distance, b->distance);
    order = order ? order : compare_numbers(a->at.x, b->at.x);
    return order ? order : compare_numbers(a->at.y, b->at.y);
}

// A piece belongs to the region of its middle, and joins the one before if it can.
static bool add_piece(const gft_tile_grid *grid, border_edge piece, bool is_reversed,
                      bool continues, border_list *edges) {
    piece.region = border_region_of(
        grid, (border_point){(piece.from.x + piece.to.x) / 2, (piece.from.y + piece.to.y) / 2});
    if (continues && gft_array_last(edges).region == piece.region) {
        *(is_reversed ? &gft_array_last(edges).from : &gft_array_last(edges).to) = piece.to;
        return true;
    }
    return gft_array_push(
        edges, is_reversed ? (border_edge){piece.to, piece.from, piece.kind, piece.region} : piece);
}

// A border lies wherever edges run one way along the line and none the other. Both counts are back
// at zero when a line ends.
static bool sweep(const gft_tile_grid *grid, const line_event *events, size_t count,
                  border_list *edges) {
    int64_t covering[2] = {0, 0};
    int side = 0, side_before = 0;
    border_point start = {0};
    for (size_t i = 0; i < count; i++) {
        const line_event *event = &events[i];
        covering[event->is_reversed] += event->change;
        if (i + 1 < count && compare_events(event, event + 1) == 0) {
            continue;
        }
        if (side && !add_piece(grid, (border_edge){start, event->at, event->kind, 0}, side < 0,
                               side == side_before, edges)) {
            return false;
        }
        side_before = side;
        side = (covering[0] > 0) - (covering[1] > 0);
        start = event->at;
    }
    return true;
}

bool border_merge(const gft_tile_grid *grid, border_list *edges) {
    const size_t count = 2 * (size_t)edges->count;
    line_event *events = gft_new(edges->allocator, line_event, count);
    if (!events) {
        return count == 0;
    }
    for (size_t i = 0; i < edges->count; i++) {
        list_ends(edges->items[i], &events[2 * i]);
    }
    qsort(events, count, sizeof *events, compare_events);
    edges->count = 0;
    const bool merged = sweep(grid, events, count, edges);
    gft_delete(edges->allocator, events, count);
    return merged;
}
