// Copies a template's folders, and fills in its placeholders in files and in their names.
#include "template.h"

#include <graft/graft.h>

// A folder of the template that is being copied.
typedef struct folder_copy {
    const char *from;
    const char *to;
    const char *name;
    gft_error *error;
    bool ok;
} folder_copy;

typedef GFT_ARRAY(uint8_t) buffer;

// Appends the bytes, with the placeholders filled in. A zero follows both them and the result.
static bool fill_in(buffer *out, gft_bytes bytes, const char *name) {
    const char *const words[][2] = {{"NEW_GAME", name},
                                    {"GRAFT_PACKAGE", gft_host->package_folder()}};
    bool ok = true;
    for (size_t at = 0; ok && at < bytes.size;) {
        gft_bytes value = {bytes.data + at, 1};
        size_t taken = 1;
        for (size_t i = 0; i < GFT_COUNT(words); i++) {
            if (strncmp((const char *)bytes.data + at, words[i][0], strlen(words[i][0])) == 0) {
                value = gft_bytes_of(words[i][1]);
                taken = strlen(words[i][0]);
            }
        }
        for (size_t i = 0; ok && i < value.size; i++) {
            ok = gft_array_push(out, value.data[i]);
        }
        at += taken;
    }
    return ok && gft_array_push(out, 0) && gft_array_pop(out) == 0;
}

static bool copy_file(const char *from, const char *to, const char *name, gft_error *error) {
    gft_file file;
    gft_error cause = {"out of memory"};
    buffer text = {0};
    const bool was_read = gft_platform->read_file(from, (gft_allocator){0}, &file, &cause);
    const bool ok = was_read && fill_in(&text, gft_file_bytes(file), name) &&
                    gft_platform->write_file(to, (gft_bytes){text.items, text.count}, &cause);
    gft_array_free(&text);
    if (was_read) {
        gft_file_free(&file);
    }
    return ok || gft_fail(error, "cannot write %s: %s", to, cause.message);
}

// Under their real names, hidden files would apply to the template itself.
static void copy_entry(const char *entry, void *context) {
    folder_copy *c = context;
    const bool is_hidden = strncmp(entry, "dot.", strlen("dot.")) == 0;
    gft_path from, to;
    buffer new_name = {0};
    c->ok =
        c->ok &&
        ((fill_in(&new_name, gft_bytes_of(is_hidden ? entry + strlen("dot") : entry), c->name) &&
          gft_path_join(&from, c->from, entry) &&
          gft_path_join(&to, c->to, (const char *)new_name.items)) ||
         gft_fail(c->error, "the path of %s in %s is too long", entry, c->to)) &&
        (gft_platform->entry_kind(from.text) == GFT_ENTRY_FOLDER ? template_copy : copy_file)(
            from.text, to.text, c->name, c->error);
    gft_array_free(&new_name);
}

bool template_copy(const char *from, const char *to, const char *name, gft_error *error) {
    gft_error cause;
    if (!gft_platform->make_folder(to, &cause)) {
        return gft_fail(error, "cannot make %s: %s", to, cause.message);
    }
    folder_copy c = {from, to, name, error, true};
    return gft_platform->list_folder(from, copy_entry, &c)
               ? c.ok
               : gft_fail(error, "the template %s is missing", from);
}
