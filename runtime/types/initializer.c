// Follows an initialiser through a struct by C's rules: a designator moves to the member that it
// names, and any other value goes to the member after the last.
#include "types/initializer.h"

#include <graft/math.h>

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST = 16, MOST_AMBIGUITIES = 32 };

typedef struct span {
    const char *begin;
    const char *end;
} span;

// A part of the struct. One with no `members` is given whole or not at all.
typedef struct part {
    const gft_type *type; // of the elements, if it is an array
    bool is_array;
    uint32_t members;
    uint32_t offset;
    uint32_t size;
} part;

// The parts that lead to the member that the next value goes to, within one pair of braces.
typedef struct cursor {
    struct {
        part whole;
        uint32_t member;
        bool unbraced; // it was entered by a number that stood in its place
    } levels[DEEPEST];
    uint32_t depth;
} cursor;

static part part_of_type(const gft_type *type, uint32_t offset) {
    const bool has_lanes = type->size <= sizeof(gft_vec4) &&
                           (type->kind == GFT_KIND_VECTOR || type->kind == GFT_KIND_QUAT ||
                            type->kind == GFT_KIND_COLOR);
    const uint32_t lanes = has_lanes ? type->size / (uint32_t)sizeof(float) : 0;
    return (part){type, false, type->fields ? type->count : lanes, offset, type->size};
}

static part member_of(part whole, uint32_t index) {
    if (whole.is_array) {
        return part_of_type(whole.type, whole.offset + index * whole.type->size);
    }
    if (!whole.type->fields) {
        return (part){.offset = whole.offset + index * (uint32_t)sizeof(float),
                      .size = sizeof(float)};
    }
    const gft_field *field = &whole.type->fields[index];
    if (field->form == GFT_FORM_PLAIN) {
        return part_of_type(field->type, whole.offset + field->offset);
    }
    const bool is_array = field->form == GFT_FORM_FIXED;
    return (part){field->type, is_array, is_array ? field->count : 0, whole.offset + field->offset,
                  field->size};
}

static void each_part(part whole, initializer_part_fn visit, void *context) {
    for (uint32_t i = 0; i < whole.members; i++) {
        each_part(member_of(whole, i), visit, context);
    }
    if (!whole.members) {
        visit(whole.offset, whole.size, context);
    }
}

void initializer_each_part(const gft_type *type, initializer_part_fn visit, void *context) {
    each_part(part_of_type(type, 0), visit, context);
}

static span trimmed(span text) {
    while (text.begin < text.end && *text.begin == ' ') {
        text.begin++;
    }
    while (text.begin < text.end && text.end[-1] == ' ') {
        text.end--;
    }
    return text;
}

static bool begins_with(span text, char c) {
    return text.begin < text.end && *text.begin == c;
}

// The first `wanted` that is outside all brackets and quotes, or the end.
static const char *find_outside(span text, char wanted) {
    int depth = 0;
    char quote = 0;
    for (const char *at = text.begin; at < text.end; at++) {
        const bool in_number = *at == '\'' && at > text.begin && isdigit((unsigned char)at[-1]);
        if (quote) {
            quote = (char)(*at == quote ? 0 : quote);
            at += *at == '\\';
        } else if (*at == wanted && depth == 0) {
            return at;
        } else if (*at == '"' || (*at == '\'' && !in_number)) {
            quote = *at;
        } else {
            depth += (strchr("([{", *at) != NULL) - (strchr(")]}", *at) != NULL);
        }
    }
    return text.end;
}

static bool is_surely_number(span value) {
    const size_t length = (size_t)(value.end - value.begin);
    const char *first = value.begin + strspn(value.begin, "( ");
    return first < value.end && strchr("0123456789.+-!~'", *first) &&
           !memchr(value.begin, '?', length) && !memchr(value.begin, ',', length);
}

// Moves past `.name` or `[index]`, and returns that member of `whole`; `members` if it is unknown.
static uint32_t take_designator(span *item, part whole) {
    const char *inside = trimmed((span){item->begin + 1, item->end}).begin, *end = inside;
    if (*item->begin == '[') {
        char *after_number;
        const unsigned long index = strtoul(inside, &after_number, 0);
        end = find_outside((span){inside, item->end}, ']');
        *item = trimmed((span){end + (end < item->end), item->end});
        const bool is_literal =
            after_number + strspn(after_number, "uUlL ") == end && after_number != inside;
        return whole.is_array && is_literal && index < whole.members ? (uint32_t)index
                                                                     : whole.members;
    }
    while (end < item->end && (isalnum((unsigned char)*end) || *end == '_')) {
        end++;
    }
    *item = trimmed((span){end, item->end});
    const size_t length = (size_t)(end - inside);
    for (uint32_t i = 0; !whole.is_array && i < whole.members; i++) {
        const char *lanes = whole.type->kind == GFT_KIND_COLOR ? "rgba" : "xyzw";
        const char *name = whole.type->fields ? whole.type->fields[i].name : (char[]){lanes[i], 0};
        if (strlen(name) == length && memcmp(name, inside, length) == 0) {
            return i;
        }
    }
    return whole.members;
}

