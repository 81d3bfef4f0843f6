// Reads an OBJ file in two passes: its vertices and material libraries, and then its faces, which
// may therefore come before either.
#include "../loaders.h"
#include "meshes.h"
#include "mtl.h"

enum { MAX_CORNERS = 10000, TOPOLOGIES = 3, LINES_BETWEEN_CHECKS = 1 << 16, LONG_LINE = 256 };

typedef struct obj_reader {
    gft_load *load;
    model_lines lines;
    obj_mesher mesher;
    mtl_library library;
    uint8_t linear[256];     // for each sRGB byte; filled when the first colour is met
    uint32_t expected_faces; // if they all seem to have one material; else 0
    // The second pass:
    obj_corner passed;             // how many of each have been passed, for negative indices
    GFT_ARRAY(obj_corner) corners; // of the face being read
    uint32_t *geometries; // by material (the default one last) and topology: an index plus one
    uint32_t material;
    uint32_t smoothing;
    bool has_curves;
    bool has_idle_indices;
} obj_reader;

// Vertex colours are sRGB, from 0 to 1 or, from some scanners, from 0 to 255.
static void convert_color(obj_reader *reader, const float *rgb, uint8_t *color) {
    for (size_t i = reader->linear[255] ? 256 : 0; i < 256; i++) {
        reader->linear[i] = model_color_byte(gft_srgb_to_linear((float)i / 255));
    }
    const float full = gft_max(rgb[0], gft_max(rgb[1], rgb[2])) >= 2 ? 255 : 1;
    for (size_t i = 0; i < 3; i++) {
        color[i] = reader->linear[model_color_byte(rgb[i] / full)];
    }
}

static bool check_count(obj_reader *reader, uint32_t count) {
    return count < MODEL_MAX_VERTICES ||
           model_line_fail(&reader->lines, "a model may have at most %d vertices",
                           MODEL_MAX_VERTICES);
}

// A fourth number alone is a weight, which only curves use.
static bool read_point(obj_reader *reader) {
    float numbers[6];
    const uint32_t count = model_read_numbers(&reader->lines, numbers, 3, 6);
    if (!count || !check_count(reader, reader->mesher.points.count)) {
        return false;
    }
    obj_point point = {{numbers[0], numbers[1], numbers[2]}, {255, 255, 255, 255}, OBJ_NONE};
    if (count == 6) {
        convert_color(reader, numbers + 3, point.color);
    }
    return gft_array_push(&reader->mesher.points, point) || model_out_of_memory(reader->load);
}

static bool read_uv(obj_reader *reader) {
    float uv[2] = {0};
    return model_read_numbers(&reader->lines, uv, 1, 2) &&
           check_count(reader, reader->mesher.uvs.count) &&
           (gft_array_push(&reader->mesher.uvs, gft_vec2_make(uv[0], 1 - uv[1])) ||
            model_out_of_memory(reader->load));
}

static bool read_normal(obj_reader *reader) {
    float xyz[3];
    return model_read_numbers(&reader->lines, xyz, 3, 3) &&
           check_count(reader, reader->mesher.normals.count) &&
           (gft_array_push(&reader->mesher.normals, gft_vec3_make(xyz[0], xyz[1], xyz[2])) ||
            model_out_of_memory(reader->load));
}

// A cancelled load ends early, with a result that nobody sees.
static bool next_statement(obj_reader *reader, model_word *keyword) {
    return (reader->lines.number % LINES_BETWEEN_CHECKS ||
            !gft_resource->cancelled(reader->load)) &&
           model_next_statement(&reader->lines, keyword);
}

// Of a face's line. Only a long one is worth counting, so this may be too few.
static uint64_t estimate_triangles(const char *line, const char *end) {
    uint64_t words = 0;
    for (const char *at = line; end - line > LONG_LINE && at < end && *at != '#' && *at != '\r';
         at++) {
        words += at[0] == ' ' && at[1] >= '-' && at[1] <= '9';
    }
    return words > 3 ? words - 2 : 1;
}

// A quick first scan, by each line's first letters: refuses a file that is plainly too large, and
// makes room, since growing large arrays costs more than this scan. A file that is written
// otherwise is only slower.
static bool reserve_arrays(obj_reader *reader) {
    uint32_t points = 0, uvs = 0, normals = 0, materials = 0, faces = 0;
    uint64_t triangles = 0;
    for (const char *line = reader->lines.at, *end; *line; line = end + (*end != '\0')) {
        end = strchr(line, '\n');
        end = end ? end : line + strlen(line);
        if (line[0] == 'v') {
            points += line[1] == ' ';
            uvs += line[1] == 't';
            normals += line[1] == 'n';
        } else if (line[0] == 'f' && line[1] == ' ') {
            faces++;
            triangles += estimate_triangles(line, end);
        }
        materials += line[0] == 'u';
    }
    obj_mesher *mesher = &reader->mesher;
    model_builder trial = mesher->builder;
    const uint32_t others = uvs > normals ? uvs : normals;
    if (!model_check_limits(&trial, points > others ? points : others, triangles)) {
        return false;
    }
    const bool fits = gft_array_reserve(&mesher->points, points) &&
                      gft_array_reserve(&mesher->uvs, uvs) &&
                      gft_array_reserve(&mesher->normals, normals) &&
                      gft_array_reserve(&mesher->uses, normals ? points : 0);
    reader->expected_faces = fits && materials <= 1 ? faces : 0;
    return true;
}

