// Swaps a built-in module for another copy of itself while the engine runs.
#include "support/swap.h"

void swap_prepare(const char *module) {
    sandbox_copy(sandbox_format(TEST_MODULE_DIR "/%s" DOT_LIBRARY, module),
                 sandbox_format("%s" DOT_LIBRARY, module));
}

void swap_module(const char *module) {
    const char *name = sandbox_format("%s" DOT_LIBRARY, module);
    gft_bytes library = sandbox_read_bytes(name);
    library.size++; // takes in the zero that follows what was read
    sandbox_write_bytes(name, library);
    assert_contains(gft_test_await_news("module.reloaded"), sandbox_format("\"%s\"", module));
}
