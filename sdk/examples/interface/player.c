// Uses the score interface once a second, and listens for its event.
#include "score.h"

GFT_SETTINGS(Rules, rules, (int, points, 1));

GFT_LISTENER(cheer, Milestone, milestone) {
    gft_log_info("hooray, %d points!", milestone->total);
}

static void attach(void) {
    gft_events->listen(&cheer);
}

static void step(void) {
    if (gft_frame->time()->step % GFT_STEPS_PER_SECOND == 0) {
        gft_score->add(rules->points);
        gft_log_info("the score is %d", gft_score->total());
    }
}

GFT_MODULE(player, uses(score), uses(events), uses(frame), settings(rules), attach, step);
