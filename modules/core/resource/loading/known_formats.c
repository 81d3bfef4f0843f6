// The formats that people bring to a game, with what to do about each when nothing loads it.
#include "loading.h"

#include <graft/decompress.h>

#define AS_IMAGE "export it as PNG, JPEG or WebP"
#define AS_FLAT_IMAGE "export a flattened copy as PNG"
#define AS_MODEL "export it as glTF 2.0 (.glb)"
#define AS_SOUND "convert it to Ogg Vorbis or WAV"
#define AS_RECORDING "render it to Ogg Vorbis or WAV"
#define AS_FONT "convert it to TTF or OTF"

// The extensions have no dots, or `graft bundle` would take them for a loader's. A format that has
// several signatures has a row for each.
static const resource_format formats[] = {
    {"a KTX2 texture", "ktx2", {1, "KTX 20\xbb"}, .remedy = AS_IMAGE},
    {"a KTX texture", "ktx", {1, "KTX 11\xbb"}, .remedy = AS_IMAGE},
    {"a Basis Universal texture", "basis", .remedy = AS_IMAGE},
    {"a DDS texture", "dds", {0, "DDS |"}, .remedy = AS_IMAGE},
    {"an ASTC texture", "astc", {0, "\x13\xab\xa1\x5c"}, .remedy = AS_IMAGE},
    {"a PVR texture", "pvr", {0, "PVR\x03"}, .remedy = AS_IMAGE},
    {"an SVG drawing",
     "svg svgz",
     {0, "<svg"},
     .remedy = "export it as PNG, at the size it is shown"},
    {"a Photoshop document (PSD)", "psd psb", {0, "8BPS"}, .remedy = AS_FLAT_IMAGE},
    {"a GIMP document (XCF)", "xcf", {0, "gimp xcf "}, .remedy = AS_FLAT_IMAGE},
    {"a Krita or OpenRaster document", "kra ora", .remedy = AS_FLAT_IMAGE},
    {"an Aseprite document", "aseprite ase", .remedy = "export it as a sprite sheet in PNG"},
    {"a GIF image",
     "gif",
     {0, "GIF89a"},
     .remedy = "export it as PNG, with any frames side by side"},
    {"a GIF image", "gif", {0, "GIF87a"}, .remedy = AS_IMAGE},
    {"a TIFF image", "tif tiff", {0, "II*"}, .remedy = AS_IMAGE},
    {"an AVIF image", "avif", {4, "ftypavi"}, .remedy = AS_IMAGE},
    {"a HEIC image", "heic heif", {4, "ftyphei"}, .remedy = AS_IMAGE},
    {"a JPEG XL image", "jxl", {4, "JXL \r\n"}, .remedy = AS_IMAGE},
    {"a JPEG 2000 image", "jp2 j2k", {4, "jP  \r\n"}, .remedy = AS_IMAGE},
    {"a QOI image", "qoi", {0, "qoif"}, .remedy = AS_IMAGE},
    {"an icon file", "ico icns", .remedy = AS_IMAGE},
    {"an OpenEXR image", "exr", {0, "v/1\x01"}, .remedy = "export it as Radiance HDR or PNG"},

    {"a Blender file", "blend blend1", {0, "BLENDER"}, .remedy = AS_MODEL},
    {"a USD scene", "usd usdc usdz", {0, "PXR-USDC"}, .remedy = AS_MODEL},
    {"a USD scene", "usda", {0, "#usda "}, .remedy = AS_MODEL},
    {"a 3ds Max scene", "max 3ds", .remedy = AS_MODEL},
    {"a Maya scene", "ma mb", {0, "//Maya ASCII"}, .remedy = AS_MODEL},
    {"a Cinema 4D scene", "c4d", .remedy = AS_MODEL},
    {"a SketchUp model", "skp", .remedy = AS_MODEL},
    {"a Blockbench model", "bbmodel", .remedy = AS_MODEL},
    {"a MagicaVoxel model", "vox", {0, "VOX "}, .remedy = "export it as OBJ"},
    {"an Alembic cache", "abc", {0, "Ogawa"}, .remedy = AS_MODEL},
    {"a 3MF model", "3mf", .remedy = AS_MODEL},
    {"a CAD model", "step stp iges igs", {0, "ISO-10303-21"}, .remedy = AS_MODEL},
    {"a bare Draco mesh", "drc", {0, "DRACO"}, .remedy = AS_MODEL},

    {"MIDI music", "mid midi", {0, "MThd"}, .remedy = AS_RECORDING},
    {"tracker music", "mod xm", {0, "Extended Module:"}, .remedy = AS_RECORDING},
    {"tracker music", "it", {0, "IMPM"}, .remedy = AS_RECORDING},
    {"tracker music", "s3m", {44, "SCRM"}, .remedy = AS_RECORDING},
    {"AAC audio (M4A)", "m4a aac", {4, "ftypM4A"}, .remedy = AS_SOUND},
    {"Windows Media audio", "wma", {0, "\x30\x26\xb2\x75\x8e\x66"}, .remedy = AS_SOUND},

    {"Core Audio data (CAF)", "caf", {0, "caff"}, .remedy = AS_SOUND},
    {"a video", "mp4 mov webm mkv avi ogv",
     .remedy = "export its frames as PNG, and its sound as Ogg Vorbis"},

    {"a web font (WOFF)", "woff", {0, "wOFF"}, .remedy = AS_FONT},
    {"a web font (WOFF2)", "woff2", {0, "wOF2"}, .remedy = AS_FONT},
    {"an LDtk project", "ldtk", .remedy = "have LDtk export its levels as Tiled maps (.tmx)"},
    {"a Tiled world", "world", .remedy = "give each of its maps an entity with a \"tilemap\""},
    {"an archive", "zip 7z rar", .remedy = "unpack it into a content folder"},

    {"an image", "png jpg jpeg webp tga bmp hdr", .module = "image"},
    {"a glTF or OBJ model", "gltf glb obj", .module = "model"},
    {"an FBX model", "fbx", {0, "Kaydara FBX"}, .module = "assimp", .library = "assimp"},
    {"a Collada model", "dae", .module = "assimp", .library = "assimp"},
    {"an STL model", "stl", .module = "assimp", .library = "assimp"},
    {"a PLY model", "ply", .module = "assimp", .library = "assimp"},
    {"a Tiled map", "tmx tmj tsx tsj", .module = "tiled", .library = "expat, zlib and zstd"},
    {"a font", "ttf otf ttc", .module = "font", .library = "FreeType"},
    {"a WAV sound", "wav", .module = "sound"},
    {"a compressed sound", "ogg opus mp3 flac", .module = "audio", .library = "libsndfile"},
    {"an AIFF sound", "aif aiff aifc", {8, "AIFF"}, .module = "audio", .library = "libsndfile"},
};

