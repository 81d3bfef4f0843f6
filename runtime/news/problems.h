// The one list of failures that have been reported and are not yet resolved. Any thread.
#ifndef NEWS_PROBLEMS_H
#define NEWS_PROBLEMS_H

#include <graft/host.h>

// Adds a problem, in place of any with the same subject and name. The subject is the kind of thing
// that `news->name` names, such as "module". The problem is lost if memory has run out.
void problems_add(gft_name subject, gft_news_code code, const gft_news *news);
// Removes the problem with this subject and name, if there is one.
void problems_resolve(gft_name subject, gft_name name);

// Implements gft_host->problem_count.
uint32_t problems_count(void);
// Implements gft_host->problem_at.
bool problems_at(uint32_t index, gft_problem_info *info);
// Implements gft_host->dismiss_problem.
void problems_dismiss(gft_news_code code, const char *name);

// Removes the problems that modules have announced under names of their own, as the game is reset.
void problems_dismiss_custom(void);
void problems_close(void);

#endif
