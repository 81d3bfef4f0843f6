// What every other header needs: the SDK version, compiler glue, bytes and errors.
#ifndef GRAFT_BASE_H
#define GRAFT_BASE_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// A runtime loads modules built for its own SDK version or an earlier one.
#define GFT_SDK_VERSION 2

#ifdef _WIN32
#define GFT_EXPORT __declspec(dllexport)
#define GFT_HIDDEN
#else
#define GFT_EXPORT __attribute__((visibility("default")))
#define GFT_HIDDEN __attribute__((visibility("hidden")))
#endif

// MinGW has two printf, and says which of them it has chosen.
#ifdef __MINGW_PRINTF_FORMAT
#define GFT_PRINTF_KIND __MINGW_PRINTF_FORMAT
#else
#define GFT_PRINTF_KIND printf
#endif

#ifdef __GNUC__
#define GFT_PRINTF(format_at, rest_at) __attribute__((format(GFT_PRINTF_KIND, format_at, rest_at)))
#define GFT_INLINE static inline __attribute__((always_inline))
#define GFT_UNUSED __attribute__((unused))
#define GFT_LIKELY(condition) __builtin_expect(condition, 1)
#else
#define GFT_PRINTF(format_at, rest_at)
#define GFT_INLINE static __forceinline
#define GFT_UNUSED
#define GFT_LIKELY(condition) (condition)
#endif

#ifdef __cplusplus
#define GFT_EXTERN extern "C"
#define GFT_ALIGNOF(type) alignof(type)
#define GFT_TYPEOF(value) decltype(+(value))
#define GFT_VALUE(type, ...) (type{__VA_ARGS__})
#define GFT_STATIC_ASSERT static_assert
#else
#define GFT_EXTERN extern
#define GFT_ALIGNOF(type) _Alignof(type)
#define GFT_TYPEOF(value) __typeof__(value)
#define GFT_VALUE(type, ...) ((type){__VA_ARGS__})
#define GFT_STATIC_ASSERT _Static_assert
#endif

#define GFT_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Any function, as it is stored. Cast it back to its own type before calling it.
typedef void (*gft_function)(void);

// A view of bytes that belong to someone else.
typedef struct gft_bytes {
    const uint8_t *data;
    size_t size;
} gft_bytes;

static inline gft_bytes gft_bytes_of(const char *text) {
    return GFT_VALUE(gft_bytes, (const uint8_t *)text, strlen(text));
}

// Why a call failed. A call that takes one returns false or null on failure, and only then
// writes it. Pass NULL if the reason is of no interest.
typedef struct gft_error {
    char message[1024];
} gft_error;

// Of a text that is too long it keeps both ends, which say where and why, in whole characters.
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

// Writes the error and returns false, so that a failure is one statement. The error's own message
// may be among the arguments, to add context to it.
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

// The receiver takes its own copy, in which the members that the caller lacks are zero. NULL stands
// for all the defaults.
#define gft_desc_copy(Type, copy, given) \
    gft_desc_copy_bytes(copy, sizeof(Type), given, GFT_FIRST_SIZE_##Type)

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
