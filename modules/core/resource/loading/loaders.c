// Keeps loaders and verifiers in the runtime's registry, and calls them through it.
#include "loading.h"

#include <graft/path.h>

enum { MAX_EXTENSION = 64 };

// Serials count from one, in the order in which verifiers first appeared.
GFT_STRUCT(resource_verifier, (foreign(const gft_type), type), (uint32_t, serial));

// A loader's `probe` is a registration of its own, since the loader's has no room for more
// functions.
GFT_STRUCT(resource_probe, (gft_registration, loader));

static void add_probe(gft_registration loader, bool (*probe)(gft_bytes bytes)) {
    resource_probe *kept = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .provider = gft_self,
        .kind = gft_type_of(resource_probe),
        .name = gft_registry->name(loader),
        .functions = {[RESOURCE_RECOGNIZE] = (gft_function)probe},
        .patient = true,
        .variant = gft_handle_key(loader),
    }));
    if (kept) {
        kept->loader = loader;
    }
}

static bool is_in_use(gft_registration loader) {
    bool found = false;
    for (gft_handle at = {0}; !found && resource_next_entry(&at);) {
        found = gft_same(resource_entry_of(at)->loader, loader);
    }
    return found;
}

gft_registration resource_add_loader(const gft_loader *loader) {
    if (!loader->name || !loader->type || (!loader->load && !loader->decode)) {
        gft_log_error("The loader \"%s\" is ignored: a gft_loader needs `name`, `type`, and `load` "
                      "or `decode`",
                      loader->name ? loader->name : "");
        return (gft_registration){0};
    }
    const gft_registration added = gft_registry->add(&(gft_registration_desc){
        .struct_size = sizeof(gft_registration_desc),
        .provider = gft_self,
        .kind = gft_type_of(resource_loader),
        .name = loader->name,
        .functions = {[RESOURCE_DECODE] = (gft_function)loader->decode,
                      [RESOURCE_LOAD] = (gft_function)loader->load,
                      [RESOURCE_PLACEHOLDER] = (gft_function)loader->placeholder,
                      [RESOURCE_RECOGNIZE] = (gft_function)loader->recognize},
        .patient = true,
        .variant = gft_hash_add(gft_hash_text(loader->type->name),
                                gft_hash_text(loader->extensions ? loader->extensions : "")),
    });
    resource_loader *kept = resource_loader_at(added);
    if (kept) {
        const uint64_t code = (uintptr_t)(loader->load ? loader->load : loader->decode);
        const bool reloaded =
            kept->type && (kept->reloaded || kept->code != code || is_in_use(added));
        *kept = (resource_loader){.type = loader->type,
                                  .embeds = loader->embeds,
                                  .extensions = gft_names->intern(loader->extensions),
                                  .code = code,
                                  .decodes = loader->decode != NULL,
                                  .loads = loader->load != NULL,
                                  .has_placeholder = loader->placeholder != NULL,
                                  .reloaded = reloaded};
    }
    if (kept && loader->probe) {
        add_probe(added, loader->probe);
    }
    return added;
}

void resource_add_verifier(const gft_type *type, const char *name, gft_verify_fn verify) {
    resource_verifier *kept = gft_registry->data(gft_registry->add(&(gft_registration_desc){
        .struct_size = sizeof(gft_registration_desc),
        .provider = gft_self,
        .kind = gft_type_of(resource_verifier),
        .name = name,
        .functions = {(gft_function)verify},
        .patient = true,
        .variant = type ? gft_hash_text(type->name) : 0,
    }));
    if (kept) {
        *kept = (resource_verifier){type, kept->serial ? kept->serial : ++cache->verifier_count};
    }
}

gft_registration_list resource_loaders(void) {
    return gft_registry->list(gft_self, gft_type_of(resource_loader));
}

static const char *extensions_of(gft_registration loader) {
    return gft_name_text(resource_loader_at(loader)->extensions);
}

static bool serves(gft_registration loader, const gft_type *type) {
    return !type || resource_type_key(resource_loader_at(loader)->type) == resource_type_key(type);
}

typedef struct recognition {
    gft_bytes bytes;
    bool recognized;
} recognition;

static void call_recognize(const gft_function *functions, void *context) {
    recognition *call = context;
    call->recognized = functions[RESOURCE_RECOGNIZE] &&
                       ((bool (*)(gft_bytes))functions[RESOURCE_RECOGNIZE])(call->bytes);
}

