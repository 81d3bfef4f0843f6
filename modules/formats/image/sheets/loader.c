// The loader of sprite sheets. It makes a gft_image that has a `sheet`.
#include "../pixels.h"
#include "sheets.h"

enum { SHEET_VERSION = 1 };

static bool read_image(sheet_reader *r, gft_json_value node, const char *path,
                       gft_image_data *image) {
    gft_load *load = r->load;
    gft_bytes file;
    gft_error cause;
    if (!gft_resource->read(load, path, &file, NULL, &cause)) {
        return sheet_fail(r, node, "%s", cause.message);
    }
    r->image = image;
    return image_decode(load, file, IMAGE_UPRIGHT,
                        (image_output){image, load->allocator, &cause}) ||
           sheet_fail(r, node, "%s: %s", path, cause.message);
}

static bool read_aseprite(sheet_reader *r, gft_image_data *image) {
    const gft_json_value named = gft_json->member(gft_json->member(r->root, "meta"), "image");
    gft_path path;
    return aseprite_image_path(r, &path) && read_image(r, named, path.text, image) &&
           aseprite_read(r);
}

static bool read_grid(sheet_reader *r, gft_json_document *document, gft_image_data *image) {
    gft_error *error = &r->load->error;
    sheet_grid_keys keys = gft_defaults(sheet_grid_keys);
    if (!gft_json->check_version(document, SHEET_VERSION, error) ||
        !gft_json->read(&r->json, r->root, gft_type_of(sheet_grid_keys), &keys, error)) {
        return false;
    }
    if (!keys.image.text) {
        return sheet_fail(r, r->root, "it names no image; add one, as in \"image\": \"hero.png\"");
    }
    return read_image(r, gft_json->member(r->root, "image"), keys.image.text, image) &&
           grid_read(r, &keys);
}

// One with no clips gets one of all its frames.
static bool finish(sheet_reader *r, gft_image_data *image, gft_sprite_sheet *sheet) {
    if (!r->clip_count &&
        !sheet_add_clip(r, r->root,
                        &(sheet_range){gft_names->intern("all"), .to = r->frame_count - 1})) {
        return false;
    }
    *sheet = (gft_sprite_sheet){r->frames, r->clips, r->frame_count, r->clip_count};
    image->sheet = sheet;
    r->load->data = image;
    return true;
}

static bool decode_sheet(gft_load *load) {
    gft_image_data *image = gft_new(load->allocator, gft_image_data, 1);
    gft_sprite_sheet *sheet = gft_new(load->allocator, gft_sprite_sheet, 1);
    if (!image || !sheet) {
        return gft_fail(&load->error, "out of memory");
    }
    gft_json_document *document = gft_json->parse(load->bytes, load->path, &load->error);
    if (!document) {
        return false;
    }
    sheet_reader r = {
        .load = load,
        .json = {.struct_size = sizeof r.json, .document = document, .allocator = load->scratch},
        .root = gft_json->root(document)};
    const bool read = (gft_json->member(r.root, "frames") ? read_aseprite(&r, image)
                                                          : read_grid(&r, document, image)) &&
                      finish(&r, image, sheet);
    gft_json->close(document);
    return read;
}

static bool begins_as_sheet(gft_bytes bytes) {
    char start[32] = "";
    for (size_t i = 0, kept = 0; i < bytes.size && i < 256 && kept + 1 < sizeof start; i++) {
        if (bytes.data[i] > ' ' && bytes.data[i] <= '~') { // which also reads UTF-16
            start[kept++] = (char)bytes.data[i];
        }
    }
    return strstr(start, "{\"frames\":") == start;
}

// Aseprite's files end only in ".json". One that begins as they do is taken even if it is broken,
// since the loader can say where.
static bool probe(gft_bytes bytes) {
    gft_json_document *document = gft_json->stream_text(bytes, NULL, NULL);
    const gft_json_value root = document ? gft_json->root(document) : NULL;
    const bool is_sheet =
        document ? (gft_json->member(root, "frames") && gft_json->member(root, "meta")) ||
                       (gft_json->member(root, "grid") && gft_json->member(root, "image"))
                 : begins_as_sheet(bytes);
    gft_json->close(document);
    return is_sheet;
}

void sheets_attach(void) {
    gft_resource->loader(&(gft_loader){.struct_size = sizeof(gft_loader),
                                       .name = "sheet",
                                       .type = gft_type_of(gft_image),
                                       .extensions = ".sheet.json",
                                       .decode = decode_sheet,
                                       .probe = probe});
}
