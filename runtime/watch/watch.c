// The watch interface. Hints only say where to look: a file counts as changed when its content
// differs from what was last seen. It has no thread; the frame loop polls it.
#include "watch/watch.h"

#include "files/outputs.h"
#include "platform/files.h"
#include "platform/system.h"
#include "platform/threads.h"
#include "watch/stand_ins.h"
#include "watch/subscriptions.h"
#include "watch/trees.h"

#include <graft/events.h>
#include <graft/host.h>
#include <graft/map.h>

// A file that has been closed or renamed into place is looked at in the next frame. One that is
// empty or gone is probably in the middle of a save, and must first stay so for DEBOUNCE. One that
// is still open may be a linker's, which can pause for a good while.
#define DEBOUNCE (100 * OS_MILLISECOND)
#define DEBOUNCE_WHILE_OPEN (2 * OS_SECOND)
#define POLL_INTERVAL (200 * OS_MILLISECOND)

typedef struct file_state {
    os_status status;
    uint64_t content; // its hash; 0 if it could not be read
} file_state;

typedef struct watched {
    gft_name path;
    file_state seen;
    uint32_t users;
    bool in_tree;
    bool open;        // for writing, by the hints
    bool dirty;       // it is in `dirty_files`
    bool must_notify; // a reader has seen a change before the other users were told
    uint64_t due;     // when to look at it; 0 is at once
    uint64_t stamp;   // when the wait began
} watched;

static struct {
    gft_lock lock;
    GFT_MAP(watched) files;
    name_list trees; // once for each user
    name_list dirty_files;
    name_list changed;
    bool needs_rescan;
    bool warned_of_polling;
    uint64_t next_poll;
} watcher;

// Four hashes side by side, since each step of one has to wait for the last.
uint64_t watch_hash_content(gft_bytes content) {
    uint64_t lanes[5] = {0};
    uint64_t words[4];
    size_t done = 0;
    for (; content.size - done >= sizeof words; done += sizeof words) {
        memcpy(words, content.data + done, sizeof words);
        for (size_t i = 0; i < GFT_COUNT(words); i++) {
            lanes[i] = gft_hash_add(lanes[i], words[i]);
        }
    }
    lanes[4] = gft_hash_bytes(content.data + done, content.size - done);
    return gft_hash_bytes(lanes, sizeof lanes) | 1;
}

static file_state read_state(const char *path) {
    file_state now = {.status = os_file_status(path)};
    gft_file file;
    if (now.status.kind == GFT_ENTRY_FILE && os_read_file(path, (gft_allocator){0}, &file, NULL)) {
        now.content = watch_hash_content(gft_file_bytes(file));
        gft_file_free(&file);
    }
    return now;
}

static void subscribe(gft_name path, void (*add)(gft_name path)) {
    if (!gft_host->options()->poll) {
        add(path);
    }
}

static watched *entry_for(gft_name path) {
    watched *file = path.text ? gft_map_put(&watcher.files, gft_name_key(path)) : NULL;
    if (file && !file->path.text) {
        file->path = path;
        subscribe(path, subscriptions_add_file);
    }
    return file;
}

static void mark_dirty(watched *file, bool finished) {
    if (!file->dirty) {
        file->dirty = gft_array_push(&watcher.dirty_files, file->path);
    }
    file->due = finished ? 0 : os_now() + (file->open ? DEBOUNCE_WHILE_OPEN : DEBOUNCE);
    file->stamp = finished ? 0 : os_file_status(file->path.text).stamp;
}

static bool take_hint(const os_hint *hint) {
    const subscription_match match = subscriptions_match(hint);
    watched *file = gft_map_get(&watcher.files, gft_name_key(match.file));
    gft_path path;
    if (match.tree.text && !tree_ignores(hint->name) &&
        gft_path_join(&path, match.tree.text, hint->name)) {
        const gft_entry_kind kind =
            hint->is_folder ? GFT_ENTRY_FOLDER : os_file_status(path.text).kind;
        watcher.needs_rescan = watcher.needs_rescan || kind == GFT_ENTRY_FOLDER;
        file = kind == GFT_ENTRY_FILE ? entry_for(gft_names->intern(path.text)) : NULL;
        if (file) {
            file->in_tree = true;
        }
    }
    if (file) {
        // A link is made whole, and is never closed.
        const bool begun =
            hint->kind == OS_HINT_CREATED && os_file_status(file->path.text).size == 0;
        file->open =
            begun || hint->kind == OS_HINT_WRITING || (file->open && hint->kind == OS_HINT_TOUCHED);
        mark_dirty(file, !file->open); // also after a linker's chmod, which follows its close
    }
    watcher.needs_rescan = watcher.needs_rescan || match.needs_rescan;
    return file != NULL;
}

