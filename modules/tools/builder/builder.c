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
    builder->configuring = false;
}

static void start_step(void) {
    gft_error error;
    builder->process = builder_start_step(&error);
    if (!builder->process) {
        report_failure(error.message);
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
    builder->claim = gft_platform->claim_folder(builder->folder.text, wait);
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
    builder->wanted = false;
    builder->started = gft_platform->now();
    builder->fingerprint = note_built(0) ? builder_fingerprint_sources() : 0;
    start_step();
}

static void end_build(int status) {
    builder->ended = gft_platform->now();
    char none[1] = "";
    char *messages = gft_array_push(&builder->output, 0) ? (char *)builder->output.items : none;
    builder_filter_output(messages);
    if (status != 0 && builder->wanted) {
        builder->configuring = false; // the errors are about sources that have changed since
    } else if (status != 0) {
        gft_error silent;
        gft_fail(&silent, "the build command ended with status %d", status);
        report_failure(messages[0] ? messages : silent.message);
    } else {
        if (messages[0]) {
            gft_log_warning("the build says:\n%s", messages);
        }
        gft_log_info("built in %.2f s", (double)(builder->ended - builder->started) / 1e9);
        gft_host->report(GFT_NEWS_BUILD_SUCCEEDED, gft_host->set_file(), NULL);
        set_errors("");
        note_built(builder->fingerprint);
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
        const gft_name source = builder->watched.items[i];
        if (source.text == change->path.text || gft_path_below(source.text, change->path.text)) {
            builder->wanted = true;
            if (!gft_array_push(&builder->changed, change->path)) {
                gft_log_error("out of memory");
            }
            return;
        }
    }
}

// A renderer that has started afresh has lost the banner.
GFT_LISTENER(on_module_change, gft_module_change, change) {
    builder->errors_shown = builder->errors_shown && change->event != GFT_MODULE_REMOVED;
}

static void forget_sources(uint32_t count) {
    while (count--) {
        gft_watch->forget(builder->watched.items[0].text);
        gft_array_remove(&builder->watched, 0);
    }
}

static bool watch_source(gft_name source) {
    gft_path path;
    gft_file file;
    const gft_entry_kind kind = gft_path_join(&path, builder->folder.text, gft_name_text(source))
                                    ? gft_platform->entry_kind(path.text)
                                    : GFT_ENTRY_MISSING;
    const gft_name name = kind == GFT_ENTRY_MISSING ? (gft_name){0} : gft_names->intern(path.text);
    if (!name.text || !gft_array_push(&builder->watched, name)) {
        gft_module_fail("there is no source \"%s\" in %s", gft_name_text(source),
                        builder->folder.text);
        return false;
    }
    if (kind == GFT_ENTRY_FOLDER) {
        gft_watch->folder(name.text);
    } else if (gft_watch->read_file(name.text, (gft_allocator){0}, &file, NULL)) {
        gft_file_free(&file);
    }
    return true;
}

// The new watches begin before the old ones end, so that no save falls between them.
static bool apply_settings(void) {
    if (!settings->cmake.text == !settings->command.count) {
        gft_module_fail(
            "its settings need either \"cmake\", a build folder, or \"command\", a list of words");
        return false;
    }
    const uint32_t old_count = builder->watched.count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < settings->sources.count; i++) {
        ok = watch_source(settings->sources.items[i]);
    }
    forget_sources(old_count);
    uint64_t hash =
        gft_hash_bytes(settings->command.items, settings->command.count * sizeof(gft_name));
    hash = gft_hash_add(gft_hash_add(hash, gft_name_key(settings->cmake)), settings->optimise);
    builder->wanted = builder->wanted || hash != builder->settings_hash;
    builder->settings_hash = hash;
    return ok;
}

static void shutdown(void) {
    if (builder->process) {
        gft_platform->close_process(builder->process);
    }
    release_folder();
    forget_sources(builder->watched.count);
    if (gft_renderer) {
        gft_renderer->banner("build", NULL);
    }
}

// As a tool, it starts before the other modules are looked for; so they are loaded freshly built.
// A game that has moved into a new process has its builds, and does not wait for another.
static void init(void) {
    gft_path folder;
    uint64_t built = 0;
    builder->folder =
        gft_names->intern(gft_path_join(&folder, gft_host->set_file(), "..") ? folder.text : "");
    if (!builder->folder.text) {
        gft_module_fail("out of memory");
    } else if (!apply_settings()) {
        shutdown();
    } else if (gft_host->read_note(&built, sizeof built)) {
        builder->wanted = built != builder_fingerprint_sources();
        note_built(built);
    } else {
        gft_log_info("building %s", builder->folder.text);
        begin_build(true);
        while (builder->process) {
            poll_process(true);
        }
        release_folder();
    }
}

static void attach(void) {
    gft_events->listen(&on_save);
    gft_events->listen(&on_module_change);
    apply_settings();
}

static void update(void) {
    if (builder->process) {
        poll_process(false);
    }
    if (!builder->process) {
        release_folder();
    }
    if (!builder->process && builder->wanted) {
        begin_build(false);
    }
    if (gft_renderer && !builder->errors_shown) {
        gft_renderer->banner("build", builder->errors[0] ? builder->errors : NULL);
    }
    builder->errors_shown = gft_renderer != NULL;
}

GFT_MODULE(builder, uses(events), uses(platform), uses(watch), optional(renderer), state(builder),
           settings(settings), init, attach, update, shutdown, not_saved, not_shipped);
