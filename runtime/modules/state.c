// Allocates module state in front of guard pages.
#include "modules/state.h"

#include "platform/system.h"
#include "types/values.h"

// The least alignment is that of `malloc`.
enum { GUARD_BYTES = 1 << 20, LEAST_ALIGNMENT = 16 };

static size_t round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

void *state_new(const gft_type *type) {
    if (!handover) {
        return value_new(type);
    }
    const size_t room = round_up(type->size, os_page_size());
    char *pages = os_reserve_pages(room + GUARD_BYTES, os_page_size());
    if (pages && !os_commit_pages(pages, room, false)) {
        os_unmap_pages(pages, room + GUARD_BYTES);
        return NULL;
    }
    return pages ? memcpy(pages + room - round_up(type->size, LEAST_ALIGNMENT), type->defaults,
                          type->size)
                 : NULL;
}

void state_delete(const gft_type *type, void *state) {
    if (!handover || !state) {
        value_delete(type, state);
        return;
    }
    value_release(type, state, 1);
    os_unmap_pages((char *)state - (uintptr_t)state % os_page_size(),
                   round_up(type->size, os_page_size()) + GUARD_BYTES);
}

bool state_is_overrun_at(const module *m, uintptr_t address) {
    return handover && m->state && m->code->state_type &&
           address - ((uintptr_t)m->state + m->code->state_type->size) < GUARD_BYTES;
}
