// Runs a short program and captures its output.
#include "platform/process.h"

bool os_process_output(const char *const *arguments, char *text, size_t capacity) {
    text[0] = '\0';
    gft_process *process = os_process_start(arguments, NULL, NULL);
    if (!process) {
        return false;
    }
    size_t length = 0;
    for (size_t got = 1; got && length + 1 < capacity; length += got) {
        got = os_process_read(process, text + length, capacity - length - 1, true);
    }
    int status = 0;
    const bool failed = os_process_ended(process, &status) && status != 0;
    os_process_close(process);
    text[length && text[length - 1] == '\n' ? length - 1 : length] = '\0';
    return !failed;
}
