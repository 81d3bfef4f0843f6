// cmocka, with the headers it needs and a few more assertions.
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// The exit status that ctest reports as a skip.
enum { TEST_SKIPPED = 77 };

// Defines a test: a function whose name is the behaviour it shows.
#define TEST(name) static void name(__attribute__((unused)) void **cmocka_state)

// Unlike cmocka's own assertions, these tell the static analyser that a failure does not return.
// They format with our printf: on Windows cmocka's lacks %zu.
#define FAIL(...) \
    do { \
        (void)fputs("ERROR: ", stderr); \
        (void)fprintf(stderr, __VA_ARGS__); \
        (void)fputs("\n", stderr); \
        fail(); \
        abort(); \
    } while (0)

#define REQUIRE(condition) \
    do { \
        if (!(condition)) { \
            FAIL("%s", #condition); \
        } \
    } while (0)

#define assert_contains(text, part) \
    do { \
        const char *whole_text = (text); \
        if (!whole_text || !strstr(whole_text, part)) { \
            FAIL("expected \"%s\" in:\n%s", part, whole_text ? whole_text : "(null)"); \
        } \
    } while (0)

#define assert_lacks(text, part) \
    do { \
        const char *whole_text = (text); \
        if (whole_text && strstr(whole_text, part)) { \
            FAIL("did not expect \"%s\" in:\n%s", part, whole_text); \
        } \
    } while (0)

#define assert_near(value, expected, tolerance) \
    do { \
        const double near_value = (double)(value); \
        if (!(fabs(near_value - (double)(expected)) <= (double)(tolerance))) { \
            FAIL("%s is %.9g, not %.9g", #value, near_value, (double)(expected)); \
        } \
    } while (0)

#endif
