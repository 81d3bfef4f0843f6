// Clustered lighting: bins lights into cells of the view, by column, row and slice of depth.
//
// Each cell has a linked list of the lights that reach it. A link is one word: a light's number,
// and above it the index of the next link. The first words are the lists' heads, so a pixel finds
// its first light at once; an empty cell names light 0, which is black. The slices span just the
// depths that lights reach, and are thinner near the eye.
//
// Where the lists would not fit, squares of neighbouring cells share one. That lights the picture
// the same, but has each pixel try more lamps.
#include "light_grid.h"

#include "../gpu/compiler.h"
#include "../gpu/stream.h"

// As in content/shaders/lighting.glsl.
enum { COLUMNS = 48, ROWS = 28, SLICES = 24, CELLS = COLUMNS * ROWS * SLICES };
enum { LIGHT_BITS = 12, MAX_LIGHTS = (1 << LIGHT_BITS) - 1, MAX_LINKS = 1 << (32 - LIGHT_BITS) };
enum { MAX_UNBINNED = 256 };

// Cells from `begin` up to, not including, `end`.
typedef struct span {
    uint8_t begin, end;
} span;

// The cells of one slice that a lamp reaches.
typedef struct footprint {
    span columns, rows;
    uint16_t slice;
    uint16_t light;
} footprint;

typedef struct binning {
    const gft_view *from;
    light_grid grid;
    GFT_ARRAY(footprint) footprints; // with room for every lamp in every slice
    GFT_ARRAY(uint32_t) links;
    uint32_t shift; // a list serves a square of cells that is 2^shift wide
} binning;

// The squares that hold any of the cells.
static span squares_of(span cells, uint32_t shift) {
    return (span){(uint8_t)(cells.begin >> shift), (uint8_t)(((cells.end - 1) >> shift) + 1)};
}

static size_t count_links(const binning *bins) {
    size_t count = 0;
    for (uint32_t i = 0; i < bins->footprints.count; i++) {
        const span columns = squares_of(bins->footprints.items[i].columns, bins->shift);
        const span rows = squares_of(bins->footprints.items[i].rows, bins->shift);
        count += (size_t)(columns.end - columns.begin) * (size_t)(rows.end - rows.begin);
    }
    return count;
}

// A square's head is in its first cell. There must be room for the links.
static void add_to_lists(binning *bins, footprint reach) {
    const uint32_t shift = bins->shift;
    const span columns = squares_of(reach.columns, shift), rows = squares_of(reach.rows, shift);
    uint32_t count = bins->links.count;
    uint32_t *links = bins->links.items;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        uint32_t *heads = links + (reach.slice * ROWS + (row << shift)) * COLUMNS;
        for (uint32_t column = columns.begin; column < columns.end; column++) {
            const uint32_t head = heads[column << shift], taken = head != 0;
            links[count] = head;
            heads[column << shift] = reach.light | (count * taken) << LIGHT_BITS;
            count += taken;
        }
    }
    bins->links.count = count;
}

static void share_heads(binning *bins) {
    const uint32_t within = (1u << bins->shift) - 1;
    uint32_t *heads = bins->links.items;
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        heads[cell] =
            heads[cell - (cell / COLUMNS % ROWS & within) * COLUMNS - (cell % COLUMNS & within)];
    }
}

// Of `count` cells that cover 0 to 1, those between the two places.
static span span_between(float low, float high, float count) {
    return (span){(uint8_t)gft_clamp(low * count, 0, count),
                  (uint8_t)gft_clamp(high * count + 1, 0, count)};
}

// The columns, or the rows, in which all within `radius` of `across` shows. Each of `shrink` turns
// metres into parts of the picture, at one end of a slice.
static span span_across(float across, float radius, gft_vec2 shrink, float count) {
    const float low = gft_min((across - radius) * shrink.x, (across - radius) * shrink.y);
    const float high = gft_max((across + radius) * shrink.x, (across + radius) * shrink.y);
    return span_between(0.5f + low, 0.5f + high, count);
}

static float depth_of(const gft_view *from, gft_vec3 place) {
    return gft_vec3_dot(gft_vec3_sub(place, from->eye), from->forward);
}

static float root_of_depth(const light_grid *grid, float depth) {
    return gft_sqrt(gft_max((depth - grid->start) * grid->scale, 0));
}

