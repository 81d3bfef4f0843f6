// Gives the asker a reference to a resource, and has it loaded if it is new.
#include "requests.h"

// Data that is there is replaced only between frames. A saved file is then loaded before its turn,
// so that its user never meets the outdated one.
static void bring_up_to_date(gft_handle handle, bool is_new, resource_load_mode mode) {
    resource_entry *entry = resource_entry_of(handle);
    if (mode == RESOURCE_BACKGROUND && !entry->was_ready) {
        if (is_new) {
            resource_enqueue(handle, RESOURCE_FIRST_REQUEST);
        }
        return;
    }
    entry->queued |= is_new;
    if (!entry->current.data || gft_frame->time()->phase == GFT_PHASE_RELOAD) {
        resource_complete(handle, mode == RESOURCE_BACKGROUND ? RESOURCE_BLOCKING : mode);
    }
}

// "FILE#label" leads to its resource only once FILE has loaded.
static void load_outer(resource_origin origin, const gft_type *type, const char *path) {
    const char *label = type && path ? strrchr(path, '#') : NULL;
    if (!label) {
        return;
    }
    gft_path file;
    (void)snprintf(file.text, sizeof file.text, "%.*s", (int)(label - path), path);
    const gft_type *outer_type = resource_outer_type(type, file.text);
    resource_identity outer;
    if (!outer_type || !resource_identify(origin, outer_type, file.text, &outer, NULL)) {
        return;
    }
    if (resource_entry_of(outer.handle)->real_file.text) {
        bring_up_to_date(outer.handle, outer.is_new, RESOURCE_BLOCKING);
    }
    resource_request_sweep();
}

static gft_handle request_for_caller(resource_origin origin, const gft_type *type, const char *path,
                                     resource_load_mode mode, gft_error *error) {
    resource_identity found;
    load_outer(origin, type, path);
    if (!resource_identify(origin, type, path, &found, error)) {
        return (gft_handle){0};
    }
    if (found.warning.message[0]) {
        gft_log_warning("%s", found.warning.message);
    }
    if (!resource_hold(found.handle)) {
        gft_fail(error, "out of memory");
        return (gft_handle){0};
    }
    resource_entry_of(found.handle)->depth = 0;
    bring_up_to_date(found.handle, found.is_new, mode);
    return found.handle;
}

static uint64_t use_key(const gft_type *type, const char *path) {
    return gft_hash_add(gft_hash_text(type ? type->name : ""), gft_hash_text(path ? path : ""));
}

// A resource whose loader needs the main thread anyway is loaded at once. So is a level
// that a scene uses, so that a scene can look into all of its prefabs.
static resource_load_mode mode_for_use(gft_handle holder, gft_handle used) {
    const resource_task *task = resource_entry_of(holder)->task;
    if (!task || !task->in_loader || task->mode == RESOURCE_BLOCKING) {
        return RESOURCE_BLOCKING;
    }
    const resource_entry *entry = resource_entry_of(used);
    const resource_loader *loader =
        resource_loader_at(resource_choose_loader(entry->type, entry->path.text, (gft_bytes){0}));
    const bool is_level =
        loader && loader->embeds &&
        resource_type_key(entry->type) == resource_type_key(resource_entry_of(holder)->type);
    return loader && loader->decodes && !is_level ? RESOURCE_BACKGROUND : RESOURCE_SHALLOW;
}

// If `holder` is being loaded from a package, the name of what it used under this key; else NULL.
static const char *packaged_use(gft_handle holder, uint64_t key) {
    const resource_entry *entry = resource_entry_of(holder);
    for (uint32_t i = 0; entry->task && entry->task->from_package && i < entry->package.uses.count;
         i++) {
        if (entry->package.uses.items[i].key == key) {
            return entry->package.uses.items[i].name.text;
        }
    }
    return NULL;
}

// A scene names one model thousands of times, and only the first of them is searched for.
static gft_handle request_for(gft_handle holder, const gft_type *type, const char *path,
                              gft_error *error) {
    if (!resource_at(holder)) {
        return resource_request_untrusted(type, path ? path : "", error);
    }
    const uint64_t key = use_key(type, path);
    const gft_handle *known = gft_map_get(&resource_version_of(holder)->uses, key);
    if (known) {
        return *known;
    }
    const char *saved = packaged_use(holder, key);
    resource_identity found;
    load_outer(resource_origin_in(holder), type, saved ? saved : path);
    if (!resource_identify(resource_origin_in(holder), type, saved ? saved : path, &found, error)) {
        return (gft_handle){0};
    }
    const resource_load_mode mode = mode_for_use(holder, found.handle);
    // An outdated version may use the holder although the saved one does not, so that loads first.
    // A new entry is linked first, so that a cycle through it is found while it loads.
    if (found.is_new) {
        resource_entry_of(found.handle)->depth = resource_entry_of(holder)->depth + 1;
    } else {
        bring_up_to_date(found.handle, false, mode);
    }
    if (!resource_add_use(holder, key, found.handle, error)) {
        resource_request_sweep();
        return (gft_handle){0};
    }
    if (found.is_new) {
        bring_up_to_date(found.handle, true, mode);
    }
    resource_task *task = resource_entry_of(holder)->task;
    if (!task || !task->in_loader) {
        resource_gather_warnings(holder);
    } else if (found.warning.message[0]) {
        resource_warn(&task->load, found.warning.message);
    }
    return found.handle;
}

