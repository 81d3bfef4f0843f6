// Supervision on Windows. The child runs this program's command line again, finds the shared memory
// through its environment, and is in a job that ends with the parent.
#include "platform/supervision.h"

#include "platform/system.h"
#include "platform/windows/win32.h"

#include <stdlib.h>
#include <wchar.h>

#define MEMORY_VARIABLE L"GRAFT_SUPERVISOR"

// A status from here up stands for an exception that nothing has handled.
#define FIRST_EXCEPTION 0xC0000000U

static HANDLE memory;
static HANDLE child;
static HANDLE job;

// The variable is removed, since the programs that the child starts are no part of this.
static HANDLE inherited_memory(void) {
    wchar_t text[32];
    const DWORD length = GetEnvironmentVariableW(MEMORY_VARIABLE, text, (DWORD)GFT_COUNT(text));
    SetEnvironmentVariableW(MEMORY_VARIABLE, NULL);
    (void)_wputenv(MEMORY_VARIABLE L"=");
    return length && length < GFT_COUNT(text) ? (HANDLE)(uintptr_t)wcstoull(text, NULL, 10) : NULL;
}

// An unreachable page in front keeps a write that runs past some other block out of it.
void *os_share_memory(size_t size, bool *is_child) {
    SECURITY_ATTRIBUTES inheritable = {.nLength = sizeof inheritable, .bInheritHandle = TRUE};
    const size_t page = os_page_size();
    memory = inherited_memory();
    *is_child = memory != NULL;
    if (!memory) {
        memory = CreateFileMappingW(INVALID_HANDLE_VALUE, &inheritable, PAGE_READWRITE, 0,
                                    (DWORD)(page + size), NULL);
    }
    char *shared = memory ? MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, page + size) : NULL;
    if (!shared) {
        return NULL;
    }
    DWORD former = 0;
    VirtualProtect(shared, page, PAGE_NOACCESS, &former);
    return shared + page;
}

void os_supervision_begin(void (*on_quit)(void)) {
    wchar_t text[32];
    SetEnvironmentVariableW(MEMORY_VARIABLE, _ui64tow((uintptr_t)memory, text, 10));
    os_on_interrupt(on_quit);
}

static void limit_job(DWORD flags) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags = flags};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

static HANDLE inheritable_stream(DWORD which) {
    HANDLE stream = GetStdHandle(which);
    SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return stream;
}

int os_child_start(gft_error *error) {
    wide_path program;
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = inheritable_stream(STD_INPUT_HANDLE),
                          .hStdOutput = inheritable_stream(STD_OUTPUT_HANDLE),
                          .hStdError = inheritable_stream(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started = {0};
    wchar_t *line = _wcsdup(GetCommandLineW());
    const bool ok = line && GetModuleFileNameW(NULL, program.text, WIDE_PATH_CAPACITY) &&
                    CreateProcessW(program.text, line, NULL, NULL, TRUE,
                                   CREATE_SUSPENDED | (GetConsoleCP() ? 0 : DETACHED_PROCESS), NULL,
                                   NULL, &start, &started);
    const DWORD code = GetLastError();
    free(line);
    if (!ok) {
        fail_with_code(error, code);
        return -1;
    }
    if (job) {
        CloseHandle(job); // which ends what the last child has left running
    }
    job = CreateJobObjectW(NULL, NULL);
    // With the second flag, a crash shows no dialog for the parent to wait on.
    limit_job(JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION |
              JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    child = started.hProcess;
    AssignProcessToJobObject(job, child);
    ResumeThread(started.hThread);
    CloseHandle(started.hThread);
    return (int)started.dwProcessId;
}

os_ending os_child_wait(bool (*is_stuck)(void)) {
    DWORD code = 1;
    while (WaitForSingleObject(child, 1000) == WAIT_TIMEOUT) {
        if (is_stuck()) {
            TerminateProcess(child, 1);
        }
    }
    GetExitCodeProcess(child, &code);
    CloseHandle(child);
    os_ending ending = {.status = (int)code, .is_wanted = code == STATUS_CONTROL_C_EXIT};
    ending.is_crash = code >= FIRST_EXCEPTION && !ending.is_wanted;
    (void)snprintf(ending.cause, sizeof ending.cause,
                   ending.is_crash ? "exception 0x%lX" : "exit with status %lu", code);
    return ending;
}

void os_supervision_idle(uint32_t milliseconds) {
    Sleep(milliseconds);
}

// A program that the game has started, such as a browser, outlives a run that ends in order.
int os_supervision_end(const os_ending *ending) {
    limit_job(0);
    return ending->status;
}

// Windows stops no process from outside.
void os_follow_parent(void) {
}
