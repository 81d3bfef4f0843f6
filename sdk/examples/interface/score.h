// An interface of one's own, and an event that goes with it. Both modules include this.
#ifndef SCORE_H
#define SCORE_H

#include <graft/graft.h>

// Posted each time the total passes another fifty.
GFT_STRUCT(Milestone, (int, total));

GFT_INTERFACE(score, 1,
    (void, add, (int points)),
    (int, total, (void)));

#endif
