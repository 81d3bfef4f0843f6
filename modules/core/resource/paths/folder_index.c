// Lists folders and takes their files' fingerprints, and keeps the results until a file changes.
#include "survey.h"

#include <graft/path.h>

enum { MAX_FOLDER_DEPTH = 16, MAX_NAMES_SEARCHED = 500000 };

// Takes one letter, and gives it in lower case if it is Latin, Greek or Cyrillic.
static uint32_t take_folded(const char **text) {
    const uint8_t *bytes = (const uint8_t *)*text;
    const bool is_pair = (bytes[0] & 0xe0) == 0xc0 && (bytes[1] & 0xc0) == 0x80;
    *text += is_pair ? 2 : 1;
    if (!is_pair) {
        return bytes[0] >= 'A' && bytes[0] <= 'Z' ? bytes[0] + 32u
                                                  : bytes[0] | (bytes[0] & 128u) << 8;
    }
    const uint32_t point = (bytes[0] & 0x1fu) << 6 | (bytes[1] & 0x3fu);
    if ((point >= 0xc0 && point <= 0xde && point != 0xd7) || (point >= 0x391 && point <= 0x3ab) ||
        (point >= 0x410 && point <= 0x42f)) {
        return point + 32;
    }
    if ((point >= 0x139 && point <= 0x148) || (point >= 0x179 && point <= 0x17e)) {
        return point + (point & 1);
    }
    if (point >= 0x100 && point <= 0x177) {
        return point | 1;
    }
    return point >= 0x400 && point <= 0x40f ? point + 80 : point;
}

uint64_t resource_folded_hash(const char *path) {
    uint64_t hash = 0;
    while (*path && *path != '/') {
        hash = gft_hash_add(hash, take_folded(&path));
    }
    return hash;
}

void resource_survey_clear(void) {
    gft_map_free(&cache->survey.facts);
    gft_array_free(&cache->survey.paths);
}

// The lock is held while the disk is searched, so that other loads wait for the result.
static void enter(uint64_t as_of) {
    resource_survey *survey = &cache->survey;
    gft_platform->lock(survey->lock);
    if (as_of > survey->as_of) {
        resource_survey_clear();
        survey->as_of = as_of;
    }
}

typedef struct listing {
    uint64_t key; // of the folder
    bool complete;
} listing;

static void note_name(const char *name, void *context) {
    listing *folder = context;
    folder->complete &= gft_map_put(&cache->survey.facts,
                                    gft_hash_add(folder->key, resource_folded_hash(name))) != NULL;
}

bool resource_survey_may_have(uint64_t as_of, const char *folder, const char *path) {
    resource_survey *survey = &cache->survey;
    listing names = {gft_hash_text(folder), true};
    enter(as_of);
    if (!gft_map_get(&survey->facts, names.key)) {
        gft_platform->list_folder(folder, note_name, &names);
        names.complete = names.complete && gft_map_put(&survey->facts, names.key);
    }
    const bool found =
        gft_map_get(&survey->facts, gft_hash_add(names.key, resource_folded_hash(path))) != NULL;
    gft_platform->unlock(survey->lock);
    return found || !names.complete;
}

typedef struct walk {
    const char *ending; // an extension with its dot, or else a whole name
    uint64_t key;       // of the root and the ending
    const char *folder;
    uint32_t depth;
    uint32_t names;
    bool complete; // false if memory ran out
} walk;

static void walk_folder(walk *w, const char *folder);

// Of several names for one file, the first is kept.
static bool note_file(uint64_t key, const char *path) {
    resource_survey *survey = &cache->survey;
    const uint32_t offset = survey->paths.count;
    const size_t size = strlen(path) + 1;
    if (gft_map_get(&survey->facts, key)) {
        return true;
    }
    uint32_t *place =
        gft_array_resize(&survey->paths, offset + size) ? gft_map_put(&survey->facts, key) : NULL;
    if (place) {
        memcpy(survey->paths.items + offset, path, size);
        *place = offset;
    }
    return place != NULL;
}

// An editor that saves by renaming gives the old file a hidden name or another extension, so such
// a file is never taken for the new home.
static void visit_entry(const char *name, void *context) {
    walk *w = context;
    gft_path path;
    if (name[0] == '.' || ++w->names > MAX_NAMES_SEARCHED ||
        !gft_path_join(&path, w->folder, name)) {
        return;
    }
    const bool is_like =
        w->ending[0] == '.' ? gft_path_ends_with(name, w->ending) : strcmp(name, w->ending) == 0;
    const uint64_t fingerprint = is_like ? gft_platform->fingerprint(path.text) : 0;
    if (fingerprint) {
        w->complete &= note_file(gft_hash_add(w->key, fingerprint), path.text);
    } else {
        walk_folder(w, path.text);
    }
}

static void walk_folder(walk *w, const char *folder) {
    if (w->depth < MAX_FOLDER_DEPTH) {
        const char *outer = w->folder;
        w->folder = folder;
        w->depth++;
        gft_platform->list_folder(folder, visit_entry, w);
        w->depth--;
        w->folder = outer;
    }
}

gft_name resource_survey_find(uint64_t as_of, const char *root, resource_sighting seen) {
    resource_survey *survey = &cache->survey;
    const char *name = gft_path_name(seen.file.text);
    const char *dot = strrchr(name, '.');
    walk w = {.ending = dot ? dot : name, .complete = true};
    w.key = gft_hash_add(gft_hash_text(w.ending), gft_hash_text(root));
    enter(as_of);
    if (!gft_map_get(&survey->facts, w.key)) {
        walk_folder(&w, root);
        if (w.complete) {
            (void)gft_map_put(&survey->facts, w.key); // without it, the next search walks again
        }
    }
    const uint32_t *offset = gft_map_get(&survey->facts, gft_hash_add(w.key, seen.fingerprint));
    const gft_name found =
        offset ? gft_names->intern((const char *)survey->paths.items + *offset) : (gft_name){0};
    gft_platform->unlock(survey->lock);
    return found;
}
