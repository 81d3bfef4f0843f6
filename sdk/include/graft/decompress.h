// The decompressors that the loaders of glTF files and images call if the set has them. The modules
// `draco`, `meshopt` and `webp` each register one with gft_resource->decompressor.
//
// A decompressor is called from a loader, on any thread. It checks all that it reads, and returns
// false with the cause in `error` if the data is damaged or memory ran out.
#ifndef GRAFT_DECOMPRESS_H
#define GRAFT_DECOMPRESS_H

#include <graft/resource.h>

// The name of the decompressor whose type is gft_draco_fn.
#define GFT_DECOMPRESSOR_DRACO "draco"
// The name of the decompressor whose type is gft_meshopt_fn.
#define GFT_DECOMPRESSOR_MESHOPT "meshopt"
// The name of the decompressor whose type is gft_webp_fn.
#define GFT_DECOMPRESSOR_WEBP "webp"

// One vertex attribute of a gft_draco_mesh. The caller sets `id`, and the decompressor the rest.
typedef struct gft_draco_attribute {
    uint32_t id;             // its unique id in the compressed data
    uint32_t components;     // of each element, from 1 to 4
    uint32_t component_type; // as glTF numbers them: 5126 is a float
    bool normalized;         // the compressed data marks its integers as fractions
    const uint8_t *elements; // one for each vertex, packed
    GFT_SPARE(1);
} gft_draco_attribute;

// A mesh or a point cloud in Draco's format. The caller sets the members before `vertex_count`, and
// the decompressor the rest.
typedef struct gft_draco_mesh {
    gft_bytes compressed;
    uint32_t most_vertices;          // data that has more is refused before it is decoded
    uint32_t most_triangles;         // data that has more is refused before it is decoded
    gft_draco_attribute *attributes; // those that are wanted
    uint32_t attribute_count;
    uint32_t vertex_count;
    uint32_t triangle_count; // 0 for a point cloud
    const uint32_t *indices; // three for each triangle, and not yet checked to be in range
    GFT_SPARE(2);
} gft_draco_mesh;

// Decompresses a Draco mesh, into arrays on `allocator`, which is an arena. Any thread.
typedef bool (*gft_draco_fn)(gft_draco_mesh *mesh, gft_allocator allocator, gft_error *error);

// A buffer view as EXT_meshopt_compression describes it.
typedef struct gft_meshopt_view {
    gft_bytes compressed;
    uint32_t count;     // of elements
    uint32_t stride;    // the size of one, in bytes
    const char *mode;   // as glTF spells it: "ATTRIBUTES"
    const char *filter; // as glTF spells it: "NONE"
    GFT_SPARE(2);
} gft_meshopt_view;

// Decompresses a buffer view to `elements`, which has room for them all and is aligned to four
// bytes. Any thread.
typedef bool (*gft_meshopt_fn)(const gft_meshopt_view *view, uint8_t *elements, gft_error *error);

// A WebP file. The caller sets the members before `width`, and the decompressor the rest.
typedef struct gft_webp_image {
    gft_bytes compressed;
    uint32_t longest_side; // an image that is larger is refused before it is decoded
    uint32_t width;
    uint32_t height;
    uint32_t frame_count; // more than one in an animation, of which `pixels` is the first
    uint8_t *pixels;      // as in gft_image_data
    GFT_SPARE(2);
} gft_webp_image;

// Decompresses a WebP file, into pixels on `allocator`, which is an arena. Any thread.
typedef bool (*gft_webp_fn)(gft_webp_image *image, gft_allocator allocator, gft_error *error);

// Writes the error for a file that needs a module which is not there, and returns false. `what`
// is the format, `name` the module, and `library` what that is built with, or NULL. Any thread.
static inline bool gft_fail_for_module(gft_error *error, const char *what, const char *name,
                                       const char *library) {
    return gft_fail(error, "%s needs the module \"%s\"; add it to the set's \"modules\"%s%s%s",
                    what, name, library ? " (Graft has it only if it was built with " : "",
                    library ? library : "", library ? ")" : "");
}

#endif