static void add_footprints(binning *bins, const lamp *light, uint32_t number) {
    const gft_view *from = bins->from;
    const gft_vec3 offset = gft_vec3_sub(light->center, from->eye);
    const float x = gft_vec3_dot(offset, from->right), y = gft_vec3_dot(offset, from->up);
    const float depth = depth_of(from, light->center), reach = light->radius;
    const float step = 1 / (bins->grid.scale * SLICES * SLICES);
    const gft_vec2 fit = {0.5f / from->reach.x, 0.5f / from->reach.y};
    const span slices = span_between(root_of_depth(&bins->grid, depth - reach),
                                     root_of_depth(&bins->grid, depth + reach), SLICES);
    for (uint32_t slice = slices.begin; slice < slices.end; slice++) {
        const float front = bins->grid.start + (float)(slice * slice) * step;
        const float back = bins->grid.start + (float)((slice + 1) * (slice + 1)) * step;
        const gft_vec2 depths = {gft_max(front, depth - reach), gft_min(back, depth + reach)};
        if (!(depths.x < depths.y) || slice == SLICES - 1) {
            continue;
        }
        // The widest that the light's sphere is within the slice.
        const float apart = gft_clamp(depth, depths.x, depths.y) - depth;
        const float radius = gft_sqrt(gft_max(reach * reach - apart * apart, 0));
        const gft_vec2 shrink = gft_view_is_perspective(from)
                                    ? (gft_vec2){1 / depths.x, 1 / depths.y}
                                    : (gft_vec2){1, 1};
        const footprint cells = {span_across(x, radius, gft_vec2_scale(shrink, fit.x), COLUMNS),
                                 span_across(y, radius, gft_vec2_scale(shrink, fit.y), ROWS),
                                 (uint16_t)slice, (uint16_t)number};
        if (cells.columns.begin < cells.columns.end && cells.rows.begin < cells.rows.end) {
            bins->footprints.items[bins->footprints.count++] = cells;
        }
    }
}

// The last slice holds all that lies beyond the lamps.
static void fit_slices(light_grid *grid, const lamp *const *visible, uint32_t count,
                       const gft_view *from) {
    float nearest = from->camera.far_clip, farthest = from->camera.near_clip;
    for (uint32_t i = 0; i < count; i++) {
        if (visible[i]->radius > 0) {
            nearest = gft_min(nearest, depth_of(from, visible[i]->center) - visible[i]->radius);
            farthest = gft_max(farthest, depth_of(from, visible[i]->center) + visible[i]->radius);
        }
    }
    grid->start = gft_max(nearest, from->camera.near_clip);
    const float length = gft_min(farthest, from->camera.far_clip) - grid->start;
    const float last = (float)(SLICES - 1) / SLICES;
    grid->scale = length > 0 ? last * last / length : 1;
}

// Directional lights, or all, are the tail that every list shares.
static void begin_lists(binning *bins, const lamp *const *visible, uint32_t count, bool all) {
    uint32_t head = 0;
    bins->links.count = CELLS;
    for (uint32_t i = 0; i < count; i++) {
        if (all || visible[i]->radius == 0) {
            const uint32_t next = head ? bins->links.count++ : 0;
            bins->links.items[next] = head;
            head = (i + 1) | next << LIGHT_BITS;
        }
    }
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        bins->links.items[cell] = head;
    }
}

// Takes the smallest squares whose lists fit. If not even one list a slice does, all cells share
// one list of all the lights, for which every driver has room.
static bool make_lists(binning *bins, const lamp *const *visible, uint32_t count) {
    const size_t room =
        (renderer->max_texels < MAX_LINKS ? renderer->max_texels : MAX_LINKS) - CELLS - count;
    size_t needed = count_links(bins);
    while (needed > room && 1u << bins->shift < COLUMNS) {
        bins->shift++;
        needed = count_links(bins);
    }
    const bool fits = needed <= room;
    if (!gft_array_reserve(&bins->links, CELLS + count + (fits ? needed : 0))) {
        return false;
    }
    begin_lists(bins, visible, count, !fits);
    for (uint32_t i = 0; fits && i < bins->footprints.count; i++) {
        add_to_lists(bins, bins->footprints.items[i]);
    }
    if (bins->shift) {
        share_heads(bins);
    }
    return true;
}

// Uploads the lights, after a black dummy that holds their number. The buffer has space for `room`.
static GLuint send_lights(const lamp *const *visible, uint32_t count, uint32_t room) {
    light_data *mapped = stream_open((room + 1) * sizeof *mapped);
    if (!mapped) {
        return 0;
    }
    mapped[0] = (light_data){.place = GFT_UP, .count = (float)count};
    for (uint32_t i = 0; i < count; i++) {
        mapped[i + 1] = visible[i]->data;
    }
    return stream_close();
}

