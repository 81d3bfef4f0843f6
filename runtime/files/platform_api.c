// The platform interface: the part of the platform layer that modules may use.
#include "files/outputs.h"
#include "files/text.h"
#include "platform/files.h"
#include "platform/process.h"
#include "platform/system.h"
#include "platform/threads.h"

#include <graft/host.h>

#include <stdlib.h>

static gft_entry_kind entry_kind(const char *path) {
    return os_file_status(path).kind;
}

static gft_lock *create_lock(void) {
    return calloc(1, sizeof(gft_lock));
}

static void destroy_lock(gft_lock *lock) {
    free(lock);
}

static gft_rwlock *create_rwlock(void) {
    return calloc(1, sizeof(gft_rwlock));
}

static void destroy_rwlock(gft_rwlock *lock) {
    free(lock);
}

struct gft_condition {
    os_condition own;
};

static gft_condition *create_condition(void) {
    return calloc(1, sizeof(gft_condition));
}

static void destroy_condition(gft_condition *condition) {
    free(condition);
}

static void wait_for(gft_condition *condition, gft_lock *lock) {
    os_wait(&condition->own, lock);
}

static void wake_all(gft_condition *condition) {
    os_wake_all(&condition->own);
}

static bool has_avx2(void) {
    return !gft_host->options()->no_avx2 && os_has_avx2();
}

static bool read_file(const char *path, gft_allocator allocator, gft_file *file, gft_error *error) {
    const bool ok = os_read_file(path, allocator, file, error);
    if (ok) {
        outputs_note_input(path);
    }
    return ok;
}

static bool map_file(const char *path, gft_bytes *bytes, gft_error *error) {
    const bool ok = os_map_file(path, bytes, error);
    if (ok) {
        outputs_note_input(path);
    }
    return ok;
}

static bool file_holds(const char *path, gft_bytes bytes) {
    gft_file file = {0};
    const bool same = os_read_file(path, (gft_allocator){0}, &file, NULL) &&
                      file.size == bytes.size && memcmp(file.data, bytes.data, bytes.size) == 0;
    gft_file_free(&file);
    return same;
}

static bool keep_copy(const char *path, const char *ending, gft_bytes bytes, gft_path *copy,
                      gft_error *error) {
    // A precision of 0 prints no digit for the number 0.
    for (unsigned number = 0;; number = number ? number + 1 : 2) {
        if ((size_t)snprintf(copy->text, sizeof copy->text, "%s.%s%.0u", path, ending, number) >=
            sizeof copy->text) {
            return gft_fail(error, "the path is too long");
        }
        if (entry_kind(copy->text) == GFT_ENTRY_MISSING) {
            return os_write_file(copy->text, bytes, error);
        }
        if (file_holds(copy->text, bytes)) {
            return true;
        }
    }
}

static size_t read_head(const char *path, uint8_t *bytes, size_t capacity) {
    uint64_t size = 0;
    FILE *stream = os_open_file(path, &size, NULL);
    if (!stream) {
        return 0;
    }
    const size_t count = fread(bytes, 1, capacity, stream);
    (void)fclose(stream);
    return count;
}

const gft_platform_api *gft_platform = &(const gft_platform_api){
    .read_file = read_file,
    .write_file = os_write_file,
    .append_file = os_append_file,
    .map_file = map_file,
    .unmap_file = os_unmap_file,
    .make_folder = os_make_folder,
    .freshen = os_freshen_file,
    .entry_kind = entry_kind,
    .list_folder = os_list_folder,
    .absolute_path = os_absolute_path,
    .page_size = os_page_size,
    .map_pages = os_map_pages,
    .reserve_pages = os_reserve_pages,
    .commit_pages = os_commit_pages,
    .decommit_pages = os_decommit_pages,
    .unmap_pages = os_unmap_pages,
    .now = os_now,
    .create_lock = create_lock,
    .destroy_lock = destroy_lock,
    .lock = os_lock,
    .unlock = os_unlock,
    .claim_folder = os_claim_folder,
    .release_claim = os_release_claim,
    .create_rwlock = create_rwlock,
    .destroy_rwlock = destroy_rwlock,
    .lock_read = os_lock_read,
    .unlock_read = os_unlock_read,
    .lock_write = os_lock_write,
    .unlock_write = os_unlock_write,
    .start_process = os_process_start,
    .read_process = os_process_read,
    .process_ended = os_process_ended,
    .close_process = os_process_close,
    .has_avx2 = has_avx2,
    .real_path = os_real_path,
    .fingerprint = os_file_fingerprint,
    .user_folder = os_user_folder,
    .remove_file = os_remove_file,
    .random_bytes = os_random_bytes,
    .create_condition = create_condition,
    .destroy_condition = destroy_condition,
    .wait = wait_for,
    .wake_all = wake_all,
    .keep_copy = keep_copy,
    .decode_text = text_decode,
    .read_head = read_head,
};
