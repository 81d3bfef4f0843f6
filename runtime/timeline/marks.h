// The marks on the timeline, in the order of their frames. Main thread.
#ifndef TIMELINE_MARKS_H
#define TIMELINE_MARKS_H

#include <graft/timeline.h>

// One that repeats a mark of a moment before is left out.
void marks_add(gft_mark_kind kind, uint64_t frame, gft_name name);
// Marks a live frame if it has taken far longer than those before it.
void marks_time_frame(uint64_t frame, uint64_t nanoseconds);
// Implements gft_timeline->mark_at.
bool marks_at(uint32_t index, gft_timeline_mark *mark);
// Keeps only those of the frames from `first` up to, not including, `end`.
void marks_keep(uint64_t first, uint64_t end);
void marks_close(void);

#endif
