// Reads the text of a C or C++ initialiser, to learn which parts of a struct it gives.
#ifndef TYPES_INITIALIZER_H
#define TYPES_INITIALIZER_H

#include <graft/type.h>

// How well a parse of the text fits the struct, from the best to the worst.
typedef enum initializer_fit {
    FIT_EXACT,
    FIT_PARTIAL,  // it ends in the middle of a vector, struct or array that has no braces
    FIT_OVERFLOW, // it has more values than there are places
} initializer_fit;

// C lets `x, y, z` fill a vector without braces, and the text does not show whether `x` is a
// number or a whole vector. Each such ambiguity doubles the number of possible parses.
typedef struct initializer_parse {
    uint32_t as_numbers; // in: a bit for each ambiguity, set to take the name for a number
    bool *given;         // in: one for each byte of the struct, which this sets or clears
    initializer_fit fit;
    uint32_t ambiguities;
    int64_t quaternion; // the offset of one that an ambiguous name was taken for, or -1
} initializer_parse;

// `text` is what stands between the outermost braces, with its macros expanded.
void initializer_read(const gft_type *type, const char *text, initializer_parse *parse);

// Calls `visit` for each number, and each other part that an initialiser cannot give by halves.
typedef void (*initializer_part_fn)(uint32_t offset, uint32_t size, void *context);
void initializer_each_part(const gft_type *type, initializer_part_fn visit, void *context);

#endif