// Calls a loader's `recognize`, or a probe.
static bool recognizes(gft_registration registration, gft_bytes bytes) {
    recognition call = {.bytes = bytes};
    return bytes.size && gft_registry->invoke(registration, call_recognize, &call) &&
           call.recognized;
}

// Copies the first extension of a list, and moves `list` past it. False at the end.
static bool take_extension(const char **list, char extension[MAX_EXTENSION]) {
    *list += strspn(*list, " ");
    const size_t length = strcspn(*list, " ");
    (void)snprintf(extension, MAX_EXTENSION, "%.*s", (int)length, *list);
    *list += length;
    return length > 0;
}

// The length of the loader's longest extension that the path ends with.
static size_t matching_extension(gft_registration loader, const char *path) {
    size_t longest = 0;
    char extension[MAX_EXTENSION];
    for (const char *list = extensions_of(loader); take_extension(&list, extension);) {
        if (strlen(extension) > longest && gft_path_ends_with(path, extension)) {
            longest = strlen(extension);
        }
    }
    return longest;
}

// Whether one of the loader's extensions is longer than `ending`, and ends with it.
static bool extends(gft_registration loader, const char *ending) {
    char extension[MAX_EXTENSION];
    for (const char *list = extensions_of(loader); take_extension(&list, extension);) {
        if (strlen(extension) > strlen(ending) && gft_path_ends_with(extension, ending)) {
            return true;
        }
    }
    return false;
}

// The loader whose probe takes the file, or null. `ending` is the longest extension of the file
// that a loader has, and may be empty.
static gft_registration probe_file(const gft_type *type, const char *ending, gft_bytes bytes) {
    const gft_type *kind = gft_type_of(resource_probe);
    for (uint32_t i = 0; bytes.size && i < gft_registry->list(gft_self, kind).count; i++) {
        const gft_registration probe = gft_registry->list(gft_self, kind).items[i];
        const resource_probe *kept = gft_registry->data(probe);
        const gft_registration loader = kept->loader;
        if (resource_loader_at(loader) && serves(loader, type) &&
            (!*ending || extends(loader, ending)) && recognizes(probe, bytes)) {
            return loader;
        }
    }
    return (gft_registration){0};
}

gft_registration resource_choose_loader(const gft_type *type, const char *path, gft_bytes bytes) {
    gft_registration by_extension = {0};
    size_t longest = 0;
    for (uint32_t i = 0; i < resource_loaders().count; i++) {
        const gft_registration loader = resource_loaders().items[i];
        if (!serves(loader, type)) {
            continue;
        }
        const size_t length = matching_extension(loader, path);
        if (recognizes(loader, bytes)) {
            return loader;
        }
        if (length > longest) {
            longest = length;
            by_extension = loader;
        }
    }
    const gft_registration probed = probe_file(type, path + strlen(path) - longest, bytes);
    return gft_is_null(probed) ? by_extension : probed;
}

const gft_type *resource_outer_type(const gft_type *inner, const char *path) {
    for (uint32_t i = 0; i < resource_loaders().count; i++) {
        const resource_loader *loader = resource_loader_at(resource_loaders().items[i]);
        if (loader->embeds && resource_type_key(loader->embeds) == resource_type_key(inner) &&
            matching_extension(resource_loaders().items[i], path)) {
            return loader->type;
        }
    }
    return NULL;
}

gft_registration resource_loader_named(const gft_type *type, gft_name name) {
    for (uint32_t i = 0; name.text && i < resource_loaders().count; i++) {
        const gft_registration loader = resource_loaders().items[i];
        if (serves(loader, type) && strcmp(gft_registry->name(loader), name.text) == 0) {
            return loader;
        }
    }
    return (gft_registration){0};
}

static void find_only_function(const gft_function *functions, void *context) {
    const gft_function decode = functions[RESOURCE_DECODE], load = functions[RESOURCE_LOAD];
    *(gft_load_fn *)context = decode && load ? NULL : (gft_load_fn)(decode ? decode : load);
}

gft_registration resource_loader_of(const gft_type *type, gft_load_fn function) {
    for (uint32_t i = 0; i < resource_loaders().count; i++) {
        const gft_registration loader = resource_loaders().items[i];
        gft_load_fn only = NULL;
        if (serves(loader, type) && gft_registry->invoke(loader, find_only_function, &only) &&
            only == function) {
            return loader;
        }
    }
    return (gft_registration){0};
}

