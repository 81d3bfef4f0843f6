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

void inventory_add(inventory *content, inventory_file file) {
    uint32_t *first = gft_map_put(&content->by_name, key_of(file.name));
    file.next_same_name = first ? *first : 0;
    if (first && gft_array_push(&content->files, file)) {
        *first = content->files.count;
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

bool inventory_require_named(inventory *content, const char *name) {
    const uint32_t *first = gft_map_get(&content->by_name, key_of(name));
    bool found = false;
    for (uint32_t at = first ? *first : 0; at; at = content->files.items[at - 1].next_same_name) {
        inventory_require(content, at - 1, NEED_NAMED);
        found = found || !content->files.items[at - 1].is_excluded;
    }
    return found;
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
    for (uint32_t i = 0; i < content->files.count; i++) {
        if (matches(pattern, content->files.items[i].name)) {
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
    gft_array_free(&content->waiting);
    gft_array_free(&content->extensions);
}
