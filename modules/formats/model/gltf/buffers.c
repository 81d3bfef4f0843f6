// Where a glTF file's bytes come from: URIs, buffers and buffer views, plain or compressed.
#include "file.h"

#include <graft/base64.h>
#include <graft/decompress.h>
#include <graft/percent.h>

// Above what any of meshopt's modes can reach.
enum { MOST_EXPANSION = 1024 };

GFT_STRUCT(gltf_buffer, (gft_json_value, uri), (uint32_t, byteLength));

GFT_STRUCT(gltf_buffer_view,
    (int32_t, buffer, GLTF_NONE),
    (uint32_t, byteOffset),
    (uint32_t, byteLength),
    (uint32_t, byteStride));

GFT_STRUCT(gltf_meshopt, (uint32_t, count), (text(32), mode), (text(32), filter, "NONE"));

bool gltf_read_uri(gltf_file *file, gft_json_value json, gltf_uri *uri) {
    const char *text = gft_json->text(json);
    if (!text) {
        return gltf_fail(file, json, "expected a URI, as text");
    }
    const bool is_data = strncmp(text, "data:", 5) == 0;
    const char *comma = strchr(text, ',');
    if (is_data && !comma) {
        return gltf_fail(file, json, "the data URI has no comma before its data");
    }
    const char *encoded = is_data ? comma + 1 : text;
    char *decoded = gft_new(file->load->scratch, char, strlen(encoded) + 1);
    if (!decoded) {
        return model_out_of_memory(file->load);
    }
    size_t size = gft_percent_decode(memcpy(decoded, encoded, strlen(encoded) + 1));
    if (!is_data) {
        *uri = (gltf_uri){.path = decoded};
        return size == strlen(decoded) || gltf_fail(file, json, "a path cannot hold %%00");
    }
    const bool is_base64 = comma - text >= 7 && strncmp(comma - 7, ";base64", 7) == 0;
    if (is_base64 && !gft_base64_decode(decoded, (uint8_t *)decoded, &size)) {
        return gltf_fail(file, json, "the data URI is not valid base64");
    }
    *uri = (gltf_uri){.bytes = {(const uint8_t *)decoded, size}};
    return true;
}

static bool read_source(gltf_file *file, const gltf_item *item, const gltf_buffer *buffer,
                        gft_bytes *bytes) {
    gltf_uri uri = {0};
    if (!buffer->uri) {
        *bytes = file->binary;
        return (bytes->data && item == file->lists[GLTF_BUFFERS].items) ||
               gltf_fail(file, item->json, "it has no \"uri\", and is not a GLB's own buffer");
    }
    if (!gltf_read_uri(file, buffer->uri, &uri)) {
        return false;
    }
    *bytes = uri.bytes;
    if (uri.path && strstr(uri.path, "://")) {
        return gltf_fail(file, buffer->uri, "%s is not a file; put a copy beside the model",
                         uri.path);
    }
    gft_error cause;
    return !uri.path || gft_resource->read(file->load, uri.path, bytes, NULL, &cause) ||
           gltf_fail(file, buffer->uri, "%s", cause.message);
}

static bool read_buffer(gltf_file *file, gltf_item *item) {
    gltf_buffer buffer;
    gft_bytes bytes;
    if (!gltf_read(file, item->json, gft_type_of(gltf_buffer), &buffer) ||
        !read_source(file, item, &buffer, &bytes)) {
        return false;
    }
    if (bytes.size < buffer.byteLength) {
        return gltf_fail(file, item->json, "the buffer is cut short: it has %zu of its %u bytes",
                         bytes.size, buffer.byteLength);
    }
    item->buffer = (gft_bytes){bytes.data, buffer.byteLength};
    item->done = true;
    return true;
}

// Finds the part of a buffer that a buffer view, or its meshopt extension, refers to.
static bool read_range(gltf_file *file, gft_json_value json, const gltf_buffer_view *view,
                       gft_bytes *bytes) {
    gltf_item *buffer = gltf_item_at(file, GLTF_BUFFERS, view->buffer, json);
    if (!buffer || (!buffer->done && !read_buffer(file, buffer))) {
        return false;
    }
    if ((uint64_t)view->byteOffset + view->byteLength > buffer->buffer.size) {
        return gltf_fail(file, json, "%u bytes from offset %u do not fit in a buffer of %zu",
                         view->byteLength, view->byteOffset, buffer->buffer.size);
    }
    *bytes = (gft_bytes){buffer->buffer.data + view->byteOffset, view->byteLength};
    return true;
}

static bool decompress_view(gltf_file *file, gltf_item *item, uint32_t size,
                            gft_meshopt_fn decompress) {
    const gft_json_value json = gltf_extension(item->json, GLTF_MESHOPT);
    gltf_buffer_view range;
    gltf_meshopt how;
    gft_bytes compressed;
    if (!gltf_read(file, json, gft_type_of(gltf_buffer_view), &range) ||
        !gltf_read(file, json, gft_type_of(gltf_meshopt), &how) ||
        !read_range(file, json, &range, &compressed)) {
        return false;
    }
    if ((uint64_t)how.count * range.byteStride != size) {
        return gltf_fail(file, json, "its %u elements of %u bytes do not make the view's %u bytes",
                         how.count, range.byteStride, size);
    }
    if (size / MOST_EXPANSION > compressed.size) {
        return gltf_fail(file, json, "its %zu bytes cannot hold %u; compress the file again",
                         compressed.size, size);
    }
    if (!gltf_count_decompressed(file, size, json)) {
        return false;
    }
    uint8_t *elements = (uint8_t *)gft_new(file->load->scratch, uint32_t, size / 4 + 1);
    if (!elements) {
        return model_out_of_memory(file->load);
    }
    const gft_meshopt_view view = {.compressed = compressed,
                                   .count = how.count,
                                   .stride = range.byteStride,
                                   .mode = how.mode,
                                   .filter = how.filter};
    gft_error cause;
    item->buffer = (gft_bytes){elements, size};
    item->done = decompress(&view, elements, &cause);
    return item->done || gltf_fail(file, json, "%s", cause.message);
}

// Whether the buffer only stands for data that is compressed elsewhere.
static bool is_placeholder(const gltf_file *file, int32_t buffer) {
    return (uint32_t)buffer < file->lists[GLTF_BUFFERS].count &&
           !gft_json->member(file->lists[GLTF_BUFFERS].items[buffer].json, "uri") &&
           (buffer > 0 || !file->binary.data);
}

bool gltf_read_view(gltf_file *file, int32_t index, gft_json_value referrer, gft_bytes *bytes,
                    uint32_t *stride) {
    gltf_buffer_view view;
    gltf_item *item = gltf_read_item(file, GLTF_BUFFER_VIEWS, index, referrer,
                                     gft_type_of(gltf_buffer_view), &view);
    if (!item) {
        return false;
    }
    *stride = view.byteStride;
    const bool is_compressed = gltf_extension(item->json, GLTF_MESHOPT) != NULL;
    const gft_meshopt_fn decompress =
        is_compressed ? (gft_meshopt_fn)gltf_find_decompressor(file, GLTF_MESHOPT) : NULL;
    if (!decompress) {
        return is_compressed && is_placeholder(file, view.buffer)
                   ? gltf_fail_for_module(file, item->json, GLTF_MESHOPT)
                   : read_range(file, item->json, &view, bytes);
    }
    if (!item->done && !decompress_view(file, item, view.byteLength, decompress)) {
        return false;
    }
    *bytes = item->buffer;
    return true;
}
