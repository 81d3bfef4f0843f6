// Reads the shapes of objects, and works out their outlines.
#include "reader.h"

enum { ROUND_CORNERS = 16 };

static void add_point(tiled_node node, tiled_points *points, gft_vec2 point) {
    if (points->count == TILED_MAX_POINTS) {
        node_fail(node, "it has over %d points; split it into several", TILED_MAX_POINTS);
    } else {
        node_had_room(node, gft_array_push(points, point));
    }
}

static tiled_points read_points(tiled_node object, const char *key) {
    tiled_points points = {.allocator = object.document->load->scratch};
    const tiled_node list = node_child(object, key);
    for (tiled_node at = object.json ? node_first(object, NULL, key) : (tiled_node){0};
         node_exists(at); at = node_next(at, NULL)) {
        add_point(at, &points, (gft_vec2){node_real(at, "x", 0), node_real(at, "y", 0)});
    }
    const char *text = list.xml ? node_text(list, "points", "") : "";
    while (node_exists(list) && text[strspn(text, " ")]) {
        double x = 0, y = 0;
        if (tiled_parse_number(&text, &x) && *text++ == ',' && tiled_parse_number(&text, &y) &&
            fabs(x) + fabs(y) < 1e8) {
            add_point(list, &points, (gft_vec2){(float)x, (float)y});
        } else {
            node_fail(list, "point %u is not two numbers; write them as \"0,0 16,8\"",
                      points.count + 1);
        }
    }
    return points;
}

static const gft_text *read_text(tiled_node node) {
    static const char *const across[] = {"left", "center", "right", "justify", NULL};
    static const char *const down[] = {"top", "center", "bottom", NULL};
    gft_text *text = gft_new(node.document->load->scratch, gft_text, 1);
    if (!text) {
        node_had_room(node, false);
        return NULL;
    }
    const char *words =
        node.xml && node.xml->text.count ? node.xml->text.items : node_text(node, "text", "");
    size_t length = strlen(words);
    if (length >= sizeof text->text) {
        node_warn(node, "this text is cut to %d bytes; split it", (int)sizeof text->text - 1);
        for (length = sizeof text->text - 1; length && (words[length] & 0xc0) == 0x80;) {
            length--;
        }
    }
    // Tiled gives the size of the letters, and a gft_text has that of a line.
    *text = (gft_text){.size = node_real(node, "pixelsize", 16) * 1.2f,
                       .color = node_color(node, "color", 0xff000000),
                       .align = (gft_align)(node_choice(node, "halign", across) % 3),
                       .vertical_align = (gft_align)node_choice(node, "valign", down),
                       .wrap = node_flag(node, "wrap", false),
                       .bold = node_flag(node, "bold", false)};
    memcpy(text->text, words, length);
    return text;
}

static bool is_marked(tiled_node node, const char *key) {
    return node.xml ? node_exists(node_child(node, key)) : node_flag(node, key, false);
}

void tiled_read_figure(tiled_node node, tiled_object *object) {
    object->position = (gft_vec2){node_real(node, "x", object->position.x),
                                  node_real(node, "y", object->position.y)};
    object->size = (gft_vec2){node_real(node, "width", object->size.x),
                              node_real(node, "height", object->size.y)};
    object->rotation = node_real(node, "rotation", object->rotation);
    const bool is_polygon = node_exists(node_child(node, "polygon"));
    if (is_polygon || node_exists(node_child(node, "polyline"))) {
        object->shape = is_polygon ? TILED_POLYGON : TILED_POLYLINE;
        object->points = read_points(node, is_polygon ? "polygon" : "polyline");
    } else if (node_exists(node_child(node, "text"))) {
        object->shape = TILED_TEXT;
        object->text = read_text(node_child(node, "text"));
    } else {
        object->shape = is_marked(node, "ellipse")   ? TILED_ELLIPSE
                        : is_marked(node, "capsule") ? TILED_CAPSULE
                        : is_marked(node, "point")   ? TILED_POINT
                                                     : object->shape;
    }
    tiled_read_properties(node, &object->properties);
}

gft_vec2 tiled_turn(gft_vec2 point, float degrees) {
    const float angle = gft_radians(fmodf(degrees, 360));
    const float cosine = gft_cos(angle), sine = gft_sin(angle);
    return degrees == 0
               ? point
               : (gft_vec2){point.x * cosine - point.y * sine, point.x * sine + point.y * cosine};
}

// From the centre. A capsule is a circle whose halves are moved apart.
static gft_vec2 round_corner(const tiled_object *object, uint32_t number) {
    const gft_vec2 half = gft_vec2_scale(object->size, 0.5f);
    const gft_vec2 way = tiled_turn((gft_vec2){1, 0}, ((float)number + 0.5f) * 360 / ROUND_CORNERS);
    const float radius = gft_min(half.x, half.y);
    if (object->shape == TILED_ELLIPSE) {
        return (gft_vec2){way.x * half.x, way.y * half.y};
    }
    return (gft_vec2){way.x * radius + copysignf(half.x - radius, way.x),
                      way.y * radius + copysignf(half.y - radius, way.y)};
}

// In an isometric map, both of an object's axes are measured in the height of a cell.
static gft_vec2 project(const gft_tile_grid *isometric, gft_vec2 way) {
    if (!isometric) {
        return way;
    }
    return gft_vec2_add(gft_vec2_scale(isometric->across, way.x / isometric->size.y),
                        gft_vec2_scale(isometric->down, way.y / isometric->size.y));
}

bool tiled_figure_of(const tiled_object *object, const gft_tile_grid *isometric,
                     gft_allocator allocator, tiled_figure *figure) {
    const tiled_shape shape = object->shape;
    const bool is_boxed = shape <= TILED_CAPSULE && object->size.x > 0 && object->size.y > 0;
    const gft_vec2 half = is_boxed ? gft_vec2_scale(object->size, 0.5f) : (gft_vec2){0};
    const gft_vec2 top =
        isometric ? (gft_vec2){isometric->origin.x + isometric->size.x / 2, 0} : (gft_vec2){0};
    *figure = (tiled_figure){
        .position = gft_vec2_add(gft_vec2_add(top, project(isometric, object->position)),
                                 tiled_turn(project(isometric, half), object->rotation)),
        .outline.allocator = allocator,
        .is_closed = shape != TILED_POLYLINE,
        .is_upright = is_boxed && !isometric};
    const bool has_points = shape == TILED_POLYGON || shape == TILED_POLYLINE;
    const uint32_t count = has_points                 ? object->points.count
                           : !is_boxed                ? 0
                           : shape == TILED_RECTANGLE ? 4
                                                      : ROUND_CORNERS;
    if (!gft_array_resize(&figure->outline, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const gft_vec2 corner = {i == 1 || i == 2 ? half.x : -half.x, i < 2 ? -half.y : half.y};
        figure->outline.items[i] =
            project(isometric, has_points                 ? object->points.items[i]
                               : shape == TILED_RECTANGLE ? corner
                                                          : round_corner(object, i));
    }
    return true;
}
