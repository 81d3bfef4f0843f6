// Tells AddressSanitizer and Valgrind which bytes are handed out.
#ifndef MEMORY_POISON_H
#define MEMORY_POISON_H

#include "state.h"

#if defined(__SANITIZE_ADDRESS__)
#define MEMORY_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MEMORY_ASAN
#endif
#endif

#if !defined(MEMORY_ASAN) && defined(__has_include)
#if __has_include(<valgrind/memcheck.h>)
#define MEMORY_VALGRIND
#endif
#endif

// Unpoisoned bytes have no value yet; revealed ones keep the value that they had.
#if defined(MEMORY_ASAN)
#include <sanitizer/asan_interface.h>
#define memory_detect_checker() true
#define memory_poison(bytes, size) __asan_poison_memory_region(bytes, size)
#define memory_unpoison(bytes, size) __asan_unpoison_memory_region(bytes, size)
#define memory_reveal(bytes, size) __asan_unpoison_memory_region(bytes, size)
#elif defined(MEMORY_VALGRIND)
#include <valgrind/memcheck.h>
#define memory_detect_checker() (RUNNING_ON_VALGRIND != 0)
#define MEMORY_TELL_VALGRIND(request) (memory->has_checker ? (void)(request) : (void)0)
#define memory_poison(bytes, size) MEMORY_TELL_VALGRIND(VALGRIND_MAKE_MEM_NOACCESS(bytes, size))
#define memory_unpoison(bytes, size) MEMORY_TELL_VALGRIND(VALGRIND_MAKE_MEM_UNDEFINED(bytes, size))
#define memory_reveal(bytes, size) MEMORY_TELL_VALGRIND(VALGRIND_MAKE_MEM_DEFINED(bytes, size))
#else
#define memory_detect_checker() false
#define memory_poison(bytes, size) ((void)(bytes), (void)(size))
#define memory_unpoison(bytes, size) ((void)(bytes), (void)(size))
#define memory_reveal(bytes, size) ((void)(bytes), (void)(size))
#endif

#endif
