// Which of the system's hints matter, and to which watched file.
//
// A file's content changes when it is written, but also when any folder or link on the way to it is
// made, removed or replaced. So every step of its path is watched, in the folder above that step.
#ifndef WATCH_SUBSCRIPTIONS_H
#define WATCH_SUBSCRIPTIONS_H

#include "platform/notify.h"

#include <graft/name.h>

typedef struct interest {
    gft_name file;  // the watched file that the hint is about, if it is exactly one
    gft_name tree;  // else the folder of the hint, if all in that is watched
    bool reshaping; // the way to some files has changed, so all must be looked at again
} interest;

void interests_add_file(gft_name path);
// A folder in which every file matters.
void interests_add_tree(gft_name path);
// A folder below which files are likely to be watched, so that one watch may serve them all.
void interests_add_root(const char *path);
interest interests_match(const os_hint *hint);

// Whether some could not be added, so that hints are not enough.
bool interests_exhausted(void);
// Forgets them all, to be added afresh. The system's watches stay, so no hint is lost meanwhile.
void interests_clear(void);
void interests_close(void);

#endif
