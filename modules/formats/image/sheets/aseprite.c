// Reads the JSON file of Aseprite's Export Sprite Sheet, with its frames as a hash or as an array.
#include "sheets.h"

#include <ctype.h>
#include <stdlib.h>

enum { USUAL_MILLISECONDS = 100 };

GFT_STRUCT(aseprite_box, (uint16_t, x), (uint16_t, y), (uint16_t, w), (uint16_t, h));

GFT_STRUCT(aseprite_frame,
    (aseprite_box, frame),
    (bool, rotated),
    (aseprite_box, spriteSourceSize),
    (aseprite_box, sourceSize),
    (uint32_t, duration, USUAL_MILLISECONDS));

GFT_STRUCT(aseprite_tag,
    (gft_name, name),
    (uint32_t, from),
    (uint32_t, to),
    (sheet_direction, direction),
    (gft_json_value, repeat));

static gft_json_value meta(const sheet_reader *r, const char *key) {
    return gft_json->member(gft_json->member(r->root, "meta"), key);
}

// Older versions write the absolute path on the artist's machine.
bool aseprite_image_path(const sheet_reader *r, gft_path *path) {
    const char *given = gft_json->text(meta(r, "image"));
    const char *own = gft_path_name(r->load->path), *dot = strrchr(own, '.');
    if (!given || !*given) {
        (void)snprintf(path->text, sizeof path->text, "%.*s.png",
                       (int)(dot ? (size_t)(dot - own) : strlen(own)), own);
        return true;
    }
    const bool is_absolute = given[0] == '/' || given[0] == '\\' || given[1] == ':';
    for (const char *c = given; is_absolute && *c; c++) {
        given = *c == '/' || *c == '\\' ? c + 1 : given;
    }
    return (size_t)snprintf(path->text, sizeof path->text, "%s", given) < sizeof path->text ||
           sheet_fail(r, meta(r, "image"), "the image's path is too long");
}

// What the names of the frames say of their numbers, as "hero 12.aseprite" does.
typedef struct frame_name {
    const char *text;
    size_t start, end; // of its last run of digits
    uint32_t number;   // UINT32_MAX if it has none
} frame_name;

static frame_name name_of(gft_json_value frame) {
    const char *key = gft_json->key(frame);
    const char *text = key ? key : gft_json->text(gft_json->member(frame, "filename"));
    frame_name name = {.text = text ? text : "", .number = UINT32_MAX};
    for (name.end = strlen(name.text);
         name.end && !isdigit((unsigned char)name.text[name.end - 1]);) {
        name.end--;
    }
    for (name.start = name.end; name.start && isdigit((unsigned char)name.text[name.start - 1]);) {
        name.start--;
    }
    if (name.start < name.end && name.end - name.start <= 5) {
        name.number = (uint32_t)strtoul(name.text + name.start, NULL, 10);
    }
    return name;
}

static bool follows(frame_name before, frame_name name) {
    return name.number != UINT32_MAX && before.number < name.number && before.start == name.start &&
           strncmp(before.text, name.text, name.start) == 0 &&
           strcmp(before.text + before.end, name.text + name.end) == 0;
}

static uint32_t last_tagged_frame(const sheet_reader *r) {
    uint32_t last = 0;
    for (gft_json_value tag = gft_json->first(meta(r, "frameTags")); tag;
         tag = gft_json->next(tag)) {
        uint32_t to = 0;
        gft_json_value node = gft_json->member(tag, "to");
        gft_error ignored; // reading the tag reports it
        if (node && gft_json->read(&r->json, node, gft_type_of(uint32_t), &to, &ignored)) {
            last = to > last ? to : last;
        }
    }
    return last;
}

// With "Ignore Empty", blank frames are left out, but the tags still count them. Returns how many
// frames there were, if their names show that some are missing, and otherwise 0.
static uint32_t count_with_blanks(const sheet_reader *r, gft_json_value frames) {
    const frame_name first = name_of(gft_json->first(frames));
    frame_name last = first;
    for (gft_json_value frame = gft_json->next(gft_json->first(frames)); frame;
         frame = gft_json->next(frame)) {
        const frame_name name = name_of(frame);
        if (!follows(last, name)) {
            return 0;
        }
        last = name;
    }
    const uint32_t count = gft_json->count(frames), tagged = last_tagged_frame(r);
    const bool lacks_some = last.number - first.number + 1 > count || tagged >= count;
    return gft_json->count(meta(r, "frameTags")) && last.number != UINT32_MAX && lacks_some
               ? (tagged > last.number && tagged < UINT32_MAX ? tagged : last.number) + 1
               : 0;
}

