// Edits the "extends" of a set file.
#include "new_base.h"

#include <graft/platform.h>

// The way from one absolute folder to another. Without a slash it could be a built-in set's name.
static gft_path way_between(gft_path from, const char *to) {
    gft_path way = {""};
    size_t length = 0;
    while (!gft_path_below(from.text, to)) {
        const size_t before = strlen(from.text);
        if (!gft_path_join(&from, from.text, "..") || strlen(from.text) == before ||
            length + sizeof "../" > sizeof way.text) {
            gft_path_join(&way, "", to); // it is on another drive
            return way;
        }
        length += (size_t)snprintf(way.text + length, sizeof way.text - length, "../");
    }
    (void)snprintf(way.text + length, sizeof way.text - length, "%s%s", length ? "" : "./",
                   gft_path_below(from.text, to));
    return way;
}

// As JSON: a list of the first text, if there is one, and the second. Or the second alone.
static gft_json_text quote(bool as_list, const char *first, const char *second) {
    gft_json_text text = {0};
    gft_json_writer *out = gft_json->open_text(&text, SIZE_MAX);
    if (as_list) {
        gft_json->begin_array(out, NULL);
    }
    if (as_list && first) {
        gft_json->write_text(out, NULL, first);
    }
    gft_json->write_text(out, NULL, second);
    if (as_list) {
        gft_json->end(out);
    }
    gft_json->finish(out, NULL);
    return text;
}

static void add_base(gft_json_draft *draft, const char *way) {
    const gft_json_value root = gft_json_edit->root(draft);
    const gft_json_value extends = gft_json->member(root, "extends");
    const bool is_list = gft_json->kind(extends) == GFT_JSON_ARRAY;
    gft_json_text json = quote(!is_list, gft_json->text(extends), way);
    const char *text = json.items ? json.items : "";
    if (is_list) {
        gft_json_edit->insert(draft, (gft_json_slot){.list = extends}, text);
    } else if (extends) {
        gft_json_edit->assign(draft, extends, text);
    } else {
        gft_json_edit->insert(draft, (gft_json_slot){root, gft_json->first(root), "extends"}, text);
    }
    gft_array_free(&json);
}

bool new_base_prepare(new_base *base, const char *game, const char *folder, gft_error *error) {
    const bool is_folder = gft_platform->entry_kind(game) == GFT_ENTRY_FOLDER;
    gft_path beside;
    gft_file file;
    gft_error cause = {"the path is too long"};
    if (!gft_platform->absolute_path(&base->file, game) ||
        !gft_path_join(&base->file, base->file.text, is_folder ? "graft.json" : ".") ||
        !gft_path_join(&beside, base->file.text, "..") ||
        !gft_platform->read_file(base->file.text, (gft_allocator){0}, &file, &cause)) {
        return gft_fail(error, "cannot read %s: %s; nothing was written", base->file.text,
                        cause.message);
    }
    gft_json_draft *draft = gft_json_edit->open(gft_file_bytes(file), base->file.text, error);
    gft_file_free(&file);
    bool ok = draft && (gft_json->kind(gft_json_edit->root(draft)) == GFT_JSON_OBJECT ||
                        gft_fail(error, "%s is not a set file", base->file.text));
    if (ok) {
        const gft_path way = way_between(beside, folder);
        add_base(draft, way.text);
        ok = gft_json_edit->print(draft, &base->text, error);
    }
    gft_json_edit->close(draft);
    return ok;
}

bool new_base_write(const new_base *base, gft_error *error) {
    gft_error cause;
    const gft_bytes bytes = {(const uint8_t *)base->text.items, base->text.count};
    return gft_platform->write_file(base->file.text, bytes, &cause) ||
           gft_fail(error, "cannot write %s: %s", base->file.text, cause.message);
}

void new_base_free(new_base *base) {
    gft_array_free(&base->text);
}
