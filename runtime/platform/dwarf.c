// Walks the entries of .debug_info. Whatever it does not understand ends the unit that it is in.
#include "platform/dwarf.h"

#include "platform/image.h"

#include <graft/array.h>
#include <graft/hash.h>

enum {
    TAG_CLASS = 0x02,
    TAG_MEMBER = 0x0d,
    TAG_POINTER = 0x0f,
    TAG_REFERENCE = 0x10,
    TAG_STRUCT = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_UNION = 0x17,
    TAG_INHERITANCE = 0x1c,
    TAG_TEMPLATE_TYPE = 0x2f,
};

enum {
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0b,
    AT_MEMBER_LOCATION = 0x38,
    AT_DECLARATION = 0x3c,
    AT_TYPE = 0x49,
    AT_VIRTUALITY = 0x4c,
    AT_BIT_OFFSET = 0x6b,
    AT_STRING_OFFSETS_BASE = 0x72,
};

enum {
    FORM_BLOCK2 = 0x03,
    FORM_BLOCK4 = 0x04,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_BLOCK1 = 0x0a,
    FORM_STRP = 0x0e,
    FORM_REF1 = 0x11,
    FORM_REF_UDATA = 0x15,
    FORM_EXPRLOC = 0x18,
    FORM_FLAG_PRESENT = 0x19,
    FORM_STRX = 0x1a,
    FORM_IMPLICIT_CONST = 0x21,
    FORM_STRX1 = 0x25,
    FORM_STRX4 = 0x28,
};

enum { VARIABLE = 0xff, MOST_CODES = 1 << 16, DEEPEST = 12, MOST_VISITS = 100000 };

// The bytes that each form's number takes, or the length of its block; 0 for a form with neither.
static const uint8_t form_sizes[] = {
    0,        8,        0,        2,        4, 2, 4,  8, 0, VARIABLE, 1,        1,
    1,        VARIABLE, 4,        VARIABLE, 4, 1, 2,  4, 8, VARIABLE, 0,        4,
    VARIABLE, 0,        VARIABLE, VARIABLE, 4, 4, 16, 4, 8, 0,        VARIABLE, VARIABLE,
    8,        1,        2,        3,        4, 1, 2,  3, 4};

typedef struct cursor {
    gft_bytes bytes;
    uint64_t at; // past the end after a failure
} cursor;

typedef struct unit {
    const dwarf_sections *sections;
    uint64_t begin;
    uint64_t end;
    uint64_t string_base;
    GFT_ARRAY(uint64_t) abbreviations; // where each is described, by its code
    uint32_t visits;
} unit;

typedef struct entry {
    uint64_t tag; // 0 at the end of a list of children
    bool has_children;
    bool is_declaration;
    bool is_virtual;
    const char *name;
    uint64_t size;
    uint64_t place; // of a member
    uint64_t type;  // the offset of that entry, or 0
} entry;

static bool has_more(const cursor *c) {
    return c->at < c->bytes.size;
}

static uint64_t read_number(cursor *c, unsigned size) {
    uint64_t value = 0;
    for (unsigned i = 0; i < size && has_more(c); i++) {
        const uint64_t byte = c->bytes.data[c->at++];
        const unsigned shift = i * (size == VARIABLE ? 7 : 8);
        value |= shift < 64 ? (size == VARIABLE ? byte & 0x7f : byte) << shift : 0;
        if (size == VARIABLE && byte < 0x80) {
            break;
        }
    }
    return value;
}

static uint64_t read_value(cursor *c, uint64_t form) {
    if (form >= GFT_COUNT(form_sizes)) {
        c->at = c->bytes.size;
        return 0;
    }
    const uint64_t value = form == FORM_STRING ? c->at : read_number(c, form_sizes[form]);
    if (form == FORM_STRING) {
        c->at += strlen(image_text(c->bytes, c->at)) + 1;
    } else if (form == FORM_BLOCK || form == FORM_BLOCK1 || form == FORM_BLOCK2 ||
               form == FORM_BLOCK4 || form == FORM_EXPRLOC) {
        c->at += value < c->bytes.size ? value : c->bytes.size;
    }
    return form == FORM_FLAG_PRESENT ? 1 : value;
}

static const char *text_of(const unit *u, uint64_t form, uint64_t value) {
    if (form == FORM_STRX || (form >= FORM_STRX1 && form <= FORM_STRX4)) {
        cursor offsets = {u->sections->string_offsets, u->string_base + 4 * value};
        return image_text(u->sections->strings, read_number(&offsets, 4));
    }
    return form == FORM_STRING ? image_text(u->sections->info, value)
           : form == FORM_STRP ? image_text(u->sections->strings, value)
                               : "";
}

static void take_attribute(unit *u, entry *e, uint64_t attribute, uint64_t form, uint64_t value) {
    if (attribute == AT_NAME) {
        e->name = text_of(u, form, value);
    } else if (attribute == AT_BYTE_SIZE) {
        e->size = value;
    } else if (attribute == AT_MEMBER_LOCATION || attribute == AT_BIT_OFFSET) {
        e->place = value;
    } else if (attribute == AT_TYPE && form >= FORM_REF1 && form <= FORM_REF_UDATA) {
        e->type = u->begin + value;
    } else if (attribute == AT_STRING_OFFSETS_BASE) {
        u->string_base = value;
    }
    e->is_declaration |= attribute == AT_DECLARATION;
    e->is_virtual |= attribute == AT_VIRTUALITY;
}

