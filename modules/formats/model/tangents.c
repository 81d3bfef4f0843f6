// Makes tangents for a mesh that has a normal texture and none of its own.
#include "builder.h"

// The directions in which the texture's right and its top lie, summed over a vertex's triangles.
typedef struct texture_axes {
    gft_vec3 right;
    gft_vec3 up;
} texture_axes;

static void add_triangle(const model_geometry *geometry, const gft_vec2 *second_uvs,
                         const uint32_t *corners, texture_axes *sums) {
    const gft_vertex *vertices = geometry->vertices.items;
    gft_vec3 edges[2];
    gft_vec2 steps[2];
    for (size_t i = 0; i < 2; i++) {
        const uint32_t from = corners[0], to = corners[i + 1];
        edges[i] = gft_vec3_sub(vertices[to].position, vertices[from].position);
        steps[i] = second_uvs ? gft_vec2_sub(second_uvs[to], second_uvs[from])
                              : gft_vec2_sub(vertices[to].uv, vertices[from].uv);
    }
    const float area = steps[0].x * steps[1].y - steps[1].x * steps[0].y;
    const float side = area < 0 ? -1.0f : area > 0 ? 1.0f : 0.0f;
    const gft_vec3 right = gft_vec3_sub(gft_vec3_scale(edges[0], steps[1].y * side),
                                        gft_vec3_scale(edges[1], steps[0].y * side));
    const gft_vec3 up = gft_vec3_sub(gft_vec3_scale(edges[0], steps[1].x * side),
                                     gft_vec3_scale(edges[1], steps[0].x * side));
    for (size_t i = 0; i < 3; i++) {
        sums[corners[i]].right = gft_vec3_add(sums[corners[i]].right, right);
        sums[corners[i]].up = gft_vec3_add(sums[corners[i]].up, up);
    }
}

// Where the coordinates give no direction, any that lies in the surface will do.
static gft_vec4 tangent_of(gft_vec3 normal, texture_axes axes) {
    gft_vec3 along = gft_vec3_cross(gft_vec3_cross(normal, axes.right), normal);
    if (!gft_vec3_is_finite(along) || (along.x == 0 && along.y == 0 && along.z == 0)) {
        along = gft_vec3_cross(gft_abs(normal.y) < 0.9f ? GFT_UP : GFT_FORWARD, normal);
    }
    along = model_unit_normal(along);
    const bool mirrored = gft_vec3_dot(gft_vec3_cross(normal, along), axes.up) < 0;
    return (gft_vec4){along.x, along.y, along.z, mirrored ? -1.0f : 1.0f};
}

bool model_make_tangents(gft_load *load, model_geometry *geometry, bool from_second_uvs) {
    const uint32_t count = geometry->vertices.count;
    texture_axes *sums = gft_new(load->scratch, texture_axes, count);
    geometry->tangents = gft_new(load->allocator, gft_vec4, count);
    if (!sums || !geometry->tangents) {
        return model_out_of_memory(load);
    }
    for (uint32_t i = 0; i < geometry->indices.count; i += 3) {
        add_triangle(geometry, from_second_uvs ? geometry->second_uvs : NULL,
                     geometry->indices.items + i, sums);
    }
    for (uint32_t i = 0; i < count; i++) {
        geometry->tangents[i] = tangent_of(geometry->vertices.items[i].normal, sums[i]);
    }
    gft_delete(load->scratch, sums, count);
    return true;
}
