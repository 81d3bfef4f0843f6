// Logs each mistake in an animator once, from whichever thread meets it.
#include "state.h"

bool animation_is_new_mistake(uint64_t key) {
    gft_platform->lock(animation->lock);
    const bool is_new = !gft_map_get(&animation->reported, key);
    gft_platform->unlock(animation->lock);
    return is_new;
}

void animation_report(uint64_t key, const char *format, ...) {
    gft_platform->lock(animation->lock);
    bool *is_reported = gft_map_put(&animation->reported, key);
    const bool is_new = is_reported && !*is_reported;
    if (is_new) {
        *is_reported = true;
    }
    gft_platform->unlock(animation->lock);
    if (is_new) {
        va_list arguments;
        va_start(arguments, format);
        gft_log->write(gft_self, GFT_LOG_ERROR, format, arguments);
        va_end(arguments);
    }
}
