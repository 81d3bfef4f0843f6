// A bundle that is being made, and the steps that fill it. Each step that fails has written
// `error`.
#ifndef TOOLS_BUNDLE_BUNDLE_H
#define TOOLS_BUNDLE_BUNDLE_H

#include "base/names.h"
#include "install/manifest.h"
#include "modules/build.h"
#include "sets/set.h"
#include "tools/bundle/inventory.h"

#include <graft/platform.h>

#define STAGING_FOLDER ".graft-staging"

// Text that shows, wherever it stands and in any letter case, that the game needs a module.
typedef struct demand_word {
    gft_name text;
    gft_name module;
} demand_word;

typedef struct bundle {
    gft_name folder;
    gft_name staging; // within `folder`: everything is written here first
    bool folder_is_new;
    bundle_manifest former; // of the bundle that is there, if any
    bundle_manifest manifest;
    name_list needs;              // the libraries that have been looked at
    name_list foreign;            // those of them that are not Graft
    name_list unneeded;           // the built-in content that nothing has named so far
    name_list named;              // and that which is named, and has yet to be added
    name_list set_files;          // the set, and those that it extends
    name_list content_places;     // where the set's content folders go in the bundle
    name_list modules;            // those that have been added
    name_list demanded;           // those of which a word has been found
    GFT_ARRAY(demand_word) words; // of those of which none has
    inventory content;
    uint32_t missing; // how many paths were found to lead to no file
    gft_error *error;
} bundle;

typedef struct bundled_module {
    gft_name name;
    gft_name path;
    module_build *code;
    bool starts;   // in every run of the bundle
    bool is_extra; // a tool of the extra set
    bool is_optional;
    bool awaits_demand; // it says `shipped_for`, and nothing has needed it so far
} bundled_module;

typedef GFT_ARRAY(bundled_module) bundled_module_list;

// staging.c
bool staging_open(bundle *b, const char *folder);
// `place` is relative to the bundle's folder. This gives where to write it, or the empty name.
gft_name staging_place(bundle *b, const char *place);
bool staging_add(bundle *b, const char *place, gft_bytes bytes);
bool staging_read(const bundle *b, const char *path, gft_file *file);
// Puts the new files in the place of the former bundle's.
bool staging_commit(bundle *b);
void staging_close(bundle *b);

// demand.c: finds the words of the modules that ship only if they are needed.
bool demand_add_word(bundle *b, const bundled_module *module, const char *word);
// Adds the words of its `shipped_for`.
bool demand_add_declared_words(bundle *b, const bundled_module *module);
// Searches something that ships. `name` is its path in its content folder, or "".
void demand_note(bundle *b, gft_bytes bytes, const char *name);

// code.c: a program or a loaded library, with the libraries that it needs.
bool code_add(bundle *b, const char *path, const char *place);

// licences.c
bool licences_add(bundle *b);

// folders.c
typedef struct folder_visitor folder_visitor;
struct folder_visitor {
    bundle *b;
    const char *root;
    // Gets each file, and each folder that is not entered. `is_content` is false for what no game
    // loads. Returning false ends the walk.
    bool (*visit)(const folder_visitor *visitor, gft_name path, bool is_content);
    gft_name place;  // of `root` in the bundle, for `visit`
    bool is_project; // whether `root` holds a set file, for `visit`
};
bool folders_walk(const folder_visitor *visitor);

// built_in.c: Graft's own content.
bool built_in_list(bundle *b);
// Notes which built-in files these bytes name. `file` is where they lie in a content folder, or "".
void built_in_note_names(bundle *b, gft_bytes bytes, const char *file);
bool built_in_add_set(bundle *b, const char *path);
bool built_in_add_named(bundle *b);

// module_strings.c. Every module's extensions are noted before any module's paths.
bool module_strings_note_extensions(bundle *b, const bundled_module *module);
bool module_strings_note_paths(bundle *b, const bundled_module *module);
bool module_strings_note_words(bundle *b, const bundled_module *module);

// references.c
// Requires what `text` names as a path or a pattern, and returns whether it is a file's path.
// `file` is the name of the content file in which it stands, or "".
bool references_follow(inventory *content, const char *file, const char *text);
// Whether the text has a scheme, as "memory:" and "data:" are, and so names no file.
bool references_is_foreign(const char *text);
void references_report_missing(bundle *b, const char *place, const char *path);
void references_in_file(bundle *b, const inventory_file *file, gft_bytes bytes);
// `settings` is one module's, as JSON, and `title` the set's name in messages.
bool references_in_settings(bundle *b, gft_bytes settings, const char *title);

// content.c: the set's own content.
bool content_list_folder(bundle *b, const char *folder, const char *place);
// Copies the files that are needed, and those that they name in turn. Call it again when more
// have been named.
bool content_add(bundle *b);
void content_report_left_out(const bundle *b);

// selection.c: which of the set's modules ship.
// Settles all but those that await demand. Fails if one needs a module that cannot ship.
bool selection_begin(bundle *b, const module_set *set, bundled_module_list *members);
// Whether the module is to be added, given what has been added so far.
bool selection_wants(const bundle *b, const bundled_module *member,
                     const bundled_module_list *members);
// Graft's own providers and loaders name formats, components and optional interfaces in order to
// serve a game that has a use for them, and so show no need of their own.
bool selection_only_serves(const bundled_module *member);

#endif
