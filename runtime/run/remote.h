// Requests from other processes of the same user, left as files in the run's private folder.
#ifndef RUN_REMOTE_H
#define RUN_REMOTE_H

#include "base/names.h"

void remote_open(void);
// In a new process, answers a request that the one before has left unanswered.
void remote_answer_earlier(void);
// Answers a request, if its file is among these.
void remote_follow(const name_list *changed);

#endif
