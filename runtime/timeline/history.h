// What is kept of the past: a record of each frame, and keyframes. A place is a number of completed
// frames, so frame N leads from place N to place N + 1. Main thread.
#ifndef TIMELINE_HISTORY_H
#define TIMELINE_HISTORY_H

#include "capture/capture.h"
#include "services/playback.h"
#include "timeline/eras.h"

typedef struct frame_record {
    journal_position journal; // where the frame begins
    era *era;                 // with a reference
    uint64_t first_step;      // simulated time when its fixed steps began
    uint64_t end_step;        // and when the frame ended
    uint64_t checksum;        // of the game after it; 0 if none was taken
    uint32_t steps;           // that it ran
    float length;             // in steps of real time
    bool is_disturbed;        // by an edit, so that running it again need not give the same world
} frame_record;

// What is known of running the frames from the keyframe before up to one.
typedef enum keyframe_proof { PROOF_NONE, PROOF_AGREES, PROOF_DIVERGES } keyframe_proof;

typedef struct keyframe {
    capture *taken;
    era *era; // that was in force, with a reference
    uint64_t place;
    uint64_t step;
    journal_position journal;
    keyframe_proof proof;
    bool is_passing;    // it goes when the next is taken
    bool is_among_jobs; // of the game, which had yet to end or to be heard from
} keyframe;

// Forgets everything. History begins again with the next keyframe.
void history_clear(void);
bool history_is_empty(void);
uint64_t history_first_place(void);
// The place after the last frame that has a record.
uint64_t history_end(void);
size_t history_bytes(void);
uint32_t history_keyframe_count(void);

// NULL if there is none. These pointers are valid until history is changed.
frame_record *history_frame(uint64_t frame);
keyframe *history_keyframe(uint32_t index);
keyframe *history_keyframe_until(uint64_t place); // the last that is no later
keyframe *history_keyframe_after(uint64_t place); // the first that is later

// Gives the frame, which has a record or is the next, a blank one. NULL if memory ran out.
frame_record *history_begin_frame(uint64_t frame, era *e, journal_position journal);
// Adds one after the last, or in its stead, and takes over the capture. False if memory ran out.
bool history_add_keyframe(keyframe added);
void history_drop_keyframes_after(uint64_t place);
// Drops all that comes after the place.
void history_truncate(uint64_t place);
// Drops all that comes before the last keyframe that is no later than the place.
void history_forget_before(uint64_t place);
// Thins the keyframes with age, and drops what it must to take at most `budget` bytes. The last two
// keyframes stay, whatever they take. `interval` is the usual number of frames between two.
void history_trim(size_t budget, uint64_t interval);

// Finds the frame in which simulated time last reached the step before `end`, and how many of that
// frame's steps had run by then: 0 stands for the whole of the frame before.
bool history_find_step(uint64_t step, uint64_t end, uint64_t *place, uint32_t *steps);

#endif
