// The animation module's state. All that decides the world is in components; this has only what is
// derived from resources, and working memory.
//
// The files form layers, each of which calls only those before it: machine/ reads state machines,
// clips/ binds and samples clips, posing/ makes poses, and playing/ runs the fixed step.
#ifndef ANIMATION_STATE_H
#define ANIMATION_STATE_H

#include <graft/animation.h>
#include <graft/jobs.h>
#include <graft/map.h>
#include <graft/memory.h>
#include <graft/module.h>
#include <graft/platform.h>
#include <graft/sprite_sheet.h>
#include <graft/types.h>

#include <stdatomic.h>
#include <stdlib.h>

GFT_STATE(animation_state, animation,
    (gft_allocator, heap),
    (gft_allocator, arena), // of the cache; under the lock
    (foreign(gft_lock), lock),
    (foreign(struct animation_cache), cache), // NULL while it is empty; under the lock
    (foreign(struct animation_worker), workers),
    (uint64_t, checked_revision), // gft_resource->revision when the cache was last checked
    (map(bool), reported),        // hashes of the mistakes that have been logged; under the lock
    (bool, avx2));

// Logs a mistake in an animator, unless one with this key has been.
GFT_PRINTF(2, 3) void animation_report(uint64_t key, const char *format, ...);
// Whether that would log anything, which spares working out its message.
bool animation_is_new_mistake(uint64_t key);

// The index that a name such as "#3" gives, or GFT_NO_INDEX.
static inline uint32_t animation_index_in(gft_name name, uint32_t count) {
    const char *text = name.text;
    const bool is_number =
        text && text[0] == '#' && text[1] && !text[1 + strspn(text + 1, "0123456789")];
    const unsigned long long index = is_number ? strtoull(text + 1, NULL, 10) : count;
    return index < count ? (uint32_t)index : GFT_NO_INDEX;
}

#endif