static void subscribe_folder(gft_name path) {
    subscribe(path, subscriptions_add_tree);
}

// In a tree that is walked again, a file that is new is a change.
static void found_later(gft_name path) {
    watched *file = entry_for(path);
    if (file) {
        file->in_tree = true;
    }
}

static void found_at_first(gft_name path) {
    const bool known = gft_map_get(&watcher.files, gft_name_key(path)) != NULL;
    found_later(path);
    watched *file = gft_map_get(&watcher.files, gft_name_key(path));
    if (file && !known) {
        file->seen = read_state(path.text);
    }
}

static void rescan(void) {
    watcher.needs_rescan = false;
    subscriptions_clear();
    for (uint32_t i = 0; i < watcher.trees.count; i++) {
        tree_walk(watcher.trees.items[i].text, subscribe_folder, found_later);
    }
    for (uint32_t slot = 0; slot < watcher.files.capacity; slot++) {
        watched *file = &watcher.files.items[slot];
        if (gft_map_used(&watcher.files, slot)) {
            subscribe(file->path, subscriptions_add_file);
            if (!file->dirty &&
                (file->seen.status.recent ||
                 os_file_status(file->path.text).stamp != file->seen.status.stamp)) {
                mark_dirty(file, false);
            }
        }
    }
}

// Whether the file has been dealt with.
static bool check_file(watched *file, uint64_t now) {
    if (file->due > now) {
        return false;
    }
    const os_status status = os_file_status(file->path.text);
    if ((file->due ? status.stamp != file->stamp : status.size == 0) ||
        os_file_is_locked(file->path.text)) {
        mark_dirty(file, false);
        return false;
    }
    subscribe(file->path, subscriptions_add_file); // it may have become a link to somewhere else
    const file_state current = read_state(file->path.text);
    if ((file->must_notify || current.content != file->seen.content) &&
        !gft_array_push(&watcher.changed, file->path)) {
        return false;
    }
    file->seen = current;
    file->must_notify = file->dirty = file->open = false;
    return true;
}

static void check_dirty_files(void) {
    const uint64_t now = os_now();
    uint32_t kept = 0;
    for (uint32_t i = 0; i < watcher.dirty_files.count; i++) {
        const gft_name path = watcher.dirty_files.items[i];
        watched *file = gft_map_get(&watcher.files, gft_name_key(path));
        if (file && file->dirty && !check_file(file, now)) {
            watcher.dirty_files.items[kept++] = path;
        } else if (file && !file->users && !file->seen.content) {
            gft_map_remove(&watcher.files, gft_name_key(path));
        }
    }
    watcher.dirty_files.count = kept;
}

static bool polling_is_due(void) {
    if (!gft_host->options()->poll && !subscriptions_exhausted()) {
        return false;
    }
    const uint64_t now = os_now();
    const bool due = now >= watcher.next_poll;
    watcher.next_poll = due ? now + POLL_INTERVAL : watcher.next_poll;
    return due;
}

const name_list *watch_poll(void) {
    watcher.changed.count = 0;
    if (gft_host->options()->no_watch) {
        return &watcher.changed;
    }
    os_lock(&watcher.lock);
    for (uint32_t i = 0; !gft_host->options()->poll && gft_host->content_folder(i); i++) {
        subscriptions_add_root(gft_host->content_folder(i));
    }
    os_notify_read(take_hint);
    if (polling_is_due() || watcher.needs_rescan) {
        rescan();
    }
    if (watcher.dirty_files.count) {
        check_dirty_files();
    }
    const bool warn_of_polling = subscriptions_exhausted() && !watcher.warned_of_polling;
    watcher.warned_of_polling = subscriptions_exhausted();
    os_unlock(&watcher.lock);
    if (warn_of_polling) {
        gft_log_warning("the system's limit on file watches is reached, so changes are found by "
                        "polling, which is slower; on Linux, raise fs.inotify.max_user_watches "
                        "and max_user_instances");
    }
    for (uint32_t i = 0; i < watcher.changed.count; i++) {
        const gft_name path = watcher.changed.items[i];
        gft_post(gft_file_change, path, os_file_status(path.text).kind == GFT_ENTRY_MISSING);
    }
    return &watcher.changed;
}