static entry read_entry(unit *u, cursor *c) {
    entry e = {.name = ""};
    const uint64_t code = read_number(c, VARIABLE);
    if (code == 0 || code >= u->abbreviations.count) {
        c->at = code ? c->bytes.size : c->at;
        return e;
    }
    cursor shape = {u->sections->abbreviations, u->abbreviations.items[code]};
    e.tag = read_number(&shape, VARIABLE);
    e.has_children = read_number(&shape, 1);
    for (uint64_t attribute; (attribute = read_number(&shape, VARIABLE));) {
        const uint64_t form = read_number(&shape, VARIABLE);
        take_attribute(u, &e, attribute, form,
                       form == FORM_IMPLICIT_CONST ? read_number(&shape, VARIABLE)
                                                   : read_value(c, form));
    }
    return e;
}

static bool index_abbreviations(unit *u, uint64_t offset) {
    cursor c = {u->sections->abbreviations, offset};
    u->abbreviations.count = 0;
    for (uint64_t code; (code = read_number(&c, VARIABLE));) {
        if (code >= MOST_CODES ||
            (code >= u->abbreviations.count && !gft_array_resize(&u->abbreviations, code + 1))) {
            return false;
        }
        u->abbreviations.items[code] = c.at;
        read_number(&c, VARIABLE);
        read_number(&c, 1);
        for (uint64_t attribute = 1; attribute;) {
            attribute = read_number(&c, VARIABLE);
            if (read_number(&c, VARIABLE) == FORM_IMPLICIT_CONST) {
                read_number(&c, VARIABLE);
            }
        }
    }
    return true;
}

static cursor cursor_at(const unit *u, uint64_t offset) {
    return (cursor){{u->sections->info.data, u->end}, offset};
}

static bool is_composite(const entry *e) {
    return e->tag == TAG_STRUCT || e->tag == TAG_CLASS || e->tag == TAG_UNION;
}

// The entry that is left when typedefs are followed, with the cursor at its children.
static entry resolve(unit *u, cursor *c) {
    entry e = read_entry(u, c);
    for (int depth = 0; e.tag == TAG_TYPEDEF && e.type && depth < DEEPEST; depth++) {
        c->at = e.type;
        e = read_entry(u, c);
    }
    return e;
}

// Names count, or two members of one type could change places unnoticed. A template's arguments
// count too, since a container keeps its items behind a pointer; its parts would only repeat them.
static uint64_t hash_type(unit *u, uint64_t offset, int depth, bool is_in_template) {
    if (!offset || depth > DEEPEST || ++u->visits > MOST_VISITS) {
        return 0;
    }
    cursor c = cursor_at(u, offset);
    const entry type = resolve(u, &c);
    if (type.tag == TAG_POINTER || type.tag == TAG_REFERENCE) {
        return type.tag;
    }
    if (!is_composite(&type)) {
        return gft_hash_add(gft_hash_text(type.name),
                            hash_type(u, type.type, depth + 1, is_in_template));
    }
    const bool is_template = strchr(type.name, '<') || (is_in_template && type.name[0] == '_');
    uint64_t hash = gft_hash_mix(type.size);
    for (uint32_t level = type.has_children; level && has_more(&c);) {
        const entry child = read_entry(u, &c);
        const bool is_part =
            (child.tag == TAG_MEMBER && !child.is_declaration) || child.tag == TAG_INHERITANCE;
        if (level == 1 && (is_part || child.is_virtual)) {
            hash = gft_hash_add(gft_hash_add(hash, gft_hash_text(child.name)), child.place);
            hash =
                gft_hash_add(hash, is_part ? hash_type(u, child.type, depth + 1, is_template) : 0);
        } else if (level == 1 && child.tag == TAG_TEMPLATE_TYPE && !is_in_template) {
            hash = gft_hash_add(hash, hash_type(u, child.type, depth + 1, false));
        }
        level = child.tag ? level + child.has_children : level - 1;
    }
    return hash;
}

static uint64_t search_unit(unit *u, cursor c, const char *name) {
    while (has_more(&c)) {
        cursor definition = c;
        const uint64_t offset = c.at;
        const entry e = read_entry(u, &c);
        if ((is_composite(&e) || e.tag == TAG_TYPEDEF) && strcmp(e.name, name) == 0) {
            const entry type = resolve(u, &definition);
            if (is_composite(&type) && !type.is_declaration) {
                return hash_type(u, offset, 0, false) | 1;
            }
        }
    }
    return 0;
}

uint64_t dwarf_layout_of(const dwarf_sections *sections, const char *name) {
    unit u = {.sections = sections};
    uint64_t layout = 0;
    for (cursor c = {sections->info, 0}; !layout && has_more(&c); c.at = u.end) {
        u.begin = c.at;
        const uint64_t length = read_number(&c, 4);
        if (!image_holds(sections->info, c.at, length)) {
            break;
        }
        u.end = c.at + length;
        const uint64_t version = read_number(&c, 2);
        c.at += version >= 5 ? 2 : 0; // the kind of unit, and the size of an address
        const uint64_t abbreviations = read_number(&c, 4);
        c.at += version >= 5 ? 0 : 1;
        if (index_abbreviations(&u, abbreviations)) {
            layout = search_unit(&u, cursor_at(&u, c.at), name);
        }
    }
    gft_array_free(&u.abbreviations);
    return layout;
}
