// What every other header needs: the SDK version, compiler glue, bytes and errors.
#ifndef GRAFT_BASE_H
#define GRAFT_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// The version of these headers. A runtime loads modules built for its own SDK version or an earlier
// one.
#define GFT_SDK_VERSION 2

#ifdef _WIN32
// Marks a symbol that its library exports.
#define GFT_EXPORT __declspec(dllexport)
// Marks a symbol that is private to its library.
#define GFT_HIDDEN
#else
// Marks a symbol that its library exports.
#define GFT_EXPORT __attribute__((visibility("default")))
// Marks a symbol that is private to its library.
#define GFT_HIDDEN __attribute__((visibility("hidden")))
#endif

#ifdef __MINGW_PRINTF_FORMAT
// Internal: the dialect of printf that GFT_PRINTF checks against. MinGW has two, and says which it
// has chosen.
#define GFT_PRINTF_KIND __MINGW_PRINTF_FORMAT
#else
// Internal: the dialect of printf that GFT_PRINTF checks against. MinGW has two, and says which it
// has chosen.
#define GFT_PRINTF_KIND printf
#endif

#ifdef __GNUC__
// Has the compiler check a printf format. The two numbers are the positions, from 1, of the format
// and of its first argument.
#define GFT_PRINTF(format_at, rest_at) __attribute__((format(GFT_PRINTF_KIND, format_at, rest_at)))
// Declares a static function that is always inlined.
#define GFT_INLINE static inline __attribute__((always_inline))
// Keeps a function out of its callers, so that their usual path stays short.
#define GFT_NOINLINE __attribute__((noinline))
// Silences the warning about a parameter or variable that may go unused.
#define GFT_UNUSED __attribute__((unused))
// Tells the compiler that the condition is usually true, and yields it.
#define GFT_LIKELY(condition) __builtin_expect(condition, 1)
// Keeps a rare path out of the function that calls it, so that the usual one saves no registers.
#define GFT_NOINLINE __attribute__((noinline))
// Starts to fetch memory that will soon be needed. Any address is harmless.
#define GFT_PREFETCH(address) __builtin_prefetch(address, 0, 2)
#else
// Has the compiler check a printf format. The two numbers are the positions, from 1, of the format
// and of its first argument.
#define GFT_PRINTF(format_at, rest_at)
// Declares a static function that is always inlined.
#define GFT_INLINE static __forceinline
// Keeps a function out of its callers, so that their usual path stays short.
#define GFT_NOINLINE __declspec(noinline)
// Silences the warning about a parameter or variable that may go unused.
#define GFT_UNUSED
// Tells the compiler that the condition is usually true, and yields it.
#define GFT_LIKELY(condition) (condition)
// Keeps a rare path out of the function that calls it, so that the usual one saves no registers.
#define GFT_NOINLINE __declspec(noinline)
// Starts to fetch memory that will soon be needed. Any address is harmless.
#define GFT_PREFETCH(address) ((void)(address))
#endif

#ifdef __cplusplus
// Declares a symbol with C linkage, in C and in C++.
#define GFT_EXTERN extern "C"
// The alignment of a type, in C and in C++.
#define GFT_ALIGNOF(type) alignof(type)
// The type of a pointer or number expression, which is not evaluated, in C and in C++.
#define GFT_TYPEOF(value) decltype(+(value))
// A struct value made from an initialiser, in C and in C++: GFT_VALUE(gft_vec2, 1, 2).
#define GFT_VALUE(type, ...) (type{__VA_ARGS__})
// GFT_STATIC_ASSERT(condition, "message") fails the build if the constant condition is false.
#define GFT_STATIC_ASSERT static_assert
#else
// Declares a symbol with C linkage, in C and in C++.
#define GFT_EXTERN extern
// The alignment of a type, in C and in C++.
#define GFT_ALIGNOF(type) _Alignof(type)
// The type of a pointer or number expression, which is not evaluated, in C and in C++.
#define GFT_TYPEOF(value) __typeof__(value)
// A struct value made from an initialiser, in C and in C++: GFT_VALUE(gft_vec2, 1, 2).
#define GFT_VALUE(type, ...) ((type){__VA_ARGS__})
// GFT_STATIC_ASSERT(condition, "message") fails the build if the constant condition is false.
#define GFT_STATIC_ASSERT _Static_assert
#endif

// The number of items in a C array. It does not work on a pointer.
#define GFT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Any function, as it is stored. Cast it back to its own type before calling it.
typedef void (*gft_function)(void);

// A view of bytes that belong to someone else.
typedef struct gft_bytes {
    const uint8_t *data;
    size_t size;
} gft_bytes;

// A view of a string's bytes, without its terminating zero. Nothing is copied.
static inline gft_bytes gft_bytes_of(const char *text) {
    return GFT_VALUE(gft_bytes, (const uint8_t *)text, strlen(text));
}

// Why a call failed. A call that takes one returns false or null on failure, and only then
// writes it. Pass NULL if the reason is of no interest.
typedef struct gft_error {
    char message[1024];
} gft_error;

// Sets the error's message; `error` must not be NULL. A text that is too long loses its middle,
// since its ends say where and why.
static inline void gft_error_set(gft_error *error, const char *text) {
    const size_t length = strlen(text), half = (sizeof error->message - sizeof " ... ") / 2;
    if (length < sizeof error->message) {
        memmove(error->message, text, length + 1);
        return;
    }
    size_t head = half, tail = length - half;
    while (head && (text[head] & 0xc0) == 0x80) {
        head--;
    }
    while ((text[tail] & 0xc0) == 0x80) {
        tail++;
    }
    (void)snprintf(error->message, sizeof error->message, "%.*s ... %.*s", (int)head, text,
                   (int)half, text + tail);
}

// Formats the message into `error`, unless that is NULL, and returns false, so that a failure is
// one statement. The error's own message may be among the arguments, to add context to it.
GFT_PRINTF(2, 3) static inline bool gft_fail(gft_error *error, const char *format, ...) {
    if (error) {
        char text[10 * sizeof error->message]; // enough for two paths and a cause
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        gft_error_set(error, text);
    }
    return false;
}

// Room for later members in a struct whose size cannot change, because callers allocate it or it
// stands in arrays. Leave it zero, and so initialise such a struct by its members' names.
#define GFT_SPARE(words) uint64_t spare[words]

// A descriptor is a struct of arguments in which zero means the default. Its first member,
// `uint32_t struct_size`, lets it grow. A caller sets that to the struct's sizeof, or leaves it
// zero if it uses only the members that the struct was first released with. This line follows the
// struct, and names the last of those for ever.
#define GFT_DESCRIPTOR(Type, last) \
    enum { GFT_FIRST_SIZE_##Type = offsetof(Type, last) + sizeof(((Type *)0)->last) }

// Copies the descriptor `given` into `copy`, a whole `Type`, for the function that receives it.
// Members that the caller's version lacks become zero. A NULL `given` stands for all the defaults.
#define gft_desc_copy(Type, copy, given) \
    gft_desc_copy_bytes(copy, sizeof(Type), given, GFT_FIRST_SIZE_##Type)

// Internal: does the work of gft_desc_copy. `first_size` is what a `struct_size` of 0 stands for.
static inline void gft_desc_copy_bytes(void *copy, uint32_t copy_size, const void *given,
                                       uint32_t first_size) {
    memset(copy, 0, copy_size);
    if (given) {
        uint32_t size;
        memcpy(&size, given, sizeof size);
        size = size ? size : first_size;
        memcpy(copy, given, size < copy_size ? size : copy_size);
    }
    memcpy(copy, &copy_size, sizeof copy_size);
}

#endif
