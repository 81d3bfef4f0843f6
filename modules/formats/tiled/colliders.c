// Writes an object's shape, or those of its tile, as a collider.
#include "reader.h"

#include <graft/collision.h>

// The edges run clockwise, or from left to right. A platform is only those that face upwards.
static bool add_edges(gft_collider_outline *outline, const gft_tile_shape *shape, bool is_platform,
                      gft_vec2 scale, gft_vec2 shift) {
    const float winding = shape->is_closed ? gft_tile_shape_winding(shape) * scale.x * scale.y : 0;
    bool added = true;
    for (uint32_t i = !shape->is_closed; added && i < shape->point_count; i++) {
        const gft_vec2 a = shape->points[(i ? i : shape->point_count) - 1], b = shape->points[i];
        const gft_vec2 from = {a.x * scale.x + shift.x, a.y * scale.y + shift.y},
                       to = {b.x * scale.x + shift.x, b.y * scale.y + shift.y};
        const bool is_reversed = winding != 0 ? winding < 0 : to.x < from.x;
        const gft_edge edge = is_reversed ? (gft_edge){to, from} : (gft_edge){from, to};
        added = (is_platform && edge.from.x >= edge.to.x) || gft_array_push(&outline->edges, edge);
    }
    return added;
}

// What collides of an object.
typedef struct object_shapes {
    gft_collider_outline solid;
    gft_collider_outline platforms;
} object_shapes;

// Its tile's shapes if there are any, and otherwise its own.
static bool shapes_of(const tiled_reader *reader, const tiled_object *object,
                      const tiled_figure *figure, bool one_way, object_shapes *shapes) {
    const gft_tile_data *tile = gft_tilemap_tile(reader->map, object->tile);
    const bool trigger = tiled_is_set(&object->properties, "trigger", false);
    if (!tile || !tile->shape_count || tile->region.width == 0) {
        const gft_tile_shape own = {.points = figure->outline.items,
                                    .point_count = figure->outline.count,
                                    .is_closed = figure->is_closed};
        return add_edges(one_way ? &shapes->platforms : &shapes->solid, &own, one_way && !trigger,
                         (gft_vec2){1, 1}, (gft_vec2){0});
    }
    const gft_vec2 size = {object->tile & GFT_TILE_FLIP_X ? -object->size.x : object->size.x,
                           object->tile & GFT_TILE_FLIP_Y ? -object->size.y : object->size.y};
    bool added = true;
    for (uint32_t i = 0; added && i < tile->shape_count; i++) {
        const bool is_platform =
            one_way || (!trigger && tiled_is_set(&object->properties, "one_way", true) &&
                        tile->shapes[i].one_way);
        added = add_edges(is_platform ? &shapes->platforms : &shapes->solid, &tile->shapes[i],
                          is_platform && !trigger,
                          (gft_vec2){size.x / tile->region.width, size.y / tile->region.height},
                          gft_vec2_scale(size, -0.5f));
    }
    return added;
}

// A mesh has no inside, and a trigger needs one.
static gft_shape shape_for(const tiled_reader *reader, const tiled_object *object,
                           const tiled_figure *figure, bool trigger) {
    const gft_tile_data *tile = gft_tilemap_tile(reader->map, object->tile);
    const gft_vec2 size = object->size;
    const bool is_plain = figure->is_upright && !(tile && tile->shape_count);
    const bool is_circle = object->shape == TILED_ELLIPSE && size.x == size.y;
    const bool is_round = is_circle || (object->shape == TILED_CAPSULE && size.x <= size.y);
    return is_plain && object->shape == TILED_RECTANGLE ? GFT_SHAPE_BOX
           : is_plain && is_round                       ? GFT_SHAPE_CAPSULE
           : trigger && figure->is_closed               ? GFT_SHAPE_HULL
                                                        : GFT_SHAPE_MESH;
}

static void write_collider(gft_json_writer *out, const gft_collider *collider,
                           const gft_collider_outline *outline, bool one_way) {
    gft_json->begin_object(out, "gft_collider");
    gft_json->write(out, "shape", gft_type_of(gft_shape), &collider->shape);
    gft_json->write(out, "size", gft_type_of(gft_vec3), &collider->size);
    gft_json->write(out, "radius", gft_type_of(float), &collider->radius);
    if (collider->trigger) {
        gft_json->write(out, "trigger", gft_type_of(bool), &collider->trigger);
    }
    gft_json->end(out);
    if (one_way) {
        tiled_write_field(out, "gft_surface", "one_way", gft_type_of(gft_vec3),
                          &(gft_vec3){0, -1, 0});
    }
    if (collider->shape == GFT_SHAPE_HULL || collider->shape == GFT_SHAPE_MESH) {
        gft_json->write(out, "gft_collider_outline", gft_type_of(gft_collider_outline), outline);
    }
}

bool tiled_write_collider(const tiled_writer *writer, const tiled_object *object,
                          const tiled_figure *figure) {
    if (figure->outline.count < 2 || !object->collides) {
        return true;
    }
    const tiled_reader *reader = writer->reader;
    const bool one_way = tiled_is_set(&object->properties, "one_way",
                                      reader->map->layers.items[object->layer].one_way);
    const bool trigger = tiled_is_set(&object->properties, "trigger", false);
    object_shapes shapes = {gft_defaults(gft_collider_outline), gft_defaults(gft_collider_outline)};
    const bool has_room = shapes_of(reader, object, figure, one_way, &shapes);
    const gft_collider collider = {.shape = shape_for(reader, object, figure, trigger),
                                   .size = {object->size.x, object->size.y, shapes.solid.depth},
                                   .radius = object->size.x / 2,
                                   .trigger = trigger};
    const bool is_platform = !shapes.solid.edges.count;
    gft_json_writer *out = writer->out;
    if (!is_platform || shapes.platforms.edges.count) {
        write_collider(out, &collider, is_platform ? &shapes.platforms : &shapes.solid,
                       is_platform);
    }
    if (!is_platform && shapes.platforms.edges.count) {
        gft_json->begin_array(out, "children");
        gft_json->begin_object(out, NULL);
        gft_json->write_text(out, "name", "platforms");
        write_collider(out, &collider, &shapes.platforms, true);
        gft_json->end(out);
        gft_json->end(out);
    }
    gft_array_free(&shapes.solid.edges);
    gft_array_free(&shapes.platforms.edges);
    return has_room;
}
