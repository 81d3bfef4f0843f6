// Bins lights into cells of the view: columns and rows of the picture, and slices of depth.
//
// Each cell has a linked list of the lights that reach it, and the first entries of the buffer are
// the lists' heads. A pixel thus finds its first light without a look-up, and an empty cell holds
// one black light. The slices span just the depths that lights reach, and are thinner near the eye.
#include "light_grid.h"

// As in content/shaders/lighting.glsl.
enum { COLUMNS = 40, ROWS = 24, SLICES = 24, CELLS = COLUMNS * ROWS * SLICES };
enum { MAX_ENTRIES = 1 << 20 };

// Two texels of the buffer.
typedef struct entry {
    gft_vec3 place;
    float inverse_range_2; // zero for a directional light
    gft_vec3 color;
    float next; // the index of the cell's next entry; zero at the end
} entry;

typedef struct grid {
    const view *from;
    light_slices slices;
    GFT_ARRAY(entry) entries;
    uint32_t limit;
    bool complete;
} grid;

// Cells from `first` to `last`, both included.
typedef struct span {
    int first, last;
} span;

static void add_to_cell(grid *bins, int cell, entry light) {
    const entry head = bins->entries.items[cell];
    if (gft_vec3_dot(head.color, head.color) > 0) {
        light.next = (float)bins->entries.count;
        if (bins->entries.count >= bins->limit || !gft_array_push(&bins->entries, head)) {
            bins->complete = false;
            return;
        }
    }
    bins->entries.items[cell] = light;
}

static void add_to_cells(grid *bins, span columns, span rows, int slice, entry light) {
    for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
            add_to_cell(bins, (slice * ROWS + row) * COLUMNS + column, light);
        }
    }
}

// Of `count` cells that cover 0 to 1, those between the two places.
static span span_between(float low, float high, int count) {
    const float cells = (float)count;
    return (span){(int)gft_clamp(low * cells, 0, cells),
                  (int)gft_clamp(high * cells + 1, 0, cells) - 1};
}

// The columns, or the rows, in which all within `radius` of `across` shows at these two depths.
static span span_across(float across, float radius, gft_vec2 depths, float reach, int count) {
    const float low = gft_min((across - radius) / depths.x, (across - radius) / depths.y);
    const float high = gft_max((across + radius) / depths.x, (across + radius) / depths.y);
    return span_between(0.5f + low / (2 * reach), 0.5f + high / (2 * reach), count);
}

static float depth_of(const view *from, gft_vec3 place) {
    return gft_vec3_dot(gft_vec3_sub(place, from->eye), from->forward);
}

static float depth_of_slice(light_slices slices, int slice) {
    const float root = (float)slice / SLICES;
    return slices.start + root * root / slices.scale;
}

static void add_point_light(grid *bins, grid_light light) {
    const view *from = bins->from;
    const gft_vec3 offset = gft_vec3_sub(light.place, from->eye);
    const float depth = depth_of(from, light.place);
    const float range_2 = light.range * light.range;
    for (int slice = 0; slice < SLICES - 1; slice++) {
        gft_vec2 depths = {gft_max(depth_of_slice(bins->slices, slice), depth - light.range),
                           gft_min(depth_of_slice(bins->slices, slice + 1), depth + light.range)};
        if (!(depths.x < depths.y)) {
            continue;
        }
        // The widest that the light's sphere is within the slice.
        const float apart = gft_clamp(depth, depths.x, depths.y) - depth;
        const float radius = gft_sqrt(gft_max(range_2 - apart * apart, 0));
        if (from->camera.projection == GFT_PROJECTION_ORTHOGRAPHIC) {
            depths = (gft_vec2){1, 1};
        }
        add_to_cells(
            bins,
            span_across(gft_vec3_dot(offset, from->right), radius, depths, from->reach.x, COLUMNS),
            span_across(gft_vec3_dot(offset, from->up), radius, depths, from->reach.y, ROWS), slice,
            (entry){light.place, 1 / range_2, light.color, 0});
    }
}

static bool is_seen_point_light(const view *from, grid_light light) {
    const gft_vec3 extent = {light.range, light.range, light.range};
    const gft_box bounds = {gft_vec3_sub(light.place, extent), gft_vec3_add(light.place, extent)};
    return light.range > 0 && view_sees(from, bounds);
}

// The last slice holds all that lies beyond the point lights.
static light_slices fit_slices(const grid_lights *lights, const view *from) {
    float nearest = from->camera.far_clip, farthest = from->camera.near_clip;
    for (uint32_t i = 0; i < lights->count; i++) {
        const grid_light light = lights->items[i];
        if (is_seen_point_light(from, light)) {
            nearest = gft_min(nearest, depth_of(from, light.place) - light.range);
            farthest = gft_max(farthest, depth_of(from, light.place) + light.range);
        }
    }
    const float start = gft_max(nearest, from->camera.near_clip);
    const float length = gft_min(farthest, from->camera.far_clip) - start;
    const float last = (float)(SLICES - 1) / SLICES;
    return (light_slices){start, length > 0 ? last * last / length : 1};
}

static void upload(const grid *bins) {
    if (!renderer->light_buffer) {
        glGenBuffers(1, &renderer->light_buffer);
        glGenTextures(1, &renderer->light_texture);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, renderer->light_buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(bins->entries.count * sizeof(entry)),
                 bins->entries.items, GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + UNIT_LIGHTS);
    glBindTexture(GL_TEXTURE_BUFFER, renderer->light_texture);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, renderer->light_buffer);
}

grid_outcome light_grid_build(const grid_lights *lights, const view *from, light_slices *slices) {
    GLint texels = 0;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    *slices = fit_slices(lights, from);
    grid bins = {.from = from,
                 .slices = *slices,
                 .entries.allocator = gft_memory->frame(),
                 .limit = texels / 2 < MAX_ENTRIES ? (uint32_t)texels / 2 : MAX_ENTRIES,
                 .complete = true};
    if (!gft_array_reserve(&bins.entries, 2 * CELLS)) {
        return GRID_ABSENT;
    }
    memset(bins.entries.items, 0, CELLS * sizeof(entry));
    bins.entries.count = CELLS;
    for (uint32_t i = 0; i < lights->count; i++) {
        const grid_light light = lights->items[i];
        if (is_seen_point_light(from, light)) {
            add_point_light(&bins, light);
        }
        for (int cell = 0; light.range == 0 && cell < CELLS; cell++) {
            add_to_cell(&bins, cell, (entry){.place = light.place, .color = light.color});
        }
    }
    upload(&bins);
    return bins.complete ? GRID_COMPLETE : GRID_PARTIAL;
}

void light_grid_free(void) {
    glDeleteTextures(1, &renderer->light_texture);
    glDeleteBuffers(1, &renderer->light_buffer);
}
