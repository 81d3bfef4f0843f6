// Publishes the run's news, and updates the list of problems from it.
#include "news/news.h"

#include "base/progress.h"
#include "base/repeats.h"
#include "handover/handover.h"
#include "news/problems.h"
#include "platform/files.h"
#include "platform/threads.h"
#include "profile/trace.h"
#include "json/writer.h"

#include <graft/events.h>
#include <graft/hash.h>

#include <stdatomic.h>

typedef struct news_kind {
    const char *event;
    const char *subject; // the kind of thing that the news is about
    bool resolves;       // that thing's problem
} news_kind;

static const news_kind kinds[] = {
    [GFT_NEWS_RUNTIME_STARTED] = {"runtime.started", "runtime", false},
    [GFT_NEWS_MODULE_ADDED] = {"module.added", "module", false},
    [GFT_NEWS_MODULE_RELOADED] = {"module.reloaded", "module", true},
    [GFT_NEWS_MODULE_WAITING] = {"module.waiting", "module", false},
    [GFT_NEWS_MODULE_REJECTED] = {"module.rejected", "module", false},
    [GFT_NEWS_MODULE_FAULTED] = {"module.faulted", "module", false},
    [GFT_NEWS_MODULE_ROLLED_BACK] = {"module.rolled_back", "module", false},
    [GFT_NEWS_MODULE_SUSPENDED] = {"module.suspended", "module", false},
    [GFT_NEWS_MODULE_RESET] = {"module.reset", "module", false},
    [GFT_NEWS_MODULE_REMOVED] = {"module.removed", "module", true},
    [GFT_NEWS_SET_RELOADED] = {"set.reloaded", "set", true},
    [GFT_NEWS_SET_REJECTED] = {"set.rejected", "set", false},
    [GFT_NEWS_BUILD_SUCCEEDED] = {"build.succeeded", "build", true},
    [GFT_NEWS_BUILD_FAILED] = {"build.failed", "build", false},
    [GFT_NEWS_RESOURCE_RELOADED] = {"resource.reloaded", "resource", true},
    [GFT_NEWS_RESOURCE_FAILED] = {"resource.failed", "resource", false},
    [GFT_NEWS_WORLD_RESTORED] = {"world.restored", "world", false},
    [GFT_NEWS_RUNTIME_RESUMED] = {"runtime.resumed", "runtime", false},
    [GFT_NEWS_WORLD_DIVERGED] = {"world.diverged", "module", false},
};

static FILE *news_file;
static news_observer observer;
static gft_lock news_lock;
static uint32_t earlier_lines; // of the supervisor's `said_of_content`, from earlier processes
static atomic_bool build_failed;
static _Atomic uint32_t of_run_count;

static bool write_line(gft_json_writer *line, const gft_news *news) {
    const uint64_t frame = progress_frames();
    json_begin_object(line, NULL);
    json_write_text(line, "event", news->event.text);
    json_write(line, "frame", gft_type_of(uint64_t), &frame);
    json_write_text(line, "name", news->name.text);
    if (news->reason[0]) {
        json_write_text(line, "reason", news->reason);
    }
    json_end(line);
    return json_finish(line, NULL);
}

static void write_news(const gft_news *news) {
    os_lock(&news_lock);
    const bool written = write_line(json_open_line(news_file), news);
    os_unlock(&news_lock);
    if (!written) {
        gft_log_error("cannot add \"%s\" to the events file", gft_name_text(news->event));
    }
}

void news_observe(news_observer next) {
    observer = next;
}

static void show_observer(const gft_news *news) {
    gft_json_text text = {0};
    if (write_line(json_open_text(&text, SIZE_MAX), news)) {
        observer(text.items);
    }
    gft_array_free(&text);
}

static bool is_of_run(gft_news_code code) {
    return code != GFT_NEWS_OTHER && code != GFT_NEWS_WORLD_RESTORED;
}

// It is the same in every process.
static uint64_t hash_of(const gft_news *news) {
    return gft_hash_add(gft_hash_text(gft_name_text(news->event)),
                        gft_hash_text(gft_name_text(news->name)));
}

