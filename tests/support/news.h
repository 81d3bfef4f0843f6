// Reads the file that `--events` writes, as it grows.
#ifndef TEST_NEWS_H
#define TEST_NEWS_H

typedef struct news_reader {
    const char *path;
    long offset;
} news_reader;

void news_open(news_reader *reader, const char *path);

// Moves past the next whole line of this event and returns it, or returns NULL if there is none
// yet. Lines of other events before it are passed over for good only when it is found.
const char *news_take(news_reader *reader, const char *event);

#endif
