// Separates a compiler's messages from the progress lines of CMake, Ninja and make.
#include "builder.h"

static bool begins(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0;
}

static bool is_progress(const char *line) {
    static const char *const prefixes[] = {"-- ",
                                           "FAILED: ",
                                           "ninja: Entering",
                                           "ninja: no work",
                                           "ninja: build stopped",
                                           "make[",
                                           "gmake[",
                                           "gmake: *** [",
                                           "Not searching for unused variables"};
    for (size_t i = 0; i < GFT_COUNT(prefixes); i++) {
        if (begins(line, prefixes[i])) {
            return true;
        }
    }
    return line[0] == '[' && line[1 + strspn(line + 1, " 0123456789/%")] == ']';
}

// Paths within the project are shown from its folder, which keeps the lines short in a window.
static char *copy_line(char *out, const char *line, const char *end) {
    const char *below = gft_path_below(builder->folder.text, line);
    line = below && below < end ? below : line;
    memmove(out, line, (size_t)(end - line));
    return out + (end - line);
}

void builder_filter_output(char *output) {
    char *out = output;
    bool is_command = false; // Ninja repeats the command after "FAILED:"
    for (const char *line = output; *line;) {
        const char *end = line + strcspn(line, "\n");
        end += *end ? 1 : 0;
        const bool keep = !is_command && !is_progress(line);
        is_command = begins(line, "FAILED: ");
        out = keep ? copy_line(out, line, end) : out;
        line = end;
    }
    while (out > output && (out[-1] == '\n' || out[-1] == '\r')) {
        out--;
    }
    *out = '\0';
}
