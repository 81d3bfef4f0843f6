// Crashes as exceptions. The handler leaves by giving the thread the registers of its os_try:
// longjmp would unwind, for which a smashed or exhausted stack does not serve.
#include "platform/threads.h"
#include "platform/windows/guarded.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>

enum { HANDLER_STACK_BYTES = 128 << 10, NEAR_BYTES = 64 << 10, HEAP_PATIENCE_MILLISECONDS = 3000 };

static os_fault_handlers handlers;
static void *first_handler;
static LPTOP_LEVEL_EXCEPTION_FILTER former_filter;
static void (*former_abort)(int);
static DWORD self_slot = TLS_OUT_OF_INDEXES;

// Not a C thread-local, which MinGW allocates at first use: the handlers see every thread.
static guarded_thread *own_thread(void) {
    const DWORD last_error = GetLastError();
    guarded_thread *thread = self_slot == TLS_OUT_OF_INDEXES ? NULL : TlsGetValue(self_slot);
    SetLastError(last_error);
    return thread;
}

// Turns the registers into the caller's. Returns whether the frame handles exceptions itself.
static bool step_out(CONTEXT *registers) {
    DWORD64 base = 0;
    DWORD64 frame = 0;
    void *data = NULL;
    RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(registers->Rip, &base, NULL);
    if (!function) {
        registers->Rip = *(const DWORD64 *)registers->Rsp;
        registers->Rsp += sizeof(DWORD64);
        return false;
    }
    return RtlVirtualUnwind(UNW_FLAG_EHANDLER, base, registers->Rip, function, registers, &data,
                            &frame, NULL) != NULL;
}

// Returns whether a frame within the innermost os_try handles exceptions itself.
static bool trace(guarded_thread *thread, const CONTEXT *from) {
    CONTEXT registers = *from;
    os_fault *fault = &thread->fault;
    bool has_handler = false;
    thread->tracing = true; // on a smashed stack, tracing crashes too
    for (fault->frame_count = 0; registers.Rip && fault->frame_count < OS_TRACE_FRAMES;) {
        fault->frames[fault->frame_count] = registers.Rip - (fault->frame_count ? 1 : 0);
        fault->frame_count++;
        if (registers.Rsp - thread->stack_begin >= thread->stack_size) {
            break;
        }
        const bool handles = step_out(&registers);
        has_handler = has_handler || (handles && registers.Rsp < (uintptr_t)thread->innermost);
    }
    thread->tracing = false;
    return has_handler;
}

static void leave(guarded_thread *thread, CONTEXT *registers) {
    thread->tracing = false;
    thread->innermost->unwound = true;
    *registers = thread->innermost->registers;
    registers->ContextFlags = CONTEXT_FULL; // NOLINT(misc-redundant-expression): within the macro
}

void guarded_unwind(guarded_thread *thread, CONTEXT *registers) {
    trace(thread, registers);
    leave(thread, registers);
}

// Nothing can be traced from a call to nowhere, so this steps back into the caller.
static os_fault describe_bad_access(const EXCEPTION_RECORD *record, CONTEXT *registers) {
    const uintptr_t address = record->ExceptionInformation[1];
    if (address == registers->Rip) {
        registers->Rip = *(const DWORD64 *)registers->Rsp - 1;
        registers->Rsp += sizeof(DWORD64);
        return (os_fault){.cause = "call through a bad function pointer",
                          .kind = OS_FAULT_ACCESS,
                          .has_address = true,
                          .address = address};
    }
    return (os_fault){.cause = address < NEAR_BYTES ? "null pointer dereference"
                                                    : "invalid memory access",
                      .kind = OS_FAULT_ACCESS,
                      .has_address = address != UINTPTR_MAX,
                      .address = address};
}

// The cause is NULL for an exception that is no crash, such as C++ throws.
static os_fault describe(const EXCEPTION_RECORD *record, CONTEXT *registers) {
    switch (record->ExceptionCode) {
    case EXCEPTION_ACCESS_VIOLATION:
    case EXCEPTION_IN_PAGE_ERROR:
        return describe_bad_access(record, registers);
    case EXCEPTION_STACK_OVERFLOW:
        return (os_fault){.cause = "stack overflow"};
    case EXCEPTION_INT_DIVIDE_BY_ZERO:
    case EXCEPTION_INT_OVERFLOW:
        return (os_fault){.cause = "division by zero"};
    case EXCEPTION_ILLEGAL_INSTRUCTION:
    case EXCEPTION_PRIV_INSTRUCTION:
    case EXCEPTION_BREAKPOINT:
        return (os_fault){.cause =
                              "illegal instruction or trap, as for an index outside its array"};
    default:
        return (os_fault){0};
    }
}

