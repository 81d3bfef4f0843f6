// The drafts of files: it loads them in place of the files, merges into them what is saved
// elsewhere, and writes them.
#include "editing.h"

gft_bytes text_bytes(uint64_t text) {
    const inspect_text *kept = gft_map_get(&edits->texts, text);
    return kept && kept->bytes.count ? (gft_bytes){kept->bytes.items, kept->bytes.count}
                                     : gft_bytes_of("");
}

bool text_add(gft_bytes bytes, uint64_t *text, gft_error *error) {
    *text = gft_hash_bytes(bytes.data, bytes.size) | 1;
    inspect_text *kept = gft_map_put(&edits->texts, *text);
    if (!kept || (kept->bytes.count != bytes.size && !gft_array_resize(&kept->bytes, bytes.size))) {
        return edit_out_of_memory(error);
    }
    if (bytes.size) {
        memmove(kept->bytes.items, bytes.data, bytes.size);
    }
    return true;
}

const char *file_title(gft_name path) {
    const char *below = NULL, *folder;
    for (uint32_t i = 0; !below && (folder = gft_host->content_folder(i)) != NULL; i++) {
        below = gft_path_below(folder, path.text);
    }
    return below ? below : path.text;
}

bool text_rebase(gft_name path, const uint64_t from_and_to[2], uint64_t onto, uint64_t *result,
                 gft_error *error) {
    const uint64_t from = from_and_to[0], to = from_and_to[1];
    *result = from == to ? onto : to;
    if (from == to || onto == from || onto == to) {
        return true;
    }
    if (!from || !to || !onto) {
        return gft_fail(error, "%s has been %s meanwhile", file_title(path),
                        !onto  ? "removed"
                        : from ? "changed"
                               : "made");
    }
    gft_json_draft *drafts[3] = {0};
    const uint64_t texts[] = {onto, from, to};
    bool merged = true;
    for (size_t i = 0; merged && i < GFT_COUNT(texts); i++) {
        drafts[i] = gft_json_edit->open(text_bytes(texts[i]), file_title(path), error);
        merged = drafts[i] != NULL;
    }
    gft_json_text bytes = {0};
    merged = merged && gft_json_edit->merge(drafts[0], drafts[1], drafts[2], error) &&
             gft_json_edit->print(drafts[0], &bytes, error) &&
             text_add((gft_bytes){(const uint8_t *)bytes.items, bytes.count}, result, error);
    gft_array_free(&bytes);
    for (size_t i = 0; i < GFT_COUNT(drafts); i++) {
        gft_json_edit->close(drafts[i]);
    }
    return merged;
}

static bool read_disk(gft_name path, uint64_t *text, gft_error *error) {
    *text = 0;
    if (gft_platform->entry_kind(path.text) == GFT_ENTRY_MISSING) {
        return true;
    }
    gft_file file;
    gft_error cause;
    if (!gft_platform->read_file(path.text, (gft_allocator){0}, &file, &cause)) {
        return gft_fail(error, "cannot read %s: %s", path.text, cause.message);
    }
    const bool added = text_add(gft_file_bytes(file), text, error);
    gft_file_free(&file);
    return added;
}

bool file_has_loaded(gft_name path, gft_error *error) {
    for (gft_handle at = {0}; gft_resource && (at = gft_resource->next(at), !gft_is_null(at));) {
        const gft_resource_info info = gft_resource->info(at);
        if (info.file == path.text && info.error) {
            return gft_fail(error, "%s", info.error);
        }
    }
    return true;
}