static gft_handle request_from_code(const gft_type *type, const char *path,
                                    resource_load_mode mode) {
    resource_origin origin = resource_origin_in((gft_handle){0});
    origin.is_code = true;
    gft_error error;
    const gft_handle handle = request_for_caller(origin, type, path, mode, &error);
    if (gft_is_null(handle)) {
        resource_report_failure(path ? path : "", NULL, error.message);
    }
    return handle;
}

gft_handle resource_load(const gft_type *type, const char *path) {
    return request_from_code(type, path, RESOURCE_BLOCKING);
}

gft_handle resource_request(const gft_type *type, const char *path) {
    return request_from_code(type, path, RESOURCE_BACKGROUND);
}

gft_handle resource_depend(gft_load *load, const gft_type *type, const char *path,
                           gft_error *error) {
    GFT_ASSERT(resource_task_of(load)->in_loader);
    gft_error cause;
    const gft_handle handle = request_for(load->resource, type, path, &cause);
    if (gft_is_null(handle)) {
        resource_warn(load, cause.message);
        gft_fail(error, "%s", cause.message);
    }
    return handle;
}

// For a resource with no file of its own. It keeps its handle when it is made again.
static gft_handle find_or_add_named(const gft_type *type, const char *first, const char *between,
                                    const char *last) {
    gft_path text;
    const int length = snprintf(text.text, sizeof text.text, "%s%s%s", first, between, last);
    const gft_name place =
        length < (int)sizeof text.text ? gft_names->intern(text.text) : (gft_name){0};
    if (!place.text) {
        return (gft_handle){0};
    }
    const gft_handle handle = resource_find_any(type, resource_key_of(&place, 1));
    if (gft_is_null(handle)) {
        return resource_add(type, resource_display_path(&(resource_origin){0}, text.text), &place,
                            1);
    }
    resource_ask_afresh(handle);
    return handle;
}

gft_handle resource_find_or_add_in_memory(const gft_type *type, const char *name) {
    return find_or_add_named(type, RESOURCE_MEMORY_PREFIX, "", name);
}

resource_task *resource_begin_from_bytes(gft_handle handle, gft_bytes bytes) {
    resource_complete(handle, RESOURCE_BLOCKING);
    const bool is_new = resource_entry_of(handle)->state == GFT_RESOURCE_LOADING;
    resource_task *task = resource_entry_of(handle)->task ? NULL : resource_open_task(handle, NULL);
    if (!task) {
        resource_fail(handle, "it is being made already, or memory ran out");
        return NULL;
    }
    task->stage = RESOURCE_STAGE_DECODE;
    task->trigger = is_new ? RESOURCE_FIRST_REQUEST : RESOURCE_FILE_CHANGED;
    resource_copy_bytes(task, bytes);
    return task;
}

// Keeps the bytes given to `create` if a loader can read them, and else leaves the package empty.
// False if memory ran out.
static bool package_given_bytes(const gft_type *type, gft_bytes bytes, gft_load_fn make,
                                resource_package *package) {
    const gft_registration loader = make ? resource_loader_of(type, make) : (gft_registration){0};
    *package = (resource_package){0};
    if ((make && gft_is_null(loader)) || bytes.size > RESOURCE_MAX_EMBEDDED_BYTES) {
        return true;
    }
    package->present = true;
    package->loader = gft_names->intern(gft_registry->name(loader));
    return resource_package_bytes(&package->own, bytes, NULL);
}

gft_handle resource_create(const gft_type *type, const char *name, gft_bytes bytes,
                           gft_load_fn make) {
    GFT_ASSERT(name && (type || !make));
    const gft_handle handle = resource_find_or_add_in_memory(type, name);
    if (!resource_hold(handle)) {
        resource_report_failure(name, NULL, "its name is too long, or memory ran out");
        return (gft_handle){0};
    }
    resource_package package;
    if (!package_given_bytes(type, bytes, make, &package)) {
        resource_fail(handle, "out of memory");
        return handle;
    }
    const uint32_t former = resource_entry_of(handle)->version;
    resource_task *task = resource_begin_from_bytes(handle, bytes);
    if (task) {
        task->make = make;
        resource_advance(task, RESOURCE_BLOCKING);
    }
    resource_entry *entry = resource_entry_of(handle);
    if (entry->state == GFT_RESOURCE_READY) {
        resource_retire_package(entry, former, &entry->package);
        entry->package = package;
        entry->made_at_start = !cache->started || gft_frame->time()->phase == GFT_PHASE_RESET;
    } else {
        resource_free_package(&package);
    }
    return handle;
}

