// Decompresses a layer's data into a buffer of the size that it must have, and never past that.
#include "reader.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

// Has zlib take either its own header or gzip's.
enum { ANY_HEADER = MAX_WBITS + 32 };

static bool check_size(size_t found, size_t size, gft_error *error) {
    return found == size ||
           gft_fail(error, "it holds %s cells than the %lu that its width and height make",
                    found < size ? "fewer" : "more", (unsigned long)(size / sizeof(gft_tile)));
}

static bool inflate_all(gft_bytes data, uint8_t *out, size_t size, gft_error *error) {
    z_stream stream = {.next_in = data.data, .avail_in = (uInt)data.size, .avail_out = (uInt)size};
    stream.next_out = out;
    if (inflateInit2(&stream, ANY_HEADER) != Z_OK) {
        return gft_fail(error, "out of memory");
    }
    const int status = inflate(&stream, Z_FINISH);
    const bool has_more = status == Z_BUF_ERROR && !stream.avail_out && stream.avail_in;
    const bool done = status == Z_STREAM_END || has_more
                          ? check_size(stream.total_out + has_more, size, error)
                          : gft_fail(error, "its compressed data is damaged (%s)",
                                     stream.msg ? stream.msg : "it ends early");
    inflateEnd(&stream);
    return done;
}

bool tiled_decompress(const char *method, gft_bytes data, uint8_t *out, size_t size,
                      gft_error *error) {
    if (strcmp(method, "zstd") != 0) {
        return inflate_all(data, out, size, error);
    }
    const size_t result = ZSTD_decompress(out, size, data.data, data.size);
    if (ZSTD_isError(result) && ZSTD_getErrorCode(result) != ZSTD_error_dstSize_tooSmall) {
        return gft_fail(error, "its compressed data is damaged (%s)", ZSTD_getErrorName(result));
    }
    return check_size(ZSTD_isError(result) ? size + 1 : result, size, error);
}
