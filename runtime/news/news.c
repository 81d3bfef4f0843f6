// Publishes the run's news.
#include "news/news.h"

#include "base/progress.h"
#include "platform/files.h"
#include "platform/threads.h"
#include "profile/trace.h"
#include "json/writer.h"

#include <graft/events.h>

#include <stdatomic.h>

static FILE *news_file;
static gft_lock news_lock;
static atomic_bool build_failed;

static void write_news(const gft_news *news) {
    const uint64_t frame = progress_frames();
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

void news_announce(const char *event, const char *name, const char *reason) {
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

bool news_build_failed(void) {
    return build_failed;
}

bool news_open(const char *events_file, gft_error *error) {
    gft_error cause;
    news_file = events_file ? os_create_file(events_file, &cause) : NULL;
    return news_file || !events_file ||
           gft_fail(error, "cannot write %s: %s", events_file, cause.message);
}

void news_close(void) {
    if (news_file) {
        (void)fclose(news_file); // every line has been flushed and checked
    }
    news_file = NULL;
    build_failed = false;
}
