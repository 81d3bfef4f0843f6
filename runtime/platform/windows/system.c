// The machine and the process, on Windows.
#include "platform/system.h"

#include "platform/windows/win32.h"

#include <bcrypt.h>
#include <fcntl.h>
#include <io.h>
#include <psapi.h>
#include <shellapi.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifndef PF_AVX2_INSTRUCTIONS_AVAILABLE
#define PF_AVX2_INSTRUCTIONS_AVAILABLE 40
#endif
#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

enum { PAGE_BYTES = 4096, RESERVATION_ALIGNMENT = 64 << 10 };

static void (*_Atomic interrupt_handler)(void);
static _Atomic uint64_t first_interrupt;

size_t os_page_size(void) {
    return PAGE_BYTES;
}

void *os_map_pages(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

// Takes enough to hold an aligned range. Windows takes no part back, so the ends stay reserved.
void *os_reserve_pages(size_t size, size_t alignment) {
    if (size == 0 || size > SIZE_MAX / 4 || alignment > SIZE_MAX / 4 ||
        (alignment & (alignment - 1)) != 0) {
        return NULL;
    }
    const size_t spare = alignment > RESERVATION_ALIGNMENT ? alignment - RESERVATION_ALIGNMENT : 0;
    char *start = VirtualAlloc(NULL, size + spare, MEM_RESERVE, PAGE_NOACCESS);
    return start && spare ? start + ((0 - (uintptr_t)start) & (alignment - 1)) : start;
}

// Large pages need a privilege that players do not have.
bool os_commit_pages(void *pages, size_t size, bool huge) {
    (void)huge;
    return size == 0 || VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE);
}

void os_decommit_pages(void *pages, size_t size) {
    if (size) { // which would mean all of them
        VirtualFree(pages, size, MEM_DECOMMIT);
    }
}

void os_unmap_pages(void *pages, size_t size) {
    (void)size;
    MEMORY_BASIC_INFORMATION region;
    if (pages && VirtualQuery(pages, &region, sizeof region)) {
        VirtualFree(region.AllocationBase, 0, MEM_RELEASE);
    }
}

os_memory_use os_measure_memory(void) {
    PROCESS_MEMORY_COUNTERS own = {.cb = sizeof own};
    MEMORYSTATUSEX machine = {.dwLength = sizeof machine};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &own, sizeof own);
    GlobalMemoryStatusEx(&machine);
    return (os_memory_use){.used = own.PagefileUsage,
                           .allowed = UINT64_MAX,
                           .available = machine.ullAvailPhys,
                           .total = machine.ullTotalPhys};
}

uint64_t os_now(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    const uint64_t ticks = (uint64_t)count.QuadPart;
    const uint64_t rate = (uint64_t)frequency.QuadPart;
    return ticks / rate * OS_SECOND + ticks % rate * OS_SECOND / rate;
}

// Sleep counts in steps of 16 ms, which is a whole frame.
void os_sleep(uint64_t nanoseconds) {
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    const LARGE_INTEGER from_now = {.QuadPart = -(int64_t)(nanoseconds / 100) - 1};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) {
        WaitForSingleObject(timer, INFINITE);
    } else {
        Sleep((DWORD)(nanoseconds / OS_MILLISECOND));
    }
    if (timer) {
        CloseHandle(timer);
    }
}

bool os_random_bytes(uint8_t *bytes, size_t count) {
    return count <= 256 &&
           BCryptGenRandom(NULL, bytes, (ULONG)count, BCRYPT_USE_SYSTEM_PREFERRED_RNG) >= 0;
}

bool os_variable(gft_path *out, const char *name) {
    wide_path value;
    wchar_t *wide_name = widen(name);
    const DWORD length =
        wide_name ? GetEnvironmentVariableW(wide_name, value.text, WIDE_PATH_CAPACITY) : 0;
    free(wide_name);
    return length && length < WIDE_PATH_CAPACITY && narrow_path(out, value.text);
}

uint32_t os_core_count(void) {
    DWORD_PTR allowed = 0;
    DWORD_PTR present = 0;
    uint32_t count = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present);
    for (; allowed; allowed &= allowed - 1) {
        count++;
    }
    return count ? count : 1;
}

bool os_has_avx2(void) {
#ifdef __GNUC__
    return __builtin_cpu_supports("avx2");
#else
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE);
#endif
}

int os_process_id(void) {
    return (int)GetCurrentProcessId();
}

bool os_process_is_gone(int id) {
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
    if (!process) {
        return GetLastError() == ERROR_INVALID_PARAMETER;
    }
    const bool has_ended = WaitForSingleObject(process, 0) == WAIT_OBJECT_0;
    CloseHandle(process);
    return has_ended;
}

// This runs on a thread of its own. When the console closes, its return ends the process.
static BOOL WINAPI on_interrupt(DWORD event) {
    uint64_t first = 0;
    const uint64_t now = os_now();
    void (*const handler)(void) = interrupt_handler;
    if (!handler || (!atomic_compare_exchange_strong(&first_interrupt, &first, now) &&
                     now > first + OS_SECOND)) {
        return FALSE;
    }
    handler();
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(INFINITE);
    }
    return TRUE;
}

// It is never taken off the console's list, which is locked while it waits above.
void os_on_interrupt(void (*handler)(void)) {
    static bool listed;
    interrupt_handler = handler;
    first_interrupt = 0;
    listed = listed || (handler && SetConsoleCtrlHandler(on_interrupt, TRUE));
}

// A program that has no console of its own writes to the one that it was started from.
static void prepare_streams(void) {
    if (!GetStdHandle(STD_ERROR_HANDLE) && AttachConsole(ATTACH_PARENT_PROCESS)) {
        (void)freopen("CONOUT$", "w", stdout);
        (void)freopen("CONOUT$", "w", stderr);
    }
    SetConsoleOutputCP(CP_UTF8);
    FILE *const streams[] = {stdout, stderr};
    for (size_t i = 0; i < GFT_COUNT(streams); i++) {
        if (_fileno(streams[i]) >= 0) {
            (void)_setmode(_fileno(streams[i]), _O_BINARY);
        }
    }
}

char **os_prepare_program(char **arguments) {
    prepare_streams();
    int wide_count = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    char **converted = wide ? calloc((size_t)wide_count + 1, sizeof *converted) : NULL;
    bool ok = converted != NULL;
    for (int i = 0; ok && i < wide_count; i++) {
        converted[i] = narrow(wide[i]);
        ok = converted[i] != NULL;
    }
    LocalFree(wide);
    if (ok) {
        return converted;
    }
    for (char **argument = converted; converted && *argument; argument++) {
        free(*argument);
    }
    free(converted);
    return arguments;
}
