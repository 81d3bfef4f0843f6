// Builds a sheet's frames and clips, within the limits.
#include "sheets.h"

bool sheet_fail(const sheet_reader *r, gft_json_value node, const char *format, ...) {
    gft_error *error = &r->load->error;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return gft_json->locate(r->json.document, node ? node : r->root, error);
}

bool sheet_make_frames(sheet_reader *r, gft_json_value node, uint64_t count) {
    if (count == 0 || count > SHEET_MAX_FRAMES) {
        return sheet_fail(r, node, "the sheet has %llu frames; it needs from 1 to %d",
                          (unsigned long long)count, SHEET_MAX_FRAMES);
    }
    r->frame_count = (uint32_t)count;
    r->frames = gft_new(r->load->allocator, gft_sprite_frame, r->frame_count);
    r->seconds = gft_new(r->load->scratch, float, r->frame_count);
    return (r->frames && r->seconds) || gft_fail(&r->load->error, "out of memory");
}

bool sheet_make_clips(sheet_reader *r, gft_json_value node, uint32_t count) {
    if (count > SHEET_MAX_CLIPS) {
        return sheet_fail(r, node, "the sheet has %u clips, and the limit is %d; divide it", count,
                          SHEET_MAX_CLIPS);
    }
    r->clips = gft_new(r->load->allocator, gft_sprite_clip, count ? count : 1);
    return r->clips || gft_fail(&r->load->error, "out of memory");
}

static bool bounces(const sheet_range *range) {
    return range->direction >= SHEET_DIRECTION_PINGPONG && range->from < range->to;
}

// A ping-pong shows the frame at which it turns only once.
static uint64_t count_keys(const sheet_range *range) {
    const uint64_t length = range->to - range->from + 1;
    return !bounces(range) ? length * (range->repeat ? range->repeat : 1)
           : range->repeat ? (length - 1) * range->repeat + 1
                           : (length - 1) * 2;
}

static uint32_t frame_at(const sheet_range *range, uint32_t key) {
    const uint32_t last = range->to - range->from;
    const uint32_t place = key % (bounces(range) ? 2 * last : last + 1);
    const uint32_t along = place > last ? 2 * last - place : place;
    const bool is_reversed = range->direction == SHEET_DIRECTION_REVERSE ||
                             range->direction == SHEET_DIRECTION_PINGPONG_REVERSE;
    const uint32_t at = is_reversed ? range->to - along : range->from + along;
    return range->list ? range->list[at] : at;
}

static void warn_of_namesake(const sheet_reader *r, gft_json_value node, gft_name name) {
    for (uint32_t i = 0; i < r->clip_count; i++) {
        if (r->clips[i].name.text == name.text) {
            gft_error warning;
            gft_fail(&warning,
                     "an earlier clip is also called \"%s\"; rename one, or play this as \"#%u\"",
                     gft_name_text(name), r->clip_count);
            gft_json->locate(r->json.document, node, &warning);
            gft_resource->warn(r->load, warning.message);
            return;
        }
    }
}

bool sheet_add_clip(sheet_reader *r, gft_json_value node, const sheet_range *range) {
    const uint64_t count = count_keys(range);
    if (count > SHEET_MAX_KEYS - r->key_count) {
        return sheet_fail(r, node, "the clips play more than %d frames in all; repeat them less",
                          SHEET_MAX_KEYS);
    }
    gft_sprite_key *keys = gft_new(r->load->allocator, gft_sprite_key, (size_t)count);
    if (!keys) {
        return gft_fail(&r->load->error, "out of memory");
    }
    double until = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t frame = frame_at(range, i);
        until += (double)(range->seconds > 0 ? range->seconds : r->seconds[frame]);
        keys[i] = (gft_sprite_key){frame, (float)until};
    }
    warn_of_namesake(r, node, range->name);
    r->key_count += (uint32_t)count;
    r->clips[r->clip_count++] = (gft_sprite_clip){
        .name = range->name.text ? range->name : gft_names->intern("unnamed"),
        .keys = keys,
        .key_count = (uint32_t)count,
        .duration = (float)until,
        .last_frame = keys[bounces(range) && !range->repeat ? 0 : count - 1].frame,
        .ends = range->repeat > 0};
    return true;
}
