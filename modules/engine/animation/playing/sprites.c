// Sets each animated sprite's frame. Frames cannot be mixed, so the newest playback shows, of the
// highest layer that has half its weight or more, and of a blend its heaviest clip.
#include "playing.h"

// A sum of steps may fall just short of the moment at which a frame is due.
#define TOLERANCE 1e-4f

static uint32_t frame_at(const gft_sprite_clip *clip, float time, bool loop) {
    time += TOLERANCE;
    if (time >= clip->duration) {
        return loop && !clip->ends ? clip->keys[0].frame : clip->last_frame;
    }
    uint32_t low = 0, high = clip->key_count - 1;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (time < clip->keys[middle].until) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return clip->keys[low].frame;
}

// It leaves the frame alone if the layer plays nothing.
static void show_layer(const character *who, const machine_layer *layer, gft_sprite *sprite) {
    const gft_animator *animator = who->animator;
    const gft_playback *newest = playback_newest(animator, layer->name);
    gft_playback playback =
        newest ? *newest
               : playback_begin(who, layer, layer->name.text ? (gft_name){0} : animator->clip);
    playback.time = layer->name.text ? playback.time : animator->time;
    motion played;
    motion_find(who, layer, &playback, playback.at, &played);
    const motion_clip *heaviest = NULL;
    for (const motion_clip *clip = played.clips; clip < played.clips + played.count; clip++) {
        heaviest = clip->frames && (!heaviest || clip->weight > heaviest->weight) ? clip : heaviest;
    }
    if (heaviest) {
        const float time = motion_wrap(&played, playback.loop && !played.ends, playback.time);
        sprite->frame = (int)frame_at(heaviest->frames, motion_clip_time(&played, heaviest, time),
                                      playback.loop);
    }
}

static void show_block(const gft_block *block, bool only_new) {
    const gft_animator *animators = gft_column(block, gft_animator, 0);
    gft_sprite *sprites = gft_column(block, gft_sprite, 1);
    for (uint32_t row = 0; row < block->count; row++) {
        const gft_animator *animator = &animators[row];
        character who;
        if ((only_new && animator->playing.count) ||
            !character_open_to_play(&who, block->entities[row], animator) || !who.sheet) {
            continue;
        }
        for (const machine_layer *layer = who.machine->layers;
             layer < who.machine->layers + who.machine->layer_count; layer++) {
            if (machine_evaluate(layer->weight, animator) >= 0.5f) {
                show_layer(&who, layer, &sprites[row]);
            }
        }
    }
}

void sprites_show(bool only_new) {
    const gft_term terms[] = {GFT_TERM(READ, gft_animator), GFT_TERM(WRITE, gft_sprite),
                              GFT_TERM(WITHOUT, gft_drawable)};
    const gft_query query = gft_ecs->query(terms, GFT_COUNT(terms));
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        show_block(&block, only_new);
    }
}
