// The volumes and inertia tensors of shapes.
#include "geometry.h"

// Adds `weight` times the outer product of the two vectors.
static void add_outer(gft_vec3 rows[3], gft_vec3 a, gft_vec3 b, float weight) {
    rows[0] = gft_vec3_add_scaled(rows[0], b, a.x * weight);
    rows[1] = gft_vec3_add_scaled(rows[1], b, a.y * weight);
    rows[2] = gft_vec3_add_scaled(rows[2], b, a.z * weight);
}

// Sums the tetrahedra from the origin to the faces, and returns their centroid.
static gft_vec3 integrate(gft_geometry *geometry) {
    const hull *h = &geometry->hull;
    gft_vec3 moment = {0};
    geometry->volume = 0;
    memset(geometry->covariance, 0, sizeof geometry->covariance);
    for (uint32_t f = 0; f < h->face_count; f++) {
        const uint8_t *loop = &h->loops[h->faces[f].first];
        for (uint32_t i = 2; i < h->faces[f].count; i++) {
            const gft_vec3 a = h->points[loop[0]], b = h->points[loop[i - 1]],
                           c = h->points[loop[i]];
            const gft_vec3 terms[] = {a, b, c, gft_vec3_add(a, gft_vec3_add(b, c))};
            const float volume = gft_vec3_dot(a, gft_vec3_cross(b, c)) / 6;
            geometry->volume += volume;
            moment = gft_vec3_add_scaled(moment, terms[3], volume / 4);
            for (uint32_t k = 0; k < GFT_COUNT(terms); k++) {
                add_outer(geometry->covariance, terms[k], terms[k], volume / 20);
            }
        }
    }
    return geometry->volume > 0 ? gft_vec3_scale(moment, 1 / geometry->volume)
                                : gft_vec3_make(0, 0, 0);
}

// The points are moved to a corner first, since the model's origin may be far away.
void hull_measure(gft_geometry *geometry, gft_vec3 *points) {
    gft_vec3 shift = points[0];
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < geometry->hull.point_count; i++) {
            points[i] = gft_vec3_sub(points[i], shift);
        }
        geometry->center = gft_vec3_add(geometry->center, shift);
        shift = integrate(geometry);
    }
}

// From the covariance of a shape's points, in the world.
static gft_moments moments_from(float volume, const gft_vec3 c[3]) {
    return (gft_moments){volume,
                         {{c[1].y + c[2].z, -c[0].y, -c[0].z},
                          {-c[1].x, c[0].x + c[2].z, -c[1].z},
                          {-c[2].x, -c[2].y, c[0].x + c[1].y}}};
}

static gft_moments round_moments(const gft_volume *volume) {
    const float r = volume->radius, h = volume->half[1];
    const float ball = 4 * GFT_PI / 3 * r * r * r, tube = 2 * GFT_PI * r * r * h;
    const float across = (ball / 5 + tube / 4) * r * r;
    const float lengthwise = ball * (r * r / 5 + h * h + 0.75f * h * r) + tube * h * h / 3;
    gft_vec3 covariance[3] = {{across, 0, 0}, {0, across, 0}, {0, 0, across}};
    if (h > 0) {
        add_outer(covariance, volume->axes[1], volume->axes[1], lengthwise - across);
    }
    return moments_from(ball + tube, covariance);
}

gft_moments volume_moments(const gft_volume *volume) {
    if (volume_is_round(volume)) {
        return round_moments(volume);
    }
    gft_vec3 columns[3], covariance[3] = {0};
    for (uint32_t i = 0; i < 3; i++) {
        columns[i] = gft_vec3_scale(volume->axes[i], volume->half[i]);
    }
    const float stretch = gft_abs(gft_vec3_dot(columns[0], gft_vec3_cross(columns[1], columns[2])));
    const gft_geometry *geometry = volume->geometry;
    for (uint32_t i = 0; i < 3; i++) {
        add_outer(covariance, columns[i],
                  geometry ? volume_direction(volume, geometry->covariance[i]) : columns[i],
                  geometry ? stretch : stretch * 8 / 3);
    }
    return moments_from(stretch * (geometry ? geometry->volume : 8), covariance);
}
