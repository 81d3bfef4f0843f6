// Writes a bundle's crash report without the heap, which the crash may have left locked.
#include "install/crash_report.h"

#include "platform/fault.h"
#include "platform/files.h"
#include "platform/system.h"

#include <graft/runtime.h>

#include <inttypes.h>
#include <time.h>

static gft_path folder;
static gft_name game_name;
static gft_path file;

void crash_report_prepare(gft_name game) {
    game_name = game;
    file.text[0] = '\0';
    if (!os_user_folder(&folder) || !gft_path_join(&folder, folder.text, game.text)) {
        os_absolute_path(&folder, "");
    }
}

// A crash may come before the manifest has been read.
static const char *title(void) {
    return game_name.text ? game_name.text : "The game";
}

static bool write_in(const char *place, const char *text) {
    char name[64];
    char heading[512];
    (void)snprintf(name, sizeof name, "crash-%" PRId64 "-%d.txt", (int64_t)time(NULL),
                   os_process_id());
    (void)snprintf(heading, sizeof heading, "%s crashed, on Graft %s.\n\n", title(),
                   gft_runtime_version());
    return os_make_folder(place, NULL) && gft_path_join(&file, place, name) &&
           os_append_file(file.text, gft_bytes_of(heading), NULL) &&
           os_append_file(file.text, gft_bytes_of(text), NULL);
}

const char *crash_report_write(const char *text) {
    static char message[16384];
    if (file.text[0]) {
        os_remove_file(file.text);
    }
    const bool written = (folder.text[0] && write_in(folder.text, text)) || write_in(".", text);
    (void)snprintf(message, sizeof message, "%s\n%s has crashed. %s%s\n", text, title(),
                   written ? "There is a report in " : "No report could be written.",
                   written ? file.text : "");
    return message;
}

void crash_report_and_exit(const char *text) {
    os_die(crash_report_write(text));
}
