// Opens a glTF or GLB file, checks that Graft can read it, and makes a model of its scenes.
#include "file.h"

#include "../loaders.h"

#include <graft/endian.h>

#include <stdlib.h>

GFT_STRUCT(gltf_asset, (text(32), version), (text(32), minVersion, "2.0"));

static bool check_version(gltf_file *file, gft_json_value root) {
    const gft_json_value json = gft_json->member(root, "asset");
    gltf_asset asset;
    if (!gltf_read(file, json, gft_type_of(gltf_asset), &asset)) {
        return false;
    }
    if (!asset.version[0]) {
        return gltf_fail(file, root, "this is not glTF: it has no \"asset\" with a \"version\"");
    }
    const bool other_major = strtol(asset.version, NULL, 10) != 2;
    return (!other_major && strcmp(asset.minVersion, "2.0") == 0) ||
           gltf_fail(file, json, "it needs glTF %s; export it as glTF 2.0",
                     other_major ? asset.version : asset.minVersion);
}

bool gltf_is_binary(gft_bytes bytes) {
    return bytes.size >= 4 && memcmp(bytes.data, "glTF", 4) == 0;
}

static uint32_t word_at(gft_bytes bytes, size_t at) {
    return gft_little_endian(bytes.data + at, 4);
}

// A GLB is a header (signature, version, length) and chunks (length, kind, data), JSON first.
static bool split_binary(gft_bytes bytes, gft_bytes *json, gft_bytes *binary, gft_error *error) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    if (bytes.size >= HEADER && word_at(bytes, 4) != 2) {
        return gft_fail(error, "it is GLB version %u; export it as glTF 2.0", word_at(bytes, 4));
    }
    if (bytes.size < HEADER || word_at(bytes, 8) > bytes.size) {
        return gft_fail(error, "the file is cut short after %zu bytes; save it again", bytes.size);
    }
    const size_t end = word_at(bytes, 8);
    *json = (gft_bytes){0};
    for (size_t at = HEADER; at + CHUNK_HEADER <= end;) {
        const gft_bytes chunk = {bytes.data + at + CHUNK_HEADER, word_at(bytes, at)};
        if (chunk.size > end - at - CHUNK_HEADER) {
            return gft_fail(error, "the chunk at byte %zu runs past the end of the file", at);
        }
        if (at == HEADER && memcmp(bytes.data + at + 4, "JSON", 4) == 0) {
            *json = chunk;
        } else if (!binary->data && memcmp(bytes.data + at + 4, "BIN", 4) == 0) {
            *binary = chunk;
        }
        at += CHUNK_HEADER + chunk.size;
    }
    // The padding should be spaces, but some exporters use zeros.
    while (json->size && json->data[json->size - 1] == 0) {
        json->size--;
    }
    return json->size || gft_fail(error, "the GLB does not begin with a JSON chunk");
}

bool gltf_decode_with(gft_load *load, gltf_details *details) {
    gltf_file file = {.load = load, .builder = model_begin(load), .is_level = details != NULL};
    file.nodes.allocator = file.places.allocator = file.parts.allocator = load->scratch;
    file.skins.allocator = file.weights.allocator = file.mesh_names.allocator = load->scratch;
    file.decoded.allocator = file.decompressed.allocator = file.converted.allocator = load->scratch;
    gft_bytes text = load->bytes;
    if (gltf_is_binary(text) && !split_binary(load->bytes, &text, &file.binary, &load->error)) {
        return false;
    }
    gft_json_document *document = gft_json->parse(text, load->path, &load->error);
    if (!document) {
        return false;
    }
    file.reader = (gft_json_reader){.struct_size = sizeof file.reader,
                                    .document = document,
                                    .allocator = load->scratch,
                                    .skip_unknown_keys = true};
    const gft_json_value root = gft_json->root(document);
    const bool loaded = check_version(&file, root) && gltf_check_extensions(&file, root) &&
                        gltf_gather_lists(&file, root) && gltf_check_mesh_limits(&file) &&
                        gltf_check_clip_limits(&file) && gltf_read_scenes(&file, root) &&
                        model_finish(&file.builder);
    const char *generator =
        gft_json->text(gft_json->member(gft_json->member(root, "asset"), "generator"));
    if (details) {
        *details = (gltf_details){file.mesh_names.items, file.mesh_names.count,
                                  generator && strstr(generator, "Blender")};
    }
    gft_json->close(document);
    return loaded;
}

bool gltf_decode(gft_load *load) {
    return gltf_decode_with(load, NULL);
}
