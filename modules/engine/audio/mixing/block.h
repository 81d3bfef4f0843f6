// The unit in which sound is mixed: a few milliseconds, over which gains move in straight lines.
#ifndef AUDIO_BLOCK_H
#define AUDIO_BLOCK_H

enum { BLOCK_FRAMES = 128 };

typedef struct stereo_block {
    float left[BLOCK_FRAMES];
    float right[BLOCK_FRAMES];
} stereo_block;

#endif
