// Numbers of any described size and kind, loaded and stored without loss.
#ifndef TYPES_NUMBER_H
#define TYPES_NUMBER_H

#include <graft/type.h>

typedef struct number {
    gft_kind kind; // INT, UINT or FLOAT: which member holds it
    union {
        int64_t whole;
        uint64_t natural;
        double real;
    };
} number;

static inline bool type_is_number(const gft_type *type) {
    return type->kind == GFT_KIND_BOOL || type->kind == GFT_KIND_INT ||
           type->kind == GFT_KIND_UINT || type->kind == GFT_KIND_FLOAT;
}

number number_load(const gft_type *type, const void *value);
// Stores the nearest number that the type can hold, a fraction being cut off. False if the number
// was out of its range or, for an integer, not whole.
bool number_store(const gft_type *type, void *value, number n);
// The range of an integer type.
int64_t number_least(const gft_type *type);
uint64_t number_most(const gft_type *type);

#endif
