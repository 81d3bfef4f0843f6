// Compares descriptions that may differ by constants at the ends of their enums.
#include "types/growth.h"

#include <string.h>

// The most structs within one type that may hold an enum that has grown.
enum { MAX_STRUCTS = 256 };

// The structs that a comparison has entered. One that is met again has matched or is being matched,
// so types that hold arrays of themselves come to an end.
typedef struct comparison {
    const gft_type *entered[MAX_STRUCTS][2];
    uint32_t count;
} comparison;

static bool extends(comparison *work, const gft_type *longer, const gft_type *shorter);

static bool fields_extend(comparison *work, const gft_type *longer, const gft_type *shorter) {
    for (uint32_t i = 0; i < work->count; i++) {
        if (work->entered[i][0] == longer && work->entered[i][1] == shorter) {
            return true;
        }
    }
    if (longer->count != shorter->count || work->count == MAX_STRUCTS) {
        return false;
    }
    work->entered[work->count][0] = longer;
    work->entered[work->count++][1] = shorter;
    bool same = true;
    for (uint32_t i = 0; same && i < longer->count; i++) {
        const gft_field *a = &longer->fields[i], *b = &shorter->fields[i];
        same = a->name == b->name && a->target == b->target && a->form == b->form &&
               a->offset == b->offset && a->size == b->size &&
               (!a->type || extends(work, a->type, b->type));
    }
    return same;
}

static bool extends(comparison *work, const gft_type *longer, const gft_type *shorter) {
    if (longer->layout == shorter->layout) {
        return true;
    }
    if (longer->name != shorter->name || longer->size != shorter->size) {
        return false;
    }
    if (longer->constants && shorter->constants) {
        return longer->count >= shorter->count &&
               memcmp(longer->constants, shorter->constants,
                      shorter->count * sizeof *shorter->constants) == 0;
    }
    return longer->fields && shorter->fields && fields_extend(work, longer, shorter);
}

bool type_extends(const gft_type *longer, const gft_type *shorter) {
    comparison work;
    work.count = 0;
    return extends(&work, longer, shorter);
}

bool types_agree(const gft_type *a, const gft_type *b) {
    return type_extends(a, b) || type_extends(b, a);
}

const gft_type *type_longer(const gft_type *type, const gft_type *candidate) {
    return candidate && candidate->layout != type->layout && type_extends(candidate, type)
               ? candidate
               : type;
}
