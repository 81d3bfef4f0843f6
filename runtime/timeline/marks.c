// Keeps the newest marks.
#include "timeline/marks.h"

#include "platform/system.h"

#include <graft/array.h>

enum { MOST_MARKS = 1024, NEAR_FRAMES = 30, SLOW_FACTOR = 3, SETTLING_FRAMES = 16 };

// No shorter frame is felt as a hitch.
#define LEAST_SLOW (20 * OS_MILLISECOND)

static GFT_ARRAY(gft_timeline_mark) marks;
static uint64_t usual_nanoseconds;
static uint32_t frames_timed;

void marks_add(gft_mark_kind kind, uint64_t frame, gft_name name) {
    uint32_t place = marks.count;
    for (uint32_t i = marks.count; i-- > 0 && marks.items[i].frame + NEAR_FRAMES > frame;) {
        const gft_timeline_mark *near = &marks.items[i];
        if (near->frame <= frame && near->kind == kind && near->name.text == name.text &&
            (kind == GFT_MARK_SLOW || kind == GFT_MARK_EDIT || near->frame == frame)) {
            return;
        }
        place = near->frame > frame ? i : place;
    }
    if (gft_array_push(&marks, (gft_timeline_mark){0})) {
        memmove(marks.items + place + 1, marks.items + place,
                (marks.count - 1 - place) * sizeof *marks.items);
        marks.items[place] = (gft_timeline_mark){kind, frame, name};
    }
    if (marks.count > MOST_MARKS) {
        gft_array_remove(&marks, 0);
    }
}

void marks_time_frame(uint64_t frame, uint64_t nanoseconds) {
    if (frames_timed == SETTLING_FRAMES && nanoseconds > LEAST_SLOW &&
        nanoseconds > SLOW_FACTOR * usual_nanoseconds) {
        marks_add(GFT_MARK_SLOW, frame, (gft_name){0});
    }
    frames_timed += frames_timed < SETTLING_FRAMES;
    usual_nanoseconds = (usual_nanoseconds * (frames_timed - 1) + nanoseconds) / frames_timed;
}

bool marks_at(uint32_t index, gft_timeline_mark *mark) {
    if (index < marks.count) {
        *mark = marks.items[index];
    }
    return index < marks.count;
}

void marks_keep(uint64_t first, uint64_t end) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < marks.count; i++) {
        if (marks.items[i].frame >= first && marks.items[i].frame < end) {
            marks.items[kept++] = marks.items[i];
        }
    }
    marks.count = kept;
}

void marks_close(void) {
    gft_array_free(&marks);
    usual_nanoseconds = 0;
    frames_timed = 0;
}
