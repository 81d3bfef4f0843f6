// The host interface, and the file of news.
#include "run/host.h"

#include "files/outputs.h"
#include "install/paths.h"
#include "modules/guard.h"
#include "modules/status.h"
#include "platform/files.h"
#include "platform/run_folder.h"
#include "platform/threads.h"
#include "profile/trace.h"
#include "reload/manager.h"
#include "reload/reload.h"
#include "reload/reset.h"
#include "services/frame.h"
#include "json/writer.h"

#include <graft/events.h>

static gft_options options;
static gft_path private_folder;
static gft_lock folder_lock;
static FILE *news_file;
static gft_lock news_lock;
static atomic_bool quitting;
static atomic_bool failed;
static atomic_bool build_failed;

static const gft_options *options_of_run(void) {
    return &options;
}

static const char *content_folder(uint32_t index) {
    const name_list *folders = &roster_set()->content;
    return index < folders->count ? folders->items[index].text : NULL;
}

static const char *set_file(void) {
    return roster_set()->path.text;
}

static const char *set_name(void) {
    return roster_set()->name.text;
}

static const char *package_folder(void) {
    return install_paths()->package.text;
}

static const char *run_folder(void) {
    os_lock(&folder_lock);
    os_run_folder_renew(&private_folder);
    os_unlock(&folder_lock);
    return private_folder.text;
}

static gft_module caller(void) {
    const module *owner = guard_current().owner;
    return owner ? owner->handle : (gft_module){0};
}

static bool run_as(gft_module self, void (*run)(void *context), void *context) {
    module *owner = module_of(self);
    return owner && owner->runnable && !owner->faulted &&
           guard_run(&(guard_call){owner, "run_as", PATIENCE_LONG, NULL, "call"}, run, context);
}

static void fail_call(const char *reason) {
    const guard_call call = guard_current();
    if (call.failure) {
        gft_fail(call.failure, "%s", reason[0] ? reason : "it gave no reason");
    } else {
        gft_log_error("`%s` cannot fail, as only `init` and `attach` can: %s", call.what, reason);
    }
}

static void write_news(const gft_news *news) {
    const uint64_t frame = frame_number();
    os_lock(&news_lock);
    gft_json_writer *line = json_open_line(news_file);
    json_begin_object(line, NULL);
    json_write_text(line, "event", news->event.text);
    json_write(line, "frame", gft_type_of(uint64_t), &frame);
    json_write_text(line, "name", news->name.text);
    if (news->reason[0]) {
        json_write_text(line, "reason", news->reason);
    }
    json_end(line);
    const bool written = json_finish(line, NULL);
    os_unlock(&news_lock);
    if (!written) {
        gft_log_error("cannot add \"%s\" to the events file", gft_name_text(news->event));
    }
}

static void announce(const char *event, const char *name, const char *reason) {
    gft_news news = {gft_names->intern(event), gft_names->intern(name), ""};
    (void)snprintf(news.reason, sizeof news.reason, "%s", reason ? reason : "");
    if (strcmp(event, "build.failed") == 0) {
        build_failed = true;
    }
    gft_events->post(gft_type_of(gft_news), &news);
    trace_mark(event, name, 0);
    if (news_file) {
        write_news(&news);
    }
}

static void quit(bool success) {
    if (!success) {
        failed = true;
    }
    quitting = true;
}

static bool module_at(uint32_t index, gft_module_info *info) {
    if (index >= modules.count) {
        return false;
    }
    const module *m = modules.items[index];
    *info = (gft_module_info){.module = m->handle,
                              .name = m->name.text,
                              .state_type = m->initialized ? m->code->state_type : NULL,
                              .state = m->state,
                              .not_saved = m->code->desc.not_saved};
    return true;
}

static void reload(gft_module handle) {
    module *m = module_of(handle);
    if (m && m->path.text) {
        reload_offer(m);
    }
}

bool host_open(const gft_options *given, const char *events_file, gft_error *error) {
    options = *given;
    gft_error cause;
    news_file = events_file ? os_create_file(events_file, &cause) : NULL;
    if (events_file && !news_file) {
        return gft_fail(error, "cannot write %s: %s", events_file, cause.message);
    }
    return os_run_folder_open(&private_folder, error);
}

void host_close(void) {
    if (news_file) {
        (void)fclose(news_file); // every line has been flushed and checked
    }
    news_file = NULL;
    quitting = false;
    failed = false;
    build_failed = false;
}

bool host_quitting(void) {
    return quitting;
}

bool host_failed(void) {
    return failed;
}

bool host_build_failed(void) {
    return build_failed;
}

const gft_host_api *gft_host = &(const gft_host_api){
    .options = options_of_run,
    .set_file = set_file,
    .set_name = set_name,
    .content_folder = content_folder,
    .package_folder = package_folder,
    .run_folder = run_folder,
    .caller = caller,
    .run_as = run_as,
    .fail = fail_call,
    .announce = announce,
    .module_name = module_name_of,
    .module_at = module_at,
    .module_status = status_of,
    .module_link = status_link,
    .reload = reload,
    .reset = reset_request,
    .quit = quit,
    .check_output = outputs_check,
};
