// Reads the string literals in a module's library, to learn which files it names, which extensions
// its loaders take and which modules it needs. It is not started, since that may need a display.
#include "install/paths.h"
#include "tools/bundle/bundle.h"

#include <ctype.h>

enum { LONGEST_STRING = 512 };

typedef struct module_scan module_scan;
struct module_scan {
    bundle *b;
    const bundled_module *module;
    void (*visit)(const module_scan *scan, const char *text);
    bool is_built_in;
    bool uses_resources;
    bool has_own_resources; // it declares a kind of resource
};

static bool is_among(const char *text, const char *const *list) {
    while (*list && strcmp(text, *list) != 0) {
        list++;
    }
    return *list != NULL;
}

// Whether the first word is such as ".png" or ".scene.json".
static bool starts_with_extension(const char *text) {
    size_t length = 1;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '.') {
        length++;
    }
    return text[0] == '.' && length > 2 && length == strcspn(text, " ") &&
           isalnum((unsigned char)text[1]);
}

static void add_extension(const module_scan *scan, const char *text) {
    // Graft's own loader of plain JSON is for tuning files, which a game always names.
    if (!scan->is_built_in || strcmp(text, ".json") != 0) {
        inventory *content = &scan->b->content;
        content->out_of_memory |=
            !name_list_add(&content->extensions, gft_names->intern(text)) ||
            (scan->module->awaits_demand && !demand_add_word(scan->b, scan->module, text));
    }
}

static bool is_list_of_extensions(const char *text) {
    for (const char *word = text; *word; word += strspn(word, " ")) {
        if (!starts_with_extension(word)) {
            return false;
        }
        word += strcspn(word, " ");
    }
    return true;
}

// A loader lists its extensions in one literal, as ".jpg .jpeg".
static void note_extensions(const module_scan *scan, const char *text) {
    for (const char *word = is_list_of_extensions(text) ? text : ""; *word;
         word += strspn(word, " ")) {
        char extension[LONGEST_STRING];
        (void)snprintf(extension, sizeof extension, "%.*s", (int)strcspn(word, " "), word);
        add_extension(scan, extension);
        word += strlen(extension);
    }
}

// A linker may keep a loader's ".maze" only as the end of "first.maze". So the ending of a file
// that a module with its own kind of resource names counts too, unless every project has such
// files.
static void note_ending(const module_scan *scan, const char *path) {
    static const char *const common[] = {".txt", ".json", ".md", ".log", ".save", ".ini", NULL};
    const char *dot = strchr(gft_path_name(path), '.');
    if (scan->has_own_resources && dot && starts_with_extension(dot) && !is_among(dot, common)) {
        add_extension(scan, dot);
    }
}

// A literal may be stored as the end of a longer one, or behind the last bytes of a number.
static void note_path(const module_scan *scan, const char *text) {
    inventory *content = &scan->b->content;
    bool is_present = references_follow(content, "", text) ||
                      (text[0] != '/' && inventory_require_named(content, text + 1));
    for (const char *end = text + 1; strchr(end, '.'); end++) {
        const bool is_behind_number =
            end - text < (ptrdiff_t)sizeof(float) && (uint8_t)text[0] > '~';
        is_present |= inventory_require_named(content, end) && is_behind_number;
    }
    if (is_present) {
        note_ending(scan, text);
    } else if (!strpbrk(text, " %") && !references_is_foreign(text) &&
               inventory_has_loader(content, text)) {
        gft_error place;
        gft_fail(&place, "the module \"%s\"", scan->module->name.text);
        references_report_missing(scan->b, place.message, text);
    }
}

static void scan_section(gft_bytes section, const void *context) {
    const module_scan *scan = context;
    size_t begin = 0;
    for (size_t at = 0; at < section.size; at++) {
        const uint8_t byte = section.data[at];
        if (!byte && at - begin > 2 && at - begin < LONGEST_STRING) {
            scan->visit(scan, (const char *)section.data + begin);
        }
        begin = byte < ' ' ? at + 1 : begin;
    }
}

static module_scan scan_of(bundle *b, const bundled_module *module) {
    const module_build *code = module->code;
    module_scan scan = {
        b, module, .is_built_in = gft_path_below(install_paths()->modules.text, module->path.text)};
    for (uint32_t i = 0; i < code->desc.interface_count; i++) {
        scan.uses_resources |= strcmp(code->desc.interfaces[i].describe()->name, "resource") == 0;
    }
    for (uint32_t i = 0; i < code->types.count; i++) {
        const gft_type *type = code->types.items[i];
        scan.has_own_resources |= type->family && strcmp(type->family, "resource") == 0 &&
                                  strncmp(type->name, "gft_", strlen("gft_")) != 0;
    }
    return scan;
}

static bool scan_library(const module_scan *scan, void (*each)(gft_bytes, const void *)) {
    gft_file image;
    if (!staging_read(scan->b, scan->module->path.text, &image)) {
        return false;
    }
    os_library_data(gft_file_bytes(image), each, scan);
    gft_file_free(&image);
    return true;
}

bool module_strings_note_extensions(bundle *b, const bundled_module *module) {
    module_scan scan = scan_of(b, module);
    scan.visit = note_extensions;
    return !scan.uses_resources || scan_library(&scan, scan_section);
}

bool module_strings_note_paths(bundle *b, const bundled_module *module) {
    module_scan scan = scan_of(b, module);
    scan.visit = note_path;
    return scan.is_built_in || scan_library(&scan, scan_section);
}

// A whole file may be compiled in, so this goes by sections and not by strings.
static void search_section(gft_bytes section, const void *context) {
    const module_scan *scan = context;
    demand_note(scan->b, section, "");
}

bool module_strings_note_words(bundle *b, const bundled_module *module) {
    const module_scan scan = scan_of(b, module);
    return selection_only_serves(module) || scan_library(&scan, search_section);
}
