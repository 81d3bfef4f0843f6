// graft new
#include "commands.h"

#include <graft/graft.h>
#include <graft/runtime.h>

typedef struct project {
    gft_path folder;
    char name[64];
    bool name_is_taken;
    gft_error error;
} project;

// A folder of the template that is being copied.
typedef struct folder_copy {
    project *p;
    const char *from;
    const char *to;
} folder_copy;

typedef GFT_ARRAY(char) text_buffer;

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

// Fills in the template's two placeholders, and ends the text with a zero.
static bool fill_in(text_buffer *out, const char *text, const project *p) {
    const char *const words[][2] = {{"NEW_GAME", p->name},
                                    {"GRAFT_PACKAGE", gft_host->package_folder()}};
    bool ok = true;
    while (ok && *text) {
        const char *value = (const char[]){*text, '\0'};
        size_t taken = 1;
        for (size_t i = 0; i < GFT_COUNT(words); i++) {
            if (strncmp(text, words[i][0], strlen(words[i][0])) == 0) {
                value = words[i][1];
                taken = strlen(words[i][0]);
            }
        }
        while (ok && *value) {
            ok = gft_array_push(out, *value++);
        }
        text += taken;
    }
    return ok && gft_array_push(out, '\0');
}

static bool copy_file(project *p, const char *from, const char *to, gft_error *error) {
    gft_file file;
    if (!gft_platform->read_file(from, (gft_allocator){0}, &file, error)) {
        return false;
    }
    text_buffer text = {0};
    const bool is_text = !memchr(file.data, 0, file.size);
    const bool ok = !is_text
                        ? gft_platform->write_file(to, (gft_bytes){file.data, file.size}, error)
                    : fill_in(&text, (const char *)file.data, p)
                        ? gft_platform->write_file(to, gft_bytes_of(text.items), error)
                        : gft_fail(error, "out of memory");
    gft_array_free(&text);
    gft_file_free(&file);
    return ok;
}

static void copy_entry(const char *name, void *context);

static bool copy_folder(project *p, const char *from, const char *to, gft_error *error) {
    return gft_platform->make_folder(to, error) &&
           (gft_platform->list_folder(from, copy_entry, &(folder_copy){p, from, to}) ||
            gft_fail(error, "the template %s is missing", from));
}

static void copy_entry(const char *name, void *context) {
    const folder_copy *c = context;
    gft_path from;
    gft_path to;
    gft_error cause = {"the path is too long"};
    text_buffer new_name = {0};
    // Under its real name, this file would apply to the template itself.
    const bool ok =
        fill_in(&new_name, strcmp(name, "gitignore") == 0 ? ".gitignore" : name, c->p) &&
        gft_path_join(&from, c->from, name) && gft_path_join(&to, c->to, new_name.items) &&
        (gft_platform->entry_kind(from.text) == GFT_ENTRY_FOLDER ? copy_folder : copy_file)(
            c->p, from.text, to.text, &cause);
    if (!ok) {
        gft_fail(&c->p->error, "cannot write %s in %s: %s", name, c->to, cause.message);
    }
    gft_array_free(&new_name);
}

static void note_entry(const char *name, void *context) {
    bool *occupied = context;
    *occupied = *occupied || strcmp(name, ".git") != 0;
}

static bool create(project *p, gft_runtime *runtime, const char *folder, const char *kind_name) {
    gft_path common, template;
    if (!gft_platform->absolute_path(&p->folder, folder) ||
        !gft_path_join(&template, gft_host->package_folder(), GRAFT_PACKAGE_TO_TEMPLATE) ||
        !gft_path_join(&common, template.text, "common") ||
        !gft_path_join(&template, template.text, kind_name)) {
        return gft_fail(&p->error, "the path is too long");
    }
    const gft_entry_kind kind = gft_platform->entry_kind(p->folder.text);
    bool occupied = kind != GFT_ENTRY_MISSING && kind != GFT_ENTRY_FOLDER;
    gft_platform->list_folder(p->folder.text, note_entry, &occupied);
    if (occupied) {
        return gft_fail(&p->error, "%s exists and is not an empty folder; nothing was written",
                        folder);
    }
    derive_name(p);
    gft_runtime_list_modules(runtime, NULL, note_clash, p, NULL);
    if (p->name_is_taken || strcmp(p->name, gft_host->module_name(gft_self)) == 0) {
        memcpy(p->name + strlen(p->name), "_game", sizeof "_game");
    }
    gft_error cause;
    return ((copy_folder(p, common.text, p->folder.text, &cause) &&
             copy_folder(p, template.text, p->folder.text, &cause)) ||
            gft_fail(&p->error, "cannot make %s: %s", folder, cause.message)) &&
           !p->error.message[0];
}

static int new_game(int count, char **arguments) {
    const bool has_template = count == 3 && strcmp(arguments[1], "--template") == 0;
    if ((count != 1 && !has_template) || is_option(arguments[0]) || !arguments[0][0]) {
        return report_usage("give the folder for the new game, and nothing else");
    }
    project p = {0};
    gft_runtime *runtime = gft_runtime_create(
        &(gft_runtime_desc){.host = gft_module_entry, .options = {.no_watch = true, .threads = 1}},
        &p.error);
    const bool ok =
        runtime && create(&p, runtime, arguments[0], has_template ? arguments[2] : "game");
    if (runtime) {
        gft_runtime_destroy(runtime);
    }
    if (!ok) {
        return report_failure(p.error.message);
    }
    const char *quote = strchr(arguments[0], ' ') ? "'" : "";
    (void)printf("Start it with:  graft run %s%s%s\nThen edit %s/src/%s.c and save.\n", quote,
                 arguments[0], quote, arguments[0], p.name);
    return STATUS_OK;
}

const command new_command = {
    "new", "DIR", "Make a new game that `graft run DIR` builds and runs",
    "DIR must not exist yet, or be empty. The game's module is named after it.\n", new_game};
