// Writes the trace. Spans are buffered until their frame has ended, so that writing is not
// measured.
#include "profile/trace.h"

#include "handover/handover.h"
#include "platform/files.h"
#include "platform/system.h"
#include "platform/threads.h"
#include "json/writer.h"

#include <graft/array.h>
#include <graft/jobs.h>
#include <graft/log.h>
#include <graft/name.h>

#include <stdatomic.h>

// A thread's row in the viewer is its worker's index plus one; the other threads' rows follow.
enum { MOST_WAITING = 1 << 20, MARKS_ROW = 0 };

typedef struct entry {
    trace_span span;
    uint32_t row;
} entry;

typedef struct lane {
    _Alignas(64) GFT_ARRAY(entry) entries;
    uint64_t dropped;
} lane;

static const char closing[] = "\n]}\n";
static struct {
    FILE *file;
    gft_name path;
    bool seekable;
    uint64_t began;
    uint64_t marks;
    uint64_t dropped;
    bool named[2 * GFT_MAX_THREADS + 1];
} trace;
static lane lanes[GFT_MAX_THREADS];
static lane shared;
static gft_lock shared_lock;
static atomic_uint other_threads;
static OS_THREAD_LOCAL uint32_t own_row;

bool trace_is_open(void) {
    return trace.file != NULL;
}

static void keep(lane *to, entry added) {
    if (to->entries.count == MOST_WAITING || !gft_array_push(&to->entries, added)) {
        to->dropped++;
    }
}

static void keep_shared(entry added) {
    os_lock(&shared_lock);
    keep(&shared, added);
    os_unlock(&shared_lock);
}

void trace_add(const trace_span *span, uint32_t worker) {
    if (trace.file && worker != GFT_NO_WORKER) {
        keep(&lanes[worker], (entry){*span, worker + 1});
    } else if (trace.file) {
        own_row = own_row ? own_row : GFT_MAX_THREADS + 1 + other_threads++ % GFT_MAX_THREADS;
        keep_shared((entry){*span, own_row});
    }
}

void trace_mark(const char *kind, const char *name, uint64_t began) {
    if (trace.file) {
        keep_shared((entry){{"", gft_name_text(gft_names->intern(name)),
                             gft_name_text(gft_names->intern(kind)), began, os_now()},
                            MARKS_ROW});
    }
}

static void put_text(const char *key, const char *text) {
    (void)fprintf(trace.file, "\"%s\":", key);
    json_print_text(&(json_sink){.stream = trace.file}, text);
}

// In microseconds, from whole numbers, since a locale could turn the point into a comma.
static void put_time(const char *key, uint64_t nanoseconds) {
    (void)fprintf(trace.file, ",\"%s\":%llu.%03u", key, (unsigned long long)(nanoseconds / 1000),
                  (unsigned)(nanoseconds % 1000));
}

