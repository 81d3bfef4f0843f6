// Finds what an entity's animator refers to.
#include "posing.h"

static void report_no_sheet(const character *who, const gft_sprite *sprite) {
    const gft_handle image = gft_handle_of(sprite->image);
    if (gft_is_null(image) ||
        (gft_resource_has_loaded(image) && !gft_image_get(sprite->image)->sheet)) {
        animation_report(gft_hash_add(gft_handle_key(image), 's'),
                         "%s has an animator, but its sprite's image is no sprite sheet; name the "
                         "JSON file that Aseprite exports, or a .sheet.json file",
                         gft_entity_title(who->entity).text);
    }
}

// A model that is still loading, or has failed to, is no mistake of the animator's.
GFT_NOINLINE static void report_no_rig(const character *who, const gft_drawable *drawable) {
    const gft_animator *animator = who->animator;
    if (!animator->clip.text && gft_is_null(animator->source) && gft_is_null(animator->machine)) {
        return;
    }
    const gft_sprite *sprite = drawable ? NULL : gft_read(who->entity, gft_sprite);
    if (sprite) {
        report_no_sheet(who, sprite);
    } else if (!drawable) {
        animation_report(
            gft_name_key(animator->clip),
            "%s has an animator but no drawable or sprite; in a level, put the animator on the "
            "node that moves",
            gft_entity_title(who->entity).text);
    } else if (who->model.data) {
        animation_report(who->model.key, "%s has an animator, but %s has nothing that can move",
                         gft_entity_title(who->entity).text,
                         gft_resource->info(gft_handle_of(drawable->model)).path);
    }
}

static void open_machine(character *who) {
    const gft_state_machine machine = who->animator->machine;
    const gft_state_machine_data *data =
        gft_is_null(machine) ? NULL : gft_state_machine_get(machine);
    who->machine = data ? data : &machine_empty;
}

bool character_open(character *who, gft_entity entity, const gft_animator *animator) {
    const gft_drawable *drawable = animator ? gft_read(entity, gft_drawable) : NULL;
    *who = (character){.entity = entity, .animator = animator, .machine = &machine_empty};
    if (!drawable || !cache_open_model(drawable->model, &who->model)) {
        if (animator) {
            report_no_rig(who, drawable);
        }
        return false;
    }
    open_machine(who);
    who->worker = own_worker();
    who->bones = cache_skeleton(who->worker, &who->model);
    return who->bones != NULL;
}

bool character_open_to_play(character *who, gft_entity entity, const gft_animator *animator) {
    const gft_sprite *sprite = gft_read(entity, gft_drawable) ? NULL : gft_read(entity, gft_sprite);
    const gft_image_data *image = sprite ? gft_image_get(sprite->image) : NULL;
    if (!image || !image->sheet) {
        return character_open(who, entity, animator);
    }
    *who = (character){
        .entity = entity, .animator = animator, .image = sprite->image, .sheet = image->sheet};
    open_machine(who);
    return true;
}

const gft_sprite_clip *character_sprite_clip(const character *who, gft_name name) {
    const gft_sprite_sheet *sheet = who->sheet;
    for (uint32_t i = 0; i < sheet->clip_count; i++) {
        if (sheet->clips[i].name.text == name.text) {
            return &sheet->clips[i];
        }
    }
    const uint32_t index = animation_index_in(name, sheet->clip_count);
    return index == GFT_NO_INDEX ? NULL : &sheet->clips[index];
}

GFT_NOINLINE static void report_no_node(const character *who, gft_name name) {
    const uint64_t key = gft_hash_add(gft_hash_add(who->model.key, 'n'), gft_name_key(name));
    if (!animation_is_new_mistake(key)) {
        return;
    }
    gft_spelling spelling = {.wanted = gft_name_text(name)};
    for (uint32_t i = 0; i < who->model.rig->node_count; i++) {
        if (who->model.rig->nodes[i].name.text) {
            gft_names->consider(&spelling, who->model.rig->nodes[i].name.text);
        }
    }
    animation_report(key, "%s has no joint or node \"%s\"%s",
                     gft_resource->info(gft_handle_of(who->model.handle)).path, spelling.wanted,
                     gft_names->hint(&spelling));
}

uint32_t character_find_node(const character *who, gft_name name) {
    const uint32_t node = skeleton_find(who->bones, name);
    if (node == GFT_NO_INDEX) {
        report_no_node(who, name);
    }
    return node;
}

gft_vec3 rest_scale(const character *who, uint32_t node) {
    const gft_vec3 scale =
        gft_vec3_mul(gft_transform_of(&who->bones->places[node]).scale, who->bones->upright.scale);
    return (gft_vec3){scale.x != 0 ? scale.x : 1, scale.y != 0 ? scale.y : 1,
                      scale.z != 0 ? scale.z : 1};
}

gft_affine without_rest_scale(const character *who, uint32_t node, const gft_affine *place) {
    const gft_vec3 scale = rest_scale(who, node);
    const gft_affine undo = {
        {{1 / scale.x, 0, 0, 0}, {0, 1 / scale.y, 0, 0}, {0, 0, 1 / scale.z, 0}}};
    return gft_affine_mul(place, &undo);
}
