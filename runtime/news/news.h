// The run's news: posted as events, marked in the trace, and written to the file of `--events`.
#ifndef NEWS_NEWS_H
#define NEWS_NEWS_H

#include <graft/host.h>

// Creates the events file, unless `events_file` is NULL.
bool news_open(const char *events_file, gft_error *error);
void news_close(void);

// Is given each line that an events file would get, on the thread that publishes it.
typedef void (*news_observer)(const char *line);
// Sets the one observer, or with NULL none, while there is no run.
void news_observe(news_observer next);

// Implements gft_host->report.
void news_report(gft_news_code code, const char *name, const char *reason);
// Implements gft_host->announce.
void news_announce(const char *event, const char *name, const char *reason);

// Whether the event is a gft_news or a gft_coded_news about the run, such as a reload, and not one
// that the game itself has caused.
bool news_is_of_run(const gft_type *type, const void *event);
// Counts the news about the run.
uint32_t news_of_run_count(void);
// Whether a build has failed at any time in this run.
bool news_build_failed(void);

#endif
