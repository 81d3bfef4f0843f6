// Paths as text: UTF-8 with forward slashes. Nothing here touches the file system.
#ifndef GRAFT_PATH_H
#define GRAFT_PATH_H

#include <graft/base.h>

// A buffer for a path: terminated UTF-8 with forward slashes.
typedef struct gft_path {
    char text[4096];
} gft_path;

// Whether the character is a slash or a backslash.
static inline bool gft_path_is_slash(char c) {
    return c == '/' || c == '\\';
}

// The length of a leading "/" or "C:/"; 0 for a relative path.
static inline size_t gft_path_root(const char *path) {
    if (gft_path_is_slash(path[0])) {
        return 1;
    }
    return path[0] && path[1] == ':' && gft_path_is_slash(path[2]) ? 3 : 0;
}

// The part of the path after its last forward slash, or all of it. It points into `path`.
static inline const char *gft_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// Whether two characters are equal, whatever the case of ASCII letters.
static inline bool gft_path_same_letter(char a, char b) {
    return a == b || ((a | 32) == (b | 32) && (a | 32) >= 'a' && (a | 32) <= 'z');
}

// Whether `part` is in a path or a name, whatever the case of its ASCII letters.
static inline bool gft_path_contains(const char *path, const char *part) {
    for (;; path++) {
        size_t same = 0;
        while (part[same] && gft_path_same_letter(path[same], part[same])) {
            same++;
        }
        if (!part[same] || !*path) {
            return !part[same];
        }
    }
}

// Whether the path ends with `suffix`, whatever the case of its ASCII letters.
static inline bool gft_path_ends_with(const char *path, const char *suffix) {
    const size_t length = strlen(path);
    const size_t wanted = strlen(suffix);
    for (size_t i = 1; i <= wanted; i++) {
        if (i > length || !gft_path_same_letter(path[length - i], suffix[wanted - i])) {
            return false;
        }
    }
    return true;
}

// Applies one part of a path, such as "models" or "..", to the end of `path`. False if the result
// is too long.
static inline bool gft_path_step(gft_path *path, const char *part, size_t length) {
    size_t end = strlen(path->text);
    const size_t root = gft_path_root(path->text);
    const char *last = gft_path_name(path->text);
    const bool up = length == 2 && part[0] == '.' && part[1] == '.';
    if (length == 0 || (length == 1 && part[0] == '.') || (up && root && end == root)) {
        return true;
    }
    if (up && *last && strcmp(last, "..") != 0) {
        end = (size_t)(last - path->text);
        path->text[end > root ? end - 1 : root] = '\0';
        return true;
    }
    if (end + length + 2 > sizeof path->text) {
        return false;
    }
    if (end > root) {
        path->text[end++] = '/';
    }
    memcpy(path->text + end, part, length);
    path->text[end + length] = '\0';
    return true;
}

// Writes `path` as seen from `folder` to `out`, with ".", ".." and backslashes resolved. An
// absolute `path` ignores `folder`. Either may lie in `out`. False, with `out` unchanged, if the
// result is too long.
static inline bool gft_path_join(gft_path *out, const char *folder, const char *path) {
    const char *const inputs[] = {folder, path};
    gft_path joined;
    joined.text[0] = '\0';
    for (size_t i = 0; i < GFT_COUNT(inputs); i++) {
        const size_t root = gft_path_root(inputs[i]);
        if (root) {
            memcpy(joined.text, inputs[i], root);
            memcpy(joined.text + root - 1, "/", 2);
        }
        for (const char *part = inputs[i] + root; *part;) {
            const size_t length = strcspn(part, "/\\");
            if (!gft_path_step(&joined, part, length)) {
                return false;
            }
            part += length + (part[length] ? 1 : 0);
        }
    }
    memcpy(out->text, joined.text, strlen(joined.text) + 1);
    return true;
}

// Writes `path` as seen from the folder that holds `file` to `out`. False if the result is too
// long.
static inline bool gft_path_beside(gft_path *out, const char *file, const char *path) {
    gft_path folder;
    return gft_path_join(&folder, file, "..") && gft_path_join(out, folder.text, path);
}

// The rest of `path` below `folder`, or NULL if it is not below it. Both must be as gft_path_join
// gives them, and the result points into `path`.
static inline const char *gft_path_below(const char *folder, const char *path) {
    const size_t length = strlen(folder);
    if (strncmp(folder, path, length) != 0) {
        return NULL;
    }
    if (length == gft_path_root(folder)) {
        return path[length] ? path + length : NULL;
    }
    return path[length] == '/' ? path + length + 1 : NULL;
}

#endif
