// The builder module: runs the set's build at the start, and in the background after each save.
// It only builds. The runtime notices the new library as it would one from any other source.
#include "builder.h"

#include <graft/events.h>
#include <graft/hash.h>
#include <graft/renderer.h>
#include <graft/watch.h>

enum { MAX_OUTPUT = 1 << 20 };

static void set_errors(const char *text) {
    (void)snprintf(builder->errors, sizeof builder->errors, "%s", text);
    builder->errors_shown = false;
}

static void report_failure(const char *messages) {
    gft_log_error("the build failed:\n%s", messages);
    gft_host->report(GFT_NEWS_BUILD_FAILED, gft_host->set_file(), messages);
    set_errors(messages);
}

static builder_project *current_project(void) {
    return &builder->plan.projects.items[builder->current];
}

static void fail_build(const char *messages) {
    report_failure(messages);
    builder->configuring = builder->is_under_way = false;
    builder->awaits_save = current_project()->wanted = true;
}

// A project may include the headers of those before it, so they are built again too.
static void want_from(uint32_t first) {
    for (uint32_t i = first; i < builder->plan.projects.count; i++) {
        builder->plan.projects.items[i].wanted = true;
    }
    builder->awaits_save = false;
}

// The count of the projects if none is to be built.
static uint32_t first_wanted(void) {
    uint32_t index = builder->awaits_save ? builder->plan.projects.count : 0;
    while (index < builder->plan.projects.count && !builder->plan.projects.items[index].wanted) {
        index++;
    }
    return index;
}

static void start_step(void) {
    gft_error error;
    builder->process = builder_start_step(current_project(), &error);
    if (!builder->process) {
        fail_build(error.message);
    }
}

static void release_folder(void) {
    gft_platform->release_claim(builder->claim);
    builder->claim = NULL;
}

// Tells the next process which sources the libraries are built from; 0 is none that are known.
static bool note_built(uint64_t fingerprint) {
    return gft_host->leave_note(&fingerprint, sizeof fingerprint);
}

// Two runs of one game take turns, since their builds would write the same files.
static void begin_build(bool wait) {
    builder->current = first_wanted();
    builder->claim = gft_platform->claim_folder(current_project()->folder.text, wait);
    if (!builder->claim) {
        return;
    }
    // Build tools go by times. A file that was saved during the last build, or restored with an
    // old time, would look older than its object file and be passed over.
    for (uint32_t i = 0; i < builder->changed.count; i++) {
        gft_platform->freshen(builder->changed.items[i].text, builder->ended);
    }
    builder->changed.count = 0;
    builder->output.count = 0;
    current_project()->wanted = false;
    if (!builder->is_under_way) {
        builder->is_under_way = true;
        builder->started = gft_platform->now();
        builder->fingerprint = note_built(0) ? builder_fingerprint_sources() : 0;
    }
    start_step();
}

static void end_build(int status) {
    builder->ended = gft_platform->now();
    char none[1] = "";
    char *messages = gft_array_push(&builder->output, 0) ? (char *)builder->output.items : none;
    builder_filter_output(messages);
    if (status != 0 && first_wanted() <= builder->current) {
        // The errors are about sources that have changed since.
        builder->configuring = builder->is_under_way = false;
    } else if (status != 0) {
        gft_error silent;
        gft_fail(&silent, "the build command ended with status %d", status);
        fail_build(messages[0] ? messages : silent.message);
    } else if (messages[0]) {
        gft_log_warning("the build says:\n%s", messages);
    }
    if (status == 0 && builder->current + 1 == builder->plan.projects.count) {
        gft_log_info("built in %.2f s", (double)(builder->ended - builder->started) / 1e9);
        gft_host->report(GFT_NEWS_BUILD_SUCCEEDED, gft_host->set_file(), NULL);
        set_errors("");
        note_built(builder->fingerprint);
        builder->is_under_way = false;
    }
}

static void take_output(bool wait) {
    char text[4096];
    for (size_t got = 1; got;) {
        got = gft_platform->read_process(builder->process, text, sizeof text, wait);
        const uint32_t count = builder->output.count;
        if (got && count < MAX_OUTPUT && gft_array_resize(&builder->output, count + got)) {
            memcpy(builder->output.items + count, text, got);
        }
    }
}

static void poll_process(bool wait) {
    int status = 0;
    take_output(wait);
    if (!gft_platform->process_ended(builder->process, &status)) {
        return;
    }
    take_output(false);
    gft_platform->close_process(builder->process);
    builder->process = NULL;
    if (status == 0 && builder->configuring) {
        start_step();
    } else {
        end_build(status);
    }
}

GFT_LISTENER(on_save, gft_file_change, change) {
    for (uint32_t i = 0; i < builder->watched.count; i++) {
        const builder_source source = builder->watched.items[i];
        if (builder_is_within(change->path, source.path)) {
            want_from(source.project);
            if (!source.is_outside && !gft_array_push(&builder->changed, change->path)) {
                gft_log_error("out of memory");
            }
            return;
        }
    }
}

