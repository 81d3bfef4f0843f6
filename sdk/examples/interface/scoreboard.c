// Provides the score interface. Edit it while it runs: the player's next call reaches the new code.
#include "score.h"

GFT_STATE(Board, board, (int, total));

static void add(int points) {
    const int before = board->total;
    board->total += points;
    if (board->total / 50 > before / 50) {
        gft_post(Milestone, .total = board->total);
    }
}

static int total(void) {
    return board->total;
}

static const gft_score_api score = {.add = add, .total = total};

GFT_MODULE(scoreboard, provides(score, score), uses(events), state(board));