static bool bind_texels(GLuint unit, uint32_t *texture, GLenum format, GLuint buffer) {
    if (!*texture) {
        glGenTextures(1, texture);
    }
    bind_to_unit(unit, GL_TEXTURE_BUFFER, *texture);
    glTexBuffer(GL_TEXTURE_BUFFER, format, buffer);
    return buffer != 0;
}

static bool bin(binning *bins, const lamp *const *visible, uint32_t count) {
    fit_slices(&bins->grid, visible, count, bins->from);
    if (!gft_array_reserve(&bins->footprints, (size_t)count * SLICES)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (visible[i]->radius > 0) {
            add_footprints(bins, visible[i], i + 1);
        }
    }
    return make_lists(bins, visible, count) &&
           bind_texels(UNIT_CELLS, &renderer->cell_texture, GL_R32UI,
                       stream_copy(bins->links.items, bins->links.count * sizeof(uint32_t))) &&
           bind_texels(UNIT_LIGHTS, &renderer->light_texture, GL_RGBA32F,
                       send_lights(visible, count, count));
}

static bool is_visible(const gft_view *from, const lamp *light) {
    const gft_vec3 extent = {light->radius, light->radius, light->radius};
    const gft_box bounds = {gft_vec3_sub(light->center, extent),
                            gft_vec3_add(light->center, extent)};
    return light->radius == 0 || gft_view_sees(from, bounds);
}

// Logs once for each run of consecutive frames that have too many lights.
static void report_too_many_lights(uint32_t count, uint32_t most, const char *where) {
    if (!renderer->too_many_lights_until || renderer->frame > renderer->too_many_lights_until) {
        gft_log_error("%u lights are in sight, and only %u of them shine%s", count, most, where);
    }
    renderer->too_many_lights_until = renderer->frame + 1;
}

static bool bind_block(light_grid *grid) {
    if (!grid->has_block) {
        const uint32_t count = grid->count < MAX_UNBINNED ? grid->count : MAX_UNBINNED;
        const GLuint buffer = send_lights(grid->visible, count, MAX_UNBINNED);
        glBindBufferBase(GL_UNIFORM_BUFFER, BINDING_LIGHTS, buffer);
        grid->has_block = buffer != 0;
    }
    return grid->has_block;
}

bool light_grid_spare_samplers(light_grid *grid) {
    if (grid->count > MAX_UNBINNED &&
        renderer->max_samplers >= GUARANTEED_SAMPLERS + GRID_SAMPLERS) {
        return false;
    }
    if (grid->count > MAX_UNBINNED) {
        report_too_many_lights(
            grid->count, MAX_UNBINNED,
            " on a material that has a shader of its own and seven or eight maps");
    }
    return bind_block(grid);
}

light_grid light_grid_build(const lighting *light, const gft_view *from) {
    binning bins = {.from = from,
                    .grid = {.complete = true},
                    .footprints.allocator = gft_memory->frame(),
                    .links.allocator = gft_memory->frame()};
    // Lights out of sight count too, so that turning the camera compiles no shader.
    if (light->lamps.count == 0) {
        return bins.grid;
    }
    const lamp **visible = frame_items(const lamp *, light->lamps.count);
    if (!visible) {
        return (light_grid){0};
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < light->lamps.count; i++) {
        visible[count] = &light->lamps.items[i];
        count += is_visible(from, visible[count]);
    }
    renderer->counting.lights += count;
    bins.grid.features = FEATURE_LIGHTS | (light->has_spots ? FEATURE_SPOTS : 0u);
    bins.grid.visible = visible;
    bins.grid.count = count;
    if (count > MAX_LIGHTS) {
        report_too_many_lights(count, MAX_LIGHTS, "");
    }
    const bool binned = settings->bin_lights || count > MAX_UNBINNED;
    bins.grid.features |= binned ? 0u : FEATURE_UNBINNED;
    const bool bound = binned ? bin(&bins, visible, count < MAX_LIGHTS ? count : MAX_LIGHTS)
                              : bind_block(&bins.grid);
    return bound ? bins.grid : (light_grid){0};
}

void light_grid_free(void) {
    glDeleteTextures(1, &renderer->cell_texture);
    glDeleteTextures(1, &renderer->light_texture);
}
