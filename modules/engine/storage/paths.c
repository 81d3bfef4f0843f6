// Checks the name of a player's file, and works out its path.
#include "state.h"

#include <graft/journal.h>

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
static bool check_name(const char *name, gft_error *error) {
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
    if (settings->name[0] && !check_name(settings->name, error)) {
        return false;
    }
    return (gft_platform->user_folder(folder) &&
            gft_path_join(folder, folder->text, name ? name : "graft")) ||
           gft_fail(error, "this user has no data folder; set HOME, or the setting storage.folder");
}

// A replay and a trial have copies in the run's folder, which can have no folders of its own.
#define COPY_PREFIX "player-"

static bool uses_copies(void) {
    return gft_journal->mode() == GFT_JOURNAL_REPLAYING || gft_host->options()->trial;
}

const char *storage_name_of(const char *file) {
    gft_path folder = {""};
    const bool found = uses_copies() ? gft_path_join(&folder, gft_host->run_folder(), "")
                                     : find_folder(&folder, NULL);
    const char *name = found ? gft_path_below(folder.text, file) : NULL;
    if (name && uses_copies()) {
        name = strncmp(name, COPY_PREFIX, strlen(COPY_PREFIX)) == 0 ? name + strlen(COPY_PREFIX)
                                                                    : NULL;
    }
    return name && check_name(name, NULL) ? name : NULL;
}

bool storage_locate(const char *name, bool for_writing, gft_path *path, gft_error *error) {
    if (gft_in_shared_loop()) {
        return gft_fail(
            error, "a parallel system cannot use %s; make it `serial`, or post an event", name);
    }
    if (!check_name(name, error)) {
        return false;
    }
    gft_path folder = {""};
    if (uses_copies()) {
        (void)snprintf(folder.text, sizeof folder.text, COPY_PREFIX "%s", name);
        if (!gft_path_join(path, gft_host->run_folder(), folder.text)) {
            return gft_fail(error, "the path of %s is too long", name);
        }
    } else if (!find_folder(&folder, error)) {
        return false;
    } else if (!gft_path_join(path, folder.text, name)) {
        return gft_fail(error, "the path of %s is too long", name);
    } else if (for_writing && !gft_platform->make_folder(folder.text, error)) {
        return gft_fail(error, "cannot make the folder %s: %s", folder.text, error->message);
    }
    storage_journal_file(name, path->text);
    return true;
}
