// The tuning module. Each file is a resource, whose loader reads it as the struct that was asked
// for. The resource module thus provides hot reload, the last good version, and references.
#include <graft/graft.h>

#include <stdlib.h>

enum { TUNING_VERSION = 1 };

GFT_STRUCT(tuning_value, (foreign(const gft_type), type), (foreign(void), data));
GFT_RESOURCE(tuning_file, tuning_value);

GFT_STRUCT(tuning_entry,
    (tuning_file, file),
    (gft_name, path),
    (foreign(const gft_type), type), // the latest
    // The last value, migrated to `type`. It serves until the file has been read again as `type`.
    (tuning_value, converted),
    (uint32_t, converted_version), // of the file
    (bool, awaits_reload),         // to be read as `type`, once no frames are being run again
    (bool, mismatch_logged));

// A keyframe lists the files that have been asked for. Recordings hold these two structs.
GFT_STRUCT(tuning_listed, (gft_name, path), (gft_name, type));
GFT_STRUCT(tuning_capture, (array(tuning_listed), files));

// A file that was first asked for in a parallel loop, where it cannot be loaded as a resource.
GFT_STRUCT(tuning_deferred_load,
    (gft_name, path),
    (tuning_value, early), // read at once, except for its handles
    (bool, lacks_handles));

GFT_STATE(tuning_state, tuning,
    (map(tuning_entry), entries), // by the path's hash
    (array(tuning_deferred_load), deferred), // under the lock
    (array(tuning_value), expiring), // early readings, which last until the frame ends
    (foreign(gft_lock), lock),
    (foreign(const gft_type), first_type)); // of the file that is being asked for the first time

static const gft_type *type_wanted_of(gft_handle file) {
    for (uint32_t slot = 0; slot < tuning->entries.capacity; slot++) {
        if (gft_map_used(&tuning->entries, slot) &&
            gft_same(tuning->entries.items[slot].file, file)) {
            return tuning->entries.items[slot].type;
        }
    }
    return tuning->first_type;
}

static bool make_value(gft_load *load, const gft_type *type) {
    tuning_value *value = gft_new(load->allocator, tuning_value, 1);
    void *data = type ? gft_allocate(load->allocator, type->size, type->alignment) : NULL;
    if (!value || (type && !data)) {
        return gft_fail(&load->error, "out of memory");
    }
    *value = (tuning_value){type, type ? memcpy(data, type->defaults, type->size) : NULL};
    load->data = value;
    return true;
}

static bool make_placeholder(gft_load *load) {
    return make_value(load, NULL);
}

// A struct with a `version` of its own numbers its files as it likes.
static bool check_version(gft_json_document *document, const gft_type *type, gft_error *error) {
    for (uint32_t i = 0; i < type->count; i++) {
        if (strcmp(type->fields[i].name, "version") == 0) {
            return true;
        }
    }
    return gft_json->check_version(document, TUNING_VERSION, error);
}

static bool load_file(gft_load *load) {
    const gft_type *type = type_wanted_of(load->resource);
    gft_json_document *document = gft_json->parse(load->bytes, load->path, &load->error);
    const gft_json_reader reader = {
        .document = document, .allocator = load->allocator, .holder = load->resource};
    const bool ok =
        document && make_value(load, type) &&
        (!type || (check_version(document, type, &load->error) &&
                   gft_json->read(&reader, gft_json->root(document), type,
                                  ((const tuning_value *)load->data)->data, &load->error)));
    gft_json->close(document);
    return ok;
}

static void free_value(tuning_value value) {
    if (value.data) {
        gft_types->release(value.type, value.data, 1);
        gft_memory->release(gft_memory->heap(), value.data, value.type->size,
                            value.type->alignment);
    }
}

static void convert_value(tuning_entry *entry) {
    const gft_type *type = entry->type;
    const tuning_value *read = tuning_file_get(entry->file);
    free_value(entry->converted);
    entry->converted = (tuning_value){type, NULL};
    entry->converted_version = gft_resource->info(gft_handle_of(entry->file)).version;
    void *data = read && read->type && read->type->name == type->name
                     ? gft_allocate(gft_memory->heap(), type->size, type->alignment)
                     : NULL;
    if (data && gft_types->convert(type, data, read->type, read->data, 1)) {
        entry->converted.data = data;
    } else if (data) {
        gft_memory->release(gft_memory->heap(), data, type->size, type->alignment);
    }
}

// The timeline may put back a version that was read as another layout, or that needs no reload.
static void follow_file(tuning_entry *entry) {
    const tuning_value *read = tuning_file_get(entry->file);
    const gft_resource_info info = gft_resource->info(gft_handle_of(entry->file));
    const gft_time *time = gft_frame->time();
    if (read && read->type == entry->type && info.state == GFT_RESOURCE_READY) {
        entry->awaits_reload = false;
        return;
    }
    if (read && read->type != entry->type && entry->converted_version != info.version) {
        convert_value(entry);
        entry->awaits_reload |= info.state == GFT_RESOURCE_READY;
    }
    if (entry->awaits_reload && (time->looping || !(time->resimulating || time->held))) {
        entry->awaits_reload = false;
        gft_resource->reload(gft_handle_of(entry->file));
    }
}

