// Creates, steps and destroys the runtime.
#include "modules/guard.h"
#include "modules/reload.h"
#include "modules/reset.h"
#include "modules/roster.h"
#include "modules/tables.h"
#include "platform/run_folder.h"
#include "platform/system.h"
#include "remote.h"
#include "services/background.h"
#include "services/events.h"
#include "services/frame.h"
#include "services/host.h"
#include "services/jobs.h"
#include "services/log.h"
#include "services/registry.h"
#include "sets/install.h"
#include "watch/watch.h"

// A request to quit is noticed within this long, however low the frame rate.
#define LONGEST_NAP (20 * OS_MILLISECOND)

struct gft_runtime {
    bool exists;
    bool handles_signals;
};

static gft_runtime the_runtime;

static bool close_all(void) {
    roster_close();
    const bool failed = host_failed();
    reset_close();
    jobs_close();
    watch_close();
    events_close();
    registry_close();
    tables_close();
    types_close();
    names_close();
    os_run_folder_close();
    guard_close();
    if (the_runtime.handles_signals) {
        os_on_interrupt(NULL);
    }
    host_close();
    log_open(GFT_LOG_INFO, NULL, NULL);
    the_runtime = (gft_runtime){0};
    return !failed;
}

static bool open_all(const gft_runtime_desc *desc, gft_error *error) {
    log_open(desc->log_level, desc->log, desc->log_context);
    if (desc->quit_on_signal) {
        os_on_interrupt(gft_runtime_request_quit);
    }
    guard_open();
    events_open();
    frame_open();
    jobs_open(desc->options.threads);
    gft_path folder;
    if (!host_open(&desc->options, desc->events_file, error) || !tables_open(error) ||
        !install_locate(error) || !os_run_folder_open(&folder, error)) {
        return false;
    }
    generations_open(folder.text);
    if (!roster_open(desc, error)) {
        return false;
    }
    remote_open(folder.text);
    return true;
}

gft_runtime *gft_runtime_create(const gft_runtime_desc *given, gft_error *error) {
    if (the_runtime.exists) {
        gft_fail(error, "a process can have only one runtime at a time");
        return NULL;
    }
    gft_runtime_desc desc;
    gft_desc_copy(&desc, sizeof desc, given);
    the_runtime = (gft_runtime){.exists = true, .handles_signals = desc.quit_on_signal};
    if (!open_all(&desc, error)) {
        close_all();
        return NULL;
    }
    return &the_runtime;
}

static bool is_over(void) {
    const uint64_t frames = gft_host->options()->frames;
    return host_quitting() || (frames && frame_number() >= frames);
}

bool gft_runtime_step(gft_runtime *runtime) {
    GFT_ASSERT(runtime->exists);
    for (uint64_t left = frame_time_left(); left && !is_over(); left = frame_time_left()) {
        os_sleep(left < LONGEST_NAP ? left : LONGEST_NAP);
    }
    if (is_over()) {
        return false;
    }
    background_pump();
    reload_recover();
    const name_list *changed = watch_poll();
    roster_follow(changed);
    remote_follow(changed);
    reset_apply();
    frame_run();
    reload_recover();
    if (frame_number() == 1) {
        gft_host->announce("runtime.started", gft_host->set_file(), NULL);
    }
    return !is_over();
}

bool gft_runtime_destroy(gft_runtime *runtime) {
    GFT_ASSERT(runtime->exists);
    const bool whole = roster_is_whole();
    return close_all() && whole;
}

void gft_runtime_request_quit(void) {
    gft_host->quit(true);
}

bool gft_runtime_absolute_path(gft_path *out, const char *path) {
    return gft_platform->absolute_path(out, path);
}

const char *gft_runtime_version(void) {
    return GRAFT_VERSION;
}
