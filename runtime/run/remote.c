// Both ends of a reset that is asked for from outside. A request is a line that makes it unique
// and then the module's name, or MOVE_REQUEST; the reply repeats that line, and then gives the
// error if there is one.
#include "run/remote.h"

#include "handover/handover.h"
#include "install/paths.h"
#include "platform/files.h"
#include "platform/run_folder.h"
#include "platform/system.h"
#include "reload/reset.h"
#include "supervisor/supervised.h"
#include "watch/watch.h"

#include <graft/runtime.h>

#include <inttypes.h>
#include <stdlib.h>

#define MOVE_REQUEST "--process"
#define REPLY_TIMEOUT (10 * OS_SECOND)
#define MARKER_INTERVAL (500 * OS_MILLISECOND)

typedef struct run_search {
    int wanted; // a process id, or 0
    gft_path working;
    gft_path folder; // of the best so far
    int rank;
    int ties;
    gft_error listing;
} run_search;

static gft_name request_path;
static gft_name
    marker_path; // of the file that names the process and the set, by which this run is found
static uint64_t next_marker_check;

static bool write_beside(const char *file, const char *name, const char *text, gft_error *error) {
    gft_path path;
    return gft_path_beside(&path, file, name) &&
           os_write_file(path.text, gft_bytes_of(text), error);
}

static bool read_in(const char *folder, const char *name, gft_file *file) {
    gft_path path;
    return gft_path_join(&path, folder, name) &&
           os_read_file(path.text, (gft_allocator){0}, file, NULL);
}

static void write_set_marker(void) {
    const char *folder = gft_host->run_folder();
    const gft_name request = path_name(folder, "request");
    if (request.text && request.text != request_path.text) {
        watch_file(request.text);
    }
    request_path = request;
    gft_path path;
    FILE *file = gft_path_join(&path, folder, "set") ? os_create_file(path.text, NULL) : NULL;
    if (file) {
        (void)fprintf(file, "%d %s", os_process_id(), gft_host->set_file());
        (void)fclose(file); // without it, this run is merely not found
    }
    marker_path = path_name(folder, "set");
}

void remote_open(void) {
    request_path = marker_path = (gft_name){0};
    if (gft_host->set_file() && !gft_host->options()->no_watch) {
        write_set_marker();
    }
}

// A cleaner of temporary files may remove the marker at any moment, also right after it is written.
static void renew_set_marker(void) {
    if (marker_path.text && os_now() >= next_marker_check) {
        next_marker_check = os_now() + MARKER_INTERVAL;
        if (os_file_status(marker_path.text).kind == GFT_ENTRY_MISSING) {
            write_set_marker();
        }
    }
}

// A move that succeeds is answered by the next process.
static void answer_request(bool has_moved) {
    gft_file request;
    if (!read_in("", request_path.text, &request)) {
        return;
    }
    const char *text = (const char *)request.data;
    const char *name = strchr(text, '\n');
    gft_error reply = {""};
    if (name && strcmp(name + 1, MOVE_REQUEST) != 0) {
        reset_try_request(name[1] ? name + 1 : NULL, &reply);
    } else if (name && !has_moved) {
        supervised_move(&reply);
    }
    if (name) {
        gft_fail(&reply, "%.*s\n%s", (int)(name - text), text, reply.message);
        write_beside(request_path.text, "reply", reply.message, NULL);
    }
    gft_file_free(&request);
}

void remote_answer_earlier(void) {
    gft_file request = {0}, reply = {0};
    if (handover_is_resuming() && request_path.text && read_in("", request_path.text, &request) &&
        (!read_in(gft_host->run_folder(), "reply", &reply) ||
         strtoull((const char *)request.data, NULL, 10) !=
             strtoull((const char *)reply.data, NULL, 10))) {
        answer_request(true);
    }
    gft_file_free(&request);
    gft_file_free(&reply);
}

void remote_follow(const name_list *changed) {
    renew_set_marker();
    if (name_list_has(changed, request_path)) {
        answer_request(false);
    }
}

// The run of a set in the working directory, or above it, is the likeliest to be meant.
static void consider_run(const char *folder, int process_id, void *context) {
    run_search *search = context;
    gft_file set;
    gft_path home;
    if (!read_in(folder, "set", &set)) {
        return;
    }
    char *set_path = NULL;
    const long game_id = strtol((const char *)set.data, &set_path, 10);
    set_path += *set_path == ' ';
    if (search->wanted && search->wanted != process_id && search->wanted != game_id) {
        gft_file_free(&set);
        return;
    }
    const bool here =
        gft_path_join(&home, set_path, "..") && (strcmp(home.text, search->working.text) == 0 ||
                                                 gft_path_below(home.text, search->working.text));
    const int rank = here ? 2 : 1;
    if (rank >= search->rank) {
        search->ties = rank == search->rank ? search->ties + 1 : 1;
        search->rank = rank;
        gft_path_join(&search->folder, "", folder);
    }
    gft_fail(&search->listing, "%s\n  --pid %d  %s", search->listing.message, process_id, set_path);
    gft_file_free(&set);
}

static bool await_reply(const char *folder, const char *mark, gft_error *error) {
    for (const uint64_t start = os_now(); os_now() - start < REPLY_TIMEOUT;
         os_sleep(5 * OS_MILLISECOND)) {
        gft_file reply;
        if (read_in(folder, "reply", &reply)) {
            const char *text = (const char *)reply.data;
            const bool ours = strncmp(text, mark, strlen(mark)) == 0;
            const bool ok =
                ours && (!text[strlen(mark)] || gft_fail(error, "%s", text + strlen(mark)));
            gft_file_free(&reply);
            if (ours) {
                return ok;
            }
        }
    }
    return gft_fail(error, "the game has not answered; it will reset when it runs its next frame");
}

static bool send_request(int process_id, const char *text, gft_error *error) {
    run_search search = {.wanted = process_id};
    os_absolute_path(&search.working, "");
    os_each_run(consider_run, &search);
    if (search.ties != 1) {
        return search.ties ? gft_fail(error, "several games are running; say which:%s",
                                      search.listing.message)
                           : gft_fail(error, "found no running game that watches for changes");
    }
    char mark[32];
    gft_error request;
    gft_path path;
    (void)snprintf(mark, sizeof mark, "%" PRIu64 "\n", os_now());
    gft_fail(&request, "%s%s", mark, text);
    return gft_path_join(&path, search.folder.text, "request") &&
           os_write_file(path.text, gft_bytes_of(request.message), error) &&
           await_reply(search.folder.text, mark, error);
}

bool gft_runtime_send_reset(int process_id, const char *module, gft_error *error) {
    return send_request(process_id, module ? module : "", error);
}

bool gft_runtime_send_move(int process_id, gft_error *error) {
    return send_request(process_id, MOVE_REQUEST, error);
}