static void change_type(tuning_entry *entry, const gft_type *type) {
    entry->type = type;
    entry->awaits_reload = true;
    convert_value(entry);
    follow_file(entry);
}

typedef struct request {
    const char *path;
    tuning_file file;
} request;

static void load_as_self(void *context) {
    request *r = context;
    r->file = tuning_file_load(r->path);
}

static tuning_entry *add_entry(const gft_type *type, const char *path) {
    request r = {.path = path};
    tuning->first_type = type;
    gft_host->run_as(gft_self, load_as_self, &r);
    tuning->first_type = NULL;
    tuning_entry *entry = gft_map_put(&tuning->entries, gft_hash_text(path));
    if (entry) {
        *entry = (tuning_entry){.file = r.file, .path = gft_names->intern(path), .type = type};
        const tuning_value *read = tuning_file_get(r.file);
        if (read && read->type != type &&
            gft_resource->info(gft_handle_of(r.file)).state == GFT_RESOURCE_READY) {
            change_type(entry, type); // it came from the cache
        }
    }
    return entry;
}

static void note_handle(gft_json_value node, GFT_UNUSED const char *cause, void *pending) {
    ((tuning_deferred_load *)pending)->lacks_handles |= gft_json->kind(node) == GFT_JSON_TEXT;
}

static bool read_content(const char *path, gft_file *file) {
    gft_path whole;
    const char *folder = NULL;
    bool found = false;
    for (uint32_t i = 0; !found && (folder = gft_host->content_folder(i)); i++) {
        found = gft_path_join(&whole, folder, path) &&
                gft_platform->read_file(whole.text, (gft_allocator){0}, file, NULL);
    }
    return found;
}

// Errors in the file are left for its loader to report.
static void read_early(tuning_deferred_load *pending) {
    const gft_type *type = pending->early.type;
    gft_file file;
    if (!read_content(pending->path.text, &file)) {
        return;
    }
    gft_json_document *document = gft_json->parse(gft_file_bytes(file), pending->path.text, NULL);
    const gft_json_reader reader = {.struct_size = sizeof reader,
                                    .document = document,
                                    .on_misfit = note_handle,
                                    .context = pending};
    pending->early.data = document && check_version(document, type, NULL)
                              ? gft_allocate(gft_memory->heap(), type->size, type->alignment)
                              : NULL;
    if (pending->early.data) {
        gft_error error;
        gft_json->read(&reader, gft_json->root(document), type,
                       memcpy(pending->early.data, type->defaults, type->size), &error);
    }
    gft_json->close(document);
    gft_file_free(&file);
}

static const void *defer_load(const gft_type *type, const char *path) {
    const gft_name name = gft_names->intern(path);
    gft_platform->lock(tuning->lock);
    uint32_t i = 0;
    while (i < tuning->deferred.count && tuning->deferred.items[i].path.text != name.text) {
        i++;
    }
    if (name.text && i == tuning->deferred.count &&
        gft_array_push(&tuning->deferred,
                       (tuning_deferred_load){.path = name, .early.type = type})) {
        read_early(&tuning->deferred.items[i]);
    }
    const tuning_value early =
        i < tuning->deferred.count ? tuning->deferred.items[i].early : (tuning_value){0};
    gft_platform->unlock(tuning->lock);
    return early.data && early.type == type ? early.data : type->defaults;
}

static int by_path(const void *a, const void *b) {
    return strcmp(((const tuning_deferred_load *)a)->path.text,
                  ((const tuning_deferred_load *)b)->path.text);
}

// Sorted, so that no thread decides the order in which they load.
static void run_deferred_loads(void) {
    if (tuning->deferred.count) {
        qsort(tuning->deferred.items, tuning->deferred.count, sizeof(tuning_deferred_load),
              by_path);
    }
    while (tuning->deferred.count) {
        const tuning_deferred_load pending = gft_array_pop(&tuning->deferred);
        (void)gft_array_push(&tuning->expiring, pending.early); // else it is safer left than freed
        if (!gft_map_get(&tuning->entries, gft_hash_text(pending.path.text))) {
            add_entry(pending.early.type, pending.path.text);
        }
        if (pending.lacks_handles) {
            gft_log_warning("%s was first asked for in a parallel system, which cannot load the "
                            "resources that it names; ask for it in `attach` too",
                            pending.path.text);
        }
    }
}

static void free_expired(void) {
    while (tuning->expiring.count) {
        free_value(gft_array_pop(&tuning->expiring));
    }
}

