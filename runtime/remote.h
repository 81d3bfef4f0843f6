// Requests from other processes of the same user, left as files in the run's private folder.
#ifndef REMOTE_H
#define REMOTE_H

#include "services/names.h"

void remote_open(void);
// Answers a request, if its file is among these.
void remote_follow(const name_list *changed);

#endif
