// The meshopt module: decompresses glTF's buffer views, through meshoptimizer. That asserts on a
// layout which it cannot decode, so each is checked first.
#include <graft/decompress.h>
#include <graft/module.h>

#include <meshoptimizer.h>

enum { LONGEST_STRIDE = 256 };

typedef int (*decode_fn)(void *elements, size_t count, size_t stride,
                         const unsigned char *compressed, size_t size);
typedef void (*filter_fn)(void *elements, size_t count, size_t stride);

// NULL if the mode is unknown, or does not fit the layout.
static decode_fn decoder_of(const gft_meshopt_view *view) {
    if (strcmp(view->mode, "ATTRIBUTES") == 0) {
        const bool fits = view->stride && view->stride % 4 == 0 && view->stride <= LONGEST_STRIDE;
        return fits ? meshopt_decodeVertexBuffer : NULL;
    }
    if (view->stride != 2 && view->stride != 4) {
        return NULL;
    }
    if (strcmp(view->mode, "TRIANGLES") == 0) {
        return view->count % 3 == 0 ? meshopt_decodeIndexBuffer : NULL;
    }
    return strcmp(view->mode, "INDICES") == 0 ? meshopt_decodeIndexSequence : NULL;
}

// NULL if the filter is none, is unknown, or does not fit the layout.
static filter_fn filter_of(const gft_meshopt_view *view) {
    if (strcmp(view->mode, "ATTRIBUTES") != 0) {
        return NULL;
    }
    if (strcmp(view->filter, "OCTAHEDRAL") == 0) {
        return view->stride <= 8 ? meshopt_decodeFilterOct : NULL;
    }
    if (strcmp(view->filter, "QUATERNION") == 0) {
        return view->stride == 8 ? meshopt_decodeFilterQuat : NULL;
    }
    return strcmp(view->filter, "EXPONENTIAL") == 0 ? meshopt_decodeFilterExp : NULL;
}

static bool decompress(const gft_meshopt_view *view, uint8_t *elements, gft_error *error) {
    const decode_fn decode = decoder_of(view);
    const filter_fn filter = filter_of(view);
    if (!decode || (!filter && strcmp(view->filter, "NONE") != 0)) {
        return gft_fail(error,
                        "meshopt cannot decode %u elements of %u bytes in the mode \"%s\" with the "
                        "filter \"%s\"; compress the file again",
                        view->count, view->stride, view->mode, view->filter);
    }
    if (decode(elements, view->count, view->stride, view->compressed.data, view->compressed.size)) {
        return gft_fail(error, "its meshopt data is damaged, or newer than EXT_meshopt_compression "
                               "allows; compress the file again");
    }
    if (filter) {
        filter(elements, view->count, view->stride);
    }
    return true;
}

static void attach(void) {
    const gft_meshopt_fn typed = decompress;
    gft_resource->decompressor(GFT_DECOMPRESSOR_MESHOPT, (gft_function)typed);
}

GFT_MODULE(meshopt, uses(resource), attach, not_saved, shipped_for("EXT_meshopt_compression"));
