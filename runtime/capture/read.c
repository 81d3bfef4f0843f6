// Reads a capture's file, as write.c has written it.
#include "capture/chunks.h"
#include "capture/encoding.h"
#include "capture/translation.h"
#include "json/schema.h"

#include <stdlib.h>

typedef struct reading {
    decoder decoder;
    gft_schema types;
    handle_map module_handles;
    handle_map chunks; // with a reference to each
} reading;

bool capture_file_is_whole(gft_bytes file) {
    uint64_t hash = 0, stored = 0;
    if (file.size < sizeof stored) {
        return false;
    }
    const size_t size = file.size - sizeof stored;
    memcpy(&stored, file.data + size, sizeof stored);
    for (size_t at = 0; at < size; at += CAPTURE_BLOCK_BYTES) {
        hash = gft_hash_add(hash, gft_hash_bytes(file.data + at, size - at < CAPTURE_BLOCK_BYTES
                                                                     ? size - at
                                                                     : CAPTURE_BLOCK_BYTES));
    }
    return size && hash == stored;
}

static uint64_t read_key(decoder *d) {
    gft_handle handle = {.index = decode_number(d)};
    handle.generation = decode_number(d);
    return gft_handle_key(handle);
}

static bool read_types(reading *r, gft_error *error) {
    decoder *d = &r->decoder;
    gft_json_document *document =
        gft_json->parse(decode_bytes(d, decode_count(d, 1)), "its types", error);
    const bool ok = document && json_schema_read(&(gft_json_reader){.document = document},
                                                 gft_json->root(document), &r->types, error);
    gft_json->close(document);
    return ok;
}

static void read_modules(reading *r) {
    decoder *d = &r->decoder;
    for (uint32_t left = decode_count(d, sizeof(gft_handle)); left && !d->problem; left--) {
        gft_handle *handle = gft_map_put(&r->module_handles, read_key(d));
        const module *m = module_named(&modules, decode_name(d));
        if (!handle) {
            decode_fail(d, "out of memory");
        } else if (m) {
            *handle = gft_handle_of(m->handle);
        }
    }
}

// NULL after a failure.
static const gft_type *read_type(reading *r) {
    const uint32_t index = decode_number(&r->decoder);
    if (index >= r->types.count) {
        decode_fail(&r->decoder, "it names a type that it lacks");
    }
    return r->decoder.problem ? NULL : r->types.items[index];
}

static void read_chunk(reading *r) {
    decoder *d = &r->decoder;
    gft_handle *entry = gft_map_put(&r->chunks, read_key(d));
    const gft_type *type = read_type(r);
    const uint32_t count = type ? decode_count(d, type->size) : 0;
    const gft_chunk handle =
        entry && gft_is_null(*entry) && !d->problem ? chunk_create(type, count) : (gft_chunk){0};
    if (!entry || !type || gft_is_null(handle)) {
        decode_fail(d, entry && !gft_is_null(*entry) ? "it has a chunk twice" : "out of memory");
        return;
    }
    *entry = gft_handle_of(handle);
    char *values = memset(chunk_of(handle)->values, 0, (size_t)count * type->size);
    const uint64_t taken = d->bytes_taken;
    decode_values(d, type, values, count);
    chunk_add_bytes(handle, (size_t)(d->bytes_taken - taken));
}

static void read_part(reading *r, capture *c) {
    decoder *d = &r->decoder;
    const uint32_t kind = decode_number(d);
    capture_part part = {.kind = (capture_part_kind)kind, .is_checked = decode_number(d) != 0};
    part.module = decode_name(d);
    part.type = read_type(r);
    part.count = part.type ? decode_count(d, part.type->size) : 0;
    if (!part.type || !part.type->fields || !part.count || kind > PART_EVENTS ||
        (kind == PART_EVENTS ? part.type->has_containers : part.count != 1)) {
        decode_fail(d, "it has an impossible part");
        return;
    }
    part.values = calloc(part.count, part.type->size);
    const uint64_t taken = d->bytes_taken;
    if (part.values) {
        decode_values(d, part.type, part.values, part.count);
    }
    if (!part.values || !capture_adopt_part(c, part, (size_t)(d->bytes_taken - taken))) {
        decode_fail(d, "out of memory");
    }
}

