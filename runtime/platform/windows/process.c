// Child processes on Windows. Each is in a job, so that ending it ends what it started.
#include "platform/process.h"

#include "platform/files.h"
#include "platform/windows/command_line.h"
#include "platform/windows/win32.h"

#include <inttypes.h>

// A process may leave behind a server that holds its output open, so a wait polls for its exit.
enum { POLL_MILLISECONDS = 5, PIPE_BYTES = 1 << 20, PATIENCE_MILLISECONDS = 2000 };

struct gft_process {
    HANDLE handle;
    HANDLE job;
    HANDLE output;
};

struct gft_claim {
    HANDLE file;
};

// A bare name is looked for on PATH alone. Left to itself, Windows would try other places first.
static bool find_program(wide_path *out, const char *name, const char *folder) {
    gft_path path;
    wide_path beside;
    const bool bare = !strpbrk(name, "/\\");
    if (!bare &&
        !(gft_path_join(&path, folder ? folder : "", name) && widen_path(&beside, path.text))) {
        return false;
    }
    const DWORD size = GetEnvironmentVariableW(L"PATH", NULL, 0);
    wchar_t *folders = calloc(size + 1, sizeof *folders);
    wchar_t *wide = widen(name);
    DWORD length = 0;
    if (folders && wide) {
        GetEnvironmentVariableW(L"PATH", folders, size);
        length = SearchPathW(folders, bare ? wide : beside.text, L".exe", WIDE_PATH_CAPACITY,
                             out->text, NULL);
    }
    free(wide);
    free(folders);
    return length && length < WIDE_PATH_CAPACITY;
}

// The child inherits these two handles and no other, whatever other threads are starting.
static DWORD create(const wchar_t *program, wchar_t *line, const wchar_t *folder, HANDLE streams[2],
                    PROCESS_INFORMATION *child) {
    uint64_t storage[32];
    SIZE_T size = sizeof storage;
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = streams[0],
                                            .hStdOutput = streams[1],
                                            .hStdError = streams[1]},
                            .lpAttributeList = (LPPROC_THREAD_ATTRIBUTE_LIST)storage};
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)) {
        return GetLastError();
    }
    const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP |
                        (GetConsoleCP() ? 0 : CREATE_NO_WINDOW);
    const bool ok =
        SetHandleInformation(streams[0], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        SetHandleInformation(streams[1], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) &&
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams, 2 * sizeof *streams, NULL, NULL) &&
        CreateProcessW(program, line, NULL, NULL, TRUE, flags, NULL, folder, &start.StartupInfo,
                       child);
    const DWORD code = ok ? ERROR_SUCCESS : GetLastError();
    DeleteProcThreadAttributeList(start.lpAttributeList);
    return code;
}

static DWORD spawn(gft_process *process, const char *const *arguments, const char *folder,
                   HANDLE output) {
    wide_path program;
    wide_path working;
    if (!find_program(&program, arguments[0], folder) ||
        (folder && !widen_path(&working, folder))) {
        return ERROR_FILE_NOT_FOUND;
    }
    char *line = command_line_of(arguments);
    wchar_t *wide_line = line ? widen(line) : NULL;
    HANDLE streams[] = {open_shared("NUL", GENERIC_READ, OPEN_EXISTING, 0), output};
    PROCESS_INFORMATION child = {0};
    const DWORD code =
        wide_line ? create(program.text, wide_line, folder ? working.text : NULL, streams, &child)
                  : ERROR_NOT_ENOUGH_MEMORY;
    CloseHandle(streams[0]);
    free(wide_line);
    free(line);
    if (code == ERROR_SUCCESS) {
        process->handle = child.hProcess;
        process->job = CreateJobObjectW(NULL, NULL);
        AssignProcessToJobObject(process->job, child.hProcess);
        ResumeThread(child.hThread);
        CloseHandle(child.hThread);
    }
    return code;
}

gft_process *os_process_start(const char *const *arguments, const char *folder, gft_error *error) {
    gft_process *process = calloc(1, sizeof *process);
    HANDLE far_end = NULL;
    if (!process || !CreatePipe(&process->output, &far_end, NULL, PIPE_BYTES)) {
        fail_with_code(error, GetLastError());
        free(process);
        return NULL;
    }
    const DWORD code = spawn(process, arguments, folder, far_end);
    CloseHandle(far_end);
    if (code != ERROR_SUCCESS) {
        fail_with_code(error, code);
        CloseHandle(process->output);
        free(process);
        return NULL;
    }
    return process;
}

static bool ends_within(const gft_process *process, DWORD milliseconds) {
    return WaitForSingleObject(process->handle, milliseconds) != WAIT_TIMEOUT;
}

// Lines end as they do elsewhere.
static size_t take_waiting(const gft_process *process, char *text, size_t capacity) {
    size_t kept = 0;
    DWORD waiting = 0;
    DWORD got = 0;
    while (!kept && PeekNamedPipe(process->output, NULL, 0, NULL, &waiting, NULL) && waiting &&
           ReadFile(process->output, text, (DWORD)min(waiting, capacity), &got, NULL) && got) {
        for (DWORD i = 0; i < got; i++) {
            text[kept] = text[i];
            kept += text[i] != '\r';
        }
    }
    return kept;
}

size_t os_process_read(gft_process *process, char *text, size_t capacity, bool wait) {
    for (bool ended = ends_within(process, 0);; ended = ends_within(process, POLL_MILLISECONDS)) {
        const size_t got = take_waiting(process, text, capacity);
        if (got || !wait || ended) {
            return got;
        }
    }
}

bool os_process_ended(gft_process *process, int *status) {
    DWORD code = 0;
    const bool ended = ends_within(process, 0) && GetExitCodeProcess(process->handle, &code);
    *status = (int)code;
    return ended;
}

void os_process_close(gft_process *process) {
    if (!ends_within(process, 0)) {
        TerminateJobObject(process->job, 1);
        TerminateProcess(process->handle, 1);
        ends_within(process, PATIENCE_MILLISECONDS);
    }
    CloseHandle(process->output);
    CloseHandle(process->job);
    CloseHandle(process->handle);
    free(process);
}

// The lock is a temporary file that is named after the folder, and that only one can have open.
gft_claim *os_claim_folder(const char *path, bool wait) {
    gft_claim *claim = malloc(sizeof *claim);
    char name[64];
    gft_path lock;
    wide_path wide;
    if (!claim) {
        return NULL;
    }
    claim->file = INVALID_HANDLE_VALUE;
    (void)snprintf(name, sizeof name, "graft-claim-%" PRIx64, os_file_status(path).identity);
    if (!temporary_folder(&lock) || !gft_path_join(&lock, lock.text, name) ||
        !widen_path(&wide, lock.text)) {
        return claim;
    }
    for (;; Sleep(POLL_MILLISECONDS)) {
        claim->file = CreateFileW(wide.text, GENERIC_WRITE, 0, NULL, OPEN_ALWAYS, 0, NULL);
        if (claim->file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_SHARING_VIOLATION) {
            return claim;
        }
        if (!wait) {
            free(claim);
            return NULL;
        }
    }
}

void os_release_claim(gft_claim *claim) {
    if (claim && claim->file != INVALID_HANDLE_VALUE) {
        CloseHandle(claim->file);
    }
    free(claim);
}
