// Checks the name of a player's file, and works out its path.
#include "state.h"

enum { MAX_NAME_LENGTH = 100 };

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

// Windows treats these names as devices, whatever their extension.
static bool is_device(const char *name) {
    char stem[5] = "";
    const size_t length = strcspn(name, ".");
    for (size_t i = 0; i < length && length < sizeof stem; i++) {
        stem[i] = (char)(name[i] >= '0' && name[i] <= '9' ? '#' : name[i] | ' ');
    }
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com#", "lpt#"};
    bool found = false;
    for (size_t i = 0; i < GFT_COUNT(devices); i++) {
        found = found || strcmp(stem, devices[i]) == 0;
    }
    return found;
}

// Accepts only names that mean the same on every operating system.
bool storage_check_name(const char *name, gft_error *error) {
    const size_t length = strlen(name);
    if (is_device(name)) {
        return gft_fail(error, "\"%s\" cannot name a player's file: on Windows it is a device",
                        name);
    }
    return (length <= MAX_NAME_LENGTH && strspn(name, LETTERS) > 0 &&
            strspn(name, LETTERS " -_.") == length && !strchr(". ", name[length - 1])) ||
           gft_fail(
               error,
               "\"%s\" cannot name a player's file: use up to %d letters, digits, spaces, `-`, "
               "`_` and `.`, beginning with a letter or a digit",
               name, MAX_NAME_LENGTH);
}

static bool find_folder(gft_path *folder, gft_error *error) {
    if (settings->folder.text) {
        const char *set = gft_host->set_file();
        return gft_path_beside(folder, set ? set : "", settings->folder.text) ||
               gft_fail(error, "the setting storage.folder is too long");
    }
    const char *name = settings->name[0] ? settings->name : gft_host->set_name();
    if (settings->name[0] && !storage_check_name(settings->name, error)) {
        return false;
    }
    return (gft_platform->user_folder(folder) &&
            gft_path_join(folder, folder->text, name ? name : "graft")) ||
           gft_fail(error, "this user has no data folder; set HOME, or the setting storage.folder");
}

// Copies are in the run's folder, which can have no folders of its own.
#define COPY_PREFIX "player-"
#define SPARE_PREFIX "unseen-"

bool storage_uses_only_copies(void) {
    return gft_journal->file_mode() == GFT_JOURNAL_REPLAYING || gft_host->options()->trial;
}

static const char *name_of_copy(const char *file, const char *prefix) {
    const char *name = gft_path_below(gft_host->run_folder(), file);
    return name && strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

const char *storage_name_of(const char *file) {
    const char *name = strstr(file, COPY_PREFIX) ? name_of_copy(file, COPY_PREFIX) : NULL;
    if (!name && strstr(file, SPARE_PREFIX)) {
        name = name_of_copy(file, SPARE_PREFIX);
    }
    gft_path folder = {""};
    if (!name && !storage_uses_only_copies() && find_folder(&folder, NULL)) {
        name = gft_path_below(folder.text, file);
    }
    return name && storage_check_name(name, NULL) ? name : NULL;
}

bool storage_real_path(const char *name, bool make_folder, gft_path *path, gft_error *error) {
    gft_path folder = {""};
    gft_error cause;
    return find_folder(&folder, error) &&
           (gft_path_join(path, folder.text, name) ||
            gft_fail(error, "the path of %s is too long", name)) &&
           (!make_folder || gft_platform->make_folder(folder.text, &cause) ||
            gft_fail(error, "cannot make the folder %s: %s", folder.text, cause.message));
}

static bool path_in_run_folder(const char *prefix, const char *name, gft_path *path,
                               gft_error *error) {
    gft_path prefixed;
    (void)snprintf(prefixed.text, sizeof prefixed.text, "%s%s", prefix, name);
    return gft_path_join(path, gft_host->run_folder(), prefixed.text) ||
           gft_fail(error, "the path of %s is too long", name);
}

bool storage_copy_path(const char *name, gft_path *path, gft_error *error) {
    return path_in_run_folder(COPY_PREFIX, name, path, error);
}

bool storage_spare_path(const char *name, gft_path *path, gft_error *error) {
    return path_in_run_folder(SPARE_PREFIX, name, path, error);
}
