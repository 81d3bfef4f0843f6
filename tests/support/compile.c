// Runs the C compiler for a test.
#include "support/compile.h"

outcome try_compile(const char *name, const char *source, const char *flag) {
    const char *file = sandbox_format("%s.c", name);
    const char *include = "-I" TEST_SOURCE_DIR "/sdk/include";
    sandbox_write(file, sandbox_format("#include <graft/graft.h>\n%s", source));
    const outcome result =
        run("cc", "-std=c17", "-g1", "-shared", "-fPIC", "-fvisibility=hidden",
            "-Werror=incompatible-pointer-types", include, file, "-o", ".library.new", "-lm", flag);
    if (result.status == 0) {
        sandbox_move(".library.new", sandbox_format("%s" DOT_LIBRARY, name));
    }
    return result;
}

void compile(const char *name, const char *source) {
    process_succeeded(try_compile(name, source, NULL));
}
