// graft new
#include "commands.h"
#include "new_base.h"
#include "template.h"

#include <graft/graft.h>

// The files that every template begins with.
#define COMMON "common"

typedef struct project {
    const char *given; // the folder, as it was typed
    const char *template;
    const char *game; // that is to extend it, or NULL
    gft_path folder;
    gft_path templates;
    char name[64];
    bool name_is_taken;
    gft_error error;
} project;

static bool is_module(const project *p) {
    return strcmp(p->template, "module") == 0;
}

// A module's name goes into C, CMake and file names, so it keeps to ASCII letters and digits.
static void derive_name(project *p) {
    size_t length = 0;
    for (const char *c = gft_path_name(p->folder.text); *c && length < sizeof p->name - 8; c++) {
        if (*c == '_' || (*c >= '0' && *c <= '9') || ((*c | 32) >= 'a' && (*c | 32) <= 'z')) {
            p->name[length++] = *c;
        } else if (length && p->name[length - 1] != '_') {
            p->name[length++] = '_';
        }
    }
    while (length && p->name[length - 1] == '_') {
        length--;
    }
    (void)snprintf(p->name + length, sizeof p->name - length, "%s", length ? "" : "game");
}

static void note_clash(const gft_catalog_entry *entry, void *context) {
    project *p = context;
    p->name_is_taken = p->name_is_taken || strcmp(entry->name, p->name) == 0;
}

// A shared module's name is also that of its interface, and begins those of its types.
static void choose_name(project *p, gft_runtime *runtime) {
    derive_name(p);
    gft_runtime_list_modules(runtime, p->game, note_clash, p, NULL);
    if (is_module(p) && p->name[0] <= '9') {
        memmove(p->name + 1, p->name, strlen(p->name) + 1);
        p->name[0] = 'm';
    }
    if (p->name_is_taken || strcmp(p->name, gft_host->module_name(gft_self)) == 0 ||
        strcmp(p->name, "test") == 0 || (is_module(p) && gft_types->find(p->name, NULL))) {
        const size_t length = strlen(p->name);
        (void)snprintf(p->name + length, sizeof p->name - length, is_module(p) ? "_mod" : "_game");
    }
}

static void note_entry(const char *name, void *context) {
    bool *occupied = context;
    *occupied = *occupied || strcmp(name, ".git") != 0;
}

typedef struct template_search {
    gft_spelling spelling;
    gft_error names;
    bool found;
} template_search;

static void note_template(const char *name, void *context) {
    template_search *search = context;
    if (strcmp(name, COMMON) != 0) {
        search->found = search->found || strcmp(name, search->spelling.wanted) == 0;
        gft_names->consider(&search->spelling, gft_name_text(gft_names->intern(name)));
        gft_fail(&search->names, "%s %s", search->names.message, name);
    }
}

static int check_template(const project *p) {
    template_search search = {.spelling.wanted = p->template, .names = {"; the templates are:"}};
    gft_platform->list_folder(p->templates.text, note_template, &search);
    return search.found ? STATUS_OK
                        : report_usage("there is no template \"%s\"%s", p->template,
                                       search.spelling.nearest ? gft_names->hint(&search.spelling)
                                                               : search.names.message);
}

static bool copy(project *p, const char *template) {
    gft_path from;
    return (gft_path_join(&from, p->templates.text, template) ||
            gft_fail(&p->error, "the path is too long")) &&
           template_copy(from.text, p->folder.text, p->name, &p->error);
}

// The game's file is edited last, so that a running game finds the module whole.
static bool create(project *p, gft_runtime *runtime) {
    const gft_entry_kind kind = gft_platform->entry_kind(p->folder.text);
    bool occupied = kind != GFT_ENTRY_MISSING && kind != GFT_ENTRY_FOLDER;
    gft_platform->list_folder(p->folder.text, note_entry, &occupied);
    if (occupied) {
        return gft_fail(&p->error, "%s exists and is not an empty folder; nothing was written",
                        p->given);
    }
    choose_name(p, runtime);
    new_base base = {0};
    const bool ok = (!p->game || new_base_prepare(&base, p->game, p->folder.text, &p->error)) &&
                    copy(p, COMMON) && copy(p, p->template) &&
                    (!p->game || new_base_write(&base, &p->error));
    new_base_free(&base);
    return ok;
}

static void say_what_follows(const project *p) {
    const char *quote = strchr(p->game ? p->game : p->given, ' ') ? "'" : "";
    if (p->game) {
        (void)printf("The game now has the module \"%s\", and can include <%s.h>.\n", p->name,
                     p->name);
    }
    (void)printf("Start it with:  graft run %s%s%s\nThen edit %s/src/%s.c and save.\n", quote,
                 p->game ? p->game : p->given, quote, p->given, p->name);
}

static int new_project(int count, char **arguments) {
    project p = {0};
    int status = parse_arguments(&count, arguments,
                                 (const option[]){{"--template", .value = &p.template},
                                                  {"--add-to", .value = &p.game},
                                                  {0}});
    if (status != STATUS_OK || count != 1 || !arguments[0][0]) {
        return status != STATUS_OK ? status
                                   : report_usage("give the one folder that is to be made");
    }
    p.given = arguments[0];
    p.template = p.template ? p.template : p.game ? "module" : "game";
    if (p.game && !is_module(&p)) {
        return report_usage("only a module can be added to a game");
    }
    gft_runtime *runtime = gft_runtime_create(
        &(gft_runtime_desc){.host = gft_module_entry, .options = {.no_watch = true, .threads = 1}},
        &p.error);
    if (!runtime) {
        return report_failure(p.error.message);
    }
    status =
        gft_platform->absolute_path(&p.folder, p.given) &&
                gft_path_join(&p.templates, gft_host->package_folder(), GRAFT_PACKAGE_TO_TEMPLATE)
            ? check_template(&p)
            : report_failure("the path is too long");
    if (status == STATUS_OK && !create(&p, runtime)) {
        status = report_failure(p.error.message);
    }
    gft_runtime_destroy(runtime);
    if (status == STATUS_OK) {
        say_what_follows(&p);
    }
    return status;
}

const command new_command = {
    "new", "DIR", "Make a new game or module that `graft run DIR` builds and runs",
    "DIR must not exist yet, or be empty. The module is named after it.\n"
    "\nOptions:\n"
    "  --template NAME  game, which is the default; 2d, a side-scroller; or module, to be shared\n"
    "  --add-to GAME    make a module, and have that game's set extend it\n",
    new_project};
