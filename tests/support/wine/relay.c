// Stands in under Wine for a tool that a Windows machine would have, such as cc.exe. It has the
// script `on_host` run the cross tool of its own name, and passes on the output and the status.
#include <graft/base.h>

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

enum { MOST_ARGUMENTS = 256, LONGEST_PATH = 4096 };

typedef LONG(WINAPI *spawn_fn)(char *const *arguments, int wait);

static char *narrow(const wchar_t *text) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = malloc((size_t)size);
    if (!bytes || !WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL)) {
        abort();
    }
    return bytes;
}

static void pass_on(const wchar_t *path, FILE *stream) {
    FILE *file = _wfopen(path, L"rb");
    char text[4096];
    (void)_setmode(_fileno(stream), _O_BINARY);
    for (size_t got = 0; file && (got = fread(text, 1, sizeof text, file)) > 0;) {
        (void)fwrite(text, 1, got, stream);
    }
    if (file) {
        (void)fclose(file);
    }
    DeleteFileW(path);
}

int wmain(int count, wchar_t **given);

int wmain(int count, wchar_t **given) {
    static wchar_t self[LONGEST_PATH], folder[LONGEST_PATH], out[MAX_PATH], err[MAX_PATH];
    const gft_function spawn =
        (gft_function)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "__wine_unix_spawnvp");
    if (!spawn || count + 6 > MOST_ARGUMENTS || !GetTempPathW(MAX_PATH, folder) ||
        !GetTempFileNameW(folder, L"out", 0, out) || !GetTempFileNameW(folder, L"err", 0, err) ||
        !GetModuleFileNameW(NULL, self, LONGEST_PATH) ||
        !GetCurrentDirectoryW(LONGEST_PATH, folder)) {
        (void)fputs("the relay cannot reach the host\n", stderr);
        return 126;
    }
    char *arguments[MOST_ARGUMENTS] = {ON_HOST, narrow(self), narrow(folder), narrow(out),
                                       narrow(err)};
    for (int i = 1; i < count; i++) {
        arguments[4 + i] = narrow(given[i]);
    }
    const LONG status = ((spawn_fn)spawn)(arguments, 1);
    pass_on(out, stdout);
    pass_on(err, stderr);
    return (int)status;
}
