// Tells AddressSanitizer which bytes are handed out. Without it, these compile to nothing.
#ifndef MEMORY_POISON_H
#define MEMORY_POISON_H

#if defined(__SANITIZE_ADDRESS__)
#define MEMORY_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MEMORY_SANITIZED
#endif
#endif

// MEMORY_RED_ZONE bytes follow each block, so that an overrun does not land in the next one.
#ifdef MEMORY_SANITIZED
#include <sanitizer/asan_interface.h>
#define MEMORY_RED_ZONE 16
#define memory_poison(bytes, size) __asan_poison_memory_region(bytes, size)
#define memory_unpoison(bytes, size) __asan_unpoison_memory_region(bytes, size)
#else
#define MEMORY_RED_ZONE 0
#define memory_poison(bytes, size) ((void)(bytes), (void)(size))
#define memory_unpoison(bytes, size) ((void)(bytes), (void)(size))
#endif

#endif