static bool has_signature(const resource_format *format, gft_bytes bytes) {
    const char *signature = format->signature.bytes;
    return signature && format->signature.offset + strlen(signature) <= bytes.size &&
           memcmp(bytes.data + format->signature.offset, signature, strlen(signature)) == 0;
}

static bool has_extension(const resource_format *format, const char *path) {
    for (const char *list = format->extensions; *list; list += strspn(list, " ")) {
        char extension[16];
        const size_t length = strcspn(list, " ");
        (void)snprintf(extension, sizeof extension, ".%.*s", (int)length, list);
        if (gft_path_ends_with(path, extension)) {
            return true;
        }
        list += length;
    }
    return false;
}

const resource_format *resource_find_format(const char *path, gft_bytes bytes) {
    const resource_format *by_extension = NULL;
    for (size_t i = 0; i < GFT_COUNT(formats); i++) {
        if (has_signature(&formats[i], bytes)) {
            return &formats[i];
        }
        if (!by_extension && has_extension(&formats[i], path)) {
            by_extension = &formats[i];
        }
    }
    return by_extension;
}

bool resource_explain_format(const resource_format *format, gft_error *error) {
    return format->module
               ? gft_fail_for_module(error, format->name, format->module, format->library)
               : gft_fail(error, "it is %s, which Graft does not read; %s", format->name,
                          format->remedy);
}
