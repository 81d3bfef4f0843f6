// Finds where two captures differ, as their checksums see it. Main thread.
#ifndef CAPTURE_DIFFERENCE_H
#define CAPTURE_DIFFERENCE_H

#include "capture/capture.h"

typedef struct capture_difference {
    gft_name module;
    gft_error text; // such as: Ball.speed of the entity "ball" was 3, and is 4
} capture_difference;

// False if it finds none.
bool capture_first_difference(const capture *before, const capture *after,
                              capture_difference *found);

#endif
