// Keeps the unresolved problems, oldest first.
#include "news/problems.h"

#include "platform/threads.h"

#include <graft/array.h>

#include <stdlib.h>

enum { MOST_PROBLEMS = 1024 };

typedef struct problem {
    gft_name subject;
    gft_name name;
    gft_name event;
    gft_news_code code;
    uint64_t serial;
    char *reason;
} problem;

static gft_lock lock;
static GFT_ARRAY(problem) problems;
static uint64_t last_serial;

static void remove_at(uint32_t index) {
    free(problems.items[index].reason);
    gft_array_remove(&problems, index);
}

static void remove_about(gft_name subject, gft_name name) {
    for (uint32_t i = 0; i < problems.count; i++) {
        const problem *known = &problems.items[i];
        if (known->subject.text == subject.text && known->name.text == name.text) {
            remove_at(i);
            return;
        }
    }
}

void problems_add(gft_name subject, gft_news_code code, const gft_news *news) {
    const size_t size = strlen(news->reason) + 1;
    char *reason = malloc(size);
    if (!reason) {
        return;
    }
    memcpy(reason, news->reason, size);
    os_lock(&lock);
    remove_about(subject, news->name);
    if (problems.count == MOST_PROBLEMS) {
        remove_at(0);
    }
    const problem added = {subject, news->name, news->event, code, ++last_serial, reason};
    if (!gft_array_push(&problems, added)) {
        free(reason);
    }
    os_unlock(&lock);
}

void problems_resolve(gft_name subject, gft_name name) {
    os_lock(&lock);
    remove_about(subject, name);
    os_unlock(&lock);
}

uint32_t problems_count(void) {
    os_lock(&lock);
    const uint32_t count = problems.count;
    os_unlock(&lock);
    return count;
}

// The caller's memory is written only after the lock is released, since a bad pointer may fault.
bool problems_at(uint32_t index, gft_problem_info *info) {
    gft_problem_info copy = {0};
    os_lock(&lock);
    const bool exists = index < problems.count;
    if (exists) {
        const problem *known = &problems.items[index];
        copy.code = known->code;
        copy.event = known->event;
        copy.name = known->name;
        copy.serial = known->serial;
        memcpy(copy.reason, known->reason, strlen(known->reason) + 1);
    }
    os_unlock(&lock);
    if (exists) {
        *info = copy;
    }
    return exists;
}

// With no `name`, all that have the code.
static void remove_coded(gft_news_code code, const gft_name *name) {
    os_lock(&lock);
    for (uint32_t i = problems.count; i-- > 0;) {
        const problem *known = &problems.items[i];
        if (known->code == code && (!name || known->name.text == name->text)) {
            remove_at(i);
        }
    }
    os_unlock(&lock);
}

void problems_dismiss(gft_news_code code, const char *name) {
    const gft_name known = gft_names->find(name);
    if (known.text || !name || !name[0]) {
        remove_coded(code, &known);
    }
}

void problems_dismiss_custom(void) {
    remove_coded(GFT_NEWS_OTHER, NULL);
}

void problems_close(void) {
    while (problems.count) {
        remove_at(problems.count - 1);
    }
    gft_array_free(&problems);
    last_serial = 0;
}
