// assimp takes the first half of a PLY or STL file for a smaller model, and never returns from a
// PLY file that ends within its header. A save that is caught half-way must do neither.
#include "truncation.h"

#include <graft/endian.h>

#include <stdlib.h>

enum { MAX_PROPERTIES = 1024, WORD = 32, STL_HEADER = 84, STL_TRIANGLE = 50 };

// In bytes. `count_size` is 0 unless it is a list.
typedef struct ply_property {
    uint8_t count_size;
    uint8_t size;
} ply_property;

typedef struct ply_file {
    const char *at; // in the body
    const char *end;
    bool is_text;
    bool is_big_endian;
    // Of the element whose header is being read:
    uint64_t items;
    ply_property properties[MAX_PROPERTIES];
    uint32_t property_count;
} ply_file;

// 0 for a type that PLY does not have.
static uint8_t size_of(const char *type) {
    static const struct {
        const char *name;
        uint8_t size;
    } types[] = {{"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},
                 {"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                 {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                 {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    for (size_t i = 0; i < GFT_COUNT(types); i++) {
        if (strcmp(type, types[i].name) == 0) {
            return types[i].size;
        }
    }
    return 0;
}

// Passes over one value. If `count` is not NULL, that gets it as a whole number.
static bool take_value(ply_file *file, size_t size, uint64_t *count) {
    if (file->is_text) {
        file->at += strspn(file->at, " \t\r\n");
        size = strcspn(file->at, " \t\r\n");
    }
    if (size == 0 || size > (size_t)(file->end - file->at)) {
        return false;
    }
    const uint8_t *bytes = (const uint8_t *)file->at;
    if (count && file->is_text) {
        *count = strtoull(file->at, NULL, 10);
    } else if (count && size > 4) {
        return false; // only a `double` is wider, and that is no count
    } else if (count) {
        *count = file->is_big_endian ? gft_big_endian(bytes, size) : gft_little_endian(bytes, size);
    }
    file->at += size;
    return true;
}

// Each step takes at least a byte, so a false count costs no time.
static bool take_element(ply_file *file) {
    bool whole = file->property_count || !file->items;
    for (uint64_t item = 0; whole && item < file->items; item++) {
        for (uint32_t i = 0; whole && i < file->property_count; i++) {
            const ply_property property = file->properties[i];
            uint64_t count = 1;
            whole = !property.count_size || take_value(file, property.count_size, &count);
            while (whole && count--) {
                whole = take_value(file, property.size, NULL);
            }
        }
    }
    file->property_count = 0;
    return whole;
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n' ? 2 : line[0] != '\0');
}

// Gives the line's next word, cut to fit, or "" at its end.
static const char *take_word(const char **line, char word[WORD]) {
    *line += strspn(*line, " \t");
    const size_t length = strcspn(*line, " \t\r\n");
    (void)snprintf(word, WORD, "%.*s", (int)(length < WORD ? length : WORD - 1), *line);
    *line += length;
    return word;
}

static bool follow_header_line(ply_file *file, const char *line) {
    char keyword[WORD], word[WORD];
    take_word(&line, keyword);
    take_word(&line, word);
    if (strcmp(keyword, "format") == 0) {
        file->is_text = strcmp(word, "ascii") == 0;
        file->is_big_endian = strcmp(word, "binary_big_endian") == 0;
    } else if (strcmp(keyword, "element") == 0 || strcmp(keyword, "end_header") == 0) {
        const bool whole = take_element(file);
        file->items = strtoull(take_word(&line, word), NULL, 10);
        return whole;
    } else if (strcmp(keyword, "property") == 0) {
        if (file->property_count == MAX_PROPERTIES) {
            return false;
        }
        const bool is_list = strcmp(word, "list") == 0;
        ply_property *property = &file->properties[file->property_count++];
        property->count_size = is_list ? size_of(take_word(&line, word)) : 0;
        property->size = size_of(is_list ? take_word(&line, word) : word);
    }
    return true;
}

static bool is_whole_ply(const char *text, size_t size) {
    ply_file file = {.at = text, .end = text + size};
    for (char word[WORD] = ""; strcmp(word, "end_header") != 0; file.at = next_line(file.at)) {
        if (!*file.at) {
            return false;
        }
        take_word(&file.at, word);
    }
    bool whole = true;
    for (const char *line = text, *body = file.at; whole && line < body; line = next_line(line)) {
        whole = follow_header_line(&file, line);
    }
    return whole;
}

// A binary file may begin with "solid" too, and is known by its size.
static bool is_whole_stl(const char *text, size_t size) {
    const uint32_t triangles =
        size >= STL_HEADER ? gft_little_endian((const uint8_t *)text + STL_HEADER - 4, 4) : 0;
    const char *last_facet = text;
    for (const char *next = text; (next = strstr(next, "endfacet")) != NULL; next++) {
        last_facet = next;
    }
    return size == STL_HEADER + (uint64_t)triangles * STL_TRIANGLE ||
           strstr(last_facet, "endsolid");
}

bool assimp_check_truncation(gft_bytes bytes, const char *format, gft_error *error) {
    const char *text = (const char *)bytes.data;
    const bool whole = strcmp(format, "ply") == 0   ? is_whole_ply(text, bytes.size)
                       : strcmp(format, "stl") == 0 ? is_whole_stl(text, bytes.size)
                                                    : true;
    return whole || gft_fail(error, "it is damaged, or cut short after %zu bytes; export it again",
                             bytes.size);
}
