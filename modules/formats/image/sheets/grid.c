// Reads a `.sheet.json` file: a plain grid of frames, and named ranges of them.
#include "sheets.h"

static bool check_rate(const sheet_reader *r, gft_json_value owner, float rate) {
    return (rate >= 0.001f && rate <= 1000) ||
           sheet_fail(r, gft_json->member(owner, "rate"),
                      "%g is out of range; give from 0.001 to 1000 frames a second", (double)rate);
}

// The margin after the last frame may be missing.
static uint32_t count_along(const sheet_grid_keys *keys, uint32_t length, uint32_t size) {
    return length < keys->margin + size
               ? 0
               : (length - keys->margin + keys->padding) / (size + keys->padding);
}

static bool make_frames(sheet_reader *r, const sheet_grid_keys *keys) {
    const gft_json_value node = gft_json->member(r->root, "grid");
    const uint32_t width = keys->grid[0], height = keys->grid[1];
    const uint32_t columns = width ? count_along(keys, r->image->width, width) : 0,
                   rows = height ? count_along(keys, r->image->height, height) : 0;
    if (!columns || !rows) {
        return sheet_fail(r, node,
                          "no frame of %u by %u fits in the image, which is %u by %u; give a "
                          "frame's size in pixels, as in \"grid\": [16, 16]",
                          width, height, r->image->width, r->image->height);
    }
    if (!sheet_make_frames(r, node, (uint64_t)columns * rows)) {
        return false;
    }
    for (uint32_t i = 0; i < r->frame_count; i++) {
        const uint32_t x = keys->margin + i % columns * (width + keys->padding),
                       y = keys->margin + i / columns * (height + keys->padding);
        r->frames[i] =
            (gft_sprite_frame){.region = {(float)x, (float)y, (float)width, (float)height},
                               .size = {(float)width, (float)height}};
        r->seconds[i] = 1 / keys->rate;
    }
    return true;
}

static bool read_number(const sheet_reader *r, gft_json_value node, uint32_t *number) {
    return gft_json->read(&r->json, node, gft_type_of(uint32_t), number, &r->load->error);
}

static bool read_keys(const sheet_reader *r, gft_json_value node, sheet_clip_keys *keys) {
    const gft_json_value first = gft_json->first(node);
    if (gft_json->kind(node) == GFT_JSON_NUMBER) {
        return read_number(r, node, &keys->from) && read_number(r, node, &keys->to);
    }
    if (gft_json->kind(node) == GFT_JSON_ARRAY) {
        return gft_json->count(node) == 2
                   ? read_number(r, first, &keys->from) &&
                         read_number(r, gft_json->next(first), &keys->to)
                   : sheet_fail(r, node,
                                "a range is [from, to]; for a list, write {\"frames\": [...]}");
    }
    if (!gft_json->read(&r->json, node, gft_type_of(sheet_clip_keys), keys, &r->load->error)) {
        return false;
    }
    keys->to = gft_json->member(node, "to") ? keys->to : keys->from;
    const bool has_range = gft_json->member(node, "from") || gft_json->member(node, "to");
    if (has_range == (keys->frames.count > 0)) {
        return sheet_fail(r, node,
                          "give the clip either \"from\" and \"to\", or a list of \"frames\"");
    }
    return !gft_json->member(node, "rate") || check_rate(r, node, keys->rate);
}

static bool check_frame(const sheet_reader *r, gft_json_value node, uint32_t frame) {
    return frame < r->frame_count ||
           sheet_fail(r, node, "there is no frame %u; the grid has 0 to %u", frame,
                      r->frame_count - 1);
}

static bool read_clip(sheet_reader *r, gft_json_value node) {
    sheet_clip_keys keys = gft_defaults(sheet_clip_keys);
    bool read = read_keys(r, node, &keys) && check_frame(r, node, keys.to);
    for (uint32_t i = 0; read && i < keys.frames.count; i++) {
        read = check_frame(r, node, keys.frames.items[i]);
    }
    if (read && keys.from > keys.to) {
        return sheet_fail(r, node,
                          "it ends before it begins; swap the two, and for playing "
                          "backwards write \"direction\": \"reverse\"");
    }
    return read && sheet_add_clip(
                       r, node,
                       &(sheet_range){gft_names->intern(gft_json->key(node)), keys.from,
                                      keys.frames.count ? keys.frames.count - 1 : keys.to,
                                      keys.frames.count ? keys.frames.items : NULL, keys.direction,
                                      keys.repeat, keys.rate > 0 ? 1 / keys.rate : 0});
}

bool grid_read(sheet_reader *r, const sheet_grid_keys *keys) {
    if (keys->clips && gft_json->kind(keys->clips) != GFT_JSON_OBJECT) {
        return sheet_fail(r, keys->clips, "this must be an object, such as {\"run\": [0, 5]}");
    }
    bool read = check_rate(r, r->root, keys->rate) && make_frames(r, keys) &&
                sheet_make_clips(r, keys->clips, gft_json->count(keys->clips));
    for (gft_json_value clip = gft_json->first(keys->clips); read && clip;
         clip = gft_json->next(clip)) {
        read = read_clip(r, clip);
    }
    return read;
}
