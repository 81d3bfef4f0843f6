// The tests' system, on Windows.
#include "support/machine.h"

#include "platform/windows/command_line.h"
#include "support/windows/wide.h"

#include <wchar.h>

enum { MAX_CHILDREN = 32, TICKS_PER_SECOND = 10000000 };

#define SECONDS_FROM_1601_TO_1970 11644473600

static PROCESS_INFORMATION children[MAX_CHILDREN];

wide_text wide(const char *text) {
    wide_text out;
    REQUIRE(MultiByteToWideChar(CP_UTF8, 0, text, -1, out.text, (int)GFT_COUNT(out.text)));
    return out;
}

wide_text wide_long_path(const char *path) {
    wide_text out = {L"\\\\?\\"};
    REQUIRE(GetFullPathNameW(wide(path).text, (DWORD)GFT_COUNT(out.text) - 4, out.text + 4, NULL));
    return out;
}

// with_wine names one.
const char *machine_memory_folder(void) {
    return getenv("GRAFT_MEMORY_FOLDER");
}

// Under Wine the sandboxes are in memory too. Wine's server remembers some watched folders by their
// inode numbers after they are deleted, and then ignores a new folder that gets such a number. A
// disk reuses those numbers at once, and memory never does.
void machine_make_sandbox(gft_path *out) {
    static unsigned serial;
    wchar_t temporary[MAX_PATH];
    char name[64];
    if (machine_memory_folder()) {
        machine_set_variable("TMP", machine_memory_folder());
    }
    REQUIRE(GetTempPathW(MAX_PATH, temporary) && GetLongPathNameW(temporary, temporary, MAX_PATH));
    REQUIRE(
        WideCharToMultiByte(CP_UTF8, 0, temporary, -1, out->text, sizeof out->text, NULL, NULL));
    (void)snprintf(name, sizeof name, "graft test-%lx-%lx-%u", GetTickCount(),
                   GetCurrentProcessId(), serial++);
    REQUIRE(gft_path_join(out, out->text, name));
    REQUIRE(CreateDirectoryW(wide(out->text).text, NULL));
}

FILE *machine_open(const char *path, const char *mode) {
    return _wfopen(wide_long_path(path).text, wide(mode).text);
}

void machine_make_folder(const char *path) {
    CreateDirectoryW(wide_long_path(path).text, NULL);
}

bool machine_move(const char *from, const char *to) {
    return MoveFileExW(wide_long_path(from).text, wide_long_path(to).text,
                       MOVEFILE_REPLACE_EXISTING);
}

static bool remove_tree(wide_text *path) {
    const DWORD attributes = GetFileAttributesW(path->text);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        return DeleteFileW(path->text);
    }
    wchar_t *end = path->text + wcslen(path->text);
    WIN32_FIND_DATAW entry;
    wcscpy(end, L"\\*");
    HANDLE search = attributes & FILE_ATTRIBUTE_REPARSE_POINT ? INVALID_HANDLE_VALUE
                                                              : FindFirstFileW(path->text, &entry);
    for (bool more = search != INVALID_HANDLE_VALUE; more; more = FindNextFileW(search, &entry)) {
        if (wcscmp(entry.cFileName, L".") != 0 && wcscmp(entry.cFileName, L"..") != 0) {
            wcscpy(end + 1, entry.cFileName);
            remove_tree(path);
        }
    }
    FindClose(search);
    *end = L'\0';
    // A child's working folder stays in use for a moment after the child has ended.
    for (int tries = 0; !RemoveDirectoryW(path->text); tries++) {
        if (GetLastError() != ERROR_SHARING_VIOLATION || tries == 1000) {
            return false;
        }
        Sleep(20);
    }
    return true;
}

bool machine_remove(const char *path) {
    wide_text whole = wide_long_path(path);
    bool removed = remove_tree(&whole);
    // A file that a child has used may stay open for a moment, too.
    for (int tries = 0; !removed && GetLastError() == ERROR_DIR_NOT_EMPTY && tries < 50; tries++) {
        Sleep(20);
        removed = remove_tree(&whole);
    }
    return removed;
}

bool machine_link(const char *target, const char *path) {
    (void)target, (void)path;
    return false;
}

static struct {
    char name[64];
    HANDLE pipe;
    HANDLE thread;
    FILE *file;
} funnel;

static DWORD WINAPI drain_funnel(void *unused) {
    (void)unused;
    char bytes[1 << 16];
    ConnectNamedPipe(funnel.pipe, NULL);
    for (DWORD got = 0; ReadFile(funnel.pipe, bytes, sizeof bytes, &got, NULL);) {
        (void)fwrite(bytes, 1, got, funnel.file);
        (void)fflush(funnel.file);
    }
    return 0;
}

const char *machine_open_funnel(const char *path) {
    (void)snprintf(funnel.name, sizeof funnel.name, "\\\\.\\pipe\\graft-%lx",
                   GetCurrentProcessId());
    funnel.pipe = CreateNamedPipeA(funnel.name, PIPE_ACCESS_DUPLEX, 0, 1, 0, 0, 0, NULL);
    funnel.file = machine_open(path, "wb");
    REQUIRE(funnel.pipe != INVALID_HANDLE_VALUE && funnel.file);
    funnel.thread = CreateThread(NULL, 0, drain_funnel, NULL, 0, NULL);
    return funnel.name;
}

void machine_close_funnel(void) {
    if (funnel.thread) {
        // In case no writer ever came.
        CloseHandle(CreateFileA(funnel.name, GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL));
        WaitForSingleObject(funnel.thread, INFINITE);
        CloseHandle(funnel.thread);
        CloseHandle(funnel.pipe);
        (void)fclose(funnel.file);
        funnel.thread = NULL;
    }
}

