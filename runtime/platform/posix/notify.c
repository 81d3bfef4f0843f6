// Hints from inotify. Other POSIX systems give none, and the watcher polls.
#include "platform/notify.h"

#include <graft/hash.h>

uint64_t os_notify_name_key(const char *name) {
    return gft_hash_text(name);
}

#ifdef __linux__

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

static int descriptor = -1;

int os_notify_add(const char *path, bool writes) {
    if (descriptor < 0) {
        descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    }
    if (descriptor < 0) {
        return OS_NOTIFY_EXHAUSTED;
    }
    const uint32_t names = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO;
    const uint32_t content = writes ? IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB : 0;
    const int watch = inotify_add_watch(
        descriptor, path, names | content | IN_ONLYDIR | IN_MASK_ADD | IN_EXCL_UNLINK);
    if (watch < 0) {
        return errno == ENOSPC || errno == ENOMEM ? OS_NOTIFY_EXHAUSTED : OS_NOTIFY_UNREADABLE;
    }
    return watch;
}

static os_hint_kind kind_of(uint32_t mask) {
    return (mask & (IN_Q_OVERFLOW | IN_UNMOUNT))     ? OS_HINT_OVERFLOW
           : (mask & (IN_CLOSE_WRITE | IN_MOVED_TO)) ? OS_HINT_FINISHED
           : (mask & IN_MODIFY)                      ? OS_HINT_WRITING
           : (mask & IN_CREATE)                      ? OS_HINT_CREATED
                                                     : OS_HINT_TOUCHED;
}

void os_notify_read(os_hint_fn visit) {
    char buffer[16384];
    ssize_t size = 0;
    while (descriptor >= 0 && (size = read(descriptor, buffer, sizeof buffer)) > 0) {
        for (size_t at = 0; at < (size_t)size;) {
            struct inotify_event event;
            memcpy(&event, buffer + at, sizeof event);
            const os_hint_kind kind = kind_of(event.mask);
            if (kind == OS_HINT_OVERFLOW || event.len) {
                const char *name = event.len ? buffer + at + sizeof event : "";
                visit(&(os_hint){kind, event.wd, name, event.mask & IN_ISDIR});
            }
            at += sizeof event + event.len;
        }
    }
}

void os_notify_close(void) {
    if (descriptor >= 0) {
        close(descriptor);
        descriptor = -1;
    }
}

#else

int os_notify_add(const char *path, bool writes) {
    (void)path, (void)writes;
    return OS_NOTIFY_EXHAUSTED;
}

void os_notify_read(os_hint_fn visit) {
    (void)visit;
}

void os_notify_close(void) {
}

#endif
