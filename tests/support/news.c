// Reads the file that `--events` writes, as it grows.
#include "support/news.h"

#include "support/sandbox.h"

void news_open(news_reader *reader, const char *path) {
    *reader = (news_reader){.path = path};
    (void)remove(path);
}

const char *news_take(news_reader *reader, const char *event) {
    FILE *file = machine_open(reader->path, "rb");
    if (!file) {
        return NULL;
    }
    char quoted[128];
    char line[8192];
    const char *found = NULL;
    (void)snprintf(quoted, sizeof quoted, "\"%s\"", event);
    REQUIRE(fseek(file, reader->offset, SEEK_SET) == 0);
    while (!found && fgets(line, sizeof line, file) && strchr(line, '\n')) {
        if (strstr(line, quoted)) {
            found = sandbox_format("%s", line);
            reader->offset = ftell(file);
        }
    }
    REQUIRE(fclose(file) == 0);
    return found;
}
