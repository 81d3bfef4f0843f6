// graft check
#include "check_pose.h"
#include "check_result.h"
#include "game.h"
#include "trial.h"

#include <graft/graft.h>
#include <graft/runtime.h>

#include <stdlib.h>

typedef struct checker {
    gft_runtime *runtime; // kept from file to file
    gft_path game;        // the set whose modules it has beside the loaders, or ""
    gft_path broken_game; // the last that could not be started
    gft_error warning;    // why not
    bool as_json;
    const char *clip; // optional: to measure a model in
    float time;
    gft_error error; // why that could not start
} checker;

static void close_checker(checker *c) {
    if (c->runtime) {
        gft_runtime_destroy(c->runtime);
    }
    c->runtime = NULL;
    c->game.text[0] = '\0';
}

static bool open_checker(checker *c) {
    if (!c->runtime && (c->runtime = game_open_loaders(&c->error))) {
        gft_runtime_step(c->runtime);
    }
    return c->runtime != NULL;
}

static bool open_game(checker *c, const gft_path *game, gft_error *error) {
    const gft_runtime_desc desc = {
        .struct_size = sizeof desc,
        .base_set = game->text,
        .set = GFT_BUILT_IN("check"),
        .overrides = game_overrides,
        .override_count = GFT_COUNT(game_overrides),
        .host = gft_module_entry,
        .log = ignore_log,
        .options = {
            .headless = true, .no_watch = true, .lockstep = true, .trial = true, .dormant = true}};
    close_checker(c);
    c->runtime = gft_runtime_create(&desc, error);
    if (!c->runtime || !game_is_sound(error)) {
        close_checker(c);
        return false;
    }
    c->game = *game;
    gft_runtime_step(c->runtime);
    return true;
}

// Starts the game that the file lies in, if need be. Returns why that cannot be used, or NULL.
static const char *choose_game(checker *c, const char *path) {
    gft_path game;
    const bool is_in_game = gft_runtime_find_game(&game, path);
    if (c->game.text[0] && is_in_game && strcmp(game.text, c->game.text) == 0) {
        return NULL;
    }
    if (c->game.text[0]) {
        close_checker(c);
    }
    if (!is_in_game || !open_checker(c) || !game_concerns(path)) {
        return NULL;
    }
    gft_error cause;
    if (strcmp(game.text, c->broken_game.text) != 0) {
        if (open_game(c, &game, &cause)) {
            return NULL;
        }
        c->broken_game = game;
        gft_fail(&c->warning, "it was checked without the modules of %s: %s", game.text,
                 cause.message);
    }
    return c->warning.message;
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

static bool check_file(checker *c, const char *path) {
    const char *without_game = choose_game(c, path);
    if (!open_checker(c)) {
        return false;
    }
    gft_path absolute;
    const gft_handle resource = gft_platform->absolute_path(&absolute, path)
                                    ? gft_resource->load(NULL, absolute.text)
                                    : (gft_handle){0};
    const gft_resource_info info = gft_resource->info(resource);
    check_result result = {.path = path, .warnings = info.warnings, .game_warning = without_game};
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

// Moves the files to the front of the arguments, and counts them.
static int read_options(checker *c, char **arguments, int *files) {
    const char *time = NULL;
    const int status = parse_arguments(files, arguments,
                                       (const option[]){{"--json", .flag = &c->as_json},
                                                        {"--clip", .value = &c->clip},
                                                        {"--time", .value = &time},
                                                        {0}});
    if (status != STATUS_OK) {
        return status;
    }
    char *end = NULL;
    c->time = time ? strtof(time, &end) : 0;
    if (time && (end == time || *end || !(c->time >= 0) || isinf(c->time))) {
        return report_usage("--time needs a number of seconds, 0 or more, not \"%s\"", time);
    }
    if (time && !c->clip) {
        return report_usage("which clip? Give its name or index with --clip");
    }
    return *files ? STATUS_OK : report_usage("which files are to be checked?");
}

static int check(int count, char **arguments) {
    checker c = {0};
    int files = count;
    const int status = read_options(&c, arguments, &files);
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
    "A scene or the like within a game is checked with the game's modules, built first.\n"
    "The exit status is 1 if any FILE fails.\n\n"
    "Options:\n"
    "  --json             print one JSON object a line\n"
    "  --clip NAME|INDEX  measure a model as this clip poses it, and not at rest\n"
    "  --time SECONDS     at this time in that clip; past its end, it keeps its last pose\n",
    check};