void machine_set_file_time(const char *path, int64_t time) {
    const int64_t ticks = (time + SECONDS_FROM_1601_TO_1970) * TICKS_PER_SECOND;
    HANDLE file = CreateFileW(wide_long_path(path).text, GENERIC_WRITE, FILE_SHARE_READ, NULL,
                              OPEN_EXISTING, 0, NULL);
    REQUIRE(SetFileTime(file, NULL, NULL, &(FILETIME){(DWORD)ticks, (DWORD)(ticks >> 32)}));
    CloseHandle(file);
}

void machine_set_variable(const char *name, const char *value) {
    REQUIRE(_wputenv_s(wide(name).text, wide(value ? value : "").text) == 0);
}

bool machine_page_is_resident(void *page) {
    MEMORY_BASIC_INFORMATION region;
    return VirtualQuery(page, &region, sizeof region) && region.State == MEM_COMMIT;
}

bool machine_refuse_memory(bool refuse) {
    (void)refuse;
    return false;
}

void machine_nap(int milliseconds) {
    Sleep((DWORD)milliseconds);
}

static PROCESS_INFORMATION *child_with(int id) {
    for (int i = 0; i < MAX_CHILDREN; i++) {
        if (children[i].dwProcessId == (DWORD)id) {
            return &children[i];
        }
    }
    FAIL("too many children, or no child %d", id);
}

static HANDLE inheritable(const wchar_t *path, DWORD access, DWORD disposition) {
    SECURITY_ATTRIBUTES inherit = {.nLength = sizeof inherit, .bInheritHandle = TRUE};
    HANDLE file = CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              &inherit, disposition, 0, NULL);
    REQUIRE(file != INVALID_HANDLE_VALUE);
    return file;
}

int machine_start(const char *const *arguments, const char *folder, const char *out_path,
                  const char *err_path) {
    char *line = command_line_of(arguments);
    REQUIRE(line);
    wide_text wide_line = wide(line);
    free(line);
    STARTUPINFOW start = {
        .cb = sizeof start,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = inheritable(L"NUL", GENERIC_READ, OPEN_EXISTING),
        .hStdOutput = inheritable(wide(out_path).text, GENERIC_WRITE, OPEN_ALWAYS),
        .hStdError = inheritable(wide(err_path).text, GENERIC_WRITE, OPEN_ALWAYS)};
    PROCESS_INFORMATION *child = child_with(0);
    if (!CreateProcessW(NULL, wide_line.text, NULL, NULL, TRUE, 0, NULL, wide(folder).text, &start,
                        child)) {
        FAIL("cannot start %s: error %lu", arguments[0], GetLastError());
    }
    CloseHandle(child->hThread);
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
    CloseHandle(start.hStdError);
    return (int)child->dwProcessId;
}

bool machine_has_ended(int child) {
    return WaitForSingleObject(child_with(child)->hProcess, 0) == WAIT_OBJECT_0;
}

int machine_fork(void) {
    return -1;
}

int machine_wait(int child) {
    PROCESS_INFORMATION *known = child_with(child);
    DWORD status = 0;
    REQUIRE(WaitForSingleObject(known->hProcess, INFINITE) == WAIT_OBJECT_0);
    REQUIRE(GetExitCodeProcess(known->hProcess, &status));
    CloseHandle(known->hProcess);
    *known = (PROCESS_INFORMATION){0};
    return (int)status;
}

// A console delivers its events as a new thread in this routine. A test may have no console, and
// could not aim Ctrl-C at one process through it.
static void deliver(int child, uintptr_t event) {
    const gft_function routine =
        (gft_function)GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CtrlRoutine");
    REQUIRE(routine);
    HANDLE thread = CreateRemoteThread(child_with(child)->hProcess, NULL, 0,
                                       (LPTHREAD_START_ROUTINE)routine, (void *)event, 0, NULL);
    REQUIRE(thread);
    CloseHandle(thread);
}

void machine_interrupt(int child) {
    deliver(child, CTRL_C_EVENT);
}

void machine_terminate(int child) {
    deliver(child, CTRL_CLOSE_EVENT);
}

void machine_kill(int child) {
    TerminateProcess(child_with(child)->hProcess, 128 + 9);
}

void machine_kill_stranger(int id) {
    HANDLE process = OpenProcess(PROCESS_TERMINATE, FALSE, (DWORD)id);
    REQUIRE(process && TerminateProcess(process, 128 + 9));
    CloseHandle(process);
}

void machine_await_stranger(int id) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
    if (process) {
        REQUIRE(WaitForSingleObject(process, 120000) == WAIT_OBJECT_0);
        CloseHandle(process);
    }
}

static IMAGE_NT_HEADERS64 *headers_of(uint8_t *image) {
    return (IMAGE_NT_HEADERS64 *)(image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew);
}

void machine_make_foreign(uint8_t *image) {
    headers_of(image)->FileHeader.Machine = IMAGE_FILE_MACHINE_ARM64;
}

bool machine_unwrite(uint8_t *image, int part) {
    static const char *const names[] = {".text", ".edata", ".idata", ".reloc"};
    const IMAGE_NT_HEADERS64 *headers = headers_of(image);
    const IMAGE_SECTION_HEADER *s = IMAGE_FIRST_SECTION(headers);
    for (WORD i = 0; part < (int)GFT_COUNT(names) && i < headers->FileHeader.NumberOfSections;
         i++) {
        if (strncmp((const char *)s[i].Name, names[part], IMAGE_SIZEOF_SHORT_NAME) == 0) {
            memset(image + s[i].PointerToRawData, 0, min(s[i].SizeOfRawData, 4096));
            return true;
        }
    }
    return false;
}