// Drivers and the system catch some crashes of their own, so at the first chance those are left to
// them. What they do not catch comes round again.
static LONG handle(EXCEPTION_POINTERS *exception, bool first_chance) {
    guarded_thread stranger = {0};
    guarded_thread *thread = own_thread() ? own_thread() : &stranger;
    CONTEXT registers = *exception->ContextRecord;
    const os_fault fault = describe(exception->ExceptionRecord, &registers);
    const bool guarded = fault.cause && thread->innermost && handlers.on_crash();
    if (!guarded && first_chance) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    if (!thread->tracing) {
        thread->fault = fault.cause ? fault : (os_fault){.cause = "unhandled exception"};
        thread->overflowed = exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW;
        os_own_stack(&thread->stack_begin, &thread->stack_size);
        if (trace(thread, &registers) && first_chance && !thread->overflowed) {
            return EXCEPTION_CONTINUE_SEARCH;
        }
    }
    if (!guarded) {
        handlers.on_unowned_crash(&thread->fault);
        return former_filter ? former_filter(exception) : EXCEPTION_CONTINUE_SEARCH;
    }
    leave(thread, exception->ContextRecord);
    return EXCEPTION_CONTINUE_EXECUTION;
}

static LONG WINAPI on_first_chance(EXCEPTION_POINTERS *exception) {
    return handle(exception, true);
}

static LONG WINAPI on_last_chance(EXCEPTION_POINTERS *exception) {
    return handle(exception, false);
}

// Returns if there is nothing to unwind to.
static void unwind_from_here(const char *cause) {
    guarded_thread stranger = {0};
    guarded_thread *thread = own_thread() ? own_thread() : &stranger;
    CONTEXT registers;
    RtlCaptureContext(&registers);
    thread->fault = (os_fault){.cause = cause};
    os_own_stack(&thread->stack_begin, &thread->stack_size);
    trace(thread, &registers);
    if (thread->innermost && handlers.on_crash()) {
        leave(thread, &registers);
        RtlRestoreContext(&registers, NULL);
    }
    handlers.on_unowned_crash(&thread->fault);
}

// The C library forgets a handler each time that it calls it.
static void on_abort(int number) {
    (void)signal(number, on_abort);
    unwind_from_here("abort");
}

os_fault os_halt_thread(const os_watched_thread *thread) {
    guarded_thread stranger = {.stack_size = UINTPTR_MAX};
    CONTEXT registers = {.ContextFlags = CONTEXT_FULL};
    HANDLE handle =
        OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, (DWORD)thread->id);
    if (handle && SuspendThread(handle) != (DWORD)-1 && GetThreadContext(handle, &registers)) {
        trace(&stranger, &registers);
    }
    if (handle) {
        CloseHandle(handle);
    }
    return stranger.fault;
}

// A DLL's handlers run when it is detached, on the thread that ends the process, however it does.
static void on_detach(void) {
    if (handlers.on_exit) {
        guarded_thread stranger = {.fault = {.cause = "call of `exit`"}};
        CONTEXT registers;
        RtlCaptureContext(&registers);
        os_own_stack(&stranger.stack_begin, &stranger.stack_size);
        trace(&stranger, &registers);
        handlers.on_exit(&stranger.fault);
    }
}

static void abort_in_library(void) {
    if (own_thread()) {
        unwind_from_here("abort");
        _exit(3); // as `abort` does when its handler returns
    }
    abort();
}

static void overwrite_slot(ULONGLONG *slot, void (*replacement)(void)) {
    DWORD former = 0;
    if (VirtualProtect(slot, sizeof *slot, PAGE_READWRITE, &former)) {
        memcpy(slot, &replacement, sizeof replacement);
        VirtualProtect(slot, sizeof *slot, former, &former);
    }
}

