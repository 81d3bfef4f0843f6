// The bundle's built-in content: only the files that something in the bundle names.
#include "install/paths.h"
#include "tools/bundle/bundle.h"

enum { SHORTEST_PATH = 4 };

static bool copy_file(bundle *b, const char *file) {
    gft_file content;
    if (!staging_read(b, gft_name_text(path_name(install_paths()->content.text, file)), &content)) {
        return false;
    }
    built_in_note_names(b, gft_file_bytes(content), file);
    demand_note(b, gft_file_bytes(content), file);
    const bool ok =
        staging_add(b, gft_name_text(path_name(BUNDLE_BUILT_IN, file)), gft_file_bytes(content));
    gft_file_free(&content);
    return ok;
}

static bool list_file(const folder_visitor *visitor, gft_name path, bool is_content) {
    if (!is_content || gft_path_below(install_paths()->sets.text, path.text)) {
        return true;
    }
    const char *name = gft_path_below(visitor->root, path.text);
    inventory_add(&visitor->b->content, (inventory_file){.path = path, .name = name});
    return gft_array_push(&visitor->b->unneeded, gft_names->intern(name)) ||
           gft_fail(visitor->b->error, "out of memory");
}

bool built_in_list(bundle *b) {
    return folders_walk(&(folder_visitor){
               .b = b, .root = install_paths()->content.text, .visit = list_file}) &&
           (gft_array_reserve(&b->named, b->unneeded.count) || gft_fail(b->error, "out of memory"));
}

// A word names a file by its path, from a content folder or from the file that it stands in. One
// such as "levels/" or "levels/%d.json" names all that begin as it does. In a library, other bytes
// may come before it.
static void note_word(bundle *b, const char *word, const char *file) {
    gft_path beside = {""};
    const char *slash = strchr(word, '/');
    const size_t fixed = strcspn(word, "%");
    const bool is_pattern =
        slash && slash < word + fixed && (word[fixed] || word[fixed - 1] == '/');
    if (file[0]) {
        gft_path_beside(&beside, file, word);
    }
    for (uint32_t i = b->unneeded.count; i-- > 0;) {
        const gft_name candidate = b->unneeded.items[i];
        if (gft_path_ends_with(word, candidate.text) || strcmp(beside.text, candidate.text) == 0 ||
            (is_pattern && strncmp(word, candidate.text, fixed) == 0)) {
            b->named.items[b->named.count++] = candidate;
            gft_array_remove(&b->unneeded, i);
        }
    }
}

void built_in_note_names(bundle *b, gft_bytes bytes, const char *file) {
    char word[256];
    size_t length = 0;
    for (size_t at = 0; at <= bytes.size; at++) {
        const uint8_t c = at < bytes.size ? bytes.data[at] : 0;
        if (c > ' ' && c < 127 && c != '"' && c != '#' && length + 1 < sizeof word) {
            word[length++] = (char)c;
            continue;
        }
        word[length] = '\0';
        if (length >= SHORTEST_PATH && strpbrk(word, "./")) {
            note_word(b, word, file);
        }
        length = 0;
    }
}

bool built_in_add_set(bundle *b, const char *path) {
    const char *file = gft_path_below(install_paths()->content.text, path);
    return file ? copy_file(b, file) : gft_fail(b->error, "%s is not a built-in set", path);
}

bool built_in_add_named(bundle *b) {
    bool ok = true;
    while (ok && b->named.count) {
        ok = copy_file(b, gft_array_pop(&b->named).text);
    }
    return ok;
}