// Leaves the event's object open.
static void begin_event(char phase, const char *kind, const char *name, uint32_t row,
                        uint64_t moment) {
    (void)fprintf(trace.file, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%u,", phase, row ? row : 1);
    put_text("cat", kind);
    (void)fputc(',', trace.file);
    put_text("name", name);
    put_time("ts", moment > trace.began ? moment - trace.began : 0);
}

static void name_row(uint32_t row) {
    trace.named[row] = true;
    begin_event('M', "", "thread_name", row, 0);
    if (row == 1) {
        (void)fputs(",\"args\":{\"name\":\"main\"}}", trace.file);
    } else {
        (void)fprintf(trace.file, ",\"args\":{\"name\":\"%s %u\"}}",
                      row > GFT_MAX_THREADS ? "background" : "worker",
                      row > GFT_MAX_THREADS ? row - GFT_MAX_THREADS : row - 1);
    }
}

// Marks overlap one another freely, which only asynchronous events may.
static void write_mark(const trace_span *mark) {
    if (!mark->began) {
        gft_error title;
        gft_fail(&title, "%s %s", mark->kind, mark->name);
        begin_event('i', "news", title.message, MARKS_ROW, mark->ended);
        (void)fputs(",\"s\":\"g\"}", trace.file);
        return;
    }
    trace.marks++;
    for (int end = 0; end < 2; end++) {
        begin_event(end ? 'e' : 'b', mark->kind, mark->name, MARKS_ROW,
                    end ? mark->ended : mark->began);
        (void)fprintf(trace.file, ",\"id\":%llu}", (unsigned long long)trace.marks);
    }
}

static void write_span(const trace_span *span, uint32_t row) {
    if (!trace.named[row]) {
        name_row(row);
    }
    gft_error title;
    gft_fail(&title, "%s: %s", span->module, span->name);
    begin_event('X', trace_short_kind(span->kind), title.message, row, span->began);
    put_time("dur", span->ended - span->began);
    (void)fputc('}', trace.file);
}

static void write_lane(lane *from) {
    for (uint32_t i = 0; i < from->entries.count; i++) {
        const entry *e = &from->entries.items[i];
        if (e->row == MARKS_ROW) {
            write_mark(&e->span);
        } else {
            write_span(&e->span, e->row);
        }
    }
    trace.dropped += from->dropped;
    from->entries.count = 0;
    from->dropped = 0;
}

static void write_waiting(uint32_t workers) {
    for (uint32_t worker = 0; worker < workers; worker++) {
        write_lane(&lanes[worker]);
    }
    os_lock(&shared_lock);
    write_lane(&shared);
    os_unlock(&shared_lock);
}

// The file is closed off after each frame, and reopened by the next, so a killed run leaves it
// whole.
void trace_frame(uint64_t number, uint64_t began, uint64_t ended) {
    if (!trace.file) {
        return;
    }
    begin_event('X', "frame", "frame", 1, began);
    put_time("dur", ended - began);
    (void)fprintf(trace.file, ",\"args\":{\"number\":%llu}}", (unsigned long long)number);
    write_waiting(gft_jobs->workers());
    if (trace.seekable) {
        (void)fputs(closing, trace.file);
        trace.seekable = fseek(trace.file, 1 - (long)sizeof closing, SEEK_CUR) == 0;
    }
    if (handover) { // the next process goes on from here
        (void)fflush(trace.file);
        handover->trace_size = trace.seekable ? (uint64_t)ftell(trace.file) : UINT64_MAX;
    }
}

bool trace_open(const char *path, gft_error *error) {
    gft_error cause;
    const uint64_t written = handover ? handover->trace_size : 0; // by earlier processes
    const bool goes_on = written != 0;
    trace.file = goes_on ? os_continue_file(path, written, &cause) : os_create_file(path, &cause);
    if (!trace.file) {
        return gft_fail(error, "cannot write %s: %s", path, cause.message);
    }
    trace.path = gft_names->intern(path);
    trace.seekable = !os_is_standard_stream(path) && fseek(trace.file, 0, SEEK_CUR) == 0;
    trace.began = os_now();
    if (handover) {
        trace.began = handover->trace_began = goes_on ? handover->trace_began : trace.began;
    }
    if (goes_on) {
        return true;
    }
    (void)fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{\"ph\":\"M\",\"pid\":1,\"tid\":1,"
                "\"name\":\"process_name\",\"args\":{\"name\":\"graft\"}}",
                trace.file);
    name_row(1);
    return true;
}

bool trace_close(void) {
    if (!trace.file) {
        return true;
    }
    write_waiting(GFT_MAX_THREADS);
    (void)fputs(closing, trace.file);
    bool written = !ferror(trace.file);
    written &= fclose(trace.file) == 0;
    if (!written) {
        gft_log_error("cannot write %s: its disk may be full", gft_name_text(trace.path));
    } else if (trace.dropped) {
        gft_log_warning("the trace lacks %llu spans: a thread may have %d in one frame",
                        (unsigned long long)trace.dropped, MOST_WAITING);
    }
    for (uint32_t worker = 0; worker < GFT_MAX_THREADS; worker++) {
        gft_array_free(&lanes[worker].entries);
    }
    gft_array_free(&shared.entries);
    memset(&trace, 0, sizeof trace);
    other_threads = 0;
    return written;
}
