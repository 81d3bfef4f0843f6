// The frame's lighting: the sky, the sun, and the other lights binned by where they show.
//
// Each tile has a linked list of the lights that reach it, and the first entries of the buffer are
// the lists' heads. A pixel thus finds its first light without a look-up, and an empty tile holds
// one black light.
#include "lights.h"

#include <graft/scene.h>

enum { TILE_COUNT = TILE_COLUMNS * TILE_ROWS, MAX_ENTRIES = 1 << 20 };

// Two texels, as content/shaders/lighting.glsl reads them.
typedef struct light_entry {
    gft_vec3 place;        // or the direction toward a directional light
    float inverse_range_2; // zero for a directional light
    gft_vec3 color;
    float next; // the index of the tile's next entry; zero at the end
} light_entry;

typedef struct light_bins {
    GFT_ARRAY(light_entry) entries;
    uint32_t limit;
    bool complete;
} light_bins;

// Tiles from `begin` up to, not including, `end`.
typedef struct span {
    int begin, end;
} span;

static void add_to_tile(light_bins *bins, int tile, light_entry light) {
    const light_entry head = bins->entries.items[tile];
    if (gft_vec3_dot(head.color, head.color) > 0) {
        light.next = (float)bins->entries.count;
        if (bins->entries.count >= bins->limit || !gft_array_push(&bins->entries, head)) {
            bins->complete = false;
            return;
        }
    }
    bins->entries.items[tile] = light;
}

static void add_to_tiles(light_bins *bins, span columns, span rows, light_entry light) {
    for (int row = rows.begin; row < rows.end; row++) {
        for (int column = columns.begin; column < columns.end; column++) {
            add_to_tile(bins, row * TILE_COLUMNS + column, light);
        }
    }
}

// How far a point is beyond the plane that shows as a line across the picture, at `edge` from its
// middle in the units of view.reach. `across` and `ahead` are the point's distances from the eye.
static float beyond_edge(const view *from, float edge, float across, float ahead) {
    if (from->camera.projection == GFT_PROJECTION_ORTHOGRAPHIC) {
        return across - edge;
    }
    return (across - edge * ahead) / gft_sqrt(1 + edge * edge);
}

// The columns, or the rows, that a sphere touches.
static span touched(const view *from, gft_vec3 axis, float reach, int count, gft_vec4 sphere) {
    const gft_vec3 offset = gft_vec3_sub((gft_vec3){sphere.x, sphere.y, sphere.z}, from->eye);
    const float across = gft_vec3_dot(offset, axis);
    const float ahead = gft_vec3_dot(offset, from->forward);
    span tiles = {count, 0};
    float beyond_start = beyond_edge(from, -reach, across, ahead);
    for (int i = 0; i < count; i++) {
        const float end = reach * (2 * (float)(i + 1) / (float)count - 1);
        const float beyond_end = beyond_edge(from, end, across, ahead);
        if (beyond_start > -sphere.w && beyond_end < sphere.w) {
            tiles = (span){i < tiles.begin ? i : tiles.begin, i + 1};
        }
        beyond_start = beyond_end;
    }
    return tiles;
}

static void add_point_light(light_bins *bins, const view *from, gft_vec3 place, gft_vec3 color,
                            float range) {
    const gft_vec3 extent = {range, range, range};
    if (!view_sees(from, (gft_box){gft_vec3_sub(place, extent), gft_vec3_add(place, extent)})) {
        return;
    }
    const gft_vec4 sphere = {place.x, place.y, place.z, range};
    add_to_tiles(bins, touched(from, from->right, from->reach.x, TILE_COLUMNS, sphere),
                 touched(from, from->up, from->reach.y, TILE_ROWS, sphere),
                 (light_entry){place, 1 / (range * range), color, 0});
}

