// Decides whether a use of a player's file goes to the real one or to a copy. A live frame uses the
// real file, and notes what it finds there that the game has not written itself. A frame that is
// run again finds the same in a copy.
#include "state.h"

#include <graft/hash.h>

static bool reads(storage_use use) {
    return use != STORAGE_REPLACE && use != STORAGE_REMOVE;
}

static bool only_reads(storage_use use) {
    return use == STORAGE_CHECK || use == STORAGE_READ;
}

static bool needs_folder(storage_use use) {
    return use == STORAGE_REPLACE || use == STORAGE_OPEN;
}

static void copy_file(const char *from, const char *to) {
    gft_file content = {0};
    const bool found = gft_platform->read_file(from, (gft_allocator){0}, &content, NULL);
    storage_put(to, gft_file_bytes(content), !found);
    gft_file_free(&content);
}

// The journal lacks the file, so new code is reading it, or the recording is of another game.
static void fill_copy(storage_file *file, storage_use use, const char *copy) {
    gft_path real;
    if (!storage_uses_only_copies() && storage_real_path(file->name.text, false, &real, NULL)) {
        copy_file(real.text, copy);
    } else if (!file->writes && use != STORAGE_LOAD) {
        gft_log_warning("the recording has no copy of %s: it was cut short, or is of another game "
                        "or version",
                        file->name.text);
    }
    file->known = file->in_copy = true;
    file->is_blank = false;
    file->hash = 0;
    file->captured = (gft_chunk){0};
}

static bool use_copy(storage_file *file, storage_use use, bool is_first_use, gft_path *path,
                     gft_error *error) {
    if (!storage_copy_path(file->name.text, path, error)) {
        return false;
    }
    if (!storage_recall(file, is_first_use, reads(use), path->text) && reads(use) &&
        !(file->in_copy && (!file->is_blank || use == STORAGE_CHECK))) {
        fill_copy(file, use, path->text);
    }
    return true;
}

static bool use_real(storage_file *file, storage_use use, gft_path *path, gft_error *error) {
    if (!storage_real_path(file->name.text, needs_folder(use), path, error)) {
        return false;
    }
    if (reads(use)) {
        storage_record(file, use, path->text);
    }
    return true;
}

// The frame of a fault reads what it read the first time, and what it writes counts.
static bool use_after_fault(storage_file *file, storage_use use, gft_path *path, gft_error *error) {
    if (!reads(use)) {
        return use_real(file, use, path, error);
    }
    if (!storage_copy_path(file->name.text, path, error)) {
        return false;
    }
    storage_recall(file, false, true, path->text);
    return (only_reads(use) && file->in_copy && storage_knows_enough(file, use)) ||
           use_real(file, use, path, error);
}

// An extra step is taken back, or is one that the player has seen already.
static bool use_spare(const char *name, storage_use use, gft_path *path, gft_error *error) {
    const gft_path found = *path;
    if (!storage_spare_path(name, path, error)) {
        return false;
    }
    if (use == STORAGE_OPEN) {
        copy_file(found.text, path->text);
    }
    return true;
}

static bool use_journaled(const char *name, storage_use use, gft_path *path, gft_error *error) {
    const gft_name interned = gft_names->intern(name);
    storage_file *file = interned.text ? gft_map_put(&storage->files, gft_hash_text(name)) : NULL;
    if (!file) {
        return gft_fail(error, "out of memory");
    }
    const bool is_first_use = !file->name.text;
    const bool is_replaying = gft_journal->mode() == GFT_JOURNAL_REPLAYING;
    file->name = interned;
    bool found;
    if (storage_uses_only_copies() || (is_replaying && gft_frame->time()->resimulating)) {
        found = use_copy(file, use, is_first_use, path, error);
    } else {
        found = (is_replaying ? use_after_fault : use_real)(file, use, path, error);
    }
    if (found && use == STORAGE_OPEN) {
        file->is_open = storage->has_open_files = true;
    }
    // A resource keeps one handle, and so one path, however often its frame is run.
    return found && (use != STORAGE_LOAD || storage_uses_only_copies() ||
                     storage_real_path(name, false, path, error));
}

static bool find(const char *name, storage_use use, gft_path *path, gft_error *error) {
    if (gft_host->options()->trial) {
        return storage_copy_path(name, path, error);
    }
    if (gft_journal->mode() == GFT_JOURNAL_OFF && !storage_uses_only_copies()) {
        return storage_real_path(name, needs_folder(use), path, error);
    }
    return use_journaled(name, use, path, error);
}

bool storage_begin_use(const char *name, storage_use use, gft_path *path, gft_error *error) {
    if (gft_in_shared_loop()) {
        return gft_fail(
            error, "a parallel system cannot use %s; make it `serial`, or post an event", name);
    }
    if (!storage_check_name(name, error)) {
        return false;
    }
    if (!gft_frame->time()->extra_step || only_reads(use) || use == STORAGE_LOAD) {
        return find(name, use, path, error);
    }
    *path = (gft_path){""};
    return (!reads(use) || find(name, STORAGE_READ, path, error)) &&
           use_spare(name, use, path, error);
}

static void note_own_change(storage_file *file, bool in_copy) {
    gft_path real;
    const uint64_t fingerprint = !in_copy && storage_real_path(file->name.text, false, &real, NULL)
                                     ? gft_platform->fingerprint(real.text)
                                     : 0;
    if (in_copy || !file->is_open || fingerprint != file->fingerprint) {
        file->hash = 0;
        file->captured = (gft_chunk){0};
    }
    file->writes++;
    file->in_copy = in_copy;
    file->fingerprint = fingerprint;
}

void storage_end_write(const char *name) {
    storage_file *file = gft_map_get(&storage->files, gft_hash_text(name));
    const gft_time *time = gft_frame->time();
    if (file && !time->extra_step) {
        note_own_change(file, storage_uses_only_copies() || time->resimulating);
    }
}

void storage_close_files(void) {
    for (uint32_t slot = 0; storage->has_open_files && slot < storage->files.capacity; slot++) {
        storage_file *file = &storage->files.items[slot];
        if (gft_map_used(&storage->files, slot) && file->is_open) {
            note_own_change(file, file->in_copy);
            file->is_open = false;
        }
    }
    storage->has_open_files = false;
}