static void read_chunk_list(reading *r, capture *c) {
    decoder *d = &r->decoder;
    for (uint32_t left = decode_count(d, sizeof(gft_chunk)); left && !d->problem; left--) {
        const gft_handle *found = gft_map_get(&r->chunks, read_key(d));
        if (!found) {
            decode_fail(d, "it names a chunk that it lacks");
            return;
        }
        const gft_chunk handle = gft_handle_as(gft_chunk, *found);
        chunk_of(handle)->references++;
        if (!capture_adopt_chunk(c, handle)) {
            decode_fail(d, "out of memory");
        }
    }
}

static capture *read_capture(reading *r, gft_capture_kind kind);

static void read_snapshots(reading *r, capture *c) {
    decoder *d = &r->decoder;
    snapshot_table *table = &c->snapshots;
    const uint32_t capacity = decode_count(d, sizeof(held_snapshot) + sizeof(gft_table_slot));
    const uint32_t first_free = decode_number(d);
    if ((capacity && c->kind != GFT_CAPTURE_KEYFRAME) || !gft_table_reserve(table, capacity) ||
        table->capacity != capacity) {
        decode_fail(d, "it has an impossible table");
    }
    table->first_free = first_free;
    for (uint32_t slot = 0; slot < capacity && !d->problem; slot++) {
        const uint32_t generation = decode_number(d);
        table->slots[slot].next_free = decode_number(d);
        held_snapshot *held = &table->items[slot];
        if (generation & 1) {
            held->owner = decode_name(d);
            held->taken = read_capture(r, GFT_CAPTURE_SNAPSHOT);
            table->count += held->taken != NULL;
        }
        table->slots[slot].generation = !(generation & 1) || held->taken ? generation : 0;
    }
    if (!d->problem && !decode_has_sound_free_list(table->slots, capacity, first_free)) {
        decode_fail(d, "it has an impossible table");
    }
}

// After a failure it may still give one, for the caller to release.
static capture *read_capture(reading *r, gft_capture_kind kind) {
    decoder *d = &r->decoder;
    capture *c = decode_number(d) == (uint32_t)kind || decode_fail(d, "it is of another kind")
                     ? capture_create(kind)
                     : NULL;
    if (!c) {
        decode_fail(d, "out of memory");
        return NULL;
    }
    c->is_foreign = true;
    for (uint32_t left = decode_count(d, sizeof(capture_part)); left && !d->problem; left--) {
        read_part(r, c);
    }
    read_chunk_list(r, c);
    read_snapshots(r, c);
    return c;
}

static capture *read_contents(reading *r, gft_error *error) {
    decoder *d = &r->decoder;
    read_modules(r);
    for (uint32_t left = decode_count(d, sizeof(chunk)); left && !d->problem; left--) {
        read_chunk(r);
    }
    capture *c = read_capture(r, GFT_CAPTURE_KEYFRAME);
    if (d->problem || !(capture_translate(c, &r->chunks, &r->module_handles) ||
                        decode_fail(d, "out of memory"))) {
        gft_fail(error, "%s", d->problem);
        capture_release(c);
        return NULL;
    }
    return c;
}

capture *capture_read(gft_bytes file, gft_error *error) {
    const size_t magic = strlen(CAPTURE_MAGIC);
    if (file.size < magic + sizeof(uint64_t) || !capture_file_is_whole(file)) {
        gft_fail(error, "the capture is damaged, or has been cut short");
        return NULL;
    }
    if (memcmp(file.data, CAPTURE_MAGIC, magic) != 0) {
        gft_fail(error, "the capture is of another version; update Graft");
        return NULL;
    }
    reading r = {.decoder.rest = {file.data + magic, file.size - magic - sizeof(uint64_t)}};
    gft_error cause;
    capture *c = read_types(&r, &cause) ? read_contents(&r, &cause) : NULL;
    for (uint32_t slot = 0; slot < r.chunks.capacity; slot++) {
        if (gft_map_used(&r.chunks, slot) && !gft_is_null(r.chunks.items[slot])) {
            chunk_release(gft_handle_as(gft_chunk, r.chunks.items[slot]));
        }
    }
    gft_map_free(&r.chunks);
    gft_map_free(&r.module_handles);
    gft_array_free(&r.types);
    gft_array_free(&r.decoder.names);
    if (!c) {
        gft_fail(error, "the capture cannot be read: %s", cause.message);
    }
    return c;
}
