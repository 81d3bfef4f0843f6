// The last layer: what animation does to the world in each fixed step.
#ifndef ANIMATION_PLAYING_H
#define ANIMATION_PLAYING_H

#include "../posing/posing.h"

// clocks.c

// Advances a playback by a step. Only the `leading` one of a layer posts events. In the base layer
// it adds its share of the root motion to the animator's.
void playback_advance(const character *who, gft_animator *animator, const machine_layer *layer,
                      gft_playback *playback, bool leading);

// layers.c

// Runs a step of every animator, and applies the root motion.
void animators_step(void);

// sprites.c

// Sets the frames of the sprites that have animators. With `only_new`, just of those that no step
// has begun to play.
void sprites_show(bool only_new);

// followers.c

// Moves the entities that follow joints and nodes. With `only_new`, just the attachments that have
// yet to be placed.
void followers_place(bool only_new);

#endif
