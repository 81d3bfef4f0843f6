// The exported way to create a runtime. It is among the tools because its descriptor can ask for a
// trial, of which the runtime below knows nothing.
#include "run/runtime.h"
#include "tools/trial.h"

gft_runtime *gft_runtime_create(const gft_runtime_desc *given, gft_error *error) {
    gft_runtime_desc desc;
    gft_desc_copy(gft_runtime_desc, &desc, given);
    return runtime_create(&desc, desc.library ? trial_write_set : NULL, error);
}
