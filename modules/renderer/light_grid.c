// Bins lights into cells of the view: columns and rows of the picture, and slices of depth.
//
// Each cell has a linked list of the lights that reach it. A link is one word: a light's number,
// and above it the index of the next link. The first words are the lists' heads, so a pixel finds
// its first light at once; an empty cell names light 0, which is black. The slices span just the
// depths that lights reach, and are thinner near the eye.
#include "light_grid.h"

#include "compiler.h"
#include "stream.h"

// As in content/shaders/lighting.glsl.
enum { COLUMNS = 48, ROWS = 28, SLICES = 24, CELLS = COLUMNS * ROWS * SLICES };
enum { LIGHT_BITS = 12, MAX_LIGHTS = (1 << LIGHT_BITS) - 1, MAX_LINKS = 1 << (32 - LIGHT_BITS) };
enum { MAX_UNBINNED = 256 };

typedef struct binning {
    const gft_view *from;
    light_grid grid;
    GFT_ARRAY(uint32_t) links;
    uint32_t limit;
    bool is_full; // a light was left out of some cells, for the limit
} binning;

// Cells from `begin` up to, not including, `end`.
typedef struct span {
    uint32_t begin, end;
} span;

static void add_to_cells(binning *bins, span columns, span rows, uint32_t slice, uint32_t light) {
    if (columns.begin >= columns.end || rows.begin >= rows.end) {
        return;
    }
    uint32_t count = bins->links.count;
    const uint32_t most = count + (columns.end - columns.begin) * (rows.end - rows.begin);
    if (most > bins->limit || !gft_array_reserve(&bins->links, most)) {
        bins->is_full |= most > bins->limit;
        bins->grid.complete &= most > bins->limit;
        return;
    }
    uint32_t *links = bins->links.items;
    for (uint32_t row = rows.begin; row < rows.end; row++) {
        uint32_t *heads = links + (slice * ROWS + row) * COLUMNS;
        for (uint32_t column = columns.begin; column < columns.end; column++) {
            const uint32_t head = heads[column], taken = head != 0;
            links[count] = head;
            heads[column] = light | (count * taken) << LIGHT_BITS;
            count += taken;
        }
    }
    bins->links.count = count;
}

// Of `count` cells that cover 0 to 1, those between the two places.
static span span_between(float low, float high, float count) {
    return (span){(uint32_t)(int)gft_clamp(low * count, 0, count),
                  (uint32_t)(int)gft_clamp(high * count + 1, 0, count)};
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

static void add_lamp(binning *bins, const lamp *light, uint32_t number) {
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
        add_to_cells(bins, span_across(x, radius, gft_vec2_scale(shrink, fit.x), COLUMNS),
                     span_across(y, radius, gft_vec2_scale(shrink, fit.y), ROWS), slice, number);
    }
}

// The last slice holds all that lies beyond the lamps.
static void fit_slices(light_grid *grid, const lamp *const *seen, uint32_t count,
                       const gft_view *from) {
    float nearest = from->camera.far_clip, farthest = from->camera.near_clip;
    for (uint32_t i = 0; i < count; i++) {
        if (seen[i]->radius > 0) {
            nearest = gft_min(nearest, depth_of(from, seen[i]->center) - seen[i]->radius);
            farthest = gft_max(farthest, depth_of(from, seen[i]->center) + seen[i]->radius);
        }
    }
    grid->start = gft_max(nearest, from->camera.near_clip);
    const float length = gft_min(farthest, from->camera.far_clip) - grid->start;
    const float last = (float)(SLICES - 1) / SLICES;
    grid->scale = length > 0 ? last * last / length : 1;
}

// Directional lights are the tail that every list shares.
static bool begin_lists(binning *bins, const lamp *const *seen, uint32_t count) {
    if (!gft_array_reserve(&bins->links, 2 * CELLS + count)) {
        return false;
    }
    uint32_t head = 0;
    bins->links.count = CELLS;
    for (uint32_t i = 0; i < count; i++) {
        if (seen[i]->radius == 0) {
            const uint32_t next = head ? bins->links.count++ : 0;
            bins->links.items[next] = head;
            head = (i + 1) | next << LIGHT_BITS;
        }
    }
    for (uint32_t cell = 0; cell < CELLS; cell++) {
        bins->links.items[cell] = head;
    }
    return true;
}

