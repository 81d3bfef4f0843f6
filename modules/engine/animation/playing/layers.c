// One step of an animator: in each layer, what begins to play, and the cross-fades.
#include "playing.h"

// In a layer. Past that, the faintest ends at once.
enum { MAX_PLAYBACKS = 8 };

// Its share goes to the latest of the same name, or else to the latest, so that old ones still
// fade.
static void drop_faintest_if_full(gft_animator *animator, gft_name layer) {
    gft_playback *all = animator->playing.items;
    uint32_t count = 0, faintest = 0;
    for (uint32_t i = 0; i < animator->playing.count; i++) {
        if (all[i].layer.text == layer.text) {
            faintest = count++ == 0 || all[i].share < all[faintest].share ? i : faintest;
        }
    }
    if (count < MAX_PLAYBACKS) {
        return;
    }
    const gft_playback dropped = all[faintest];
    gft_array_remove(&animator->playing, faintest);
    gft_playback *heir = playback_newest(animator, layer);
    for (uint32_t i = 0; i < animator->playing.count; i++) {
        heir = all[i].layer.text == layer.text && all[i].name.text == dropped.name.text ? &all[i]
                                                                                        : heir;
    }
    heir->share += dropped.share;
    heir->weight += dropped.weight;
}

// NULL if memory ran out, and then what was playing goes on.
static gft_playback *start(const character *who, gft_animator *animator, const machine_layer *layer,
                           gft_name name, float fade) {
    gft_playback playback = playback_begin(who, layer, name);
    if (playback_newest(animator, layer->name)) {
        playback.share = playback.weight = playback.last_weight = 0;
        playback.fade = fade;
    }
    if (!gft_array_reserve(&animator->playing, (size_t)animator->playing.count + 1)) {
        animation_report(1, "a clip cannot begin: out of memory");
        return NULL;
    }
    drop_faintest_if_full(animator, layer->name);
    animator->playing.items[animator->playing.count++] = playback;
    return &gft_array_last(&animator->playing);
}

// Whether a playback names nothing that the machine or the model has, as after an edit of the file.
static bool is_lost(const character *who, const machine_layer *layer,
                    const gft_playback *playback) {
    if (!layer->start || machine_find_state(layer, playback->name, NULL)) {
        return false;
    }
    if (who->sheet) {
        return layer->name.text || !character_sprite_clip(who, playback->name);
    }
    rigged_model source = who->model;
    return layer->name.text || !playback->name.text ||
           ((gft_is_null(playback->source) || cache_open_model(playback->source, &source)) &&
            !cache_clip(who->worker, &who->model, &source, playback->name));
}

// Acts on what has been written to the animator's own fields since the last step.
static void follow_requests(const character *who, gft_animator *animator) {
    const machine_layer *layer = &who->machine->layers[0];
    gft_playback *current = playback_newest(animator, layer->name);
    const gft_playback wanted = playback_begin(who, layer, animator->clip);
    const bool has_jumped = !current || current->time != animator->time;
    const bool is_restarted = current && current->ended && !animator->ended;
    if (!current || wanted.name.text != current->name.text ||
        !gft_same(wanted.source, current->source)) {
        current = start(who, animator, layer, animator->clip, animator->fade);
    } else if (has_jumped || is_restarted) {
        current->played = 0;
        current->ended = false;
    }
    if (current) {
        current->time = has_jumped ? animator->time : current->time;
        current->loop = wanted.loop;
    }
}

static void take_transition(const character *who, gft_animator *animator,
                            const machine_layer *layer) {
    const gft_playback *current = playback_newest(animator, layer->name);
    // One that has just been asked for first gets to say that it is missing.
    if (!current || (is_lost(who, layer, current) && current->last_weight > 0)) {
        current =
            layer->start ? start(who, animator, layer, layer->start->name, animator->fade) : NULL;
    }
    if (!current) {
        return;
    }
    const machine_transition *transition =
        machine_choose(layer, machine_find_state(layer, current->name, NULL), current, animator);
    if (!transition) {
        return;
    }
    motion before, after;
    motion_find(who, layer, current, current->at, &before);
    const float phase = transition->sync && before.length > 0 ? current->time / before.length : 0;
    gft_playback *next = start(who, animator, layer, transition->to->name,
                               transition->fade >= 0 ? transition->fade : animator->fade);
    if (next && phase > 0) {
        motion_find(who, layer, next, next->at, &after);
        next->time = phase * after.length;
    }
}

// The newest playback gains its share at an even rate, and the others divide what is left.
static void fade(gft_animator *animator, const machine_layer *layer, gft_playback *newest) {
    const float gain = newest->fade > 0 ? 1 / (newest->fade * GFT_STEPS_PER_SECOND) : 1;
    const float weight = gft_clamp(machine_evaluate(layer->weight, animator), 0, 1);
    float others = 0;
    for (const gft_playback *older = animator->playing.items; older < newest; older++) {
        others += older->layer.text == layer->name.text ? older->share : 0;
    }
    newest->share =
        others > 0 && newest->share + gain < 0.9999f ? gft_max(newest->share + gain, 0) : 1;
    for (gft_playback *playback = animator->playing.items; playback <= newest; playback++) {
        if (playback->layer.text == layer->name.text) {
            playback->share *= playback == newest ? 1
                               : others > 0       ? (1 - newest->share) / others
                                                  : 0;
            playback->last_weight = playback->weight;
            playback->weight = playback->share * weight;
        }
    }
}

static bool has_layer(const gft_state_machine_data *machine, gft_name name) {
    bool found = false;
    for (uint32_t i = 0; i < machine->layer_count; i++) {
        found |= machine->layers[i].name.text == name.text;
    }
    return found;
}