bool resource_explain_no_loader(const gft_type *type, const char *path, gft_bytes bytes,
                                gft_error *error) {
    gft_error known = {""};
    for (uint32_t i = 0; i < resource_loaders().count; i++) {
        const gft_registration loader = resource_loaders().items[i];
        if (serves(loader, type)) {
            gft_fail(&known, "%s %s", known.message, extensions_of(loader));
        }
    }
    const gft_registration other = resource_choose_loader(NULL, path, bytes);
    const resource_format *format = gft_is_null(other) ? resource_find_format(path, bytes) : NULL;
    gft_error advice = {"add one that does"};
    if (format) {
        resource_explain_format(format, &advice);
    }
    if (!known.message[0]) {
        return gft_fail(error, "no module in the set loads %s; %s", type ? type->name : "files",
                        advice.message);
    }
    if (format) {
        return gft_fail(error, "%s", advice.message);
    }
    if (type && gft_registry->data(other)) {
        return gft_fail(error, "it holds a %s, but a %s is wanted here:%s",
                        resource_loader_at(other)->type->name, type->name, known.message);
    }
    return gft_fail(error, "no loader knows its first bytes or its extension; the known ones are%s",
                    known.message);
}

// A game may have a loader of its own for the format, which then knows best what is wrong.
void resource_explain_misnamed(gft_load *load) {
    const resource_format *format = resource_find_format("", load->bytes);
    const resource_format *named = resource_find_format(load->path, (gft_bytes){0});
    if (format && format->remedy && (!named || strcmp(named->name, format->name) != 0) &&
        !recognizes(resource_task_of(load)->loader, load->bytes)) {
        resource_explain_format(format, &load->error);
    }
}

bool resource_is_of_other_build(const resource_entry *entry, resource_outcome outcome) {
    const resource_loader *loader =
        resource_loader_at(gft_handle_as(gft_registration, entry->loader));
    return loader && outcome.loaded_by && outcome.loaded_by != loader->code;
}

typedef struct loader_call {
    gft_load_fn function;
    resource_call *call;
} loader_call;

static void attempt_function(void *context) {
    const loader_call *made = context;
    made->call->succeeded = made->function(made->call->load);
}

// What is embedded in a file has none of its own.
static const char *file_of(gft_load *load) {
    const resource_task *task = resource_task_of(load);
    while (task->parent && !task->real_file.text) {
        task = task->parent;
    }
    return task->real_file.text;
}

static void call_function(const gft_function *functions, void *context) {
    resource_call *call = context;
    loader_call made = {(gft_load_fn)functions[call->function], call};
    gft_error fault;
    if (!gft_host->attempt(file_of(call->load), attempt_function, &made, &fault)) {
        call->succeeded = gft_fail(&call->load->error, "the loader crashed: %s", fault.message);
    }
    call->returned = true;
}

gft_job resource_begin_call(resource_call *call, gft_registration loader, bool in_job) {
    gft_fail(&call->load->error, "the loader gave no reason");
    const gft_job job = in_job ? gft_registry->start(loader, call_function, call) : (gft_job){0};
    if (gft_is_null(job)) {
        gft_registry->invoke(loader, call_function, call);
    }
    return job;
}

bool resource_end_call(const resource_call *call) {
    return call->returned
               ? call->succeeded
               : gft_fail(&call->load->error, "the loader crashed, or its module is suspended");
}

typedef struct verify_call {
    gft_handle resource;
    const void *data;
    gft_error *error;
    bool passed;
} verify_call;

static void call_verifier(const gft_function *functions, void *context) {
    verify_call *call = context;
    call->passed = ((gft_verify_fn)functions[0])(call->resource, call->data, call->error);
}

bool resource_verify(gft_handle resource, const gft_type *type, const void *data, uint32_t passed,
                     gft_error *error) {
    const gft_type *kind = gft_type_of(resource_verifier);
    for (uint32_t i = 0; i < gft_registry->list(gft_self, kind).count; i++) {
        const gft_registration verifier = gft_registry->list(gft_self, kind).items[i];
        const resource_verifier *kept = gft_registry->data(verifier);
        if (kept->serial <= passed || resource_type_key(kept->type) != resource_type_key(type)) {
            continue;
        }
        verify_call call = {resource, data, error, false};
        gft_fail(error, "the verifier \"%s\" refused it", gft_registry->name(verifier));
        if (!gft_registry->invoke(verifier, call_verifier, &call)) {
            return gft_fail(error, "a verifier crashed, or its module is suspended");
        }
        if (!call.passed) {
            return false;
        }
    }
    return true;
}
