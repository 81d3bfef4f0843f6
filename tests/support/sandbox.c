// A fresh folder for each test, and files in it.
#include "support/sandbox.h"

static char *folder;
static char **kept;
static size_t kept_count;

static char *keep(char *text) {
    REQUIRE(text);
    char **grown = realloc(kept, (kept_count + 1) * sizeof *kept);
    REQUIRE(grown);
    kept = grown;
    kept[kept_count++] = text;
    return text;
}

int sandbox_open(void **cmocka_state) {
    (void)cmocka_state;
    gft_path made;
    machine_make_sandbox(&made);
    folder = keep(strdup(made.text));
    // Players' files, and the recordings of faults, are not to reach the user's own folder.
    machine_set_variable(TEST_ON_WINDOWS ? "APPDATA" : "XDG_DATA_HOME", sandbox_path(".data"));
    return 0;
}

int sandbox_close(void **cmocka_state) {
    (void)cmocka_state;
    machine_close_funnel();
    sandbox_remove(folder);
    while (kept_count) {
        free(kept[--kept_count]);
    }
    free(kept);
    kept = NULL;
    folder = NULL;
    return 0;
}

const char *sandbox_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0);
    return keep(text);
}

const char *sandbox_path(const char *name) {
    return gft_path_root(name) ? name : sandbox_format("%s/%s", folder, name);
}

void sandbox_write_bytes(const char *name, gft_bytes bytes) {
    char *path = keep(strdup(sandbox_path(name)));
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        machine_make_folder(path);
        *slash = '/';
    }
    FILE *file = machine_open(path, "wb");
    REQUIRE(file);
    REQUIRE(bytes.size == 0 || fwrite(bytes.data, bytes.size, 1, file) == 1);
    REQUIRE(fclose(file) == 0);
}

void sandbox_write(const char *name, const char *text) {
    sandbox_write_bytes(name, gft_bytes_of(text));
}

void sandbox_write_json(const char *name, const char *text) {
    char *json = keep(strdup(text));
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    sandbox_write(name, json);
}

void sandbox_copy(const char *from, const char *to) {
    const gft_bytes bytes = sandbox_read_bytes(from);
    if (bytes.size == 0) {
        FAIL("nothing to copy at %s", from);
    }
    sandbox_write_bytes(to, bytes);
}

void sandbox_edit(const char *name, const char *old_text, const char *new_text) {
    const char *text = sandbox_read(name);
    const char *at = strstr(text, old_text);
    if (!at) {
        FAIL("%s does not hold \"%s\"", name, old_text);
    }
    sandbox_write(
        name, sandbox_format("%.*s%s%s", (int)(at - text), text, new_text, at + strlen(old_text)));
}

void sandbox_install(const char *module, int variant) {
    sandbox_copy(sandbox_format(TEST_FIXTURE_DIR "/%s-%d/%s" DOT_LIBRARY, module, variant, module),
                 sandbox_format("%s" DOT_LIBRARY, module));
}

void sandbox_move(const char *from, const char *to) {
    REQUIRE(machine_move(sandbox_path(from), sandbox_path(to)));
}

void sandbox_remove(const char *name) {
    assert_true(machine_remove(sandbox_path(name)));
}

gft_bytes sandbox_read_bytes(const char *name) {
    FILE *file = machine_open(sandbox_path(name), "rb");
    if (!file) {
        return gft_bytes_of("");
    }
    const long length = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    REQUIRE(length >= 0 && fseek(file, 0, SEEK_SET) == 0);
    char *data = keep(calloc((size_t)length + 1, 1));
    const size_t size = fread(data, 1, (size_t)length, file);
    REQUIRE(fclose(file) == 0);
    return (gft_bytes){(const uint8_t *)data, size};
}

const char *sandbox_read(const char *name) {
    return (const char *)sandbox_read_bytes(name).data;
}

int count_of(const char *text, const char *part) {
    int count = 0;
    for (const char *at = strstr(text, part); at; at = strstr(at + 1, part)) {
        count++;
    }
    return count;
}
