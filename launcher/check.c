// graft check
#include "check_pose.h"
#include "check_result.h"
#include "commands.h"
#include "trial.h"

#include <graft/graft.h>
#include <graft/runtime.h>

#include <stdlib.h>

typedef struct checker {
    gft_runtime *runtime; // of the check set, kept from file to file
    bool as_json;
    const char *clip; // optional: to measure a model in
    float time;
    gft_error error; // why that could not start
} checker;

static void ignore(gft_log_level level, const char *module, const char *message, void *context) {
    (void)level, (void)module, (void)message, (void)context;
}

static bool open_checker(checker *c) {
    const gft_runtime_desc desc = {
        .set = GFT_BUILT_IN("check"),
        .host = gft_module_entry,
        .log = ignore,
        .options = {.headless = true, .no_watch = true, .lockstep = true}};
    if (!c->runtime && (c->runtime = gft_runtime_create(&desc, &c->error))) {
        gft_runtime_step(c->runtime);
    }
    return c->runtime != NULL;
}

static void close_checker(checker *c) {
    if (c->runtime) {
        gft_runtime_destroy(c->runtime);
    }
    c->runtime = NULL;
}

static bool has_set_keys(const char *path) {
    gft_file file;
    if (!gft_platform->read_file(path, (gft_allocator){0}, &file, NULL)) {
        return false;
    }
    // By its text, so that a set with a syntax error is still taken for one.
    const char *text = (const char *)file.data;
    gft_json_document *document = gft_json->parse(gft_file_bytes(file), path, NULL);
    gft_json_value root = document ? gft_json->root(document) : NULL;
    const bool is_set = document
                            ? gft_json->member(root, "modules") || gft_json->member(root, "extends")
                            : strstr(text, "\"modules\"") || strstr(text, "\"extends\"");
    gft_json->close(document);
    gft_file_free(&file);
    return is_set;
}

static bool names_a_set(const char *path) {
    const gft_entry_kind kind = gft_platform->entry_kind(path);
    if (kind != GFT_ENTRY_FILE) {
        return kind == GFT_ENTRY_FOLDER || (kind == GFT_ENTRY_MISSING && !strpbrk(path, "./\\"));
    }
    return strcmp(gft_path_name(path), "graft.json") == 0 ||
           (gft_path_ends_with(path, ".json") && has_set_keys(path));
}

static bool names_a_library(const char *path) {
    return gft_path_ends_with(path, ".so") || gft_path_ends_with(path, ".dll");
}

static bool check_code(checker *c, const char *path) {
    trial_result result = {0};
    close_checker(c);
    (names_a_library(path) ? trial_of_library : trial_of_set)(path, &result);
    const char *error = result.error.message[0] ? result.error.message : NULL;
    if (open_checker(c)) {
        check_result_print(
            &(check_result){.path = path, .error = error, .warnings = result.warnings}, c->as_json);
    }
    return !error;
}

// A map's objects are a resource of their own.
static void check_map(const gft_tilemap_data *map, check_result *result) {
    const gft_resource_info objects = gft_resource->info(gft_handle_of(map->objects));
    if (objects.error) {
        *result = (check_result){.path = result->path, .error = objects.error};
    } else {
        result->map = map;
        result->object_warnings = objects.warnings;
    }
}

