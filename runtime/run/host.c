// The host interface, which gathers what the folders below offer to modules about the run.
#include "run/host.h"

#include "base/progress.h"
#include "files/outputs.h"
#include "install/paths.h"
#include "modules/guard.h"
#include "modules/status.h"
#include "news/news.h"
#include "news/problems.h"
#include "platform/run_folder.h"
#include "platform/threads.h"
#include "reload/reload.h"
#include "reload/reset.h"
#include "sets/active.h"

static gft_options options;
static gft_path private_folder;
static gft_lock folder_lock;

static const gft_options *options_of_run(void) {
    return &options;
}

static const char *content_folder(uint32_t index) {
    const name_list *folders = &active_set()->content;
    return index < folders->count ? folders->items[index].text : NULL;
}

static const char *set_file(void) {
    return active_set()->path.text;
}

static const char *set_name(void) {
    return active_set()->name.text;
}

static const char *package_folder(void) {
    return install_paths()->package.text;
}

static const char *run_folder(void) {
    os_lock(&folder_lock);
    os_run_folder_renew(&private_folder);
    if (handover && strcmp(handover->folder.text, private_folder.text) != 0) {
        handover->folder = private_folder;
    }
    os_unlock(&folder_lock);
    return private_folder.text;
}

static bool run_as(gft_module self, void (*run)(void *context), void *context) {
    module *owner = module_of(self);
    return owner && owner->runnable && !owner->faulted &&
           guard_run(
               &(guard_call){
                   .owner = owner, .what = "run_as", .timeout = TIMEOUT_LONG, .kind = "call"},
               run, context);
}

static void fail_call(const char *reason) {
    const guard_call call = guard_current();
    if (call.failure) {
        gft_fail(call.failure, "%s", reason[0] ? reason : "it gave no reason");
    } else {
        gft_log_error("`%s` cannot fail, as only `init` and `attach` can: %s", call.what, reason);
    }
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
                              .not_saved = m->code->desc.not_saved,
                              .is_game = module_is_game(m),
                              .settings_type = m->settings ? m->code->settings_type : NULL,
                              .settings = m->settings};
    return true;
}

static void reload(gft_module handle) {
    module *m = module_of(handle);
    if (m && m->path.text) {
        m->asked_hash = build_hash_of_file(m->path.text);
        reload_offer(m);
    }
}

static handed_module *record_of_caller(void) {
    const module *caller = guard_current().owner;
    return caller ? caller->record : NULL;
}

static bool leave_note(const void *note, size_t size) {
    return handover_leave_note(record_of_caller(), note, size);
}

static bool read_note(void *note, size_t size) {
    return handover_read_note(record_of_caller(), note, size);
}

static bool open_folder(gft_error *error) {
    if (!handover) {
        return os_run_folder_open(&private_folder, error);
    }
    private_folder = handover->folder;
    os_run_folder_adopt(&private_folder);
    return true;
}

bool host_open(const gft_options *given, const char *events_file, gft_error *error) {
    options = *given;
    return news_open(events_file, error) && open_folder(error);
}

void host_close(void) {
    if (!handover) {
        os_run_folder_close();
    }
}

void host_count_frames_from(uint64_t first) {
    options.frames += options.frames && options.frames < UINT64_MAX - first ? first : 0;
}

const gft_host_api *gft_host = &(const gft_host_api){
    .options = options_of_run,
    .set_file = set_file,
    .set_name = set_name,
    .content_folder = content_folder,
    .package_folder = package_folder,
    .run_folder = run_folder,
    .caller = guard_caller,
    .run_as = run_as,
    .fail = fail_call,
    .announce = news_announce,
    .module_name = module_name_of,
    .module_at = module_at,
    .module_status = status_of,
    .module_link = status_link,
    .reload = reload,
    .reset = reset_request,
    .quit = progress_quit,
    .check_output = outputs_check,
    .report = news_report,
    .problem_count = problems_count,
    .problem_at = problems_at,
    .dismiss_problem = problems_dismiss,
    .attempt = guard_attempt,
    .leave_note = leave_note,
    .read_note = read_note,
};
