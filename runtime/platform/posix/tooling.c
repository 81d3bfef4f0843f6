// AddressSanitizer and perf.
#include "platform/tooling.h"

#include "platform/files.h"
#include "platform/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

// The graphics drivers keep memory until the process ends, which would be taken for leaks. The
// runtime handles a failed allocation and a bad pointer itself.
#define ASAN_DEFAULTS "detect_leaks=0:allocator_may_return_null=1:handle_segv=0:handle_sigbus=0"

#ifdef __x86_64__
#define CLANG_LIBRARY "libclang_rt.asan-x86_64.so"
#else
#define CLANG_LIBRARY "libclang_rt.asan-aarch64.so"
#endif

static char **program_arguments;
static bool was_preloaded;

// The library has to come first in the list, so only that place is looked at.
void os_tooling_begin(char **arguments) {
    program_arguments = arguments;
    const char *list = getenv("LD_PRELOAD");
    const size_t length = list ? strcspn(list, ": ") : 0;
    was_preloaded = length && memmem(list, length, "asan", strlen("asan"));
    if (was_preloaded) {
        setenv("LD_PRELOAD", list + length + (list[length] != '\0'), 1);
    }
}

static bool put_first(const char *variable, const char *item) {
    const char *former = getenv(variable);
    char *value = NULL;
    const bool ok = asprintf(&value, "%s:%s", item, former ? former : "") >= 0 &&
                    setenv(variable, value, 1) == 0;
    free(value);
    return ok;
}

// It asks the compiler that CMake will choose, which may come with arguments.
static bool find_library(gft_path *library) {
    static const char *const script = "case $(${CC:-cc} --version) in *clang*) name=" CLANG_LIBRARY
                                      ";; *) name=libasan.so;; esac;"
                                      "${CC:-cc} -print-file-name=$name";
    return os_process_output((const char *const[]){"sh", "-c", script, NULL}, library->text,
                             sizeof library->text) &&
           library->text[0] == '/' && os_file_status(library->text).kind == GFT_ENTRY_FILE;
}

bool os_sanitize(gft_error *error) {
    gft_path library;
    if (dlsym(RTLD_DEFAULT, "__asan_init")) {
        return true;
    }
    if (was_preloaded || !program_arguments || !find_library(&library)) {
        return gft_fail(error, "the compiler has no library for AddressSanitizer; on Debian, "
                               "install gcc, or for Clang libclang-rt-dev");
    }
    if (put_first("LD_PRELOAD", library.text) && put_first("ASAN_OPTIONS", ASAN_DEFAULTS)) {
        execv("/proc/self/exe", program_arguments);
    }
    return gft_fail(error, "cannot start again under AddressSanitizer: %s", strerror(errno));
}

// perf sets this for the program that it records.
bool os_is_profiled(void) {
    return getenv("PERF_BUILDID_DIR") != NULL;
}
