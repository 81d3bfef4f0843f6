// Finds the paths that a content file or a set's settings name, and reports those that lead
// nowhere.
#include "tools/bundle/bundle.h"

#include <graft/log.h>
#include <graft/percent.h>

#include <ctype.h>

enum { LONGEST_LINE = 1024, MOST_WORDS = 16 };

// The file that is being read.
typedef struct source {
    bundle *b;
    const char *name;  // below its content folder; "" for the settings
    const char *title; // for messages
} source;

// As a loader does, this looks beside the naming file and in the content folders.
static bool require_path(inventory *content, const char *file, const char *path) {
    gft_path joined;
    const bool beside = file[0] && gft_path_beside(&joined, file, path) &&
                        inventory_require_named(content, joined.text);
    return (gft_path_join(&joined, "", path) && inventory_require_named(content, joined.text)) ||
           beside;
}

bool references_follow(inventory *content, const char *file, const char *text) {
    gft_path path;
    // Code that opens a file itself puts a content folder before its name.
    const bool follows_folder = strncmp(text, "%s/", 3) == 0;
    text += follows_folder ? 3 : 0;
    if (!text[0] || strlen(text) + 1 >= sizeof path.text) {
        return false;
    }
    if (strchr(text, '%') || gft_path_ends_with(text, "/")) {
        inventory_require_matching(content, text);
    } else if (follows_folder) {
        (void)snprintf(path.text, sizeof path.text, "%s/", text);
        inventory_require_matching(content, path.text);
    }
    // A part of a file is named "FILE#LABEL", and glTF spells its paths as URLs.
    (void)snprintf(path.text, sizeof path.text, "%.*s", (int)strcspn(text, "#"), text);
    if (require_path(content, file, text) || require_path(content, file, path.text)) {
        return true;
    }
    gft_percent_decode(path.text);
    return require_path(content, file, path.text);
}

bool references_is_foreign(const char *text) {
    return !gft_path_root(text) && strchr(text, ':');
}

void references_report_missing(bundle *b, const char *place, const char *path) {
    b->missing++;
    gft_log_warning("%s names \"%s\", which is missing from the content folders, and so from the "
                    "bundle; correct the path or add the file",
                    place, path);
}

// A mistyped extension has no loader, so the keys that always hold a path count too.
static bool is_meant_as_path(const inventory *content, const char *key, const char *text) {
    static const char *const path_keys[] = {"model", "prefab", "uri", "file"};
    bool is_path = inventory_has_loader(content, text) || gft_path_ends_with(text, ".json");
    for (size_t i = 0; i < GFT_COUNT(path_keys); i++) {
        is_path = is_path || (strcmp(key, path_keys[i]) == 0 && strchr(text, '.'));
    }
    return is_path && !references_is_foreign(text) &&
           (!strchr(text, '%') || strcmp(key, "uri") == 0);
}

static void follow_text(const source *from, gft_bytes bytes);

// A glTF node's custom properties may name files, also within JSON text. Other programs keep
// anything there, so none is reported as missing.
static void follow_extras(const source *from, gft_json_value node) {
    if (gft_json->text(node)) {
        follow_text(from, gft_bytes_of(gft_json->text(node)));
    }
    for (gft_json_value item = gft_json->first(node); item; item = gft_json->next(item)) {
        follow_extras(from, item);
    }
}

// Exporters often give a file's name as the "name" of what they made from it.
static void follow_json(const source *from, gft_json_value node, const char *key) {
    inventory *content = &from->b->content;
    const char *text = gft_json->text(node);
    if (text && strcmp(key, "name") != 0 && !references_follow(content, from->name, text) &&
        is_meant_as_path(content, key, text)) {
        references_report_missing(from->b, from->title, text);
    }
    for (gft_json_value item = gft_json->first(node); item; item = gft_json->next(item)) {
        const char *own_key = gft_json->key(item);
        if (own_key && strcmp(own_key, "extras") == 0 && strcmp(key, "nodes") == 0) {
            follow_extras(from, item);
        } else if (!own_key ||
                   (strcmp(own_key, "extras") != 0 && strcmp(own_key, "$schema") != 0)) {
            follow_json(from, item, own_key ? own_key : key);
        }
    }
}

static bool has_extension(const char *text) {
    const char *dot = strrchr(text, '.');
    return dot && isalpha((unsigned char)dot[1]);
}

// The statements of OBJ and MTL that end with a path.
static bool must_name_a_file(const char *line) {
    return strncmp(line, "mtllib ", 7) == 0 || strncmp(line, "map_", 4) == 0 ||
           strncmp(line, "norm ", 5) == 0;
}

// A path may hold spaces, so every run of words that ends with an extension is tried.
static void follow_line(const source *from, char *line) {
    const char *words[MOST_WORDS];
    size_t count = 0;
    bool found = false;
    for (char *end = line; *end && count < MOST_WORDS; end += strspn(end, " ")) {
        words[count++] = end;
        end += strcspn(end, " ");
        const char after = *end;
        *end = '\0';
        for (size_t i = 0; i < count && has_extension(words[count - 1]); i++) {
            const char *slash = strrchr(words[i], '\\');
            const char *name = slash ? slash + 1 : gft_path_name(words[i]);
            // The MTL loader looks for a path with a drive letter by its file name.
            found |= references_follow(&from->b->content, from->name,
                                       gft_path_root(words[i]) > 1 ? name : words[i]);
        }
        *end = after;
    }
    if (!found && count > 1 && must_name_a_file(line)) {
        const bool has_options = words[1][0] == '-';
        references_report_missing(from->b, from->title, words[has_options ? count - 1 : 1]);
    }
}

// For any other format. Quotes and tags end a piece of text as line ends do.
static void follow_text(const source *from, gft_bytes bytes) {
    char line[LONGEST_LINE] = "";
    size_t length = 0;
    for (size_t at = 0; at <= bytes.size; at++) {
        const uint8_t byte = at == bytes.size ? 0 : bytes.data[at] == '\t' ? ' ' : bytes.data[at];
        if (byte >= ' ' && byte != '"' && byte != '<' && byte != '>' && length + 1 < sizeof line) {
            line[length] = (char)byte;
            length += length || byte != ' ';
            continue;
        }
        length -= byte == '"' && length && line[length - 1] == '\\';
        line[length] = '\0';
        if (length > 2 && line[0] != '#' && strncmp(line, "//", 2) != 0 && strchr(line, '.')) {
            follow_line(from, line);
        }
        length = 0;
    }
}

void references_in_file(bundle *b, const inventory_file *file, gft_bytes bytes) {
    const source from = {b, file->name, file->path.text};
    const bool is_json =
        gft_path_ends_with(file->name, ".json") || gft_path_ends_with(file->name, ".gltf");
    gft_error cause;
    gft_json_document *document = is_json ? gft_json->parse(bytes, file->path.text, &cause) : NULL;
    if (document) {
        follow_json(&from, gft_json->root(document), "");
        gft_json->close(document);
        return;
    }
    if (is_json && inventory_has_loader(&b->content, file->name)) {
        gft_log_warning("%s; the game will not be able to load this file", cause.message);
    }
    follow_text(&from, bytes);
}

bool references_in_settings(bundle *b, gft_bytes settings, const char *title) {
    gft_json_document *document = gft_json->parse(settings, title, b->error);
    if (document) {
        follow_json(&(const source){b, "", title}, gft_json->root(document), "");
        gft_json->close(document);
    }
    return document != NULL;
}
