// graft describe
#include "description.h"
#include "game.h"

#include <graft/graft.h>

typedef struct describing {
    gft_json_writer *out;
    gft_spelling module; // the one that is wanted, or NULL for all
    uint32_t count;
    bool as_json;
} describing;

static void add_module(const gft_module_offer *offer, void *context) {
    describing *d = context;
    if (d->module.wanted) {
        gft_names->consider(&d->module, gft_host->module_name(offer->module));
    }
    if (!d->module.wanted || strcmp(d->module.wanted, offer->desc->name) == 0) {
        description_write(d->out, offer);
        d->count++;
    }
}

static bool print_text(const gft_json_text *json, gft_error *error) {
    gft_json_document *document = gft_json->parse(gft_bytes_of(json->items), NULL, error);
    if (!document) {
        return false;
    }
    gft_json_value module = gft_json->first(gft_json->member(gft_json->root(document), "modules"));
    while (module) {
        description_print(document, module);
        module = gft_json->next(module);
        (void)fputs(module ? "\n" : "", stdout);
    }
    gft_json->close(document);
    return true;
}

static bool print_modules(gft_runtime *runtime, describing *d, gft_error *error) {
    gft_json_text json = {0};
    d->out = gft_json->open_text(&json, SIZE_MAX);
    gft_json->begin_object(d->out, NULL);
    gft_json->write_text(d->out, "set", gft_host->set_file());
    gft_json->begin_array(d->out, "modules");
    bool ok = gft_runtime_describe_modules(runtime, add_module, d, error);
    gft_json->end(d->out);
    gft_json->end(d->out);
    ok = gft_json->finish(d->out, ok ? error : NULL) && ok &&
         (d->count || !d->module.wanted ||
          gft_fail(error, "the set \"%s\" has no module \"%s\"%s", gft_host->set_name(),
                   d->module.wanted, gft_names->hint(&d->module))) &&
         (d->as_json ? puts(json.items) >= 0 : print_text(&json, error));
    gft_array_free(&json);
    return ok;
}

// It is built by itself first, so that only the compiler's messages are shown.
static bool describe_set(const char *set, describing *d, gft_error *error) {
    if (!game_build_only(set, (gft_options){0}, GFT_LOG_WARNING, error)) {
        return false;
    }
    gft_runtime *runtime = gft_runtime_create(
        &(gft_runtime_desc){
            .set = set,
            .host = gft_module_entry,
            .log = ignore_log,
            .options = {.headless = true, .no_watch = true, .lockstep = true, .trial = true}},
        error);
    const bool ok = runtime && game_is_sound(error) && print_modules(runtime, d, error);
    if (runtime) {
        gft_runtime_destroy(runtime);
    }
    return ok;
}

static int describe(int count, char **arguments) {
    describing d = {0};
    const int status = parse_arguments(&count, arguments,
                                       (const option[]){{"--json", .flag = &d.as_json},
                                                        {"--module", .value = &d.module.wanted},
                                                        {0}});
    if (status != STATUS_OK || count > 2 - (d.module.wanted != NULL)) {
        return status != STATUS_OK ? status : report_usage("give a set, and at most one module");
    }
    d.module.wanted = count == 2 ? arguments[1] : d.module.wanted;
    gft_error error = {"out of memory"};
    return describe_set(count ? arguments[0] : game_here(), &d, &error)
               ? STATUS_OK
               : report_failure(error.message);
}

const command describe_command = {
    "describe", "[SET] [MODULE]", "Print the settings, components, events and functions of modules",
    "The set is built and started, with no window, but runs no frame. With no SET, it is the one\n"
    "in the working directory, or else `kit`.\n"
    "\nOptions:\n"
    "  --module NAME  only that module, as MODULE does\n"
    "  --json         print one JSON object\n",
    describe};
