// Sprite sheets. The JSON file that Aseprite exports, or a `.sheet.json` grid, loads as a gft_image
// that has frames and clips:
//
//     "sprite": {"image": "hero.json"}, "animator": {"clip": "Run"}
#ifndef GRAFT_SPRITE_SHEET_H
#define GRAFT_SPRITE_SHEET_H

#include <graft/draw.h>

// One frame of a sheet, in the image's pixels.
typedef struct gft_sprite_frame {
    gft_rect region; // of the image; of no size if the frame is blank
    gft_vec2 offset; // of the region within the frame, if that has been trimmed
    gft_vec2 size;   // of the frame before it was trimmed
    GFT_SPARE(1);
} gft_sprite_frame;

// One frame's turn in a clip.
typedef struct gft_sprite_key {
    uint32_t frame; // an index into gft_sprite_sheet.frames
    float until;    // the seconds into the clip at which the next one begins
} gft_sprite_key;

// A named sequence of frames: one of Aseprite's tags, or a range of a grid.
typedef struct gft_sprite_clip {
    gft_name name;
    const gft_sprite_key *keys; // in the order of play, with its direction and repeats worked in
    uint32_t key_count;         // at least 1
    float duration;             // in seconds
    uint32_t last_frame;        // that it holds when it has ended
    bool ends;                  // it has a number of repeats, and so never loops
    GFT_SPARE(1);
} gft_sprite_clip;

// An image's frames and clips, of each of which there is at least one. It belongs to the image's
// resource, and is valid until the frame ends.
struct gft_sprite_sheet {
    const gft_sprite_frame *frames;
    const gft_sprite_clip *clips;
    uint32_t frame_count;
    uint32_t clip_count;
};

// The part of `image` that a sprite shows, by its `frame` and `region`. `image` is the data of the
// sprite's image, or NULL if it has none. Any thread.
static inline gft_sprite_frame gft_sprite_frame_of(const gft_sprite *sprite,
                                                   const gft_image_data *image) {
    const uint32_t number = sprite->frame > 0 ? (uint32_t)sprite->frame : 0;
    const float width = image ? (float)image->width : 0;
    gft_rect region = sprite->region;
    if (region.width == 0 && region.height == 0) {
        if (image && image->sheet) {
            const uint32_t last = image->sheet->frame_count - 1;
            return image->sheet->frames[number < last ? number : last];
        }
        region = GFT_VALUE(gft_rect, 0, 0, width, image ? (float)image->height : 0);
    }
    // Frames run to the image's right edge, and go on from the region's own x in the row below.
    if (number) {
        const uint32_t columns = (uint32_t)gft_clamp((width - region.x) / region.width, 1, 1e6f);
        const uint32_t row = number / columns;
        region.x += (float)(number % columns) * region.width;
        region.y += (float)row * region.height;
    }
    return GFT_VALUE(gft_sprite_frame, region, {0, 0}, {region.width, region.height}, {0});
}

// The rectangle that a sprite takes up in its entity's own space, when it shows this frame. Any
// thread.
static inline gft_rect gft_sprite_rect(const gft_sprite *sprite, const gft_sprite_frame *frame) {
    const gft_vec2 size = sprite->size.x != 0 || sprite->size.y != 0 ? sprite->size : frame->size;
    return GFT_VALUE(gft_rect, -sprite->pivot.x * size.x, -sprite->pivot.y * size.y, size.x,
                     size.y);
}

#endif
