// Tells a room from an object. A room's surfaces face inward, and it is best seen through the wall
// that it lacks.
#include "state.h"

gft_vec3 room_opening(const gft_model_data *model) {
    const gft_vec3 center = gft_box_center(model->bounds);
    gft_vec3 area = {0}; // sums to nothing over a closed surface
    float volume = 0;    // is negative inside a room
    for (uint32_t part = 0; part < model->part_count; part++) {
        const gft_affine *place = &model->parts[part].transform;
        const gft_mesh *mesh = &model->meshes[model->parts[part].mesh];
        const float half = gft_affine_determinant(place) < 0 ? -0.5f : 0.5f;
        const uint32_t count = mesh->topology == GFT_TOPOLOGY_TRIANGLES ? mesh->index_count : 0;
        for (uint32_t first = 0; first + 2 < count; first += 3) {
            gft_vec3 corners[3];
            for (uint32_t i = 0; i < 3; i++) {
                const gft_vec3 position = mesh->vertices[mesh->indices[first + i]].position;
                corners[i] = gft_vec3_sub(gft_affine_point(place, position), center);
            }
            const gft_vec3 face =
                gft_vec3_scale(gft_vec3_cross(gft_vec3_sub(corners[1], corners[0]),
                                              gft_vec3_sub(corners[2], corners[0])),
                               half);
            area = gft_vec3_add(area, face);
            volume += gft_vec3_dot(face, corners[0]) / 3;
        }
    }
    const gft_vec3 size = gft_box_size(model->bounds);
    const gft_vec3 level = {area.x, 0, area.z};
    const bool room = volume < -0.4f * size.x * size.y * size.z && size.x * size.y * size.z > 0;
    const bool open = gft_vec3_length(level) > 0.5f * size.y * gft_min(size.x, size.z);
    return room && open ? gft_vec3_normalize(level) : (gft_vec3){0};
}
