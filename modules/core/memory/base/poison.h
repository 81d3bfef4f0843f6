// Tells AddressSanitizer and Valgrind which bytes are handed out.
#ifndef MEMORY_POISON_H
#define MEMORY_POISON_H

#include "state.h"

// The sanitizer may be in the process for the sake of a game's modules, though this one was built
// without it. So its functions are weak symbols, and NULL where it is absent.
#ifdef __ELF__
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__attribute__((weak, visibility("default"))) void
__asan_poison_memory_region(const volatile void *bytes, size_t size);
__attribute__((weak, visibility("default"))) void
__asan_unpoison_memory_region(const volatile void *bytes, size_t size);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#define MEMORY_HAS_ASAN (__asan_poison_memory_region != NULL)
#define MEMORY_TELL_ASAN(verb, bytes, size) __asan_##verb##_memory_region(bytes, size)
#else
#define MEMORY_HAS_ASAN false
#define MEMORY_TELL_ASAN(verb, bytes, size) ((void)(bytes), (void)(size))
#endif

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#define MEMORY_HAS_VALGRIND (RUNNING_ON_VALGRIND != 0)
#define MEMORY_TELL_VALGRIND(state, bytes, size) (void)VALGRIND_MAKE_MEM_##state(bytes, size)
#else
#define MEMORY_HAS_VALGRIND false
#define MEMORY_TELL_VALGRIND(state, bytes, size) ((void)(bytes), (void)(size))
#endif

#define MEMORY_TELL(verb, state, bytes, size) \
    (!memory->has_checker ? (void)0 \
     : MEMORY_HAS_ASAN    ? MEMORY_TELL_ASAN(verb, bytes, size) \
                          : MEMORY_TELL_VALGRIND(state, bytes, size))

#define memory_detect_checker() (MEMORY_HAS_ASAN || MEMORY_HAS_VALGRIND)
// Unpoisoned bytes have no value yet; revealed ones keep the value that they had.
#define memory_poison(bytes, size) MEMORY_TELL(poison, NOACCESS, bytes, size)
#define memory_unpoison(bytes, size) MEMORY_TELL(unpoison, UNDEFINED, bytes, size)
#define memory_reveal(bytes, size) MEMORY_TELL(unpoison, DEFINED, bytes, size)

#endif