// A set that is refused may be waiting for a library which it asks to have built.
GFT_LISTENER(on_news, gft_coded_news, news) {
    builder->plan_is_stale |=
        news->code == GFT_NEWS_SET_RELOADED || news->code == GFT_NEWS_SET_REJECTED;
}

// A renderer that has started afresh has lost the banner.
GFT_LISTENER(on_module_change, gft_module_change, change) {
    builder->errors_shown = builder->errors_shown && change->event != GFT_MODULE_REMOVED;
}

static void release_plan(builder_plan *plan) {
    gft_types->release(gft_type_of(builder_plan), plan, 1);
}

static uint64_t hash_of(const builder_plan *plan) {
    uint64_t hash = plan->projects.count;
    for (uint32_t i = 0; i < plan->projects.count; i++) {
        const builder_project *project = &plan->projects.items[i];
        const builder_settings *how = &project->settings;
        const uint64_t parts[] = {
            hash,
            gft_hash_bytes(how->command.items, how->command.count * sizeof(gft_name)),
            gft_name_key(project->folder),
            gft_name_key(project->build),
            gft_hash_bytes(project->headers.items, project->headers.count * sizeof(gft_name)),
            gft_name_key(project->command_folder),
            gft_name_key(how->build_type),
            how->optimise};
        hash = gft_hash_bytes(parts, sizeof parts);
    }
    return hash;
}

// No build may be running. What is wanted stays so, unless the projects have changed.
static bool renew_plan(gft_error *error) {
    builder_plan next;
    builder->plan_is_stale = false;
    if (!builder_read_plan(&next, error) || !builder_watch_sources(&next, error) ||
        !(gft_sets->redirect(next.redirects.items, next.redirects.count) ||
          gft_fail(error, "out of memory"))) {
        release_plan(&next);
        return false;
    }
    const bool is_same = hash_of(&next) == hash_of(&builder->plan);
    for (uint32_t i = 0; is_same && i < next.projects.count; i++) {
        next.projects.items[i].wanted = builder->plan.projects.items[i].wanted;
    }
    release_plan(&builder->plan);
    builder->plan = next;
    if (!is_same) {
        want_from(0);
    }
    return true;
}

static void shutdown(void) {
    if (builder->process) {
        gft_platform->close_process(builder->process);
    }
    release_folder();
    builder_watch_sources(&(builder_plan){0}, NULL);
    gft_sets->redirect(NULL, 0);
    if (gft_renderer) {
        gft_renderer->banner("build", NULL);
    }
}

static void build_all(void) {
    const gft_options *options = gft_host->options();
    while (first_wanted() < builder->plan.projects.count) {
        const builder_project *next = &builder->plan.projects.items[first_wanted()];
        gft_log_info("building %s%s", next->folder.text,
                     next->settings.command.count && (options->release || options->sanitize)
                         ? " with the set's own command, which decides how"
                     : options->release ? ", optimised"
                                        : "");
        begin_build(true);
        builder->awaits_save |= !builder->claim;
        while (builder->process) {
            poll_process(true);
        }
        release_folder();
    }
}

// As a tool, it starts before the other modules are looked for; so they are loaded freshly built.
// A game that has moved into a new process has its builds, and does not wait for another.
static void init(void) {
    gft_path folder;
    gft_error error = {"out of memory"};
    uint64_t built = 0;
    builder->folder =
        gft_names->intern(gft_path_join(&folder, gft_host->set_file(), "..") ? folder.text : "");
    if (!builder->folder.text || !renew_plan(&error)) {
        gft_module_fail("%s", error.message);
        shutdown();
    } else if (gft_host->read_note(&built, sizeof built)) {
        const bool is_current = built == builder_fingerprint_sources();
        for (uint32_t i = 0; is_current && i < builder->plan.projects.count; i++) {
            builder->plan.projects.items[i].wanted = false;
        }
        note_built(built);
    } else {
        build_all();
    }
}

static void attach(void) {
    gft_events->listen(&on_save);
    gft_events->listen(&on_news);
    gft_events->listen(&on_module_change);
    gft_error error;
    builder->plan_is_stale = true;
    if (!builder->process && !renew_plan(&error)) {
        gft_module_fail("%s", error.message);
    }
}

static void update(void) {
    gft_error error;
    if (builder->process) {
        poll_process(false);
    }
    if (!builder->process) {
        release_folder();
    }
    // If the whole folder has gone, the build says so.
    if (!builder->process && builder->plan_is_stale && !renew_plan(&error) &&
        gft_platform->entry_kind(builder->folder.text) == GFT_ENTRY_FOLDER) {
        report_failure(error.message);
    }
    if (!builder->process && first_wanted() < builder->plan.projects.count) {
        begin_build(false);
    }
    if (gft_renderer && !builder->errors_shown) {
        gft_renderer->banner("build", builder->errors[0] ? builder->errors : NULL);
    }
    builder->errors_shown = gft_renderer != NULL;
}

GFT_MODULE(builder, uses(events), uses(platform), uses(watch), uses(sets), uses(types),
           optional(renderer), state(builder), settings(settings), init, attach, update, shutdown,
           not_saved, not_shipped);
