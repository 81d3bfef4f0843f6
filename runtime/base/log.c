// The log interface.
#include "base/log.h"

#include "base/progress.h"
#include "base/repeats.h"
#include "handover/handover.h"
#include "platform/fault.h"
#include "platform/threads.h"

#include <graft/hash.h>
#include <graft/host.h>

#include <stdlib.h>

static struct {
    gft_lock lock;
    gft_log_level threshold;
    gft_log_fn sink;
    void *context;
    uint64_t count;
    gft_log_line kept[GFT_LOG_KEPT];
} logger;

static void to_standard_error(gft_log_level level, const char *module, const char *message,
                              void *context) {
    (void)context;
    const char *mark = level == GFT_LOG_ERROR     ? "error: "
                       : level == GFT_LOG_WARNING ? "warning: "
                                                  : "";
    // Not fprintf, which takes so much stack that a runaway recursion that logs would overflow
    // in it, with the lock held.
    const char *const parts[] = {"[", module, "] ", mark, message, "\n"};
    static char line[4096];
    size_t length = 0;
    for (size_t i = 0; i < GFT_COUNT(parts); i++) {
        for (const char *c = parts[i]; *c; c++) {
            if (length == sizeof line) {
                (void)fwrite(line, 1, length, stderr);
                length = 0;
            }
            line[length++] = *c;
        }
    }
    (void)fwrite(line, 1, length, stderr);
    (void)fflush(stderr); // Windows buffers it when it is a file or a pipe
}

void log_open(gft_log_level threshold, gft_log_fn sink, void *context) {
    logger.threshold = threshold;
    logger.sink = sink;
    logger.context = context;
    logger.count = 0;
}

static void keep(gft_log_level level, const char *module, const char *message) {
    gft_log_line *line = &logger.kept[++logger.count % GFT_LOG_KEPT];
    const size_t length = strlen(message);
    const size_t kept = length < sizeof line->text ? length : sizeof line->text - 1;
    line->number = logger.count;
    line->frame = progress_frames();
    line->level = level;
    line->module = module;
    memcpy(line->text, message, kept);
    line->text[kept] = '\0';
}

static uint64_t count_lines(void) {
    os_lock(&logger.lock);
    const uint64_t count = logger.count;
    os_unlock(&logger.lock);
    return count;
}

static bool recall(uint64_t number, gft_log_line *line) {
    os_lock(&logger.lock);
    const gft_log_line found = logger.kept[number % GFT_LOG_KEPT];
    const bool is_kept = number && number <= logger.count && found.number == number;
    os_unlock(&logger.lock);
    *line = found;
    return is_kept;
}

// The message is formatted before the lock is taken: a bad argument then crashes with none held.
GFT_PRINTF(3, 0)
static void write_line(gft_module from, gft_log_level level, const char *format,
                       va_list arguments) {
    if (level < logger.threshold || (!gft_is_null(from) && repeats_kind() == FRAME_RERUN)) {
        return;
    }
    char brief[2048];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(brief, sizeof brief, format, arguments);
    char *whole = length >= (int)sizeof brief ? malloc((size_t)length + 1) : NULL;
    if (whole) {
        (void)vsnprintf(whole, (size_t)length + 1, format, again);
    }
    va_end(again);
    const char *module = gft_host->module_name(from);
    if (!module || repeats_is_new(gft_hash_text(brief))) {
        handover_set_waiting(true); // a terminal or a pipe may take no more for a while
        os_lock(&logger.lock);
        (logger.sink ? logger.sink : to_standard_error)(level, module ? module : "runtime",
                                                        whole ? whole : brief, logger.context);
        keep(level, module ? module : "runtime", brief);
        os_unlock(&logger.lock);
        handover_set_waiting(false);
    }
    free(whole);
}

static void assertion(gft_module from, const char *condition, const char *file, int line) {
    static OS_THREAD_LOCAL char cause[256];
    const char *module = gft_host->module_name(from);
    (void)snprintf(cause, sizeof cause, "failed assertion `%s`", condition);
    gft_log_error("%s:%d: %s in %s", file, line, cause, module ? module : "runtime");
    os_unwind(cause);
}

static void fault(const char *given) {
    static OS_THREAD_LOCAL char cause[256];
    (void)snprintf(cause, sizeof cause, "%s", given);
    gft_log_error("%s", given);
    os_unwind(cause);
}

const gft_log_api *gft_log =
    &(const gft_log_api){write_line, assertion, count_lines, recall, fault};
gft_module gft_self;
