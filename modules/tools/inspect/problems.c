// The failures that the news has told of, until it tells that they are mended.
#include "state.h"

enum { MOST_PROBLEMS = 32 };

static bool is_about(const gft_problem *problem, const gft_news *news) {
    const char *event = gft_name_text(news->event);
    return problem->name.text == news->name.text &&
           strncmp(gft_name_text(problem->event), event, strcspn(event, ".") + 1) == 0;
}

GFT_LISTENER(note_problem, gft_news, news) {
    const char *outcome = strchr(gft_name_text(news->event), '.');
    const bool mends = outcome && (!strcmp(outcome, ".reloaded") || !strcmp(outcome, ".removed") ||
                                   !strcmp(outcome, ".succeeded"));
    for (uint32_t i = inspect->problems.count; (mends || news->reason[0]) && i-- > 0;) {
        if (is_about(&inspect->problems.items[i], news)) {
            gft_array_remove(&inspect->problems, i);
        }
    }
    if (!news->reason[0]) {
        return;
    }
    if (inspect->problems.count == MOST_PROBLEMS) {
        gft_array_remove(&inspect->problems, 0);
    }
    if (gft_array_push(&inspect->problems, (gft_problem){news->event, news->name, ""})) {
        memcpy(gft_array_last(&inspect->problems).reason, news->reason, sizeof news->reason);
    }
}

// A broken file is also mended by no longer asking for it.
static bool is_unwanted_file(const gft_problem *problem) {
    if (strcmp(gft_name_text(problem->event), "resource.failed") != 0) {
        return false;
    }
    for (gft_handle at = {0}; gft_resource && (at = gft_resource->next(at), !gft_is_null(at));) {
        const gft_resource_info info = gft_resource->info(at);
        if (info.error && strcmp(info.path, gft_name_text(problem->name)) == 0) {
            return false;
        }
    }
    return true;
}

const gft_problem *inspect_problem_at(uint32_t index) {
    while (index < inspect->problems.count && is_unwanted_file(&inspect->problems.items[index])) {
        gft_array_remove(&inspect->problems, index);
    }
    return index < inspect->problems.count ? &inspect->problems.items[index] : NULL;
}

GFT_REPORT(problems, gft_no_arguments, none, "The failures that have not been mended") {
    gft_json->begin_array(call->reply, "problems");
    const gft_problem *problem;
    for (uint32_t i = 0; (problem = inspect_problem_at(i)) != NULL; i++) {
        gft_json->write(call->reply, NULL, gft_type_of(gft_problem), problem);
    }
    gft_json->end(call->reply);
    return true;
}

void inspect_attach_problems(void) {
    gft_events->listen(&note_problem);
    inspect_add_command(&problems_command);
}
