// Keeps a build of this module in memory after it has been swapped out.
#ifndef AUDIO_RESIDENCE_H
#define AUDIO_RESIDENCE_H

// A reference to a loaded library, as the system counts them.
typedef struct residence residence;

// Keeps the build that makes this call loaded. NULL if the system refuses. Main thread.
residence *residence_begin(void);
// Lets it go, once no other thread can run its code. Main thread.
void residence_end(residence *kept);

#endif
