// Subscribes to the system's change notifications (hints), and maps each to a watched file.
//
// A file's content changes when it is written, but also when any folder or link on the way to it is
// made, removed or replaced. So every step of its path is watched, in the folder above that step.
#ifndef WATCH_SUBSCRIPTIONS_H
#define WATCH_SUBSCRIPTIONS_H

#include "platform/notify.h"

#include <graft/name.h>

typedef struct subscription_match {
    gft_name file;     // the watched file that the hint is about, if it is exactly one
    gft_name tree;     // else the folder of the hint, if all in that is watched
    bool needs_rescan; // a folder or link on some path has changed, so all files are checked
} subscription_match;

void subscriptions_add_file(gft_name path);
// A folder in which every file matters.
void subscriptions_add_tree(gft_name path);
// A folder below which files are likely to be watched, so that one watch may serve them all.
void subscriptions_add_root(const char *path);
subscription_match subscriptions_match(const os_hint *hint);

// Whether some could not be added, so that hints are not enough.
bool subscriptions_exhausted(void);
// Forgets them all, to be added afresh. The system's watches stay, so no hint is lost meanwhile.
void subscriptions_clear(void);
void subscriptions_close(void);

#endif
