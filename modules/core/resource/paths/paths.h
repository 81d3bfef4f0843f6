// The second layer: from a path to a file, and from a resource back to its name. Each of its files
// calls only those that are listed before it here.
#ifndef RESOURCE_PATHS_H
#define RESOURCE_PATHS_H

#include "../cache/cache.h"

#include <graft/path.h>
#include <graft/registry.h>

// search.c: where a path may lead, and which paths are refused

// Where a path was written.
typedef struct resource_origin {
    const char *file;    // the absolute path of the file that holds it, or NULL
    gft_name own_folder; // as in that file's entry
    bool is_code;        // then an absolute path is trusted
    bool follow_outside;
    const char *const *folders; // for a job: the content folders, and then NULL
} resource_origin;

// `holder` may be null, for content that is no resource.
resource_origin resource_origin_in(gft_handle holder);

// The places to look, in order; at least one. Free the list afterwards, also on failure.
bool resource_search(resource_origin origin, const char *path, resource_paths *places,
                     gft_error *error);

// The `own_folder` of a file that was reached from `origin`.
gft_name resource_own_folder(resource_origin origin, const char *path, const char *file);

// The part of `file` below its content folder, or else all of it.
const char *resource_display_path(const resource_origin *origin, const char *file);
// NULL past the last.
const char *resource_content_folder(const resource_origin *origin, uint32_t index);

// unicode.c. Any thread.

// Unicode's normal forms NFC and NFD.
typedef enum resource_accents { RESOURCE_COMPOSED, RESOURCE_DECOMPOSED } resource_accents;

// Copies the first `length` bytes of `text` in that form. They stay as they are if they are not
// UTF-8, or the build lacks utf8proc.
void resource_normalize(gft_path *out, const char *text, size_t length, resource_accents accents);
bool resource_is_utf8(const char *text);
// A hash of a path's first part that is the same in either form of its accents, and with `any_case`
// in any letter case too.
uint64_t resource_hash_part(const char *path, bool any_case);

// locate.c. Any thread.

typedef struct resource_location {
    gft_name file; // empty if there is none
    gft_name
        ambiguous; // a second file that differs from the path, and from `file`, only in spelling
    bool wrong_case;
} resource_location;

// The first of the places that has something in it, or else that does with its accents in another
// form, or else in another case. With an `as_of` other than 0 it may rely on the index of the
// folders, if that was made since the cache's `change_count` had this value.
resource_location resource_locate(const resource_paths *places, uint64_t as_of);
// The place with the accents in that form, in those of its parts that do not exist. Empty if that
// changes nothing.
gft_name resource_respell(gft_name place, resource_accents accents);
// Where the file that was seen has gone, within the folders that `origin` may use; or empty.
gft_name resource_locate_renamed(const resource_origin *origin, resource_file_info seen,
                                 uint64_t as_of);
// Empty if memory ran out.
gft_name resource_real_file(gft_name file);

void resource_explain_case(const resource_origin *origin, const char *asked, gft_name file,
                           gft_error *warning);

// Frees the index of the folders. Main thread, while no load is running.
void resource_clear_folder_index(void);

// mounts.c: folders outside the content whose files have a prefix, such as "player:". Main thread.

void resource_add_mount(const gft_mount *given);
// The mount whose prefix the path begins with; null if there is none.
gft_registration resource_mount_named_in(const char *path);
// The absolute path for one that begins with the mount's prefix.
bool resource_locate_in_mount(gft_registration mount, const char *path, gft_path *file,
                              gft_error *error);
// Writes the file's name, with its prefix. False if it is in no mount.
bool resource_name_in_mount(const char *file, char *text, size_t capacity);

// portable.c: the names under which resources are written as JSON. Main thread.

// Writes the name of a resource that exists. With `portable`, a file that is in neither a content
// folder nor a mount gets the name in memory that it will have when it is embedded.
bool resource_format_name(gft_handle handle, bool portable, char *text, size_t capacity);
// The portable name, interned; empty on failure.
gft_name resource_portable_name(gft_handle handle);
// A path that the resource's loader used, as it will be once the resource is embedded.
gft_name resource_portable_path(const resource_entry *entry, const char *path);
// Adds the resource to the list of those to embed, once in each round.
void resource_list_for_embedding(gft_handle handle);

#endif