static void drop_finished(const character *who, gft_animator *animator) {
    for (uint32_t i = animator->playing.count; i-- > 0;) {
        const gft_playback *playback = &animator->playing.items[i];
        if ((playback != playback_newest(animator, playback->layer) && !(playback->share > 0)) ||
            !has_layer(who->machine, playback->layer)) {
            gft_array_remove(&animator->playing, i);
        }
    }
}

static void check_name(const character *who, gft_name name, bool is_trigger) {
    const machine_parameter *parameter = machine_find_parameter(who->machine, name, NULL);
    if (parameter && parameter->is_trigger == is_trigger) {
        return;
    }
    const gft_resource_info file = gft_resource->info(gft_handle_of(who->animator->machine));
    const uint64_t key = gft_hash_add(
        gft_hash_add(gft_handle_key(who->animator->machine), file.version), gft_name_key(name));
    gft_spelling spelling = {.wanted = gft_name_text(name)};
    if (file.state == GFT_RESOURCE_MISSING) {
        animation_report(key, "%s is given \"%s\", but its animator has no \"machine\"",
                         gft_entity_title(who->entity).text, spelling.wanted);
    } else if (file.state != GFT_RESOURCE_FAILED && animation_is_new_mistake(key)) {
        machine_find_parameter(who->machine, name, &spelling);
        animation_report(key, "%s has no %s \"%s\"%s", file.path,
                         is_trigger ? "trigger" : "parameter", spelling.wanted,
                         !parameter   ? gft_names->hint(&spelling)
                         : is_trigger ? "; it is a parameter, so set it"
                                      : "; it is a trigger, so fire it");
    }
}

static void step_layer(const character *who, gft_animator *animator, const machine_layer *layer) {
    take_transition(who, animator, layer);
    gft_playback *newest = playback_newest(animator, layer->name);
    if (!newest) {
        return;
    }
    fade(animator, layer, newest);
    for (gft_playback *playback = animator->playing.items; playback <= newest; playback++) {
        if (playback->layer.text == layer->name.text) {
            playback_advance(who, animator, layer, playback, playback == newest);
        }
    }
    if (!layer->name.text) {
        animator->clip = newest->name;
        animator->time = newest->time;
        animator->ended = newest->ended;
    }
}

// An animator that has nothing to play keeps no playbacks, since a level has many such.
static bool is_idle(const gft_animator *animator) {
    return !animator->playing.count && !animator->clip.text && gft_is_null(animator->source) &&
           gft_is_null(animator->machine) && !animator->parameters.count &&
           !animator->triggers.count;
}

// It waits, with its triggers, for a model or a machine that is loading.
static void step_animator(gft_entity entity, gft_animator *animator) {
    animator->moved = (gft_vec3){0, 0, 0};
    animator->turned = 0;
    character who;
    if (is_idle(animator) || !character_open_to_play(&who, entity, animator) ||
        (!gft_is_null(animator->machine) &&
         gft_resource->info(gft_handle_of(animator->machine)).state == GFT_RESOURCE_LOADING)) {
        return;
    }
    for (uint32_t i = 0; i < animator->parameters.count; i++) {
        check_name(&who, animator->parameters.items[i].name, false);
    }
    for (uint32_t i = 0; i < animator->triggers.count; i++) {
        check_name(&who, animator->triggers.items[i], true);
    }
    drop_finished(&who, animator);
    follow_requests(&who, animator);
    for (uint32_t i = 0; i < who.machine->layer_count; i++) {
        step_layer(&who, animator, &who.machine->layers[i]);
    }
    animator->triggers.count = 0;
    const gft_transform *transform = who.sheet || animator->root_motion == GFT_ROOT_MOTION_OFF
                                         ? NULL
                                         : gft_read(entity, gft_transform);
    if (transform) {
        animator->moved = gft_quat_rotate(
            transform->rotation,
            gft_vec3_mul(from_upright(who.bones, animator->moved), transform->scale));
    }
}

static void step_block(const gft_block *block, void *has_root_motion) {
    gft_animator *animators = gft_column(block, gft_animator, 0);
    for (uint32_t row = 0; row < block->count; row++) {
        step_animator(block->entities[row], &animators[row]);
        if (animators[row].root_motion == GFT_ROOT_MOTION_APPLY) {
            atomic_store_explicit((atomic_bool *)has_root_motion, true, memory_order_relaxed);
        }
    }
}

// Apart from the step, so that the transforms of the other animators do not count as changed.
static void apply_root_motion(void) {
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(READ, gft_animator), 1);
    for (gft_block block = {0}; gft_ecs->next(query, &block);) {
        const gft_animator *animators = gft_column(&block, gft_animator, 0);
        for (uint32_t row = 0; row < block.count; row++) {
            const gft_animator *animator = &animators[row];
            gft_transform *transform = animator->root_motion == GFT_ROOT_MOTION_APPLY
                                           ? gft_get(block.entities[row], gft_transform)
                                           : NULL;
            if (transform) {
                transform->position = gft_vec3_add(transform->position, animator->moved);
            }
            character who;
            if (transform && animator->turned != 0 &&
                character_open(&who, block.entities[row], animator)) {
                const gft_vec3 up = gft_vec3_normalize(from_upright(who.bones, GFT_UP));
                gft_turn(transform, gft_quat_rotate(transform->rotation, up), animator->turned);
            }
        }
    }
}

void animators_step(void) {
    const gft_query query = gft_ecs->query(&(gft_term)GFT_TERM(WRITE, gft_animator), 1);
    atomic_bool has_root_motion = false;
    if (gft_ecs->next(query, &(gft_block){0})) {
        gft_ecs->parallel_each(query, 0, step_block, &has_root_motion);
    }
    if (has_root_motion) {
        apply_root_motion();
    }
}
