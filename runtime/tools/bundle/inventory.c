// Looks up a set's content files by name and by pattern.
#include "tools/bundle/inventory.h"

#include <graft/hash.h>
#include <graft/path.h>

#include <ctype.h>

// Each "%s" multiplies the time that a match can take.
enum { MOST_CONVERSIONS = 4 };

static uint64_t key_of(const char *name) {
    uint64_t hash = 0;
    for (; *name; name++) {
        hash = gft_hash_add(hash, (uint64_t)tolower((unsigned char)*name));
    }
    return hash;
}

// A name in which each run of letters outside ASCII is one mark. The runtime has no tables of
// Unicode, but a name has the same outline whether its accents are composed or decomposed.
typedef struct outline {
    gft_path name;
    bool is_ascii;
    bool is_decomposed;
} outline;

static bool is_combining_accent(const uint8_t *at) {
    return at[0] == 0xcc || (at[0] == 0xcd && at[1] < 0xb0);
}

// A voicing mark of kana, a letter of a Hangul syllable, Arabic's madda or hamza, a Hebrew point,
// or anything of the scripts from Devanagari to Myanmar, whose vowels and nuktas come apart.
static bool is_part_of_syllable(const uint8_t *at) {
    return (at[0] == 0xe3 && at[1] == 0x82 && (at[2] == 0x99 || at[2] == 0x9a)) ||
           (at[0] == 0xe1 && at[1] >= 0x80 && at[1] <= 0x87) || (at[0] == 0xe0 && at[1] >= 0xa4) ||
           (at[0] == 0xd9 && at[1] >= 0x93 && at[1] <= 0x95) || (at[0] == 0xd6 && at[1] >= 0xb0);
}

static void find_outline(outline *out, const char *name) {
    static const char mark = '\x80';
    size_t length = 0;
    out->is_ascii = true;
    out->is_decomposed = false;
    for (const uint8_t *at = (const uint8_t *)name; *at && length + 1 < sizeof out->name; at++) {
        out->is_ascii &= *at < 0x80;
        out->is_decomposed |= is_combining_accent(at) || is_part_of_syllable(at);
        if (*at < 0x80 && !is_combining_accent(at + 1)) {
            out->name.text[length++] = (char)*at;
        } else if (!length || out->name.text[length - 1] != mark) {
            out->name.text[length++] = mark;
        }
    }
    out->name.text[length] = '\0';
}

void inventory_add(inventory *content, inventory_file file) {
    outline own;
    find_outline(&own, file.name);
    uint32_t unlisted = 0;
    uint32_t *first = gft_map_put(&content->by_name, key_of(file.name));
    uint32_t *first_alike =
        own.is_ascii ? &unlisted : gft_map_put(&content->by_outline, key_of(own.name.text));
    file.next_same_name = first ? *first : 0;
    file.next_same_outline = first_alike ? *first_alike : 0;
    if (first && first_alike && gft_array_push(&content->files, file)) {
        *first = *first_alike = content->files.count;
    } else {
        content->out_of_memory = true;
    }
}

void inventory_require(inventory *content, uint32_t index, inventory_need need) {
    inventory_file *file = &content->files.items[index];
    if (file->need < need && !file->is_excluded && file->place.text) {
        file->need = need;
        content->out_of_memory |= !gft_array_push(&content->waiting, index);
    }
}

// This may take a file with another accent as well, which is better than to miss one.
static bool require_other_form(inventory *content, const char *name) {
    outline wanted, own;
    find_outline(&wanted, name);
    const uint32_t *first = gft_map_get(&content->by_outline, key_of(wanted.name.text));
    bool found = false;
    for (uint32_t at = first ? *first : 0; at;
         at = content->files.items[at - 1].next_same_outline) {
        find_outline(&own, content->files.items[at - 1].name);
        if (own.is_decomposed || wanted.is_decomposed) {
            inventory_require(content, at - 1, NEED_NAMED);
            found = found || !content->files.items[at - 1].is_excluded;
        }
    }
    return found;
}

bool inventory_require_named(inventory *content, const char *name) {
    const uint32_t *first = gft_map_get(&content->by_name, key_of(name));
    bool found = false;
    for (uint32_t at = first ? *first : 0; at; at = content->files.items[at - 1].next_same_name) {
        inventory_require(content, at - 1, NEED_NAMED);
        found = found || !content->files.items[at - 1].is_excluded;
    }
    return found || (content->by_outline.count && require_other_form(content, name));
}

static bool matches(const char *pattern, const char *name) {
    for (; *pattern && *pattern != '%'; pattern++, name++) {
        if (!gft_path_same_letter(*pattern, *name)) {
            return false;
        }
        if (pattern[0] == '/' && !pattern[1]) {
            return true;
        }
    }
    if (!*pattern) {
        return !*name;
    }
    const char *conversion = pattern + 1 + strspn(pattern + 1, "0123456789.*-+#hlzjtI");
    const size_t longest = !*conversion                 ? 0
                           : strchr("diu", *conversion) ? strspn(name, "-0123456789")
                                                        : strlen(name);
    for (size_t taken = 0; *conversion && taken <= longest; taken++) {
        if (matches(conversion + 1, name + taken)) {
            return true;
        }
    }
    return false;
}

// "levels/%d" fixes a folder and "%s.map" an extension, but "%s/%s" would fit every file.
static bool is_specific(const char *pattern) {
    int conversions = 0;
    const char *last = pattern;
    for (const char *at = strchr(pattern, '%'); at; at = strchr(at + 1, '%')) {
        conversions++;
        last = at + 1 + strspn(at + 1, "0123456789.*");
    }
    const char *dot = strrchr(last, '.');
    return conversions <= MOST_CONVERSIONS &&
           (memchr(pattern, '/', strcspn(pattern, "%")) ||
            (conversions && dot && isalpha((unsigned char)dot[1])));
}

void inventory_require_matching(inventory *content, const char *pattern) {
    if (!is_specific(pattern)) {
        return;
    }
    outline wanted, own;
    find_outline(&wanted, pattern);
    for (uint32_t i = 0; i < content->files.count; i++) {
        find_outline(&own, wanted.is_ascii ? "" : content->files.items[i].name);
        if (matches(pattern, content->files.items[i].name) ||
            ((own.is_decomposed || wanted.is_decomposed) &&
             matches(wanted.name.text, own.name.text))) {
            inventory_require(content, i, NEED_POSSIBLE);
        }
    }
}

bool inventory_has_loader(const inventory *content, const char *name) {
    for (uint32_t i = 0; i < content->extensions.count; i++) {
        const char *extension = content->extensions.items[i].text;
        if (gft_path_name(name)[0] != '.' && gft_path_ends_with(name, extension)) {
            return true;
        }
    }
    return false;
}

void inventory_free(inventory *content) {
    gft_array_free(&content->files);
    gft_map_free(&content->by_name);
    gft_map_free(&content->by_outline);
    gft_array_free(&content->waiting);
    gft_array_free(&content->extensions);
}
