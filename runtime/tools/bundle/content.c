// Chooses and copies the set's own content, and lists what it leaves out. A folder that is meant
// for content ships whole, but a project's folder gives only what the game can load or names.
#include "files/output_kinds.h"
#include "install/paths.h"
#include "platform/files.h"
#include "tools/bundle/bundle.h"

#include <graft/log.h>

// A subfolder with more files than this, of which none ships, is listed as one line.
enum { MOST_LISTED_IN_FOLDER = 20, LARGEST_KEY_FILE = 64 << 10 };

static bool add_to_inventory(const folder_visitor *visitor, gft_name path, bool is_content) {
    inventory *content = &visitor->b->content;
    const bool is_the_bundle = strcmp(path.text, visitor->b->folder.text) == 0;
    if (!is_the_bundle) {
        inventory_add(content, (inventory_file){.path = path,
                                                .name = gft_path_below(visitor->root, path.text),
                                                .place = visitor->place,
                                                .in_project = visitor->is_project,
                                                .is_excluded = !is_content});
    }
    return !content->out_of_memory || gft_fail(visitor->b->error, "out of memory");
}

bool content_list_folder(bundle *b, const char *folder, const char *place) {
    folder_visitor visitor = {
        .b = b, .root = folder, .visit = add_to_inventory, .place = gft_names->intern(place)};
    for (uint32_t i = 0; i < b->set_files.count; i++) {
        visitor.is_project |= gft_path_below(folder, b->set_files.items[i].text) != NULL;
    }
    return (name_list_add(&b->content_places, visitor.place) ||
            gft_fail(b->error, "out of memory")) &&
           folders_walk(&visitor);
}

static bool is_core_dump(gft_bytes bytes) {
    enum { ELF_TYPE_AT = 16, ELF_CORE = 4 };
    return bytes.size > ELF_TYPE_AT &&
           ((memcmp(bytes.data, "\177ELF", 4) == 0 && bytes.data[ELF_TYPE_AT] == ELF_CORE) ||
            memcmp(bytes.data, "MDMP", 4) == 0);
}

// The bytes of a file that was read whole are followed by a zero.
static bool is_private_key(gft_bytes bytes) {
    return bytes.size <= LARGEST_KEY_FILE &&
           (strstr((const char *)bytes.data, "PRIVATE KEY-----") ||
            strstr((const char *)bytes.data, "PRIVATE KEY BLOCK-----"));
}

// Dumps and screenshots are not among these, since they serve as levels and textures too.
static bool is_left_by_a_run(gft_bytes bytes) {
    return output_kind_matches(GFT_OUTPUT_SAVE, bytes) ||
           output_kind_matches(GFT_OUTPUT_RECORDING, bytes) ||
           output_kind_matches(GFT_OUTPUT_EVENTS, bytes) ||
           output_kind_matches(GFT_OUTPUT_TRACE, bytes);
}

// Code names the saves that it writes, so being named does not make one in a project's folder
// content.
static bool may_ship(const inventory_file *file, gft_bytes bytes) {
    const bool is_named = file->need == NEED_NAMED;
    return !is_core_dump(bytes) && (is_named || !is_private_key(bytes)) &&
           ((is_named && !file->in_project) || !is_left_by_a_run(bytes));
}

static bool consider(bundle *b, inventory_file *file) {
    gft_file content;
    if (file->is_shipped || !staging_read(b, file->path.text, &content)) {
        return file->is_shipped;
    }
    const gft_bytes bytes = gft_file_bytes(content);
    bool ok = true;
    if (may_ship(file, bytes)) {
        file->is_shipped = true;
        built_in_note_names(b, bytes, file->name);
        demand_note(b, bytes, file->name);
        references_in_file(b, file, bytes);
        ok = staging_add(b, gft_name_text(path_name(file->place.text, file->name)), bytes);
    }
    gft_file_free(&content);
    return ok;
}

// A set's content folder must exist, and archives lose empty ones.
static bool keep_folder(bundle *b, gft_name place) {
    const char *staged = gft_name_text(path_name(b->staging.text, place.text));
    return os_file_status(staged).kind != GFT_ENTRY_MISSING ||
           staging_add(b, gft_name_text(path_name(place.text, "empty")), gft_bytes_of(""));
}

bool content_add(bundle *b) {
    inventory *content = &b->content;
    for (uint32_t i = 0; i < content->files.count; i++) {
        const inventory_file *file = &content->files.items[i];
        if (!file->in_project || inventory_has_loader(content, file->name)) {
            inventory_require(content, i, NEED_POSSIBLE);
        }
    }
    bool ok = true;
    for (uint32_t next = 0; ok && next < content->waiting.count; next++) {
        ok = consider(b, &content->files.items[content->waiting.items[next]]);
    }
    for (uint32_t i = 0; ok && i < b->content_places.count; i++) {
        ok = keep_folder(b, b->content_places.items[i]);
    }
    return ok && (!content->out_of_memory || gft_fail(b->error, "out of memory"));
}

// The number of files from `first` on that lie in its top subfolder, or 0 if one of them ships.
static uint32_t count_unshipped_folder(const inventory *content, uint32_t first, size_t length) {
    const char *folder = content->files.items[first].path.text;
    if (first && strncmp(content->files.items[first - 1].path.text, folder, length) == 0) {
        return 0;
    }
    uint32_t end = first;
    for (; end < content->files.count &&
           strncmp(content->files.items[end].path.text, folder, length) == 0;
         end++) {
        if (content->files.items[end].is_shipped) {
            return 0;
        }
    }
    return end - first;
}

void content_report_left_out(const bundle *b) {
    const inventory *content = &b->content;
    bool has_unnamed = false;
    for (uint32_t i = 0; i < content->files.count; i++) {
        const inventory_file *file = &content->files.items[i];
        if (file->is_shipped || !file->place.text) {
            continue;
        }
        has_unnamed |= !file->is_excluded;
        const char *slash = strchr(file->name, '/');
        const size_t length = slash ? (size_t)(slash + 1 - file->path.text) : 0;
        const uint32_t count = slash ? count_unshipped_folder(content, i, length) : 0;
        if (count > MOST_LISTED_IN_FOLDER) {
            gft_log_info("left out %.*s (%u files)", (int)length, file->path.text, count);
            i += count - 1;
        } else {
            gft_log_info("left out %s", file->path.text);
        }
    }
    if (has_unnamed) {
        gft_log_info(
            "if the game needs one of those, put it in a folder of its own that the set "
            "lists under \"content\", and name it in a module, a setting or a content file");
    }
}
