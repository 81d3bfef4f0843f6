// Puts the frame's sprites, texts and calls in order, and has them painted.
#include "compose.h"

#include "atlas.h"
#include "commands.h"
#include "tessellate.h"

#include <graft/scene.h>
#include <graft/sort.h>

enum { SMALLEST_LARGEST_GLYPH = 16, LAYER_LIMIT = 1 << 23 };

// In their order within a layer.
typedef enum thing_kind { THING_SPRITE, THING_TEXT, THING_CALL } thing_kind;

typedef struct thing {
    thing_kind kind;
    union {
        const gft_sprite *sprite;
        const gft_text *text;
        const draw_command *command;
    };
    union {
        const gft_affine *place;
        const draw_sheet *sheet;
    };
} thing;

typedef struct pile {
    GFT_ARRAY(thing) things;
    GFT_ARRAY(gft_sort_item) order;
    bool starved;
} pile;

// `rank` has 38 bits, and decides within a layer and a kind.
static void add(pile *all, thing one, int layer, uint64_t rank) {
    const int kept = layer < -LAYER_LIMIT  ? -LAYER_LIMIT
                     : layer < LAYER_LIMIT ? layer
                                           : LAYER_LIMIT - 1;
    const uint64_t key = (uint64_t)(kept + LAYER_LIMIT) << 40 | (uint64_t)one.kind << 38 | rank;
    all->starved |= !gft_array_push(&all->things, one) ||
                    !gft_array_push(&all->order, (gft_sort_item){key, all->things.count - 1});
}

// The sprites of one image lie together. Ids break ties, since rows move as entities come and go.
static uint64_t rank_of(gft_handle source, gft_entity entity) {
    return (uint64_t)(source.index & 0x3fff) << 24 | (entity.index & 0xffffff);
}

static void add_entities(pile *all, thing_kind kind, const gft_type *const *type) {
    const gft_term terms[] = {{type, GFT_ACCESS_READ}, GFT_TERM(READ, gft_world_transform)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_world_transform *places = gft_column(&block, gft_world_transform, 1);
        const gft_sprite *sprites = kind == THING_SPRITE ? gft_column(&block, gft_sprite, 0) : NULL;
        const gft_text *texts = sprites ? NULL : gft_column(&block, gft_text, 0);
        for (uint32_t i = 0; i < block.count; i++) {
            if (sprites && !sprites[i].hidden) {
                add(all, (thing){kind, .sprite = &sprites[i], .place = &places[i].matrix},
                    sprites[i].layer, rank_of(gft_handle_of(sprites[i].image), block.entities[i]));
            } else if (texts && !texts[i].hidden) {
                add(all, (thing){kind, .text = &texts[i], .place = &places[i].matrix},
                    texts[i].layer, rank_of(gft_handle_of(texts[i].font), block.entities[i]));
            }
        }
    }
}

static void add_calls(pile *all) {
    for (uint32_t number = 0; number < drawing->sheets.count; number++) {
        const draw_sheet *sheet = &drawing->sheets.items[number];
        const uint32_t count = calls_are_current(number) ? sheet->commands.count : 0;
        all->starved |= count && sheet->starved;
        for (uint32_t i = 0; i < count; i++) {
            const draw_command *command = &sheet->commands.items[i];
            add(all, (thing){THING_CALL, .command = command, .sheet = sheet}, command->layer, 0);
        }
    }
}

// Returns the backdrop.
static gft_color paint_canvas(easel *on) {
    const gft_rect all = on->canvas.planes[GFT_PLANE_WINDOW].visible;
    const gft_rect in = on->canvas.planes[GFT_PLANE_FIXED].visible;
    const float right = in.x + in.width, bottom = in.y + in.height;
    const gft_rect bars[] = {{0, 0, all.width, in.y},
                             {0, bottom, all.width, all.height - bottom},
                             {0, in.y, in.x, in.height},
                             {right, in.y, all.width - right, in.height}};
    const placing pixels = {{0, 0}, {1, 0}, {0, 1}};
    on->list.clip = all;
    for (size_t i = 0; i < GFT_COUNT(bars); i++) {
        quads_add(&on->list, placing_quad(&pixels, bars[i], on->canvas.bars), NULL);
    }
    if (on->canvas.background.a >= 1) {
        return on->canvas.background;
    }
    quads_add(&on->list, placing_quad(&pixels, in, on->canvas.background), NULL);
    return (gft_color){0};
}

static gft_color paint_all(easel *on, const pile *all, const gft_sort_item *order) {
    on->list.quads.count = on->list.batches.count = 0;
    const gft_color backdrop = paint_canvas(on);
    for (uint32_t i = 0; order && i < all->order.count; i++) {
        const thing *one = &all->things.items[order[i].value];
        if (one->kind == THING_SPRITE) {
            paint_sprite(on, one->sprite, one->place);
        } else if (one->kind == THING_TEXT) {
            paint_text(on, one->text, one->place);
        } else {
            paint_call(on, one->command, one->sheet);
        }
    }
    return backdrop;
}

const gft_draw_list *compose(uint32_t width, uint32_t height, const float *view_projection) {
    static const gft_draw_list nothing = {.complete = false};
    const gft_allocator frame = gft_memory->frame();
    drawing->picture = (gft_vec2){(float)width, (float)height};
    pile all = {.things.allocator = frame, .order.allocator = frame};
    easel on = {.list = {.quads.allocator = frame,
                         .batches.allocator = frame,
                         .largest_glyph = GLYPH_MAX_SIZE},
                .canvas = canvas_fit_to(drawing->picture),
                .view_projection = view_projection};
    gft_draw_list *result = gft_new(frame, gft_draw_list, 1);
    if (!result || !gft_array_reserve(&on.list.quads, drawing->quad_count)) {
        drawing->quad_count = 0;
        return &nothing;
    }
    add_entities(&all, THING_SPRITE, &gft_type_of(gft_sprite));
    add_entities(&all, THING_TEXT, &gft_type_of(gft_text));
    add_calls(&all);
    gft_sort_item *spare = gft_allocate(frame, (all.order.count + 1) * sizeof *spare, 0);
    const gft_sort_item *order = spare ? gft_sort(all.order.items, spare, all.order.count) : NULL;
    gft_color backdrop = paint_all(&on, &all, order);
    // First the glyphs of earlier frames make room, and then the largest of this one shrink.
    for (int largest = GLYPH_MAX_SIZE; drawing->atlas.full && largest >= SMALLEST_LARGEST_GLYPH;
         largest /= 2) {
        atlas_clear();
        on.list.largest_glyph = (float)largest;
        backdrop = paint_all(&on, &all, order);
    }
    drawing->quad_count = on.list.quads.count;
    *result = (gft_draw_list){.quads = on.list.quads.items,
                              .batches = on.list.batches.items,
                              .quad_count = on.list.quads.count,
                              .batch_count = on.list.batches.count,
                              .backdrop = backdrop,
                              .glyphs = drawing->atlas.pixels.items,
                              .glyph_rows = drawing->atlas.rows,
                              .glyph_version = drawing->atlas.version,
                              .complete = spare && !all.starved && !on.list.starved &&
                                          !drawing->atlas.full};
    return result;
}