static bool read_definitions(obj_reader *reader) {
    bool read = true;
    for (model_word keyword; read && next_statement(reader, &keyword);) {
        if (model_word_is(keyword, "v")) {
            read = read_point(reader);
        } else if (model_word_is(keyword, "vt")) {
            read = read_uv(reader);
        } else if (model_word_is(keyword, "vn")) {
            read = read_normal(reader);
        } else if (model_word_is(keyword, "mtllib")) {
            read =
                mtl_read_files(&reader->library, reader->load, model_rest_of_line(&reader->lines));
        }
    }
    return read;
}

// Takes one index and the slash after it. If it is left out, it is OBJ_NONE. Files whose "vt" or
// "vn" lines have all been stripped still have the indices, which then count as left out too.
static bool read_index(obj_reader *reader, const char **at, const char *what, uint32_t passed,
                       uint32_t total, uint32_t *index) {
    const char *start = *at;
    const char *end = start + (*start == '-' || *start == '+');
    int64_t number = 0;
    for (; *end >= '0' && *end <= '9'; end++) {
        number = number < UINT32_MAX ? number * 10 + (*end - '0') : number;
    }
    *at = end + (*end == '/');
    const int64_t from_zero = *start == '-' ? passed - number : number - 1;
    const bool is_given = end > start && total > 0;
    reader->has_idle_indices |= end > start && total == 0;
    if (is_given && (number == 0 || from_zero < 0 || from_zero >= total)) {
        return model_line_fail(&reader->lines,
                               "the face refers to %s %.*s, but there are %u, counted from 1", what,
                               MODEL_WORD(((model_word){start, (size_t)(end - start)})),
                               *start == '-' ? passed : total);
    }
    *index = is_given ? (uint32_t)from_zero : OBJ_NONE;
    return true;
}

static bool read_corner(obj_reader *reader, model_word word, obj_corner *corner) {
    const obj_mesher *mesher = &reader->mesher;
    const obj_corner passed = reader->passed;
    const char *at = word.text;
    if (!read_index(reader, &at, "vertex", passed.point, mesher->points.count, &corner->point) ||
        !read_index(reader, &at, "texture coordinate", passed.uv, mesher->uvs.count, &corner->uv) ||
        !read_index(reader, &at, "normal", passed.normal, mesher->normals.count, &corner->normal)) {
        return false;
    }
    return (at == word.text + word.length && corner->point != OBJ_NONE) ||
           model_line_fail(&reader->lines, "\"%.*s\" is not a corner, such as 7, 7/2 or 7/2/5",
                           MODEL_WORD(word));
}

// Takes a corner of positive indices that are in range, in one scan. False, having taken nothing,
// for any other.
static bool take_plain_corner(obj_reader *reader, obj_corner *corner) {
    const obj_mesher *mesher = &reader->mesher;
    const uint32_t totals[] = {mesher->points.count, mesher->uvs.count, mesher->normals.count};
    uint32_t indices[] = {OBJ_NONE, OBJ_NONE, OBJ_NONE};
    const char *at = reader->lines.at;
    for (size_t i = 0; i < GFT_COUNT(indices) && *at == (i ? '/' : ' '); i++) {
        uint64_t number = 0;
        at++;
        const size_t digits = model_take_digits(&at, &number);
        if (digits > 9 || (digits && number - 1 >= totals[i])) {
            return false;
        }
        indices[i] = digits ? (uint32_t)number - 1 : OBJ_NONE;
    }
    if (indices[0] == OBJ_NONE || (unsigned char)*at > ' ') {
        return false;
    }
    *corner = (obj_corner){indices[0], indices[1], indices[2]};
    reader->lines.at = at;
    return true;
}

static bool read_corners(obj_reader *reader, gft_topology topology) {
    if (reader->mesher.points.count == 0) {
        return model_line_fail(&reader->lines, "there is a face, but the file has no vertices");
    }
    reader->corners.count = 0;
    for (;;) {
        obj_corner corner;
        model_word word = {0};
        if (!take_plain_corner(reader, &corner) && !model_next_word(&reader->lines, &word)) {
            break;
        }
        if (reader->corners.count == MAX_CORNERS && topology == GFT_TOPOLOGY_TRIANGLES) {
            return model_line_fail(&reader->lines, "a face may have at most %d corners",
                                   MAX_CORNERS);
        }
        if (word.length && !read_corner(reader, word, &corner)) {
            return false;
        }
        if (!gft_array_push(&reader->corners, corner)) {
            return model_out_of_memory(reader->load);
        }
    }
    static const char *const needs[TOPOLOGIES] = {"a face needs three corners",
                                                  "a line needs two points", "\"p\" needs a point"};
    return reader->corners.count >= 3u - topology ||
           model_line_fail(&reader->lines, "%s, and this has %u", needs[topology],
                           reader->corners.count);
}

