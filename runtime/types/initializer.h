// Reads the text of a C or C++ initialiser, to learn which parts of a struct it gives.
#ifndef TYPES_INITIALIZER_H
#define TYPES_INITIALIZER_H

#include <graft/type.h>

// How well a reading of the text fits the struct, from the best to the worst.
typedef enum initializer_fit {
    FIT_EXACT,
    FIT_PARTIAL,  // it ends in the middle of a vector, struct or array that has no braces
    FIT_OVERFLOW, // it has more values than there are places
} initializer_fit;

// C lets `x, y, z` fill a vector without braces, and the text does not show whether `x` is a
// number or a whole vector. So there are several readings, which each such doubt doubles.
typedef struct initializer_reading {
    uint32_t as_numbers; // in: a bit for each doubt in turn, set to take the name for a number
    bool *given;         // in: one for each byte of the struct, which this sets or clears
    initializer_fit fit;
    uint32_t doubts;
    int64_t quaternion; // the offset of one that a name in doubt was taken for, or -1
} initializer_reading;

// `text` is what stands between the outermost braces, with its macros expanded.
void initializer_read(const gft_type *type, const char *text, initializer_reading *reading);

// Calls `visit` for each number, and each other part that an initialiser cannot give by halves.
typedef void (*initializer_part_fn)(uint32_t offset, uint32_t size, void *context);
void initializer_each_part(const gft_type *type, initializer_part_fn visit, void *context);

#endif