static bool has_designator(span item) {
    return begins_with(item, '[') ||
           (begins_with(item, '.') && !isdigit((unsigned char)item.begin[1]));
}

static void give(initializer_parse *parse, part given) {
    memset(parse->given + given.offset, true, given.size);
}

static void worsen(initializer_parse *parse, initializer_fit fit) {
    parse->fit = fit > parse->fit ? fit : parse->fit;
}

static part current(const cursor *at) {
    return member_of(at->levels[at->depth - 1].whole, at->levels[at->depth - 1].member);
}

static void enter(cursor *at, part whole, bool unbraced) {
    at->levels[at->depth].whole = whole;
    at->levels[at->depth].member = 0;
    at->levels[at->depth++].unbraced = unbraced;
}

static void advance(cursor *at) {
    while (++at->levels[at->depth - 1].member == at->levels[at->depth - 1].whole.members &&
           at->depth > 1) {
        at->depth--;
    }
}

static void leave_inner_levels(cursor *at, initializer_parse *parse) {
    for (; at->depth > 1; at->depth--) {
        worsen(parse, at->levels[at->depth - 1].unbraced ? FIT_PARTIAL : FIT_EXACT);
    }
}

// Moves the cursor to the member that the item names, and leaves the item's value. False if that
// member cannot be told: the part that holds it then counts as given, as C would have it.
static bool follow_designators(cursor *at, span *item, initializer_parse *parse) {
    leave_inner_levels(at, parse);
    for (;;) {
        const part whole = at->levels[at->depth - 1].whole;
        const uint32_t member = take_designator(item, whole);
        if (member == whole.members) {
            give(parse, whole);
            at->depth -= at->depth > 1;
            return false;
        }
        at->levels[at->depth - 1].member = member;
        if (!has_designator(*item)) {
            *item = trimmed((span){item->begin + begins_with(*item, '='), item->end});
            return true;
        }
        if (at->depth == DEEPEST) {
            give(parse, current(at));
            return false;
        }
        enter(at, current(at), false);
    }
}

static bool is_taken_for_number(span value, part place, initializer_parse *parse) {
    if (is_surely_number(value)) {
        return true;
    }
    const uint32_t ambiguity = parse->ambiguities++;
    const bool as_number = ambiguity < MOST_AMBIGUITIES && parse->as_numbers >> ambiguity & 1;
    if (!as_number && !place.is_array && place.type->kind == GFT_KIND_QUAT) {
        parse->quaternion = place.offset;
    }
    return as_number;
}

static void read_list(part whole, span text, initializer_parse *parse);

static void read_value(cursor *at, span value, initializer_parse *parse) {
    if (begins_with(value, '{') && current(at).members) {
        const span inside = trimmed((span){value.begin + 1, value.end - 1});
        if (inside.end - inside.begin == 1 && *inside.begin == '0') {
            give(parse, current(at)); // C's way to say that all of it is zero
        } else {
            read_list(current(at), inside, parse);
        }
        return;
    }
    while (current(at).members && at->depth < DEEPEST &&
           (current(at).is_array || is_taken_for_number(value, current(at), parse))) {
        enter(at, current(at), true);
    }
    give(parse, current(at));
}

static void read_list(part whole, span text, initializer_parse *parse) {
    cursor at = {.depth = 0};
    enter(&at, whole, false);
    while (text.begin < text.end) {
        const char *comma = find_outside(text, ',');
        span item = trimmed((span){text.begin, comma});
        text = trimmed((span){comma + (comma < text.end), text.end});
        if (has_designator(item)) {
            if (!follow_designators(&at, &item, parse)) {
                continue;
            }
        } else if (at.levels[0].member >= whole.members) {
            worsen(parse, FIT_OVERFLOW);
            give(parse, whole);
            return;
        }
        read_value(&at, item, parse);
        advance(&at);
    }
    leave_inner_levels(&at, parse);
}

void initializer_read(const gft_type *type, const char *text, initializer_parse *parse) {
    *parse = (initializer_parse){
        .as_numbers = parse->as_numbers, .given = parse->given, .quaternion = -1};
    memset(parse->given, false, type->size);
    read_list(part_of_type(type, 0), trimmed((span){text, strchr(text, 0)}), parse);
}