// While one thread enters on_abort the C library has no handler, and another thread's `abort` ends
// the process. Workers that run one system abort together, so a library's calls go round it.
void os_faults_watch_library(const os_library *library) {
    char *base = library->handle;
    const IMAGE_NT_HEADERS64 *headers =
        (const IMAGE_NT_HEADERS64 *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    const DWORD table =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *dll = (const IMAGE_IMPORT_DESCRIPTOR *)(base + table);
         table && dll->Name; dll++) {
        const ULONGLONG *names = (const ULONGLONG *)(base + dll->OriginalFirstThunk);
        for (size_t i = 0; dll->OriginalFirstThunk && names[i]; i++) {
            if (!IMAGE_SNAP_BY_ORDINAL64(names[i]) &&
                strcmp(base + names[i] + offsetof(IMAGE_IMPORT_BY_NAME, Name), "abort") == 0) {
                overwrite_slot((ULONGLONG *)(base + dll->FirstThunk) + i, abort_in_library);
            }
        }
    }
}

void os_faults_start(const os_fault_handlers *wanted) {
    handlers = *wanted;
    if (handlers.on_exit) {
        (void)atexit(on_detach);
    }
    self_slot = self_slot == TLS_OUT_OF_INDEXES ? TlsAlloc() : self_slot;
    first_handler = AddVectoredExceptionHandler(TRUE, on_first_chance);
    former_filter = SetUnhandledExceptionFilter(on_last_chance);
    former_abort = signal(SIGABRT, on_abort);
    watchdog_start(handlers.on_tick);
}

void os_faults_stop(void) {
    handlers.on_exit = NULL;
    watchdog_stop();
    (void)signal(SIGABRT, former_abort);
    SetUnhandledExceptionFilter(former_filter);
    RemoveVectoredExceptionHandler(first_handler);
}

void os_faults_enter_thread(void *context) {
    static OS_THREAD_LOCAL guarded_thread self;
    ULONG reserve = HANDLER_STACK_BYTES;
    SetThreadStackGuarantee(&reserve);
    os_own_stack(&self.stack_begin, &self.stack_size);
    // Wine commits a whole stack and guards only its last page, which leaves the handler no room.
    // On Windows this page is merely reserved, and the call fails.
    DWORD former = 0;
    VirtualProtect((void *)(self.stack_begin + HANDLER_STACK_BYTES), 1, PAGE_READWRITE | PAGE_GUARD,
                   &former);
    TlsSetValue(self_slot, &self);
    watchdog_add(&self, context);
}

void os_faults_leave_thread(void) {
    watchdog_remove(own_thread());
    TlsSetValue(self_slot, NULL);
}

// The second time through, only what is in memory can be trusted.
const os_fault *os_try(void (*call)(void *context), void *context) {
    guarded_thread *volatile const thread = own_thread();
    if (!thread) {
        call(context);
        return NULL;
    }
    try_point point;
    point.outer = thread->innermost;
    point.unwound = false;
    RtlCaptureContext(&point.registers);
    if (!point.unwound) {
        thread->innermost = &point;
        call(context);
    }
    thread->innermost = point.outer;
    if (point.unwound && thread->overflowed) {
        thread->overflowed = false;
        (void)_resetstkoflw();
    }
    return point.unwound ? &thread->fault : NULL;
}

void os_unwind(const char *cause) {
    unwind_from_here(cause);
    abort();
}

bool os_is_debugged(void) {
    return IsDebuggerPresent();
}

void os_exit_at_once(void) {
    TerminateProcess(GetCurrentProcess(), 1);
    abort();
}

// A game that was started by a click has nowhere to write to.
void os_die(const char *message) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD written = 0;
    if (!errors || !WriteFile(errors, message, (DWORD)strlen(message), &written, NULL)) {
        wchar_t wide[4096] = {0};
        MultiByteToWideChar(CP_UTF8, 0, message, (int)min(strlen(message), GFT_COUNT(wide) - 1),
                            wide, (int)GFT_COUNT(wide));
        MessageBoxW(NULL, wide, NULL, MB_ICONERROR | MB_SETFOREGROUND);
    }
    os_exit_at_once();
}

static DWORD WINAPI touch_heaps(void *unused) {
    (void)unused;
    const HANDLE heaps[] = {GetProcessHeap(), (HANDLE)_get_heap_handle()};
    for (size_t i = 0; i < GFT_COUNT(heaps); i++) {
        if (HeapLock(heaps[i])) {
            HeapUnlock(heaps[i]);
        }
    }
    return 0;
}

// The thread that has left a heap locked can still enter it, so another one tries.
void os_die_unless_heap_works(const char *message) {
    HANDLE thread = CreateThread(NULL, 0, touch_heaps, NULL, 0, NULL);
    if (thread && WaitForSingleObject(thread, HEAP_PATIENCE_MILLISECONDS) == WAIT_TIMEOUT) {
        os_die(message);
    }
    if (thread) {
        CloseHandle(thread);
    }
}