// The brightest becomes the sun, and any other shines on every tile.
static void add_directional_light(light_bins *bins, lighting *out, const gft_light *light,
                                  light_entry entry) {
    if (gft_vec3_length(entry.color) > gft_vec3_length(out->sun_color)) {
        const light_entry former_sun = {.place = out->toward_sun, .color = out->sun_color};
        out->toward_sun = entry.place;
        out->sun_color = entry.color;
        out->shadow_range = light->shadows ? gft_max(light->range, 0) : 0;
        entry = former_sun;
    }
    if (gft_vec3_length(entry.color) > 0) {
        out->binned = true;
        add_to_tiles(bins, (span){0, TILE_COLUMNS}, (span){0, TILE_ROWS}, entry);
    }
}

static void add_light(light_bins *bins, const view *from, lighting *out, const gft_light *light,
                      const gft_affine *place) {
    const gft_vec3 color = gft_vec3_scale(
        (gft_vec3){light->color.r, light->color.g, light->color.b}, light->intensity);
    if (light->kind == GFT_LIGHT_DIRECTIONAL) {
        const gft_vec3 toward =
            gft_vec3_normalize(gft_affine_direction(place, (gft_vec3){0, 0, 1}));
        add_directional_light(bins, out, light, (light_entry){.place = toward, .color = color});
    } else if (light->range > 0) {
        // Set even if it is out of sight, so that turning the camera compiles no shader.
        out->binned = true;
        add_point_light(bins, from, gft_affine_position(place), color, gft_min(light->range, 1e9f));
    }
}

static gft_sky find_sky(void) {
    const gft_term term = GFT_TERM(READ, gft_sky);
    const gft_query query = gft_ecs->query(&term, 1);
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        if (block.count) {
            return *gft_column(&block, gft_sky, 0);
        }
    }
    return gft_defaults(gft_sky);
}

// It stands above the camera's left shoulder, so that whatever is looked at is lit.
static void lend_sun(const view *from, lighting *out) {
    const gft_vec3 aside =
        gft_vec3_add(gft_vec3_scale(from->right, -0.45f), gft_vec3_scale(from->up, 0.6f));
    out->toward_sun = gft_vec3_normalize(gft_vec3_sub(aside, gft_vec3_scale(from->forward, 0.8f)));
    out->sun_color = (gft_vec3){0.7f, 0.7f, 0.7f};
}

static void upload(const light_bins *bins) {
    if (!renderer->light_buffer) {
        glGenBuffers(1, &renderer->light_buffer);
        glGenTextures(1, &renderer->light_texture);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, renderer->light_buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(bins->entries.count * sizeof(light_entry)),
                 bins->entries.items, GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + UNIT_LIGHTS);
    glBindTexture(GL_TEXTURE_BUFFER, renderer->light_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, renderer->light_buffer);
}

bool lights_gather(const view *from, lighting *out) {
    *out = (lighting){.sky = find_sky(), .toward_sun = GFT_UP};
    GLint texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    light_bins bins = {.entries.allocator = gft_memory->frame(),
                       .limit = texels / 2 < MAX_ENTRIES ? (uint32_t)texels / 2 : MAX_ENTRIES,
                       .complete = true};
    if (!gft_array_resize(&bins.entries, TILE_COUNT)) {
        return false;
    }
    const gft_term terms[] = {GFT_TERM(READ, gft_light), GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    uint32_t count = 0;
    for (gft_block block = {0}; gft_ecs->next(query, &block); count += block.count) {
        const gft_light *lights = gft_column(&block, gft_light, 0);
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        for (uint32_t i = 0; i < block.count; i++) {
            add_light(&bins, from, out, &lights[i], &places[i].matrix);
        }
    }
    if (count == 0) {
        lend_sun(from, out);
    }
    if (out->binned) {
        upload(&bins);
    }
    return bins.complete;
}

void lights_free(void) {
    glDeleteTextures(1, &renderer->light_texture);
    glDeleteBuffers(1, &renderer->light_buffer);
}
