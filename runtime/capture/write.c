// Writes a capture's file: its types, the modules, the chunks, the game's snapshots and itself.
#include "capture/chunks.h"
#include "capture/encoding.h"
#include "json/schema.h"
#include "json/writer.h"

#include <stdlib.h>

typedef struct listed_chunk {
    gft_chunk handle;
    const chunk *held;
} listed_chunk;

typedef struct listed_module {
    gft_module handle;
    gft_name name;
} listed_module;

struct capture_image {
    capture *root;
    gft_schema types;
    gft_json_text types_text;
    GFT_ARRAY(listed_module) modules;
    GFT_ARRAY(listed_chunk) chunks;
    GFT_MAP(bool) is_listed; // by a chunk's handle
};

static bool list_contents(capture_image *image, const capture *c, gft_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < c->parts.count; i++) {
        ok = json_schema_add(&image->types, c->parts.items[i].type, error);
    }
    for (uint32_t i = 0; ok && i < c->chunks.count; i++) {
        const listed_chunk entry = {c->chunks.items[i], chunk_of(c->chunks.items[i])};
        bool *is_listed = gft_map_put(&image->is_listed, gft_handle_key(entry.handle));
        if (!is_listed || (!*is_listed && !gft_array_push(&image->chunks, entry))) {
            return gft_fail(error, "out of memory");
        }
        *is_listed = true;
        ok = json_schema_add(&image->types, entry.held->type, error);
    }
    for (uint32_t slot = 0; ok && slot < c->snapshots.capacity; slot++) {
        ok = !gft_table_used(&c->snapshots, slot) ||
             list_contents(image, c->snapshots.items[slot].taken, error);
    }
    return ok;
}

static bool describe_run(capture_image *image, gft_error *error) {
    gft_json_writer *writer = json_open_text(&image->types_text, SIZE_MAX);
    json_schema_write(writer, NULL, &image->types);
    bool ok = json_finish(writer, error);
    for (uint32_t i = 0; ok && i < modules.count; i++) {
        const listed_module entry = {modules.items[i]->handle, modules.items[i]->name};
        ok = gft_array_push(&image->modules, entry) || gft_fail(error, "out of memory");
    }
    return ok;
}

capture_image *capture_image_make(capture *c, gft_error *error) {
    capture_image *image = calloc(1, sizeof *image);
    if (!image) {
        gft_fail(error, "out of memory");
        return NULL;
    }
    image->root = capture_hold(c);
    if (!list_contents(image, c, error) || !describe_run(image, error)) {
        capture_image_free(image);
        return NULL;
    }
    return image;
}

void capture_image_free(capture_image *image) {
    if (image) {
        capture_release(image->root);
        gft_array_free(&image->types);
        gft_array_free(&image->types_text);
        gft_array_free(&image->modules);
        gft_array_free(&image->chunks);
        gft_map_free(&image->is_listed);
        free(image);
    }
}

static void write_typed(encoder *e, const capture_image *image, const gft_type *type,
                        const void *values, uint32_t count) {
    uint32_t index = 0;
    while (image->types.items[index] != type) {
        index++;
    }
    encode_number(e, index);
    encode_number(e, count);
    encode_values(e, type, values, count);
}

static void write_capture(encoder *e, const capture_image *image, const capture *c) {
    encode_number(e, c->kind);
    encode_number(e, c->parts.count);
    for (const capture_part *part = c->parts.items; part < c->parts.items + c->parts.count;
         part++) {
        encode_number(e, part->kind);
        encode_number(e, part->is_checked);
        encode_name(e, part->module);
        write_typed(e, image, part->type, part->values, part->count);
    }
    encode_number(e, c->chunks.count);
    encode_bytes(e, c->chunks.items, c->chunks.count * sizeof(gft_chunk));
    const snapshot_table *table = &c->snapshots;
    encode_number(e, table->capacity);
    encode_number(e, table->first_free);
    for (uint32_t slot = 0; slot < table->capacity; slot++) {
        encode_number(e, table->slots[slot].generation);
        encode_number(e, table->slots[slot].next_free);
        if (gft_table_used(table, slot)) {
            encode_name(e, table->items[slot].owner);
            write_capture(e, image, table->items[slot].taken);
        }
    }
}

bool capture_image_write(const capture_image *image, capture_sink_fn sink, void *context) {
    encoder e = {.sink = sink, .context = context};
    encode_bytes(&e, CAPTURE_MAGIC, strlen(CAPTURE_MAGIC));
    encode_number(&e, image->types_text.count);
    encode_bytes(&e, image->types_text.items, image->types_text.count);
    encode_number(&e, image->modules.count);
    for (uint32_t i = 0; i < image->modules.count; i++) {
        encode_bytes(&e, &image->modules.items[i].handle, sizeof(gft_module));
        encode_name(&e, image->modules.items[i].name);
    }
    encode_number(&e, image->chunks.count);
    for (uint32_t i = 0; i < image->chunks.count; i++) {
        const listed_chunk *entry = &image->chunks.items[i];
        encode_bytes(&e, &entry->handle, sizeof(gft_chunk));
        write_typed(&e, image, entry->held->type, entry->held->values, entry->held->count);
    }
    write_capture(&e, image, image->root);
    return encode_end(&e);
}
