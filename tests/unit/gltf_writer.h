// Writes glTF files for tests. Add accessors, and then write the file that uses them by number.
#ifndef TEST_GLTF_WRITER_H
#define TEST_GLTF_WRITER_H

#include "support/sandbox.h"

enum { GLTF_BYTE = 5120, GLTF_UBYTE, GLTF_SHORT, GLTF_USHORT, GLTF_FLOAT = 5126 };

static struct {
    uint8_t bytes[1 << 16];
    size_t size;
    const char *views, *accessors;
    int count, files;
} gltf;

// `width` is the numbers in an element. `more` is JSON to add to the accessor.
static inline int gltf_accessor(int width, int component, const char *more, const void *data,
                                size_t size) {
    const size_t bytes = component == GLTF_FLOAT ? 4 : component >= GLTF_SHORT ? 2 : 1;
    REQUIRE(gltf.size + size < sizeof gltf.bytes);
    memcpy(gltf.bytes + gltf.size, data, size);
    gltf.views = sandbox_format("%s{'buffer': 0, 'byteOffset': %d, 'byteLength': %d},",
                                gltf.count ? gltf.views : "", (int)gltf.size, (int)size);
    gltf.accessors = sandbox_format(
        "%s{'bufferView': %d, 'componentType': %d, 'count': %d, 'type': '%s'%s},",
        gltf.count ? gltf.accessors : "", gltf.count, component, (int)(size / bytes) / width,
        width == 1    ? "SCALAR"
        : width == 16 ? "MAT4"
                      : sandbox_format("VEC%d", width),
        more);
    gltf.size += (size + 3) / 4 * 4;
    return gltf.count++;
}

#define GLTF_ARRAY(Type, ...) (const Type[]){__VA_ARGS__}, sizeof((const Type[]){__VA_ARGS__})
#define gltf_floats(width, ...) gltf_accessor(width, GLTF_FLOAT, "", GLTF_ARRAY(float, __VA_ARGS__))
#define gltf_bytes(width, ...) \
    gltf_accessor(width, GLTF_UBYTE, "", GLTF_ARRAY(uint8_t, __VA_ARGS__))
#define gltf_normalized(width, component, Type, ...) \
    gltf_accessor(width, component, ", 'normalized': true", GLTF_ARRAY(Type, __VA_ARGS__))

// An animation of one channel.
static inline const char *gltf_clip(const char *name, int node, const char *path, const char *how,
                                    int times, int values) {
    return sandbox_format(
        "{'name': '%s', 'channels': [{'sampler': 0, 'target': {'node': %d, 'path': '%s'}}],"
        " 'samplers': [{'interpolation': '%s', 'input': %d, 'output': %d}]}",
        name, node, path, how, times, values);
}

// `members` is JSON with ' for ". Each file gets a buffer of its own.
static inline void gltf_write(const char *name, const char *members) {
    const char *buffer = sandbox_format("%d.bin", gltf.files++);
    sandbox_write_bytes(buffer, (gft_bytes){gltf.bytes, gltf.size});
    sandbox_write_json(name,
                       sandbox_format("{'asset': {'version': '2.0'},\n%s,\n"
                                      "'buffers': [{'uri': '%s', 'byteLength': %d}],\n"
                                      "'bufferViews': [%s],\n'accessors': [%s]}",
                                      members, buffer, (int)gltf.size, gltf.views, gltf.accessors));
    gltf.size = 0;
    gltf.count = 0;
}

#endif
