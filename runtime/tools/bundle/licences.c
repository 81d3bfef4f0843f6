// Finds the licence notice of each bundled library: where the package manager has it, or else where
// MSYS2, vcpkg and `make install` put such things.
#include "install/paths.h"
#include "platform/files.h"
#include "platform/process.h"
#include "tools/bundle/bundle.h"

#include <graft/log.h>

#include <ctype.h>
#include <stdlib.h>

#define COMMON_LICENCES "/usr/share/common-licenses/"

enum { MOST_ASKED = 500, ANSWER_BYTES = 256 << 10 };

typedef struct notice_search {
    bundle *b;
    const char *folder;
    const char *place;
    char stem[128]; // what a folder's name must come to
    bool found;
    bool ok;
} notice_search;

static void add_notice(notice_search *search, const char *path, const char *place);

// Debian's notices refer to the full texts of the common licences, which a player may not have.
static void add_common_texts(notice_search *search, const char *notice) {
    for (const char *at = strstr(notice, COMMON_LICENCES); at;
         at = strstr(at + 1, COMMON_LICENCES)) {
        const char *name = at + strlen(COMMON_LICENCES);
        int length = 0;
        while (isalnum((unsigned char)name[length]) ||
               (name[length] && strchr("-.", name[length]) &&
                isalnum((unsigned char)name[length + 1]))) {
            length++;
        }
        gft_path path;
        (void)snprintf(path.text, sizeof path.text, COMMON_LICENCES "%.*s", length, name);
        add_notice(search, path.text, BUNDLE_LICENCES "/common-licenses");
    }
}

static void add_notice(notice_search *search, const char *path, const char *place) {
    const char *file_place = gft_name_text(path_name(place, gft_path_name(path)));
    gft_file file;
    if (!search->ok || os_file_status(path).kind != GFT_ENTRY_FILE) {
        return;
    }
    search->found = true;
    if (os_file_status(gft_name_text(path_name(search->b->staging.text, file_place))).kind) {
        return;
    }
    search->ok = staging_read(search->b, path, &file) &&
                 staging_add(search->b, file_place, gft_file_bytes(file));
    if (search->ok) {
        add_common_texts(search, (const char *)file.data);
    }
    gft_file_free(&file);
}

static void add_entry(const char *name, void *context) {
    notice_search *search = context;
    add_notice(search, gft_name_text(path_name(search->folder, name)), search->place);
}

static void add_if_notice(const char *name, void *context) {
    static const char *const beginnings[] = {"copyright", "COPYRIGHT", "COPYING", "LICEN"};
    for (size_t i = 0; i < GFT_COUNT(beginnings); i++) {
        if (strncmp(name, beginnings[i], strlen(beginnings[i])) == 0) {
            add_entry(name, context);
        }
    }
}

static void add_folder(notice_search *search, const char *parent, const char *name) {
    const char *outer = search->folder;
    search->folder = gft_name_text(path_name(parent, name));
    os_list_folder(search->folder,
                   gft_path_ends_with(parent, "licenses") ? add_entry : add_if_notice, search);
    search->folder = outer;
}

// "libSDL2_net-2.0.so.0" and "sdl2-net" both come to "sdl2net".
static void stem_of(char *stem, size_t capacity, const char *name) {
    size_t length = 0;
    for (const char *c = name + (strncmp(name, "lib", 3) == 0 ? 3 : 0);
         *c && *c != '.' && !(*c == '-' && isdigit((unsigned char)c[1])) && length + 1 < capacity;
         c++) {
        if (isalnum((unsigned char)*c)) {
            stem[length++] = (char)tolower((unsigned char)*c);
        }
    }
    stem[length] = '\0';
}

static void add_if_same_stem(const char *name, void *context) {
    notice_search *search = context;
    char stem[sizeof search->stem];
    stem_of(stem, sizeof stem, name);
    if (strcmp(stem, search->stem) == 0) {
        add_folder(search, search->folder, name);
    }
}

static void search_by_name(notice_search *search, const char *library) {
    static const char *const folders[] = {"../../share/licenses", "../../share/doc", "../../share"};
    stem_of(search->stem, sizeof search->stem, gft_path_name(library));
    for (size_t i = 0; !search->found && i < GFT_COUNT(folders); i++) {
        search->folder = gft_name_text(path_name(library, folders[i]));
        os_list_folder(search->folder, add_if_same_stem, search);
    }
}