// The first is black, and holds the number of the others. `room` is for so many of those.
static GLuint send_lights(const lamp *const *seen, uint32_t count, uint32_t room) {
    light_data *mapped = stream_open((room + 1) * sizeof *mapped);
    if (!mapped) {
        return 0;
    }
    mapped[0] = (light_data){.place = GFT_UP, .count = (float)count};
    for (uint32_t i = 0; i < count; i++) {
        mapped[i + 1] = seen[i]->data;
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

static bool bin(binning *bins, const lamp *const *seen, uint32_t count) {
    fit_slices(&bins->grid, seen, count, bins->from);
    if (!begin_lists(bins, seen, count)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (seen[i]->radius > 0) {
            add_lamp(bins, seen[i], i + 1);
        }
    }
    return bind_texels(UNIT_CELLS, &renderer->cell_texture, GL_R32UI,
                       stream_copy(bins->links.items, bins->links.count * sizeof(uint32_t))) &&
           bind_texels(UNIT_LIGHTS, &renderer->light_texture, GL_RGBA32F,
                       send_lights(seen, count, count));
}

static bool is_seen(const gft_view *from, const lamp *light) {
    const gft_vec3 extent = {light->radius, light->radius, light->radius};
    const gft_box bounds = {gft_vec3_sub(light->center, extent),
                            gft_vec3_add(light->center, extent)};
    return light->radius == 0 || gft_view_sees(from, bounds);
}

// Once for each spell of frames in which there are too many.
static void report_crowd(uint32_t count, uint32_t pairs) {
    const bool is_new = !renderer->crowded_until || renderer->frame > renderer->crowded_until;
    renderer->crowded_until = renderer->frame + 1;
    if (is_new && count > MAX_LIGHTS) {
        gft_log_error("%u lights are in sight, and only %d of them shine", count, MAX_LIGHTS);
    } else if (is_new) {
        gft_log_error("some light is missing: the lamps reach more than %u cells of the view "
                      "between them; shorten their ranges",
                      pairs);
    }
}

light_grid light_grid_build(const lighting *light, const gft_view *from) {
    binning bins = {.from = from,
                    .grid = {.complete = true},
                    .links.allocator = gft_memory->frame(),
                    .limit = renderer->max_texels < MAX_LINKS ? renderer->max_texels : MAX_LINKS};
    // Lights out of sight count too, so that turning the camera compiles no shader.
    if (light->lamps.count == 0) {
        return bins.grid;
    }
    const lamp **seen = frame_items(const lamp *, light->lamps.count);
    if (!seen) {
        return (light_grid){0};
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < light->lamps.count; i++) {
        seen[count] = &light->lamps.items[i];
        count += is_seen(from, seen[count]);
    }
    renderer->counting.lights += count;
    bins.grid.features = FEATURE_LIGHTS | (light->has_spots ? FEATURE_SPOTS : 0u);
    if (settings->bin_lights || count > MAX_UNBINNED) {
        const bool binned = bin(&bins, seen, count < MAX_LIGHTS ? count : MAX_LIGHTS);
        if (count > MAX_LIGHTS || bins.is_full) {
            report_crowd(count, bins.limit);
        }
        return binned ? bins.grid : (light_grid){0};
    }
    const GLuint buffer = send_lights(seen, count, MAX_UNBINNED);
    glBindBufferBase(GL_UNIFORM_BUFFER, BINDING_LIGHTS, buffer);
    bins.grid.features |= FEATURE_UNBINNED;
    return buffer ? bins.grid : (light_grid){0};
}

void light_grid_free(void) {
    glDeleteTextures(1, &renderer->cell_texture);
    glDeleteTextures(1, &renderer->light_texture);
}
