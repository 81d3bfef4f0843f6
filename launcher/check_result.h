// What `check` found out about one file, and how it is printed.
#ifndef LAUNCHER_CHECK_RESULT_H
#define LAUNCHER_CHECK_RESULT_H

#include <graft/model.h>

typedef struct verdict {
    const char *path;
    const char *error;    // NULL if it loads
    const char *warnings; // a line each, or NULL
    const gft_image_data *image;
    const gft_model_data *model;
} verdict;

// JSON needs a runtime, with the launcher's module in it.
void verdict_print(const verdict *v, bool as_json);

#endif
