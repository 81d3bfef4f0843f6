// Cuts a repeating or nine-sliced sprite into quads. Each axis is cut into spans by itself, and
// each pair of spans is a quad. Only those in sight are visited.
#include "patches.h"

// Along each axis. With more copies in sight, they are drawn twice as large, until they fit.
enum { MAX_COPIES = 1024 };

// A stretch of the sprite along one axis, and the stretch of its untrimmed frame that it shows.
typedef struct span {
    float from, to;
    float first, last;
} span;

// What is known of the sprite along one axis.
typedef struct axis {
    float start, length; // in the entity's space
    float seen_from, seen_to;
    float frame;                // its untrimmed size
    float kept_from, kept_size; // the part that trimming has left
    float source;               // where that is in the image
    float near_border, far_border;
    float offset;
    bool repeats, is_endless;
    uint32_t count;
    span spans[MAX_COPIES + 4];
} axis;

// Keeps what is in sight and has not been trimmed away, with `first` and `last` in the image.
static void add_span(axis *a, span whole) {
    const float scale = (whole.to - whole.from) / (whole.last - whole.first);
    const float first = gft_max(whole.first, a->kept_from),
                last = gft_min(whole.last, a->kept_from + a->kept_size);
    if (first < last && whole.from < whole.to && whole.to > a->seen_from &&
        whole.from < a->seen_to && a->count < GFT_COUNT(a->spans)) {
        a->spans[a->count++] = (span){
            whole.from + (first - whole.first) * scale, whole.to - (whole.last - last) * scale,
            first - a->kept_from + a->source, last - a->kept_from + a->source};
    }
}

// The copies begin at `anchor`, and those at the ends of `whole` are cut short.
static void add_copies(axis *a, span whole, float anchor) {
    const float from = gft_max(whole.from, a->seen_from), to = gft_min(whole.to, a->seen_to);
    const float pixels = whole.last - whole.first;
    if (!(pixels > 0 && from < to) || !isfinite(to - from)) {
        return;
    }
    float scale = 1;
    while (to - from > MAX_COPIES * pixels * scale) {
        scale *= 2;
    }
    const float period = pixels * scale, before = floorf((from - anchor) / period);
    for (uint32_t i = 0; i <= MAX_COPIES && anchor + (before + (float)i) * period < to; i++) {
        const float start = anchor + (before + (float)i) * period,
                    end = anchor + (before + (float)i + 1) * period;
        const float shown_from = gft_max(start, whole.from), shown_to = gft_min(end, whole.to);
        add_span(a, (span){shown_from, shown_to, whole.first + (shown_from - start) / scale,
                           whole.last - (end - shown_to) / scale});
    }
}

// Borders that are too wide for the sprite shrink together.
static void cut(axis *a) {
    const float near_border = gft_clamp(a->near_border, 0, a->frame),
                far_border = gft_clamp(a->far_border, 0, a->frame - near_border);
    const float fit =
        near_border + far_border > a->length ? a->length / (near_border + far_border) : 1;
    const float end = a->start + a->length;
    const span middle = {a->is_endless ? -INFINITY : a->start + near_border * fit,
                         a->is_endless ? INFINITY : end - far_border * fit, near_border,
                         a->frame - far_border};
    a->count = 0;
    add_span(a, (span){a->start, middle.from, 0, middle.first});
    if (a->repeats) {
        add_copies(a, middle, a->start + near_border * fit + a->offset);
    } else {
        add_span(a, middle);
    }
    add_span(a, (span){middle.to, end, middle.last, a->frame});
}

// The clip's bounds in the space that `at` leads from.
static sides find_seen(const transform_2d *at, gft_rect clip) {
    const float inverse = 1 / (at->across.x * at->down.y - at->across.y * at->down.x);
    sides seen = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int corner = 0; corner < 4 && isfinite(inverse); corner++) {
        const gft_vec2 p = {clip.x + (corner & 1 ? clip.width + 1 : -1) - at->origin.x,
                            clip.y + (corner & 2 ? clip.height + 1 : -1) - at->origin.y};
        const float x = (p.x * at->down.y - p.y * at->down.x) * inverse,
                    y = (p.y * at->across.x - p.x * at->across.y) * inverse;
        seen = (sides){gft_min(seen.left, x), gft_min(seen.top, y), gft_max(seen.right, x),
                       gft_max(seen.bottom, y)};
    }
    return seen;
}

// A flip mirrors the sprite about the middle of its rectangle.
static transform_2d flipped(const placed_sprite *placed, gft_rect rect) {
    const bool flip_x = placed->sprite->flip_x, flip_y = placed->sprite->flip_y;
    return (transform_2d){transform_point(&placed->at, flip_x ? 2 * rect.x + rect.width : 0,
                                          flip_y ? 2 * rect.y + rect.height : 0),
                          gft_vec2_scale(placed->at.across, flip_x ? -1 : 1),
                          gft_vec2_scale(placed->at.down, flip_y ? -1 : 1)};
}

// Sets all but the spans, which are too many to clear for each sprite.
static void describe(axis *a, bool is_y, const gft_sprite_frame *frame, gft_rect rect, sides seen) {
    a->start = is_y ? rect.y : rect.x;
    a->length = is_y ? rect.height : rect.width;
    a->seen_from = is_y ? seen.top : seen.left;
    a->seen_to = is_y ? seen.bottom : seen.right;
    a->frame = is_y ? frame->size.y : frame->size.x;
    a->kept_from = is_y ? frame->offset.y : frame->offset.x;
    a->kept_size = is_y ? frame->region.height : frame->region.width;
    a->source = is_y ? frame->region.y : frame->region.x;
}

static void choose_cuts(axis *a, bool is_y, const gft_nine_slice *slices,
                        const gft_repeat *repeat) {
    const gft_repeat pattern = repeat && !slices ? *repeat : gft_defaults(gft_repeat);
    a->near_border = !slices ? 0 : is_y ? slices->top : slices->left;
    a->far_border = !slices ? 0 : is_y ? slices->bottom : slices->right;
    a->repeats = repeat != NULL;
    a->offset = is_y ? pattern.offset.y : pattern.offset.x;
    a->is_endless = is_y ? pattern.endless_y : pattern.endless_x;
}

void patches_add(quad_list *list, const placed_sprite *placed, const gft_nine_slice *slices,
                 const gft_repeat *repeat) {
    const gft_sprite *sprite = placed->sprite;
    const gft_rect rect = gft_sprite_rect(sprite, &placed->frame);
    const transform_2d at = flipped(placed, rect);
    const sides seen = find_seen(&at, list->clip);
    axis axes[2];
    for (int i = 0; i < 2; i++) {
        describe(&axes[i], i == 1, &placed->frame, rect, seen);
        choose_cuts(&axes[i], i == 1, slices, repeat);
        cut(&axes[i]);
    }
    for (const span *y = axes[1].spans; y < axes[1].spans + axes[1].count; y++) {
        for (const span *x = axes[0].spans; x < axes[0].spans + axes[0].count; x++) {
            gft_quad quad =
                quads_tile(list, &at, (sides){x->from, y->from, x->to, y->to}, sprite->pixel_exact);
            quad.thickness = HARD_EDGES;
            quad.color = placed->color;
            quad.region = (gft_rect){x->first, y->first, x->last - x->first, y->last - y->first};
            quads_add_image(list, quad, sprite->image, sprite->pixel_exact);
        }
    }
}
