// Puts the bytes of the player's files into the journal, and takes them out again.
#include "state.h"

#include <graft/hash.h>
#include <graft/percent.h>

// A file is recorded in pieces, the last of which has `more` false. In the text, %XX is a byte.
// It is what the game found once it had written the file `writes` times.
GFT_STRUCT(storage_piece,
    (gft_name, name),
    (uint32_t, writes),
    (bool, missing),
    (bool, is_blank),
    (bool, more),
    (text(8192), text));

uint64_t storage_hash(gft_bytes bytes, bool missing) {
    return missing ? 2 : gft_hash_bytes(bytes.data, bytes.size) | 1;
}

static void note_pieces(storage_piece *piece, const gft_file *content) {
    size_t at = 0;
    do {
        size_t length = 0;
        memset(piece->text, 0, sizeof piece->text);
        for (; at < content->size && length + 4 <= sizeof piece->text; at++) {
            const uint8_t byte = content->data[at];
            if (byte == '\n' || (byte >= ' ' && byte <= '~' && byte != '%')) {
                piece->text[length++] = (char)byte;
            } else {
                length += (size_t)snprintf(piece->text + length, 4, "%%%02x", byte);
            }
        }
        piece->more = at < content->size;
        gft_journal->note(gft_type_of(storage_piece), piece);
    } while (piece->more);
}

bool storage_read_known(const storage_file *file, const char *path, gft_file *content) {
    return file->is_blank ? gft_platform->entry_kind(path) == GFT_ENTRY_FILE
                          : gft_platform->read_file(path, (gft_allocator){0}, content, NULL);
}

void storage_record(storage_file *file, storage_use use, const char *path) {
    const uint64_t fingerprint = gft_platform->fingerprint(path);
    const bool is_known = storage_knows_enough(file, use);
    if (is_known && !file->in_copy && (file->is_open || fingerprint == file->fingerprint)) {
        return;
    }
    file->is_blank = is_known ? file->is_blank : use == STORAGE_CHECK;
    gft_file content = {0};
    storage_piece piece = {.name = file->name,
                           .writes = file->writes,
                           .missing = !storage_read_known(file, path, &content),
                           .is_blank = file->is_blank};
    const uint64_t hash = storage_hash(gft_file_bytes(content), piece.missing);
    if (!is_known || hash != file->hash) {
        note_pieces(&piece, &content);
        file->captured = (gft_chunk){0};
    }
    gft_file_free(&content);
    file->known = true;
    file->in_copy = false;
    file->fingerprint = fingerprint;
    file->hash = hash;
}

void storage_put(const char *path, gft_bytes bytes, bool missing) {
    gft_error error;
    gft_platform->remove_file(path);
    if (!missing && !gft_platform->append_file(path, bytes, &error)) {
        gft_log_error("cannot write %s: %s", path, error.message);
    }
}

static bool add_piece(storage_piece *piece, bool is_first) {
    if (is_first &&
        !gft_array_push(&storage->recalled, (storage_recalled){.name = piece->name,
                                                               .writes = piece->writes,
                                                               .missing = piece->missing,
                                                               .is_blank = piece->is_blank})) {
        return false;
    }
    storage_recalled *file = &gft_array_last(&storage->recalled);
    const size_t end = file->bytes.count, size = gft_percent_decode(piece->text);
    if (size && !gft_array_resize(&file->bytes, end + size)) {
        return false;
    }
    if (size) {
        memcpy(file->bytes.items + end, piece->text, size);
    }
    return true;
}

static void drop_recalled(uint32_t index) {
    gft_array_free(&storage->recalled.items[index].bytes);
    gft_array_remove(&storage->recalled, index);
}

// A file whose last piece is lacking is left out.
static void recall_pieces(void) {
    const uint32_t before = storage->recalled.count;
    bool is_first = true, added = true;
    for (storage_piece piece; gft_journal->recall(gft_type_of(storage_piece), &piece);) {
        added = added && add_piece(&piece, is_first);
        is_first = !piece.more;
    }
    if (!added) {
        gft_log_error("cannot take a player's file from the journal: out of memory");
    }
    if ((!added || !is_first) && storage->recalled.count > before) {
        drop_recalled(storage->recalled.count - 1);
    }
}

// Bytes with no name are for the next file to be used for the first time.
static bool is_due(const storage_recalled *recalled, const storage_file *file, bool is_first_use,
                   bool reads) {
    return recalled->name.text ? recalled->name.text == file->name.text && reads &&
                                     (recalled->writes <= file->writes || !file->known)
                               : is_first_use;
}

bool storage_recall(storage_file *file, bool is_first_use, bool reads, const char *copy) {
    recall_pieces();
    bool found = false;
    for (uint32_t i = 0; i < storage->recalled.count;) {
        const storage_recalled *recalled = &storage->recalled.items[i];
        if (!is_due(recalled, file, is_first_use && !found, reads)) {
            i++;
            continue;
        }
        const gft_bytes bytes = {recalled->bytes.items, recalled->bytes.count};
        storage_put(copy, bytes, recalled->missing);
        file->hash = storage_hash(bytes, recalled->missing);
        file->is_blank = recalled->is_blank;
        file->known = file->in_copy = found = true;
        file->captured = (gft_chunk){0};
        drop_recalled(i);
    }
    return found;
}

void storage_forget_recalled(void) {
    while (storage->recalled.count) {
        drop_recalled(storage->recalled.count - 1);
    }
}
