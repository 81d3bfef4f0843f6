// Searches what ships for the words that show that a module is needed. A false match only makes
// the bundle larger, so the search knows no format: it looks at every byte of every file.
#include "tools/bundle/bundle.h"

#include <graft/base64.h>

// A shorter word's Base64 would be found in any large file by chance.
enum { SHORTEST_ENCODED_WORD = 6, LONGEST_WORD = 127 };

bool demand_add_word(bundle *b, const bundled_module *module, const char *word) {
    const demand_word added = {gft_names->intern(word), module->name};
    return (added.text.text && gft_array_push(&b->words, added)) ||
           gft_fail(b->error, "out of memory");
}

// Data URIs and saves hold files as Base64, in which a word has a spelling for each of the three
// places where it may begin. The digits at the ends also depend on the bytes around the word.
static bool add_encoded_words(bundle *b, const bundled_module *module, const char *word) {
    const size_t length = strlen(word);
    bool ok = true;
    for (size_t before = 0; ok && length >= SHORTEST_ENCODED_WORD && before < 3; before++) {
        char shifted[LONGEST_WORD + 3], digits[2 * LONGEST_WORD];
        (void)snprintf(shifted, sizeof shifted, "%.*s%s", (int)before, "  ", word);
        gft_base64_encode(gft_bytes_of(shifted), digits);
        digits[(before + length) * 8 / 6] = '\0';
        ok = demand_add_word(b, module, digits + (before * 8 + 5) / 6);
    }
    return ok;
}

bool demand_add_declared_words(bundle *b, const bundled_module *module) {
    const char *list = module->code->desc.shipped_for;
    bool ok = true;
    for (list += strspn(list, " "); ok && *list; list += strspn(list, " ")) {
        char word[LONGEST_WORD + 1];
        (void)snprintf(word, sizeof word, "%.*s", (int)strcspn(list, " "), list);
        ok = demand_add_word(b, module, word) && add_encoded_words(b, module, word);
        list += strcspn(list, " ");
    }
    return ok;
}

static bool begins_with(gft_bytes bytes, const char *word) {
    size_t same = 0;
    while (same < bytes.size && word[same] &&
           gft_path_same_letter(word[same], (char)bytes.data[same])) {
        same++;
    }
    return !word[same];
}

static void note_demand(bundle *b, gft_name module) {
    b->content.out_of_memory |= !name_list_add(&b->demanded, module);
    for (uint32_t i = b->words.count; i-- > 0;) {
        if (b->words.items[i].module.text == module.text) {
            gft_array_remove(&b->words, i);
        }
    }
}

static void search(bundle *b, gft_bytes bytes) {
    enum { CASE_BIT = 'a' - 'A' };
    bool may_begin[256] = {false};
    for (uint32_t i = 0; i < b->words.count; i++) {
        may_begin[(uint8_t)b->words.items[i].text.text[0] | CASE_BIT] = true;
    }
    for (size_t at = 0; b->words.count && at < bytes.size; at++) {
        for (uint32_t i = 0; may_begin[bytes.data[at] | CASE_BIT] && i < b->words.count;) {
            const demand_word word = b->words.items[i++];
            if (begins_with((gft_bytes){bytes.data + at, bytes.size - at}, word.text.text)) {
                note_demand(b, word.module);
                i = 0;
            }
        }
    }
}

void demand_note(bundle *b, gft_bytes bytes, const char *name) {
    search(b, gft_bytes_of(name));
    search(b, bytes);
    gft_file converted = {0};
    if (b->words.count && gft_platform->decode_text(&bytes, (gft_allocator){0}, &converted, NULL)) {
        search(b, gft_file_bytes(converted)); // it is empty unless the file is UTF-16
    }
    gft_file_free(&converted);
}
