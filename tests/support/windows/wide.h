// The Windows API for tests, with paths as it takes them.
#ifndef TEST_WINDOWS_WIDE_H
#define TEST_WINDOWS_WIDE_H

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef struct wide_text {
    wchar_t text[8192];
} wide_text;

wide_text wide(const char *text);
// An absolute path, in the form that may be of any length.
wide_text wide_long_path(const char *path);

#endif
