// The target for the reader of DLLs. That has the same functions as this system's reader of
// libraries, so it is compiled here under other names.
#define os_library_check dll_check
#define os_library_variables dll_variables
#define os_library_data dll_data
#define os_library_exports dll_exports
#define os_library_layout_of dll_layout_of
#define os_library_needs dll_needs
#include "platform/windows/pe.c" // NOLINT(bugprone-suspicious-include)

#include "fuzz.h"

void fuzz_dll(gft_bytes input) {
    // These two are also given files that have not been checked.
    dll_needs(input, fuzz_touch_name, NULL);
    (void)pe_intended_base(input);
    if (dll_check(input, NULL)) {
        dll_variables(input, fuzz_touch_variable, NULL);
        dll_exports(input, fuzz_touch_name, NULL);
        (void)dll_layout_of(input, "gft_module_desc");
        const size_t debug_path = pe_debug_path_offset(input);
        fuzz_touch_name(debug_path ? (const char *)input.data + debug_path : "", NULL);
    }
}