// The inner padding is within `frame`, and the file does not say how wide it is.
static bool read_frame(sheet_reader *r, gft_json_value node, uint32_t index) {
    aseprite_frame keys = gft_defaults(aseprite_frame);
    if (!gft_json->read(&r->json, node, gft_type_of(aseprite_frame), &keys, &r->load->error)) {
        return false;
    }
    const aseprite_box box = keys.frame;
    const aseprite_box kept = keys.spriteSourceSize.w && keys.spriteSourceSize.h
                                  ? keys.spriteSourceSize
                                  : (aseprite_box){0, 0, box.w, box.h};
    const aseprite_box whole = keys.sourceSize.w && keys.sourceSize.h ? keys.sourceSize : kept;
    const int padding = (box.w - kept.w) / 2;
    if (!gft_json->member(node, "frame") || keys.rotated) {
        return sheet_fail(r, node,
                          keys.rotated ? "the frame is rotated; export it without rotation"
                                       : "it has no \"frame\"; export the sheet again");
    }
    if ((uint32_t)box.x + box.w > r->image->width || (uint32_t)box.y + box.h > r->image->height) {
        return sheet_fail(r, node,
                          "the frame reaches to %d, %d, but the image is %u by %u; export the "
                          "image and the JSON file together",
                          box.x + box.w, box.y + box.h, r->image->width, r->image->height);
    }
    const bool is_blank = box.w == 0 || box.h == 0;
    if (!is_blank &&
        (padding < 0 || box.w != kept.w + 2 * padding || box.h != kept.h + 2 * padding)) {
        return sheet_fail(r, node,
                          "the frame is %d by %d, which is not its \"spriteSourceSize\" with an "
                          "even padding; export the sheet again",
                          box.w, box.h);
    }
    r->frames[index] = (gft_sprite_frame){.offset = {kept.x, kept.y}, .size = {whole.w, whole.h}};
    if (!is_blank) {
        r->frames[index].region =
            (gft_rect){(float)(box.x + padding), (float)(box.y + padding), kept.w, kept.h};
    }
    r->seconds[index] = (float)(keys.duration ? keys.duration : 1) / 1000;
    return true;
}

// Each takes after the next frame that is there, or else after the last.
static void fill_blanks(sheet_reader *r) {
    gft_error warning;
    gft_fail(&warning, "some frames are left out, and are taken to be blank and to last as long as "
                       "a neighbour; export the sheet without Ignore Empty");
    gft_resource->warn(r->load, warning.message);
    uint32_t model = r->frame_count - 1;
    while (r->seconds[model] == 0) {
        model--;
    }
    for (uint32_t i = r->frame_count; i-- > 0;) {
        model = r->seconds[i] == 0 ? model : i;
        r->seconds[i] = r->seconds[model];
        r->frames[i].size = r->frames[model].size;
    }
}

// An export of several sprites or layers numbers the frames of each from the start, and so do its
// tags. The file does not say which of them a tag belongs to.
static void warn_of_several_sprites(const sheet_reader *r, gft_json_value frames) {
    const uint32_t first = name_of(gft_json->first(frames)).number, tagged = last_tagged_frame(r);
    uint32_t index = 0;
    for (gft_json_value frame = gft_json->first(frames); frame; frame = gft_json->next(frame)) {
        if (index++ > tagged && first != UINT32_MAX && name_of(frame).number == first &&
            gft_json->count(meta(r, "frameTags"))) {
            gft_resource->warn(r->load,
                               "it holds several sprites or layers, and its tags play only "
                               "the first; export each by itself, without Split Layers");
            return;
        }
    }
}

static bool read_frames(sheet_reader *r) {
    const gft_json_value frames = gft_json->member(r->root, "frames");
    const uint32_t numbered = gft_json->count(frames) ? count_with_blanks(r, frames) : 0;
    if (!sheet_make_frames(r, frames, numbered ? numbered : gft_json->count(frames))) {
        return false;
    }
    uint32_t index = 0;
    for (gft_json_value frame = gft_json->first(frames); frame; frame = gft_json->next(frame)) {
        if (!read_frame(r, frame, numbered ? name_of(frame).number : index++)) {
            return false;
        }
    }
    if (numbered) {
        fill_blanks(r);
    }
    warn_of_several_sprites(r, frames);
    return true;
}

// Aseprite writes this number as text.
static bool read_repeat(const sheet_reader *r, gft_json_value node, uint32_t *repeat) {
    const char *text = gft_json->text(node);
    if (!text) {
        return !node ||
               gft_json->read(&r->json, node, gft_type_of(uint32_t), repeat, &r->load->error);
    }
    const size_t digits = strspn(text, "0123456789");
    if (text[digits] || digits > 9) {
        return sheet_fail(r, node, "this is no number of repeats; write one, such as \"3\"");
    }
    *repeat = (uint32_t)strtoul(text, NULL, 10);
    return true;
}

static bool read_tag(sheet_reader *r, gft_json_value node) {
    aseprite_tag tag = gft_defaults(aseprite_tag);
    if (!gft_json->read(&r->json, node, gft_type_of(aseprite_tag), &tag, &r->load->error)) {
        return false;
    }
    if (tag.from > tag.to || tag.to >= r->frame_count) {
        return sheet_fail(r, node,
                          "the tag \"%s\" is from frame %u to %u, but the sheet has 0 to %u; "
                          "export all frames, without Ignore Empty",
                          gft_name_text(tag.name), tag.from, tag.to, r->frame_count - 1);
    }
    sheet_range range = {tag.name, tag.from, tag.to, .direction = tag.direction};
    return read_repeat(r, tag.repeat, &range.repeat) && sheet_add_clip(r, node, &range);
}

bool aseprite_read(sheet_reader *r) {
    const gft_json_value tags = meta(r, "frameTags");
    r->json.skip_unknown_keys = true;
    bool read = read_frames(r) && sheet_make_clips(r, tags, gft_json->count(tags));
    for (gft_json_value tag = gft_json->first(tags); read && tag; tag = gft_json->next(tag)) {
        read = read_tag(r, tag);
    }
    return read;
}