static bool read_shape(obj_reader *reader, gft_topology topology) {
    obj_mesher *mesher = &reader->mesher;
    uint32_t *geometry = &reader->geometries[reader->material * TOPOLOGIES + topology];
    if (!read_corners(reader, topology)) {
        return false;
    }
    if (!*geometry) {
        if (!mtl_add_to_model(&reader->library, &mesher->builder, reader->material) ||
            !obj_add_geometry(mesher, topology)) {
            return false;
        }
        *geometry = mesher->geometries.count;
        model_geometry *added = &gft_array_last(&mesher->geometries);
        if (topology == GFT_TOPOLOGY_TRIANGLES && reader->expected_faces &&
            !(gft_array_reserve(&added->indices, (size_t)reader->expected_faces * 3) &&
              gft_array_reserve(&added->vertices, mesher->points.count))) {
            return model_out_of_memory(reader->load);
        }
    }
    const obj_corner *corners = reader->corners.items;
    return topology == GFT_TOPOLOGY_TRIANGLES
               ? obj_add_face(mesher, *geometry - 1, reader->smoothing, corners,
                              reader->corners.count)
               : obj_add_points_or_line(mesher, *geometry - 1, corners, reader->corners.count);
}

static bool use_material(obj_reader *reader) {
    const char *name = model_copy_word(reader->load->scratch, model_rest_of_line(&reader->lines));
    if (!name) {
        return model_out_of_memory(reader->load);
    }
    reader->material = mtl_find(&reader->library, reader->load, name);
    return true;
}

// Groups need only be told apart, so any word but "off" and "0" will do for a name.
static uint32_t read_smoothing(model_lines *lines) {
    model_word group;
    if (!model_next_word(lines, &group) || model_word_is(group, "off") ||
        model_word_is(group, "0")) {
        return 0;
    }
    return (uint32_t)gft_hash_bytes(group.text, group.length) | 1u << 31;
}

static bool read_faces(obj_reader *reader) {
    reader->material = reader->library.materials.count;
    reader->geometries =
        gft_new(reader->load->scratch, uint32_t, ((size_t)reader->material + 1) * TOPOLOGIES);
    if (!reader->geometries) {
        return model_out_of_memory(reader->load);
    }
    bool read = true;
    for (model_word keyword; read && next_statement(reader, &keyword);) {
        if (model_word_is(keyword, "f")) {
            read = read_shape(reader, GFT_TOPOLOGY_TRIANGLES);
        } else if (model_word_is(keyword, "v")) {
            reader->passed.point++;
        } else if (model_word_is(keyword, "vt")) {
            reader->passed.uv++;
        } else if (model_word_is(keyword, "vn")) {
            reader->passed.normal++;
        } else if (model_word_is(keyword, "usemtl")) {
            read = use_material(reader);
        } else if (model_word_is(keyword, "s")) {
            reader->smoothing = read_smoothing(&reader->lines);
        } else if (model_word_is(keyword, "l")) {
            read = read_shape(reader, GFT_TOPOLOGY_LINES);
        } else if (model_word_is(keyword, "p")) {
            read = read_shape(reader, GFT_TOPOLOGY_POINTS);
        } else if (model_word_is(keyword, "curv") || model_word_is(keyword, "surf")) {
            reader->has_curves = true;
        }
    }
    return read;
}

bool obj_decode(gft_load *load) {
    obj_reader reader = {
        .load = load,
        .mesher = obj_begin_meshes(load),
        .library = {.materials.allocator = load->scratch,
                    .by_name.allocator = load->scratch,
                    .files.allocator = load->scratch},
        .corners.allocator = load->scratch,
    };
    model_lines start;
    if (!model_open_lines(&start, load->bytes, load->path, load->scratch, &load->error)) {
        return false;
    }
    reader.lines = start;
    if (!reserve_arrays(&reader) || !read_definitions(&reader)) {
        return false;
    }
    reader.lines = start;
    if (!read_faces(&reader)) {
        return false;
    }
    if (reader.has_idle_indices) {
        model_warn(load, "its faces refer to normals or texture coordinates, but it has none");
    }
    if (reader.has_curves) {
        model_warn(load, "curves and free-form surfaces are left out");
    } else if (reader.mesher.geometries.count == 0) {
        return gft_fail(&load->error, "it has no faces; it may be cut short, or not an OBJ model");
    }
    return obj_finish_meshes(&reader.mesher);
}
