// Any shape's surface as triangles, for drawing it or walking on it.
#include "geometry.h"

enum { SEGMENTS = 8, RINGS = 6 };

// The rings run from pole to pole, and the two in the middle are the ends of a capsule's tube.
static gft_vec3 round_point(const gft_volume *volume, uint32_t ring, uint32_t segment) {
    const bool is_upper = ring >= RINGS / 2;
    const float latitude = GFT_PI * ((float)(ring - is_upper) / (RINGS - 2) - 0.5f);
    const float longitude = GFT_TAU * (float)(segment % SEGMENTS) / SEGMENTS;
    const gft_vec3 up = volume->axes[1], x = gft_vec3_perpendicular(up), z = gft_vec3_cross(x, up);
    const gft_vec3 outwards =
        gft_vec3_add_scaled(gft_vec3_scale(x, gft_cos(longitude)), z, gft_sin(longitude));
    const float height =
        volume->radius * gft_sin(latitude) + (is_upper ? volume->half[1] : -volume->half[1]);
    return gft_vec3_add_scaled(gft_vec3_add_scaled(volume->center, up, height), outwards,
                               volume->radius * gft_cos(latitude));
}

static void round_triangles(const gft_volume *volume, gft_triangle_fn visit, void *context) {
    for (uint32_t i = 0; i < (RINGS - 1) * SEGMENTS; i++) {
        const uint32_t ring = i / SEGMENTS;
        if (ring == RINGS / 2 - 1 && volume->half[1] == 0) {
            continue;
        }
        const gft_vec3 low = round_point(volume, ring, i),
                       high = round_point(volume, ring + 1, i + 1);
        if (ring > 0) {
            visit((const gft_vec3[]){low, high, round_point(volume, ring, i + 1)}, context);
        }
        if (ring < RINGS - 2) {
            visit((const gft_vec3[]){low, round_point(volume, ring + 1, i), high}, context);
        }
    }
}

static void hull_triangles(const gft_volume *volume, gft_triangle_fn visit, void *context) {
    const hull *h = volume_hull(volume);
    const bool is_mirrored =
        gft_vec3_dot(volume->axes[0], gft_vec3_cross(volume->axes[1], volume->axes[2])) < 0;
    for (uint32_t f = 0; f < h->face_count; f++) {
        const uint8_t *loop = &h->loops[h->faces[f].first];
        for (uint32_t i = 2; i < h->faces[f].count; i++) {
            const uint8_t numbers[] = {loop[0], loop[i - !is_mirrored], loop[i - is_mirrored]};
            gft_vec3 corners[3];
            for (uint32_t k = 0; k < 3; k++) {
                corners[k] =
                    gft_vec3_add(volume->center, volume_direction(volume, h->points[numbers[k]]));
            }
            visit(corners, context);
        }
    }
}

void volume_triangles(const gft_volume *volume, gft_triangle_fn visit, void *context) {
    if (volume_is_round(volume)) {
        round_triangles(volume, visit, context);
    } else if (volume->shape != GFT_SHAPE_MESH) {
        hull_triangles(volume, visit, context);
    }
    for (uint32_t i = 0; volume->shape == GFT_SHAPE_MESH && i < volume->geometry->triangle_count;
         i++) {
        const triangle t = mesh_triangle_at(volume, i);
        visit(t.corners, context);
    }
}
