// Stores unkept edits in the user's data folder, so that neither a crash nor a quit loses them.
#include "editing.h"

enum { RECOVERY_VERSION = 1 };

// The texts are in Base64.
GFT_STRUCT(inspect_stored_draft, (gft_name, file), (gft_json_value, base), (gft_json_value, draft));

typedef struct stored_draft {
    gft_name path;
    uint64_t base, draft;
} stored_draft;
typedef GFT_ARRAY(stored_draft) stored_list;

static bool find_store(gft_path *folder, gft_path *file) {
    char name[256];
    if (!gft_host->set_file() || gft_host->options()->trial || !gft_platform->user_folder(folder)) {
        return false;
    }
    (void)snprintf(name, sizeof name, "%.200s.%08x.json", gft_host->set_name(),
                   (unsigned)gft_hash_text(gft_host->set_file()));
    return gft_path_join(folder, folder->text, "graft-drafts") &&
           gft_path_join(file, folder->text, name);
}

static void list_text(gft_name path, uint64_t text, void *context) {
    (void)gft_array_push((stored_list *)context, (stored_draft){path, .draft = text});
}

static void write_text(gft_json_writer *writer, const char *key, uint64_t text) {
    const gft_bytes bytes = text_bytes(text);
    gft_json_text encoded = {0};
    if (gft_array_resize(&encoded, gft_base64_size(bytes.size))) {
        gft_base64_encode(bytes, encoded.items);
        gft_json->write_text(writer, key, encoded.items);
    } else {
        gft_json->begin_array(writer, key); // which is never ended, and so fails the writer
    }
    gft_array_free(&encoded);
}

static bool write_store(const stored_list *list, gft_error *error) {
    gft_path folder, file;
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        count += list->items[i].base != list->items[i].draft;
    }
    if (!find_store(&folder, &file)) {
        return !count || gft_fail(error, "there is no folder for the user's data");
    }
    if (!count) {
        gft_platform->remove_file(file.text);
        return true;
    }
    gft_json_writer *writer = gft_platform->make_folder(folder.text, error)
                                  ? gft_json->open_writer(file.text, error)
                                  : NULL;
    gft_json->begin_object(writer, NULL);
    inspect_write_number(writer, "version", RECOVERY_VERSION);
    gft_json->begin_array(writer, "drafts");
    for (const stored_draft *stored = list->items; stored < list->items + list->count; stored++) {
        if (stored->base != stored->draft) {
            gft_json->begin_object(writer, NULL);
            gft_json->write(writer, "file", gft_type_of(gft_name), &stored->path);
            write_text(writer, "base", stored->base);
            write_text(writer, "draft", stored->draft);
            gft_json->end(writer);
        }
    }
    gft_json->end(writer);
    gft_json->end(writer);
    return gft_json->finish(writer, error);
}

void recovery_store(void) {
    if (!edits->has_recovered || edits->is_joined || edits->stored_version == edits->version) {
        return;
    }
    stored_list list = {0};
    gft_error error = {"out of memory"};
    bool listed = true;
    stage_preview(list_text, &list);
    for (uint32_t i = 0; listed && i < edits->files.count; i++) {
        const inspect_file *file = &edits->files.items[i];
        uint32_t at = 0;
        while (at < list.count && list.items[at].path.text != file->path.text) {
            at++;
        }
        listed = at < list.count ||
                 gft_array_push(&list, (stored_draft){file->path, .draft = file->draft});
        if (listed) {
            list.items[at].base = file->base;
        }
    }
    if (!listed || !write_store(&list, &error)) {
        gft_log_warning("the unkept edits would be lost in a crash: %s", error.message);
    }
    gft_array_free(&list);
    edits->stored_version = edits->version;
}

static bool read_text(gft_json_value node, uint64_t *text, gft_error *error) {
    const char *encoded = gft_json->text(node);
    size_t size = encoded ? strlen(encoded) : 0;
    GFT_ARRAY(uint8_t) bytes = {0};
    const bool read =
        (size && gft_array_resize(&bytes, size) && gft_base64_decode(encoded, bytes.items, &size)
             ? text_add((gft_bytes){bytes.items, size}, text, error)
             : gft_fail(error, "a text in it is damaged"));
    gft_array_free(&bytes);
    return read;
}

// Opening the file again merges into the draft what has been saved since.
static bool recover_draft(const gft_json_document *document, gft_json_value node,
                          gft_error *error) {
    inspect_stored_draft stored = {0};
    uint64_t base = 0, draft = 0;
    if (!gft_json->read(&(gft_json_reader){.document = document}, node,
                        gft_type_of(inspect_stored_draft), &stored, error) ||
        !read_text(stored.base, &base, error) || !read_text(stored.draft, &draft, error)) {
        return false;
    }
    inspect_file *file = stored.file.text && gft_path_root(stored.file.text)
                             ? file_open(stored.file.text, error)
                             : NULL;
    if (!file || file->draft != file->base) {
        return gft_fail(error, "the draft of \"%s\" cannot be taken up",
                        gft_name_text(stored.file));
    }
    const uint64_t disk = file->base;
    file->base = base;
    file->draft = draft;
    if (!file_open(stored.file.text, error)) {
        return false;
    }
    if (file->draft != file->base) {
        gft_log_info("the edits of %s that an earlier run did not keep are back",
                     file_title(file->path));
    }
    return step_note_file(
        (inspect_file_change){file->path, {disk, file->draft}, {file->base, file->base}}, error);
}

void recovery_begin(void) {
    gft_path folder, path, copy;
    gft_file stored = {0};
    gft_error error;
    const bool is_first = !edits->has_recovered;
    edits->has_recovered = true;
    if (!is_first || !find_store(&folder, &path) ||
        !gft_platform->read_file(path.text, (gft_allocator){0}, &stored, NULL)) {
        return;
    }
    gft_json_document *document = gft_json->parse(gft_file_bytes(stored), path.text, &error);
    bool recovered = document && gft_json->check_version(document, RECOVERY_VERSION, &error);
    for (gft_json_value node =
             recovered ? gft_json->first(gft_json->member(gft_json->root(document), "drafts"))
                       : NULL;
         node; node = gft_json->next(node)) {
        gft_error cause;
        recovered =
            (recover_draft(document, node, &cause) || gft_fail(&error, "%s", cause.message)) &&
            recovered;
    }
    if (!recovered) {
        const bool is_copied =
            gft_platform->keep_copy(path.text, ".unread", gft_file_bytes(stored), &copy, NULL);
        gft_log_error("not all unkept edits of an earlier run are back: %s%s%s", error.message,
                      is_copied ? "; they are in " : "", is_copied ? copy.text : "");
    }
    gft_json->close(document);
    gft_file_free(&stored);
    step_close(edits->open.files.count ? gft_names->intern("recover") : (gft_name){0});
}