// What the modules announce as they start, and which files fail, comes again in each new process.
static bool is_in_file_already(gft_news_code code, const gft_news *news) {
    const bool is_failure = code == GFT_NEWS_RESOURCE_FAILED;
    if (!handover || !(is_failure || (!is_of_run(code) && !handover->has_resumed))) {
        return false;
    }
    said_lines *said = &handover->said_of_content;
    const uint64_t hash = hash_of(news);
    for (uint32_t i = 0; !handover->has_resumed && i < earlier_lines && i < HANDOVER_LINES; i++) {
        if (said->hashes[i] == hash && repeats_kind() == FRAME_LIVE) {
            return true;
        }
    }
    said->hashes[said->count++ % HANDOVER_LINES] = hash;
    return false;
}

// What the game and its content give rise to comes again when a frame is run again.
static bool is_repeat(gft_news_code code, const gft_news *news) {
    const bool of_content = code == GFT_NEWS_RESOURCE_RELOADED || code == GFT_NEWS_RESOURCE_FAILED;
    const frame_kind kind = repeats_kind();
    if (is_of_run(code) && (!of_content || kind == FRAME_LOOPED)) {
        return false;
    }
    return kind == FRAME_RERUN || kind == FRAME_LOOPED || !repeats_is_new(hash_of(news));
}

static void publish(gft_news_code code, news_kind kind, const char *name, const char *reason) {
    gft_news news = {gft_names->intern(kind.event), gft_names->intern(name), ""};
    (void)snprintf(news.reason, sizeof news.reason, "%s", reason ? reason : "");
    gft_events->post(gft_type_of(gft_news), &news);
    gft_events->post(gft_type_of(gft_coded_news), &(gft_coded_news){code, news.name});
    if (is_repeat(code, &news)) {
        return;
    }
    if (news.reason[0]) {
        problems_add(gft_names->intern(kind.subject), code, &news);
    } else if (kind.resolves) {
        problems_resolve(gft_names->intern(kind.subject), news.name);
    }
    if (code == GFT_NEWS_BUILD_FAILED) {
        build_failed = true;
    }
    of_run_count += is_of_run(code);
    trace_mark(kind.event, name, 0);
    if (observer) {
        show_observer(&news);
    }
    if (news_file && !is_in_file_already(code, &news)) {
        write_news(&news);
    }
}

uint32_t news_of_run_count(void) {
    return of_run_count;
}

void news_report(gft_news_code code, const char *name, const char *reason) {
    GFT_ASSERT(code != GFT_NEWS_OTHER && (size_t)code < GFT_COUNT(kinds));
    publish(code, kinds[code], name, reason);
}

static gft_news_code code_of(const char *event) {
    for (size_t code = GFT_NEWS_OTHER + 1; code < GFT_COUNT(kinds); code++) {
        if (strcmp(event, kinds[code].event) == 0) {
            return (gft_news_code)code;
        }
    }
    return GFT_NEWS_OTHER;
}

bool news_is_of_run(const gft_type *type, const void *event) {
    if (type == gft_type_of(gft_coded_news)) {
        return is_of_run(((const gft_coded_news *)event)->code);
    }
    return type == gft_type_of(gft_news) &&
           is_of_run(code_of(gft_name_text(((const gft_news *)event)->event)));
}

// A module's own names are "SUBJECT.OUTCOME".
void news_announce(const char *event, const char *name, const char *reason) {
    if (code_of(event) != GFT_NEWS_OTHER) {
        news_report(code_of(event), name, reason);
        return;
    }
    char subject[256];
    const char *outcome = event + strcspn(event, ".");
    (void)snprintf(subject, sizeof subject, "%.*s", (int)(outcome - event), event);
    const bool resolves = strcmp(outcome, ".reloaded") == 0 || strcmp(outcome, ".removed") == 0 ||
                          strcmp(outcome, ".succeeded") == 0;
    publish(GFT_NEWS_OTHER, (news_kind){event, subject, resolves}, name, reason);
}

bool news_build_failed(void) {
    return build_failed;
}

bool news_open(const char *events_file, gft_error *error) {
    gft_error cause;
    earlier_lines = handover ? handover->said_of_content.count : 0;
    news_file = !events_file             ? NULL
                : handover_is_resuming() ? os_continue_file(events_file, UINT64_MAX, &cause)
                                         : os_create_file(events_file, &cause);
    return news_file || !events_file ||
           gft_fail(error, "cannot write %s: %s", events_file, cause.message);
}

void news_close(void) {
    if (news_file) {
        (void)fclose(news_file); // every line has been flushed and checked
    }
    news_file = NULL;
    build_failed = false;
    problems_close();
}