// dpkg takes a good while to start, so it is asked once for all. It knows some files of /usr/lib by
// their older place in /lib. Its answer has lines of "PACKAGE:ARCHITECTURE: PATH".
static void query_dpkg(const name_list *libraries, char *answer, size_t capacity) {
    const char *arguments[2 * MOST_ASKED + 3] = {"dpkg-query", "-S"};
    size_t count = 2;
    for (uint32_t i = 0; i < libraries->count && i < MOST_ASKED; i++) {
        gft_path real;
        if (os_real_path(&real, libraries->items[i].text) && gft_path_below("/usr", real.text)) {
            const gft_name path = gft_names->intern(real.text);
            arguments[count++] = path.text;
            arguments[count++] = path.text ? path.text + strlen("/usr") : NULL;
        }
    }
    if (count > 2) {
        os_process_output(arguments, answer, capacity); // it fails for one of each pair
    }
}

static bool find_dpkg_package(const char *answer, const char *library, gft_path *package) {
    const char *ending = library + (gft_path_below("/usr", library) ? strlen("/usr") : 0);
    for (const char *at = strstr(answer, ending); at; at = strstr(at + 1, ending)) {
        const char *line = at;
        while (line > answer && line[-1] != '\n') {
            line--;
        }
        if (strncmp(line, "dpkg-query", 10) != 0 && strchr("\n", at[strlen(ending)])) {
            (void)snprintf(package->text, sizeof package->text, "%.*s", (int)strcspn(line, ":,"),
                           line);
            return true;
        }
    }
    return false;
}

static void query_package_manager(notice_search *search, const char *library, const char *of_dpkg) {
    char answer[8192];
    gft_path package;
    if (find_dpkg_package(of_dpkg, library, &package)) {
        add_folder(search, "/usr/share/doc", package.text);
    } else if (os_process_output((const char *const[]){"pacman", "-Qqo", library, NULL}, answer,
                                 sizeof answer)) {
        add_folder(search, "/usr/share/licenses", answer);
    } else if (os_process_output((const char *const[]){"rpm", "-qLf", library, NULL}, answer,
                                 sizeof answer)) {
        for (char *line = answer; *line;) {
            const size_t length = strcspn(line, "\n");
            const bool more = line[length] != '\0';
            line[length] = '\0';
            add_notice(search, line, search->place);
            line += length + more;
        }
    }
}

static bool add_for_library(bundle *b, const char *library, const char *of_dpkg) {
    gft_path real;
    notice_search search = {.b = b,
                            .place =
                                gft_name_text(path_name(BUNDLE_LICENCES, gft_path_name(library))),
                            .ok = true};
    if (os_real_path(&real, library) && real.text[0] == '/') {
        query_package_manager(&search, real.text, of_dpkg);
    }
    search_by_name(&search, library);
    if (!search.found) {
        gft_log_warning("found no licence notice for %s; add it to the bundle's " BUNDLE_LICENCES
                        " folder yourself",
                        library);
    }
    return search.ok;
}

// The build keeps the notices of what is linked into a module in MODULE/LIBRARY/, beside Graft's.
static void add_for_static_library(const char *name, void *context) {
    notice_search *of_module = context;
    notice_search search = {.b = of_module->b,
                            .folder = gft_name_text(path_name(of_module->folder, name)),
                            .place = gft_name_text(path_name(BUNDLE_LICENCES, name)),
                            .ok = of_module->ok};
    os_list_folder(search.folder, add_entry, &search);
    of_module->ok = search.ok;
}

bool licences_add(bundle *b) {
    notice_search own = {.b = b, .place = BUNDLE_LICENCES, .ok = true};
    add_folder(&own, install_paths()->licences.text, "");
    for (uint32_t i = 0; i < b->modules.count; i++) {
        own.folder =
            gft_name_text(path_name(install_paths()->licences.text, b->modules.items[i].text));
        os_list_folder(own.folder, add_for_static_library, &own);
    }
    char *of_dpkg = calloc(ANSWER_BYTES, 1);
    if (!of_dpkg) {
        return gft_fail(b->error, "out of memory");
    }
    query_dpkg(&b->foreign, of_dpkg, ANSWER_BYTES);
    bool ok = own.ok &&
              (own.found || gft_fail(b->error, "%s is missing", install_paths()->licences.text));
    for (uint32_t i = 0; ok && i < b->foreign.count; i++) {
        ok = add_for_library(b, b->foreign.items[i].text, of_dpkg);
    }
    free(of_dpkg);
    return ok;
}
