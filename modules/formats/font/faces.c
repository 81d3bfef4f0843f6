// Opens loaded fonts in FreeType and HarfBuzz, when they are first used.
#include "faces.h"

static void close_face(const font_face *face) {
    hb_font_destroy(face->shaper);
    FT_Done_Face(face->outlines);
}

static bool is_of(const font_face *face, const font_file *file) {
    return file && face->bytes == file->bytes.data && face->hash == file->hash;
}

static void close_outdated(void) {
    for (uint32_t i = fonts->faces.count; i-- > 0;) {
        const font_face *face = &fonts->faces.items[i];
        if (!gft_resource_has_loaded(gft_handle_of(face->font)) ||
            !is_of(face, font_file_of(face->font))) {
            close_face(face);
            gft_array_swap_remove(&fonts->faces, i);
        }
    }
}

// Its lengths are in the font's own units. If memory runs out, it is HarfBuzz's empty font.
static hb_font_t *open_shaper(gft_bytes bytes) {
    hb_blob_t *blob = hb_blob_create((const char *)bytes.data, (unsigned)bytes.size,
                                     HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    hb_font_t *shaper = hb_font_create(face);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return shaper;
}

const font_face *faces_find(gft_font font) {
    const font_file *file = font_file_of(font);
    for (uint32_t i = 0; i < fonts->faces.count; i++) {
        if (is_of(&fonts->faces.items[i], file)) {
            return &fonts->faces.items[i];
        }
    }
    close_outdated();
    if (!file || (!fonts->library && FT_Init_FreeType(&fonts->library) != 0)) {
        return NULL;
    }
    font_face face = {font, file->bytes.data, file->hash, .shaper = open_shaper(file->bytes)};
    if (hb_font_get_face(face.shaper) == hb_face_get_empty() ||
        FT_New_Memory_Face(fonts->library, face.bytes, (FT_Long)file->bytes.size, 0,
                           &face.outlines) != 0 ||
        !gft_array_push(&fonts->faces, face)) {
        close_face(&face);
        return NULL;
    }
    return &gft_array_last(&fonts->faces);
}

void faces_close_all(void) {
    while (fonts->faces.count) {
        close_face(&gft_array_pop(&fonts->faces));
    }
    hb_buffer_destroy(fonts->buffer);
    FT_Done_FreeType(fonts->library);
    fonts->buffer = NULL;
    fonts->library = NULL;
}