static const void *get(const gft_type *type, const char *path) {
    GFT_ASSERT(type->kind == GFT_KIND_STRUCT);
    tuning_entry *entry = gft_map_get(&tuning->entries, gft_hash_text(path));
    if (!entry && gft_in_shared_loop()) {
        return defer_load(type, path);
    }
    if (!entry) {
        entry = add_entry(type, path);
    } else if (entry->type->name != type->name && !gft_in_shared_loop() &&
               !entry->mismatch_logged) {
        gft_log_error("%s is read as %s, and cannot also be %s", path, entry->type->name,
                      type->name);
        entry->mismatch_logged = true;
    }
    const tuning_value *read = entry ? tuning_file_get(entry->file) : NULL;
    if (read && read->type && read->type->name == type->name &&
        read->type->layout == type->layout) {
        return read->data;
    }
    return entry && entry->converted.type == type && entry->converted.data ? entry->converted.data
                                                                           : type->defaults;
}

static bool file_at(uint32_t index, gft_handle *file, const gft_type **type) {
    for (uint32_t slot = 0; slot < tuning->entries.capacity; slot++) {
        if (gft_map_used(&tuning->entries, slot) && index-- == 0) {
            *file = gft_handle_of(tuning->entries.items[slot].file);
            *type = tuning->entries.items[slot].type;
            return true;
        }
    }
    return false;
}

static void update_types(void) {
    for (uint32_t slot = 0; slot < tuning->entries.capacity; slot++) {
        tuning_entry *entry = &tuning->entries.items[slot];
        const gft_type *type =
            gft_map_used(&tuning->entries, slot) ? gft_types->find(entry->type->name, NULL) : NULL;
        if (type && type != entry->type) {
            change_type(entry, type);
        }
    }
}

static void finish_reloads(void) {
    run_deferred_loads();
    for (uint32_t slot = 0; slot < tuning->entries.capacity; slot++) {
        if (gft_map_used(&tuning->entries, slot)) {
            follow_file(&tuning->entries.items[slot]);
        }
    }
}

static bool capture(void *value) {
    tuning_capture *taken = value;
    bool listed = true;
    for (uint32_t slot = 0; listed && slot < tuning->entries.capacity; slot++) {
        const tuning_entry *entry = &tuning->entries.items[slot];
        listed = !gft_map_used(&tuning->entries, slot) ||
                 gft_array_push(&taken->files, (tuning_listed){entry->path, {entry->type->name}});
    }
    return listed;
}

// In another process, a parallel system would otherwise be the first to ask. An absolute path from
// there is not trusted.
static void restore(const void *value) {
    const tuning_capture *taken = value;
    for (uint32_t i = 0; i < taken->files.count; i++) {
        const char *path = gft_name_text(taken->files.items[i].path);
        const gft_type *type = gft_types->find(gft_name_text(taken->files.items[i].type), NULL);
        if (type && !gft_path_root(path) && !gft_map_get(&tuning->entries, gft_hash_text(path))) {
            add_entry(type, path);
        }
    }
}

static void init(void) {
    tuning->lock = gft_platform->create_lock();
    if (!tuning->lock) {
        gft_module_fail("out of memory");
    }
}

static void attach(void) {
    gft_resource->loader(&(gft_loader){.name = "tuning",
                                       .type = gft_type_of(tuning_file),
                                       .extensions = ".json",
                                       .load = load_file,
                                       .placeholder = make_placeholder});
    gft_frame->bracket(GFT_PHASE_RELOAD, "update_types", update_types, finish_reloads);
    gft_frame->bracket(GFT_PHASE_STEP, "run_deferred_loads", NULL, run_deferred_loads);
    gft_frame->hook(GFT_PHASE_RESET, "free_expired", free_expired);
    gft_capture->participant(&(gft_participant){.struct_size = sizeof(gft_participant),
                                                .type = gft_type_of(tuning_capture),
                                                .capture = capture,
                                                .restore = restore,
                                                .from = GFT_CAPTURE_KEYFRAME,
                                                .unchecked = true});
}

static void shutdown(void) {
    gft_platform->destroy_lock(tuning->lock);
    free_expired();
    while (tuning->deferred.count) {
        free_value(gft_array_pop(&tuning->deferred).early);
    }
    for (uint32_t slot = 0; slot < tuning->entries.capacity; slot++) {
        if (gft_map_used(&tuning->entries, slot)) {
            free_value(tuning->entries.items[slot].converted);
        }
    }
}

static const gft_tuning_api api = {.get = get, .file_at = file_at};

GFT_MODULE(tuning, provides(tuning, api), uses(resource), uses(json), uses(types), uses(memory),
           uses(frame), uses(jobs), uses(platform), uses(capture), state(tuning), init, attach,
           shutdown, not_saved);
