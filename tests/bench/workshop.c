// Files, commands and waits for the reload rows.
#include "workshop.h"

#include "bench.h"

#include <stdlib.h>

static gft_path folder;
static const char *awaited;
static CargoReport last_report;

const char *workshop_open(void (*make_set)(const char *folder)) {
    const char *temporary = getenv("TMPDIR");
    if (!gft_path_join(&folder, temporary ? temporary : "/tmp", "graft-bench-XXXXXX") ||
        !mkdtemp(folder.text)) {
        perror("graft-bench: cannot make a folder");
        exit(1);
    }
    make_set(folder.text);
    return folder.text;
}

void workshop_close(void) {
    if (folder.text[0]) {
        workshop_shell("rm -r '%s'", folder.text);
    }
    folder.text[0] = '\0';
}

gft_path workshop_path(const char *name) {
    gft_path path = {""};
    gft_path_join(&path, folder.text, name);
    return path;
}

void workshop_shell(const char *format, ...) {
    char command[3 * sizeof folder];
    const int length = snprintf(command, sizeof command, "cd '%s' && ", folder.text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(command + length, sizeof command - (size_t)length, format, arguments);
    va_end(arguments);
    if (system(command) != 0) {
        (void)fprintf(stderr, "graft-bench: this failed: %s\n", command);
        exit(1);
    }
}

GFT_LISTENER(on_news, gft_news, news) {
    if (news->reason[0]) {
        (void)fprintf(stderr, "graft-bench: %s: %s\n", news->event.text, news->reason);
        exit(1);
    }
    if (awaited && strcmp(news->event.text, awaited) == 0) {
        awaited = NULL;
    }
}

void workshop_await(const char *event) {
    gft_events->listen(&on_news);
    for (awaited = event; awaited;) {
        bench_frame();
    }
}

void cargo_make_set(uint32_t count) {
    workshop_shell("cp '" BENCH_FIXTURES
                   "/cargo-1/cargo.so' . && echo '{\"modules\": [\"memory\", \"ecs\", \"cargo\"], "
                   "\"settings\": {\"cargo\": {\"count\": %u}}}' > graft.json",
                   count);
}

void cargo_stage(int build) {
    workshop_shell("cp '" BENCH_FIXTURES "/cargo-%d/cargo.so' staged", build);
}

void cargo_swap(void) {
    GFT_ASSERT(rename(workshop_path("staged").text, workshop_path("cargo.so").text) == 0);
    workshop_await("module.reloaded");
}

GFT_LISTENER(on_report, CargoReport, report) {
    last_report = *report;
}

CargoReport cargo_report(void) {
    gft_events->listen(&on_report);
    last_report = (CargoReport){0};
    gft_post(CargoRequest, false);
    bench_frame();
    return last_report;
}