static bool check_file(const checker *c, const char *path) {
    gft_path absolute;
    const gft_handle resource = gft_platform->absolute_path(&absolute, path)
                                    ? gft_resource->load(NULL, absolute.text)
                                    : (gft_handle){0};
    const gft_resource_info info = gft_resource->info(resource);
    check_result result = {.path = path, .warnings = info.warnings};
    if (info.state != GFT_RESOURCE_READY) {
        result.error = info.error ? info.error : "the path is too long, or memory ran out";
    } else if (info.type == gft_type_of(gft_image)) {
        result.image = gft_resource->get(info.type, resource);
    } else if (info.type == gft_type_of(gft_model)) {
        result.model = gft_resource->get(info.type, resource);
        result.bounds = result.model->bounds;
    } else if (info.type == gft_type_of(gft_tilemap_file)) {
        check_map(gft_resource->get(info.type, resource), &result);
    }
    gft_error error;
    if (c->clip && result.image && result.image->sheet) {
        result = (check_result){
            .path = path,
            .error = "--clip measures a model; to play a sheet's clip, use `graft view`"};
    }
    if (c->clip && !result.error &&
        !check_pose(result.model ? gft_handle_as(gft_model, resource) : (gft_model){0}, c->clip,
                    c->time, &result.bounds, &error)) {
        result = (check_result){.path = path, .error = error.message};
    }
    check_result_print(&result, c->as_json);
    const bool ok = !result.error;
    if (!gft_is_null(resource)) {
        gft_resource->release(resource);
    }
    gft_runtime_step(c->runtime); // frees it
    return ok;
}

// Takes "--name value" or "--name=value", moving `at` to the value. False if this is not that
// option.
static bool take_value(const char *name, int count, char **arguments, int *at, const char **value) {
    const char *argument = arguments[*at];
    const size_t length = strlen(name);
    if (strncmp(argument, name, length) != 0 || (argument[length] && argument[length] != '=')) {
        return false;
    }
    *value = argument[length] ? argument + length + 1 : *at + 1 < count ? arguments[++*at] : "";
    return true;
}

// Moves the files to the front of the arguments, and counts them.
static int read_options(checker *c, int count, char **arguments, int *files) {
    const char *time = NULL;
    bool options_ended = false;
    for (int i = 0; i < count; i++) {
        if (options_ended || !is_option(arguments[i])) {
            arguments[(*files)++] = arguments[i];
        } else if (strcmp(arguments[i], "--json") == 0) {
            c->as_json = true;
        } else if (strcmp(arguments[i], "--") == 0) {
            options_ended = true;
        } else if (!take_value("--clip", count, arguments, &i, &c->clip) &&
                   !take_value("--time", count, arguments, &i, &time)) {
            return report_usage("unknown option \"%s\"", arguments[i]);
        }
    }
    char *end = NULL;
    c->time = time ? strtof(time, &end) : 0;
    if (time && (end == time || *end || !(c->time >= 0) || isinf(c->time))) {
        return report_usage("--time needs a number of seconds, 0 or more, not \"%s\"", time);
    }
    if (c->clip ? !*c->clip : time != NULL) {
        return report_usage("which clip? Give its name or index with --clip");
    }
    return *files ? STATUS_OK : report_usage("which files are to be checked?");
}

static int check(int count, char **arguments) {
    checker c = {0};
    int files = 0;
    const int status = read_options(&c, count, arguments, &files);
    if (status != STATUS_OK) {
        return status;
    }
    bool all_ok = true;
    for (int i = 0; i < files && open_checker(&c); i++) {
        const bool is_code = names_a_library(arguments[i]) || names_a_set(arguments[i]);
        all_ok = (is_code ? check_code(&c, arguments[i]) : check_file(&c, arguments[i])) && all_ok;
        if (!gft_resource) {
            close_checker(&c); // a fault has suspended it, and the next file deserves a fresh one
        }
    }
    close_checker(&c);
    return c.error.message[0] ? report_failure(c.error.message)
           : all_ok           ? STATUS_OK
                              : STATUS_FAILED;
}

const command check_command = {
    "check", "[OPTION]... FILE...",
    "Load files, sets or modules with no window, and report what is wrong",
    "A set is run for one frame, offscreen. A module's library has its exports and descriptor\n"
    "checked, is run and reloaded twice, and must leave no memory behind.\n"
    "The exit status is 1 if any FILE fails.\n\n"
    "Options:\n"
    "  --json             print one JSON object a line\n"
    "  --clip NAME|INDEX  measure a model as this clip poses it, and not at rest\n"
    "  --time SECONDS     at this time in that clip; past its end, it keeps its last pose\n",
    check};
