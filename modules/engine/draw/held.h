// Keeps the picture right as the timeline holds the game, or runs its steps again.
#ifndef DRAW_HELD_H
#define DRAW_HELD_H

void held_attach(void);

#endif