// The set is no resource, and the runtime follows it as it would a save.
static bool show(inspect_file *file, gft_error *error) {
    const gft_name path = file->path;
    const bool is_new = file->shown != file->draft;
    const bool is_set = gft_host->set_file() && strcmp(gft_host->set_file(), path.text) == 0;
    const bool stands_in = file->draft != file->base && file->draft;
    if (!gft_watch->stand_in(path.text, stands_in ? text_bytes(file->draft) : (gft_bytes){0},
                             is_set && is_new && file->shown)) {
        return edit_out_of_memory(error);
    }
    file->shown = file->draft;
    edits->version++;
    if (is_new && !is_set && gft_resource) {
        gft_resource->reload_now(path.text);
    }
    if (is_new && !is_set && gft_scene_files) {
        gft_scene_files->follow();
    }
    return true;
}

static bool follow_disk(inspect_file *file, gft_error *error) {
    uint64_t disk, merged;
    gft_error conflict = {""};
    file->has_changed = false;
    if (!read_disk(file->path, &disk, error)) {
        return false;
    }
    const bool is_new = disk != file->base || file->shown != file->draft || file->conflict.text;
    if (text_rebase(file->path, (const uint64_t[]){file->base, file->draft}, disk, &merged,
                    &conflict)) {
        file->base = disk;
        file->draft = merged;
    }
    const gft_name former = file->conflict;
    file->conflict = gft_names->intern(conflict.message);
    if (file->conflict.text && file->conflict.text != former.text) {
        gft_log_warning("the edits of %s cannot be kept: %s", file_title(file->path),
                        conflict.message);
    }
    return !is_new || show(file, error);
}

inspect_file *file_open(const char *path, gft_error *error) {
    const gft_name name = gft_names->intern(path);
    uint32_t i = 0;
    while (i < edits->files.count && edits->files.items[i].path.text != name.text) {
        i++;
    }
    if (!name.text ||
        (i == edits->files.count && !gft_array_push(&edits->files, (inspect_file){.path = name}))) {
        edit_out_of_memory(error);
        return NULL;
    }
    return follow_disk(&edits->files.items[i], error) ? &edits->files.items[i] : NULL;
}

bool file_put_draft(inspect_file *file, uint64_t draft, gft_error *error) {
    const uint64_t former = file->draft;
    const bool was_good = file_has_loaded(file->path, NULL);
    file->draft = draft;
    if (draft == former ||
        (show(file, error) && (!was_good || !draft || file_has_loaded(file->path, error)))) {
        return true;
    }
    file->draft = former;
    show(file, NULL);
    return false;
}

bool file_write(inspect_file *file, uint64_t text, gft_error *error) {
    gft_error cause;
    if (file->conflict.text) {
        return gft_fail(error, "%s; undo that change there, or revert this one",
                        file->conflict.text);
    }
    if (text == file->base) {
        return true;
    }
    if (!text) {
        gft_platform->remove_file(file->path.text);
    } else if (!gft_platform->write_file(file->path.text, text_bytes(text), &cause)) {
        return gft_fail(error, "cannot write %s: %s", file->path.text, cause.message);
    }
    file->base = text;
    return show(file, error);
}

bool file_discard_draft(inspect_file *file, gft_error *error) {
    file->draft = file->base;
    return follow_disk(file, error) && show(file, error);
}

GFT_LISTENER(note_changed_draft, gft_file_change, change) {
    for (uint32_t i = 0; i < edits->files.count; i++) {
        edits->files.items[i].has_changed |= edits->files.items[i].path.text == change->path.text;
    }
}

// A file with no draft is followed by its resources themselves.
void files_follow_disk(void) {
    for (uint32_t i = 0; i < edits->files.count; i++) {
        inspect_file *file = &edits->files.items[i];
        gft_error error;
        if (file->has_changed && file->draft != file->base && !follow_disk(file, &error)) {
            gft_log_error("%s", error.message);
        }
    }
}

void files_attach(void) {
    gft_events->listen(&note_changed_draft);
}

void files_free(void) {
    for (uint32_t i = 0; i < edits->files.count; i++) {
        const inspect_file *file = &edits->files.items[i];
        gft_watch->stand_in(file->path.text, (gft_bytes){0}, file->draft != file->base);
    }
}