// The file is watched before it is read, and its status taken before too: whatever comes between
// the steps then looks like a change, and none is missed.
static bool read_file(const char *path, gft_allocator allocator, gft_file *out, gft_error *error) {
    const gft_name name = gft_host->options()->no_watch ? (gft_name){0} : gft_names->intern(path);
    os_lock(&watcher.lock);
    watched *file = entry_for(name);
    const bool has_others = file && (file->users++ || file->in_tree);
    os_unlock(&watcher.lock);

    file_state current = {.status = os_file_status(path)};
    const bool ok = os_read_file(path, allocator, out, error);
    if (ok) {
        outputs_note_input(path);
    }
    current.content = ok && file ? watch_hash_content(gft_file_bytes(*out)) : 0;

    os_lock(&watcher.lock);
    file = gft_map_get(&watcher.files, gft_name_key(name));
    if (file && has_others && current.content != file->seen.content) {
        file->must_notify = true;
        mark_dirty(file, false);
    }
    if (file) {
        file->seen = current;
    }
    const bool is_given = ok && stand_ins_apply(path, out, error);
    os_unlock(&watcher.lock);
    return is_given;
}

static bool stand_in(const char *path, gft_bytes bytes, bool report) {
    const gft_name name = gft_names->intern(path);
    os_lock(&watcher.lock);
    const bool ok = name.text && stand_ins_set(name, bytes);
    watched *file = ok && report ? gft_map_get(&watcher.files, gft_name_key(name)) : NULL;
    if (file) {
        file->must_notify = true;
        mark_dirty(file, true);
    }
    os_unlock(&watcher.lock);
    return ok;
}

static bool is_source(const watched *file) {
    static const char *const endings[] = {".c", ".h", ".cc", ".cpp", ".cxx", ".hpp"};
    bool found = file->in_tree;
    for (size_t i = 0; i < GFT_COUNT(endings); i++) {
        found = found || gft_path_ends_with(file->path.text, endings[i]);
    }
    return found;
}

bool watch_has_unseen_source_edit(void) {
    bool edited = false;
    os_lock(&watcher.lock);
    for (uint32_t slot = 0; !edited && slot < watcher.files.capacity; slot++) {
        const watched *file = &watcher.files.items[slot];
        edited = gft_map_used(&watcher.files, slot) && is_source(file) &&
                 os_file_status(file->path.text).stamp != file->seen.status.stamp;
    }
    os_unlock(&watcher.lock);
    return edited;
}

void watch_file(const char *path) {
    gft_file file;
    if (read_file(path, (gft_allocator){0}, &file, NULL)) {
        gft_file_free(&file);
    }
}

static void add_folder(const char *path) {
    const gft_name root = gft_host->options()->no_watch ? (gft_name){0} : gft_names->intern(path);
    os_lock(&watcher.lock);
    if (root.text && gft_array_push(&watcher.trees, root)) {
        tree_walk(root.text, subscribe_folder, found_at_first);
    }
    os_unlock(&watcher.lock);
}

static void forget_tree(uint32_t index) {
    gft_array_remove(&watcher.trees, index);
    for (uint32_t slot = 0; slot < watcher.files.capacity; slot++) {
        while (gft_map_used(&watcher.files, slot)) {
            watched *file = &watcher.files.items[slot];
            bool covered = false;
            for (uint32_t i = 0; !covered && i < watcher.trees.count; i++) {
                covered = gft_path_below(watcher.trees.items[i].text, file->path.text) != NULL;
            }
            file->in_tree = file->in_tree && covered;
            if (file->in_tree || file->users) {
                break;
            }
            gft_map_remove(&watcher.files, watcher.files.keys[slot]);
        }
    }
    watcher.needs_rescan = true;
}

static void forget(const char *path) {
    const gft_name name = gft_names->find(path);
    os_lock(&watcher.lock);
    watched *file = gft_map_get(&watcher.files, gft_name_key(name));
    const bool was_file = file && file->users;
    if (was_file && --file->users == 0 && !file->in_tree) {
        gft_map_remove(&watcher.files, gft_name_key(name));
    }
    for (uint32_t i = 0; !was_file && i < watcher.trees.count; i++) {
        if (watcher.trees.items[i].text == name.text) {
            forget_tree(i);
            break;
        }
    }
    os_unlock(&watcher.lock);
}

void watch_close(void) {
    subscriptions_close();
    stand_ins_close();
    gft_map_free(&watcher.files);
    gft_array_free(&watcher.trees);
    gft_array_free(&watcher.dirty_files);
    gft_array_free(&watcher.changed);
    watcher.needs_rescan = watcher.warned_of_polling = false;
}

const gft_watch_api *gft_watch = &(const gft_watch_api){read_file, add_folder, forget, stand_in};
