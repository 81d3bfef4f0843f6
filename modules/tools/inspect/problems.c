// Shows the newest of the runtime's unresolved problems to the tools.
#include "state.h"

enum { MOST_SHOWN = 32 };

// Each index has a place of its own in the state, so that a caller may hold several at once.
const gft_problem *inspect_problem_at(uint32_t index) {
    const uint32_t count = gft_host->problem_count();
    const uint32_t first = count > MOST_SHOWN ? count - MOST_SHOWN : 0;
    gft_problem_info info;
    if (index >= MOST_SHOWN || !gft_host->problem_at(first + index, &info) ||
        !gft_array_resize(&inspect->problems, MOST_SHOWN)) {
        return NULL;
    }
    gft_problem *problem = &inspect->problems.items[index];
    problem->event = info.event;
    problem->name = info.name;
    memcpy(problem->reason, info.reason, sizeof problem->reason);
    return problem;
}

GFT_REPORT(problems, gft_no_arguments, none, "The failures that have not been fixed") {
    gft_json->begin_array(call->reply, "problems");
    const gft_problem *problem;
    for (uint32_t i = 0; (problem = inspect_problem_at(i)) != NULL; i++) {
        gft_json->write(call->reply, NULL, gft_type_of(gft_problem), problem);
    }
    gft_json->end(call->reply);
    return true;
}

void inspect_attach_problems(void) {
    inspect_add_command(&problems_command);
}