gft_handle resource_request_untrusted(const gft_type *type, const char *path, gft_error *error) {
    resource_origin origin = resource_origin_in((gft_handle){0});
    if (gft_path_root(path)) {
        // An absolute path is safe if it makes Graft read no outside file.
        const gft_name file = gft_names->find(path);
        const gft_handle loaded = resource_find(type, resource_key_of(&file, 1));
        gft_path name;
        if (resource_name_in_mount(path, name.text, sizeof name.text)) {
            return request_for_caller(origin, type, name.text, RESOURCE_BLOCKING, error);
        }
        if (resource_at(loaded) && resource_entry_of(loaded)->current.data &&
            resource_hold(loaded)) {
            return loaded;
        }
    }
    return request_for_caller(origin, type, path, RESOURCE_BLOCKING, error);
}

static bool lies_within(gft_bytes part, gft_bytes whole) {
    const uintptr_t offset = (uintptr_t)part.data - (uintptr_t)whole.data;
    return offset <= whole.size && part.size <= whole.size - offset;
}

gft_handle resource_embed_made(gft_load *load, const gft_type *type, const char *label,
                               gft_bytes bytes, gft_load_fn make) {
    resource_task *outer = resource_task_of(load);
    GFT_ASSERT(outer->in_loader);
    const gft_handle handle =
        find_or_add_named(type, resource_entry_of(load->resource)->file.text, "#", label);
    gft_path own_name;
    (void)snprintf(own_name.text, sizeof own_name.text, "#%s", label);
    const uint64_t key = use_key(type, own_name.text); // so the outer file can name it that way
    if (gft_map_get(&outer->version.uses, key)) {
        return handle;
    }
    resource_task *task = NULL;
    if (!gft_is_null(handle) && resource_add_use(load->resource, key, handle, NULL)) {
        const resource_entry *outer_entry = resource_entry_of(load->resource);
        resource_entry *entry = resource_entry_of(handle);
        entry->outer = load->resource;
        entry->keeps_outer = make != NULL;
        entry->own_folder = outer_entry->own_folder;
        entry->depth = outer_entry->depth + 1;
        task = resource_open_task(handle, outer);
    }
    if (!task) {
        gft_error warning;
        gft_fail(&warning, "there is no room for the embedded file \"%s\"", label);
        resource_warn(load, warning.message);
        resource_request_sweep();
        return (gft_handle){0};
    }
    // Bytes that will outlast the loader's call are left for a job to copy.
    task->borrows = !make && lies_within(bytes, load->bytes);
    task->make = make;
    task->load.bytes = bytes;
    if (!task->borrows) {
        task->stage = RESOURCE_STAGE_DECODE;
        resource_copy_bytes(task, bytes);
    }
    return handle;
}

gft_handle resource_embed(gft_load *load, const gft_type *type, const char *label,
                          gft_bytes bytes) {
    return resource_embed_made(load, type, label, bytes, NULL);
}

static bool read_handle(const gft_json_reader *reader, const gft_type *type, const char *text,
                        gft_handle *handle, gft_error *error) {
    gft_json_reader copy;
    gft_desc_copy(gft_json_reader, &copy, reader);
    *handle = request_for(copy.holder, type, text, error);
    const resource_entry *entry = resource_at(*handle);
    if (entry && entry->state == GFT_RESOURCE_FAILED && !resource_at(copy.holder) &&
        !gft_is_null(copy.failure_holder) && resource_hold_for(*handle, copy.failure_holder)) {
        resource_release(*handle);
    } else if (entry && !resource_at(copy.holder) && copy.lease) {
        resource_lease(*handle);
    }
    return !gft_is_null(*handle);
}

static bool write_handle(const gft_type *type, gft_handle handle, char *text, size_t capacity) {
    (void)type;
    if (!resource_at(handle)) {
        return false;
    }
    if (cache->embedding) {
        resource_list_for_embedding(handle);
    }
    return resource_format_name(handle, cache->embedding, text, capacity);
}

const gft_json_codec resource_codec = {
    .struct_size = sizeof(gft_json_codec),
    .family = "resource",
    .read = read_handle,
    .write = write_handle,
};
