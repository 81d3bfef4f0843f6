// Reads sprite sheets: JSON files that name an image, and give it frames and clips. Each of the
// folder's files calls only those that are listed before it here.
#ifndef IMAGE_SHEETS_H
#define IMAGE_SHEETS_H

#include <graft/json.h>
#include <graft/sprite_sheet.h>

enum { SHEET_MAX_FRAMES = 65536, SHEET_MAX_CLIPS = 4096, SHEET_MAX_KEYS = 1 << 20 };

// The order in which a clip goes through its frames, by Aseprite's names.
GFT_ENUM(sheet_direction,
    SHEET_DIRECTION_FORWARD, SHEET_DIRECTION_REVERSE, SHEET_DIRECTION_PINGPONG,
    SHEET_DIRECTION_PINGPONG_REVERSE);

// A sheet while it is being read. A call that returns false has written the load's error.
typedef struct sheet_reader {
    gft_load *load;
    gft_json_reader json;
    gft_json_value root;
    const gft_image_data *image;
    gft_sprite_frame *frames;
    float *seconds; // for each frame
    gft_sprite_clip *clips;
    uint32_t frame_count;
    uint32_t clip_count;
    uint32_t key_count; // of all clips
} sheet_reader;

// A clip as a file gives it.
typedef struct sheet_range {
    gft_name name;
    uint32_t from, to;
    const uint32_t *list; // if not NULL, `from` and `to` are places in this list of frames
    sheet_direction direction;
    uint32_t repeat; // how many passes it makes, each way counting as one; 0 loops
    float seconds;   // of each frame; 0 is the frames' own
} sheet_range;

// building.c

// Fails with this message, at the node's place in the file.
GFT_PRINTF(3, 4)
bool sheet_fail(const sheet_reader *r, gft_json_value node, const char *format, ...);
// Makes room for blank frames, and for clips. `node` is blamed if they are too many or too few.
bool sheet_make_frames(sheet_reader *r, gft_json_value node, uint64_t count);
bool sheet_make_clips(sheet_reader *r, gft_json_value node, uint32_t count);
// The range's frames exist.
bool sheet_add_clip(sheet_reader *r, gft_json_value node, const sheet_range *range);

// aseprite.c

// Writes the path of the image, as the file gives it or as Aseprite would have named it.
bool aseprite_image_path(const sheet_reader *r, gft_path *path);
bool aseprite_read(sheet_reader *r);

// grid.c

GFT_STRUCT(sheet_clip_keys,
    (uint32_t, from) help("The first frame, counting from 0 along the rows"),
    (uint32_t, to) help("The last frame; by default the first"),
    (array(uint32_t), frames) help("Any frames in any order, in place of `from` and `to`"),
    (float, rate) help("Frames a second; by default the sheet's") range(0, INFINITY),
    (sheet_direction, direction) help("The order in which the frames are played"),
    (uint32_t, repeat) help("How many times it plays, and then ends; 0 lets it loop"));

GFT_STRUCT(sheet_grid_keys,
    (gft_name, image) help("The path of the image"),
    (fixed(uint16_t, 2), grid) help("The width and the height of a frame, in pixels"),
    (uint16_t, margin) help("The pixels around the whole grid"),
    (uint16_t, padding) help("The pixels between two frames"),
    (float, rate, 10) help("Frames a second") range(0, INFINITY),
    (gft_json_value, clips) help("By name: a frame, [from, to], or an object")
        schema({"type": "object", "additionalProperties": {"anyOf": [{"type": "integer"},
            {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2},
            {"$ref": "#/definitions/sheet_clip_keys"}]}}));

bool grid_read(sheet_reader *r, const sheet_grid_keys *keys);

// loader.c

void sheets_attach(void);

#endif
